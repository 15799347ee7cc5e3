"""The APU as the bus sees it: registers, the frame sequencer, and the last step's sound.

Running it only keeps the registers right and records spans. Samples are made when `audio` is called, so a
step whose sound nobody asks for costs almost nothing.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Collection, Sequence
from fractions import Fraction
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from vconsole.hardware.apu import synthesis
from vconsole.hardware.apu.channels import Channel, Noise, Pulse, SweepingPulse, Wave
from vconsole.hardware.apu.samples import SampleStore, SampleVoice
from vconsole.hardware.apu.status import ChannelStatus
from vconsole.hardware.apu.timing import SEQUENCER_TICKS, TICK_HZ, sample_at, tick_at
from vconsole.hardware.ppu import kernels
from vconsole.hardware.profiles.profile import Profile
from vconsole.hardware.register_map.sound_offsets import (
    ALL_VOICES,
    CHANNEL_STRIDE,
    FULL_BASS,
    NR50,
    NR51,
    NR52,
    READS_AS_ONE,
    VOICE_STRIDE,
    VOICES,
    WAVE_RAM,
    WAVE_RAM_BYTES,
)

_VOICES_END = VOICES + ALL_VOICES * VOICE_STRIDE
CHANNEL_NAMES = ("pulse 1", "pulse 2", "wave", "noise", *(f"PCM{voice}" for voice in range(ALL_VOICES)))


class _OutputSwitch(NamedTuple):
    """From this output sample on, some channel's DAC is on, or none is and the channels are silent."""

    sample: int
    any_on: bool
    full_bass: bool


class Apu:
    """The same chip on every profile; the profile only says how long a master cycle is."""

    def __init__(self, profile: Profile) -> None:
        ticks_per_cycle = TICK_HZ / Fraction(profile.master_hz)
        self._tick_numerator, self._tick_denominator = ticks_per_cycle.as_integer_ratio()
        self.samples = SampleStore()
        self._sweeping_pulse = SweepingPulse()
        self._wave = Wave()
        self._channels = (self._sweeping_pulse, Pulse(), self._wave, Noise())
        self._voices = tuple(SampleVoice(self.samples) for _ in range(ALL_VOICES))
        self._used_voices: Sequence[SampleVoice] = ()
        """The voices up to the last one that has ever been written to. The others are silent."""
        self._tone_channels_by_name = dict(zip(CHANNEL_NAMES, self._channels, strict=False))
        self._voices_by_name = dict(zip(CHANNEL_NAMES[len(self._channels) :], self._voices, strict=True))
        self._powered = True
        self._full_bass = False
        self._master_volume = 0x77
        self._panning = 0xFF
        self._apply_panning(0)
        self._tick = 0
        self._first_beat = 1
        """The beat of the 512 Hz clock on which the frame sequencer's cycle of eight began."""
        self._sequencer_needed = False
        self._output_switches = deque([_OutputSwitch(0, any_on=False, full_bass=False)])
        # The last step's sound lies between these two master cycles.
        self._start_cycle = 0
        self._end_cycle = 0
        self._step_began = False
        self._written_this_frame = False
        self._audio: NDArray[np.int16] | None = None

    def read(self, offset: int, cycle: int) -> int:
        """Read a byte of the register space. Bits that cannot be read are ones."""
        tick = self._run_to(cycle)
        if offset < NR50:
            number, index = divmod(offset, CHANNEL_STRIDE)
            return self._channels[number].registers[index] | READS_AS_ONE[offset]
        if offset in (NR50, NR51):
            return self._master_volume if offset == NR50 else self._panning
        if offset == NR52:
            playing = sum(channel.playing << bit for bit, channel in enumerate(self._channels))
            return self._powered << 7 | 0x70 | playing
        if WAVE_RAM <= offset < WAVE_RAM + WAVE_RAM_BYTES:
            return self._wave.read_wave_ram(offset - WAVE_RAM, tick)
        if VOICES <= offset < _VOICES_END:
            voice, index = divmod(offset - VOICES, VOICE_STRIDE)
            return self._voices[voice].read(index, tick)
        return int(self._full_bass) if offset == FULL_BASS else 0xFF

    def write(self, offset: int, value: int, cycle: int) -> None:
        """Write a byte of the register space; it takes effect at that master cycle."""
        tick = self._run_to(cycle)
        self._written_this_frame = True
        if offset < NR50 and self._powered:
            channel = self._channels[offset // CHANNEL_STRIDE]
            dac_was_on = channel.dac_is_on()
            channel.write(offset % CHANNEL_STRIDE, value, tick)
            self._sequencer_needed = self._sequencer_needed or channel.needs_sequencer()
            if channel.dac_is_on() != dac_was_on:
                self._record_output_switch(tick)
        elif offset == NR50 and self._powered:
            self._master_volume = value
            self._apply_panning(tick)
        elif offset == NR51 and self._powered:
            self._panning = value
            self._apply_panning(tick)
        elif offset == NR52:
            self._set_power(value & 0x80 != 0, tick)
        elif WAVE_RAM <= offset < WAVE_RAM + WAVE_RAM_BYTES:
            self._wave.write_wave_ram(offset - WAVE_RAM, value, tick)
        elif VOICES <= offset < _VOICES_END:
            voice, index = divmod(offset - VOICES, VOICE_STRIDE)
            self._voices[voice].write(index, value, tick)
            if voice >= len(self._used_voices):
                self._used_voices = self._voices[: voice + 1]
        elif offset == FULL_BASS:
            self._full_bass = bool(value & 1)
            self._record_output_switch(tick)

    def levels(self, cycle: int) -> list[int]:
        """Internal: what each of the four channels gives its DAC at a master cycle, 0 to 15."""
        tick = self._run_to(cycle)
        return [channel.level_at(tick) for channel in self._channels]

    def begin_step(self) -> None:
        """Start a step. Its sound begins where the last step's ended, so that none is lost between."""
        self._step_began = True

    def end_frame(self, cycle: int) -> None:
        """Extend the step's sound to the end of a frame. A step that lags has several."""
        if self._step_began:
            self._step_began = False
            self._start_cycle = self._end_cycle
        self._end_cycle = cycle
        self._audio = None
        if self._written_this_frame or self._sequencer_needed:
            self._written_this_frame = False
            self._run_to(cycle)
            self._forget_earlier_steps()

    def audio(self) -> NDArray[np.int16]:
        """The last step's sound, lag frames included: read-only, (n, 2), at 48 kHz."""
        if self._audio is None:
            self._audio = self._mix(self._channels, self._used_voices)
            self._audio.flags.writeable = False
        return self._audio

    def mix(self, names: Collection[str]) -> NDArray[np.int16]:
        """The last step's sound from just some of `CHANNEL_NAMES`."""
        channels = [channel for name, channel in self._tone_channels_by_name.items() if name in names]
        return self._mix(channels, [voice for name, voice in self._voices_by_name.items() if name in names])

    def _mix(self, channels: Sequence[Channel], voices: Sequence[SampleVoice]) -> NDArray[np.int16]:
        first = sample_at(self._tick_of(self._start_cycle))
        output = np.zeros((sample_at(self._tick_of(self._end_cycle)) - first, 2))
        self._render_channels(channels, output, first)
        for voice in voices:
            voice.mix_into(output, first)
        samples = np.empty(output.shape, np.int16)
        kernels.active.round_samples(samples, output)
        return samples

    def statuses(self) -> list[ChannelStatus]:
        """What each of `CHANNEL_NAMES` is doing as the last frame ends. It is for the debugger."""
        sample = sample_at(self._tick_of(self._end_cycle))
        return [*(channel.status() for channel in self._channels), *(v.status(sample) for v in self._voices)]

    def stored_byte(self, offset: int) -> int | None:
        """A tone channel's register with its write-only bits, for the debugger. None for any other."""
        number, index = divmod(offset, CHANNEL_STRIDE)
        return self._channels[number].registers[index] if 0 <= offset < NR50 else None

    def _tick_of(self, cycle: int) -> int:
        return cycle * self._tick_numerator // self._tick_denominator

    def _run_to(self, cycle: int) -> int:
        """Run the sequencer up to a master cycle, and return that time in ticks."""
        tick = cycle * self._tick_numerator // self._tick_denominator
        if tick > self._tick:
            if self._sequencer_needed:
                beats = range(self._tick // SEQUENCER_TICKS + 1, tick // SEQUENCER_TICKS + 1)
                if beats:
                    self._run_sequencer(beats)
            self._tick = tick
        return self._tick

    def _run_sequencer(self, beats: range) -> None:
        counting = [channel for channel in self._channels if channel.needs_sequencer()]
        timed = [channel for channel in counting if channel.counts_length()]
        for beat in beats:
            phase = (beat - self._first_beat) & 7
            tick = beat * SEQUENCER_TICKS
            if phase == 7:
                for channel in counting:
                    channel.clock_envelope(tick)
            elif phase % 2 == 0:
                for channel in timed:
                    channel.clock_length(tick)
                if phase in (2, 6):
                    self._sweeping_pulse.clock_sweep(tick)
        self._sequencer_needed = bool(counting)

    def _apply_panning(self, tick: int) -> None:
        """Give each channel its gain on each side, from NR50 and NR51."""
        left = (self._master_volume >> 4 & 7) + 1
        right = (self._master_volume & 7) + 1
        for bit, channel in enumerate(self._channels):
            channel.run_to(tick)
            channel.left = left if self._panning & 0x10 << bit else 0
            channel.right = right if self._panning & 1 << bit else 0
            channel.record_span(tick)

    def _set_power(self, powered: bool, tick: int) -> None:
        if powered and not self._powered:
            self._first_beat = tick // SEQUENCER_TICKS + 1
        elif self._powered and not powered:
            for channel in self._channels:
                channel.reset()
            self._master_volume = 0
            self._panning = 0
            self._apply_panning(tick)
            self._record_output_switch(tick)
        self._powered = powered

    def _record_output_switch(self, tick: int) -> None:
        any_on = any(channel.dac_is_on() for channel in self._channels)
        last = self._output_switches[-1]
        if any_on != last.any_on or self._full_bass != last.full_bass:
            # The low-pass filter delays the sound, so the silence must be delayed too or it would cut it.
            delay = 0 if any_on else synthesis.DELAY_SAMPLES
            self._output_switches.append(_OutputSwitch(sample_at(tick) + delay, any_on, self._full_bass))

    def _render_channels(self, channels: Sequence[Channel], output: NDArray[np.float64], first: int) -> None:
        spans = [channel.spans for channel in channels]
        stop = len(output)
        for sample, any_on, full_bass in reversed(self._output_switches):
            start = min(stop, max(0, sample - first))
            if any_on:
                for block in range(start, stop, synthesis.BLOCK_SAMPLES):
                    end = min(block + synthesis.BLOCK_SAMPLES, stop)
                    synthesis.render(spans, first + block, output[block:end], full_bass)
            stop = start

    def _forget_earlier_steps(self) -> None:
        first = sample_at(self._tick_of(self._start_cycle))
        oldest = tick_at(first - synthesis.HISTORY_SAMPLES)
        for channel in self._channels:
            while len(channel.spans) > 1 and channel.spans[1].start <= oldest:
                channel.spans.popleft()
        while len(self._output_switches) > 1 and self._output_switches[1].sample <= first:
            self._output_switches.popleft()
        for voice in self._used_voices:
            voice.forget_before(first)
