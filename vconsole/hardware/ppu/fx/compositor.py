"""The order of a frame that uses the FX unit or isolates a plane."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from vconsole.hardware.ppu import kernels
from vconsole.hardware.ppu.bands import Band
from vconsole.hardware.ppu.fx.halos import add_halos
from vconsole.hardware.ppu.fx.lenses import apply_lenses
from vconsole.hardware.ppu.fx.pixels import opacity_of
from vconsole.hardware.ppu.fx.program import PixelProgram, program_in
from vconsole.hardware.ppu.fx.sprites import Cast, casts_of, resize
from vconsole.hardware.ppu.kernels.interface import Image, PlaneStyle, PriorityBuffer
from vconsole.hardware.ppu.kernels.numpy.fx import UNIT_GAIN
from vconsole.hardware.ppu.plan import Unit
from vconsole.hardware.record.blend import BlendMode
from vconsole.hardware.record.oam_entry import field_bytes

if TYPE_CHECKING:
    from vconsole.hardware.ppu.painter import Painter


class _Pass(NamedTuple):
    """One layer or plane, on all the bands where it has the same depth and program."""

    program: PixelProgram | None
    isolated: bool
    parts: list[tuple[Band, Unit]]


def _continues(painter: Painter, above: Band, band: Band, unit: Unit) -> bool:
    """Whether the line between two bands is only there for the sake of other units."""
    old, new = above.latch, band.latch
    if above.last != band.first or old.vram is not new.vram or above.window or band.window:
        return False
    if unit.source:
        return True
    layout = painter.renderer.layout
    first_entry = slice(8 * layout.slots["SPRITE_FIRST"], 8 * layout.slots["SPRITE_FIRST"] + 8)
    return (
        (old.oam is new.oam and old.sheets is new.sheets and old.fx is new.fx)
        and above.plan.planes == band.plan.planes
        and all(
            above.registers[part] == band.registers[part] for part in (layout.plane_placements, first_entry)
        )
    )


def _passes(painter: Painter, covers: dict[int, PriorityBuffer]) -> list[_Pass]:
    """Back to front. An effect reads across bands, so the frame is drawn by depth and not band by band."""
    passes: dict[tuple[int, int, str, int, bool], _Pass] = {}
    for band in painter.bands:
        for unit in band.plan.units:
            program = program_in(band.latch.fx, unit.fx)
            if unit.source:  # its pixels never overlap, so only a program can tell that it was isolated
                rank, isolated = int(unit.name == "WIN"), program is not None and program.changes_layer
            else:
                rank, isolated = 2, program is not None or unit.blend != BlendMode.NORMAL
            key = (unit.depth, rank, unit.name.rjust(8), id(program), isolated)
            parts = passes.setdefault(key, _Pass(program, isolated, [])).parts
            above = parts[-1][0] if parts and parts[-1][1] == unit else None
            if (
                above
                and covers.get(above.first) is covers.get(band.first)
                and _continues(painter, above, band, unit)
            ):
                parts[-1] = above._replace(last=band.last), unit
            else:
                parts.append((band, unit))
    return [passes[key] for key in sorted(passes, key=lambda key: key[:3])]


def _draw_cast(image: Image, cover: PriorityBuffer | None, cast: Cast, bare: bool) -> None:
    """The whole plane in one call, as priority needs, with shaded pixels standing in for the art."""
    painter, band = cast.painter, cast.band
    recast = [
        actor
        for actor in cast.actors
        if actor.program.is_lens or actor.look.shaded.pixels is not actor.look.art
    ]
    if not recast:
        painter.draw_plane(image, cover, band, cast.unit, bare=bare)
        return
    entries, sheets = cast.entries.copy(), [*(band.latch.sheets or [None])]
    sources: dict[int, int] = {}
    for actor in recast:
        entry, look = entries[actor.number], actor.look
        if actor.program.is_lens:
            entry["enabled"] = 0
            continue
        if id(look) not in sources:
            sources[id(look)] = len(sheets)
            sheets.append(look.sheet)
        entry["source"] = sources[id(look)]
        entry["tile"] = entry["flip_x"] = entry["flip_y"] = entry["turn"] = 0
        resize(entry, look.shaded.box)
    kernels.active.draw_sprites(
        image,
        cover,
        band.first,
        band.last,
        painter.paint(band),
        entries.tobytes(),
        tuple(sheets),
        painter.placement(band, cast.unit),
        cast.clips,
        cast.style._replace(alpha=255) if bare else cast.style,
    )


def _lay_down(scene: Image, image: Image, band: Band, unit: Unit) -> None:
    """Blend an isolated image's lines onto the scene, leaving out the clear ones above and below."""
    rows = np.flatnonzero(image[band.first : band.last].max(axis=1) >= 1 << 24)
    if len(rows):
        lines = slice(band.first + rows[0], band.first + rows[-1] + 1)
        mode = unit.blend if unit.blend <= BlendMode.HALF_SUBTRACT else BlendMode.NORMAL
        kernels.active.combine(scene[lines], image[lines], None, opacity_of(unit.alpha), mode, UNIT_GAIN)


def _run_on_scene(
    program: PixelProgram, scene: Image, before: Image, backdrop: Image, bands: list[Band]
) -> None:
    """The program sees all of `before`, and changes only its own lines of the scene."""
    if sum(band.last - band.first for band in bands) == len(scene):
        program.run_on_scene(scene, backdrop)
        return
    changed = before.copy()
    program.run_on_scene(changed, backdrop)
    for band in bands:
        scene[band.first : band.last] = changed[band.first : band.last]


def _is_vacant(step: _Pass) -> bool:
    """Whether it is a plane without sprites, there only for what its program does to the scene."""
    return not any(
        not isinstance(unit.style, PlaneStyle) or unit.style.number in field_bytes(band.latch.oam, "plane")
        for band, unit in step.parts
    )


def _run_pass(painter: Painter, scene: Image, covers: dict[int, PriorityBuffer], step: _Pass) -> None:
    if step.program is not None and not step.program.changes_layer and _is_vacant(step):
        return
    parts = [(band, unit, [] if unit.source else casts_of(painter, band, unit)) for band, unit in step.parts]
    all_casts = [cast for _, _, casts in parts for cast in casts]
    apply_lenses(scene, all_casts)
    image = np.zeros_like(scene) if step.isolated else scene
    for band, unit, casts in parts:
        cover = covers.get(band.first)
        for cast in casts:
            _draw_cast(image, cover, cast, step.isolated)
        if not casts:
            (painter.draw_layer if unit.source else painter.draw_plane)(
                image, cover, band, unit, bare=step.isolated
            )
    add_halos(image, all_casts, step.isolated)
    if step.isolated:
        if step.program is not None:
            step.program.run_on_layer(image)
        for band, unit in step.parts:
            _lay_down(scene, image, band, unit)


def composite(painter: Painter, scene: Image) -> None:
    """Draw the painter's record on a scene that holds its backdrop."""
    backdrop = scene[:, :1].copy()
    covered = [band.first for band in painter.bands if painter.needs_cover(band)]
    covers = dict.fromkeys(covered, np.zeros(scene.shape, np.uint8)) if covered else {}
    for step in _passes(painter, covers):
        _run_pass(painter, scene, covers, step)
        if step.program is not None:
            _run_on_scene(step.program, scene, scene, backdrop, [band for band, _ in step.parts])
    finishes: dict[int, tuple[PixelProgram, list[Band]]] = {}
    for band in painter.bands:
        if (program := program_in(band.latch.fx, band.plan.frame_fx)) is not None:
            finishes.setdefault(id(program), (program, []))[1].append(band)
    # Each reads the finished picture, not what another made of its own lines.
    finished = scene.copy() if len(finishes) > 1 else scene
    for program, bands in finishes.values():
        _run_on_scene(program, scene, finished, backdrop, bands)
