"""Frames picked from a sheet by row and cell, and the step from a rectangle to a sprite's art."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from bios.geometry.primitives import CELL, FrameSize, IntRect, round_up
from bios.motion import checks
from bios.motion.animation import Animation, AnimationFrame
from bios.motion.checks import Number
from bios.scene.atlas import Atlas
from bios.scene.crops import source_of_rect

Rect = tuple[int, int, int, int]


class RectArt(NamedTuple):
    """The fields of a sprite that show one rectangle of a sheet."""

    atlas: Any
    tile: int
    size: FrameSize


def art_of_rects(rects: Sequence[Rect], atlas: Any, sheet_width: int) -> list[RectArt]:
    """What shows each rectangle of a sheet that is `sheet_width` pixels wide."""
    width = checks.whole(sheet_width, "sheet_width")
    if width <= 0:
        raise ValueError(f"the sheet is {width} wide, and must be positive: give the picture's width")
    boxes = [IntRect(*rect) for rect in rects]
    for number, box in enumerate(boxes, 1):
        if box.width == 0 or box.height == 0:
            raise ValueError(f"frame {number}, {tuple(box)}, is empty: give it a width and a height")
        if box.x + box.width > width:
            raise ValueError(
                f"frame {number}, {tuple(box)}, runs past the right edge of a sheet {width} wide"
            )
    is_whole_tiles = not any(side % CELL for box in boxes for side in box)
    if isinstance(atlas, Atlas) and not (is_whole_tiles and width == atlas.width):
        return [RectArt(*source_of_rect(atlas, box), FrameSize(box.width, box.height)) for box in boxes]
    if not is_whole_tiles:
        raise ValueError(f"frames that are not multiples of 8 are cut from an Atlas, not from {atlas!r}")
    # Whole tiles of a sheet that is as wide as the atlas are counted off in the atlas itself.
    columns = round_up(width) // CELL
    return [RectArt(atlas, y // CELL * columns + x // CELL, FrameSize(w, h)) for x, y, w, h in boxes]


def frames_of_rects(
    rects: Sequence[Rect], atlas: Any, sheet_width: int, seconds: Number, palette: Any
) -> list[AnimationFrame]:
    return [
        AnimationFrame(seconds, atlas=art.atlas, tile=art.tile, size=art.size, palette=palette)
        for art in art_of_rects(rects, atlas, sheet_width)
    ]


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
        if isinstance(atlas, Atlas) and self._measures(atlas):
            padded = ClipSheet(self.sheet_size, [round_up(side) for side in self.frame_size], pause)
            frames = padded.clip(row, cell, count, atlas=atlas, palette=palette)
            return Animation([replace(frame, size=FrameSize(*self.frame_size)) for frame in frames])
        rects = self.rects(row, cell, count)
        return Animation(frames_of_rects(rects, atlas, self.sheet_size[0], pause / 1000, palette))

    def _measures(self, atlas: Atlas) -> bool:
        """Whether the sizes are those of a loaded atlas and of frames that it holds padded."""
        is_padded = self.frame_size == atlas._frame_size and any(side % CELL for side in self.frame_size)
        return is_padded and self.sheet_size == (atlas.width, atlas.height)
