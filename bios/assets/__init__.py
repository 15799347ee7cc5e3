"""Pictures and maps, read as artists saved them and fitted to the profile."""

from bios.assets.files import AssetError

__all__ = ["AssetError"]
