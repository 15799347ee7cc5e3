"""A store of JSON-like values in the cartridge's battery-backed RAM."""

from bios.saves.encoding import SaveError
from bios.saves.store import Save

__all__ = ["Save", "SaveError"]
