"""A folder of what decoders returned, found by the content of the file that they were given."""

import hashlib
import pickle
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

from bios.files.reading import AssetError


class _Refusal(NamedTuple):
    """An AssetError without its file, whose path differs in the page."""

    cause: str
    remedy: str


def content_key(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:32]


def head_of(path: Path, size: int) -> bytes:
    with open(path, "rb") as stream:
        return stream.read(size)


class Results:
    """They are pickled. That is safe, since they come from the same export as the game's own code."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def store(self, key: str, decode: Callable[[], object]) -> None:
        """Keep what `decode` returns. If it refuses the file, the page will refuse it in the same words."""
        try:
            self._write(key, decode())
        except AssetError as error:
            self.store_refusal(key, error)

    def store_refusal(self, key: str, error: AssetError) -> None:
        self._write(key, _Refusal(error.cause, error.remedy))

    def _write(self, key: str, result: object) -> None:
        (self._folder / key).write_bytes(zlib.compress(pickle.dumps(result, protocol=5)))

    def load(self, key: str, path: Path) -> Any:
        try:
            result = pickle.loads(zlib.decompress((self._folder / key).read_bytes()))
        except FileNotFoundError:
            cause = "it was not decoded when the game was exported, and a web page cannot decode it"
            raise AssetError(path, cause, "keep the finished file in the game's folder") from None
        if isinstance(result, _Refusal):
            raise AssetError(path, result.cause, result.remedy)
        return result
