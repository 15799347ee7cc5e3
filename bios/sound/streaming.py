"""Recorded music, which is decoded a little at a time as the chip asks for it."""

from __future__ import annotations

import warnings
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from bios.sound.decoder import Decoder, DecodingError
from bios.sound.loops import LoopPoints
from bios.sound.recording import RecordingFile
from bios.sound.resample import resample_part
from bios.sound.score import Music
from vconsole.hardware.api import FULL_VOLUME, MUSIC_VOICE, PLAY, SAMPLE_RATE

if TYPE_CHECKING:
    from vconsole.hardware.api import Console

_BLOCK_FRAMES = 4096
_KEPT_BLOCKS = 16
# A seek into the last page of a Vorbis file lands in the wrong place, so none goes this near the end.
_UNSEEKABLE_SECONDS = 10


class StreamedMusic(Music):
    """Music from a recording. It has no notes, and holds none of the sound."""

    def __init__(self, recording: RecordingFile) -> None:
        self.recording = recording
        self.loop_points = recording.loop or LoopPoints(0, recording.length)
        self.name = str(recording.file)
        self.seconds = recording.length / recording.rate
        self.loop_seconds = self.loop_points.start / recording.rate
        self.parts = ((), (), (), ())

    @property
    def loop_end_seconds(self) -> float:
        return self.loop_points.stop / self.recording.rate


class _BlockReader:
    """Decodes a file in order, from the frame `origin` on.

    What a lossy decoder gives after a seek depends on where it came from. So this one seeks only to its
    origin, and a block is the same whichever blocks were read before it.
    """

    def __init__(self, recording: RecordingFile, origin: int) -> None:
        self._recording = recording
        self._origin = origin
        self._decoder: Decoder | None = None
        self._next_block = 0
        self._blocks: dict[int, NDArray[np.int16]] = {}
        self._first_unreadable: int | None = None

    def frames_at(self, positions: NDArray[np.int64]) -> NDArray[np.int16]:
        numbers, offsets = np.divmod(positions - self._origin, _BLOCK_FRAMES)
        frames = np.empty((len(positions), self._recording.channels), np.int16)
        for number in dict.fromkeys(numbers.tolist()):
            inside = numbers == number
            frames[inside] = self._block(number)[offsets[inside]]
        return frames

    def _block(self, number: int) -> NDArray[np.int16]:
        if number not in self._blocks:
            block = np.zeros((_BLOCK_FRAMES, self._recording.channels), np.int16)
            if self._first_unreadable is None or number < self._first_unreadable:
                try:
                    decoded = self._decode(number)
                    block[: len(decoded)] = decoded
                except DecodingError as error:
                    # The host is asking for sound, so there is no cartridge to raise this in.
                    warnings.warn(f"The music falls silent. {self._recording.damaged(error)}", stacklevel=1)
                    self._first_unreadable = self._next_block
                    self._decoder = None
            self._blocks[number] = block
            if len(self._blocks) > _KEPT_BLOCKS:
                del self._blocks[next(iter(self._blocks))]
        return self._blocks[number]

    def _decode(self, number: int) -> NDArray[np.int16]:
        if self._decoder is None or number < self._next_block:
            self._next_block = 0
            self._decoder = self._recording.open()
            if self._decoder.channels != self._recording.channels:
                raise DecodingError("it has changed since it was loaded")
            if self._origin:
                self._decoder.seek(self._origin)
        while True:
            decoded = self._decoder.read(_BLOCK_FRAMES)
            self._next_block += 1
            if self._next_block > number:
                return decoded


class _Track:
    """One playing of a piece, with its repeats laid end to end so that the resampler sees no seam."""

    def __init__(self, music: StreamedMusic, loop: bool) -> None:
        recording = music.recording
        self._recording = recording
        self._loop = music.loop_points if loop else None
        self._first_lap = _BlockReader(recording, 0)
        last_seekable = recording.length - _UNSEEKABLE_SECONDS * recording.rate
        origin = min(music.loop_points.start, last_seekable)
        self._later_laps = _BlockReader(recording, origin) if origin > 0 else self._first_lap

    def read(self, start: int, count: int) -> NDArray[np.int16]:
        """Samples at the chip's rate."""
        return resample_part(self._read_frames, self._recording.rate, SAMPLE_RATE, start, count)

    def _read_frames(self, start: int, count: int) -> NDArray[np.int16]:
        positions = np.arange(start, start + count, dtype=np.int64)
        frames = np.zeros((count, self._recording.channels), np.int16)
        first_stop = self._loop.stop if self._loop else self._recording.length
        in_first_lap = (positions >= 0) & (positions < first_stop)
        frames[in_first_lap] = self._first_lap.frames_at(positions[in_first_lap])
        if self._loop and start + count > first_stop:
            later = positions >= first_stop
            frames[later] = self._later_laps.frames_at(self._loop.fold(positions[later]))
        return frames


class MusicVoice:
    """Drives the voice that is set aside for recorded music. It writes nothing until there is some."""

    def __init__(self, console: Console) -> None:
        self._console = console
        self._track: _Track | None = None
        self._level: int | None = None
        # How many of the track's samples had played by the cycle at which the voice last started.
        self._position = 0
        self._started_cycle: int | None = None

    def load(self, music: Music | None, loop: bool = False) -> None:
        """Stop, and make ready for another piece."""
        self._track = None  # The VBlank handler can run during a write, and must not start the old track.
        self.rest()
        self._position = 0
        self._track = _Track(music, loop) if isinstance(music, StreamedMusic) else None

    def play(self, gain: float) -> None:
        """Sound at this volume. After a rest, the voice goes on from the sample at which it stopped."""
        level = round(FULL_VOLUME * gain)
        if self._track and level != self._level:
            self._level = level
            self._write("LEFT", level)
            self._write("RIGHT", level)
        track = self._track
        if track and self._started_cycle is None:
            self._started_cycle = self._console.cycle
            skipped = self._position
            store = self._console.apu.samples
            number = store.upload_stream(lambda start, count: track.read(skipped + start, count))
            self._write("SOURCE", number)
            self._write("CONTROL", PLAY)
            store.release(number)

    def rest(self) -> None:
        if self._started_cycle is not None:
            cycles = self._console.cycle - self._started_cycle
            self._position += round(cycles * SAMPLE_RATE / self._console.profile.master_hz)
            self._started_cycle = None
            self._write("CONTROL", 0)

    def _write(self, register: str, value: int) -> None:
        setattr(self._console.reg, f"PCM{MUSIC_VOICE}_{register}", value)
