"""The OAM entries that name an FX slot, as plain values. They are few, so NumPy would only slow their use."""

from __future__ import annotations

import struct
from typing import NamedTuple

import numpy as np

from vconsole.hardware.record.oam_entry import ENTRY

Matrix = tuple[float, ...]
"""Nine numbers, row by row."""

IDENTITY_MATRIX = (1, 0, 0, 0, 1, 0, 0, 0, 1)


class ArtFields(NamedTuple):
    """The fields of an entry that choose its art, colour it and orient it."""

    width: int
    height: int
    tile: int
    source: int
    palette: int
    flip_x: int
    flip_y: int
    turn: int


class FxEntry(NamedTuple):
    """What the FX unit reads of one entry."""

    number: int
    slot: int
    alpha: int
    art: ArtFields
    transform: Matrix


_READ_FIELDS = ENTRY[["plane", "alpha", "effect", *ArtFields._fields]]
_TRANSFORM_OFFSET = dict(ENTRY.fields or {})["transform"][1]
_read_matrix = struct.Struct("<9d").unpack_from


def fx_entries(oam: bytes) -> dict[int, list[FxEntry]]:
    """By plane, and back to front."""
    table = np.frombuffer(oam, _READ_FIELDS)
    by_plane: dict[int, list[FxEntry]] = {}
    for number in reversed(table["effect"].nonzero()[0].tolist()):
        plane, alpha, slot, *art = table.item(number)
        transform = _read_matrix(oam, number * ENTRY.itemsize + _TRANSFORM_OFFSET)
        by_plane.setdefault(plane, []).append(FxEntry(number, slot, alpha, ArtFields._make(art), transform))
    return by_plane
