"""How much longer than its minimum a Game Boy line takes to draw (Pan Docs, Rendering)."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from vconsole.hardware.ppu.renderer import Renderer
from vconsole.hardware.profiles.profile import Profile
from vconsole.hardware.record.frame import Latch

_WINDOW_DOTS = 6
_OBJECT_DOTS = 6
_EDGE_OBJECT_DOTS = 11


def penalty_dots(scroll_x: int, window_left: int | None, objects: list[int]) -> int:
    """The extra dots for a line. `objects` holds the left edge of each 8 px object that is fetched."""
    dots = scroll_x % 8 + (0 if window_left is None else _WINDOW_DOTS)
    tiles_seen = set()
    for left in sorted(objects):
        if left == -8:
            dots += _EDGE_OBJECT_DOTS
            continue
        in_window = window_left is not None and left >= window_left
        tile, column = divmod(left - (window_left or 0) if in_window else left + scroll_x, 8)
        dots += _OBJECT_DOTS
        if (in_window, tile) not in tiles_seen:
            tiles_seen.add((in_window, tile))
            dots += max(0, 5 - column)
    return dots


def objects_by_line(profile: Profile, boxes: Iterable[Sequence[int]]) -> dict[int, list[int]]:
    """For `penalty_dots`: the objects that each line fetches, from the sprites' boxes in OAM order."""
    most = profile.sprites_per_line or 0
    found: dict[int, list[int]] = {}
    for left, top, right, bottom in boxes if most else ():
        columns = range(left, right, 8)[:most]  # A wide sprite is several objects.
        for line in range(max(top, 0), min(bottom, profile.height)):
            found.setdefault(line, []).extend(columns)
    return {line: [x for x in lefts[:most] if -8 <= x < profile.width] for line, lefts in found.items()}


class DrawPenalties:
    """Works out the penalty of the line that the beam is on, only when someone asks."""

    def __init__(self, renderer: Renderer) -> None:
        self._renderer, self._slots = renderer, renderer.layout.slots
        self._answer = (-1, -1, 0)
        self._window_search = (-1, 0, False)
        self._objects_of: tuple[bytes, bytes] = (b"", b"")
        self._objects: dict[int, list[int]] = {}

    def on_line(self, frame: int, latches: Sequence[Latch], line: int) -> int:
        """Call once the line's drawing has begun."""
        if self._answer[:2] != (frame, line):
            latch = latches[-1]
            dots = 0
            if latch.word(self._slots["DISPLAY"], line) & 1:
                scroll_x = latch.word(self._slots["BG0_X"], line)
                dots = penalty_dots(
                    scroll_x, self._window_left(frame, latches, line), self._objects_on(latch, line)
                )
            self._answer = frame, line, dots
        return self._answer[2]

    def _window_left(self, frame: int, latches: Sequence[Latch], line: int) -> int | None:
        slots, latch = self._slots, latches[-1]
        if "WIN_CONTROL" not in slots or not latch.word(slots["WIN_CONTROL"], line) & 1:
            return None
        searched, start, armed = self._window_search
        if searched != frame:
            start, armed = 0, False
        for earlier in range(start, 0 if armed else line + 1):
            state = next(state for state in reversed(latches) if state.line <= earlier)
            armed = armed or max(state.word(slots["WIN_Y"], earlier), 0) == earlier
        self._window_search = frame, line + 1, armed
        left = latch.word(slots["WIN_X"], line)
        return left if armed and left < self._renderer.profile.width else None

    def _objects_on(self, latch: Latch, line: int) -> list[int]:
        profile, renderer = self._renderer.profile, self._renderer
        if profile.sprites_per_line is None or not latch.oam:
            return []
        registers = latch.registers_on(line)
        key = latch.oam, registers[: renderer.layout.band_bytes]
        if key != self._objects_of:
            boxes = renderer.boxes(latch.oam, registers, renderer.plan(registers))
            self._objects_of, self._objects = key, objects_by_line(profile, boxes.tolist())
        return self._objects.get(line, [])
