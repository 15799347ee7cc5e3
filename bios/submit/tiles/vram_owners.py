"""Who holds each part of VRAM, for the debugger."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from functools import cached_property
from typing import Any

from bios.submit.tiles.layout import Unit
from bios.submit.tiles.slots import TileSlots
from vconsole.hardware.api import Profile


class VramOwners(Sequence[tuple[int, int, str]]):
    """(start, end, owner) in bytes. Scrolling keeps changing them, so they are worked out when asked for."""

    def __init__(
        self, profile: Profile, units: list[Unit], families: Mapping[str, Collection[bytes]], tiles: TileSlots
    ) -> None:
        self._profile = profile
        self._tiles = {owner: list(map(tiles.__getitem__, held)) for owner, held in families.items()}
        self._maps = [(unit.base, unit.size, [piece.source.owner for piece in unit.pieces]) for unit in units]

    def __len__(self) -> int:
        return len(self._ranges)

    def __getitem__(self, index: Any) -> Any:
        return self._ranges[index]

    @cached_property
    def _ranges(self) -> list[tuple[int, int, str]]:
        ranges: list[tuple[int, int, str]] = []
        profile, size = self._profile, self._profile.tile_formats[0].size
        users = {number: owner for owner, slots in self._tiles.items() for number, _ in slots}
        for number, user in sorted(users.items()):
            start, name = number * size, f"tiles of {user}"
            if ranges and ranges[-1][1:] == (start, name):
                start = ranges.pop()[0]
            ranges.append((start, (number + 1) * size, name))
        for base, map_size, owners in self._maps:
            name = "map of " + " and ".join(dict.fromkeys(owners))
            for start, length in profile.map_format.runs(*profile.map_sizes[map_size]):
                ranges.append((base + start, base + start + length, name))
        return ranges
