"""Pictures and maps, read as artists saved them and fitted to the profile."""

import importlib
from typing import TYPE_CHECKING, Any

from bios.assets.files import AssetError

if TYPE_CHECKING:
    from bios.assets.art import Art
    from bios.assets.images import read_image
    from bios.assets.level import Level
    from bios.assets.picture import Picture
    from bios.assets.tiled.objects import MapObject
    from bios.assets.tiled.tilesets import MapTile

__all__ = [
    "Art",
    "AssetError",
    "Level",
    "MapObject",
    "MapTile",
    "Picture",
    "read_image",
]

# Imported on first use: most of bios needs only `files`, and a game without maps should not wait for them.
_HOMES = {
    "Art": "art",
    "Level": "level",
    "MapObject": "tiled.objects",
    "MapTile": "tiled.tilesets",
    "Picture": "picture",
    "read_image": "images",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(importlib.import_module(f"{__name__}.{_HOMES[name]}"), name)
