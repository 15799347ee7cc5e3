"""Read a picture file of any supported format."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from bios.files.images.picture import Picture
from bios.files.images.pillow import read_gif, read_with_pillow
from bios.files.images.png import SIGNATURE, read_png
from bios.files.limits import damaged
from bios.files.reading import AssetError, PathLike, read_bytes, resolve


class _Format(NamedTuple):
    signature: bytes
    suffixes: tuple[str, ...]
    signature_offset: int = 0


_FORMATS = {
    "PNG": _Format(SIGNATURE, (".png", ".apng")),
    "GIF": _Format(b"GIF8", (".gif",)),
    "JPEG": _Format(b"\xff\xd8\xff", (".jpg", ".jpeg")),
    "Aseprite": _Format(b"\xe0\xa5", (".aseprite", ".ase"), signature_offset=4),
    "BMP": _Format(b"BM", (".bmp",)),
}
MAP_SUFFIXES = (".tmx", ".tmj", ".ldtk", ".ldtkl", ".json", ".xml")


def read_image(path: PathLike, *, layers: Iterable[str] | None = None) -> Picture:
    """Decode a PNG, GIF, Aseprite, BMP or JPEG file or a JSON sheet. `layers` picks an Aseprite file's."""
    return read_picture(resolve(path), layers)


def read_picture(path: Path, layers: Iterable[str] | None = None) -> Picture:
    """The work of `read_image`, for a resolved path."""
    data = read_bytes(path)
    if layers is not None:
        from bios.files.images.aseprite.render import read_aseprite

        if picture_format(data) != "Aseprite":
            raise AssetError(path, "only an Aseprite file has layers to choose from", "leave out layers=")
        return read_aseprite(path, data, [layers] if isinstance(layers, str) else list(layers))
    if path.suffix.lower() == ".json" and picture_format(data) is None:
        from bios.files.images.json_sheet import read_json_sheet

        return read_json_sheet(path, data, lambda page: decode_image(page, read_bytes(page)))
    return decode_image(path, data)


def picture_format(data: bytes) -> str | None:
    """The name of the picture format whose signature `data` has, if any."""
    for name, known in _FORMATS.items():
        if data.startswith(known.signature, known.signature_offset):
            return name
    return None


def decode_image(path: Path, data: bytes) -> Picture:
    format_name = _checked_format(path, data)
    if format_name == "Aseprite":
        from bios.files.images.aseprite.render import read_aseprite

        return read_aseprite(path, data)
    return decode_with_library(path, data, format_name)


def decode_with_library(path: Path, data: bytes, format_name: str) -> Picture:
    """All use of Pillow is behind this function, which `bios.predecoded` replaces in a web page."""
    if format_name == "PNG":
        return read_png(path, data)
    if format_name == "GIF":
        return read_gif(path, data)
    return read_with_pillow(path, data, format_name)


def _checked_format(path: Path, data: bytes) -> str:
    """The format of the content. A suffix that names another format is refused."""
    suffix = path.suffix.lower()
    named = next((name for name, known in _FORMATS.items() if suffix in known.suffixes), None)
    actual = picture_format(data)
    if actual is None:
        if suffix in MAP_SUFFIXES:
            raise AssetError(path, "it is not a picture", "load a map with `video.load_map`")
        if named and len(data) < len(SIGNATURE):
            raise damaged(path, f"it is only {len(data)} bytes long")
        cause = f"it is not a PNG, GIF, Aseprite, BMP or JPEG picture (it begins {data[:12]!r})"
        raise AssetError(path, cause, "export it as PNG")
    if named not in (None, actual):
        cause = f"it is named as {named}, but its content is {actual}"
        remedy = f"rename it to {path.stem}{_FORMATS[actual].suffixes[0]}, or export it as {named}"
        raise AssetError(path, cause, remedy)
    return actual
