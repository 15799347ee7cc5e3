"""Notes to register writes. Each write costs bus time, so only what changes is written."""

from __future__ import annotations

import math
from bisect import bisect_left
from functools import lru_cache
from typing import TYPE_CHECKING

from bios.sound.instruments import DUTIES, Instrument
from bios.sound.score import Note

if TYPE_CHECKING:
    from vconsole.hardware.api import Console

_TRIGGER = 0x80
_SILENT = 0x08  # Volume 0 with the DAC still on: switching it off would pop.
_PANS = {-1: 0x10, 0: 0x11, 1: 0x01}
# The nearest NR32 level to each volume from 0 to 15.
_WAVE_LEVELS = (0, 0) + (3,) * 4 + (2,) * 5 + (1,) * 5


def _noise_pitch(shift: int, divider: int) -> float:
    """The pitch of short noise, which repeats every 127 clocks."""
    hz = 262144 / ((divider or 0.5) * 2**shift) / 127
    return round(69 + 12 * math.log2(hz / 440), 6)


_NR43_BY_PITCH = {
    _noise_pitch(shift, divider): shift << 4 | divider for shift in range(14) for divider in range(8)
}
_NOISE_PITCHES = sorted(_NR43_BY_PITCH)


@lru_cache(256)
def _noise_register(pitch: float) -> int:
    """The value of NR43 that comes nearest to a pitch."""
    above = min(max(bisect_left(_NOISE_PITCHES, pitch), 1), len(_NOISE_PITCHES) - 1)
    nearest = min(_NOISE_PITCHES[above - 1 : above + 1], key=lambda noise: abs(noise - pitch))
    return _NR43_BY_PITCH[nearest]


@lru_cache(32)
def _wave_memory(samples: tuple[int, ...]) -> dict[str, int]:
    return {f"WAVE{n}": int(samples[2 * n]) << 4 | int(samples[2 * n + 1]) for n in range(16)}


@lru_cache(256)
def _period_value(pitch: float, clock_hz: int) -> int:
    hz: float = 440 * 2 ** ((min(max(pitch, 0), 135) - 69) / 12)
    return max(0, 2048 - round(clock_hz / hz))


def _bent_pitch(note: Note, age: float, frames: int) -> float:
    instrument = note.instrument
    pitch = note.pitch + instrument.slide * age
    if instrument.vibrato:
        pitch += instrument.vibrato * math.sin(math.tau * instrument.vibrato_hz * age)
    if instrument.arpeggio:
        pitch += instrument.arpeggio[frames % len(instrument.arpeggio)]
    return pitch


def _enveloped_volume(instrument: Instrument, volume: int, age: float) -> int:
    if instrument.fade:
        return max(0, volume - int(age * 64 / instrument.fade))
    if instrument.swell and volume:
        return min(15, volume + int(age * 64 / instrument.swell))
    return volume


class Voice:
    """Drives one channel, and leaves it alone until it has a note to play."""

    def __init__(self, console: Console, number: int) -> None:
        self._registers = console.reg
        self._frame_seconds = float(console.profile.frame_period)
        self._number = number
        self._duty_register = f"NR{number}1"
        self._envelope_register = f"NR{number}2"
        self._period_register = f"NR{number}3"
        self._control_register = f"NR{number}4"
        self._written: dict[str, int] = {}
        # The channel is triggered again only when this changes. It is None while the channel is silent.
        self._triggered: object = None
        self._note: Note | None = None
        self._onset = self._attack = 0.0
        self._pan: int | None = None
        self._is_settled = False

    def play(self, note: Note, seconds: float, gain: float, lap: object) -> None:
        """Sound `note` as it should be at that time in its piece."""
        volume = round(note.volume * gain)
        key = (lap, note.attack, volume, note.instrument)
        trigger = key != self._triggered
        is_new = trigger or note is not self._note
        if is_new:
            # Ages count from the frame on which a note was first heard, unless it is joined midway.
            self._onset = seconds if seconds - note.start < self._frame_seconds else note.start
            if trigger:
                self._attack = self._onset if note.attack == note.start else note.attack
            self._triggered = key
            self._note = note
            self._set_pan(note.pan)
        elif self._is_settled:
            return
        age = seconds - self._onset
        pitch = _bent_pitch(note, age, round(age / self._frame_seconds))
        volume = _enveloped_volume(note.instrument, volume, seconds - self._attack)
        self._sound(note.instrument, pitch, volume, trigger)
        # A VBlank can fall among a new note's writes, so those are offered once more on the next frame.
        self._is_settled = not is_new and not self._changes_while_held(note.instrument)

    def rest(self) -> None:
        if self._triggered is not None:
            self._triggered = None
            self._silence()

    def forget(self) -> None:
        """Assume nothing about the registers any more: the cartridge may drive the channel itself."""
        self._written.clear()
        self._pan = None

    def _changes_while_held(self, instrument: Instrument) -> bool:
        """Whether a note needs writes after its first frame. The chip runs the envelope by itself."""
        return bool(instrument.slide or instrument.vibrato or instrument.arpeggio)

    def _sound(self, instrument: Instrument, pitch: float, volume: int, trigger: bool) -> None:
        raise NotImplementedError

    def _silence(self) -> None:
        self._set(self._envelope_register, _SILENT)
        self._trigger(self._written.get(self._control_register, 0))

    def _set(self, name: str, value: int) -> None:
        if self._written.get(name) != value:
            self._written[name] = value
            setattr(self._registers, name, value)

    def _trigger(self, period_high: int) -> None:
        self._written[self._control_register] = period_high
        setattr(self._registers, self._control_register, _TRIGGER | period_high)

    def _set_period(self, value: int, trigger: bool) -> None:
        self._set(self._period_register, value & 0xFF)
        if trigger:
            self._trigger(value >> 8)
        else:
            self._set(self._control_register, value >> 8)

    def _set_envelope(self, instrument: Instrument, volume: int) -> None:
        movement = 8 | instrument.swell if instrument.swell else instrument.fade
        self._set(self._envelope_register, volume << 4 | movement if volume else _SILENT)

    def _set_pan(self, pan: int) -> None:
        if pan != self._pan:
            self._pan = pan
            shift = self._number - 1
            current = self._registers.NR51
            wanted = current & ~(0x11 << shift) | _PANS[pan] << shift
            if wanted != current:
                self._registers.NR51 = wanted


class PulseVoice(Voice):
    def _sound(self, instrument: Instrument, pitch: float, volume: int, trigger: bool) -> None:
        if trigger:
            if self._number == 1:
                self._set("NR10", 0)
            self._set(self._duty_register, DUTIES.index(instrument.duty) << 6)
            self._set_envelope(instrument, volume)
        self._set_period(_period_value(pitch, 131072), trigger)


class WaveVoice(Voice):
    def _sound(self, instrument: Instrument, pitch: float, volume: int, trigger: bool) -> None:
        if trigger:
            memory = _wave_memory(tuple(instrument.samples))
            if not memory.items() <= self._written.items():
                self._set("NR30", 0)  # Wave memory can only be addressed while the channel is stopped.
                for name, value in memory.items():
                    self._set(name, value)
            self._set("NR30", 0x80)
        self._set("NR32", _WAVE_LEVELS[volume] << 5)
        self._set_period(_period_value(pitch, 65536), trigger)

    def _changes_while_held(self, instrument: Instrument) -> bool:
        # This channel has no envelope of its own.
        return bool(instrument.fade or instrument.swell) or super()._changes_while_held(instrument)

    def _silence(self) -> None:
        self._set("NR32", 0)


class NoiseVoice(Voice):
    def _sound(self, instrument: Instrument, pitch: float, volume: int, trigger: bool) -> None:
        self._set("NR43", _noise_register(pitch) | 8 * instrument.metallic)
        if trigger:
            self._set_envelope(instrument, volume)
            self._trigger(0)
