"""What VRAM and palette RAM should hold for a frame."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from bios.scene.palette import Palette
from bios.submit.tiles.layout import Unit
from bios.submit.tiles.maps import Residency, Stream, Words, fill_map, stream, stream_key
from bios.submit.tiles.patterns import Look, Looks, PaletteUse
from bios.submit.tiles.slots import PaletteSlots, TileSlots, give_palettes, give_tiles
from bios.submit.tiles.vram_owners import VramOwners
from vconsole.hardware.api import HardwareLimitError, Profile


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
    layout: tuple[object, object]
    crowded: bool
    """Whole maps did not fit with this layout, so they are not tried again."""


EMPTY_PLAN = VramPlan({}, {}, {}, {}, {}, {}, (), (None, None), False)
_RESIDENCIES = tuple(Residency)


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
    pieces = {stream_key(piece): (piece, unit) for unit in units for piece in unit.pieces}
    places = [(key, unit.base, unit.size, piece.source.shape) for key, (piece, unit) in pieces.items()]
    layout = places, list(sprite_palettes)
    crowded = before.crowded and before.layout[0] == places
    for residency in _RESIDENCIES[crowded:] if units else _RESIDENCIES[-1:]:
        try:
            streams, same = {}, layout == before.layout
            for key, (piece, _) in pieces.items():
                old = before.streams.get(key)
                streams[key] = now = stream(profile, piece, residency, looks, old, views.get(key[0]))
                same = same and old is not None and now.content is old.content
            crowded = residency is not _RESIDENCIES[0]
            if same:
                return tuple.__new__(VramPlan, (streams, *before[1:-1], crowded))
            return _plan(profile, units, sprite_palettes, before, streams, layout, crowded)
        except HardwareLimitError:
            if residency is _RESIDENCIES[-1]:
                raise
    raise AssertionError("the last residency returns or raises")


def _plan(
    profile: Profile,
    units: list[Unit],
    sprite_palettes: Mapping[Palette, str],
    before: VramPlan,
    streams: Mapping[tuple[str, int], Stream],
    layout: tuple[object, object],
    crowded: bool,
) -> VramPlan:
    wanted_tiles: dict[str, dict[bytes, Look]] = {}
    for_tiles: dict[PaletteUse, str] = {}
    for (name, _), now in streams.items():
        owner = f"layer {name!r}"
        wanted_tiles.setdefault(owner, {}).update(now.content.families)
        for_tiles.update(dict.fromkeys(now.content.uses, owner))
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
    maps, same_places = {}, layout[0] == before.layout[0]
    for unit in units:
        old, keys = before.maps.get(unit.base), map(stream_key, unit.pieces)
        if same_places and all(streams[key].content is before.streams[key].content for key in keys):
            maps[unit.base] = before.maps[unit.base]  # Its tiles and palettes have kept their slots.
            continue
        words = fill_map(profile, unit, streams, tiles, tile_slots, old)
        maps[unit.base] = (
            old if old is not None and old.shape == words.shape and (old == words).all() else words
        )
    owners = {slot: _owner(use, for_tiles) for use, slot in tile_slots.items()}
    owners |= {
        profile.first_sprite_palette + slot: _owner(use, for_sprites) for use, slot in sprite_slots.items()
    }
    ranges = VramOwners(profile, units, wanted_tiles, tiles)
    return VramPlan(streams, tiles, maps, tile_slots, sprite_slots, owners, ranges, layout, crowded)


def _owner(use: PaletteUse, users: Mapping[PaletteUse, str]) -> str:
    return f"{use[0].name}, for {users[use]}" if use[0].name else users[use]
