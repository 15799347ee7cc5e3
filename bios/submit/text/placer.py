"""Put `Text` on screen with whatever hardware a frame leaves free."""

from __future__ import annotations

from collections.abc import Sequence
from copy import copy
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

from bios.scene.layers import SpriteLayer, TileLayer, TileWrap
from bios.scene.palette import Palette
from bios.scene.text.text import Stamp, Text, stamp
from bios.submit.line_sets import bands_of, hardware_layers, line_mask, lines_of
from bios.submit.text.art import Cutout, TextArt, cut_out
from bios.submit.text.budget import (
    SLIVER_LINES,
    SpriteLoad,
    TilePalettes,
    fewer_bands,
    spanned,
    sprite_palettes,
)
from bios.submit.text.colors import Room

if TYPE_CHECKING:
    from bios.video.video import Video
    from vconsole.hardware.api import Profile


# Lines left clear above and below bare letters in a bar.
_BAR_MARGIN = 2


class Band(NamedTuple):
    """Texts that share lines, and so must share one way of reaching the screen."""

    lines: int
    bar: int
    cutouts: tuple[Cutout, ...]
    using: str


class Scenery:
    """The game's layers, sorted by the hardware that they take."""

    def __init__(self, layers: Sequence[Any], profile: Profile) -> None:
        self.profile = profile
        self.sprite_layers = [layer for layer in layers if isinstance(layer, SpriteLayer)]
        self.tile_layers = [layer for layer in layers if isinstance(layer, TileLayer)]
        self.window_lines = 0
        ordinary = []
        for layer in self.tile_layers:
            if layer.window is not None and profile.has_window:
                self.window_lines |= lines_of(layer, profile.height)
            else:
                ordinary.append(layer)
        self.groups = hardware_layers(ordinary, profile.height)
        # The lines on which the hardware layer that text would take is busy.
        self.busy_lines = self.groups[0][0] if len(self.groups) >= profile.tile_layers else 0

    @cached_property
    def sprite_load(self) -> SpriteLoad:
        return SpriteLoad(self.profile, self.sprite_layers)

    @cached_property
    def sprite_palettes(self) -> dict[Palette, None]:
        return sprite_palettes(self.sprite_layers)


class TextPlacer:
    """Turns a frame's `Text` items into ordinary layers above the others."""

    def __init__(self, video: Video) -> None:
        self._profile = video.console.profile
        self._art = TextArt(video)
        self._tile_palettes = TilePalettes()
        self._stamps: list[Stamp] = []
        self._bands: list[Band] = []
        self._crowded_lines = 0
        self._placed = False

    def place(self, layers: Sequence[Any], texts: Sequence[Text], *, spare_tiles: bool = True) -> list[Any]:
        """Return `layers` with the text added. The game's own layer objects are never changed.

        Without `spare_tiles` the cartridge fills VRAM by itself, which text in tiles would overwrite.
        """
        self._placed = True
        stamps = [stamp(text) for text in texts]
        if stamps != self._stamps:
            self._stamps, self._bands = stamps, _bands(stamps, self._profile)
        scenery = Scenery(layers, self._profile)
        shared = self._profile.shared_palettes
        held = self._tile_palettes.of(scenery.tile_layers)
        if shared:
            held |= scenery.sprite_palettes

        only_sprites = self._profile.expanded or not (spare_tiles or scenery.tile_layers)
        crowded, self._crowded_lines = self._crowded_lines, 0
        in_tiles: list[Cutout] = []
        in_sprites: list[Cutout] = []
        layer_lines = window_lines = 0
        for band in self._bands:
            on_layer = not band.lines & scenery.busy_lines
            on_window = self._profile.has_window and not band.lines & scenery.window_lines
            easy = (on_layer or on_window) and (shared or len(held) < self._profile.tile_palettes)
            # With no line limits sprites always fit, and a changing score leaves the scenery's maps alone.
            if band.using == "sprites" or (
                band.using == "auto"
                and (only_sprites or (not easy and self._claim_sprites(band, scenery, crowded)))
            ):
                in_sprites += band.cutouts
                continue
            in_tiles += band.cutouts
            if on_window and not on_layer:
                window_lines |= band.lines
            else:
                layer_lines |= band.lines if on_layer or band.lines & scenery.window_lines else band.bar

        placed = list(layers)
        z = max((layer.z for layer in layers), default=0) // 1
        if in_tiles:
            art = self._art.tiles(tuple(in_tiles), _room(held, self._profile.tile_palettes, len(in_tiles)))
            held |= dict.fromkeys(cell.palette for cell in art.tileset if cell.palette) if in_sprites else {}
            if layer_lines & scenery.busy_lines:
                victims = scenery.groups[0][1]
                masks = [lines_of(victim, self._profile.height) for victim in victims]
                layer_lines = fewer_bands(layer_lines, masks, self._profile)
                placed = self._cut(placed, victims, layer_lines)
            layer_lines = spanned(layer_lines, scenery.busy_lines | window_lines, self._profile.height)
            window_lines = spanned(window_lines, scenery.window_lines | layer_lines, self._profile.height)
            for key, lines, window in (
                ("<text>", layer_lines, None),
                ("<text window>", window_lines, (0, 0)),
            ):
                if lines:
                    z += 1
                    layer = TileLayer(key, art.tiles, art.atlas, wrap=TileWrap.BLANK, z=z, window=window)
                    layer.tileset, layer.lines = art.tileset, bands_of(lines)
                    placed.append(layer)
        if in_sprites:
            room = _room(
                held if shared else scenery.sprite_palettes, self._profile.sprite_palettes, len(in_sprites)
            )
            placed.append(SpriteLayer("<text sprites>", self._art.sprites(in_sprites, room), z=z + 1))
        return placed

    def commit(self) -> None:
        """Call when a submission, with text or without, has been written. Only now is old art released."""
        self._art.commit()
        if not self._placed:
            self._crowded_lines = 0
        self._placed = False

    def _claim_sprites(self, band: Band, scenery: Scenery, crowded: int) -> bool:
        boxes = [(cutout.top, cutout.top + cutout.height, cutout.width) for cutout in band.cutouts]
        if not SpriteLoad(self._profile).has_room(boxes):
            return False
        colors = ({cutout.picture.colors[index - 1] for index in cutout.used} for cutout in band.cutouts)
        if max(map(len, colors)) >= self._profile.palette_size:
            return False
        # Text that sprites once crowded out stays out while it is shown, or the bar would flicker.
        if (
            band.lines & crowded
            or len(scenery.sprite_palettes) >= self._profile.sprite_palettes
            or not scenery.sprite_load.has_room(boxes)
        ):
            self._crowded_lines |= band.lines
            return False
        scenery.sprite_load.add(boxes)
        return True

    def _cut(self, layers: list[Any], victims: list[TileLayer], lines: int) -> list[Any]:
        kept = []
        for layer in layers:
            if any(layer is victim for victim in victims):
                remaining = lines_of(layer, self._profile.height) & ~lines
                if not remaining:
                    continue
                layer = copy(layer)
                layer.lines = bands_of(remaining)
            kept.append(layer)
        return kept


def _room(held: dict[Palette, None], slots: int, cutouts: int) -> Room:
    free = slots - len(held)
    if free >= 8 * cutouts:
        return Room(
            8 * cutouts, ()
        )  # Plenty: the art need not be made again when the game's palettes change.
    return Room(free, tuple(palette for palette in held if len(palette) > 1))


def _bands(stamps: list[Stamp], profile: Profile) -> list[Band]:
    spans = []
    taken = 0
    for one in stamps:
        if cutout := cut_out(one, profile.width, profile.height):
            # The whole line box, not just the ink, so that a band keeps still as its letters change.
            first, last = one.top, one.top + len(one.picture.pixels) - 1
            lines = bar = line_mask(first, last, profile.height)
            if not one.picture.boxed:
                first = 0 if first <= SLIVER_LINES else first - _BAR_MARGIN
                last = profile.height if last >= profile.height - 1 - SLIVER_LINES else last + _BAR_MARGIN
                bar = line_mask(first, last, profile.height)
            spans.append(Band(lines, bar, (cutout,), one.using))
            taken |= lines if one.using != "sprites" else 0
    bands = []
    for first, last in bands_of(taken):
        lines, bar = line_mask(first, last, profile.height), 0
        members = [span for span in spans if span.lines & lines and span.using != "sprites"]
        for member in members:
            bar |= member.bar
        using = "tiles" if any(member.using == "tiles" for member in members) else "auto"
        bands.append(Band(lines, bar, tuple(member.cutouts[0] for member in members), using))
    return bands + [span for span in spans if span.using == "sprites"]
