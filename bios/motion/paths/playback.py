"""One entry of a sprite path's stack: the base route, or an interrupt."""

from __future__ import annotations

from copy import copy

from bios.geometry.primitives import Vec2
from bios.motion.curve import Pair
from bios.motion.paths.nodes import ResumePolicy
from bios.motion.paths.route import Bearing, Pose, Route
from bios.motion.timing import PlaybackMode


class Playback:
    """A route with its own clock and drift. While suspended it keeps its pose, ready to show again."""

    def __init__(
        self, route: Route, mode: PlaybackMode, resume: ResumePolicy, below: Playback | None
    ) -> None:
        self.route = route
        self.mode = mode
        self.resume = resume
        self.below = below
        self.depth: int = 0 if below is None else below.depth + 1
        # A path writes these sprite fields for as long as any node on the stack uses them.
        self.mirrors: bool = route.mirrors or (below is not None and below.mirrors)
        self.transforms: bool = route.transforms or (below is not None and below.transforms)
        self.elapsed = 0
        # How far interrupts have left the sprite from where the route itself would put it.
        self.drift: Pair = (0.0, 0.0)
        self.pose = Pose()
        route.write_pose(self.pose, 0, mode)

    def clone(self) -> Playback:
        """A copy that plays on by itself. It still shares the entry below."""
        twin = copy(self)
        twin.pose = copy(self.pose)
        return twin

    @property
    def position(self) -> Vec2:
        x, y = self.pose.position
        return Vec2(x + self.drift[0], y + self.drift[1])

    @property
    def bearing(self) -> Bearing:
        return Bearing(self.pose.facing, self.pose.flip_x)

    @property
    def finished(self) -> bool:
        return self.pose.finished

    @property
    def index(self) -> int:
        return self.pose.node_index

    def resume_below(self, below: Playback) -> Playback:
        """End this interrupt where it stands, and return the entry that plays next."""
        if self.resume is ResumePolicy.CONTINUE:
            below.drift = (self.position - below.position) + below.drift
        return below
