"""The art and the maps of the bramble cartridge. Make them with `python -m tools.art.bramble`."""
