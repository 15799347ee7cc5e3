"""Which FX programs bear on a pixel. A program may write anywhere, so each is tried by leaving it out."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from vconsole.debugger import decode
from vconsole.debugger.edits import EntryEdit, RegisterEdit
from vconsole.debugger.explanation import Effect
from vconsole.hardware import FrameRecord
from vconsole.hardware.ppu.bands import Band
from vconsole.hardware.ppu.painter import Painter
from vconsole.hardware.profiles.colors import Rgb

_NEAREST_SPRITES = 16


def effects_at(
    painter: Painter,
    band: Band,
    x: int,
    y: int,
    color: Rgb,
    altered: bool,
    hidden: frozenset[str],
    trying: bool,
) -> tuple[Effect, ...]:
    """Those carried by whatever lies at the pixel, and those of nearby sprites that turn out to change it."""
    found = []
    for effect, at_pixel in _candidates(painter, band, x, y):
        if trying and altered:
            record = _without(painter.record, effect, y)
            red, green, blue = painter.renderer.render(record, hidden)[y, x].tolist()
            effect = replace(effect, without=(red, green, blue))
        if at_pixel or effect.without not in (None, color):
            found.append(effect)
    return tuple(sorted(found, key=lambda effect: effect.without == color))


def _candidates(painter: Painter, band: Band, x: int, y: int) -> Iterator[tuple[Effect, bool]]:
    record, programs, entries = painter.record, band.latch.fx, band.latch.entries
    if (slot := band.plan.frame_fx) in programs:
        yield Effect(decode.program_name(programs[slot]), "the frame", slot), True
    for unit in reversed(band.plan.units):
        if unit.fx in programs:
            key = decode.layer_key(record, unit.name, y)
            owner = f"{unit.name} {key!r}" if key else unit.name
            yield Effect(decode.program_name(programs[unit.fx]), owner, unit.fx, unit.name), True
    if not programs or not len(entries):
        return
    left, top, right, bottom = painter.boxes(band).astype(np.int64).T
    planes = [int(unit.name.removeprefix("PLANE")) for unit in band.plan.units if not unit.source]
    carriers = np.isin(entries["effect"], list(programs)) & np.isin(entries["plane"], planes) & (left < right)
    numbers = np.flatnonzero(carriers)
    gaps = np.max([left - x, x - right + 1, top - y, y - bottom + 1], axis=0)
    for number in numbers[gaps[numbers].argsort(kind="stable")[:_NEAREST_SPRITES]].tolist():
        key, slot = decode.sprite_key(record, number), int(entries["effect"][number])
        owner, plane = f"sprite {key!r}" if key else f"sprite {number}", f"PLANE{entries['plane'][number]}"
        yield Effect(decode.program_name(programs[slot]), owner, slot, plane, number), bool(gaps[number] <= 0)


def _without(record: FrameRecord, effect: Effect, line: int) -> FrameRecord:
    if effect.entry is None:
        return RegisterEdit(f"{effect.unit}_FX" if effect.unit else "FRAME_FX", 0, line).patched(record)
    # A lens without its program would draw its art, which it never does.
    field = "alpha" if record.latch_on(line).fx[effect.slot].is_lens else "effect"
    return EntryEdit(effect.entry, field, 0, line).patched(record)
