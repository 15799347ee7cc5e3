"""The steps that turn one record into pixels, each a call or two into the kernels."""

from __future__ import annotations

import struct
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from vconsole.hardware.ppu import kernels
from vconsole.hardware.ppu.bands import Band, by_line, cut_bands, runs_of
from vconsole.hardware.ppu.kernels.interface import (
    Buffer,
    Image,
    LayerStyle,
    Paint,
    PlaneStyle,
    PriorityBuffer,
)
from vconsole.hardware.ppu.plan import Unit
from vconsole.hardware.profiles.colors import pack_pixel
from vconsole.hardware.profiles.tile_formats import TileFormat
from vconsole.hardware.record.frame import FrameRecord
from vconsole.hardware.record.oam_entry import field_bytes
from vconsole.hardware.register_map.layout import PLACEMENT_SLOTS

if TYPE_CHECKING:
    from vconsole.hardware.ppu.renderer import Renderer

_BLACK = pack_pixel((0, 0, 0))
_BEHIND = 1
_BYTE = np.dtype(np.uint8)
_PLACEMENT = struct.Struct("<2q9d")


class Painter:
    """Draws the parts of one record, onto the scene or onto any image of the screen's size."""

    def __init__(self, renderer: Renderer, record: FrameRecord, hidden: frozenset[str] = frozenset()) -> None:
        self.renderer, self.record, self.profile = renderer, record, record.profile
        self.bands = cut_bands(record, renderer.layout, renderer.plan)
        if hidden:
            self.bands = [_without(band, hidden) for band in self.bands]
        self.colors, self.palette_rows = renderer.palettes.table(record)
        self._placements: dict[int, Buffer] = {}
        self._paint = tuple.__new__(Paint, (renderer.own_tiles, self.colors, self.palette_rows))

    def fill_backdrop(self, image: Image) -> None:
        """Start a scene. Lines on which the display is off are black."""
        fill, pixel_of = kernels.active.fill, self.renderer.pixel_of
        for first, last, raw in runs_of(self.record, self.renderer.layout.slots["BACKDROP"]):
            fill(image, first, last, pixel_of(raw))
        for band in self.bands:
            if not band.plan.display_on:
                fill(image, band.first, band.last, _BLACK)

    def needs_cover(self, band: Band) -> bool:
        """Whether priority can matter in a band. If so, it needs a zeroed `PriorityBuffer`."""
        if not band.plan.priority:
            return False
        vram = self.renderer.vram
        vram.show(band.latch.vram)
        for unit in band.plan.units:
            if unit.source and vram.cells(unit.source)[1]:
                return True
        return _BEHIND in field_bytes(band.latch.oam, "priority")

    def paint(self, band: Band, tile_format: TileFormat | None = None) -> Paint:
        """The tiles and colours of a band; by default the sprites'. Good until the next band's."""
        vram = self.renderer.vram
        vram.show(band.latch.vram)
        if tile_format is None or tile_format.bits == self.profile.tile_formats[0].bits:
            return self._paint
        regrouped = self.renderer.palettes.regrouped(self.colors, self.palette_rows, tile_format.bits)
        return Paint(vram.tiles(tile_format), *regrouped)

    def placement(self, band: Band, unit: Unit) -> Buffer:
        """A unit's scroll and transform. A tile layer's may hold one for each line of the screen."""
        slot = unit.placement_slot
        if unit.source is None:
            return band.registers[8 * slot : 8 * (slot + PLACEMENT_SLOTS)]
        if unit.name == "WIN":
            left, row = band.window or (0, 0)
            return _PLACEMENT.pack(-left, row - band.first, 1, 0, 0, 0, 1, 0, 0, 0, 1)
        if slot not in self._placements:
            self._placements[slot] = by_line(self.record, slot, PLACEMENT_SLOTS)
        return self._placements[slot]

    def columns(self, band: Band, unit: Unit) -> tuple[int, int]:
        """The first column that a tile layer is drawn on, and the one after its last."""
        width, (left, right) = self.profile.width, unit.columns
        if band.window is None and unit.name != "WIN":
            return left, right if right < width else width
        edge = max(band.window[0], 0) if band.window else width
        if unit.name == "WIN":
            return max(left, edge), min(right, width)
        return left, min(right, edge if unit.name == "BG0" and band.plan.window_replaces else width)

    def draw_layer(
        self, image: Image, cover: PriorityBuffer | None, band: Band, unit: Unit, *, bare: bool = False
    ) -> None:
        """Draw a tile layer or the window. `bare` leaves out the layer's own alpha and blend."""
        style = unit.style
        assert unit.source and isinstance(style, LayerStyle)
        paint = self.paint(band, unit.tile_format)
        cells, (left, right) = self.renderer.vram.cells(unit.source)[0], self.columns(band, unit)
        if bare:
            style = style._replace(alpha=255, blend=0)
        placement = self.placement(band, unit)
        kernels.active.draw_tiles(
            image, cover, band.first, band.last, paint, cells, placement, left, right, style
        )

    def clips(self, band: Band) -> NDArray[np.int32] | None:
        """The column at which the line limits stop each OAM entry, [entry, line]. None if nothing is lost."""
        return self.renderer.clips(band.latch.oam, band.registers, band.plan)

    def boxes(self, band: Band) -> NDArray[np.int32]:
        """Each OAM entry's (left, top, right, bottom) on the screen; all zero if it is not drawn."""
        return self.renderer.boxes(band.latch.oam, band.registers, band.plan)

    def draw_plane(
        self,
        image: Image,
        cover: PriorityBuffer | None,
        band: Band,
        unit: Unit,
        *,
        bare: bool = False,
        only: NDArray[np.intp] | None = None,
    ) -> None:
        """Draw a sprite plane, or `only` some ascending entries of it. `bare` leaves out its alpha."""
        style, latch = unit.style, band.latch
        assert isinstance(style, PlaneStyle)
        oam = latch.oam
        clips = self.renderer.clips(oam, band.registers, band.plan)
        if only is not None:
            oam, clips = latch.entries.take(only).tobytes(), None if clips is None else clips[only]
        if bare:
            style = style._replace(alpha=255)
        if oam:
            paint, placement = self.paint(band), self.placement(band, unit)
            kernels.active.draw_sprites(
                image, cover, band.first, band.last, paint, oam, latch.sheets, placement, clips, style
            )

    def to_screen(self, image: Image) -> NDArray[np.uint8]:
        """The finished scene as read-only RGB, with BRIGHTNESS applied."""
        screen = np.empty(self.renderer.screen_shape, _BYTE)
        for first, last, brightness in runs_of(self.record, self.renderer.layout.slots["BRIGHTNESS"]):
            kernels.active.to_screen(image, screen, first, last, brightness)
        for band in self.bands:
            if not band.plan.display_on:
                screen[band.first : band.last] = 0
        screen.setflags(write=False)
        return screen


def _without(band: Band, hidden: frozenset[str]) -> Band:
    units = tuple(unit for unit in band.plan.units if unit.name not in hidden)
    return band._replace(
        plan=band.plan._replace(units=units), window=None if "WIN" in hidden else band.window
    )
