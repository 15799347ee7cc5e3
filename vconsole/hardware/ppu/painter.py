"""Runs a plan's passes. Each pass is one call into the kernels."""

from __future__ import annotations

from functools import lru_cache, partial

import numpy as np
from numpy.typing import NDArray

from vconsole.hardware.ppu import kernels, mode7
from vconsole.hardware.ppu.bands import Band
from vconsole.hardware.ppu.kernels.interface import Buffer, Image, Paint, PriorityBuffer
from vconsole.hardware.ppu.mode7 import Mode7
from vconsole.hardware.ppu.palette_mirror import PaletteMirror, Variant, direct_colors, shown_pixel
from vconsole.hardware.ppu.passes import LayerPass, PlanePass
from vconsole.hardware.ppu.plan import FramePlan
from vconsole.hardware.ppu.vram_mirror import DecodedMap, VramMirror
from vconsole.hardware.profiles.colors import pack_pixel
from vconsole.hardware.profiles.map_formats import Cells
from vconsole.hardware.profiles.profile import Profile
from vconsole.hardware.profiles.tile_formats import TileFormat
from vconsole.hardware.record.line_values import value_runs, values_by_line
from vconsole.hardware.record.oam_entry import BEHIND_TILES, field_bytes
from vconsole.hardware.register_map.layout import PLACEMENT_SLOTS, layout_of
from vconsole.hardware.register_map.video import scroll_columns

_BLACK = pack_pixel((0, 0, 0))
_BYTE = np.dtype(np.uint8)


class Painter:
    """Draws the plan that it was last given. What it keeps between plans only saves decoding it again."""

    def __init__(self, profile: Profile) -> None:
        self.profile = profile
        self.layout = layout_of(profile)
        self.vram = VramMirror(profile)
        self._palettes = PaletteMirror(profile)
        self._sprite_format = profile.tile_formats[0]
        self._sprite_tiles = self.vram.tiles(self._sprite_format)
        self.pixel_of = lru_cache(1024)(partial(shown_pixel, profile.color))
        """The pixel for an encoded colour and a value of TINT."""
        self._paint = Paint(self._sprite_tiles, *self._palettes.table)

    def load(self, plan: FramePlan) -> None:
        """Get ready to draw a plan."""
        self.plan = plan
        self._palettes.load(plan.record)
        if self._palettes.table.colors is not self._paint.colors:
            self._paint = Paint(self._sprite_tiles, *self._palettes.table)
        self._line_values: dict[int | Mode7, Buffer] = {}
        self._band: Band | None = None

    def _enter(self, band: Band) -> None:
        """Get ready to draw a band's passes."""
        if band is self._band:
            return
        self._band = band
        self.vram.load(band.latch.vram)
        self._band_paint = self._paint
        if tint := band.composition.tint:
            self._band_paint = Paint(self._sprite_tiles, *self._palettes.variant(Variant(tint, 0)))

    def fill_backdrop(self, scene: Image) -> None:
        """Start a scene. Lines on which the display is off are black."""
        runs = value_runs(self.plan.record, self.layout.slots["BACKDROP"])
        for first, end, raw in runs:
            kernels.active.fill(scene, first, end, self.pixel_of(raw, 0))
        for band in self.plan.bands:
            if not band.composition.display_on:
                kernels.active.fill(scene, band.first, band.end, _BLACK)
            elif tint := band.composition.tint:
                for first, end, raw in runs:
                    scene[max(first, band.first) : min(end, band.end)] = self.pixel_of(raw, tint)

    def draw_bands(self, scene: Image) -> None:
        """Draw the bands that do not mix, in a frame that does not need the compositor."""
        priorities = None
        for band in self.plan.bands:
            if band.composition.mixing or not band.passes:
                continue
            matters = self.priority_matters(band)
            if matters and priorities is None:
                priorities = np.zeros(scene.shape, _BYTE)
            for draw_pass in band.passes:
                self.draw(scene, priorities if matters else None, band, draw_pass)

    def to_screen(self, scene: Image) -> NDArray[np.uint8]:
        """The finished scene as read-only RGB, with BRIGHTNESS and BORDER applied."""
        screen = np.empty((self.profile.height, self.profile.width, 3), _BYTE)
        for first, end, brightness in value_runs(self.plan.record, self.layout.slots["BRIGHTNESS"]):
            kernels.active.to_screen(scene, screen, first, end, brightness)
        for band in self.plan.bands:
            if not band.composition.display_on:
                screen[band.lines] = 0
            elif border := band.composition.border:
                screen[band.lines, :border] = screen[band.lines, -border:] = 0
        screen.setflags(write=False)
        return screen

    def priority_matters(self, band: Band) -> bool:
        """Whether a band needs a zeroed `PriorityBuffer`. Drawing without one is quicker."""
        if not band.composition.uses_priority:
            return False
        self._enter(band)
        for draw_pass in band.passes:
            if isinstance(draw_pass, LayerPass) and self.vram.map(draw_pass.source).has_priority:
                return True
        return BEHIND_TILES in field_bytes(band.latch.oam, "priority")

    def paint(self, band: Band, tile_format: TileFormat | None = None) -> Paint:
        """A band's tiles and colours, by default in the sprites' format. Valid until the next band's."""
        self._enter(band)
        if tile_format is None or tile_format is self._sprite_format:
            return self._band_paint
        variant = Variant(band.composition.tint, tile_format.bits)
        return Paint(self.vram.tiles(tile_format), *self._palettes.variant(variant))

    def layer_paint(self, band: Band, layer: LayerPass) -> Paint:
        """What a layer is drawn with."""
        paint = self.paint(band, layer.tile_format)
        return Paint(paint.tiles, *direct_colors()) if layer.direct_color else paint

    def map(self, band: Band, layer: LayerPass) -> DecodedMap:
        """A layer's map in a band."""
        self._enter(band)
        return self.vram.map(layer.source)

    def cells(self, band: Band, layer: LayerPass) -> Cells:
        """A layer's map in a band, as 8x8 cell words."""
        return self.map(band, layer).cells

    def placement(self, band: Band, draw_pass: LayerPass | PlanePass) -> Buffer:
        """A pass's scroll and transform. A tile layer's may hold one for each line of the screen."""
        slot = draw_pass.placement_slot
        if isinstance(draw_pass, PlanePass):
            return band.registers[8 * slot : 8 * (slot + PLACEMENT_SLOTS)]
        if draw_pass.fixed_placement:
            return draw_pass.fixed_placement
        if mode := draw_pass.mode_7:
            if mode not in self._line_values:
                registers = self._by_line(self.layout.slots["M7_A"], mode7.REGISTER_COUNT)
                self._line_values[mode] = mode7.mode_7_placements(mode, registers, self.profile.height)
            return self._line_values[mode]
        if slot not in self._line_values:
            self._line_values[slot] = values_by_line(self.plan.record, slot, PLACEMENT_SLOTS)
        return self._line_values[slot]

    def column_scrolls(self, layer: LayerPass) -> NDArray[np.int64] | None:
        """A layer's COLUMN registers as [line, column], if it uses them and they are not all 0."""
        if layer.column_slot is None:
            return None
        scrolls = self._by_line(layer.column_slot, scroll_columns(self.profile))
        return scrolls if scrolls.any() else None

    def _by_line(self, slot: int, count: int) -> NDArray[np.int64]:
        if slot not in self._line_values:
            self._line_values[slot] = values_by_line(self.plan.record, slot, count)
        return np.frombuffer(self._line_values[slot], np.int64).reshape(-1, count)

    def draw(
        self,
        image: Image,
        priorities: PriorityBuffer | None,
        band: Band,
        draw_pass: LayerPass | PlanePass,
        marks_levels: bool = False,
    ) -> None:
        """Draw one pass on a band's lines of an image. `marks_levels` is as in `LayerStyle`."""
        self._enter(band)
        paint = self._band_paint
        if isinstance(draw_pass, PlanePass):
            if band.latch.oam:
                kernels.active.draw_sprites(
                    image,
                    priorities,
                    band.first,
                    band.end,
                    paint,
                    band.latch.oam,
                    band.latch.sheets,
                    self.placement(band, draw_pass),
                    band.sprites.clips,
                    draw_pass.style,
                )
        elif draw_pass.left < draw_pass.right:
            if draw_pass.tile_format is not self._sprite_format or draw_pass.direct_color:
                paint = self.layer_paint(band, draw_pass)
            kernels.active.draw_tiles(
                image,
                priorities,
                band.first,
                band.end,
                paint,
                self.vram.map(draw_pass.source).cells,
                self.placement(band, draw_pass),
                draw_pass.left,
                draw_pass.right,
                draw_pass.style._replace(marks_levels=True) if marks_levels else draw_pass.style,
                self.column_scrolls(draw_pass),
            )
