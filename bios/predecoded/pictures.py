"""Pictures, which need Pillow. Aseprite files do not."""

from pathlib import Path
from typing import Any

from bios.files.images import reader
from bios.files.images.picture import Picture
from bios.files.reading import MAX_FILE_BYTES
from bios.predecoded.results import Results, content_key, head_of

_SIGNATURE_BYTES = 16


def predecode(path: Path, results: Results) -> None:
    format_name = reader.picture_format(head_of(path, _SIGNATURE_BYTES))
    if format_name in (None, "Aseprite") or path.stat().st_size > MAX_FILE_BYTES:
        return
    data = path.read_bytes()

    def decode() -> dict[str, Any]:
        picture = reader.decode_with_library(path, data, str(format_name))
        return {name: value for name, value in vars(picture).items() if name != "path"}

    results.store(content_key(data), decode)


def install(results: Results) -> None:
    def look_up(path: Path, data: bytes, format_name: str) -> Picture:
        return Picture(path, **results.load(content_key(data), path))

    reader.decode_with_library = look_up
