"""Picture files. `reader` tells the format, and each of the others decodes some."""
