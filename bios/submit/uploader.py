"""Writes submissions to the hardware. It writes only what differs, and never lets half of one show."""

from __future__ import annotations

from collections.abc import Callable
from itertools import groupby
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from bios.scene.gradient import colors_by_line
from bios.submit.layer_registers import RegisterValues
from bios.submit.line_colors import LineColors
from bios.submit.palette_slots import NO_PALETTES
from bios.submit.submission import NOTHING, Submission
from bios.submit.tiles.pinned import write_pinned
from bios.submit.tiles.slots import TileSlots
from bios.submit.tiles.vram_plan import VramPlan
from vconsole.hardware.api import (
    DISPLAY_FIELDS,
    ENTRY,
    LAYER_FIELDS,
    Console,
    Handle,
    Rgba,
    layer_names,
    layout_of,
)

_DISPLAY_BITS = {field.name: 1 << field.low_bit for field in DISPLAY_FIELDS}
_DISPLAY_ON = _DISPLAY_BITS["on"]
_DISPLAY_HOLD = _DISPLAY_BITS["hold"]
_LAYER_ENABLED = next(field for field in LAYER_FIELDS if field.name == "enabled")


class _DeferredUpload(NamedTuple):
    handler: Handle
    loading: bool


class _RunningTable(NamedTuple):
    values: NDArray[Any]
    handle: Handle


class _SlotColors(NamedTuple):
    """What a slot of palette RAM was last given, and the palette's colours and hole that it came from."""

    stored: tuple[Rgba, ...]
    palette_colors: tuple[Rgba, ...]
    hole: int | None


class Uploader:
    """Remembers what it has written. `after_writing` gets each submission and the one that it replaced."""

    def __init__(self, console: Console, after_writing: Callable[[Submission, Submission], None]) -> None:
        self._console = console
        self._profile = console.profile
        self._after_writing = after_writing
        self._written = NOTHING
        self._written_in_frame = 0
        self._shown = NOTHING
        self._deferred: _DeferredUpload | None = None
        self._tables: dict[str, _RunningTable] = {}
        self._palette_plan = NO_PALETTES
        self._palette_colors: list[tuple[Rgba, ...]] = []
        self._slots: dict[int, _SlotColors] = {}
        self.flicker = False

    def shown(self) -> Submission:
        """The submission that is on screen in the frame before one that is made now."""
        console = self._console
        if console.frame > self._written_in_frame or console.drawing or self._shown is NOTHING:
            self._shown = self._written
        return self._shown

    def cartridge_draws_scenery(self) -> bool:
        """Whether the cartridge has turned the first background layer on by itself."""
        name = f"{layer_names(self._profile)[0]}_CONTROL"
        registers = self._written.registers
        if name in registers.numbers or name in registers.tables:
            return False
        return bool(_LAYER_ENABLED.read(self._console.reg.get(name, timed=False)))

    def send(self, submission: Submission, loading: bool) -> None:
        """Write now, or in the next VBlank if the picture has begun. With `loading` it takes no time."""
        console = self._console
        if self._deferred:
            self._deferred.handler.remove()
            loading = loading or self._deferred.loading
            self._deferred = None
        if console.drawing:
            handler = console.on_vblank(lambda: self.send(submission, loading))
            self._deferred = _DeferredUpload(handler, loading)
            return

        self._shown = self.shown()
        before = self._written
        self._written = submission
        if loading or before is NOTHING:
            console.reg.DISPLAY = 0
        elif not self._profile.free_transfers and console.reg.get("DISPLAY", timed=False) & _DISPLAY_ON:
            # If the upload overruns VBlank, the last picture is held until it is done.
            console.reg.DISPLAY = _DISPLAY_ON | _DISPLAY_HOLD
        self._write(submission, before)
        if console.drawing:
            console.wait_vblank()
        console.reg.update({"DISPLAY": _DISPLAY_ON})
        self._written_in_frame = console.frame
        self._after_writing(submission, before)

    def _write(self, submission: Submission, before: Submission) -> None:
        console = self._console
        # Memories go first, since they may have to wait for the PPU. Registers never wait.
        if submission.oam != console.oam.data and (submission.oam or before.oam):
            console.oam.send(submission.oam)
        if submission.vram is not before.vram:
            self._write_vram(submission.vram, before.vram)
        for tiles in submission.pinned:
            write_pinned(console, tiles)
        self.write_palettes()
        if submission.programs or before.programs:
            console.fx.update(submission.programs, clear=before.programs)
        if submission.registers.tables or self._tables:
            self._run_tables(submission.registers.tables)
        if submission.line_colors != before.line_colors:
            self._run_line_colors(submission.line_colors, before.line_colors)
        self._write_registers(submission.registers, before.registers, len(submission.oam) // ENTRY.itemsize)
        console.debug.symbols = submission.symbols

    def _write_vram(self, plan: VramPlan, before: VramPlan) -> None:
        if plan.tiles is not before.tiles:
            self._write_tiles(plan.tiles, before.tiles)
        for base, words in plan.maps.items():
            if words is not before.maps.get(base):
                self._console.vram.write_map(base, words)

    def _write_tiles(self, tiles: TileSlots, before: TileSlots) -> None:
        tile_format = self._profile.tile_formats[0]
        new = sorted([tile for flip_key, tile in tiles.items() if before.get(flip_key) != tile])
        # Consecutive tiles go in one transfer. Along such a run, number minus position is constant.
        for _, numbered in groupby(enumerate(new), key=lambda item: item[1].number - item[0]):
            run = [tile for _, tile in numbered]
            pixels = np.frombuffer(b"".join([tile.pattern.pixels for tile in run]), np.uint8)
            address = run[0].number * tile_format.size
            self._console.vram.write(address, tile_format.encode(pixels.reshape(-1, 8, 8)))

    def write_palettes(self) -> None:
        """Bring palette RAM up to date with the palettes of the submission in force."""
        plan = self._written.vram.palettes
        palette_colors = [use.palette.colors for use in plan.stored.values()]
        if plan is self._palette_plan and palette_colors == self._palette_colors:
            return
        self._palette_plan = plan
        self._palette_colors = palette_colors
        # A slot that has been out of use is forgotten, since the cartridge may have written to it.
        earlier = self._slots
        self._slots = {}
        for index, use in plan.stored.items():
            slot = earlier.get(index)
            if slot is None or slot.palette_colors != use.palette.colors or slot.hole != use.hole:
                stored = use.colors(self._profile.palette_size)
                self._write_colors(index, stored, slot.stored if slot else None)
                slot = _SlotColors(stored, use.palette.colors, use.hole)
            self._slots[index] = slot

    def _write_colors(self, index: int, colors: tuple[Rgba, ...], before: tuple[Rgba, ...] | None) -> None:
        """Write a slot, from the first colour that differs to the last."""
        changed = [at for at, color in enumerate(colors) if before is None or before[at] != color]
        if changed:
            self._console.palette_ram.write(index, colors[changed[0] : changed[-1] + 1], first=changed[0])

    def _run_tables(self, wanted: dict[str, NDArray[Any]]) -> None:
        """Start and stop HDMA. These tables lie beneath any that the cartridge runs on the same registers."""
        tables = {}
        for name, values in wanted.items():
            table = self._tables.get(name)
            if table is None or (table.values is not values and table.values.tobytes() != values.tobytes()):
                table = _RunningTable(values, self._console.hdma(name, values, beneath=True))
            tables[name] = table
        for name, table in self._tables.items():
            if name not in tables:
                table.handle.remove()
        self._tables = tables

    def _run_line_colors(self, wanted: LineColors, before: LineColors) -> None:
        for place in before.keys() - wanted.keys():
            self._console.hdma(place, None)
        for place, gradient in wanted.items():
            if gradient != before.get(place):
                self._console.hdma(place, colors_by_line(gradient, self._profile.height))

    def _write_registers(self, wanted: RegisterValues, before: RegisterValues, entry_count: int) -> None:
        values = wanted.numbers
        if values.keys() != before.numbers.keys() or wanted.tables.keys() != before.tables.keys():
            # Registers that are no longer used go back to their values at power-on.
            registers = layout_of(self._profile).by_name
            unused = [name for name in (*before.numbers, *before.tables) if name not in wanted.tables]
            values = {name: registers[name].default for name in unused} | values
        if self.flicker:
            values = values | {"SPRITE_FIRST": self._next_first_sprite(entry_count)}
        # Every value is offered, because the cartridge may have overwritten some. Only changes cost time.
        self._console.reg.update(values)

    def _next_first_sprite(self, entry_count: int) -> int:
        """The entry that the line limits should count from next, so that sprites take turns to be dropped."""
        dropped: int = self._console.reg.SPRITE_DROPPED
        if dropped < 0:
            return 0
        if not self._profile.drops_earlier_pixels:
            return dropped
        # On this machine sprites are lost from both ends of the order, so the start just moves on.
        stride = max(entry_count * 3 // 8, 1)
        return (int(self._console.reg.SPRITE_FIRST) + stride) % max(entry_count, 1)
