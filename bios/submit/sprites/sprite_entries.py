"""`Sprite` objects as OAM entries. What neighbours have in common is checked and packed only once."""

from __future__ import annotations

import math
import struct
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from bios.geometry.orientation import check_rotation
from bios.geometry.transform import IDENTITY
from bios.scene.atlas import Atlas
from bios.scene.palette import Palette
from bios.scene.sprite import Sprite
from bios.submit.checks import blend_number, coefficients, finite, opacity, quad_size, tile_number

KEY_SHIFT = 40
"""A tag is the key's number, then 16 bits of a batch element's generation, then 24 of its index."""

ENTRY_PARTS = struct.Struct("<ii4sI12sIq88s")
"""An OAM entry: x, y, size, tile, look, effect, tag and pose."""
_SIZE = struct.Struct("<HH")
_LOOK = struct.Struct("<H9Bx")
_POSE = struct.Struct("<4f9d")
_REACH = 1 << 30
_UNSET = object()


class Packer(NamedTuple):
    """Turns what a sprite refers to into the hardware's numbers."""

    source: Callable[[Atlas, str], int]
    palette: Callable[[Palette], int]
    effect: Callable[[Sprite], int]


def _pack_look(
    source: int, palette: int, plane: int, size: Any, flip_x: bool, flip_y: bool, *style: Any, owner: str = ""
) -> tuple[bytes, bytes]:
    rotation, alpha, blend = style
    mixing = opacity(alpha, owner), blend_number(blend, owner)
    look = _LOOK.pack(source, palette, 1, flip_x, flip_y, check_rotation(rotation), plane, 0, *mixing)
    return _SIZE.pack(*quad_size(size, owner)), look


_known_look = lru_cache(1024, typed=True)(_pack_look)


def pack_look(owner: str, *fields: Any) -> tuple[bytes, bytes]:
    """The size and the look, from source, palette, plane, size, both flips, rotation, alpha and blend."""
    try:
        return _known_look(*fields)
    except (TypeError, ValueError):  # Unhashable, or a fault that needs its owner's name.
        return _pack_look(*fields, owner=owner)


def pack_pose(owner: str, pivot: Any, origin: Any, transform: Any) -> bytes:
    """The end of an entry."""
    if transform is IDENTITY:
        try:
            return _still_pose(pivot, origin)
        except (TypeError, ValueError):  # As in `pack_look`.
            pass
    return _POSE.pack(*_point(pivot, owner), *_point(origin, owner), *coefficients(transform, owner))


@lru_cache(256)
def _still_pose(pivot: Any, origin: Any) -> bytes:
    return _POSE.pack(*_point(pivot, ""), *_point(origin, ""), *IDENTITY.coefficients)


def _point(point: Any, owner: str) -> tuple[float, float]:
    try:
        x, y = point
        if abs(x) < _REACH > abs(y):
            return x, y
    except (TypeError, ValueError):
        pass
    raise ValueError(f"{owner}: pivot and origin must be pairs of finite numbers, not {point!r}")


def check_place(sprite: Sprite) -> tuple[int, int, int]:
    """A sprite's x, y and tile as an entry can hold them, or an error that names the fault."""
    owner = f"sprite {sprite.key!r}"
    x, y = (min(max(finite(getattr(sprite, axis), owner, axis), -_REACH), _REACH) for axis in "xy")
    return math.floor(x + 0.5), math.floor(y + 0.5), min(tile_number(sprite.tile, owner), 0xFFFF_FFFF)


def sprite_entries(
    sprites: Sequence[Sprite], numbers: Sequence[int], plane: int, packer: Packer
) -> tuple[bytes, dict[int, Any]]:
    """The entries of sprites that have art, last first, and their anchors by entry. `numbers` is by key."""
    entries: list[bytes] = []
    anchors = {}
    pack, floor = ENTRY_PARTS.pack, math.floor
    atlas = palette = size = rotation = alpha = blend = flip_x = flip_y = pivot = origin = transform = _UNSET
    for one, number in zip(sprites, numbers, strict=True):
        if (
            one.atlas is not atlas
            or one.palette is not palette
            or one.size is not size
            or one.flip_x is not flip_x
            or one.flip_y is not flip_y
            or one.rotation is not rotation
            or one.alpha is not alpha
            or one.blend is not blend
        ):
            owner = f"sprite {one.key!r}"
            if one.atlas is not atlas or one.palette is not palette:
                assert one.atlas is not None and one.palette is not None
                atlas, palette = one.atlas, one.palette
                source, slot = packer.source(atlas, owner), packer.palette(palette)
            size, flip_x, flip_y = one.size, one.flip_x, one.flip_y
            rotation, alpha, blend = one.rotation, one.alpha, one.blend
            fields = source, slot, plane, size, bool(flip_x), bool(flip_y), rotation, alpha, blend
            quad, look = pack_look(owner, *fields)
        if one.transform is not transform or one.pivot is not pivot or one.origin is not origin:
            pivot, origin, transform = one.pivot, one.origin, one.transform
            pose = pack_pose(f"sprite {one.key!r}", pivot, origin, transform)
        if one.anchors:
            anchors[len(sprites) - 1 - len(entries)] = tuple(one.anchors)
        x, y, tag = one.x, one.y, number << KEY_SHIFT
        effect = packer.effect(one) if one.effects or one.regions else 0
        try:
            if type(x) is not int or type(y) is not int:
                x, y = floor(x + 0.5), floor(y + 0.5)
            entries.append(pack(x, y, quad, one.tile, look, effect, tag, pose))
        except (struct.error, OverflowError, TypeError, ValueError):
            x, y, tile = check_place(one)
            entries.append(pack(x, y, quad, tile, look, effect, tag, pose))
    return b"".join(reversed(entries)), anchors
