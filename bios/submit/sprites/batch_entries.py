"""A `SpriteBatch` as OAM entries, with no Python for each element."""

from __future__ import annotations

from typing import NoReturn

import numpy as np
from numpy.typing import NDArray

from bios.geometry.transform import IDENTITY
from bios.scene.batch import SpriteBatch
from bios.submit.checks import finite, tile_number
from bios.submit.sprites.sprite_entries import ENTRY_PARTS, KEY_SHIFT, Packer, pack_look, pack_pose
from vconsole.hardware.api import kernels

_QUARTER_TURNS = np.array([(1.0, 0.0, -1.0, 0.0), (0.0, 1.0, 0.0, -1.0)])


def _all_are(values: NDArray[np.float64], value: bytes) -> bool:
    """Whether every double has the same bytes. NumPy's own tests take many times as long to start."""
    return values.tobytes() == value * len(values)


_ZERO, _ONE = np.float64(0).tobytes(), np.float64(1).tobytes()


def _turns(batch: SpriteBatch, order: NDArray[np.int64]) -> NDArray[np.float64]:
    """A row of cosines and a row of sines, each times the scale."""
    angle, scale = batch.angle.take(order), batch.scale.take(order)
    if not np.isfinite(angle).all() or not np.isfinite(scale).all():
        _refuse(batch, order)
    angle %= 360
    turns, radians = np.empty((2, len(order))), np.radians(angle)
    np.cos(radians, out=turns[0])
    np.sin(radians, out=turns[1])
    quarters = np.rint(angle / 90)
    square = (quarters * 90 == angle).nonzero()[0]  # Exact there, as Transform.rotation is.
    if len(square):
        turns[:, square] = _QUARTER_TURNS.take(quarters.take(square).astype(int) % 4, axis=1)
    turns *= scale
    return turns


def _refuse(batch: SpriteBatch, elements: NDArray[np.int64]) -> NoReturn:
    """Name the first element that cannot be drawn."""
    for element in sorted(elements.tolist()):
        owner = f"batch {batch.key!r}, element {element}"
        tile_number(batch.tile.item(element), owner)
        for field in ("x", "y", "z", "alpha", "angle", "scale"):
            finite(getattr(batch, field).item(element), owner, field)
    raise AssertionError("the batch has no fault")


def batch_depths(batch: SpriteBatch, order: NDArray[np.int64]) -> float | NDArray[np.float64]:
    """The z of some elements, as one number if the batch has only one."""
    if _all_are(batch.z, batch.z[:1].tobytes()) and abs(first := batch.z.item(0)) < np.inf:
        return float(first)
    depths = batch.z.take(order)
    if not np.isfinite(depths).all():
        _refuse(batch, order)
    return depths


def batch_entries(
    batch: SpriteBatch, order: NDArray[np.int64], number: int, plane: int, packer: Packer
) -> bytes:
    """The entries of the elements in `order`, given the number of the batch's key."""
    assert batch.atlas is not None and batch.palette is not None
    owner = f"batch {batch.key!r}"
    source, slot = packer.source(batch.atlas, owner), packer.palette(batch.palette)
    quad, look = pack_look(owner, source, slot, plane, batch.size, False, False, 0, 1, batch.blend)
    pose = pack_pose(owner, (batch.size[0] / 2, batch.size[1] / 2), (0, 0), IDENTITY)
    model = ENTRY_PARTS.pack(0, 0, quad, 0, look, 0, number << KEY_SHIFT, pose)
    turns = None if _all_are(batch.angle, _ZERO) and _all_are(batch.scale, _ONE) else _turns(batch, order)
    arrays = batch.x, batch.y, batch.tile, batch.flip_x, batch.alpha, batch.generation
    return kernels.active.pack_batch(model, order, arrays, turns) or _refuse(batch, order)
