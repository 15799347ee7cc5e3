"""The only use of soundfile. A host without that library replaces `open_decoder`."""

import io
import os
import sys
from pathlib import Path
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

# The library does not clip these when it converts them to integers, so a loud peak would wrap round.
_FLOAT_ENCODINGS = ("FLOAT", "DOUBLE", "VORBIS", "OPUS", "MPEG")


class DecodingError(Exception):
    """The library cannot read a file. The text is its reason."""


class Decoder(Protocol):
    """An open recording. Positions count frames, each of which has a sample for every channel."""

    rate: int
    channels: int
    length: int

    def seek(self, frame: int) -> None: ...

    def read(self, count: int) -> NDArray[np.int16]:
        """The next (count, channels) samples, or fewer at the end."""


def open_decoder(source: Path | bytes) -> Decoder:
    """Open a file, or a file's content. This and the decoder's methods raise DecodingError."""
    return _SoundfileDecoder(source)


def to_int16(floats: NDArray[Any]) -> NDArray[np.int16]:
    """Convert samples from -1 to 1, clipping any beyond that."""
    scaled = np.rint(np.clip(np.nan_to_num(floats), -1, 1) * np.float32(32768))
    samples: NDArray[np.int16] = np.minimum(scaled, 32767).astype(np.int16)
    return samples


class _SoundfileDecoder:
    def __init__(self, source: Path | bytes) -> None:
        import soundfile

        self._library_error: type[Exception] = soundfile.SoundFileError
        try:
            if isinstance(source, bytes):
                self._file = soundfile.SoundFile(io.BytesIO(source))
            else:
                self._file = soundfile.SoundFile(source if sys.platform == "win32" else os.fsencode(source))
        except (soundfile.SoundFileError, TypeError) as error:  # A name that ends in .raw gives TypeError.
            raise _decoding_error(error) from None
        # soundfile seeks after every read of a seekable file, and seeking in Vorbis and MP3 is not exact.
        self._file.seekable = lambda: False
        self.rate: int = self._file.samplerate
        self.channels: int = self._file.channels
        self.length: int = self._file.frames

    def seek(self, frame: int) -> None:
        try:
            self._file.seek(frame)
        except self._library_error as error:
            raise _decoding_error(error) from None

    def read(self, count: int) -> NDArray[np.int16]:
        is_float = self._file.subtype.startswith(_FLOAT_ENCODINGS)
        try:
            frames: NDArray[Any] = self._file.read(count, "float64" if is_float else "int16", always_2d=True)
        except self._library_error as error:
            raise _decoding_error(error) from None
        return to_int16(frames) if is_float else frames


def _decoding_error(error: Exception) -> DecodingError:
    return DecodingError(str(getattr(error, "error_string", error)).removeprefix("Error : ").rstrip("."))
