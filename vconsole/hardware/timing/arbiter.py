"""The arbiter: what an access costs, and when it must wait for the PPU to let go of a memory."""

from __future__ import annotations

from collections.abc import Callable
from typing import Literal

from vconsole.hardware.profiles.profile import Mode, Profile, Rate
from vconsole.hardware.timing.beam import Beam
from vconsole.hardware.timing.paged_memory import PagedMemory
from vconsole.hardware.timing.recorder import Recorder
from vconsole.hardware.timing.scheduler import Scheduler

Memory = Literal["vram", "oam", "palette"]
"""A memory that the program shares with the PPU."""
Store = Callable[[int, int], object]
"""Stores the bytes from `start` to `stop` of a transfer. It is called for each burst, as its time comes."""


class Arbiter:
    """Charges the program for each access. An access that is not `timed` is free and leaves no event.

    A transfer is cut into bursts, each of which fits a stretch in which the memory is open. The recorder
    latches before each burst, so lines that have already begun keep the old contents.
    """

    def __init__(self, profile: Profile, beam: Beam, scheduler: Scheduler, recorder: Recorder) -> None:
        self._beam = beam
        self._scheduler = scheduler
        self._recorder = recorder
        self._costs = costs = profile.costs
        self._free_transfers = profile.free_transfers
        self._open_modes = {"vram": costs.vram_open, "oam": costs.oam_open, "palette": costs.palette_open}
        self._oam_dma_cycles_in_vblank = costs.oam_dma.cycles_for(costs.oam_bytes)
        self._oam_dma_cycles_outside_vblank = (costs.active_dma or costs.oam_dma).cycles_for(costs.oam_bytes)
        self._fifo_empty_at = 0
        self._display_on = False
        self._hdma_channels: dict[str, int] = {}
        self.speed = 0
        """The SPEED register: 1 at double speed."""
        self.bus_cycles = costs.bus_cycles
        """The length of one bus access at the present speed."""
        self.charging = False
        """Whether accesses take time. They do not while the display is off, or with free transfers."""

    @property
    def write_cycles(self) -> int:
        """What writing a register costs now."""
        return self.bus_cycles if self.charging else 0

    def switch_display(self, on: bool, blank: bool) -> None:
        """Follow the DISPLAY register. Switching off within the picture saves no time until it has ended."""
        self._display_on = on
        if on:
            self.charging = not self._free_transfers
        elif not 0 < self._recorder.lines_latched < self._beam.height:
            self.charging = False
        is_drawing = on and not blank
        if is_drawing != self._beam.display_on:
            self._scheduler.switch_display(is_drawing)
            self._recorder.schedule_next_latch()

    def end_frame(self) -> None:
        """Stop charging if the display was switched off within this frame's picture."""
        if not self._display_on:
            self.charging = False

    def write_speed(self, value: int) -> None:
        """Follow the SPEED register."""
        self.speed = value & 1
        self.bus_cycles = self._costs.bus_cycles >> self.speed

    def set_hdma_channels(self, count: int, owner: str = "tables") -> None:
        """Charge for this many HDMA channels on each visible line, beside those of other owners."""
        if not self._free_transfers:
            self._hdma_channels[owner] = count
            self._beam.hdma_cycles = sum(self._hdma_channels.values()) * self._costs.hdma_cycles

    def charge(self) -> None:
        """Charge for one access to a register, or to a memory that is known to be open."""
        if self.charging:
            self._scheduler.spend(self.bus_cycles)

    def charge_ram(self) -> None:
        """Charge for one access to RAM or ROM that the PPU does not share."""
        if self.charging:
            self._scheduler.spend(self._costs.ram_cycles >> self.speed)

    def charge_poll(self) -> None:
        """Charge for reading something that changes with time. It is never free, so a polling loop ends."""
        self._scheduler.spend(self.bus_cycles)

    def charge_register_write(self, name: str, value: float) -> None:
        """Log a write to a register, and charge for it."""
        if self.charging:
            self._beam.log(self.bus_cycles, "register", name, value)
            self._scheduler.spend(self.bus_cycles)
        else:
            self._beam.log(0, "register", name, value)

    def charge_event(self, cycles: int, kind: str, target: str, value: float, length: int = 0) -> None:
        """Log an event and spend its `cycles`. The arguments are those of `Event`."""
        self._beam.log(cycles, kind, target, value, length)
        if cycles:
            self._scheduler.spend(cycles)

    def run_due_handlers(self) -> None:
        """Serve any interrupt that an access has raised without taking time."""
        self._scheduler.spend(0)

    def wait_for(self, memory: Memory) -> tuple[Mode, int]:
        """Wait until a memory is open. Returns the mode then, and the cycle at which that mode ends."""
        mode, mode_end = self._beam.mode()
        while self.charging and self._beam.display_on and mode not in self._open_modes[memory]:
            self._beam.log_wait(memory, until=mode_end)
            self._scheduler.wait_until(mode_end)
            mode, mode_end = self._beam.mode()
        return mode, mode_end

    def copy(
        self,
        memory: Memory,
        offset: int,
        length: int,
        unit: int,
        store: Store,
        timed: bool,
        latch: bool = True,
    ) -> None:
        """Write `length` bytes over the bus, in units of `unit` bytes that are never split."""
        unit_cycles = -(-unit // self._costs.bus_bytes) * self.bus_cycles
        done = 0
        while done < length:
            count = length - done
            cycles = 0
            if timed and self.charging:
                mode, mode_end = self.wait_for(memory)
                if fifo_rate := self._active_rate(mode):
                    count = min(count, unit)
                    self._enter_fifo(memory, fifo_rate.cycles_for(count))
                elif count > unit:
                    units_that_fit = (mode_end - self._beam.cycle) // unit_cycles
                    count = min(count, max(units_that_fit, 1) * unit)
                cycles = -(-count // unit) * unit_cycles
            if latch:
                self._recorder.latch()
            store(done, done + count)
            if timed:
                self.charge_event(cycles, "write", memory, offset + done, count)
            done += count

    def write_color(self, number: int, entry: int, size: int, palettes: PagedMemory) -> None:
        """Write one colour of `size` bytes over the bus. It is `copy` without the latch."""
        cycles = 0
        if self.charging:
            mode, _ = self.wait_for("palette")
            if self._costs.active_dma and (fifo_rate := self._active_rate(mode)):
                self._enter_fifo("palette", fifo_rate.cycles_for(size))
            cycles = -(-size // self._costs.bus_bytes) * self.bus_cycles
        recorder = self._recorder
        recorder.keep_value(recorder.earlier_colors, number, palettes.words[number])
        palettes.write_word(number, entry)
        self.charge_event(cycles, "write", "palette", number * size, size)

    def vram_dma(self, offset: int, length: int, store: Store, timed: bool) -> None:
        """Write VRAM by DMA, pausing while the PPU holds it. A machine without DMA uses the bus."""
        if self._costs.vram_dma is None:
            self.copy("vram", offset, length, self._costs.bus_bytes, store, timed)
        else:
            self.dma("vram", offset, length, store, timed)

    def dma(self, memory: Memory | None, offset: int, length: int, store: Store, timed: bool) -> None:
        """Move bytes at the rate of VRAM DMA, to a memory or, given None, to ports that are always open."""
        assert self._costs.vram_dma
        unit = self._costs.vram_dma.unit
        done = 0
        while done < length:
            count = length - done
            cycles = 0
            if timed and self.charging:
                mode, mode_end = self.wait_for(memory) if memory else self._beam.mode()
                rate = self._active_rate(mode) or self._costs.vram_dma
                open_cycles = mode_end - self._beam.cycle
                open_cycles -= self._refresh_cycles_within(open_cycles)
                count = min(count, max(rate.bytes_in(open_cycles), unit))
                cycles = self._with_refresh(rate.cycles_for(count))
            if memory != "palette":  # The ports keep each colour's earlier value, which needs no latch.
                self._recorder.latch()
            store(done, done + count)
            if timed:
                self.charge_event(cycles, "dma", memory or "ports", offset + done, count)
            done += count

    def oam_dma(self, store: Callable[[], object], timed: bool) -> None:
        """Replace OAM by DMA. It takes the same time however few entries are in use."""
        costs = self._costs
        cycles = 0
        if timed and self.charging:
            mode, _ = self.wait_for("oam")
            in_vblank = mode is Mode.VBLANK or not self._beam.display_on
            cycles = self._oam_dma_cycles_in_vblank if in_vblank else self._oam_dma_cycles_outside_vblank
            cycles >>= self.speed
            if costs.refresh:
                cycles = self._with_refresh(cycles)
            if costs.oam_dma_aligns and self._beam.cycle // costs.bus_cycles % 2 == 1:
                cycles += costs.bus_cycles
        self._recorder.latch()
        store()
        if timed:
            self.charge_event(cycles, "dma", "oam", 0, costs.oam_bytes)

    def _active_rate(self, mode: Mode) -> Rate | None:
        """The slower rate at which a machine like the Genesis takes data outside VBlank, if it applies."""
        rate = self._costs.active_dma
        return rate if rate and mode is not Mode.VBLANK and self._beam.display_on else None

    def _enter_fifo(self, memory: Memory, drain_cycles: int) -> None:
        """Queue a write that takes `drain_cycles` to reach memory. A full queue stalls the program."""
        beam = self._beam
        self._fifo_empty_at = max(self._fifo_empty_at, beam.cycle) + drain_cycles
        has_room_at = self._fifo_empty_at - self._costs.fifo_depth * drain_cycles
        if has_room_at > beam.cycle:
            beam.log(has_room_at - beam.cycle, "wait", memory)
            self._scheduler.wait_until(has_room_at)

    def _refresh_cycles_within(self, cycles: int) -> int:
        """The time that memory refresh takes out of the next `cycles`."""
        if self._costs.refresh is None:
            return 0
        beam = self._beam
        refresh_start, refresh_length = self._costs.refresh
        line_cycles = beam.timing.line_cycles
        since_refresh = beam.clock.offset(beam.cycle) - refresh_start - 1
        refreshes = (since_refresh + cycles) // line_cycles - since_refresh // line_cycles
        return refreshes * refresh_length

    def _with_refresh(self, cycles: int) -> int:
        """The time that `cycles` of DMA take. Each pause for refresh can push it into another."""
        total = cycles
        while total != (longer := cycles + self._refresh_cycles_within(total)):
            total = longer
        return total
