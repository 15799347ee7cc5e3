"""Objects that follow other objects: hats, turrets, carried things."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import TYPE_CHECKING

from bios.geometry.primitives import Vec2
from bios.motion import checks
from bios.motion.animation import AnimationPlayer
from bios.motion.checks import Point
from bios.motion.paths.views import watch
from bios.motion.rate_players import SheetPlayer
from bios.motion.timing import Cadence, PlaybackMode, lround, period_of
from vconsole.hardware.api import MarkerView

if TYPE_CHECKING:
    from bios.scene.sprite import Sprite

#: The x and y of an actor's centre, and whether it is mirrored.
Place = tuple[float, float, bool]


class AxisOffset:
    """One axis of an offset. Travel is kept as time, not summed in floats, so batches equal single ticks."""

    __slots__ = ("base", "seconds", "velocity")

    def __init__(self, base: float) -> None:
        self.base = base
        self.velocity = 0.0
        self.seconds: Fraction | int = 0

    def get(self) -> float:
        return self.base + self.velocity * float(self.seconds) if self.seconds else self.base

    def set(self, value: float) -> None:
        self.base = value
        self.seconds = 0

    def set_velocity(self, velocity: float) -> None:
        if velocity != self.velocity:
            self.set(self.get())
            self.velocity = velocity


class Actor:
    """An art box with its centre at (`x`, `y`). With a `parent`, it keeps an offset from the parent's anchor.

    Positions are worked out on every read, so children never lag.
    """

    def __init__(
        self,
        x: float = 0,
        y: float = 0,
        size: Point = (8, 8),
        *,
        solid: Sequence[float] | None = None,
        flip_x: bool = False,
        player: AnimationPlayer | SheetPlayer | None = None,
    ) -> None:
        self._x, self._y = AxisOffset(checks.finite(x, "x")), AxisOffset(checks.finite(y, "y"))
        # The flip is kept relative to the parent, so that the actor turns when its parent does.
        self._flipped_from_parent = bool(flip_x)
        self._parent: Actor | None = None
        self._pivot: str | None = None
        self.size = size
        self.solid = solid
        self.player = player
        self._applied_to: str | None = None
        watch(self)

    @property
    def size(self) -> Vec2:
        """The (width, height) of the art."""
        return self._size

    @size.setter
    def size(self, size: Point) -> None:
        size = checks.point(size, "size")
        if min(size) < 0:
            raise ValueError(f"size must not be negative, but is {tuple(size)}")
        self._size = size

    @property
    def solid(self) -> Sequence[float] | None:
        """The (x, y, w, h) of the body within the unflipped art."""
        return self._solid

    @solid.setter
    def solid(self, solid: Sequence[float] | None) -> None:
        if solid is not None:
            sides = checks.fixed(solid, 4, "solid", "an (x, y, w, h) tuple")
            solid = tuple(checks.finite(side, "each part of solid") for side in sides)
            if min(solid[2:]) < 0:
                raise ValueError(f"solid must not have a negative width or height, but is {solid}")
        self._solid = solid

    @property
    def player(self) -> AnimationPlayer | SheetPlayer | None:
        """Where children find this actor's named pivots."""
        return self._player

    @player.setter
    def player(self, player: AnimationPlayer | SheetPlayer | None) -> None:
        if not isinstance(player, AnimationPlayer | SheetPlayer | None):
            raise TypeError(
                f"player must be an AnimationPlayer or a SheetPlayer, not {checks.describe(player)}"
            )
        self._player = player

    @property
    def parent(self) -> Actor | None:
        """Setting it keeps the actor's place and facing."""
        return self._parent

    @parent.setter
    def parent(self, parent: Actor | None) -> None:
        ancestors = () if parent is None else checks.instance(parent, Actor, "parent")._ancestry()
        if any(self is actor for actor in ancestors):
            raise ValueError("an actor cannot follow itself or one of its descendants: detach that one first")
        self._attach(parent, self._pivot)

    @property
    def pivot(self) -> str | None:
        """The name of the parent's pivot to follow. Setting it keeps the actor's place."""
        return self._pivot

    @pivot.setter
    def pivot(self, name: str | None) -> None:
        self._attach(self._parent, None if name is None else checks.instance(name, str, "pivot", "'hat'"))

    @property
    def x(self) -> float:
        """The centre's x in the layer. Setting it changes the offset from the anchor."""
        x, _, _ = self._place()
        return x

    @x.setter
    def x(self, x: float) -> None:
        anchor_x, _, flipped = self._anchor()
        x = checks.finite(x, "x")
        self._x.set(anchor_x - x if flipped else x - anchor_x)

    @property
    def y(self) -> float:
        """The centre's y in the layer. Setting it changes the offset from the anchor."""
        _, y, _ = self._place()
        return y

    @y.setter
    def y(self, y: float) -> None:
        _, anchor_y, _ = self._anchor()
        self._y.set(checks.finite(y, "y") - anchor_y)

    @property
    def flip_x(self) -> bool:
        """Whether it is mirrored. It turns round when its parent does."""
        _, _, flipped = self._place()
        return flipped

    @flip_x.setter
    def flip_x(self, flip_x: bool) -> None:
        _, _, parent_flipped = self._anchor()
        self._flipped_from_parent = bool(flip_x) != parent_flipped

    @property
    def relative_x(self) -> float:
        """The offset from the anchor, as it is when the parent is not mirrored."""
        return self._x.get()

    @relative_x.setter
    def relative_x(self, offset: float) -> None:
        self._x.set(checks.finite(offset, "relative_x"))

    @property
    def relative_y(self) -> float:
        """The offset down from the anchor."""
        return self._y.get()

    @relative_y.setter
    def relative_y(self, offset: float) -> None:
        self._y.set(checks.finite(offset, "relative_y"))

    @property
    def velocity_x(self) -> float:
        """Pixels a second, added to `relative_x`."""
        return self._x.velocity

    @velocity_x.setter
    def velocity_x(self, velocity: float) -> None:
        self._x.set_velocity(checks.finite(velocity, "velocity_x"))

    @property
    def velocity_y(self) -> float:
        """Pixels a second, added to `relative_y`."""
        return self._y.velocity

    @velocity_y.setter
    def velocity_y(self, velocity: float) -> None:
        self._y.set_velocity(checks.finite(velocity, "velocity_y"))

    @property
    def midpoint(self) -> Vec2:
        """The centre of `solid`, or of the art without one."""
        return Vec2(*self._mount(None, self._place())[:2])

    def advance(self, delta_ticks: int = 1, *, profile: Cadence | None = None) -> None:
        """Apply this actor's velocity. Its children and its player are advanced by their own calls."""
        if isinstance(delta_ticks, PlaybackMode):
            raise TypeError(
                "an actor's advance takes only delta_ticks: give the mode to actor.player.advance"
            )
        seconds = period_of(profile) * checks.count(delta_ticks, "delta_ticks")
        for coordinate in (self._x, self._y):
            if coordinate.velocity:
                coordinate.seconds += seconds

    def apply_to(self, sprite: Sprite) -> None:
        """Write the position and the mirror."""
        self._applied_to = getattr(sprite, "key", None)
        x, y, sprite.flip_x = self._place()
        sprite.x = lround(x - self._size.x / 2 + sprite.origin[0])
        sprite.y = lround(y - self._size.y / 2 + sprite.origin[1])

    def debug_view(self) -> tuple[MarkerView, ...]:
        """Internal: the midpoint and the pivots, as the debugger draws them."""
        key = self._applied_to
        place = self._place()
        anchor = None if self._parent is None else self._anchor()[:2]
        names = () if self._player is None else self._player.animation.pivots
        pivots = (MarkerView(name, self._mount(name, place)[:2], "pivot", None, key) for name in names)
        return (MarkerView(key or "actor", self.midpoint, "actor", anchor, key), *pivots)

    def _ancestry(self) -> Iterator[Actor]:
        """This actor, then its ancestors."""
        actor: Actor | None = self
        while actor is not None:
            yield actor
            actor = actor._parent

    def _place(self) -> Place:
        if self._parent is None:
            return self._x.get(), self._y.get(), self._flipped_from_parent
        # This is a loop, since a chain may be longer than Python lets calls nest.
        parent, *descendants = reversed(list(self._ancestry()))
        place = parent._place()
        for child in descendants:
            x, y, flipped = parent._mount(child._pivot, place)
            offset = child._x.get()
            place = (
                x - offset if flipped else x + offset,
                y + child._y.get(),
                flipped != child._flipped_from_parent,
            )
            parent = child
        return place

    def _mount(self, name: str | None, place: Place) -> Place:
        """Where a child that follows the pivot `name` is anchored, with this actor at `place`."""
        point = None if name is None or self._player is None else self._player.pivot(name)
        if point is None:
            if self._solid is None:
                return place
            left, top, width, height = self._solid
            point = Vec2(left + width / 2, top + height / 2)
        x, y, flipped = place
        across = point.x - self._size.x / 2
        return x - across if flipped else x + across, y + point.y - self._size.y / 2, flipped

    def _anchor(self) -> Place:
        parent = self._parent
        return (0.0, 0.0, False) if parent is None else parent._mount(self._pivot, parent._place())

    def _attach(self, parent: Actor | None, pivot: str | None) -> None:
        place = self._place()
        self._parent = parent
        self._pivot = pivot
        self.x, self.y, self.flip_x = place
