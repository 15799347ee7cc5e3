"""Where a session's sound goes: to the speaker, or to a WAV file."""

import contextlib
import struct
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import BinaryIO

import numpy as np
from numpy.typing import NDArray

from vconsole.cartridge.files import spooled_file
from vconsole.hardware.apu import SAMPLE_RATE
from vconsole.host.desktop.audio.card import NoSoundError, SdlCard
from vconsole.host.session.audio_stream import AudioStream, SoundCard
from vconsole.host.session.listener import Action, Listener
from vconsole.host.session.session import Session

FULL_VOLUME = 10
_LONGEST_WAV_BYTES = 0xFFFF_FFFF - 39  # six hours


class Speaker(Listener):
    """Plays the sound. Without a device the game runs on, silent."""

    def __init__(self, open_card: Callable[[], SoundCard] = SdlCard) -> None:
        self.volume = FULL_VOLUME
        self.muted = False
        self.stream: AudioStream | None = None
        self._open_card = open_card
        self._card: SoundCard | None = None
        self._first_sound: NDArray[np.int16] | None = None
        self._has_no_device = False

    def stepped(self, session: Session) -> None:
        if self._has_no_device:
            return
        if session.paused or session.speed != 1:
            self.idle(session)
        elif self._first_sound is None:
            self._first_sound = session.console.audio  # Opening a device can be slow: the picture goes first.
        else:
            try:
                self._play(self._first_sound, session.console.audio)
            except NoSoundError as error:
                self._go_silent(session, error)

    def idle(self, session: Session) -> None:
        try:
            if self.stream:
                self.stream.pause()
        except NoSoundError as error:
            self._go_silent(session, error)

    def actions(self) -> Mapping[str, Action]:
        return {
            "mute": self._toggle_mute,
            "volume_up": lambda: self._change_volume(1),
            "volume_down": lambda: self._change_volume(-1),
        }

    def close(self) -> None:
        if self._card:
            self._card.close()
        self._card = self.stream = None

    def _play(self, first_sound: NDArray[np.int16], sound: NDArray[np.int16]) -> None:
        if self.stream is None:
            self._card = self._open_card()
            self.stream = AudioStream(self._card)
            sound = np.concatenate([first_sound, sound])
        # Squared, so that the steps sound about even.
        self.stream.push(sound, 0.0 if self.muted else (self.volume / FULL_VOLUME) ** 2)

    def _go_silent(self, session: Session, error: NoSoundError) -> None:
        self._has_no_device = True
        self.close()
        session.warn(f"No sound device, so the game is silent ({error}).")

    def _toggle_mute(self) -> str:
        self.muted = not self.muted
        return "Sound off" if self.muted else "Sound on"

    def _change_volume(self, change: int) -> str:
        self.volume = min(max(self.volume + change, 0), FULL_VOLUME)
        self.muted = False
        return f"Volume {100 * self.volume // FULL_VOLUME}%"


def _wav_header(size: int) -> bytes:
    description = struct.pack("<HHIIHH", 1, 2, SAMPLE_RATE, 4 * SAMPLE_RATE, 4, 16)
    return struct.pack("<4sI8sI16s4sI", b"RIFF", size + 36, b"WAVEfmt ", 16, description, b"data", size)


class WavRecorder(Listener):
    """Writes `console.audio` of every step played, whatever the volume. The file appears at the end."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._file = contextlib.ExitStack()
        self._stream: BinaryIO | None = None
        self._size = 0
        self._stopped = False
        self._error: OSError | None = None

    def stepped(self, session: Session) -> None:
        if self._stopped:
            return
        data = session.console.audio.astype("<i2").tobytes()
        if self._size + len(data) > _LONGEST_WAV_BYTES:
            self._stopped = True
            session.warn(f"{self._path} ends here, because a WAV file cannot hold more than 4 GiB.")
            return
        try:
            self._opened().write(data)
            self._size += len(data)
        except OSError as error:
            self._stopped, self._error = True, error
            session.warn(f"Cannot write {self._path}: {error.strerror or error}. Play goes on.")

    def close(self) -> None:
        with self._file:  # An error in here leaves any earlier file in place.
            if self._error:
                raise self._error
            if self._stream and not self._stream.closed and self._stream.seekable():
                self._stream.seek(0)
                self._stream.write(_wav_header(self._size))

    def _opened(self) -> BinaryIO:
        if self._stream is None:
            self._stream = self._file.enter_context(spooled_file(self._path))
            self._stream.write(_wav_header(_LONGEST_WAV_BYTES))  # In a pipe the length stays unknown.
        return self._stream
