"""Gives out palette slots and VRAM tiles. Whatever was there in the last frame keeps its place."""

from __future__ import annotations

from collections.abc import Mapping
from itertools import chain

from bios.submit.checks import limit_error
from bios.submit.tiles.patterns import Look, PaletteUse
from vconsole.hardware.api import Profile

PaletteSlots = Mapping[PaletteUse, int]
TileSlots = Mapping[bytes, tuple[int, Look]]
"""By family: the tile's number, and the look that is stored there."""

_SPARE_TILES = 256


def give_palettes(
    profile: Profile, wanted: Mapping[PaletteUse, str], before: PaletteSlots, count: int, kind: str
) -> PaletteSlots:
    """A slot below `count` for each palette wanted. `wanted` names a user of each."""
    if wanted.keys() == before.keys():
        return before
    for (palette, _), owner in wanted.items():
        if len(palette) > profile.palette_size:
            need, limit = f"a palette of {len(palette)} colours", f"{profile.palette_size} in each"
            raise limit_error(
                profile, need, limit, [owner], "Use fewer colours, split the art between palettes"
            )
    # Making a colour transparent that already is changes nothing, so that slot serves the plain palette too.
    twins: dict[PaletteUse, PaletteUse] = {
        (palette, None): (palette, hole)
        for palette, hole in wanted
        if hole is not None and (palette, None) in wanted and not palette.colors[hole][3]
    }
    wanted = {use: owner for use, owner in wanted.items() if use not in twins}
    if len(wanted) > count:
        holders = [f"{owner} ({use[0].name})" if use[0].name else owner for use, owner in wanted.items()]
        raise limit_error(
            profile, f"{len(wanted)} {kind}", str(count), holders, "Share palettes, show fewer at once"
        )
    slots = {use: slot for slot, use in {slot: use for use, slot in before.items() if use in wanted}.items()}
    free = iter(sorted(set(range(count)).difference(slots.values())))
    slots = {use: slots[use] if use in slots else next(free) for use in wanted}
    # A slot holds the colours of its last use.
    return {use: slots[twin] for use, twin in twins.items()} | slots


def blank_tile(profile: Profile) -> int:
    """The tile number that stands for an empty cell."""
    return profile.tile_ranges[-1][-1]


def give_tiles(profile: Profile, wanted: Mapping[str, Mapping[bytes, Look]], before: TileSlots) -> TileSlots:
    """A tile for each family that each layer wants. Some out of view stay, in case they come back."""
    needed: dict[bytes, Look] = {}
    for looks in wanted.values():
        needed.update(looks)
    if len(needed) > profile.layer_tiles:
        raise limit_error(
            profile,
            f"{len(needed)} different tiles in VRAM",
            f"room for {profile.layer_tiles}",
            [f"{owner} ({len(looks)})" for owner, looks in wanted.items()],
            "Repeat more tiles, draw some of the picture with sprites",
        )
    if needed.keys() <= before.keys():
        return before
    new = [family for family in needed if family not in before]
    slots = dict(before)
    surplus = len(slots) + len(new) - min(profile.layer_tiles, 2 * len(needed) + _SPARE_TILES)
    for family in [family for family in slots if family not in needed][: max(surplus, 0)]:
        del slots[family]
    taken = {number for number, _ in slots.values()}
    free = (number for number in chain(*profile.tile_ranges) if number not in taken)
    slots.update((family, (next(free), needed[family])) for family in new)
    return slots
