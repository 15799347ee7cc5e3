"""Picture files. `reader` recognises the format, and hands the file to the module that decodes it."""
