"""Pictures and maps, read as artists saved them and fitted to the profile."""

from typing import TYPE_CHECKING

from bios.lazy import lazy_names

__all__ = ["Art", "AssetError", "Level", "MapObject", "MapTile", "Picture", "read_image"]

# Imported on first use: most of bios needs only `files`, and a game without maps should not wait for them.
_NAMES = {
    "art": "Art",
    "files": "AssetError",
    "formats.images": "read_image",
    "maps.level": "Level",
    "picture": "Picture",
    "tiled.objects": "MapObject",
    "tiled.tilesets": "MapTile",
}

if TYPE_CHECKING:
    from bios.assets.art import Art
    from bios.assets.files import AssetError
    from bios.assets.formats.images import read_image
    from bios.assets.maps.level import Level
    from bios.assets.picture import Picture
    from bios.assets.tiled.objects import MapObject
    from bios.assets.tiled.tilesets import MapTile
else:
    __getattr__ = lazy_names(__name__, _NAMES)
