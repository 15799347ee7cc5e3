"""The sound card, through the queue of the SDL that pygame has loaded.

pygame offers only a callback, which needs the interpreter's lock: a busy frame would starve it, and
closing the device can deadlock on it. SDL's queue is drained without Python.
"""

import contextlib
import ctypes
import os
import sys
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from vconsole.hardware.apu import SAMPLE_RATE
from vconsole.host.session.audio_stream import NoSoundError

_INIT_AUDIO = 0x10
_NATIVE_INT16 = 0x8010 if sys.byteorder == "little" else 0x9010
_BUFFER_SAMPLES = 480  # SDL's disk and dummy drivers sleep whole milliseconds, so 512 would run 6% fast.
_SAMPLE_BYTES = 4
_PLAYING = 1


class _AudioSpec(ctypes.Structure):
    _fields_ = (
        ("freq", ctypes.c_int),
        ("format", ctypes.c_uint16),
        ("channels", ctypes.c_uint8),
        ("silence", ctypes.c_uint8),
        ("samples", ctypes.c_uint16),
        ("padding", ctypes.c_uint16),
        ("size", ctypes.c_uint32),
        ("callback", ctypes.c_void_p),
        ("userdata", ctypes.c_void_p),
    )


def _library() -> ctypes.CDLL:
    import pygame.base

    try:
        # Windows finds a loaded library by name. Elsewhere pygame's module leads to SDL's symbols.
        sdl = ctypes.CDLL("SDL2.dll" if sys.platform == "win32" else pygame.base.__file__)
        sdl.SDL_GetError.restype = ctypes.c_char_p
        sdl.SDL_GetQueuedAudioSize.restype = ctypes.c_uint32
    except (OSError, AttributeError) as error:
        raise NoSoundError(f"this build of pygame has no SDL 2 to play through: {error}") from None
    return sdl


@contextlib.contextmanager
def _stderr_silenced() -> Iterator[None]:
    """ALSA and JACK print a screenful about a missing device, straight to the error stream."""
    with contextlib.ExitStack() as stack:
        with contextlib.suppress(OSError):  # A windowed program may have no such stream.
            original = os.dup(2)
            stack.callback(os.close, original)
            stack.callback(os.dup2, original, 2)
            os.dup2(stack.enter_context(open(os.devnull, "wb")).fileno(), 2)
        yield


class SdlCard:
    """The default output device. SDL converts to whatever format it has."""

    def __init__(self) -> None:
        self._sdl = sdl = _library()
        wanted = _AudioSpec(freq=SAMPLE_RATE, format=_NATIVE_INT16, channels=2, samples=_BUFFER_SAMPLES)
        with _stderr_silenced():
            if not sdl.SDL_WasInit(_INIT_AUDIO) and sdl.SDL_InitSubSystem(_INIT_AUDIO):
                raise self._error()
            self._device = sdl.SDL_OpenAudioDevice(None, 0, ctypes.byref(wanted), None, 0)
        if not self._device:
            # The subsystem stays up for the next try, because closing ALSA's takes a tenth of a second.
            raise self._error()
        sdl.SDL_PauseAudioDevice(self._device, 0)

    def queued(self) -> int:
        if self._sdl.SDL_GetAudioDeviceStatus(self._device) != _PLAYING:
            raise NoSoundError("the device has gone")
        return int(self._sdl.SDL_GetQueuedAudioSize(self._device)) // _SAMPLE_BYTES

    def queue(self, samples: NDArray[np.int16]) -> None:
        data = samples.tobytes()
        if self._sdl.SDL_QueueAudio(self._device, data, len(data)):
            raise self._error()

    def close(self) -> None:
        if self._device:
            self._sdl.SDL_CloseAudioDevice(self._device)
            self._sdl.SDL_QuitSubSystem(_INIT_AUDIO)
            self._device = 0

    def _error(self) -> NoSoundError:
        return NoSoundError(self._sdl.SDL_GetError().decode(errors="replace"))
