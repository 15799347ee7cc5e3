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


_FIELDS = dict(ENTRY.fields or {})
_SLOT_WORD = _FIELDS["effect"][1] // 4
_ENTRY_WORDS = ENTRY.itemsize // 4


def _layout(*names: str) -> struct.Struct:
    """Reads the named fields of an entry, which must be given in their order."""
    codes = "<"
    for name in names:
        kind, offset = _FIELDS[name][:2]
        codes += f"{offset - struct.calcsize(codes)}x{kind.itemsize // kind.base.itemsize}{kind.base.char}"
    return struct.Struct(codes)


_read_art = _layout(*ArtFields._fields).unpack_from
_read_style = _layout("plane", "alpha", "effect").unpack_from
_read_transform = _layout("transform").unpack_from


def fx_entries(oam: bytes) -> dict[int, list[FxEntry]]:
    """By plane, and back to front."""
    slots = np.frombuffer(oam, np.uint32)[_SLOT_WORD::_ENTRY_WORDS]
    by_plane: dict[int, list[FxEntry]] = {}
    for number in reversed(slots.nonzero()[0].tolist()):
        start = number * ENTRY.itemsize
        plane, alpha, slot = _read_style(oam, start)
        art = ArtFields._make(_read_art(oam, start))
        by_plane.setdefault(plane, []).append(FxEntry(number, slot, alpha, art, _read_transform(oam, start)))
    return by_plane
