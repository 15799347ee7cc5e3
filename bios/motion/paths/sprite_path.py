"""The cursor that moves, turns, scales and animates a sprite along a route, with a stack of detours."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, ClassVar

from bios.geometry.primitives import Vec2
from bios.geometry.transform import IDENTITY, Transform
from bios.motion import checks
from bios.motion.animation import AnimationFrame, show_frame
from bios.motion.checks import Number, Point
from bios.motion.cursor import check_advance
from bios.motion.curve import Pair
from bios.motion.paths.nodes import ResumePolicy, SpritePathNode, SpritePathSample, check_nodes
from bios.motion.paths.playback import Playback
from bios.motion.paths.route import NO_BEARING, UNIT_SCALE, Bearing, Route
from bios.motion.paths.views import route_view, watch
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

if TYPE_CHECKING:
    from bios.scene.sprite import Sprite
    from vconsole.hardware.api import RouteView


class SpritePath:
    """Plays nodes one after another, each leaving from where the last one ended.

    The route is baked when it first plays. After that, new `nodes`, `start` or `profile` wait for a restart.
    """

    #: The profile of those that are made without one. None stands for the running console's.
    default_timing: ClassVar[Cadence | None] = None

    def __init__(
        self, nodes: Iterable[SpritePathNode] = (), start: Point = (0, 0), *, profile: Cadence | None = None
    ) -> None:
        self.nodes = nodes
        self.start = start
        self.profile = profile
        self.playing = True
        self._mode = LOOP
        self._top: Playback | None = None
        self._preview: Playback | None = None
        self._previewed: object = None  # The nodes, start and profile that the preview was made from.
        self._applied_to: str | None = None
        watch(self)

    def __copy__(self) -> SpritePath:
        """A path in the same state that plays on by itself, for looking ahead."""
        twin = object.__new__(type(self))
        twin.__dict__.update(self.__dict__, _nodes=list(self._nodes), _top=self._top and self._top.clone())
        playback = twin._top
        while playback is not None and playback.below is not None:
            playback.below = playback.below.clone()
            playback = playback.below
        return twin

    @property
    def nodes(self) -> list[SpritePathNode]:
        """The base route, as a list. Once the path has played, changes wait for a restart."""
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
        self._profile = settle_profile(profile, self.default_timing)

    def advance(self, mode: PlaybackMode = LOOP, delta_ticks: int = 1) -> None:
        """Add ticks, unless paused. `mode` governs the base route; each interrupt keeps its own."""
        if type(mode) is not PlaybackMode or type(delta_ticks) is not int or delta_ticks < 0:
            delta_ticks = check_advance(mode, delta_ticks)
        playback = self._top or self._started()
        self._mode = mode
        if self.playing:
            playback.elapsed += delta_ticks
        while playback.below is not None:
            end = playback.route.finishing_tick(playback.mode)
            if end is None or playback.elapsed < end:
                playback.route.write_pose(playback.pose, playback.elapsed, playback.mode)
                return
            playback.route.write_pose(playback.pose, end, playback.mode)
            playback.below.elapsed += playback.elapsed - end
            playback = self._top = playback.resume_below(playback.below)
        playback.mode = mode
        playback.route.write_pose(playback.pose, playback.elapsed, mode)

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
        below = self._started()
        route = Route(nodes, below.position, below.route.period, below.bearing)
        self._top = Playback(route, mode, resume, below)
        if self.finished:
            self.pop_interrupt()

    def pop_interrupt(self) -> None:
        """End the top interrupt now, if there is one."""
        playback = self._current()
        if playback.below is not None:
            self._top = playback.resume_below(playback.below)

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
        self._top = self._bake(NO_BEARING if self._top is None else self._top.bearing)
        self.playing = True

    def seek(self, seconds: Number) -> None:
        """Set the clock of the top of the stack. A finished interrupt pops on the next `advance`."""
        self.elapsed_ticks = to_ticks(checks.amount(seconds, "seconds"), self._current().route.period)

    def apply_to(self, sprite: Sprite) -> None:
        """Write the position, and the art, mirror and transform if the nodes use them."""
        playback = self._top or self._current()
        pose = playback.pose
        x, y = pose.position
        drift_x, drift_y = playback.drift
        sprite.x = lround(x + drift_x)
        sprite.y = lround(y + drift_y)
        self._applied_to = getattr(sprite, "key", None)
        if pose.frame is not None:
            show_frame(pose.frame, sprite)
        if playback.mirrors:
            sprite.flip_x = pose.flip_x
        if playback.transforms:
            if pose.rotation == 0 and pose.scale == UNIT_SCALE:
                sprite.transform = IDENTITY
            else:
                pivot = playback.route.legs[pose.node_index].node.pivot
                sprite.transform = _transform(sprite, pivot, pose.rotation, pose.scale)

    def debug_view(self) -> RouteView:
        """Internal: the route as the debugger draws it. Looking does not bake it."""
        return route_view(self._current(), self.playing, self._applied_to)

    @property
    def elapsed_ticks(self) -> int:
        """The clock of the top of the stack. Setting it seeks, in ticks."""
        return self._current().elapsed

    @elapsed_ticks.setter
    def elapsed_ticks(self, ticks: int) -> None:
        playback = self._started()
        playback.elapsed = checks.count(ticks, "elapsed_ticks")
        if playback.below is None:
            playback.mode = self._mode
        playback.route.write_pose(playback.pose, playback.elapsed, playback.mode)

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
        return self._current().position

    @property
    def facing(self) -> Vec2:
        """The latest unit direction of travel."""
        return Vec2(*self._current().pose.facing)

    @property
    def rotation_degrees(self) -> float:
        """The rotation track, plus the angle of travel under ROTATE_TO_FACING."""
        return self._current().pose.rotation

    @property
    def scale_value(self) -> Vec2:
        """The scale track, as (x, y)."""
        return Vec2(*self._current().pose.scale)

    @property
    def flip_x(self) -> bool:
        """Whether the art is mirrored, as FLIP_X last left it."""
        return self._current().pose.flip_x

    @property
    def frame(self) -> AnimationFrame | None:
        """The frame of the node's animation; None if it has none."""
        return self._current().pose.frame

    @property
    def distance(self) -> float:
        """How far along the current node's move the sprite is."""
        return self._current().pose.distance

    @property
    def finished(self) -> bool:
        """Whether the movement is over. Tracks may play on."""
        return self._current().finished

    @property
    def current_node_index(self) -> int:
        """The place of `current_node` in its own list of nodes."""
        return self._current().index

    @property
    def current_node(self) -> SpritePathNode | None:
        """The node that is playing at the top of the stack; None if there are no nodes."""
        playback = self._top or self._current()
        legs = playback.route.legs
        return legs[playback.pose.node_index].node if legs else None

    @property
    def interrupted(self) -> bool:
        """Whether a detour is playing."""
        return self._current().below is not None

    @property
    def interrupt_depth(self) -> int:
        """How many detours are stacked on the base route."""
        return self._current().depth

    def _current(self) -> Playback:
        """The top of the stack, for reading. Until the path plays, it is a preview that follows changes."""
        if self._top is not None:
            return self._top
        content = (list(self._nodes), self._start, self._profile)
        if self._preview is None or content != self._previewed:
            self._preview = self._bake(NO_BEARING)
            self._previewed = content
        return self._preview

    def _started(self) -> Playback:
        """The top of the stack, for playing. This bakes the route."""
        if self._top is None:
            self._top = self._bake(NO_BEARING)
        return self._top

    def _bake(self, bearing: Bearing) -> Playback:
        route = Route(check_nodes(self._nodes), self._start, period_of(self._profile), bearing)
        return Playback(route, self._mode, ResumePolicy.CONTINUE, None)


def _transform(sprite: Sprite, pivot: Pair | None, degrees: float, scale: Pair) -> Transform:
    """Scale, then rotation, about a point of the art. A sprite measures its transform from its own pivot."""
    x, y = (sprite.size[0] / 2, sprite.size[1] / 2) if pivot is None else pivot
    x, y = x - sprite.pivot[0], y - sprite.pivot[1]
    turn = Transform.rotation(degrees)
    a = turn.m00 * scale[0]
    b = turn.m01 * scale[1]
    c = turn.m10 * scale[0]
    d = turn.m11 * scale[1]
    return Transform(a, b, x - (a * x + b * y), c, d, y - (c * x + d * y))
