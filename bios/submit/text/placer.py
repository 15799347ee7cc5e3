"""Puts widgets on screen with whatever hardware a frame leaves free. Here a box or a bar is text too."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from bios.scene.palette import Palette
from bios.scene.panels import Widget, stamp_widget
from bios.scene.text.text import Stamp
from bios.submit.layer_stack import LayerStack
from bios.submit.sheets import SharedSheets
from bios.submit.sprites.plane import SpritePlane
from bios.submit.text.art import TextArt, TextTiles
from bios.submit.text.colors import palette_budget
from bios.submit.text.cutouts import Cutout
from bios.submit.text.groups import TextGroup, group_texts
from bios.submit.text.levels import split_into_levels
from bios.submit.text.placed import PlacedLevel, PlacedText
from bios.submit.text.scenery import (
    NO_SCENERY,
    PaletteScan,
    SceneryLines,
    bridge_gaps,
    join_bars,
    scan_palettes,
    scenery_lines,
)
from bios.submit.text.sprite_room import SpriteRoom
from bios.submit.tiles.source import TileSource
from vconsole.hardware.api import Profile

_Palettes = dict[Palette, None]
"""A set that keeps its order, so that the choice among equally good palettes is repeatable."""

_NO_LEVEL = PlacedLevel([], [], NO_SCENERY, {})


@dataclass(slots=True)
class _TextRoutes:
    """Which way each text goes to the screen."""

    in_sprites: list[Cutout] = field(default_factory=list)
    in_tiles: list[Cutout] = field(default_factory=list)
    background_lines: int = 0
    window_lines: int = 0
    crowded_lines: int = 0


class TextPlacer:
    """Turns a frame's widgets into ordinary layers."""

    def __init__(self, profile: Profile, sheets: SharedSheets) -> None:
        self._profile = profile
        self._sheets = sheets
        self.art = TextArt(profile, sheets)

    def place(
        self,
        stack: LayerStack,
        widgets: Sequence[Widget],
        before: PlacedText,
        *,
        may_use_tiles: bool,
        may_take_slots: bool = True,
    ) -> tuple[LayerStack, PlacedText]:
        """Return a new stack that has the text in it. The game's own layers are never changed.

        Without `may_take_slots`, text acts as if the game had filled every slot that tiles can use.
        """
        stamps = list(map(stamp_widget, widgets))
        text = PlacedText(stamps, [])
        game_layers = len(stack.layers)
        for number, level in enumerate(split_into_levels(stack, widgets, stamps, self._profile.height)):
            earlier = before.levels[number] if number < len(before.levels) else _NO_LEVEL
            placed = self._survey(stack, level.stamps, earlier)
            name = f"text {number + 1}" if number else "text"
            index = level.layers_behind + len(stack.layers) - game_layers
            stack = self._place_level(stack, index, name, placed, earlier, may_use_tiles, may_take_slots)
            text.levels.append(placed)
        return stack, text

    def _place_level(
        self,
        stack: LayerStack,
        index: int,
        name: str,
        placed: PlacedLevel,
        before: PlacedLevel,
        may_use_tiles: bool,
        may_take_slots: bool,
    ) -> LayerStack:
        """Fill in `placed`, and return a stack that has its layers in front of the first `index`."""
        profile = self._profile
        tile_palettes = _tile_palettes(stack, placed.scans)
        sprite_palettes = _sprite_palettes(stack)
        if profile.shared_palettes:
            tile_palettes = sprite_palettes = tile_palettes | sprite_palettes
        free_for_tiles = profile.tile_palettes - len(tile_palettes) if may_take_slots else 0

        # With no line limits sprites always fit, and a changing score then leaves the scenery's maps alone.
        only_sprites = profile.expanded or not may_use_tiles
        routes = self._route(stack, placed, before, only_sprites, free_for_tiles)
        placed.crowded_lines = routes.crowded_lines

        parts: list[SpritePlane | TileSource] = []
        if routes.in_tiles:
            stack = LayerStack(stack.layers, stack.planes, stack.sources.copy())
            budget = palette_budget(tile_palettes, free_for_tiles, len(routes.in_tiles))
            placed.tiles = self.art.tiles(name, tuple(routes.in_tiles), budget, before.tiles)
            parts += self._make_room_for_tiles(stack, placed.tiles, placed.scenery, routes)
            if profile.shared_palettes:
                sprite_palettes = tile_palettes | dict.fromkeys(placed.tiles.palettes)
        if routes.in_sprites:
            free = profile.sprite_palettes - len(sprite_palettes)
            if profile.shared_palettes and not may_take_slots:
                free = 0
            budget = palette_budget(sprite_palettes, free, len(routes.in_sprites))
            placed.sprites = self.art.sprites(name, tuple(routes.in_sprites), budget, before.sprites)
            parts.append(placed.sprites.plane)
        return stack.with_inserted(index, parts)

    def _survey(self, stack: LayerStack, stamps: list[Stamp], before: PlacedLevel) -> PlacedLevel:
        """Look at the texts and at the game's tile layers, keeping what has not changed."""
        groups = before.groups if stamps == before.stamps else group_texts(stamps, self._profile)
        geometries = []
        scans = {}
        for source in stack.sources:
            key = source.geometry.key
            geometries.append(source.geometry)
            scans[key] = scan_palettes(source.layer, before.scans.get(key))
        scenery = before.scenery
        if geometries != scenery.geometries:
            scenery = scenery_lines(self._profile, geometries)
        return PlacedLevel(stamps, groups, scenery, scans)

    def _route(
        self, stack: LayerStack, placed: PlacedLevel, before: PlacedLevel, only_sprites: bool, free_slots: int
    ) -> _TextRoutes:
        profile = self._profile
        scenery = placed.scenery
        routes = _TextRoutes()
        room = None
        for group in placed.groups:
            if group.using == "sprites" or (group.using == "auto" and only_sprites):
                routes.in_sprites += group.cutouts
                continue
            background_is_free = not group.lines & scenery.busy_lines
            under_window = bool(group.lines & scenery.window_lines)
            window_is_free = profile.has_window and not under_window
            # Where tiles and sprites share their palettes, sprites would have no more colours than tiles.
            has_colors = free_slots > 0 or profile.shared_palettes
            tiles_cost_nothing = (background_is_free or window_is_free) and has_colors
            if group.using == "auto" and not tiles_cost_nothing and group.suits_sprites:
                room = room or self._sprite_room(stack, placed.groups)
                # Text that has been crowded out stays out while it is shown, or its bar would flicker.
                was_crowded = group.lines & before.crowded_lines
                has_palette = len(_sprite_palettes(stack)) < profile.sprite_palettes
                if not was_crowded and has_palette and room.claim(group.cutouts):
                    routes.in_sprites += group.cutouts
                    continue
                routes.crowded_lines |= group.lines
            routes.in_tiles += group.cutouts
            if window_is_free and not background_is_free:
                routes.window_lines |= group.lines
            elif background_is_free or under_window:
                routes.background_lines |= group.lines
            else:
                routes.background_lines |= group.bar_lines
        return routes

    def _sprite_room(self, stack: LayerStack, groups: list[TextGroup]) -> SpriteRoom:
        forced = [group.cutouts[0] for group in groups if group.using == "sprites"]
        return SpriteRoom(self._profile, self._sheets, stack.planes, forced)

    def _make_room_for_tiles(
        self, stack: LayerStack, tiles: TextTiles, scenery: SceneryLines, routes: _TextRoutes
    ) -> list[TileSource]:
        """Cut any bars out of the stack's scenery, and return the text's layers on their lines."""
        height = self._profile.height
        background_lines = routes.background_lines
        if background_lines & scenery.busy_lines:
            background_lines = join_bars(background_lines, scenery.cut_layers, self._profile)
            for index, source in enumerate(stack.sources):
                if source.geometry in scenery.cut_layers:
                    stack.sources[index] = source.on_lines(source.geometry.lines & ~background_lines)
        background_lines = bridge_gaps(background_lines, scenery.busy_lines | routes.window_lines, height)
        window_lines = bridge_gaps(routes.window_lines, scenery.window_lines | background_lines, height)
        shown = ((tiles.background, background_lines), (tiles.window, window_lines))
        return [source.on_lines(lines) for source, lines in shown if lines]


def _tile_palettes(stack: LayerStack, scans: Mapping[str, PaletteScan]) -> _Palettes:
    palettes: _Palettes = {}
    for source in stack.sources:
        for named in scans[source.geometry.key].palettes:
            palette = source.layer.palette if named is None else named
            if isinstance(palette, Palette):
                palettes[palette] = None
    return palettes


def _sprite_palettes(stack: LayerStack) -> _Palettes:
    """Idle batches count too, so that text does not change its look whenever one comes to life."""
    return {
        palette: None for plane in stack.planes for palette in (*plane.palette_users, *plane.idle_palettes)
    }
