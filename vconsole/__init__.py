"""A simulated handheld console with fixed hardware, whose games are written in Python."""

from importlib import import_module

# Spelt out, like the lazy names below, so that the command starts before anything heavy is imported.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from vconsole.cartridge import CartridgeError, load
    from vconsole.hardware import GBC, GENESIS, NES, SNES, Button, Console, HardwareLimitError, Profile
    from vconsole.hardware.ppu.kernels import BACKEND

__version__ = "0.1.0"

__all__ = [
    "BACKEND",
    "GBC",
    "GENESIS",
    "NES",
    "SNES",
    "Button",
    "CartridgeError",
    "Console",
    "HardwareLimitError",
    "Profile",
    "load",
]

_HOMES = {"BACKEND": "hardware.ppu.kernels", "CartridgeError": "cartridge", "load": "cartridge"}

if not TYPE_CHECKING:

    def __getattr__(name):
        if name not in __all__:
            raise AttributeError(f"module 'vconsole' has no attribute {name!r}")
        return getattr(import_module(f"vconsole.{_HOMES.get(name, 'hardware')}"), name)

    def __dir__():
        return sorted({*globals(), *__all__})
