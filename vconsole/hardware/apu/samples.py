"""Sample playback: the cartridge's sound ROM, and the voices that play from it."""

from collections import deque
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from vconsole.hardware.apu.status import ChannelStatus
from vconsole.hardware.apu.timing import SAMPLE_RATE, sample_at
from vconsole.hardware.ppu import kernels

FULL_VOLUME = 128
# The bits of a voice's CONTROL register.
PLAY = 0x80
LOOP = 0x40
# A voice's registers, by offset.
SOURCE_LOW, SOURCE_HIGH, LEFT, RIGHT, CONTROL = range(5)
_MAX_RECORDINGS = 0xFFFF

Recording = NDArray[np.int16]
Stream = Callable[[int, int], Recording]
"""Endless sound that is made on demand, from the number of the first sample and how many are wanted."""


class SampleStore:
    """Recordings by number, as the atlas store holds sheets. Uploading costs no cycles."""

    def __init__(self) -> None:
        self._recordings: dict[int, Recording | Stream] = {}
        self._released: list[int] = []

    def __len__(self) -> int:
        return len(self._recordings)

    def upload(self, frames: Recording) -> int:
        """Keep 48 kHz int16 sound, shaped (n,), (n, 1) or (n, 2); return its number for `PCMn_SOURCE`."""
        frames = np.asarray(frames)
        if frames.dtype != np.int16 or frames.shape[1:] not in ((), (1,), (2,)) or not frames.ndim:
            raise ValueError(
                f"a recording is int16 of shape (n,) or (n, 2), not {frames.dtype} of shape {frames.shape}: "
                "convert it, or let bios.Sample do so"
            )
        if not len(frames):
            raise ValueError("the recording is empty: give it at least one sample")
        if frames.flags.writeable or not frames.flags.owndata:  # Only a frozen array is safe to share.
            frames = frames.copy()
        return self._keep(frames.reshape(len(frames), -1))

    def upload_stream(self, read: Stream) -> int:
        """Keep a stream, which plays until it is stopped; return its number for `PCMn_SOURCE`.

        `read(start, count)` gives int16 of shape (count, 1) or (count, 2). It is called only for steps whose
        sound is wanted, so its result must depend on its arguments alone.
        """
        if not callable(read):
            raise TypeError(f"a stream is a function of (start, count), not {type(read).__name__}")
        return self._keep(read)

    def _keep(self, recording: Recording | Stream) -> int:
        if len(self) == _MAX_RECORDINGS:
            raise ValueError(f"the sample store is full at {_MAX_RECORDINGS} recordings: release some")
        number = self._released.pop() if self._released else len(self) + 1
        self._recordings[number] = recording
        return number

    def release(self, number: int) -> None:
        """Forget a recording. A voice that is playing it carries on."""
        if self._recordings.pop(number, None) is not None:
            self._released.append(number)

    def get(self, number: int) -> Recording | Stream | None:
        """The recording of that number, if there is one."""
        return self._recordings.get(number)


class _Playback(NamedTuple):
    """A voice's output from `start` until the next playback. Times are in output samples."""

    start: int
    recording: Recording | Stream | None
    origin: int
    """When the recording's first sample played."""
    loops: bool
    left: int
    right: int

    def clip(self, sample: int) -> int:
        """An output sample, or the end of the recording if that comes first."""
        if self.loops or not isinstance(self.recording, np.ndarray):
            return sample
        return min(sample, self.origin + len(self.recording))


def _read(recording: Recording | Stream, start: int, count: int) -> Recording:
    if not isinstance(recording, np.ndarray):
        return recording(start, count)
    start %= len(recording)
    if start + count <= len(recording):
        return recording[start : start + count]
    return recording[np.arange(start, start + count) % len(recording)]


class SampleVoice:
    """Plays one recording at a time. Each write records a playback, which `mix_into` renders later."""

    def __init__(self, store: SampleStore) -> None:
        self._store = store
        self._registers = bytearray([0, 0, FULL_VOLUME, FULL_VOLUME, 0, 0, 0, 0])
        self._playbacks = deque([_Playback(0, None, 0, False, 0, 0)])

    def _recording_at(self, sample: int) -> Recording | Stream | None:
        last = self._playbacks[-1]
        return last.recording if sample < last.clip(sample + 1) else None

    def read(self, index: int, tick: int) -> int:
        if index == CONTROL:
            return self._registers[CONTROL] & LOOP | (
                0 if self._recording_at(sample_at(tick)) is None else PLAY
            )
        return self._registers[index]

    def write(self, index: int, value: int, tick: int) -> None:
        if index > CONTROL:
            return
        registers = self._registers
        now = sample_at(tick)
        registers[index] = value
        recording = self._recording_at(now)
        origin = self._playbacks[-1].origin
        if index == CONTROL:
            source = registers[SOURCE_LOW] | registers[SOURCE_HIGH] << 8
            recording = self._store.get(source) if value & PLAY else None
            origin = now
        loops = registers[CONTROL] & LOOP != 0
        self._playbacks.append(_Playback(now, recording, origin, loops, registers[LEFT], registers[RIGHT]))

    def status(self, sample: int) -> ChannelStatus:
        """What the voice is playing at an output sample."""
        last = self._playbacks[-1]
        source = self._registers[SOURCE_LOW] | self._registers[SOURCE_HIGH] << 8
        detail = f"recording {source}, at {(sample - last.origin) / SAMPLE_RATE:.2f} s"
        playing = self._recording_at(sample) is not None
        return ChannelStatus(playing, None, last.left / FULL_VOLUME, last.right / FULL_VOLUME, detail)

    def forget_before(self, sample: int) -> None:
        """Drop the playbacks that ended before an output sample."""
        while len(self._playbacks) > 1 and self._playbacks[1].start <= sample:
            self._playbacks.popleft()

    def mix_into(self, output: NDArray[np.float64], first_sample: int) -> None:
        """Add this voice's sound to `output`, which is (n, 2) and begins at `first_sample`."""
        if len(self._playbacks) == 1 and self._playbacks[0].recording is None:
            return
        end = first_sample + len(output)
        stops = [playback.start for playback in self._playbacks][1:]
        for playback, next_start in zip(self._playbacks, [*stops, end], strict=True):
            recording = playback.recording
            if recording is None:
                continue
            start = max(playback.start, first_sample)
            stop = playback.clip(min(next_start, end))
            if start >= stop:
                continue
            frames = _read(recording, start - playback.origin, stop - start)
            target = output[start - first_sample : stop - first_sample]
            gains = playback.left / FULL_VOLUME, playback.right / FULL_VOLUME
            kernels.active.add_samples(target, np.ascontiguousarray(frames, np.int16), *gains)
