"""How much longer than its minimum a Game Boy line takes to draw (Pan Docs, Rendering)."""

from __future__ import annotations

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Sequence
from operator import attrgetter

import numpy as np

from vconsole.hardware.ppu.bands import BandCutter
from vconsole.hardware.ppu.line_limits import SpriteEvaluation, clip_boxes, has_line_limits
from vconsole.hardware.profiles.profile import Profile
from vconsole.hardware.record.frame import Latch
from vconsole.hardware.register_map.layout import layout_of

_WINDOW_DOTS = 6
_OBJECT_DOTS = 6
_EDGE_OBJECT_DOTS = 11
_OBJECT_WIDTH = 8
_first_line_of = attrgetter("line")


def penalty_dots(scroll_x: int, window_left: int | None, objects: Sequence[int]) -> int:
    """The extra dots for a line. `objects` holds the left edge of each 8 px object that is fetched."""
    dots = scroll_x % 8 + (0 if window_left is None else _WINDOW_DOTS)
    tiles_seen = set()
    for left in sorted(objects):
        if left == -_OBJECT_WIDTH:
            dots += _EDGE_OBJECT_DOTS
            continue
        in_window = window_left is not None and left >= window_left
        tile, column = divmod(left - (window_left or 0) if in_window else left + scroll_x, 8)
        dots += _OBJECT_DOTS
        if (in_window, tile) not in tiles_seen:
            tiles_seen.add((in_window, tile))
            dots += max(0, 5 - column)
    return dots


def fetched_objects(sprites: SpriteEvaluation) -> dict[int, list[int]]:
    """By line, the left edges of the objects that it fetches. A wide sprite is several objects."""
    profile = sprites.profile
    objects: dict[int, list[int]] = defaultdict(list)
    if not (sprites.oam and has_line_limits(profile)):
        return objects
    # An object just off the left edge is fetched too, so the limits are asked about a wider screen.
    margin = _OBJECT_WIDTH
    width = profile.width + margin
    boxes = sprites.boxes + np.array([margin, 0, margin, 0], np.int32)
    clips = clip_boxes(profile, boxes, sprites.first_entry, width)
    for entry, (left, top, right, bottom) in enumerate(boxes.tolist()):
        first_column = max(left, left % _OBJECT_WIDTH)
        columns = range(first_column - margin, min(right, width) - margin, _OBJECT_WIDTH)
        for line in range(max(top, 0), min(bottom, profile.height)):
            stop = width if clips is None else clips.item(entry, line)
            objects[line] += columns if stop == width else [x for x in columns if x + margin < stop]
    return objects


class DrawPenalties:
    """Plans a frame's lines as the beam reaches them, and only when someone asks how long one takes."""

    def __init__(self, profile: Profile) -> None:
        layout = layout_of(profile)
        self._scroll_slot = layout.slots["BG0_X"]
        self._cutter = BandCutter(layout)
        self._frame = -1
        self._lines_planned = 0
        self._dots = 0
        self._sprites: SpriteEvaluation | None = None
        self._objects: dict[int, list[int]] = {}
        self._window_left: int | None = None
        self.steady_until = 0
        """While the state stays the same, the lines before this one are like the last that was planned."""

    def on_line(self, frame: int, latches: Sequence[Latch], line: int) -> int:
        """The extra dots of a line whose drawing has begun. Ask about a frame's lines from the top down."""
        if frame != self._frame:
            self._frame = frame
            self._lines_planned = 0
            self._cutter.start_frame()
        if line >= self._lines_planned:
            self._dots = self._dots_on(self._plan_through(latches, line), line)
        return self._dots

    def on_steady_line(self, line: int, scroll_x: int) -> int:
        """The extra dots of a later line than the last that was planned, before `steady_until`."""
        objects = self._objects.get(line)
        if objects is None and self._window_left is None:
            return scroll_x % 8
        return penalty_dots(scroll_x, self._window_left, objects or ())

    def _plan_through(self, latches: Sequence[Latch], line: int) -> Latch:
        """Returns the latch that `line` is drawn from."""
        while True:
            following = bisect_right(latches, self._lines_planned, key=_first_line_of)
            latch = latches[following - 1]
            end = min(latches[following].line, line + 1) if following < len(latches) else line + 1
            self._cutter.add_lines(latch, self._lines_planned, end)
            self._lines_planned = end
            if end > line:
                return latch

    def _dots_on(self, latch: Latch, line: int) -> int:
        band = self._cutter.bands[-1]
        self.steady_until = 0
        if not band.composition.display_on:
            return 0
        self.steady_until = self._cutter.next_possible_cut()
        self._window_left = band.window_left
        if band.sprites is not self._sprites:
            self._sprites = band.sprites
            self._objects = fetched_objects(band.sprites)
        return penalty_dots(
            latch.word(self._scroll_slot, line), band.window_left, self._objects.get(line, ())
        )
