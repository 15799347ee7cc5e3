"""Frames picked from a sheet by row and cell, and the step from a rectangle to a tile number."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from bios.geometry.primitives import CELL, AssetDimensions, AssetSlot
from bios.motion import checks
from bios.motion.animation import Animation, AnimationFrame
from bios.motion.checks import Number

Rect = tuple[int, int, int, int]


def slots_of(rects: Sequence[Rect], sheet_width: int) -> list[AssetSlot]:
    """The `tile` and `size` that show each rectangle of a sheet."""
    width = checks.whole(sheet_width, "sheet_width")
    if width <= 0 or width % CELL:
        raise ValueError(f"the sheet is {width} wide, and must be a positive multiple of 8: use atlas.width")
    slots = []
    for number, rect in enumerate(rects, 1):
        x, y, w, h = rect
        if any(side % CELL for side in rect):
            raise ValueError(f"frame {number}, {rect}, is off the tile grid: use multiples of 8")
        if w == 0 or h == 0:
            raise ValueError(f"frame {number}, {rect}, is empty: give it a width and a height")
        if x + w > width:
            raise ValueError(f"frame {number}, {rect}, runs past the right edge of a sheet {width} wide")
        slots.append(AssetSlot(y // CELL * (width // CELL) + x // CELL, AssetDimensions(w, h)))
    return slots


@dataclass(frozen=True)
class ClipSheet:
    """A sheet cut into a grid of frames. Rows and cells count from 1."""

    sheet_size: Sequence[int]
    frame_size: Sequence[int]
    pause_ms: Number = 60

    def __post_init__(self) -> None:
        checks.store(
            self,
            sheet_size=checks.size(self.sheet_size, "sheet_size"),
            frame_size=checks.size(self.frame_size, "frame_size"),
            pause_ms=checks.amount(self.pause_ms, "pause_ms"),
        )

    def rects(self, row: int, cell: int, count: int) -> tuple[Rect, ...]:
        """`count` frames from a cell rightwards, going on at the start of the next row."""
        row = checks.whole(row, "row")
        cell = checks.whole(cell, "cell")
        count = checks.whole(count, "count")
        w, h = self.frame_size
        cells = self.sheet_size[0] // w
        rows = self.sheet_size[1] // h
        if not (1 <= row <= rows and 1 <= cell <= cells):
            raise ValueError(
                f"row {row}, cell {cell} is off the sheet, which has rows 1..{rows} and cells 1..{cells}"
            )
        first = (row - 1) * cells + cell - 1
        if not 1 <= count <= rows * cells - first:
            raise ValueError(
                f"a clip from row {row}, cell {cell} can have 1 to {rows * cells - first} frames, not {count}"
            )
        return tuple((index % cells * w, index // cells * h, w, h) for index in range(first, first + count))

    def clip(
        self,
        row: int,
        cell: int,
        count: int,
        *,
        atlas: Any,
        palette: Any = None,
        pause_ms: Number | None = None,
    ) -> Animation:
        """Those frames as an Animation, each lasting `pause_ms` (by default the sheet's)."""
        pause = self.pause_ms if pause_ms is None else checks.amount(pause_ms, "pause_ms")
        return Animation(
            [
                AnimationFrame(pause / 1000, atlas=atlas, tile=tile, size=size, palette=palette)
                for tile, size in slots_of(self.rects(row, cell, count), self.sheet_size[0])
            ]
        )
