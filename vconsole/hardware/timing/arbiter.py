"""What an access costs, and when it must wait for the PPU to let go of a memory."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from vconsole.hardware.profiles.profile import Mode, Profile, Rate
from vconsole.hardware.timing.beam import VBLANK, Beam

if TYPE_CHECKING:
    from vconsole.hardware.timing.recorder import Recorder

Mover = Callable[[int, int], object]
"""Moves bytes `start` to `stop` of a transfer."""


class Arbiter:
    """Every change to what the PPU reads passes through here, so that begun lines keep the old state."""

    recorder: Recorder

    def __init__(self, profile: Profile, beam: Beam) -> None:
        self.beam = beam
        self._costs = costs = profile.costs
        self._expanded = profile.expanded
        self._open = {"vram": costs.vram_open, "oam": costs.oam_open, "palette": costs.palette_open}
        self._fifo_empty_at = 0
        self._oam_dma_cycles = [
            rate.cycles_for(costs.oam_bytes) for rate in (costs.oam_dma, costs.active_dma or costs.oam_dma)
        ]
        """In VBlank, and outside it."""
        self.speed = 0
        self.charging = False
        """False while the display is off, and on an expanded console."""
        self.bus_cycles = costs.bus_cycles

    def set_switches(self, display_on: bool, speed: int) -> None:
        """Follow the DISPLAY and SPEED registers."""
        self.charging, self.speed = display_on and not self._expanded, speed
        self.bus_cycles = self._costs.bus_cycles >> speed

    def latch(self) -> None:
        """Call before any change that the picture depends on."""
        if self.beam.cycle >= self.recorder.next_latch:
            self.recorder.latch()

    def charge(self, *, ram: bool = False) -> None:
        """One access to something that is always open."""
        if self.charging:
            self.beam.spend(self._costs.ram_cycles >> self.speed if ram else self.bus_cycles)

    def wait_for(self, memory: str) -> tuple[Mode, int]:
        """Wait until a memory is open. Returns the mode then, and when that mode ends."""
        beam = self.beam
        mode, end = beam.mode()
        while self.charging and mode not in self._open[memory]:
            frame_events, last = beam.events, beam.events[-1:]
            if last and last[0][2:4] == ("wait", memory) and sum(last[0][:2]) == beam.cycle:
                frame_events[-1] = (last[0][0], end - last[0][0], "wait", memory, 0, 0)
            else:
                beam.log(end - beam.cycle, "wait", memory)
            beam.wait_until(end)
            mode, end = beam.mode()
        return mode, end

    def copy(self, memory: str, offset: int, length: int, unit: int, move: Mover, timed: bool) -> None:
        """The program writes `length` bytes over the bus, `unit` of them at a time."""
        cycles = -(-unit // self._costs.bus_bytes) * self.bus_cycles
        self._transfer("write", memory, offset, length, Rate(unit, cycles, unit), move, timed)

    def vram_dma(self, offset: int, length: int, move: Mover, timed: bool) -> None:
        """The DMA unit writes VRAM, pausing while the PPU holds it."""
        if self._costs.vram_dma is None:
            self.copy("vram", offset, length, self._costs.bus_bytes, move, timed)
        else:
            self._transfer("dma", "vram", offset, length, self._costs.vram_dma, move, timed)

    def oam_dma(self, move: Callable[[], object], timed: bool) -> None:
        """The DMA unit replaces OAM. It takes as long however few entries are in use."""
        costs, beam, cycles = self._costs, self.beam, 0
        if timed and self.charging:
            cycles = self._oam_dma_cycles[self.wait_for("oam")[0] is not VBLANK] >> self.speed
            if costs.refresh:
                cycles = self._with_refresh(cycles)
            if costs.oam_dma_aligns:
                cycles += beam.cycle // costs.bus_cycles % 2 * costs.bus_cycles
        self.latch()
        move()
        if timed:
            beam.log(cycles, "dma", "oam", 0, costs.oam_bytes)
        if cycles:
            beam.spend(cycles)

    def _transfer(
        self, kind: str, memory: str, offset: int, length: int, rate: Rate, move: Mover, timed: bool
    ) -> None:
        beam, slow, done = self.beam, self._costs.active_dma, 0
        while done < length:
            count, cycles = length - done, 0
            if timed and self.charging:
                mode, end = self.wait_for(memory)
                active = slow if mode is not VBLANK else None
                if kind == "dma":
                    room = end - beam.cycle - self._refreshes(end - beam.cycle)
                    count = min(count, max((active or rate).bytes_in(room), rate.unit))
                    cycles = self._with_refresh((active or rate).cycles_for(count))
                else:
                    count = min(count, max(0 if active else rate.bytes_in(end - beam.cycle), rate.unit))
                    cycles = rate.cycles_for(count)
                    if active:
                        self._enter_fifo(memory, active.cycles_for(count))
            self.latch()
            move(done, done + count)
            if timed:
                beam.log(cycles, kind, memory, offset + done, count)
            done += count
            if cycles:
                beam.spend(cycles)

    def _enter_fifo(self, memory: str, drain_cycles: int) -> None:
        """While the picture is drawn, writes queue up and drain slowly. A full queue stalls the program."""
        beam = self.beam
        self._fifo_empty_at = max(self._fifo_empty_at, beam.cycle) + drain_cycles
        room_at = self._fifo_empty_at - self._costs.fifo_depth * drain_cycles
        if room_at > beam.cycle:
            beam.log(room_at - beam.cycle, "wait", memory)
            beam.wait_until(room_at)

    def _refreshes(self, cycles: int) -> int:
        """The cycles that memory refresh takes from the next `cycles`."""
        if self._costs.refresh is None:
            return 0
        (at, length), line = self._costs.refresh, self.beam.timing.line_cycles
        since = self.beam.clock.offset(self.beam.cycle) - at - 1
        return ((since + cycles) // line - since // line) * length

    def _with_refresh(self, cycles: int) -> int:
        total = cycles
        while total != (longer := cycles + self._refreshes(total)):
            total = longer
        return total
