"""Sprites and batches as OAM entries. The work goes field by field, so that it runs in C, not per sprite."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from bios.video.atlas import Atlas
from bios.video.batch import SpriteBatch
from bios.video.checks import blend_number, coefficients, opacity
from bios.video.geometry import AssetDimensions
from bios.video.orientation import check_rotation
from bios.video.palette import Palette
from bios.video.sprite import Sprite
from vconsole.hardware.oam import BLANK_ENTRY
from vconsole.hardware.ppu.kernels.interface import ENTRY

Entries = NDArray[np.void]
_REACH = 2.0**30
_MAX_SIDE = 65528
_QUARTER_TURNS = np.array([(1.0, 0.0), (0.0, 1.0), (-1.0, 0.0), (0.0, -1.0)])


class Packer(NamedTuple):
    """Turns handles into numbers. A palette's is provisional, until slots are given out."""

    source: Callable[[Atlas, str], int]
    palette: Callable[[Palette, str], int]


def _blank(count: int) -> Entries:
    entries = np.frombuffer(bytearray(BLANK_ENTRY) * count, ENTRY)
    entries["enabled"] = 1
    return entries


def _size(size: Any, owner: str) -> tuple[int, int]:
    try:
        width, height = AssetDimensions(*size)
    except (TypeError, ValueError):
        width = height = 0
    if not 0 < max(width, height) <= _MAX_SIDE:
        raise ValueError(f"{owner}: size must be two multiples of 8, from 8 to {_MAX_SIDE}, not {size!r}")
    return width, height


def _point(point: Any, owner: str) -> tuple[float, float]:
    try:
        x, y = point
        if abs(x) < _REACH > abs(y):
            return x, y
    except (TypeError, ValueError):
        pass
    raise ValueError(f"{owner}: pivot and origin must be pairs of finite numbers, not {point!r}")


def _finite(values: Any, name: Callable[[int], str], field: str) -> NDArray[np.float64]:
    try:
        array = np.asarray(values, np.float64)
        if array.ndim == 1 and np.isfinite(array).all():
            return array
        index = int(np.isfinite(array).argmin()) if array.ndim == 1 else 0
    except (TypeError, ValueError):
        index = next(
            index for index, value in enumerate(values) if not isinstance(value, int | float | np.number)
        )
    raise ValueError(f"{name(index)}: {field} must be a finite number, not {values[index]!r}")


def _place(entries: Entries, xs: Any, ys: Any, name: Callable[[int], str]) -> None:
    for axis, values in (("x", xs), ("y", ys)):
        entries[axis] = np.floor(np.minimum(np.maximum(_finite(values, name, axis), -_REACH), _REACH) + 0.5)


def _tiles(values: Any, name: Callable[[int], str]) -> NDArray[np.int64]:
    tiles = np.asarray(values)
    if tiles.dtype.kind not in "biu" or tiles.min() < 0:
        index = next(
            at for at, tile in enumerate(values) if not isinstance(tile, int | np.integer) or tile < 0
        )
        hint = "; an AssetSlot's is its .tile" if isinstance(values[index], tuple) else ""
        raise ValueError(
            f"{name(index)}: tile must be a whole number, 0 or more, not {values[index]!r}{hint}"
        )
    return np.minimum(tiles.astype(np.int64), 0xFFFF_FFFF)


def _column(values: list[Any], convert: Callable[[Any, str], Any], name: Callable[[int], str]) -> Any:
    """Convert a field of every sprite, working on each distinct object once."""
    first = values[0]
    distinct = dict(zip(map(id, values), range(len(values)), strict=True))
    if len(distinct) == 1:
        return convert(first, name(0))
    table = np.array([convert(values[index], name(index)) for index in distinct.values()])
    numbers = dict(zip(distinct, range(len(distinct)), strict=True))
    return table[list(map(numbers.__getitem__, map(id, values)))]


def sprite_entries(sprites: Sequence[Sprite], packer: Packer) -> tuple[Entries, NDArray[np.float64]]:
    """The entries and the z of sprites that have art. Planes, tags and effects are left to the caller."""

    def name(index: int) -> str:
        return f"sprite {sprites[index].key!r}"

    entries = _blank(len(sprites))
    _place(entries, [one.x for one in sprites], [one.y for one in sprites], name)
    entries["tile"] = _tiles([one.tile for one in sprites], name)
    entries["width"], entries["height"] = np.transpose(_column([one.size for one in sprites], _size, name))
    entries["source"] = _column([one.atlas for one in sprites], packer.source, name)
    entries["palette"] = _column([one.palette for one in sprites], packer.palette, name)
    entries["flip_x"] = np.array([one.flip_x for one in sprites], bool)
    entries["flip_y"] = np.array([one.flip_y for one in sprites], bool)
    entries["turn"] = _column([one.rotation for one in sprites], lambda turn, _: check_rotation(turn), name)
    entries["alpha"] = _column([one.alpha for one in sprites], opacity, name)
    entries["blend"] = _column([one.blend for one in sprites], blend_number, name)
    entries["transform"] = _column([one.transform for one in sprites], coefficients, name)
    entries["pivot"] = _column([one.pivot for one in sprites], _point, name)
    entries["origin"] = _column([one.origin for one in sprites], _point, name)
    return entries, _finite([one.z for one in sprites], name, "z")


def check_undrawn(sprite: Sprite) -> None:
    """A sprite without art takes no entry, but its faults are still faults."""
    owner = f"sprite {sprite.key!r}"
    _size(sprite.size, owner)
    _tiles([sprite.tile], lambda _: owner)
    _place(_blank(1), [sprite.x], [sprite.y], lambda _: owner)


def batch_entries(
    batch: SpriteBatch, shown: NDArray[np.intp], packer: Packer
) -> tuple[Entries, NDArray[np.float64]]:
    """The same for the elements `shown` of a batch."""
    assert batch.atlas is not None and batch.palette is not None
    owner, chosen = f"batch {batch.key!r}", slice(None) if len(shown) == len(batch) else shown

    def name(index: int) -> str:
        return f"{owner}, element {shown[index]}"

    template = _blank(1)
    template["width"], template["height"] = width, height = _size(batch.size, owner)
    template["source"], template["palette"] = (
        packer.source(batch.atlas, owner),
        packer.palette(batch.palette, owner),
    )
    template["blend"], template["pivot"] = blend_number(batch.blend, owner), (width / 2, height / 2)
    entries = np.frombuffer(bytearray(template.tobytes()) * len(shown), ENTRY)
    _place(entries, batch.x[chosen], batch.y[chosen], name)
    entries["tile"], entries["flip_x"] = _tiles(batch.tile[chosen], name), batch.flip_x[chosen]
    if ((alpha := batch.alpha[chosen]) != 1).any():
        entries["alpha"] = np.clip(_finite(alpha, name, "alpha"), 0, 1) * 255 + 0.5
    angle, scale = batch.angle[chosen], batch.scale[chosen]
    if angle.any() or (scale != 1).any():
        angle, scale = _finite(angle, name, "angle") % 360, _finite(scale, name, "scale")
        turn = np.stack([np.cos(np.radians(angle)), np.sin(np.radians(angle))], axis=1)
        square = angle % 90 == 0  # Exact there, as Transform.rotation is.
        turn[square] = _QUARTER_TURNS[(angle[square] // 90).astype(int) % 4]
        cosine, sine = turn.T * scale
        matrices = entries["transform"]
        matrices[:, 0], matrices[:, 1], matrices[:, 3], matrices[:, 4] = cosine, -sine, sine, cosine
    return entries, _finite(batch.z[chosen], name, "z")
