"""What VRAM and palette RAM should hold for a frame."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from bios.video.palette import Palette
from bios.video.slots import PaletteSlots, TileSlots, give_palettes, give_tiles
from bios.video.tile_layout import Unit
from bios.video.tile_looks import Look, Looks, PaletteUse
from bios.video.tile_maps import Residency, Stream, Words, fill_map, stream, stream_key
from bios.video.tile_source import View
from vconsole.hardware import HardwareLimitError, Profile


class VramPlan(NamedTuple):
    """Parts that have not changed since the last plan are the very same objects."""

    streams: Mapping[tuple[str, int], Stream]
    tiles: TileSlots
    maps: Mapping[int, Words]
    """By address."""
    tile_palettes: PaletteSlots
    sprite_palettes: PaletteSlots
    palette_owners: Mapping[int, str]
    vram_owners: Sequence[tuple[int, int, str]]
    layout: object
    crowded: bool
    """Whole maps did not fit with this layout, so they are not tried again."""


EMPTY_PLAN = VramPlan({}, {}, {}, {}, {}, {}, (), None, False)


def plan_vram(
    profile: Profile,
    units: list[Unit],
    sprite_palettes: Mapping[Palette, str],
    looks: Looks,
    before: VramPlan,
    shown: VramPlan,
) -> VramPlan:
    """Keep as much of each layer resident as fits beside the sprites' palettes. Layers ease from `shown`."""
    views = {key: one.view for (key, _), one in shown.streams.items()}
    pieces = [
        (unit.base, unit.size, stream_key(piece), piece.source.shape)
        for unit in units
        for piece in unit.pieces
    ]
    layout = pieces, list(sprite_palettes)
    crowded = before.crowded and isinstance(before.layout, tuple) and before.layout[0] == pieces
    for residency in (Residency.WHOLE, Residency.BOTH_VIEWS)[crowded:] if units else ():
        try:
            return _plan(profile, units, sprite_palettes, looks, before, views, layout, residency)
        except HardwareLimitError:
            continue
    return _plan(profile, units, sprite_palettes, looks, before, views, layout, Residency.VIEW)


def _plan(
    profile: Profile,
    units: list[Unit],
    sprite_palettes: Mapping[Palette, str],
    looks: Looks,
    before: VramPlan,
    views: Mapping[str, View],
    layout: object,
    residency: Residency,
) -> VramPlan:
    streams = {
        (key := stream_key(piece)): stream(
            profile, piece, residency, looks, before.streams.get(key), views.get(key[0])
        )
        for unit in units
        for piece in unit.pieces
    }
    crowded = residency is not Residency.WHOLE
    if layout == before.layout and all(
        now.content is before.streams[key].content for key, now in streams.items()
    ):
        return before._replace(streams=streams, crowded=crowded)

    wanted_tiles: dict[str, dict[bytes, Look]] = {}
    for_tiles: dict[PaletteUse, str] = {}
    for (name, _), now in streams.items():
        owner, arts = f"layer {name!r}", [art for art in now.content.arts if art]
        wanted_tiles.setdefault(owner, {}).update((look.family, look) for look, _ in reversed(arts))
        for_tiles.update((use, owner) for _, use in arts)
    for_sprites: dict[PaletteUse, str] = {
        (palette, None): owner for palette, owner in sprite_palettes.items()
    }
    if profile.shared_palettes:
        for_tiles = for_sprites = for_tiles | for_sprites
        tile_slots = sprite_slots = give_palettes(
            profile, for_tiles, before.tile_palettes, profile.tile_palettes, "palettes"
        )
    else:
        tile_slots = give_palettes(
            profile, for_tiles, before.tile_palettes, profile.tile_palettes, "tile palettes"
        )
        sprite_slots = give_palettes(
            profile, for_sprites, before.sprite_palettes, profile.sprite_palettes, "sprite palettes"
        )
    tiles = give_tiles(profile, wanted_tiles, before.tiles)
    maps = {}
    for unit in units:
        old = before.maps.get(unit.base)
        words = fill_map(profile, unit, streams, tiles, tile_slots, old)
        maps[unit.base] = (
            old if old is not None and old.shape == words.shape and (old == words).all() else words
        )
    owners = {slot: _owner(use, for_tiles) for use, slot in tile_slots.items()}
    owners |= {
        profile.first_sprite_palette + slot: _owner(use, for_sprites) for use, slot in sprite_slots.items()
    }
    ranges = _vram_owners(profile, units, wanted_tiles, tiles)
    return VramPlan(streams, tiles, maps, tile_slots, sprite_slots, owners, ranges, layout, crowded)


def _owner(use: PaletteUse, users: Mapping[PaletteUse, str]) -> str:
    return f"{use[0].name}, for {users[use]}" if use[0].name else users[use]


def _vram_owners(
    profile: Profile, units: list[Unit], wanted: Mapping[str, Mapping[bytes, Look]], tiles: TileSlots
) -> list[tuple[int, int, str]]:
    ranges: list[tuple[int, int, str]] = []
    size = profile.tile_formats[0].size
    for number, user in sorted(
        {tiles[family][0]: owner for owner in wanted for family in wanted[owner]}.items()
    ):
        start, name = number * size, f"tiles of {user}"
        if ranges and ranges[-1][1:] == (start, name):
            start = ranges.pop()[0]
        ranges.append((start, (number + 1) * size, name))
    for unit in units:
        name = "map of " + " and ".join(dict.fromkeys(piece.source.owner for piece in unit.pieces))
        for start, length in profile.map_format.runs(*profile.map_sizes[unit.size]):
            ranges.append((unit.base + start, unit.base + start + length, name))
    return ranges
