"""Picture files. `images` tells the format, and each of the others decodes some."""
