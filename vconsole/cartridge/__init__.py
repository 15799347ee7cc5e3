"""Find, load, run and replay a cartridge."""
