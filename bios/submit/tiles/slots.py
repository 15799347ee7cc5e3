"""Gives out VRAM's tiles. A pattern keeps its tile for as long as it is shown."""

from __future__ import annotations

from collections.abc import Mapping
from itertools import chain, filterfalse, islice
from typing import NamedTuple

from bios.submit.checks import limit_error
from bios.submit.tiles.patterns import TilePattern
from vconsole.hardware.api import Profile

_SPARE_TILES = 256


class StoredTile(NamedTuple):
    """A tile of VRAM, and the mirror image of a pattern that it holds."""

    number: int
    pattern: TilePattern


TileSlots = Mapping[bytes, StoredTile]
"""By `flip_key`."""
PatternsByOwner = Mapping[str, Mapping[bytes, TilePattern]]


def blank_tile(profile: Profile) -> int:
    """The tile number that stands for an empty cell."""
    return profile.tile_ranges[-1][-1]


def plan_tiles(profile: Profile, wanted: PatternsByOwner, before: TileSlots) -> TileSlots:
    """Give a tile to every pattern that is wanted. This returns `before` itself if that has them all."""
    needed: dict[bytes, TilePattern] = {}
    for patterns in wanted.values():
        needed.update(patterns)
    new = list(filterfalse(before.__contains__, needed))
    if not new:
        return before
    if len(needed) > profile.layer_tiles:
        raise limit_error(
            profile,
            f"{len(needed)} different tiles in VRAM",
            f"room for {profile.layer_tiles}",
            [f"{owner} ({len(patterns)})" for owner, patterns in wanted.items()],
            "Repeat more tiles, draw some of the picture with sprites",
        )
    # Some patterns that are out of view stay, in case they come back. The oldest of them go first.
    capacity = min(profile.layer_tiles, 2 * len(needed) + _SPARE_TILES)
    surplus = max(len(before) + len(new) - capacity, 0)
    slots = dict(before)
    for flip_key in islice(filterfalse(needed.__contains__, before), surplus):
        del slots[flip_key]
    taken = {tile.number for tile in slots.values()}
    free = filterfalse(taken.__contains__, chain(*profile.tile_ranges))
    for flip_key in new:
        slots[flip_key] = StoredTile(next(free), needed[flip_key])
    return slots
