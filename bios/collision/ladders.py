"""When a body holds a ladder, and how far it may climb. A body is at a ladder if its middle is in line."""

from __future__ import annotations

from typing import NamedTuple

from bios.collision.obstacles import Obstacles, common, is_set
from bios.collision.trapezoids import TOUCH
from bios.geometry.body import Body


class Ladder(NamedTuple):
    top: float
    bottom: float

    def is_beside(self, body: Body) -> bool:
        """Whether a body can hang on it. One that stands on its top cannot."""
        return body.bottom > self.top + TOUCH

    def goes_on_below(self, body: Body) -> bool:
        return body.bottom < self.bottom - TOUCH

    def is_held(self, body: Body, climb: float) -> bool:
        """Whether a body takes hold of it or keeps hold, when it wants to go `climb` pixels down."""
        if climb > 0 and self.goes_on_below(body):
            return True
        return self.is_beside(body) and (body.climbing or climb < 0)

    def limit(self, body: Body, climb: float) -> float:
        """Stop the feet at either end, so that they land on whatever is there."""
        if climb > 0 and self.goes_on_below(body):
            return min(climb, self.bottom - body.bottom)
        return max(climb, self.top - body.bottom)


def ladder_at(obstacles: Obstacles, body: Body) -> Ladder | None:
    """The ladder that a body overlaps or stands on. Of two, it is the upper one."""
    ladders, rows = obstacles.ladders, obstacles.rows
    if ladders is None:
        return None
    column = obstacles.columns.cell(body.x + body.width / 2)
    for row in common(rows.covered(body.y, body.bottom + 3 * TOUCH), range(rows.length)):
        if is_set(ladders, column, row):
            first = last = row
            while is_set(ladders, column, first - 1):
                first -= 1
            while is_set(ladders, column, last + 1):
                last += 1
            return Ladder(rows.edge(first), rows.edge(last + 1))
    return None


def update_hold(obstacles: Obstacles, body: Body) -> None:
    """After a move: a climb ends off the ladder, at its top, or on the ground at its foot."""
    ladder = ladder_at(obstacles, body)
    body.on_ladder = ladder is not None
    if ladder is None or not ladder.is_beside(body) or (body.on_ground and not ladder.goes_on_below(body)):
        body.climbing = False
