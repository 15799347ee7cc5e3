"""OAM: the table of sprites, and the shadow copy that a game fills and sends by DMA."""

from __future__ import annotations

from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from vconsole.hardware.arbiter import Arbiter
from vconsole.hardware.ppu.kernels.interface import ENTRY
from vconsole.hardware.profile import Profile

FIELD_HELP = {
    "x": "where the origin lies in its plane",
    "y": "likewise",
    "width": "pixels; the low three bits are ignored",
    "height": "likewise",
    "tile": "the top-left cell of a sheet, or a tile in VRAM",
    "source": "a sheet in the atlas store; 0 draws from VRAM, where colour 0 is the hole",
    "palette": "which of the sprite palettes",
    "enabled": "0 leaves the entry unused",
    "flip_x": "mirror left to right, after the turn",
    "flip_y": "mirror top to bottom, after the turn",
    "turn": "quarter turns of the art, clockwise",
    "plane": "the sprite plane, 0..15",
    "priority": "0 goes behind priority cells, 1 behind every tile colour but 0, 2 behind nothing",
    "alpha": "opacity, 0..255",
    "blend": "a `BlendMode`",
    "effect": "the FX slot to run on it; 0 for none",
    "tag": "names it across frames, for interpolation; 0 never eases",
    "pivot": "the point of the quad that the transform turns about",
    "origin": "the point of the quad that lies at x, y",
    "transform": "a 3x3 matrix, row by row",
}


def _blank() -> bytes:
    entry = np.zeros(1, ENTRY)
    entry["width"], entry["height"], entry["alpha"], entry["transform"] = 8, 8, 255, np.eye(3).ravel()
    return entry.tobytes()


BLANK_ENTRY = _blank()
"""An unused entry: 8x8, opaque, untransformed."""


def field_bytes(oam: bytes | bytearray, name: str) -> bytes | bytearray:
    """A one-byte field of every entry. For a few entries this is far quicker than NumPy."""
    return oam[_OFFSETS[name] :: ENTRY.itemsize]


_OFFSETS = {name: int(field[1]) for name, field in (ENTRY.fields or {}).items()}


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
