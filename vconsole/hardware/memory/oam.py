"""OAM: the table of sprites, and the shadow copy that a game fills and sends by DMA."""

from __future__ import annotations

from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from vconsole.hardware.profiles.profile import Profile
from vconsole.hardware.record.oam_entry import BLANK_ENTRY, ENTRY, FIELD_HELP, field_bytes
from vconsole.hardware.timing.arbiter import Arbiter
from vconsole.hardware.timing.video_state import VideoState


class Oam:
    """`console.oam`. Indexing reads the live table."""

    def __init__(self, profile: Profile, state: VideoState, arbiter: Arbiter) -> None:
        self._profile = profile
        self._state = state
        self._arbiter = arbiter
        self._sent: bytes | bytearray | None = b""
        """What `send` has put in the shadow, for as long as nobody has asked for the shadow itself."""

    @property
    def data(self) -> bytes:
        """The live entries up to the last one in use."""
        if self._state.translator:
            self._state.translator.translate_sprites()
        return self._state.oam

    @cached_property
    def shadow_bytes(self) -> bytearray:
        """The memory behind `shadow`. It is made on first use, since an expanded console's is 8 MiB."""
        shadow = bytearray(padded(bytes(self._sent or b""), len(self)))
        self._sent = None
        return shadow

    @cached_property
    def shadow(self) -> NDArray[np.void]:
        """The game's own copy, a structured array. It is ordinary RAM: filling it is free."""
        return np.frombuffer(self.shadow_bytes, ENTRY)

    def __len__(self) -> int:
        return self._profile.oam_entries

    def __getitem__(self, where: Any) -> Any:
        return np.frombuffer(padded(self.data, len(self)), ENTRY)[where]

    def set(self, index: int, **fields: Any) -> None:
        """Fill in some fields of a shadow entry, and enable it unless told otherwise."""
        self._check_index(index)
        _assign_fields(self.shadow[index], {"enabled": 1, **fields})

    def dma(self, count: int | None = None, *, timed: bool = True) -> None:
        """Send the shadow to OAM. With a `count`, the entries from there on become unused."""
        if count is None:
            count = len(field_bytes(self.shadow_bytes, "enabled").rstrip(b"\0"))
        elif not 0 <= count <= self._profile.oam_entries:
            raise self._no_such_entry(count - 1)
        self._replace_by_dma(memoryview(self.shadow_bytes)[: count * ENTRY.itemsize].tobytes(), timed)

    def send(self, table: bytes) -> None:
        """Put whole entries at the start of the shadow and send just those. It copies less than `dma`."""
        if type(table) is not bytes or len(table) % ENTRY.itemsize:
            raise ValueError(f"send takes bytes, {ENTRY.itemsize} for each entry: write entries.tobytes()")
        if len(table) > len(self) * ENTRY.itemsize:
            raise self._no_such_entry(len(table) // ENTRY.itemsize - 1)
        if self._sent is None:
            memoryview(self.shadow_bytes)[: len(table)] = table
        elif len(table) >= len(self._sent):
            self._sent = table
        else:
            if isinstance(self._sent, bytes):
                self._sent = bytearray(self._sent)
            self._sent[: len(table)] = table
        self._replace_by_dma(table, timed=True)

    def write(self, index: int, *, timed: bool = True, **fields: Any) -> None:
        """Change fields of a live entry over the bus, an access for each."""
        self._check_index(index)
        # Trying the fields on a spare entry refuses a bad one before any time has passed.
        _assign_fields(np.zeros(1, ENTRY)[0], fields)
        changes = list(fields.items())

        def store(start: int, stop: int) -> None:
            data = bytearray(padded(self.data, index + 1))
            _assign_fields(np.frombuffer(data, ENTRY)[index], dict(changes[start:stop]))
            self._state.oam = bytes(data)

        self._arbiter.copy("oam", index * ENTRY.itemsize, len(changes), 1, store, timed)

    def read_byte(self, offset: int) -> int:
        """A byte of the live table."""
        return self.data[offset] if offset < len(self.data) else BLANK_ENTRY[offset % ENTRY.itemsize]

    def write_byte(self, offset: int, value: int, timed: bool) -> None:
        """Store a byte of the live table."""

        def store(start: int, stop: int) -> None:
            data = bytearray(padded(self.data, offset // ENTRY.itemsize + 1))
            data[offset] = value
            self._state.oam = bytes(data)

        self._arbiter.copy("oam", offset, 1, 1, store, timed)

    def _replace_by_dma(self, table: bytes, timed: bool) -> None:
        def store() -> None:
            self._state.oam = table

        self._arbiter.oam_dma(store, timed)

    def _check_index(self, index: int) -> None:
        if not 0 <= index < self._profile.oam_entries:
            raise self._no_such_entry(index)

    def _no_such_entry(self, index: int) -> IndexError:
        return IndexError(f"{self._profile.label} OAM has entries 0..{len(self) - 1}, not {index}")


def padded(table: bytes, entries: int) -> bytes:
    """An OAM table, with unused entries added until it has at least `entries`."""
    return table + BLANK_ENTRY * (entries - len(table) // ENTRY.itemsize)


def _assign_fields(entry: np.void, fields: dict[str, Any]) -> None:
    for name, value in fields.items():
        if name not in FIELD_HELP:
            raise TypeError(f"an OAM entry has no field {name!r}: its fields are {', '.join(FIELD_HELP)}")
        try:
            entry[name] = value
        except (OverflowError, TypeError, ValueError) as error:
            raise ValueError(f"the OAM field {name} ({ENTRY[name]}) cannot hold {value!r}") from error
