"""Write a session's sound to a WAV file."""

import contextlib
import struct
from pathlib import Path
from typing import BinaryIO

from vconsole.cartridge.files import spooled_file
from vconsole.hardware.apu import SAMPLE_RATE
from vconsole.host.session.listener import Listener, SessionView

_MAX_WAV_BYTES = 0xFFFF_FFFF - 39  # This is about six hours.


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

    def stepped(self, session: SessionView) -> None:
        if self._stopped:
            return
        data = session.console.audio.astype("<i2").tobytes()
        if self._size + len(data) > _MAX_WAV_BYTES:
            self._stopped = True
            session.warn(f"{self._path} ends here, because a WAV file cannot hold more than 4 GiB.")
            return
        try:
            self._opened().write(data)
            self._size += len(data)
        except OSError as error:
            self._stopped = True
            self._error = error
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
            self._stream.write(_wav_header(_MAX_WAV_BYTES))  # In a pipe the length stays unknown.
        return self._stream
