"""Recorded sound, and the choice of a voice to play it on."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike, NDArray

from bios.sound.decoder import to_int16
from bios.sound.loops import LoopPoints
from bios.sound.resample import resample
from vconsole.hardware.api import FULL_VOLUME, LOOP, PLAY, SAMPLE_RATE, SAMPLE_VOICES

if TYPE_CHECKING:
    from vconsole.hardware.api import Console

MIN_RATE, MAX_RATE = 1000, 384_000
MAX_SECONDS = 600


class Sample:
    """A recording, held at 48 kHz. `frames` is (n,) or (n, 2): floats from -1 to 1, or int16.

    `loop` is the (start, stop) of the frames that repeat when it is looped. By default they all do.
    """

    def __init__(
        self,
        frames: ArrayLike,
        rate: float = SAMPLE_RATE,
        *,
        name: str = "<sample>",
        loop: tuple[int, int] | None = None,
    ) -> None:
        array = np.asarray(frames)
        if not array.ndim or not len(array) or array.shape[1:] not in ((), (1,), (2,)):
            raise ValueError(
                f"frames must have the shape (n,) or (n, 2), not {array.shape}: "
                "for a file, use sound.load_sample(path)"
            )
        if not MIN_RATE <= rate <= MAX_RATE:
            raise ValueError(f"the rate is {rate:,} Hz, and must be from {MIN_RATE:,} to {MAX_RATE:,}")
        if len(array) > MAX_SECONDS * rate:
            raise ValueError(f"it lasts {len(array) / rate:.0f} s, and the limit is {MAX_SECONDS} s")
        if array.dtype.kind == "f":
            array = to_int16(array)
        elif array.dtype != np.int16:
            raise ValueError(f"frames must be floats from -1 to 1, or int16, not {array.dtype}")
        self.name = name
        self.frames: NDArray[np.int16] = resample(array.reshape(len(array), -1), round(rate), SAMPLE_RATE)
        self.frames.flags.writeable = False
        self.loop = (
            None if loop is None else self._resampled_loop(LoopPoints(*map(int, loop)), len(array), rate)
        )
        """The (start, stop) of the part that repeats, counted in `frames`, or None."""

    def _resampled_loop(self, loop: LoopPoints, length: int, rate: float) -> LoopPoints:
        if not 0 <= loop.start < loop.stop <= length:
            raise ValueError(f"loop must be (start, stop) within the {length:,} frames, not {tuple(loop)}")
        # The length is rounded by itself, because it sets the pitch of a short loop.
        size = max(1, round((loop.stop - loop.start) * SAMPLE_RATE / rate))
        start = max(0, min(round(loop.start * SAMPLE_RATE / rate), len(self.frames) - size))
        return LoopPoints(start, min(start + size, len(self.frames)))

    @property
    def seconds(self) -> float:
        """How long it lasts."""
        return len(self.frames) / SAMPLE_RATE

    def pitched(self, semitones: float) -> Sample:
        """A copy that plays higher and faster, or lower and slower. Make it once, not every frame."""
        if not -36 <= semitones <= 36:
            raise ValueError(f"semitones must be from -36 to 36, not {semitones!r}")
        # Rates in steps of 10 Hz keep the resampler's table small; the error is under 2 cents.
        rate = 10 * round(SAMPLE_RATE / 10 * 2 ** (semitones / 12))
        return Sample(self.frames, rate, name=self.name, loop=self.loop)

    def __repr__(self) -> str:
        return f"<Sample {self.name!r}, {self.seconds:.2f} s>"


def _read_looped(frames: NDArray[np.int16], loop: LoopPoints, start: int, count: int) -> NDArray[np.int16]:
    return frames[loop.fold(np.arange(start, start + count, dtype=np.int64))]


class SamplePlayer:
    def __init__(self, console: Console) -> None:
        self._console = console
        # The sample that each voice was last given, oldest first.
        self._started: dict[int, Sample] = {}

    def _control(self, voice: int) -> int:
        return int(getattr(self._console.reg, f"PCM{voice}_CONTROL"))

    def _choose_voice(self) -> int | None:
        """A free voice, or else the one that began longest ago and is not looping."""
        looping = set()
        for voice in range(SAMPLE_VOICES):
            control = self._control(voice)
            if not control & PLAY:
                return voice
            if control & LOOP:
                looping.add(voice)
        return next((voice for voice in self._started if voice not in looping), None)

    def play(self, sample: Sample, volume: float, pan: float, loop: bool) -> bool:
        voice = self._choose_voice()
        if voice is None:
            return False
        store = self._console.apu.samples
        if loop and sample.loop:
            number = store.upload_stream(partial(_read_looped, sample.frames, sample.loop))
        else:
            number = store.upload(sample.frames)
        for name, value in (
            ("SOURCE", number),
            ("LEFT", round(FULL_VOLUME * volume * min(1, 1 - pan))),
            ("RIGHT", round(FULL_VOLUME * volume * min(1, 1 + pan))),
            ("CONTROL", PLAY | (LOOP if loop else 0)),
        ):
            setattr(self._console.reg, f"PCM{voice}_{name}", value)
        store.release(number)  # The voice holds it now, so the store never fills up.
        self._started.pop(voice, None)
        self._started[voice] = sample
        return True

    def is_playing(self, sample: Sample) -> bool:
        return any(held is sample and self._control(voice) & PLAY for voice, held in self._started.items())

    def stop(self, sample: Sample | None) -> None:
        for voice, held in list(self._started.items()):
            if sample in (None, held):
                setattr(self._console.reg, f"PCM{voice}_CONTROL", 0)
                del self._started[voice]
