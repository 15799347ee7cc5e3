"""Cuts a frame into bands: runs of lines that are drawn by the same passes from the same memory."""

from __future__ import annotations

from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from vconsole.hardware.plain_data import plain_data
from vconsole.hardware.ppu.composition import read_composition
from vconsole.hardware.ppu.line_limits import SpriteEvaluation
from vconsole.hardware.ppu.passes import Composition, Passes, passes_with_split, passes_with_window
from vconsole.hardware.record.frame import Latch
from vconsole.hardware.record.line_table import LineTable
from vconsole.hardware.record.oam_entry import ENTRY
from vconsole.hardware.register_map.layout import RegisterLayout, unpack_word

_WRAP_LINE = 256


@plain_data
class Band:
    """Lines `first` to `end - 1`. Palettes and the `Latching.LINE` registers may vary within it."""

    first: int
    end: int
    latch: Latch
    registers: bytes
    """The latch's registers, with HDMA's values for the `Latching.PLAN` and `Latching.BAND` ones."""
    composition: Composition
    passes: Passes
    """Back to front, with the window in place."""
    window_left: int | None
    """The window's left edge on the screen, if it shows."""
    sprites: SpriteEvaluation

    @property
    def lines(self) -> slice:
        """The band's rows in an image of the screen."""
        return slice(self.first, self.end)

    def on_lines(self, first: int, end: int) -> Band:
        """A band that is drawn alike, on other lines."""
        return Band(
            first,
            end,
            self.latch,
            self.registers,
            self.composition,
            self.passes,
            self.window_left,
            self.sprites,
        )


class _WrappedSprites(NamedTuple):
    """An OAM table for the lines above `end`, with each entry that passes line 255 moved up to line 0."""

    oam: bytes
    end: int


@lru_cache(8)
def _wrap_sprites(oam: bytes, height: int) -> _WrappedSprites:
    entries = np.frombuffer(bytearray(oam), ENTRY)
    tops = entries["y"]
    wrapping = (tops > _WRAP_LINE - entries["height"].astype(np.int32)) & (tops < _WRAP_LINE)
    # A tall sprite shows at both ends of the screen. From its top line down, the table is used as it is.
    end = int(tops[wrapping].min(initial=height))
    tops[wrapping] -= _WRAP_LINE
    return _WrappedSprites(entries.tobytes(), end)


class _EqualRun(NamedTuple):
    """Lines on which some tables do not change, and the value that they give to each register's slot."""

    first: int
    end: int
    values: list[tuple[int, int]]


@lru_cache(16)  # The tables that cut bands lay out the screen, so they are seldom replaced.
def _equal_runs(tables: tuple[tuple[int, LineTable], ...], first: int, end: int) -> list[_EqualRun]:
    cuts = {first, end}
    for _, table in tables:
        cuts.update(table.changes_between(first, end))
    runs = [_EqualRun(top, bottom, []) for top, bottom in pairwise(sorted(cuts))]
    for slot, table in tables:
        for run in runs:
            if table.covers(run.first):
                run.values.append((slot, table.value_on(run.first)))
    return runs


class BandCutter:
    """Takes a frame's lines from the top, and follows the window down them as the hardware does.

    The window is armed once a line equals WIN_Y. Its own row advances only on lines where it shows.
    """

    def __init__(self, layout: RegisterLayout, hidden: frozenset[str] = frozenset()) -> None:
        self._layout = layout
        self._hidden = hidden
        self._band_slots = layout.band_bytes // 8
        self._composition = read_composition(layout, layout.power_on[: layout.plan_bytes], hidden)
        self.start_frame()

    def start_frame(self) -> None:
        """Begin a new list of bands."""
        self.bands: list[Band] = []
        self._window_armed = False
        self._window_row = 0

    def add_lines(self, latch: Latch, first: int, end: int) -> None:
        """Add the next lines of the frame, which were drawn from one latch."""
        if not latch.hdma or min(latch.hdma) >= self._band_slots:
            self._add_equal_lines(latch, latch.registers, first, end)
            return
        tables = [(slot, table) for slot, table in latch.hdma.items() if slot < self._band_slots]
        for top, bottom, values in _equal_runs(tuple(tables), first, end):
            words = memoryview(bytearray(latch.registers)).cast("q")
            for slot, value in values:
                words[slot] = value
            self._add_equal_lines(latch, words.tobytes(), top, bottom)

    def next_possible_cut(self) -> int:
        """The first line on which the last band could end, if its latch went on down the screen."""
        band = self.bands[-1]
        composition = band.composition
        has_band_hdma = band.latch.hdma and min(band.latch.hdma) < self._band_slots
        if has_band_hdma or composition.window_split or composition.wraps_lines:
            return band.end
        if composition.window and not self._window_armed and self._read(band.registers, "WIN_Y") >= band.end:
            return self._read(band.registers, "WIN_Y")
        return self._layout.profile.height

    def _add_equal_lines(self, latch: Latch, registers: bytes, first: int, end: int) -> None:
        layout = self._layout
        if not registers.startswith(self._composition.registers):
            had_window = self._composition.window is not None
            self._composition = read_composition(layout, registers[: layout.plan_bytes], self._hidden)
            if had_window and self._composition.disarms_window:
                self._window_armed = False
        if self._composition.wraps_lines:
            wrapped = _wrap_sprites(latch.oam, layout.profile.height)
            if first < wrapped.end:
                self._follow_window(latch._replace(oam=wrapped.oam), registers, first, min(wrapped.end, end))
                first = wrapped.end
        if first < end:
            self._follow_window(latch, registers, first, end)

    def _follow_window(self, latch: Latch, registers: bytes, first: int, end: int) -> None:
        if self._composition.window_split:
            self._split_lines(latch, registers, first, end)
            return
        profile = self._layout.profile
        # Arming matters only if the window is enabled, or may yet be on later lines.
        may_show = self._composition.window or end < profile.height
        if may_show and profile.has_window and not self._window_armed:
            top = self._read(registers, "WIN_Y")
            if first == 0 and top < 0:
                self._window_row = -top
                top = 0
            if first < top < end:
                self._extend(latch, registers, first, top, self._composition.passes, None)
                first = top
            self._window_armed = first == top
        if self._window_armed and self._composition.window:
            left = self._read(registers, "WIN_X")
            if left < profile.width:
                row = self._window_row + self._read(registers, "WIN_ROW")
                passes = passes_with_window(self._composition, left, row - first)
                self._extend(latch, registers, first, end, passes, left)
                self._window_row += end - first
                return
        self._extend(latch, registers, first, end, self._composition.passes, None)

    def _split_lines(self, latch: Latch, registers: bytes, first: int, end: int) -> None:
        """Such a window covers whole lines on one side of WIN_Y, and one side of WIN_X on the others."""
        composition = self._composition
        split = composition.window_split
        assert split
        whole = passes_with_split(composition, 0, True)
        part = passes_with_split(composition, self._read(registers, "WIN_X"), split.right)
        line = min(max(self._read(registers, "WIN_Y"), first), end)
        if first < line:
            self._extend(latch, registers, first, line, part if split.below else whole, None)
        if line < end:
            self._extend(latch, registers, line, end, whole if split.below else part, None)

    def _extend(
        self, latch: Latch, registers: bytes, first: int, end: int, passes: Passes, window_left: int | None
    ) -> None:
        """Lengthen the last band if nothing has changed, or else start another."""
        above = self.bands[-1] if self.bands else None
        if above and above.passes is passes and self._has_same_state(above, latch, registers):
            above.end = end
        else:
            sprites = self._evaluate_sprites(latch, registers, above)
            self.bands.append(
                Band(first, end, latch, registers, self._composition, passes, window_left, sprites)
            )

    def _has_same_state(self, band: Band, latch: Latch, registers: bytes) -> bool:
        old = band.latch
        return (
            old.vram is latch.vram
            and old.oam is latch.oam
            and old.sheets is latch.sheets
            and old.fx is latch.fx
            and registers.startswith(band.registers[: self._layout.band_bytes])
        )

    def _evaluate_sprites(self, latch: Latch, registers: bytes, above: Band | None) -> SpriteEvaluation:
        """Bands whose sprites are alike share one evaluation."""
        placements = registers[self._layout.plane_placements]
        planes = self._composition.enabled_planes
        rules = self._composition.sprite_rules
        first_entry = self._read(registers, "SPRITE_FIRST")
        if above:
            old = above.sprites
            same_planes = old.placements == placements and old.enabled_planes == planes
            if old.oam is latch.oam and same_planes and old.first_entry == first_entry and old.rules == rules:
                return old
        return SpriteEvaluation(self._layout.profile, latch.oam, placements, planes, first_entry, rules)

    def _read(self, registers: bytes, name: str) -> int:
        value: int = unpack_word(registers, 8 * self._layout.slots[name])[0]
        return value
