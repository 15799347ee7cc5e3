"""The four tone channels, as Pan Docs describes the Game Boy's.

A channel makes no samples. It records a span whenever its output changes, and `synthesis` renders those.
"""

from abc import ABC, abstractmethod
from collections import deque
from typing import NamedTuple

from vconsole.hardware.apu.status import ChannelStatus
from vconsole.hardware.apu.timing import TICK_HZ
from vconsole.hardware.apu.waveforms import FLAT, PULSES, Waveform, shift_register, wave
from vconsole.hardware.register_map.sound_offsets import CHANNEL_STRIDE, WAVE_RAM_BYTES

STOPPED = 1 << 50
"""The ticks until the next step of a channel whose clock is stopped."""

# A channel's five registers, NRx0 to NRx4. register_map/sound.py describes their fields.
NRX0, NRX1, NRX2, NRX3, NRX4 = range(CHANNEL_STRIDE)
_TRIGGER = 0x80
_LENGTH_ON = 0x40
_MAX_PERIOD_VALUE = 2047


class Span(NamedTuple):
    """A channel's output from `start` until the next span. Times are in ticks."""

    start: int
    waveform: Waveform
    position: int
    """The place in the waveform at `start`."""
    next_step: int
    """When the position next advances. It then does so every `step_ticks`."""
    step_ticks: int
    volume: int
    left: int
    """The gain on the left, from 1 to 8. It is 0 if the DAC is off or the channel is panned away."""
    right: int


def _silence(start: int, left: int = 0, right: int = 0) -> Span:
    return Span(start, FLAT, 0, STOPPED, STOPPED, 0, left, right)


class Channel(ABC):
    """What the channels share: five registers (NRx0 to NRx4), a step timer, length and envelope."""

    full_length = 64

    def __init__(self) -> None:
        self.spans = deque([_silence(0)])
        self.reset()

    def reset(self) -> None:
        """Clear everything, as switching the APU off does."""
        self.registers = bytearray(CHANNEL_STRIDE)
        self.playing = False
        self.position = 0
        self.next_step = STOPPED
        self.length = 0
        self.volume = 0
        self.left = 0
        self.right = 0
        self._envelope_pace = 0
        self._envelope_timer = 0
        self._envelope_change = 0

    @property
    def period_value(self) -> int:
        """The eleven bits that set the pitch. Higher is higher."""
        return self.registers[NRX3] | (self.registers[NRX4] & 7) << 8

    def dac_is_on(self) -> bool:
        """Whether the channel reaches the mixer. An envelope that starts at 0 and falls switches it off."""
        return self.registers[NRX2] & 0xF8 != 0

    def needs_sequencer(self) -> bool:
        """Whether the frame sequencer has anything to count down for this channel."""
        return bool(self.playing and self._envelope_pace) or self.counts_length()

    def counts_length(self) -> bool:
        """Whether the note is to stop by itself, and has not yet."""
        return bool(self.length and self.registers[NRX4] & _LENGTH_ON)

    @abstractmethod
    def _step_ticks(self) -> int:
        """The ticks between two steps of the waveform."""

    @abstractmethod
    def _waveform_and_position(self) -> tuple[Waveform, int]:
        """The waveform that is playing, and the channel's place in it."""

    @abstractmethod
    def _advance(self, count: int) -> None:
        """Move `count` steps through the waveform."""

    @abstractmethod
    def status(self) -> ChannelStatus:
        """What the channel is playing now."""

    def _status(self, pitch_hz: float | None, volume: float, detail: str) -> ChannelStatus:
        return ChannelStatus(self.playing, pitch_hz, volume * self.left / 8, volume * self.right / 8, detail)

    def run_to(self, tick: int) -> None:
        """Take the steps that are due by `tick`. Call it before a change, so that they use the old values."""
        if self.playing and tick >= self.next_step:
            step_ticks = self._step_ticks()
            count = (tick - self.next_step) // step_ticks + 1
            self.next_step += count * step_ticks
            self._advance(count)

    def level_at(self, tick: int) -> int:
        """The output before the DAC, 0 to 15."""
        self.run_to(tick)
        waveform, position = self._waveform_and_position()
        return waveform.levels[position] * self.volume if self.playing else 0

    def record_span(self, tick: int) -> None:
        """Record the output from `tick` on. Call it after a change."""
        if not self.dac_is_on():
            span = _silence(tick)
        elif self.playing and self.volume:
            waveform, position = self._waveform_and_position()
            step_ticks = self._step_ticks()
            span = Span(
                tick, waveform, position, self.next_step, step_ticks, self.volume, self.left, self.right
            )
        else:
            span = _silence(tick, self.left, self.right)
        last = self.spans[-1]
        if span[1:] != last[1:]:  # A span that differs only in its start adds nothing.
            if last.start == tick and len(self.spans) > 1:
                self.spans.pop()
            self.spans.append(span)

    def write(self, index: int, value: int, tick: int) -> None:
        """Write one of the five registers."""
        self.run_to(tick)
        self._store(index, value, tick)
        if index == NRX1:
            self.length = self.full_length - value % self.full_length
        elif index == NRX4 and value & _TRIGGER:
            self._trigger(tick)
        if not self.dac_is_on():
            self.playing = False
        self.record_span(tick)

    def _store(self, index: int, value: int, tick: int) -> None:
        self.registers[index] = value

    def _trigger(self, tick: int) -> None:
        self.playing = True
        self.length = self.length or self.full_length
        self.next_step = tick + self._step_ticks()
        envelope = self.registers[NRX2]
        self.volume = envelope >> 4
        self._envelope_change = 1 if envelope & 8 else -1
        self._envelope_pace = envelope & 7
        self._envelope_timer = self._envelope_pace

    def _stop(self, tick: int) -> None:
        self.run_to(tick)
        self.playing = False
        self.record_span(tick)

    def clock_length(self, tick: int) -> None:
        """Count the length down, and stop the note at 0. This runs at 256 Hz."""
        if self.counts_length():
            self.length -= 1
            if not self.length:
                self._stop(tick)

    def clock_envelope(self, tick: int) -> None:
        """Move the volume by one whenever the envelope's timer runs out. This runs at 64 Hz."""
        if not (self.playing and self._envelope_pace):
            return
        self._envelope_timer -= 1
        if self._envelope_timer:
            return
        self._envelope_timer = self._envelope_pace
        if 0 <= self.volume + self._envelope_change <= 15:
            self.run_to(tick)
            self.volume += self._envelope_change
            self.record_span(tick)
        else:
            self._envelope_pace = 0


class Pulse(Channel):
    """Channel 2: a square wave of eight steps, with four duty cycles."""

    def _step_ticks(self) -> int:
        return 4 * (2048 - self.period_value)

    def _waveform_and_position(self) -> tuple[Waveform, int]:
        return PULSES[self.registers[NRX1] >> 6], self.position

    def _advance(self, count: int) -> None:
        self.position = (self.position + count) & 7

    def status(self) -> ChannelStatus:
        duty = ("12.5%", "25%", "50%", "75%")[self.registers[NRX1] >> 6]
        pitch_hz = TICK_HZ / (8 * self._step_ticks())
        status = self._status(pitch_hz, self.volume / 15, f"volume {self.volume}/15, duty {duty}")
        return status._replace(cycle=tuple(PULSES[self.registers[NRX1] >> 6].levels))


class SweepingPulse(Pulse):
    """Channel 1: a pulse channel whose pitch can slide. The sweep works on its own copy of the period."""

    def reset(self) -> None:
        super().reset()
        self._sweep_enabled = False
        self._sweep_timer = 0
        self._shadow_period = 0

    @property
    def _sweep_pace(self) -> int:
        return self.registers[NRX0] >> 4 & 7

    @property
    def _sweep_shift(self) -> int:
        return self.registers[NRX0] & 7

    def _is_sweeping(self) -> bool:
        return self.playing and self._sweep_enabled and self._sweep_pace != 0

    def needs_sequencer(self) -> bool:
        return self._is_sweeping() or super().needs_sequencer()

    def _store(self, index: int, value: int, tick: int) -> None:
        if index == NRX0 and not self._sweep_pace:  # A stopped sweep takes up a new pace at once.
            self._sweep_timer = value >> 4 & 7
        self.registers[index] = value

    def _next_sweep_period(self) -> int:
        change = self._shadow_period >> self._sweep_shift
        return self._shadow_period - change if self.registers[NRX0] & 8 else self._shadow_period + change

    def _trigger(self, tick: int) -> None:
        super()._trigger(tick)
        self._shadow_period = self.period_value
        self._sweep_timer = self._sweep_pace
        self._sweep_enabled = self._sweep_pace != 0 or self._sweep_shift != 0
        if self._sweep_shift and self._next_sweep_period() > _MAX_PERIOD_VALUE:
            self.playing = False

    def clock_sweep(self, tick: int) -> None:
        """Move the pitch when the sweep timer runs out. Overflow stops the note. This runs at 128 Hz."""
        if not self._is_sweeping():
            return
        self._sweep_timer -= 1
        if self._sweep_timer:
            return
        self._sweep_timer = self._sweep_pace
        value = self._next_sweep_period()
        if value > _MAX_PERIOD_VALUE:
            self._stop(tick)
        elif self._sweep_shift:
            self.run_to(tick)
            self._shadow_period = value
            self.registers[NRX3] = value & 0xFF
            self.registers[NRX4] = self.registers[NRX4] & 0xF8 | value >> 8
            self.playing = self._next_sweep_period() <= _MAX_PERIOD_VALUE
            self.record_span(tick)


class Wave(Channel):
    """Channel 3, which plays the 32 four-bit samples in wave RAM."""

    full_length = 256

    def __init__(self) -> None:
        self._wave_ram = bytearray(WAVE_RAM_BYTES)  # Switching the APU off does not clear it.
        super().__init__()

    def dac_is_on(self) -> bool:
        return self.registers[NRX0] & 0x80 != 0

    def _step_ticks(self) -> int:
        return 2 * (2048 - self.period_value)

    def _waveform_and_position(self) -> tuple[Waveform, int]:
        return wave(bytes(self._wave_ram), self.registers[NRX2] >> 5 & 3), self.position

    def _advance(self, count: int) -> None:
        self.position = (self.position + count) & 31

    def status(self) -> ChannelStatus:
        volume = (0, 1, 0.5, 0.25)[self.registers[NRX2] >> 5 & 3]
        status = self._status(TICK_HZ / (32 * self._step_ticks()), volume, f"volume {volume:.0%}")
        levels = [level / 15 for byte in self._wave_ram for level in divmod(byte, 16)]
        return status._replace(cycle=tuple(levels))

    def _trigger(self, tick: int) -> None:
        super()._trigger(tick)
        self.position = 0  # The first step fetches sample 1.
        # This channel has no envelope. Its volume, NR32, is built into the waveform.
        self.volume = 1
        self._envelope_pace = 0

    def _accessible_byte(self, index: int, tick: int) -> int:
        """While the channel plays, every access to wave RAM goes to the byte that it is playing."""
        self.run_to(tick)
        return self.position >> 1 if self.playing else index

    def read_wave_ram(self, index: int, tick: int) -> int:
        return self._wave_ram[self._accessible_byte(index, tick)]

    def write_wave_ram(self, index: int, value: int, tick: int) -> None:
        self._wave_ram[self._accessible_byte(index, tick)] = value
        self.record_span(tick)


class Noise(Channel):
    """Channel 4, which plays a shift register's lowest bit. Its `position` is that register's content."""

    def _step_ticks(self) -> int:
        shift = self.registers[NRX3] >> 4
        divider = self.registers[NRX3] & 7
        return STOPPED if shift >= 14 else (16 * divider or 8) << shift

    def _waveform_and_position(self) -> tuple[Waveform, int]:
        return shift_register(self.registers[NRX3] & 8 != 0).locate(self.position)

    def _advance(self, count: int) -> None:
        self.position = shift_register(self.registers[NRX3] & 8 != 0).advance(self.position, count)

    def status(self) -> ChannelStatus:
        clock_hz = TICK_HZ // self._step_ticks()
        return self._status(None, self.volume / 15, f"volume {self.volume}/15, clock {clock_hz:,} Hz")

    def _store(self, index: int, value: int, tick: int) -> None:
        self.registers[index] = value
        if index == NRX3:
            step_ticks = self._step_ticks()
            self.next_step = (
                tick + step_ticks if step_ticks == STOPPED else min(self.next_step, tick + step_ticks)
            )

    def _trigger(self, tick: int) -> None:
        super()._trigger(tick)
        self.position = 0
