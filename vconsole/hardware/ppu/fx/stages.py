"""A plan's passes regrouped for effects, which read across bands and so need the frame drawn by depth."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import field

from vconsole.hardware.plain_data import read_only_data
from vconsole.hardware.ppu.bands import Band
from vconsole.hardware.ppu.fx.program import PixelProgram, program_in
from vconsole.hardware.ppu.passes import LayerPass, PlanePass
from vconsole.hardware.ppu.plan import FramePlan
from vconsole.hardware.record.blend import BlendMode

BandPass = tuple[Band, LayerPass | PlanePass]


@read_only_data
class Stage:
    """One layer or plane, on all the bands where it has the same depth and program."""

    program: PixelProgram | None
    isolated: bool
    """Whether it is drawn on an image of its own, which is then blended onto the scene."""
    parts: list[BandPass] = field(default_factory=list)

    def part_on(self, line: int) -> BandPass | None:
        return next((part for part in self.parts if part[0].first <= line < part[0].end), None)


def _is_isolated(draw_pass: LayerPass | PlanePass, program: PixelProgram | None) -> bool:
    if isinstance(draw_pass, LayerPass):
        # A layer's pixels never overlap, so it needs its own image only for a program to change.
        return program is not None and program.changes_layer
    return program is not None or draw_pass.blend != BlendMode.NORMAL


def stages_of(plan: FramePlan) -> list[Stage]:
    """Back to front. Bands that mix are left out, since levels give their passes no one order."""
    by_order: dict[tuple[int, int], list[Stage]] = defaultdict(list)
    for band in plan.bands:
        for draw_pass in () if band.composition.mixing else band.passes:
            program = program_in(band.latch.fx, draw_pass.fx)
            isolated = _is_isolated(draw_pass, program)
            stages = by_order[draw_pass.order]
            for stage in stages:
                if stage.program is program and stage.isolated == isolated:
                    break
            else:
                stage = Stage(program, isolated)
                stages.append(stage)
            stage.parts.append((band, draw_pass))
    return [stage for order in sorted(by_order) for stage in by_order[order]]


def frame_programs(plan: FramePlan) -> list[tuple[PixelProgram, list[Band]]]:
    """The programs that FRAME_FX names, each with its bands."""
    found: list[tuple[PixelProgram, list[Band]]] = []
    for band in plan.bands:
        program = program_in(band.latch.fx, band.composition.frame_fx)
        if program is None:
            continue
        for known, bands in found:
            if known is program:
                bands.append(band)
                break
        else:
            found.append((program, [band]))
    return found
