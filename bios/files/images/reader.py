"""Read a picture file of any supported format."""

from __future__ import annotations

from pathlib import Path

from bios.files.images.picture import Picture
from bios.files.images.pillow import read_gif, read_with_pillow
from bios.files.images.png import SIGNATURE, read_png
from bios.files.limits import damaged
from bios.files.reading import AssetError, PathLike, read_bytes, resolve

# Format: where its mark is, the mark, and its suffixes.
_FORMATS = {
    "PNG": (0, SIGNATURE, (".png", ".apng")),
    "GIF": (0, b"GIF8", (".gif",)),
    "JPEG": (0, b"\xff\xd8\xff", (".jpg", ".jpeg")),
    "Aseprite": (4, b"\xe0\xa5", (".aseprite", ".ase")),
    "BMP": (0, b"BM", (".bmp",)),
}
MAP_SUFFIXES = (".tmx", ".tmj", ".json", ".xml")


def read_image(path: PathLike) -> Picture:
    """Decode a PNG, GIF, Aseprite, BMP or JPEG file. A relative path starts from the running cartridge."""
    file = resolve(path)
    return decode_image(file, read_bytes(file))


def picture_format(data: bytes) -> str | None:
    return next((name for name, (at, mark, _) in _FORMATS.items() if data.startswith(mark, at)), None)


def decode_image(path: Path, data: bytes) -> Picture:
    suffix = path.suffix.lower()
    named = next((name for name, (_, _, suffixes) in _FORMATS.items() if suffix in suffixes), None)
    actual = picture_format(data)
    if actual is None:
        if suffix in MAP_SUFFIXES:
            raise AssetError(path, "it is not a picture", "load a Tiled map with `video.load_map`")
        if named and len(data) < len(SIGNATURE):
            raise damaged(path, f"it is only {len(data)} bytes long")
        cause = f"it is not a PNG, GIF, Aseprite, BMP or JPEG picture (it begins {data[:12]!r})"
        raise AssetError(path, cause, "export it as PNG")
    if named not in (None, actual):
        cause = f"it is named as {named}, but its content is {actual}"
        raise AssetError(
            path, cause, f"rename it to {path.stem}{_FORMATS[actual][2][0]}, or export it as {named}"
        )
    if actual == "Aseprite":
        from bios.files.images.aseprite.render import read_aseprite

        return read_aseprite(path, data)
    reader = {"PNG": read_png, "GIF": read_gif}.get(actual)
    return reader(path, data) if reader else read_with_pillow(path, data, actual)
