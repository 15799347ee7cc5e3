"""Who holds each part of VRAM, for the debugger."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from typing import Any

from bios.submit.tiles.layout import LayerLayout
from bios.submit.tiles.slots import PatternsByOwner, TileSlots
from vconsole.hardware.api import Profile


class VramOwners(Sequence[tuple[int, int, str]]):
    """(start, end, owner) in bytes. Scrolling keeps changing them, so they are worked out when asked for."""

    def __init__(
        self, profile: Profile, layout: LayerLayout, patterns: PatternsByOwner, tiles: TileSlots
    ) -> None:
        self._profile = profile
        self._layout = layout
        # Rewind keeps thousands of these, so they hold plain lists and not the frame's dictionaries.
        self._tiles = {owner: list(map(tiles.__getitem__, held)) for owner, held in patterns.items()}

    def __len__(self) -> int:
        return len(self._ranges)

    def __getitem__(self, index: Any) -> Any:
        return self._ranges[index]

    @cached_property
    def _ranges(self) -> list[tuple[int, int, str]]:
        return self._tile_ranges() + self._map_ranges()

    def _tile_ranges(self) -> list[tuple[int, int, str]]:
        size = self._profile.tile_formats[0].size
        owners = {tile.number: owner for owner, tiles in self._tiles.items() for tile in tiles}
        ranges: list[tuple[int, int, str]] = []
        for number, owner in sorted(owners.items()):
            start = number * size
            name = f"tiles of {owner}"
            if ranges and ranges[-1][1:] == (start, name):
                start, _, _ = ranges.pop()
            ranges.append((start, (number + 1) * size, name))
        return ranges

    def _map_ranges(self) -> list[tuple[int, int, str]]:
        ranges = []
        for hardware in self._layout.hardware_layers:
            name = "map of " + " and ".join({part.geometry.owner: None for part in hardware.slices})
            for offset, length in self._profile.map_format.runs(*self._profile.map_sizes[hardware.map_size]):
                start = hardware.map_base + offset
                ranges.append((start, start + length, name))
        return ranges
