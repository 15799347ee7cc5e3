"""The four tone channels. Each notes what it plays as spans, and makes no samples itself."""

from collections import deque
from typing import NamedTuple

from vconsole.hardware.apu.waveforms import FLAT, PULSES, Waveform, shift_register, wave

NEVER = 1 << 50
"""The period of a channel whose clock is stopped."""


class Span(NamedTuple):
    """A channel's output from `start` until the next span. Times are in ticks."""

    start: int
    waveform: Waveform
    position: int
    next_step: int
    period: int
    volume: int
    left: int  # 1 to 8; 0 when the DAC is off or the channel is not sent that way
    right: int


class Channel:
    """What the channels share: five registers (NRx0 to NRx4), a step timer, length and envelope."""

    full_length = 64

    def __init__(self) -> None:
        self.spans = deque([Span(0, FLAT, 0, NEVER, NEVER, 0, 0, 0)])
        self.reset()

    def reset(self) -> None:
        self.registers = bytearray(5)
        self.playing = False
        self.position = 0
        self.next_step = NEVER
        self.length = 0
        self.volume = 0
        self.left = self.right = 0
        self._envelope_pace = self._envelope_wait = self._envelope_change = 0

    @property
    def period_value(self) -> int:
        return self.registers[3] | (self.registers[4] & 7) << 8

    def dac_is_on(self) -> bool:
        return self.registers[2] & 0xF8 != 0

    def needs_sequencer(self) -> bool:
        return bool((self.playing and self._envelope_pace) or (self.length and self.registers[4] & 0x40))

    def _period(self) -> int:
        raise NotImplementedError

    def _locate(self) -> tuple[Waveform, int]:
        raise NotImplementedError

    def _step(self, count: int) -> None:
        raise NotImplementedError

    def run_to(self, tick: int) -> None:
        """Take the steps due by now. It must precede any change, which only counts from then on."""
        if self.playing and tick >= self.next_step:
            period = self._period()
            count = (tick - self.next_step) // period + 1
            self.next_step += count * period
            self._step(count)

    def note_span(self, tick: int) -> None:
        """Record the output from now on. It must follow any change."""
        if not self.dac_is_on():
            span = Span(tick, FLAT, 0, NEVER, NEVER, 0, 0, 0)
        elif self.playing and self.volume:
            span = Span(
                tick, *self._locate(), self.next_step, self._period(), self.volume, self.left, self.right
            )
        else:
            span = Span(tick, FLAT, 0, NEVER, NEVER, 0, self.left, self.right)
        last = self.spans[-1]
        if span[1:] != last[1:]:
            if last.start == tick and len(self.spans) > 1:
                self.spans.pop()
            self.spans.append(span)

    def write(self, index: int, value: int, tick: int) -> None:
        self.run_to(tick)
        self._store(index, value, tick)
        if index == 1:
            self.length = self.full_length - value % self.full_length
        elif index == 4 and value & 0x80:
            self._trigger(tick)
        if not self.dac_is_on():
            self.playing = False
        self.note_span(tick)

    def _store(self, index: int, value: int, tick: int) -> None:
        self.registers[index] = value

    def _trigger(self, tick: int) -> None:
        self.playing = True
        self.length = self.length or self.full_length
        self.next_step = tick + self._period()
        envelope = self.registers[2]
        self.volume = envelope >> 4
        self._envelope_change = 1 if envelope & 8 else -1
        self._envelope_pace = self._envelope_wait = envelope & 7

    def _stop(self, tick: int) -> None:
        self.run_to(tick)
        self.playing = False
        self.note_span(tick)

    def clock_length(self, tick: int) -> None:
        if self.length and self.registers[4] & 0x40:
            self.length -= 1
            if not self.length:
                self._stop(tick)

    def clock_envelope(self, tick: int) -> None:
        if not (self.playing and self._envelope_pace):
            return
        self._envelope_wait -= 1
        if self._envelope_wait:
            return
        self._envelope_wait = self._envelope_pace
        if 0 <= self.volume + self._envelope_change <= 15:
            self.run_to(tick)
            self.volume += self._envelope_change
            self.note_span(tick)
        else:
            self._envelope_pace = 0


class Pulse(Channel):
    def _period(self) -> int:
        return 4 * (2048 - self.period_value)

    def _locate(self) -> tuple[Waveform, int]:
        return PULSES[self.registers[1] >> 6], self.position

    def _step(self, count: int) -> None:
        self.position = (self.position + count) & 7


class SweepingPulse(Pulse):
    def reset(self) -> None:
        super().reset()
        self._sweep_enabled = False
        self._sweep_wait = self._shadow = 0

    def _is_sweeping(self) -> bool:
        return self.playing and self._sweep_enabled and self.registers[0] & 0x70 != 0

    def needs_sequencer(self) -> bool:
        return self._is_sweeping() or super().needs_sequencer()

    def _store(self, index: int, value: int, tick: int) -> None:
        if index == 0 and not self.registers[0] & 0x70:  # A stopped sweep takes up a new pace at once.
            self._sweep_wait = value >> 4 & 7
        self.registers[index] = value

    def _swept(self) -> int:
        change = self._shadow >> (self.registers[0] & 7)
        return self._shadow - change if self.registers[0] & 8 else self._shadow + change

    def _trigger(self, tick: int) -> None:
        super()._trigger(tick)
        self._shadow = self.period_value
        self._sweep_wait = self.registers[0] >> 4 & 7
        self._sweep_enabled = self.registers[0] & 0x77 != 0
        if self.registers[0] & 7 and self._swept() > 2047:
            self.playing = False

    def clock_sweep(self, tick: int) -> None:
        if not self._is_sweeping():
            return
        self._sweep_wait -= 1
        if self._sweep_wait:
            return
        self._sweep_wait = self.registers[0] >> 4 & 7
        value = self._swept()
        if value > 2047:
            self._stop(tick)
        elif self.registers[0] & 7:
            self.run_to(tick)
            self._shadow = value
            self.registers[3] = value & 0xFF
            self.registers[4] = self.registers[4] & 0xF8 | value >> 8
            self.playing = self._swept() <= 2047
            self.note_span(tick)


class Wave(Channel):
    full_length = 256

    def __init__(self) -> None:
        self._memory = bytearray(16)  # It outlives a power cycle.
        super().__init__()

    def dac_is_on(self) -> bool:
        return self.registers[0] & 0x80 != 0

    def _period(self) -> int:
        return 2 * (2048 - self.period_value)

    def _locate(self) -> tuple[Waveform, int]:
        return wave(bytes(self._memory), self.registers[2] >> 5 & 3), self.position

    def _step(self, count: int) -> None:
        self.position = (self.position + count) & 31

    def _trigger(self, tick: int) -> None:
        super()._trigger(tick)
        self.position = 0  # The first step fetches sample 1.
        self.volume, self._envelope_pace = 1, 0  # No envelope: NR32 is part of the waveform.

    def _reachable(self, index: int, tick: int) -> int:
        self.run_to(tick)
        return self.position >> 1 if self.playing else index

    def read_memory(self, index: int, tick: int) -> int:
        return self._memory[self._reachable(index, tick)]

    def write_memory(self, index: int, value: int, tick: int) -> None:
        self._memory[self._reachable(index, tick)] = value
        self.note_span(tick)


class Noise(Channel):
    """Its `position` is the content of the shift register."""

    def _period(self) -> int:
        shift, divider = self.registers[3] >> 4, self.registers[3] & 7
        return NEVER if shift >= 14 else (16 * divider or 8) << shift

    def _locate(self) -> tuple[Waveform, int]:
        return shift_register(self.registers[3] & 8 != 0).locate(self.position)

    def _step(self, count: int) -> None:
        self.position = shift_register(self.registers[3] & 8 != 0).advance(self.position, count)

    def _store(self, index: int, value: int, tick: int) -> None:
        self.registers[index] = value
        if index == 3:
            period = self._period()
            self.next_step = tick + period if period == NEVER else min(self.next_step, tick + period)

    def _trigger(self, tick: int) -> None:
        super()._trigger(tick)
        self.position = 0
