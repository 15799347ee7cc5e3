"""A store of JSON-like values in the cartridge's battery-backed RAM."""

from .encoding import SaveError
from .store import Save

__all__ = ["Save", "SaveError"]
