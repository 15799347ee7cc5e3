"""The cursor that moves, turns, scales and animates a sprite along a route, with a stack of detours."""

from __future__ import annotations

from collections.abc import Iterable
from copy import copy
from typing import TYPE_CHECKING

from bios.geometry.primitives import Vec2
from bios.geometry.transform import IDENTITY, Transform
from bios.motion import checks
from bios.motion.animation import AnimationFrame, show_frame
from bios.motion.checks import Number, Point
from bios.motion.cursor import check_advance
from bios.motion.curve import Pair
from bios.motion.paths.level import Level
from bios.motion.paths.nodes import ResumePolicy, SpritePathNode, SpritePathSample, check_nodes
from bios.motion.paths.route import NOTHING_HELD, UNIT_SCALE, Held, Route
from bios.motion.timing import (
    LOOP,
    ONCE,
    Cadence,
    PlaybackMode,
    check_mode,
    lround,
    period_of,
    settle_profile,
    to_ticks,
)
from bios.motion.views import route_view, watch

if TYPE_CHECKING:
    from bios.scene.sprite import Sprite
    from vconsole.hardware.api import RouteView


class SpritePath:
    """Plays nodes one after another, each leaving from where the last one ended.

    The route is baked on first use. After that, new `nodes`, `start` or `profile` wait for a restart.
    """

    def __init__(
        self, nodes: Iterable[SpritePathNode] = (), start: Point = (0, 0), *, profile: Cadence | None = None
    ) -> None:
        self.nodes = nodes
        self.start = start
        self.profile = profile
        self.playing = True
        self._mode = LOOP
        self._top: Level | None = None
        self._applied_to: str | None = None
        watch(self)

    def __copy__(self) -> SpritePath:
        """A path in the same state that plays on by itself, for looking ahead."""
        twin = object.__new__(type(self))
        twin.__dict__.update(self.__dict__, _nodes=list(self._nodes), _top=copy(self._top))
        level = twin._top
        while level is not None:
            level.below = copy(level.below)
            level = level.below
        return twin

    @property
    def nodes(self) -> list[SpritePathNode]:
        """The base route, as a list. Once the path is in use, changes wait for a restart."""
        return self._nodes

    @nodes.setter
    def nodes(self, nodes: Iterable[SpritePathNode]) -> None:
        self._nodes = list(check_nodes(nodes))

    @property
    def start(self) -> Vec2:
        """Where the first node leaves from."""
        return self._start

    @start.setter
    def start(self, start: Point) -> None:
        self._start = checks.point(start, "start")

    @property
    def profile(self) -> Cadence:
        """The profile whose frames this path counts."""
        return self._profile

    @profile.setter
    def profile(self, profile: Cadence | None) -> None:
        self._profile = settle_profile(profile)

    def advance(self, mode: PlaybackMode = LOOP, delta_ticks: int = 1) -> None:
        """Add ticks, unless paused. `mode` governs the base route; each interrupt keeps its own."""
        if type(mode) is not PlaybackMode or type(delta_ticks) is not int or delta_ticks < 0:
            delta_ticks = check_advance(mode, delta_ticks)
        level = self._top or self._level()
        self._mode = mode
        if self.playing:
            level.elapsed += delta_ticks
        while level.below is not None:
            end = level.route.finishing_tick(level.mode)
            if end is None or level.elapsed < end:
                level.pose = level.route.pose(level.elapsed, level.mode)
                return
            level.pose = level.route.pose(end, level.mode)
            level.below.elapsed += level.elapsed - end
            level = self._top = level.hand_down(level.below)
        level.mode = mode
        level.pose = level.route.pose(level.elapsed, mode)

    def interrupt(
        self,
        nodes: Iterable[SpritePathNode],
        mode: PlaybackMode = ONCE,
        resume: ResumePolicy = ResumePolicy.CONTINUE,
    ) -> None:
        """Suspend what is playing and set off on a detour from here. It pops by itself when it finishes."""
        nodes = check_nodes(nodes)
        if isinstance(mode, ResumePolicy):
            raise TypeError(f"the second argument of interrupt is a PlaybackMode: write resume={mode}")
        check_mode(mode)
        checks.instance(resume, ResumePolicy, "resume", "ResumePolicy.RETURN")
        below = self._level()
        self._top = Level(Route(nodes, below.position, below.route.period, below.held), mode, resume, below)
        if self.finished:
            self.pop_interrupt()

    def pop_interrupt(self) -> None:
        """End the top interrupt now, if there is one."""
        level = self._level()
        if level.below is not None:
            self._top = level.hand_down(level.below)

    def play(self) -> None:
        """Let `advance` add ticks again."""
        self.playing = True

    def pause(self) -> None:
        """Hold the clock where it is."""
        self.playing = False

    def stop(self) -> None:
        """As `restart`, but paused."""
        self.restart()
        self.playing = False

    def restart(self) -> None:
        """Drop interrupts and drift, bake `nodes` again, and play from the start."""
        self._top = self._bake(NOTHING_HELD if self._top is None else self._top.held)
        self.playing = True

    def seek(self, seconds: Number) -> None:
        """Set the clock of the top of the stack. A finished interrupt pops on the next `advance`."""
        self.elapsed_ticks = to_ticks(checks.amount(seconds, "seconds"), self._level().route.period)

    def apply_to(self, sprite: Sprite) -> None:
        """Write the position, and the art, mirror and transform if the nodes use them."""
        level = self._top or self._level()
        (x, y), _, rotation, scale, flip_x, frame, _, _, index = level.pose
        sprite.x = lround(x + level.drift[0])
        sprite.y = lround(y + level.drift[1])
        self._applied_to = getattr(sprite, "key", None)
        if frame is not None:
            show_frame(frame, sprite)
        if level.mirrors:
            sprite.flip_x = flip_x
        if level.transforms:
            if rotation == 0 and scale == UNIT_SCALE:
                sprite.transform = IDENTITY
            else:
                sprite.transform = _transform(sprite, level.route.legs[index].node.pivot, rotation, scale)

    def debug_view(self) -> RouteView:
        """Internal: the route as the debugger draws it. Looking does not bake it."""
        return route_view(self._top or self._bake(NOTHING_HELD), self.playing, self._applied_to)

    @property
    def elapsed_ticks(self) -> int:
        """The clock of the top of the stack. Setting it seeks, in ticks."""
        return self._level().elapsed

    @elapsed_ticks.setter
    def elapsed_ticks(self, ticks: int) -> None:
        level = self._level()
        level.elapsed = checks.count(ticks, "elapsed_ticks")
        if level.below is None:
            level.mode = self._mode
        level.pose = level.route.pose(level.elapsed, level.mode)

    @property
    def sample(self) -> SpritePathSample:
        """All the values below at once."""
        return SpritePathSample(
            self.position, self.facing, self.rotation_degrees, self.scale_value,
            self.flip_x, self.frame, self.distance, self.finished,
        )  # fmt: skip

    @property
    def position(self) -> Vec2:
        """Where the sprite is, unrounded."""
        return self._level().position

    @property
    def facing(self) -> Vec2:
        """The latest unit direction of travel."""
        return Vec2(*self._level().pose[1])

    @property
    def rotation_degrees(self) -> float:
        """The rotation track, plus the angle of travel under ROTATE_TO_FACING."""
        return self._level().pose[2]

    @property
    def scale_value(self) -> Vec2:
        """The scale track, as (x, y)."""
        return Vec2(*self._level().pose[3])

    @property
    def flip_x(self) -> bool:
        """Whether the art is mirrored, as FLIP_X last left it."""
        return self._level().pose[4]

    @property
    def frame(self) -> AnimationFrame | None:
        """The frame of the node's animation; None if it has none."""
        return self._level().pose[5]

    @property
    def distance(self) -> float:
        """How far along the current node's move the sprite is."""
        return self._level().pose[6]

    @property
    def finished(self) -> bool:
        """Whether the movement is over. Tracks may play on."""
        return self._level().finished

    @property
    def current_node_index(self) -> int:
        """The place of `current_node` in its own list of nodes."""
        return self._level().index

    @property
    def current_node(self) -> SpritePathNode | None:
        """The node that is playing at the top of the stack; None if there are no nodes."""
        legs = self._level().route.legs
        return legs[self.current_node_index].node if legs else None

    @property
    def interrupted(self) -> bool:
        """Whether a detour is playing."""
        return self._level().below is not None

    @property
    def interrupt_depth(self) -> int:
        """How many detours are stacked on the base route."""
        return self._level().depth

    def _level(self) -> Level:
        if self._top is None:
            self._top = self._bake(NOTHING_HELD)
        return self._top

    def _bake(self, held: Held) -> Level:
        route = Route(check_nodes(self._nodes), self._start, period_of(self._profile), held)
        return Level(route, self._mode, ResumePolicy.CONTINUE, None)


def _transform(sprite: Sprite, pivot: Pair | None, degrees: float, scale: Pair) -> Transform:
    """Scale, then rotation, about a point of the art. A sprite measures its transform from its own pivot."""
    x, y = (sprite.size[0] / 2, sprite.size[1] / 2) if pivot is None else pivot
    x, y = x - sprite.pivot[0], y - sprite.pivot[1]
    turn = Transform.rotation(degrees)
    a, b, c, d = turn.m00 * scale[0], turn.m01 * scale[1], turn.m10 * scale[0], turn.m11 * scale[1]
    return Transform(a, b, x - (a * x + b * y), c, d, y - (c * x + d * y))
