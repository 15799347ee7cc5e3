"""OAM: the table of sprites, and the shadow copy that a game fills and sends by DMA."""

from __future__ import annotations

from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from vconsole.hardware.profiles.profile import Profile
from vconsole.hardware.record.oam_entry import BLANK_ENTRY, ENTRY, FIELD_HELP, field_bytes
from vconsole.hardware.timing.arbiter import Arbiter


class Oam:
    """`console.oam`. Indexing reads the live table."""

    def __init__(self, profile: Profile, arbiter: Arbiter) -> None:
        self._profile, self._arbiter = profile, arbiter
        self.data = b""
        """The live entries up to the last one in use. Replaced, never changed: records hold it."""

    @cached_property
    def shadow_bytes(self) -> bytearray:
        """The memory behind `shadow`."""
        return bytearray(BLANK_ENTRY) * len(self)

    @cached_property
    def shadow(self) -> NDArray[np.void]:
        """The game's own copy, a structured array. It is ordinary RAM: filling it is free."""
        return np.frombuffer(self.shadow_bytes, ENTRY)

    def __len__(self) -> int:
        return self._profile.oam_entries

    def __getitem__(self, where: Any) -> Any:
        return np.frombuffer(self.data + BLANK_ENTRY * (len(self) - len(self.data) // ENTRY.itemsize), ENTRY)[
            where
        ]

    def set(self, index: int, **fields: Any) -> None:
        """Fill in some fields of a shadow entry, and enable it unless told otherwise."""
        self._check(index)
        _assign(self.shadow[index], {"enabled": 1, **fields})

    def dma(self, count: int | None = None, *, timed: bool = True) -> None:
        """Send the shadow to OAM. With a `count`, the entries from there on become unused."""
        if count is None:
            count = len(field_bytes(self.shadow_bytes, "enabled").rstrip(b"\0"))
        elif not 0 <= count <= self._profile.oam_entries:
            self._check(count - 1)
        data = memoryview(self.shadow_bytes)[: count * ENTRY.itemsize].tobytes()
        self._arbiter.oam_dma(lambda: setattr(self, "data", data), timed)

    def send(self, table: bytes) -> None:
        """Put whole entries at the start of the shadow and `dma` just those, with one copy fewer."""
        if type(table) is not bytes or len(table) % ENTRY.itemsize:
            raise ValueError(f"send takes bytes, {ENTRY.itemsize} for each entry: write entries.tobytes()")
        if len(table) > len(self.shadow_bytes):
            self._check(len(table) // ENTRY.itemsize - 1)
        memoryview(self.shadow_bytes)[: len(table)] = table
        self._arbiter.oam_dma(lambda: setattr(self, "data", table), True)

    def write(self, index: int, *, timed: bool = True, **fields: Any) -> None:
        """Change fields of a live entry over the bus, an access for each."""
        self._check(index)
        _assign(np.zeros(1, ENTRY)[0], fields)  # Refuses a bad field before any time passes.

        def move(start: int, stop: int) -> None:
            data = self._reaching(index)
            _assign(np.frombuffer(data, ENTRY)[index], dict(list(fields.items())[start:stop]))
            self.data = bytes(data)

        self._arbiter.copy("oam", index * ENTRY.itemsize, len(fields), 1, move, timed)

    def read_byte(self, offset: int) -> int:
        """A byte of the live table."""
        return self.data[offset] if offset < len(self.data) else BLANK_ENTRY[offset % ENTRY.itemsize]

    def write_byte(self, offset: int, value: int, timed: bool) -> None:
        """Store a byte of the live table."""

        def move(start: int, stop: int) -> None:
            data = self._reaching(offset // ENTRY.itemsize)
            data[offset] = value
            self.data = bytes(data)

        self._arbiter.copy("oam", offset, 1, 1, move, timed)

    def _reaching(self, index: int) -> bytearray:
        return bytearray(self.data) + BLANK_ENTRY * (index + 1 - len(self.data) // ENTRY.itemsize)

    def _check(self, index: int) -> None:
        if not 0 <= index < len(self):
            raise IndexError(f"{self._profile.label} OAM has entries 0..{len(self) - 1}, not {index}")


def _assign(entry: np.void, fields: dict[str, Any]) -> None:
    for name, value in fields.items():
        if name not in FIELD_HELP:
            raise TypeError(f"an OAM entry has no field {name!r}: its fields are {', '.join(FIELD_HELP)}")
        try:
            entry[name] = value
        except (OverflowError, TypeError, ValueError) as error:
            raise ValueError(f"the OAM field {name} ({ENTRY[name]}) cannot hold {value!r}") from error
