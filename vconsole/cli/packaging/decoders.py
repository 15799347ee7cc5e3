"""The large decoding libraries, which a player gets only if its game has a use for them."""

from collections.abc import Iterator
from importlib import import_module
from pathlib import Path

DECODERS = ("freetype", "soundfile", "zstandard")
# The console does not depend on its system library, so this is found by name.
_SOUND_KINDS = "bios.sound.kinds"
_OUTLINE_FONTS = (".ttf", ".otf", ".ttc", ".otb", ".woff")


def decoders_for(file: Path) -> Iterator[str]:
    """Those of `DECODERS` that one of a game's files calls for."""
    data = file.read_bytes()
    if file.suffix.lower() in _OUTLINE_FONTS:
        yield "freetype"
    kinds = import_module(_SOUND_KINDS)
    kind = kinds.identify(data[: kinds.HEAD_BYTES], file)
    if (kind and kind.is_recording) or b"load_sample" in data:
        yield "soundfile"
    # A Tiled map names its compression. Without its zero bytes, UTF-16 text reads as ASCII.
    if b"zstd" in data.replace(b"\0", b""):
        yield "zstandard"
