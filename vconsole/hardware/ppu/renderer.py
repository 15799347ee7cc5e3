"""From a frame record to its picture."""

from __future__ import annotations

from functools import cache, lru_cache

import numpy as np
from numpy.typing import NDArray

from vconsole.hardware.ppu import kernels
from vconsole.hardware.ppu.kernels.interface import Image, LineLimits
from vconsole.hardware.ppu.mirrors import PaletteMirror, VramMirror
from vconsole.hardware.ppu.painter import Painter
from vconsole.hardware.ppu.plan import Plan, make_plan
from vconsole.hardware.profiles.colors import pack_pixel
from vconsole.hardware.profiles.profile import Profile
from vconsole.hardware.record.frame import FrameRecord
from vconsole.hardware.register_map.layout import layout_of, unpack_word

_PLANS_KEPT = 512


def _aligned_image(height: int, width: int) -> Image:
    """An image that starts on a cache line, so that whole runs of pixels do not straddle two."""
    memory = np.empty(height * width + 16, np.uint32)
    return memory[-memory.__array_interface__["data"][0] // 4 % 16 :][: height * width].reshape(height, width)


class Renderer:
    """The picture depends on the record alone: what is kept here only saves decoding it again."""

    def __init__(self, profile: Profile) -> None:
        self.profile, self.layout = profile, layout_of(profile)
        self.vram, self.palettes = VramMirror(profile), PaletteMirror(profile)
        self.own_tiles = self.vram.tiles(profile.tile_formats[0])
        """The mirror's tiles in the profile's first format, which it keeps up to date in place."""
        self.pixel_of = lru_cache(1024)(lambda raw: pack_pixel(profile.color.decode(raw)))
        self.screen_shape = profile.height, profile.width, 3
        self._scene: Image = _aligned_image(profile.height, profile.width)
        self._plans: dict[bytes, Plan] = {}
        self._last_plan: tuple[bytes, Plan] | None = None
        self._last_clips: tuple[bytes, bytes, NDArray[np.int32] | None] = (b"", b"", None)
        self._limits = None
        if profile.sprites_per_line or profile.sprite_pixels_per_line:
            self._limits = LineLimits(
                profile.sprites_per_line or profile.oam_entries,
                profile.sprite_pixels_per_line or 1 << 30,
                profile.counts_off_side,
                profile.drops_earlier_pixels,
            )

    def render(self, record: FrameRecord, hidden: frozenset[str] = frozenset()) -> NDArray[np.uint8]:
        """The picture as read-only (height, width, 3). `hidden` names units to leave out, such as "BG0"."""
        painter, scene = Painter(self, record, hidden), self._scene
        painter.fill_backdrop(scene)
        for band in painter.bands:
            if band.latch.fx or band.plan.isolates:
                from vconsole.hardware.ppu.fx.compositor import composite

                composite(painter, scene)
                return painter.to_screen(scene)
        marks = None
        for band in painter.bands:
            cover = None
            if painter.needs_cover(band):
                cover = marks = np.zeros(scene.shape, np.uint8) if marks is None else marks
            for unit in band.plan.units:
                (painter.draw_layer if unit.source else painter.draw_plane)(scene, cover, band, unit)
        return painter.to_screen(scene)

    def plan(self, registers: bytes) -> Plan:
        """The plan of a snapshot."""
        if self._last_plan and registers.startswith(self._last_plan[0]):
            return self._last_plan[1]
        key = registers[: self.layout.plan_bytes]
        if (plan := self._plans.get(key)) is None:
            if len(self._plans) >= _PLANS_KEPT:
                self._plans.clear()
            plan = self._plans[key] = make_plan(self.layout, registers)
        self._last_plan = key, plan
        return plan

    def boxes(self, oam: bytes, registers: bytes, plan: Plan) -> NDArray[np.int32]:
        """Each entry's (left, top, right, bottom) on the screen."""
        planes, profile = registers[self.layout.plane_placements], self.profile
        boxes = kernels.active.sprite_boxes(oam, planes, plan.planes, profile.width, profile.height)
        return np.frombuffer(boxes, np.int32).reshape(-1, 4)

    def clips(self, oam: bytes, registers: bytes, plan: Plan) -> NDArray[np.int32] | None:
        """The column at which the line limits stop each entry, [entry, line]. None if nothing is lost."""
        if self._limits is None or not oam:
            return None
        if oam is self._last_clips[0] and registers is self._last_clips[1]:
            return self._last_clips[2]
        layout, profile = self.layout, self.profile
        first = unpack_word(registers, 8 * layout.slots["SPRITE_FIRST"])[0]
        found = kernels.active.limit_sprites(
            oam,
            registers[layout.plane_placements],
            plan.planes,
            profile.width,
            profile.height,
            first,
            self._limits,
        )
        clips = None if found is None else np.frombuffer(found, np.int32).reshape(-1, profile.height)
        self._last_clips = oam, registers, clips
        return clips


_renderer_for = cache(Renderer)


def render(record: FrameRecord, hidden: frozenset[str] = frozenset()) -> NDArray[np.uint8]:
    """The picture of any record, without its console."""
    return _renderer_for(record.profile).render(record, hidden)
