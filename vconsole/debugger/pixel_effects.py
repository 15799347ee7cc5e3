"""Which FX programs bear on a pixel. A program may write anywhere, so each is tried by leaving it out."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np

from vconsole.debugger import decode
from vconsole.debugger.edits import EntryEdit, RegisterEdit
from vconsole.debugger.explanation import Effect
from vconsole.debugger.pixel_route import Point
from vconsole.hardware import FrameRecord, render
from vconsole.hardware.ppu.bands import Band
from vconsole.hardware.ppu.passes import PlanePass
from vconsole.hardware.profiles.colors import Rgb

_NEAREST_SPRITES = 16

Trial = Callable[[Effect], Rgb]


def trial_of(record: FrameRecord, point: Point, hidden: frozenset[str]) -> Trial:
    """A function that gives the pixel's colour when one effect is left out."""
    x, y = point

    def color_without(effect: Effect) -> Rgb:
        red, green, blue = render(_without(record, effect, y), hidden)[y, x].tolist()
        return red, green, blue

    return color_without


def effects_on(
    record: FrameRecord, band: Band, point: Point, color: Rgb, trial: Trial | None
) -> tuple[Effect, ...]:
    """Those carried by whatever lies at the pixel, and those of nearby sprites that turn out to change it."""
    found = []
    for effect, at_pixel in _candidates(record, band, point):
        if trial:
            effect = replace(effect, without=trial(effect))
        if at_pixel or effect.without not in (None, color):
            found.append(effect)
    return tuple(sorted(found, key=lambda effect: effect.without == color))


def _candidates(record: FrameRecord, band: Band, point: Point) -> Iterator[tuple[Effect, bool]]:
    """Each effect, and whether its carrier lies at the pixel."""
    x, y = point
    programs = band.latch.fx
    entries = band.latch.entries
    if (slot := band.composition.frame_fx) in programs:
        yield Effect(decode.program_name(programs[slot]), "the frame", slot), True
    for draw_pass in reversed(band.passes):
        if draw_pass.fx in programs:
            key = decode.layer_key(record, draw_pass.name, y)
            owner = f"{draw_pass.name} {key!r}" if key else draw_pass.name
            yield (
                Effect(decode.program_name(programs[draw_pass.fx]), owner, draw_pass.fx, draw_pass.name),
                True,
            )
    if not programs or not len(entries):
        return
    left, top, right, bottom = band.sprites.boxes.astype(np.int64).T
    planes = {plane.style.number: plane.name for plane in band.passes if isinstance(plane, PlanePass)}
    drawn = np.isin(entries["plane"], list(planes)) & (left < right)
    numbers = np.flatnonzero(drawn & np.isin(entries["effect"], list(programs)))
    gaps = np.max([left - x, x - right + 1, top - y, y - bottom + 1], axis=0)
    for number in numbers[gaps[numbers].argsort(kind="stable")[:_NEAREST_SPRITES]].tolist():
        key = decode.sprite_key(record, number)
        owner = f"sprite {key!r}" if key else f"sprite {number}"
        slot = int(entries["effect"][number])
        plane = planes[int(entries["plane"][number])]
        yield Effect(decode.program_name(programs[slot]), owner, slot, plane, number), bool(gaps[number] <= 0)


def _without(record: FrameRecord, effect: Effect, line: int) -> FrameRecord:
    if effect.entry is None:
        return RegisterEdit(f"{effect.unit}_FX" if effect.unit else "FRAME_FX", 0, line).patched(record)
    # A lens without its program would draw its art, which it never does.
    field = "alpha" if record.latch_on(line).fx[effect.slot].is_lens else "effect"
    return EntryEdit(effect.entry, field, 0, line).patched(record)
