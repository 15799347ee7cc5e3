"""The pictures that one map refers to."""

from __future__ import annotations

import os
from pathlib import Path

from bios.files.document import DocumentNode, named_by
from bios.files.images.picture import Pixels, apply_color_key
from bios.files.images.reader import decode_image
from bios.files.limits import MAX_TOTAL_PIXELS, check_limit, check_picture_size
from bios.files.reading import AssetError, read_bytes
from vconsole.hardware.api import Rgba


class MapImages:
    """Each picture is read once, and one limit counts the pixels of them all."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._pixel_count = 0
        self._known: dict[object, Pixels] = {}

    def read(self, user: DocumentNode, source: Path | bytes, color_key: Rgba | None = None) -> Pixels:
        """The first frame of a file, or of a picture that is embedded in `user`."""
        key = (source if isinstance(source, bytes) else os.path.abspath(source), color_key)
        if key not in self._known:
            try:
                if isinstance(source, bytes):
                    picture = decode_image(Path(f"{user.path} (embedded)"), source)
                else:
                    picture = decode_image(source, read_bytes(source))
            except AssetError as error:
                raise named_by(user, error) from None
            self.count(picture.size[0] * picture.size[1] * len(picture.frames))
            if color_key:
                apply_color_key(picture, color_key)
            picture.frames[0].flags.writeable = False
            self._known[key] = picture.frames[0]
        return self._known[key]

    def count_made(self, width: int, height: int) -> None:
        """A reader calls this before it makes a picture of its own."""
        check_picture_size(self._path, width, height)
        self.count(width * height)

    def count(self, pixels: int) -> None:
        self._pixel_count += pixels
        check_limit(self._path, self._pixel_count, MAX_TOTAL_PIXELS, "pixels in its pictures")
