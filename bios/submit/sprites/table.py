"""Joins a frame's sprite planes into one OAM table, from front to back."""

from __future__ import annotations

import math
from bisect import bisect_right
from collections.abc import Sequence
from functools import cached_property
from itertools import accumulate
from operator import attrgetter
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bios.scene.sprite import Sprite
from bios.submit.checks import finite, limit_error
from bios.submit.sprites.batches import Elements, batch_depths, batch_entries
from bios.submit.sprites.entries import AnchorsByEntry, EntryContext, sprite_entries
from bios.submit.sprites.plane import SpritePlane
from vconsole.hardware.api import ENTRY, SPRITE_PLANES, Profile, read_only_data

# Whole entries are copied many times faster as opaque blocks than field by field.
_OPAQUE_ENTRY = np.dtype((np.void, ENTRY.itemsize))
_Z = attrgetter("z")


@read_only_data
class PackedEntries:
    """Some OAM entries from front to back, with what the debugger shows of them."""

    table: bytes
    keys: Sequence[str]
    anchors: AnchorsByEntry
    depths: float | Sequence[float] | NDArray[np.float64] = 0.0
    """Each entry's z, or one z for them all."""


class _ElementKeys(Sequence[str]):
    """The keys of a batch's entries. They are spelt out only when the debugger asks."""

    def __init__(self, key: str, elements: Elements) -> None:
        self._key = key
        self._elements = elements

    def __len__(self) -> int:
        return len(self._elements)

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice):
            return [f"{self._key}[{element}]" for element in self._elements[index]]
        return f"{self._key}[{self._elements[index]}]"


class _JoinedKeys(Sequence[str]):
    """Several sequences of keys end to end, rearranged by `order` if there is one."""

    def __init__(self, parts: list[Sequence[str]], order: NDArray[np.intp] | None = None) -> None:
        self._parts = parts
        self._order = order

    @cached_property
    def _starts(self) -> list[int]:
        return [0, *accumulate(map(len, self._parts))]

    def __len__(self) -> int:
        return self._starts[-1]

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice):
            return [self[entry] for entry in range(len(self))[index]]
        position = range(len(self))[index] if self._order is None else int(self._order[index])
        part = bisect_right(self._starts, position) - 1
        return self._parts[part][position - self._starts[part]]


def check_capacity(profile: Profile, planes: Sequence[SpritePlane]) -> None:
    """Refuse more planes or entries than the hardware has."""
    if len(planes) > SPRITE_PLANES:
        need = f"{len(planes)} sprite layers"
        holders = [f"layer {plane.layer.key!r}" for plane in planes]
        remedy = "Merge some, and use z"
        raise limit_error(profile, need, str(SPRITE_PLANES), holders, remedy, expanding_helps=False)
    count = sum([plane.count for plane in planes])
    if count > profile.oam_entries:
        raise limit_error(
            profile,
            f"{count} OAM entries, one for each sprite",
            str(profile.oam_entries),
            [f"layer {plane.layer.key!r} ({plane.count})" for plane in planes],
            "Leave out sprites that are off screen, join small ones into larger ones, draw some as tiles",
        )


def pack_planes(planes: Sequence[SpritePlane], context: EntryContext) -> PackedEntries:
    """The whole table. `planes` is from back to front, and a plane's index there is its number."""
    parts = []
    for number in reversed(range(len(planes))):
        runs = planes[number].runs
        if not runs:
            continue
        packed = []
        # Of two sprites with the same z, the later in the layer's list is in front.
        for run in reversed(runs):
            if isinstance(run, list):
                packed.append(_pack_sprites(run, number, context))
            else:
                batch, elements = run
                table = batch_entries(batch, elements, number, context)
                keys = _ElementKeys(batch.key, elements)
                packed.append(PackedEntries(table, keys, {}, batch_depths(batch, elements)))
        is_sorted = len(packed) == 1 and not isinstance(packed[0].depths, np.ndarray)
        parts += packed if is_sorted else _sort_by_depth(packed)
    return _join(parts)


def _pack_sprites(sprites: list[Sprite], plane: int, context: EntryContext) -> PackedEntries:
    depths = [sprite.z for sprite in sprites]
    try:
        all_finite = math.isfinite(sum(depths))
    except (OverflowError, TypeError):
        all_finite = False
    if not all_finite:
        depths = [finite(sprite.z, f"sprite {sprite.key!r}", "z") for sprite in sprites]
    is_level = depths.count(depths[0]) == len(depths)
    if not is_level:
        sprites = sorted(sprites, key=_Z)
        depths.sort(reverse=True)
    sprites = sprites[::-1]
    table, anchors = sprite_entries(sprites, plane, context)
    keys = [sprite.key for sprite in sprites]
    return PackedEntries(table, keys, anchors, float(depths[0]) if is_level else depths)


def _sort_by_depth(parts: list[PackedEntries]) -> list[PackedEntries]:
    """Put one plane's entries in order, with the highest z first. Ties keep their order."""
    if all(isinstance(part.depths, float) for part in parts):
        return sorted(parts, key=attrgetter("depths"), reverse=True)
    depths = np.concatenate([np.full(len(part.keys), part.depths, np.float64) for part in parts])
    order = (-depths).argsort(kind="stable")
    joined = _join(parts)
    anchors = joined.anchors
    if anchors:
        new_index = order.argsort().tolist()
        anchors = {new_index[entry]: points for entry, points in anchors.items()}
    table = np.frombuffer(joined.table, _OPAQUE_ENTRY).take(order).tobytes()
    return [PackedEntries(table, _JoinedKeys([joined.keys], order), anchors)]


def _join(parts: list[PackedEntries]) -> PackedEntries:
    if len(parts) == 1:
        return parts[0]
    tables = []
    keys = []
    anchors = {}
    start = 0
    for part in parts:
        tables.append(part.table)
        keys.append(part.keys)
        for entry, points in part.anchors.items():
            anchors[start + entry] = points
        start += len(part.table) // ENTRY.itemsize
    return PackedEntries(b"".join(tables), _JoinedKeys(keys), anchors)
