"""Cuts a frame into bands: runs of lines that are drawn by the same passes from the same memory."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import pairwise

from vconsole.hardware.ppu.line_limits import SpriteEvaluation
from vconsole.hardware.ppu.passes import Composition, Passes, passes_with_window, read_composition
from vconsole.hardware.record.frame import Latch
from vconsole.hardware.register_map.layout import RegisterLayout, unpack_word


@dataclass(eq=False, slots=True)
class Band:
    """Lines `first` to `end - 1`. Palettes and the `Latching.LINE` registers may vary within it."""

    first: int
    end: int
    latch: Latch
    registers: bytes
    """The latch's registers, with HDMA's values for the first line."""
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


class BandCutter:
    """Takes a frame's lines from the top, and follows the window down them as the hardware does.

    The window is armed once a line equals WIN_Y. Its own row advances only on lines where it shows.
    """

    __slots__ = ("_composition", "_hidden", "_layout", "_window_armed", "_window_row", "bands")

    def __init__(self, layout: RegisterLayout, hidden: frozenset[str] = frozenset()) -> None:
        self._layout = layout
        self._hidden = hidden
        self._composition = read_composition(layout, layout.power_on[: layout.plan_bytes], hidden)
        self.start_frame()

    def start_frame(self) -> None:
        """Begin a new list of bands."""
        self.bands: list[Band] = []
        self._window_armed = False
        self._window_row = 0

    def add_lines(self, latch: Latch, first: int, end: int) -> None:
        """Add the next lines of the frame, which were drawn from one latch."""
        if not latch.hdma or 8 * min(latch.hdma) >= self._layout.band_bytes:
            self._add_equal_lines(latch, latch.registers, first, end)
            return
        cuts = {first, end}
        for slot, table in latch.hdma.items():
            if 8 * slot < self._layout.band_bytes:
                cuts.update(table.changes_between(first, end))
        for top, bottom in pairwise(sorted(cuts)):
            self._add_equal_lines(latch, latch.registers_on(top), top, bottom)

    def _add_equal_lines(self, latch: Latch, registers: bytes, first: int, end: int) -> None:
        layout = self._layout
        if not registers.startswith(self._composition.registers):
            self._composition = read_composition(layout, registers[: layout.plan_bytes], self._hidden)
        if layout.profile.has_window and not self._window_armed:
            top = self._read(registers, "WIN_Y")
            if first == 0 and top < 0:
                self._window_row = -top
                top = 0
            if first < top < end:
                self._extend(latch, registers, first, top)
                first = top
            self._window_armed = first == top
        self._extend(latch, registers, first, end)

    def _extend(self, latch: Latch, registers: bytes, first: int, end: int) -> None:
        """Lengthen the last band if nothing has changed, or else start another."""
        window_left = None
        if self._window_armed and self._composition.window:
            left = self._read(registers, "WIN_X")
            window_left = left if left < self._layout.profile.width else None
        above = self.bands[-1] if self.bands else None
        if above and above.window_left == window_left and self._has_same_state(above, latch, registers):
            above.end = end
        else:
            composition = self._composition
            passes = composition.passes
            if window_left is not None:
                row = self._window_row + self._read(registers, "WIN_ROW")
                passes = passes_with_window(composition, window_left, row - first)
            sprites = self._evaluate_sprites(latch, registers, above)
            self.bands.append(Band(first, end, latch, registers, composition, passes, window_left, sprites))
        if window_left is not None:
            self._window_row += end - first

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
        first_entry = self._read(registers, "SPRITE_FIRST")
        if above:
            old = above.sprites
            same_planes = old.placements == placements and old.enabled_planes == planes
            if old.oam is latch.oam and same_planes and old.first_entry == first_entry:
                return old
        return SpriteEvaluation(self._layout.profile, latch.oam, placements, planes, first_entry)

    def _read(self, registers: bytes, name: str) -> int:
        value: int = unpack_word(registers, 8 * self._layout.slots[name])[0]
        return value
