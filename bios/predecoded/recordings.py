"""Recorded sound, which needs soundfile. It is kept in packed blocks, so that music can still be streamed."""

import zlib
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bios.files.reading import AssetError
from bios.predecoded.results import Results, content_key, head_of
from bios.sound import decoder, kinds
from bios.sound.decoder import Decoder, DecodingError
from bios.sound.recording import RecordingFile

_BLOCK_FRAMES = 8192


class _Recording(NamedTuple):
    rate: int
    channels: int
    length: int
    blocks: list[bytes]


def _pack(frames: NDArray[np.int16]) -> bytes:
    """Sound deflates much better as differences, with the high bytes apart from the low ones."""
    differences = np.diff(frames, axis=0, prepend=np.int16(0)).astype("<i2")
    return zlib.compress(differences.view(np.uint8).T.tobytes())


def _unpack(block: bytes, channels: int) -> NDArray[np.int16]:
    planes = np.frombuffer(zlib.decompress(block), np.uint8).reshape(2 * channels, -1)
    return np.cumsum(np.ascontiguousarray(planes.T).view("<i2"), axis=0, dtype=np.int16)


class _BlockDecoder:
    def __init__(self, recording: _Recording) -> None:
        self.rate = recording.rate
        self.channels = recording.channels
        self.length = recording.length
        self._blocks = recording.blocks
        self._position = 0

    def seek(self, frame: int) -> None:
        self._position = frame

    def read(self, count: int) -> NDArray[np.int16]:
        first, skipped = divmod(self._position, _BLOCK_FRAMES)
        last = (self._position + count - 1) // _BLOCK_FRAMES
        blocks = [_unpack(block, self.channels) for block in self._blocks[first : last + 1]]
        frames = np.concatenate([np.zeros((0, self.channels), np.int16), *blocks])[skipped : skipped + count]
        self._position += len(frames)
        return frames


def _key(source: Path | bytes) -> str:
    return content_key(source if isinstance(source, bytes) else source.read_bytes())


def _decode(file: RecordingFile) -> _Recording:
    blocks = []
    try:
        opened = file.open()
        while len(frames := opened.read(_BLOCK_FRAMES)):
            blocks.append(_pack(frames))
    except DecodingError as error:
        raise file.damaged(error) from None
    return _Recording(opened.rate, opened.channels, opened.length, blocks)


def predecode(path: Path, results: Results) -> None:
    head = head_of(path, kinds.HEAD_BYTES)
    kind = kinds.identify(head, path)
    if kind is None or not kind.is_recording:
        return
    try:
        file = RecordingFile(path, head, kind)
    except AssetError as error:
        results.store_refusal(_key(path), error)
    else:
        results.store(_key(file.source), lambda: _decode(file))


def install(results: Results) -> None:
    @cache
    def recording_of(source: Path | bytes) -> _Recording:
        recording: _Recording = results.load(_key(source), source if isinstance(source, Path) else Path())
        return recording

    def look_up(source: Path | bytes) -> Decoder:
        return _BlockDecoder(recording_of(source))

    decoder.open_decoder = look_up
