"""Find, load, run and replay a cartridge."""

from vconsole.cartridge.errors import CartridgeError
from vconsole.cartridge.loader import load
from vconsole.cartridge.locate import bundled_names

__all__ = ["CartridgeError", "bundled_names", "load"]
