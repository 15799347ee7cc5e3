"""One storey of a sprite path's stack: the base route, or an interrupt."""

from __future__ import annotations

from bios.geometry.primitives import Vec2
from bios.motion.curve import Pair
from bios.motion.paths.nodes import ResumePolicy
from bios.motion.paths.route import Held, Route
from bios.motion.timing import PlaybackMode


class Level:
    """A route with its own clock and drift. While suspended it keeps its pose, ready to show again."""

    def __init__(self, route: Route, mode: PlaybackMode, resume: ResumePolicy, below: Level | None) -> None:
        self.route = route
        self.mode = mode
        self.resume = resume
        self.below = below
        self.depth: int = 0 if below is None else below.depth + 1
        # A path writes these sprite fields for as long as any node on the stack uses them.
        self.mirrors: bool = route.mirrors or (below is not None and below.mirrors)
        self.transforms: bool = route.transforms or (below is not None and below.transforms)
        self.elapsed = 0
        self.drift: Pair = (0.0, 0.0)
        self.pose = route.pose(0, mode)

    @property
    def position(self) -> Vec2:
        x, y = self.pose[0]
        return Vec2(x + self.drift[0], y + self.drift[1])

    @property
    def held(self) -> Held:
        return self.pose[1], self.pose[4]

    @property
    def finished(self) -> bool:
        return self.pose[7]

    @property
    def index(self) -> int:
        return self.pose[8]

    def hand_down(self, below: Level) -> Level:
        """End this interrupt where it stands."""
        if self.resume is ResumePolicy.CONTINUE:
            below.drift = (self.position - below.position) + below.drift
        return below
