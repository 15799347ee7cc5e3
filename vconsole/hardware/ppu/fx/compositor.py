"""Draws a frame that has effects or a blended plane, one stage at a time."""

from __future__ import annotations

import numpy as np

from vconsole.hardware.ppu import kernels
from vconsole.hardware.ppu.bands import Band
from vconsole.hardware.ppu.fx.entries import FxEntry, fx_entries
from vconsole.hardware.ppu.fx.halos import add_halos
from vconsole.hardware.ppu.fx.lenses import apply_lenses
from vconsole.hardware.ppu.fx.pixels import opacity_of
from vconsole.hardware.ppu.fx.program import PixelProgram
from vconsole.hardware.ppu.fx.shading import ShadingCache
from vconsole.hardware.ppu.fx.sprites import FxPlane, fx_planes
from vconsole.hardware.ppu.fx.stages import BandPass, Stage, frame_programs, stages_of
from vconsole.hardware.ppu.kernels.interface import UNIT_GAIN, Image, PriorityBuffer
from vconsole.hardware.ppu.painter import Painter
from vconsole.hardware.ppu.passes import LayerPass, PlanePass
from vconsole.hardware.record.blend import blend_mode
from vconsole.hardware.record.oam_entry import field_bytes


class Compositor:
    """Draws the plan that its painter has loaded."""

    def __init__(self, painter: Painter) -> None:
        self._painter = painter
        self._shading = ShadingCache()
        self._priorities: dict[int, PriorityBuffer] = {}
        """By a band's first line, for the bands in which priority matters."""
        self._oam = b""
        self._fx_entries: dict[int, list[FxEntry]] = {}
        """Those of `_oam`, which is the table that was read last."""

    def draw(self, scene: Image) -> None:
        """`scene` holds the backdrop already."""
        plan = self._painter.plan
        backdrop = scene[:, :1].copy()
        lines = [band.first for band in plan.bands if self._painter.priority_matters(band)]
        self._priorities = dict.fromkeys(lines, np.zeros(scene.shape, np.uint8)) if lines else {}
        for stage in stages_of(plan):
            if not _has_nothing_to_draw(stage):
                self._draw_stage(scene, stage)
            if stage.program is not None:
                _run_on_scene(stage.program, scene, scene, backdrop, [band for band, _ in stage.parts])
        programs = frame_programs(plan)
        # Each program reads the finished picture, and not what another made of its own lines.
        finished = scene.copy() if len(programs) > 1 else scene
        for program, bands in programs:
            _run_on_scene(program, scene, finished, backdrop, bands)

    def fx_planes(self, band: Band, draw_pass: LayerPass | PlanePass) -> list[FxPlane]:
        """A pass's sprites that carry programs. The list is empty if it has none."""
        if isinstance(draw_pass, LayerPass):
            return []
        if band.latch.oam is not self._oam:
            self._oam = band.latch.oam
            self._fx_entries = fx_entries(self._oam)
        entries = self._fx_entries.get(draw_pass.style.number)
        return fx_planes(self._painter, self._shading, band, draw_pass, entries) if entries else []

    def _draw_stage(self, scene: Image, stage: Stage) -> None:
        parts = self._joined(stage.parts)
        if not stage.isolated:
            self._draw_parts(scene, scene, parts)
            return
        image = np.zeros(scene.shape, np.uint32)
        self._draw_parts(scene, image, parts)
        if stage.program is not None:
            stage.program.run_on_layer(image)
        for band, draw_pass in parts:
            _blend_onto(scene, image, band, draw_pass)

    def _draw_parts(self, scene: Image, image: Image, parts: list[BandPass]) -> None:
        """Draw on `image`, which is the scene unless the stage is isolated. Lenses change the scene."""
        isolated = image is not scene
        planes_by_part = [self.fx_planes(band, draw_pass) for band, draw_pass in parts]
        all_planes = [plane for planes in planes_by_part for plane in planes]
        if all_planes:
            apply_lenses(scene, all_planes)
        for (band, draw_pass), planes in zip(parts, planes_by_part, strict=True):
            priorities = self._priorities.get(band.first)
            for plane in planes:
                plane.draw(image, priorities, isolated)
            if not planes:
                self._painter.draw(image, priorities, band, draw_pass.unblended() if isolated else draw_pass)
        if all_planes:
            add_halos(image, all_planes, isolated)

    def _joined(self, parts: list[BandPass]) -> list[BandPass]:
        """Join the bands that were cut only for the sake of other passes."""
        joined = parts[:1]
        for band, draw_pass in parts[1:]:
            above, pass_above = joined[-1]
            is_same_pass = pass_above is draw_pass or pass_above == draw_pass
            if is_same_pass and self._continues(above, band, draw_pass):
                joined[-1] = above.on_lines(above.first, band.end), draw_pass
            else:
                joined.append((band, draw_pass))
        return joined

    def _continues(self, above: Band, band: Band, draw_pass: LayerPass | PlanePass) -> bool:
        old, new = above.latch, band.latch
        same_priority = (above.first in self._priorities) == (band.first in self._priorities)
        if above.end != band.first or old.vram is not new.vram or not same_priority:
            return False
        if isinstance(draw_pass, LayerPass):
            return True
        return above.sprites is band.sprites and old.sheets is new.sheets and old.fx is new.fx


def _has_nothing_to_draw(stage: Stage) -> bool:
    """Whether it is a plane without sprites, which is there only for what its program does to the scene."""
    if stage.program is None or stage.program.changes_layer:
        return False
    return all(
        isinstance(draw_pass, PlanePass)
        and draw_pass.style.number not in field_bytes(band.latch.oam, "plane")
        for band, draw_pass in stage.parts
    )


def _blend_onto(scene: Image, image: Image, band: Band, draw_pass: LayerPass | PlanePass) -> None:
    """Blend a band of an isolated image onto the scene."""
    lines = band.lines
    opacity = opacity_of(draw_pass.alpha)
    kernels.active.combine(scene[lines], image[lines], None, opacity, blend_mode(draw_pass.blend), UNIT_GAIN)


def _run_on_scene(
    program: PixelProgram, scene: Image, before: Image, backdrop: Image, bands: list[Band]
) -> None:
    """The program sees all of `before`, and changes only its own bands of the scene."""
    if sum(band.end - band.first for band in bands) == len(scene):
        program.run_on_scene(scene, backdrop)
        return
    changed = before.copy()
    program.run_on_scene(changed, backdrop)
    for band in bands:
        scene[band.lines] = changed[band.lines]
