"""What a sprite path is made of: moves, nodes and policies."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import KW_ONLY, dataclass
from enum import Enum, auto
from typing import Any

from bios.geometry.primitives import Vec2
from bios.motion import bezier, checks
from bios.motion.animation import Animation, AnimationFrame, check_animation
from bios.motion.checks import Point
from bios.motion.curve import Curve
from bios.motion.pacing import PathPacing, check_pacing
from bios.motion.timing import LOOP, ONCE, PlaybackMode, check_mode
from bios.motion.tween import Tween, width_of

PARKED = PathPacing.speed(0)


class FacingPolicy(Enum):
    """What the direction of travel does to a sprite whose art faces right."""

    NONE = auto()
    FLIP_X = auto()
    ROTATE_TO_FACING = auto()


class ResumePolicy(Enum):
    """Where a route picks up after an interrupt: where the detour ended, or where it began."""

    CONTINUE = auto()
    RETURN = auto()


@dataclass(frozen=True, kw_only=True)
class SpritePathMove:
    """Where a node travels. Without an `origin`, it leaves from where the node before it ended."""

    origin: Vec2 | None = None
    destination: Vec2 | None = None
    origin_tangent: Vec2 | None = None
    destination_tangent: Vec2 | None = None
    points: tuple[Vec2, ...] = ()
    curve: Curve | None = None

    def __post_init__(self) -> None:
        for name in ("origin", "destination", "origin_tangent", "destination_tangent"):
            if getattr(self, name) is not None:
                checks.store(self, **{name: checks.point(getattr(self, name), name)})
        checks.store(self, points=checks.points(self.points, "points"))
        if self.curve is not None and not checks.instance(self.curve, Curve, "curve").segments:
            raise ValueError("the curve is empty: give it a segment, or use SpritePathMove.stay()")
        forms = (self.destination is not None) + bool(self.points) + (self.curve is not None)
        tangents = (self.origin_tangent is not None) + (self.destination_tangent is not None)
        stray_tangents = tangents == 1 or (tangents and self.destination is None)
        if forms > 1 or stray_tangents or (self.curve is not None and self.origin is not None):
            raise ValueError("these fields make no one move: use to, through, hermite, on_curve or stay")

    @classmethod
    def to(cls, destination: Point, origin: Point | None = None) -> SpritePathMove:
        """A straight line."""
        return cls(origin=_origin(origin), destination=checks.point(destination, "destination"))

    @classmethod
    def through(cls, points: Iterable[Point], origin: Point | None = None) -> SpritePathMove:
        """A smooth curve from the origin through each point."""
        return cls(origin=_origin(origin), points=checks.points(points, "points"))

    @classmethod
    def stay(cls) -> SpritePathMove:
        """No travel. With `PathPacing.eased(seconds)` it makes a wait."""
        return cls()

    @classmethod
    def hermite(
        cls,
        destination: Point,
        origin_tangent: Point,
        destination_tangent: Point,
        origin: Point | None = None,
    ) -> SpritePathMove:
        """An arc that leaves along one tangent and arrives along the other."""
        return cls(
            origin=_origin(origin),
            destination=checks.point(destination, "destination"),
            origin_tangent=checks.point(origin_tangent, "origin_tangent"),
            destination_tangent=checks.point(destination_tangent, "destination_tangent"),
        )

    @classmethod
    def on_curve(cls, curve: Curve) -> SpritePathMove:
        """This very curve, wherever it starts."""
        return cls(curve=checks.instance(curve, Curve, "curve"))


def _origin(origin: Point | None) -> Vec2 | None:
    return None if origin is None else checks.point(origin, "origin")


def controls_of(move: SpritePathMove, axis: int, inherited: Any) -> list[bezier.Axis]:
    """One axis of each segment's controls, for an inherited origin that is a number or an array."""
    if move.curve is not None:
        return [[point[axis] for point in segment] for segment in move.curve.segments]
    origin = inherited if move.origin is None else move.origin[axis]
    if move.destination is None:
        return bezier.catmull_rom([origin, *(point[axis] for point in move.points)], closed=False)
    end = move.destination[axis]
    if move.origin_tangent is None or move.destination_tangent is None:
        return [(origin, end)]
    return [bezier.hermite(origin, move.origin_tangent[axis], end, move.destination_tangent[axis])]


@dataclass(frozen=True)
class SpritePathNode:
    """One leg of a route, and the tracks that play from the moment it is entered."""

    move: SpritePathMove
    pacing: PathPacing = PARKED
    _: KW_ONLY
    label: str = ""
    facing: FacingPolicy = FacingPolicy.NONE
    rotation_degrees: Tween | None = None
    rotation_mode: PlaybackMode = ONCE
    scale: Tween | None = None
    scale_mode: PlaybackMode = ONCE
    animation: Animation | None = None
    animation_mode: PlaybackMode = LOOP
    pivot: tuple[float, float] | None = None

    def __post_init__(self) -> None:
        checks.instance(self.move, SpritePathMove, "move", "SpritePathMove.to((80, 40))")
        check_pacing(self.pacing)
        checks.instance(self.label, str, "label")
        checks.instance(self.facing, FacingPolicy, "facing", "FacingPolicy.FLIP_X")
        for name in ("rotation_mode", "scale_mode", "animation_mode"):
            check_mode(getattr(self, name), name)
        _check_track(self.rotation_degrees, "rotation_degrees", "Tween.of(0, 90, 0.5)", "numbers", (0,))
        _check_track(self.scale, "scale", "Tween.of(1, 2, 0.5)", "numbers or (x, y) pairs", (0, 2))
        if self.animation is not None:
            check_animation(self.animation)
        if self.pivot is not None:
            checks.store(self, pivot=checks.point(self.pivot, "pivot"))


def _check_track(track: object, name: str, example: str, wanted: str, widths: tuple[int, ...]) -> None:
    if track is not None:
        start = checks.instance(track, Tween, name, example).start
        if width_of(start) not in widths:
            raise ValueError(f"a {name} tween holds {wanted}, but this one starts at {start}")


def check_nodes(nodes: object) -> tuple[SpritePathNode, ...]:
    return checks.instances(nodes, SpritePathNode, "nodes")


@dataclass(frozen=True)
class SpritePathSample:
    """Everything that a sprite path shows on one tick, unrounded."""

    position: Vec2
    facing: Vec2
    rotation_degrees: float
    scale: Vec2
    flip_x: bool
    frame: AnimationFrame | None
    distance: float
    finished: bool

    def __post_init__(self) -> None:
        for name in ("position", "facing", "scale"):
            checks.store(self, **{name: Vec2(*getattr(self, name))})
