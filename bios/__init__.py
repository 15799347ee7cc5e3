"""The console's system library: sprites, tile maps, effects, motion, art, worlds, sound and saves."""

from importlib import import_module

_PARTS = ("video", "assets", "motion", "effects", "world", "sound", "saves")


def __getattr__(name):
    for part in _PARTS if name[0] != "_" and name not in _PARTS else ():
        module = import_module(f"bios.{part}")
        if name in module.__all__:
            globals()[name] = value = getattr(module, name)
            return value
    raise AttributeError(f"module 'bios' has no attribute {name!r}")
