"""Pictures and maps, fitted to the profile and uploaded."""

from typing import TYPE_CHECKING

from bios.files.images.picture import Picture
from bios.files.images.reader import read_image
from bios.files.reading import AssetError
from bios.lazy import lazy_names

__all__ = ["Art", "AssetError", "EntityRef", "Level", "MapObject", "MapTile", "Picture", "read_image"]

# These are imported on first use, so that a game without maps does not wait for the map readers.
_NAMES = {"art": "Art", "maps.level": "Level", "maps.objects": "EntityRef MapObject", "maps.tiles": "MapTile"}

if TYPE_CHECKING:
    from bios.assets.art import Art
    from bios.assets.maps.level import Level
    from bios.assets.maps.objects import EntityRef, MapObject
    from bios.assets.maps.tiles import MapTile
else:
    __getattr__ = lazy_names(__name__, _NAMES)
