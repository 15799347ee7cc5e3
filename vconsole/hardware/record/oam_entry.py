"""The layout of an OAM entry. The C kernels' `Entry` is checked against it."""

from __future__ import annotations

import numpy as np

ENTRY = np.dtype(
    [
        ("x", "<i4"),
        ("y", "<i4"),
        ("width", "<u2"),
        ("height", "<u2"),
        ("tile", "<u4"),
        ("source", "<u2"),
        ("palette", "u1"),
        ("enabled", "u1"),
        ("flip_x", "u1"),
        ("flip_y", "u1"),
        ("turn", "u1"),
        ("plane", "u1"),
        ("priority", "u1"),
        ("alpha", "u1"),
        ("blend", "u1"),
        ("unused", "u1"),
        ("effect", "<u4"),
        ("tag", "<i8"),
        ("pivot", "<f4", 2),
        ("origin", "<f4", 2),
        ("transform", "<f8", 9),
    ]
)
"""One OAM entry."""

BEHIND_PRIORITY_CELLS, BEHIND_TILES = 0, 1
"""Values of an entry's `priority`. Any other puts it behind nothing."""


FIELD_HELP = {
    "x": "where the origin lies in its plane",
    "y": "likewise",
    "width": "pixels; the low three bits are ignored",
    "height": "likewise",
    "tile": "the top-left cell of a sheet, or a tile in VRAM",
    "source": "a sheet in the atlas store; 0 draws from VRAM, where colour 0 is the hole",
    "palette": "which of the sprite palettes",
    "enabled": "0 leaves the entry unused",
    "flip_x": "mirror left to right, after the turn",
    "flip_y": "mirror top to bottom, after the turn",
    "turn": "quarter turns of the art, clockwise",
    "plane": "the sprite plane, 0..15",
    "priority": "0 goes behind priority cells, 1 behind every tile colour but 0, 2 behind nothing",
    "alpha": "opacity, 0..255",
    "blend": "a `BlendMode`",
    "effect": "the FX slot to run on it; 0 for none",
    "tag": "names it across frames, for interpolation; 0 never eases",
    "pivot": "the point of the quad that the transform turns about",
    "origin": "the point of the quad that lies at x, y",
    "transform": "a 3x3 matrix, row by row",
}


def _blank() -> bytes:
    entry = np.zeros(1, ENTRY)
    entry["width"], entry["height"], entry["alpha"], entry["transform"] = 8, 8, 255, np.eye(3).ravel()
    return entry.tobytes()


BLANK_ENTRY = _blank()
"""An unused entry: 8x8, opaque, untransformed."""


def field_bytes(oam: bytes | bytearray, name: str) -> bytes | bytearray:
    """A one-byte field of every entry. For a few entries this is far quicker than NumPy."""
    return oam[_OFFSETS[name] :: ENTRY.itemsize]


_OFFSETS = {name: int(field[1]) for name, field in (ENTRY.fields or {}).items()}
