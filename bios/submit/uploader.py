"""Writes submissions to the hardware, only what differs, and never so that half of one shows."""

from __future__ import annotations

from collections.abc import Callable
from itertools import compress, groupby
from operator import ne
from typing import Any

import numpy as np
from numpy import ndarray
from numpy.typing import NDArray

from bios.submit.submission import NOTHING, Submission
from bios.submit.tiles.slots import TileSlots
from vconsole.hardware.api import ENTRY, Console, Handle, Rgba, layout_of

_OFF, _ON, _HELD = 0, 1, 3
_CLEAR = (0, 0, 0, 0)


class Uploader:
    """Knows what it last wrote."""

    def __init__(self, console: Console, after_writing: Callable[[], None]) -> None:
        self._console, self._profile, self._after_writing = console, console.profile, after_writing
        self._written = self._shown = NOTHING
        self._written_in_frame = 0
        self._waiting: tuple[Handle, bool] | None = None
        self._tables: dict[str, tuple[NDArray[Any], Handle]] = {}
        self._palettes: dict[int, tuple[object, tuple[Rgba, ...]]] = {}
        self._palette_state: object = None
        self.flicker = False

    def shown(self) -> Submission:
        """The submission that is on screen in the frame before one made now."""
        console = self._console
        if console.frame > self._written_in_frame or console.drawing or self._shown is NOTHING:
            self._shown = self._written
        return self._shown

    def leaves_scenery(self) -> bool:
        """Whether the cartridge has turned the first tile layer on by itself."""
        control: int = self._console.reg.get("BG0_CONTROL", timed=False)
        return bool(control & 1) and "BG0_CONTROL" not in self._written.registers

    def send(self, submission: Submission, loading: bool) -> None:
        """Write now, or in the next VBlank if the picture has begun."""
        if self._waiting:
            self._waiting[0].remove()
            loading, self._waiting = loading or self._waiting[1], None
        if self._console.drawing:
            self._waiting = self._console.on_vblank(lambda: self.send(submission, loading)), loading
            return
        console, self._shown = self._console, self.shown()
        if loading or self._written is NOTHING:
            console.reg.DISPLAY = _OFF
        elif not console.expanded and console.reg.get("DISPLAY", timed=False) & _ON:
            console.reg.DISPLAY = _HELD  # If the upload overruns VBlank, the last picture stays.
        self._write(submission)
        if console.drawing:
            console.wait_vblank()
        console.reg.update({"DISPLAY": _ON})
        self._written_in_frame = console.frame
        self._after_writing()

    def _write(self, submission: Submission) -> None:
        console, before = self._console, self._written
        self._written = submission
        # What must wait for open memory goes first, and registers, which never wait, last.
        if submission.oam != console.oam.data and (submission.oam or before.oam):
            console.oam.send(submission.oam)
        if submission.vram.tiles is not before.vram.tiles:
            self._write_tiles(submission.vram.tiles, before.vram.tiles)
        for base, words in submission.vram.maps.items():
            if words is not before.vram.maps.get(base):
                console.vram.write_map(base, words)
        self.write_palettes()
        if submission.programs or before.programs:
            console.fx.update(submission.programs, clear=before.programs)
        self._write_registers(submission, before)
        console.debug.symbols = submission.symbols

    def _write_tiles(self, tiles: TileSlots, before: TileSlots) -> None:
        tile_format = self._profile.tile_formats[0]
        new = sorted(
            (slot[0], slot[1].pixels) for family, slot in tiles.items() if before.get(family) != slot
        )
        for _, group in groupby(enumerate(new), key=lambda item: item[1][0] - item[0]):
            run = [tile for _, tile in group]
            pixels = np.frombuffer(b"".join(pixels for _, pixels in run), np.uint8).reshape(-1, 8, 8)
            self._console.vram.write(run[0][0] * tile_format.size, tile_format.encode(pixels))

    def write_palettes(self) -> None:
        """Bring the slots of the submission in force up to date with their palettes' colours."""
        plan, size, held = self._written.vram, self._profile.palette_size, self._palettes
        colors_now = [palette.colors for palette, _ in (*plan.tile_palettes, *plan.sprite_palettes)]
        if (state := (plan.tile_palettes, plan.sprite_palettes, colors_now)) == self._palette_state:
            return
        self._palettes, self._palette_state = {}, state
        for first, slots in (
            (0, plan.tile_palettes),
            (self._profile.first_sprite_palette, plan.sprite_palettes),
        ):
            for (palette, hole), slot in slots.items():
                known = self._palettes.get(first + slot) or held.get(first + slot)
                if known is None or known[0] != (palette.colors, hole):
                    padded = (*palette.colors, *[_CLEAR] * (size - len(palette)))
                    colors = padded if hole is None else (*padded[:hole], _CLEAR, *padded[hole + 1 :])
                    changed = list(compress(range(size), map(ne, known[1], colors)) if known else range(size))
                    if changed:
                        run = colors[changed[0] : changed[-1] + 1]
                        self._console.palette_ram.write(first + slot, run, first=changed[0])
                    known = (palette.colors, hole), colors
                self._palettes[first + slot] = known

    def _write_registers(self, submission: Submission, before: Submission) -> None:
        console, wanted, tables = self._console, submission.registers, {}
        values = {}
        if wanted.keys() != before.registers.keys():
            defaults = layout_of(self._profile).by_name
            values = {name: defaults[name].default for name in before.registers if name not in wanted}
        for name, value in wanted.items():
            if type(value) is not ndarray:
                values[name] = value
            elif (running := self._tables.get(name)) and (
                running[0] is value or running[0].tobytes() == value.tobytes()
            ):
                tables[name] = running
            else:
                tables[name] = value, console.hdma(name, value, beneath=True)
        for name, (_, handle) in self._tables.items():
            if name not in tables:
                handle.remove()
        self._tables = tables
        if self.flicker:
            values["SPRITE_FIRST"] = self._next_first(len(submission.oam) // ENTRY.itemsize)
        console.reg.update(values)

    def _next_first(self, count: int) -> int:
        """Count from the first sprite that the last frame dropped, so that sprites take turns."""
        dropped: int = self._console.reg.SPRITE_DROPPED
        if dropped < 0:
            return 0
        if self._profile.drops_earlier_pixels:  # Here the losers can be at either end, so just move on.
            return (int(self._console.reg.SPRITE_FIRST) + max(count * 3 // 8, 1)) % max(count, 1)
        return dropped
