"""Font files. `reader` recognises the format, and hands the file to the module that opens it."""
