"""Finding and reading a cartridge's files."""
