"""A simulated handheld console with fixed hardware, whose games are written in Python."""

from importlib import import_module

# The command restarts Python to fix the hash seed, and whatever is imported before that is imported twice.
# So `typing` is not imported here, and the public names are imported only when they are first used.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from vconsole.cartridge import CartridgeError, load
    from vconsole.hardware import (
        GBC,
        GENESIS,
        NES,
        SNES,
        Button,
        ColorFormat,
        Console,
        Costs,
        HardwareLimitError,
        Key,
        MapFormat,
        Mode,
        Profile,
        Rate,
        TileFormat,
        Timing,
    )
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
    "ColorFormat",
    "Console",
    "Costs",
    "HardwareLimitError",
    "Key",
    "MapFormat",
    "Mode",
    "Profile",
    "Rate",
    "TileFormat",
    "Timing",
    "load",
]

_MODULE_OF = {"BACKEND": "hardware.ppu.kernels", "CartridgeError": "cartridge", "load": "cartridge"}

if not TYPE_CHECKING:

    def __getattr__(name):
        if name not in __all__:
            raise AttributeError(f"module 'vconsole' has no attribute {name!r}")
        return getattr(import_module(f"vconsole.{_MODULE_OF.get(name, 'hardware')}"), name)

    def __dir__():
        return sorted({*globals(), *__all__})
