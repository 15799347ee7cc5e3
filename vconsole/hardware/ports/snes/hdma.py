"""The Super NES's HDMA: tables in work RAM that write a few bytes to the PPU's ports before each line.

Every table is read just before line 0. One that only sets `LINE_PORTS`, or one colour, becomes tables of
values, and runs no Python for each line. The others make their writes as the beam comes to them.
"""

from __future__ import annotations

from bisect import bisect_left
from collections import Counter, defaultdict
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from vconsole.hardware.machine import Machine
from vconsole.hardware.ports.picture_writer import color_words
from vconsole.hardware.ports.snes import addresses as snes
from vconsole.hardware.ports.snes.b_bus import BBus
from vconsole.hardware.ports.snes.dma import A1B, A1T, DASB, DMAP, TO_WORK_RAM, Channel
from vconsole.hardware.ports.snes.line_ports import EDGE_PORTS, LINE_PORTS, named_values
from vconsole.hardware.profiles.machines import SNES
from vconsole.hardware.record.clock import line_offset
from vconsole.hardware.record.line_table import LineTable
from vconsole.hardware.timing.beam import NEVER

_INDIRECT = 0x40  # In DMAP.
_REPEAT = 0x80  # In an entry's first byte.
_ONE_COLOR = [snes.CGADD, snes.CGADD, snes.CGDATA, snes.CGDATA]

_Values = dict[str | int, NDArray[np.int64]]
"""By a register's name or a colour's number, its value for each unit of a script."""


class _Script(NamedTuple):
    """What one channel does in a frame: before each of `lines`, it sends the next unit of `data`."""

    channel: int
    targets: list[int]
    lines: list[int]
    data: bytes

    def unit(self, index: int) -> bytes:
        size = len(self.targets)
        return self.data[index * size : (index + 1) * size]

    def as_values(self) -> _Values:
        """What each unit sets, if it is one colour or whole values for `LINE_PORTS`. Otherwise nothing."""
        columns = np.frombuffer(self.data, np.uint8).reshape(-1, len(self.targets)).astype(np.int64).T
        if self.targets == _ONE_COLOR and not np.ptp(columns[1]):
            number = int(columns[1, 0])
            raws = (columns[3] & 0x7F) << 8 | columns[2]
            colors: _Values = {number: color_words(SNES.color, raws.tolist())}
            return colors | {"BACKDROP": raws} if number == 0 else colors
        ports = dict.fromkeys(self.targets)
        whole = [port for port in ports for _ in range(1 if port in EDGE_PORTS else 2)]
        values: _Values = {}
        if whole == self.targets and LINE_PORTS.issuperset(ports):
            for port in ports:
                low = self.targets.index(port)
                value = columns[low] if port in EDGE_PORTS else columns[low + 1] << 8 | columns[low]
                values.update(named_values(port, value).items())
        return values


def _read_script(channel: Channel, last_line: int) -> _Script:
    """Each entry is a count of lines, and then one unit for them all or, with `_REPEAT`, one for each."""
    if channel.ports[DMAP] & TO_WORK_RAM:
        raise ValueError(f"HDMA only writes to ports: clear bit 7 of $43{channel.number}0")
    targets = channel.targets()
    bank = channel.ports[A1B]
    address = channel.word(A1T)
    lines: list[int] = []
    data = b""
    line = 0
    while line <= last_line and (header := channel.read(bank, address, 1)[0]):
        count = header & ~_REPEAT or 128
        units = min(count, last_line + 1 - line) if header > _REPEAT else 1
        address = address + 1 & 0xFFFF
        if channel.ports[DMAP] & _INDIRECT:
            pointer = int.from_bytes(channel.read(bank, address, 2), "little")
            data += channel.read(channel.ports[DASB], pointer, units * len(targets))
            address = address + 2 & 0xFFFF
        else:
            data += channel.read(bank, address, units * len(targets))
            address = address + units * len(targets) & 0xFFFF
        lines += range(line, line + units)
        line += count
    return _Script(channel.number, targets, lines, data)


class SnesHdma:
    """Runs the channels that HDMAEN names. It stops the beam only where there is something to write."""

    def __init__(self, machine: Machine, b_bus: BBus, channels: list[Channel]) -> None:
        self._beam = machine.beam
        self._interrupts = machine.interrupts
        self._arbiter = machine.arbiter
        self._b_bus = b_bus
        self._channels = channels
        self._enabled = 0
        self._running = 0
        """The channels that were enabled as this picture began, and have stayed so."""
        self._is_scheduled = False
        self._tabled: dict[int, _Script] = {}
        """By port, the script that a table of values stands in for."""
        self._tables: dict[int, _Values] = {}
        """By channel, what those tables are."""
        self._units: defaultdict[int, list[tuple[_Script, int]]] = defaultdict(list)
        """By line, each script that has yet to write before it, and the index of its unit."""

    def enable(self, channels: int) -> None:
        """Write HDMAEN. A channel stops at once, and starts at the top of the next picture."""
        if channels:
            self._b_bus.ppu()
        for script in list(self._tabled.values()):
            if not channels >> script.channel & 1:
                self.before_write(script.targets[0])
        self._enabled = channels
        self._running &= channels
        self._arbiter.set_hdma_channels(channels.bit_count(), owner="ports")
        if channels and not self._is_scheduled:
            self._schedule_start()

    def before_write(self, port: int) -> None:
        """A table of values would hide a program's own write, so its script goes on line by line instead."""
        script = self._tabled.get(port)
        if script is None:
            return
        beam = self._beam
        since_first_unit = beam.clock.offset(beam.cycle) - self._offset_before(0)
        next_unit = bisect_left(script.lines, since_first_unit // beam.timing.line_cycles + 1)
        self._drop_tables(script)
        self._write_unit(script, next_unit - 1)
        for index in range(next_unit, len(script.lines) - 1):  # The last is waiting already.
            self._units[script.lines[index]].append((script, index))
        self._schedule_next_line()

    def _offset_before(self, line: int) -> int:
        """When in the frame the units for a line are written."""
        return line_offset(self._beam.timing, line - 1) + self._beam.timing.hblank_start

    def _schedule_start(self) -> None:
        beam = self._beam
        start = beam.clock.cycle(self._offset_before(0))
        self._is_scheduled = self._enabled != 0
        if not self._enabled:
            self._interrupts.set_alarm(NEVER, self._start)
        elif beam.cycle < start:
            self._interrupts.set_alarm(start, self._start)
        else:  # The next frame's clock is not known until it has begun.
            self._interrupts.set_alarm(beam.frame_end + 1, self._schedule_start)

    def _start(self) -> None:
        self._schedule_start()  # Should a table be refused, the next frame tries again.
        self._running = self._enabled
        enabled = [channel for channel in self._channels if self._enabled >> channel.number & 1]
        scripts = [_read_script(channel, self._beam.height) for channel in enabled]
        writers = Counter(port for script in scripts for port in set(script.targets))
        for script in scripts:
            indices = range(len(script.lines))
            is_alone = all(writers[port] == 1 for port in script.targets)
            if len(indices) > 1 and is_alone and (tables := script.as_values()):
                self._start_tables(script, tables)
                indices = indices[-1:]
            for index in indices:
                self._units[script.lines[index]].append((script, index))
        self._schedule_next_line()

    def _schedule_next_line(self) -> None:
        if self._units:
            cycle = self._beam.clock.cycle(self._offset_before(min(self._units)))
            self._interrupts.set_alarm(cycle, self._run_line)
        else:
            self._schedule_start()

    def _run_line(self) -> None:
        units = self._units.pop(min(self._units))
        self._schedule_next_line()
        for script, index in sorted(units, key=lambda unit: unit[0].channel):
            if self._running >> script.channel & 1:
                if script.targets[0] in self._tabled:
                    self._drop_tables(script)
                self._write_unit(script, index)

    def _write_unit(self, script: _Script, index: int) -> None:
        for port, value in zip(script.targets, script.unit(index), strict=True):
            self._b_bus.write(port, value, False)

    def _start_tables(self, script: _Script, tables: _Values) -> None:
        """The tables cover the lines before the last unit. That is really written, and so stays in force."""
        picture = self._b_bus.ppu().picture
        lengths = np.diff(script.lines)
        for target, values in tables.items():
            picture.store_table(target, LineTable(0, values[:-1].repeat(lengths)))
        self._tables[script.channel] = tables
        self._tabled.update(dict.fromkeys(script.targets, script))

    def _drop_tables(self, script: _Script) -> None:
        picture = self._b_bus.ppu().picture
        picture.latch()
        for target in self._tables.pop(script.channel):
            picture.store_table(target, None)
        for port in set(script.targets):
            del self._tabled[port]
