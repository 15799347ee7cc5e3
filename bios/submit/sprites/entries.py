"""Packs `Sprite` objects into OAM entries.

Setting an entry's fields one by one would be slow. An entry is joined from a few parts instead, and the parts
that sprites tend to have in common are checked and packed only once.
"""

from __future__ import annotations

import math
import struct
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Any, NamedTuple

from bios.geometry.orientation import check_rotation
from bios.geometry.primitives import Anchor
from bios.geometry.transform import IDENTITY
from bios.scene.palette import Palette
from bios.scene.placement import transform_of
from bios.scene.sprite import Sprite
from bios.submit.checks import blend_number, coefficients, finite, opacity, quad_size, tile_number
from bios.submit.fx_programs import FxPrograms, add_program
from bios.submit.sheets import SharedSheets
from bios.submit.sprites.padding import padding_of
from vconsole.hardware.api import ENTRY, read_only_data

_MAX_COORDINATE = 1 << 30
_MAX_TILE = 0xFFFF_FFFF
_UNSET = object()

_SIZE_FIELDS = "width height"
_STYLE_FIELDS = "source palette enabled flip_x flip_y turn plane priority alpha blend unused"
_POSE_FIELDS = "pivot origin transform"
_ENTRY_PARTS = ("x", "y", _SIZE_FIELDS, "tile", _STYLE_FIELDS, "effect", "tag", _POSE_FIELDS)
_STRUCT_CODES = {"u1": "B", "u2": "H", "u4": "I", "i4": "i", "i8": "q", "f4": "f", "f8": "d"}


def _struct_of(parts: Sequence[str]) -> struct.Struct:
    """A packer for some of `ENTRY`'s fields. A part that names several fields is passed as ready bytes."""
    codes = "<"
    for part in parts:
        fields = [ENTRY[name] for name in part.split()]
        if len(fields) > 1:
            codes += f"{sum(field.itemsize for field in fields)}s"
        else:
            codes += _STRUCT_CODES[fields[0].base.str[1:]] * math.prod(fields[0].shape)
    return struct.Struct(codes)


assert tuple(" ".join(_ENTRY_PARTS).split()) == ENTRY.names, "the parts must follow ENTRY's fields"
_ENTRY = _struct_of(_ENTRY_PARTS)
_SIZE = _struct_of(_SIZE_FIELDS.split())
_STYLE = _struct_of(_STYLE_FIELDS.split())
_POSE = _struct_of(_POSE_FIELDS.split())

AnchorsByEntry = dict[int, tuple[Anchor, ...]]


@read_only_data
class EntryContext:
    """The hardware's numbers for the things that sprites refer to."""

    sheets: SharedSheets
    palette_slots: Mapping[Palette, int]
    tags: Mapping[str, int]
    programs: FxPrograms | None
    """The sprites' effects are added to this. None leaves them out."""


class _Appearance(NamedTuple):
    """Two packed parts of an entry."""

    size: bytes
    style: bytes


def _pack_appearance(
    source: int,
    palette: int,
    plane: int,
    size: Any,
    flip_x: bool = False,
    flip_y: bool = False,
    rotation: Any = 0,
    alpha: Any = 1,
    blend: Any = 0,
    owner: str = "",
) -> _Appearance:
    fields = {
        "source": source,
        "palette": palette,
        "enabled": 1,
        "flip_x": flip_x,
        "flip_y": flip_y,
        "turn": check_rotation(rotation),
        "plane": plane,
        "alpha": opacity(alpha, owner),
        "blend": blend_number(blend, owner),
    }
    style = _STYLE.pack(*[fields.get(name, 0) for name in _STYLE_FIELDS.split()])
    return _Appearance(_SIZE.pack(*quad_size(size, owner)), style)


def _pack_pose(pivot: Any, origin: Any, transform: Any = IDENTITY, owner: str = "") -> bytes:
    return _POSE.pack(*_point(pivot, owner), *_point(origin, owner), *coefficients(transform, owner))


# The cached forms take no owner. A caller that gets an error from one tries the plain form, which copes with
# unhashable values and names the sprite that is at fault.
_cached_appearance = lru_cache(1024, typed=True)(_pack_appearance)
_cached_pose = lru_cache(256)(_pack_pose)


def _point(point: Any, owner: str) -> tuple[float, float]:
    try:
        x, y = point
        if abs(x) < _MAX_COORDINATE and abs(y) < _MAX_COORDINATE:
            return x, y
    except (TypeError, ValueError):
        pass
    raise ValueError(f"{owner}: pivot and origin must be pairs of finite numbers, not {point!r}")


def box_entry(x: int, y: int, size: tuple[int, int], plane: int) -> bytes:
    """An entry that has a place and a size but no art, to ask the line limits about."""
    appearance = _cached_appearance(0, 0, plane, size)
    return _ENTRY.pack(x, y, appearance.size, 0, appearance.style, 0, 0, _cached_pose((0, 0), (0, 0)))


def model_entry(source: int, palette: int, plane: int, size: Any, blend: Any, tag: int, owner: str) -> bytes:
    """What the entries of a batch have in common. They turn about their centres."""
    appearance = _pack_appearance(source, palette, plane, size, blend=blend, owner=owner)
    pose = _pack_pose((size[0] / 2, size[1] / 2), (0, 0))
    return _ENTRY.pack(0, 0, appearance.size, 0, appearance.style, 0, tag, pose)


def check_position(sprite: Sprite) -> tuple[int, int, int]:
    """A sprite's x, y and tile as an entry can hold them, or an error that names the fault."""
    owner = f"sprite {sprite.key!r}"
    x = _coordinate(sprite.x, owner, "x")
    y = _coordinate(sprite.y, owner, "y")
    return x, y, min(tile_number(sprite.tile, owner), _MAX_TILE)


def _coordinate(value: Any, owner: str, field: str) -> int:
    return math.floor(min(max(finite(value, owner, field), -_MAX_COORDINATE), _MAX_COORDINATE) + 0.5)


def _without_angle(sprite: Sprite) -> Sprite:
    """A copy that looks the same, with its angle worked into its transform."""
    owner = f"sprite {sprite.key!r}"
    finite(sprite.angle, owner, "angle")
    coefficients(sprite.transform, owner)
    return replace(sprite, angle=0, transform=transform_of(sprite))


def sprite_entries(
    sprites: Sequence[Sprite], plane: int, context: EntryContext
) -> tuple[bytes, AnchorsByEntry]:
    """The entries of sprites that have art, in the same order, and the anchors of those that have any."""
    entries: list[bytes] = []
    anchors = {}
    pack = _ENTRY.pack
    floor = math.floor
    tags = context.tags
    token = context.sheets.token
    # These hold the fields of the sprite before. While they repeat, its packed parts are used again.
    atlas: Any = _UNSET
    palette: Any = _UNSET
    size = flip_x = flip_y = rotation = alpha = blend = pivot = origin = transform = _UNSET
    for sprite in sprites:
        if sprite.angle:
            sprite = _without_angle(sprite)
        if (
            sprite.atlas is not atlas
            or sprite.palette is not palette
            or sprite.size is not size
            or sprite.flip_x is not flip_x
            or sprite.flip_y is not flip_y
            or sprite.rotation is not rotation
            or sprite.alpha is not alpha
            or sprite.blend is not blend
        ):
            padding = None if sprite.size is size else padding_of(sprite)
            atlas = sprite.atlas
            palette = sprite.palette
            size = sprite.size
            flip_x = sprite.flip_x
            flip_y = sprite.flip_y
            rotation = sprite.rotation
            alpha = sprite.alpha
            blend = sprite.blend
            if padding:
                # No sprite has this very tuple for its size, so the next one comes through here too.
                size = padding.quad
                atlas, padded_tile = padding.source(sprite, context.sheets)
            if getattr(atlas, "_store_token", None) is token:
                source = atlas.source
            else:
                source = context.sheets.source_of(atlas, f"sprite {sprite.key!r}")
            slot = context.palette_slots[palette]
            fields = (source, slot, plane, size, bool(flip_x), bool(flip_y), rotation, alpha, blend)
            try:
                packed_size, style = _cached_appearance(*fields)
            except (TypeError, ValueError):
                packed_size, style = _pack_appearance(*fields, f"sprite {sprite.key!r}")
        if sprite.transform is not transform or sprite.pivot is not pivot or sprite.origin is not origin:
            pivot = sprite.pivot
            origin = sprite.origin
            transform = sprite.transform
            try:
                # Transforms seldom repeat, so they would only churn the cache.
                is_plain = transform is IDENTITY
                pose = _cached_pose(pivot, origin) if is_plain else _pack_pose(pivot, origin, transform)
            except (TypeError, ValueError):
                pose = _pack_pose(pivot, origin, transform, f"sprite {sprite.key!r}")
        if sprite.anchors:
            anchors[len(entries)] = padding.move_anchors(sprite.anchors) if padding else tuple(sprite.anchors)
        effect = 0
        if (sprite.effects or sprite.regions) and context.programs is not None:
            effect = add_program(context.programs, sprite)
        tag = tags[sprite.key]
        x, y = sprite.x, sprite.y
        try:
            if type(x) is not int or type(y) is not int:
                x, y = floor(x + 0.5), floor(y + 0.5)
            tile = padded_tile if padding else sprite.tile
            entries.append(pack(x, y, packed_size, tile, style, effect, tag, pose))
        except (struct.error, OverflowError, TypeError, ValueError):
            x, y, tile = check_position(sprite)
            entries.append(pack(x, y, packed_size, tile, style, effect, tag, pose))
    return b"".join(entries), anchors
