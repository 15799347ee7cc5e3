"""`Sprite`: a piece of art at a place in a layer."""

from __future__ import annotations

import operator
from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import TYPE_CHECKING, Protocol, TypedDict

from bios.geometry.orientation import check_rotation, orientation_of
from bios.geometry.primitives import Anchor, Point, Rotation, Size, Space, Vec2, check_space, round_half_up
from bios.geometry.transform import IDENTITY, Transform
from bios.scene.masks import FrozenSpriteMask, SpriteMask
from bios.scene.placement import transform_of
from bios.scene.tracing import ShapeTrace, trace_mask
from vconsole.hardware.api import BlendMode, CodeLine, calling_line

if TYPE_CHECKING:
    from bios.effects.region import Region
    from bios.effects.stock import ScreenSpaceEffect
    from bios.geometry.shapes import ShapePoints
    from bios.scene.atlas import Atlas
    from bios.scene.palette import Palette


# Games make thousands of sprites in a frame, and reading a global is quicker than reading an enum's member.
_UNTURNED = Rotation.NONE


class SpriteFields(TypedDict, total=False):
    """The keywords of `Sprite`, for the functions that pass them on. An editor completes and checks them."""

    x: float
    y: float
    z: float
    size: Size
    atlas: Atlas | None
    tile: int
    palette: Palette | None
    alpha: float
    blend: BlendMode
    flip_x: bool
    flip_y: bool
    rotation: Rotation
    transform: Transform
    pivot: Point
    origin: Point
    anchors: Sequence[Anchor]
    effects: Sequence[ScreenSpaceEffect]
    regions: Sequence[Region]
    visible: bool
    angle: float


class SpriteFrames(Protocol):
    """What a sprite needs of the `Art` that made it."""

    def frame_shown(self, sprite: Sprite) -> int: ...

    def show_frame(self, sprite: Sprite, frame: int | str) -> None: ...


@dataclass(slots=True)
class Sprite:
    """A quad of `size`, read from `atlas` at `tile`, with its `origin` at (`x`, `y`) in its layer.

    `key` names the object from frame to frame, and is unique within one.
    """

    key: str
    x: float = 0
    y: float = 0
    z: float = 0
    size: Size = (8, 8)
    atlas: Atlas | None = None
    tile: int = 0
    palette: Palette | None = None
    alpha: float = 1.0
    blend: BlendMode = BlendMode.NORMAL
    flip_x: bool = False
    flip_y: bool = False
    rotation: Rotation = Rotation.NONE
    transform: Transform = IDENTITY
    pivot: Point = (0, 0)
    origin: Point = (0, 0)
    anchors: Sequence[Anchor] = ()
    effects: Sequence[ScreenSpaceEffect] = ()
    regions: Sequence[Region] = ()
    _: KW_ONLY
    visible: bool = True
    angle: float = 0
    art: SpriteFrames | None = field(default=None, repr=False, compare=False)
    """Internal: the `Art` whose frames `frame` counts."""
    made_at: CodeLine | None = field(default_factory=calling_line, init=False, repr=False, compare=False)
    """Internal: the line of the game that made it, for the debugger."""

    def __post_init__(self) -> None:
        if self.rotation is not _UNTURNED:
            self.rotation = check_rotation(self.rotation)

    @property
    def frame(self) -> int:
        """Which frame of its `Art` it shows. Assign a number, or a frame's name, to show another."""
        return self._frames().frame_shown(self)

    @frame.setter
    def frame(self, frame: int | str) -> None:
        self._frames().show_frame(self, frame)

    def _frames(self) -> SpriteFrames:
        if self.art is None:
            raise AttributeError(
                f"sprite {self.key!r} has no frames: make it with art.sprite, or set its tile"
            )
        return self.art

    def anchor(self, label_or_index: str | int, space: Space) -> Vec2:
        """Where an anchor lies, after the art's quarter turn and flips."""
        if isinstance(label_or_index, str):
            found = next((anchor for anchor in self.anchors if anchor[0] == label_or_index), None)
            if found is None:
                labels = [anchor[0] for anchor in self.anchors]
                raise KeyError(f"sprite {self.key!r} has no anchor {label_or_index!r}; it has {labels}")
        elif 0 <= operator.index(label_or_index) < len(self.anchors):
            found = self.anchors[label_or_index]
        else:
            raise IndexError(
                f"sprite {self.key!r} has {len(self.anchors)} anchors, so no index {label_or_index}"
            )
        _, x, y = found
        width, height = self.size
        x, y = orientation_of(self.rotation, self.flip_x, self.flip_y).to_quad(x, y, width, height)
        point = Vec2(x, y)
        return self.to_layer(point) if check_space(space) is Space.LAYER else point

    def to_layer(self, point: Point) -> Vec2:
        """Map a point of the quad through the transform and the placement."""
        x, y = point
        origin_x, origin_y = self.origin
        left = round_half_up(self.x) - origin_x
        top = round_half_up(self.y) - origin_y
        transform = transform_of(self)
        if transform is IDENTITY:
            return Vec2(left + x, top + y)
        pivot_x, pivot_y = self.pivot
        turned_x, turned_y = transform.apply((x - pivot_x, y - pivot_y))
        return Vec2(left + pivot_x + turned_x, top + pivot_y + turned_y)

    def center(self, space: Space) -> Vec2:
        """The middle of the quad."""
        middle = Vec2(self.size[0] / 2, self.size[1] / 2)
        return self.to_layer(middle) if check_space(space) is Space.LAYER else middle

    def mask(self, space: Space) -> SpriteMask:
        """The sprite's visible pixels, following every later change to it."""
        return SpriteMask(self, space)

    def freeze_mask(self, space: Space) -> FrozenSpriteMask:
        """The sprite's visible pixels as they are now."""
        return FrozenSpriteMask(self, space)

    def mask_shape(self, n: int, space: Space, trace: ShapeTrace = ShapeTrace.CONSERVATIVE) -> ShapePoints:
        """The outline of the mask, as a polygon of at most `n` vertices (CONSERVATIVE may need 4)."""
        return trace_mask(self, n, space, trace)
