"""What VRAM and palette RAM should hold for a frame."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

import numpy as np

from bios.scene.palette import Palette
from bios.submit.palette_slots import NO_PALETTES, PalettePlan, PaletteUse, SpritesSkip, plan_palettes
from bios.submit.tiles.content import SliceContent
from bios.submit.tiles.layout import EMPTY_LAYOUT, HardwareLayer, LayerLayout, SliceKey
from bios.submit.tiles.maps import MapWords, fill_slice
from bios.submit.tiles.patterns import TilePattern
from bios.submit.tiles.slots import TileSlots, plan_tiles
from bios.submit.tiles.streaming import MapStreams
from bios.submit.tiles.vram_owners import VramOwners
from vconsole.hardware.api import Profile, read_only_data


@read_only_data
class VramPlan:
    """A part that has not changed since the last plan is the same object, and is not written again."""

    layout: LayerLayout
    contents: Mapping[SliceKey, SliceContent]
    palettes: PalettePlan
    tiles: TileSlots
    maps: Mapping[int, MapWords]
    """By address."""
    owners: Sequence[tuple[int, int, str]]


EMPTY_VRAM = VramPlan(EMPTY_LAYOUT, {}, NO_PALETTES, {}, {}, ())


def plan_vram(
    profile: Profile,
    layout: LayerLayout,
    streams: MapStreams,
    sprite_users: Mapping[Palette, str],
    sprites_skip: SpritesSkip,
    before: VramPlan,
) -> VramPlan:
    """Give tiles and palette slots to what a frame shows. This returns `before` itself if that serves."""
    contents = {key: stream.content for key, stream in streams.items()}
    same_cells = layout is before.layout and contents == before.contents
    same_sprite_palettes = sprite_users.keys() == before.palettes.sprite_slots.keys()
    if same_cells and same_sprite_palettes and not before.palettes.is_outdated():
        return before

    patterns: dict[str, dict[bytes, TilePattern]] = {}
    tile_users: dict[PaletteUse, str] = {}
    for stream in streams.values():
        owner = stream.part.geometry.owner
        patterns.setdefault(owner, {}).update(stream.content.art.patterns)
        tile_users.update(dict.fromkeys(stream.content.art.uses, owner))
    palettes = plan_palettes(profile, tile_users, sprite_users, sprites_skip, before.palettes)
    tiles = before.tiles if same_cells else plan_tiles(profile, patterns, before.tiles)
    owners = before.owners if same_cells else VramOwners(profile, layout, patterns, tiles)

    # A pattern in view never changes its tile, so a slice is filled again only for its cells or palettes.
    kept = before.contents if layout is before.layout else {}
    moved = _moved_palettes(palettes, before.palettes)
    stale = {
        key: stream
        for key, stream in streams.items()
        if stream.content is not kept.get(key) or not moved.isdisjoint(stream.content.art.uses)
    }
    maps = {
        hardware.map_base: _map_words(profile, hardware, stale, tiles, palettes, before)
        for hardware in layout.hardware_layers
    }
    return VramPlan(layout, contents, palettes, tiles, maps, owners)


def _moved_palettes(palettes: PalettePlan, before: PalettePlan) -> set[PaletteUse]:
    if palettes is before:
        return set()
    return {use for use, slot in palettes.tile_slots.items() if before.tile_slots.get(use) != slot}


def _map_words(
    profile: Profile,
    hardware: HardwareLayer,
    stale: MapStreams,
    tiles: TileSlots,
    palettes: PalettePlan,
    before: VramPlan,
) -> MapWords:
    streams = [stale[part.key] for part in hardware.slices if part.key in stale]
    if not streams:
        return before.maps[hardware.map_base]
    columns, rows = profile.map_sizes[hardware.map_size]
    earlier = before.maps.get(hardware.map_base)
    if earlier is not None and earlier.shape != (rows, columns):
        earlier = None
    words = np.zeros((rows, columns), np.uint32) if earlier is None else earlier.copy()
    for stream in streams:
        fill_slice(profile, words, stream, tiles, palettes.tile_slots)
    return earlier if earlier is not None and earlier.tobytes() == words.tobytes() else words
