"""Runs a plan's passes. Each pass is one call into the kernels."""

from __future__ import annotations

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from vconsole.hardware.ppu import kernels
from vconsole.hardware.ppu.bands import Band
from vconsole.hardware.ppu.kernels.interface import Buffer, Image, Paint, PriorityBuffer
from vconsole.hardware.ppu.mirrors import PaletteMirror, VramMirror
from vconsole.hardware.ppu.passes import LayerPass, PlanePass
from vconsole.hardware.ppu.plan import FramePlan
from vconsole.hardware.profiles.colors import pack_pixel
from vconsole.hardware.profiles.map_formats import Cells
from vconsole.hardware.profiles.profile import Profile
from vconsole.hardware.profiles.tile_formats import TileFormat
from vconsole.hardware.record.line_values import value_runs, values_by_line
from vconsole.hardware.record.oam_entry import BEHIND_TILES, field_bytes
from vconsole.hardware.register_map.layout import PLACEMENT_SLOTS, layout_of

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
        self._backdrop_pixel = lru_cache(1024)(lambda raw: pack_pixel(profile.color.decode(raw)))
        self._paint = Paint(self._sprite_tiles, np.empty(0, np.uint32), np.empty(0, np.int32))

    def load(self, plan: FramePlan) -> None:
        """Get ready to draw a plan."""
        self.plan = plan
        colors, palette_rows = self._palettes.table(plan.record)
        if colors is not self._paint.colors or palette_rows is not self._paint.palette_rows:
            self._paint = Paint(self._sprite_tiles, colors, palette_rows)
        self._placements: dict[int, Buffer] = {}

    def fill_backdrop(self, scene: Image) -> None:
        """Start a scene. Lines on which the display is off are black."""
        for first, end, raw in value_runs(self.plan.record, self.layout.slots["BACKDROP"]):
            kernels.active.fill(scene, first, end, self._backdrop_pixel(raw))
        for band in self.plan.bands:
            if not band.composition.display_on:
                kernels.active.fill(scene, band.first, band.end, _BLACK)

    def draw_bands(self, scene: Image) -> None:
        """Draw a frame that does not need the compositor."""
        priorities = None
        for band in self.plan.bands:
            matters = self.priority_matters(band)
            if matters and priorities is None:
                priorities = np.zeros(scene.shape, _BYTE)
            for draw_pass in band.passes:
                self.draw(scene, priorities if matters else None, band, draw_pass)

    def to_screen(self, scene: Image) -> NDArray[np.uint8]:
        """The finished scene as read-only RGB, with BRIGHTNESS applied."""
        screen = np.empty((self.profile.height, self.profile.width, 3), _BYTE)
        for first, end, brightness in value_runs(self.plan.record, self.layout.slots["BRIGHTNESS"]):
            kernels.active.to_screen(scene, screen, first, end, brightness)
        for band in self.plan.bands:
            if not band.composition.display_on:
                screen[band.lines] = 0
        screen.setflags(write=False)
        return screen

    def priority_matters(self, band: Band) -> bool:
        """Whether a band needs a zeroed `PriorityBuffer`. Drawing without one is quicker."""
        if not band.composition.uses_priority:
            return False
        self.vram.load(band.latch.vram)
        for draw_pass in band.passes:
            if isinstance(draw_pass, LayerPass) and self.vram.map(draw_pass.source).has_priority:
                return True
        return BEHIND_TILES in field_bytes(band.latch.oam, "priority")

    def paint(self, band: Band, tile_format: TileFormat | None = None) -> Paint:
        """A band's tiles and colours, by default in the sprites' format. Valid until the next band's."""
        self.vram.load(band.latch.vram)
        if tile_format is None or tile_format is self._sprite_format:
            return self._paint
        colors, rows = self._palettes.regrouped(
            self._paint.colors, self._paint.palette_rows, tile_format.bits
        )
        return Paint(self.vram.tiles(tile_format), colors, rows)

    def cells(self, band: Band, layer: LayerPass) -> Cells:
        """A layer's map in a band, as 8x8 cell words."""
        self.vram.load(band.latch.vram)
        return self.vram.map(layer.source).cells

    def placement(self, band: Band, draw_pass: LayerPass | PlanePass) -> Buffer:
        """A pass's scroll and transform. A tile layer's may hold one for each line of the screen."""
        slot = draw_pass.placement_slot
        if isinstance(draw_pass, PlanePass):
            return band.registers[8 * slot : 8 * (slot + PLACEMENT_SLOTS)]
        if draw_pass.fixed_placement:
            return draw_pass.fixed_placement
        if slot not in self._placements:
            self._placements[slot] = values_by_line(self.plan.record, slot, PLACEMENT_SLOTS)
        return self._placements[slot]

    def draw(
        self, image: Image, priorities: PriorityBuffer | None, band: Band, draw_pass: LayerPass | PlanePass
    ) -> None:
        """Draw one pass on a band's lines of an image."""
        if isinstance(draw_pass, LayerPass):
            if draw_pass.left < draw_pass.right:
                kernels.active.draw_tiles(
                    image,
                    priorities,
                    band.first,
                    band.end,
                    self.paint(band, draw_pass.tile_format),
                    self.vram.map(draw_pass.source).cells,
                    self.placement(band, draw_pass),
                    draw_pass.left,
                    draw_pass.right,
                    draw_pass.style,
                )
        elif band.latch.oam:
            kernels.active.draw_sprites(
                image,
                priorities,
                band.first,
                band.end,
                self.paint(band),
                band.latch.oam,
                band.latch.sheets,
                self.placement(band, draw_pass),
                band.sprites.clips,
                draw_pass.style,
            )
