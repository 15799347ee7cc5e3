"""Battery-backed RAM. The host decides whether it outlives the console."""

from collections.abc import Callable
from typing import overload

from vconsole.hardware.register_map.addresses import SRAM_BYTES


class Sram:
    """Bytes that are read and written by index or slice, and never change in number."""

    def __init__(self) -> None:
        self._data = bytearray(SRAM_BYTES)
        self.revision = 0
        """A count that rises whenever the contents change, so that the host knows when to save."""
        self.trace: Callable[[], None] | None = None
        """An open debugger sets this, to be told of each change."""

    def __len__(self) -> int:
        return SRAM_BYTES

    def __bytes__(self) -> bytes:
        return bytes(self._data)

    @overload
    def __getitem__(self, where: int) -> int: ...
    @overload
    def __getitem__(self, where: slice) -> bytes: ...
    def __getitem__(self, where: int | slice) -> int | bytes:
        return bytes(self._data[where]) if isinstance(where, slice) else self._data[where]

    def __setitem__(self, where: int | slice, value: int | bytes | bytearray) -> None:
        if isinstance(where, slice):
            if isinstance(value, int):
                raise TypeError("a slice of sram takes bytes, not a number")
            self._store(where, bytes(value))
        else:
            if isinstance(value, bytes | bytearray):
                raise TypeError("one place in sram takes a number 0..255; use a slice to store bytes")
            index = range(SRAM_BYTES)[where]
            self._store(slice(index, index + 1), bytes([value]))

    def _store(self, where: slice, data: bytes) -> None:
        length = len(range(SRAM_BYTES)[where])
        if len(data) != length:
            raise ValueError(
                f"{len(data)} bytes do not fill a slice of {length}: sram has a fixed {SRAM_BYTES} bytes"
            )
        if self._data[where] != data:
            self._data[where] = data
            self.revision += 1
            if self.trace is not None:
                self.trace()

    def load(self, data: bytes) -> None:
        """Replace the contents. Shorter data is followed by zeros."""
        self[:] = bytes(data).ljust(SRAM_BYTES, b"\0")

    def dump(self) -> bytes:
        """The whole contents."""
        return bytes(self)
