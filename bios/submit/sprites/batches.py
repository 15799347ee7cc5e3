"""Packs a `SpriteBatch` into OAM entries, with no Python for each element."""

from __future__ import annotations

import math
from functools import lru_cache
from typing import NoReturn

import numpy as np
from numpy.typing import NDArray

from bios.geometry.primitives import CELL
from bios.scene.batch import SpriteBatch
from bios.submit.checks import finite, tile_number
from bios.submit.sprites.entries import EntryContext, model_entry
from vconsole.hardware.api import ENTRY, kernels

Elements = NDArray[np.intp]
"""Indices into a batch's arrays."""

_QUARTER_TURNS = np.array([(1.0, 0.0, -1.0, 0.0), (0.0, 1.0, 0.0, -1.0)])
_ZERO = np.float64(0).tobytes()
_ONE = np.float64(1).tobytes()

_cached_model = lru_cache(256)(model_entry)


def batch_entries(batch: SpriteBatch, elements: Elements, plane: int, context: EntryContext) -> bytes:
    """The entries of some elements of a batch that has art."""
    assert batch.atlas is not None and batch.palette is not None
    owner = f"batch {batch.key!r}"
    source = context.sheets.source_of(batch.atlas, owner)
    slot = context.palette_slots[batch.palette]
    fields = (source, slot, plane, batch.size, batch.blend, context.tags[batch.key], owner)
    try:
        model = _cached_model(*fields)
    except TypeError:  # The size may be a list, which cannot be hashed.
        model = model_entry(*fields)
    # Comparing bytes is many times quicker than NumPy's own tests, which take long to start.
    count = len(batch.angle)
    is_upright = batch.angle.tobytes() == _ZERO * count and batch.scale.tobytes() == _ONE * count
    turns = None if is_upright else _turns(batch, elements)
    arrays = (batch.x, batch.y, batch.tile, batch.flip_x, batch.alpha, batch.generation)
    order = elements.astype(np.int64, copy=False)
    table = kernels.active.pack_batch(model, order, arrays, turns) or _refuse(batch, elements)
    return _mirror_in_place(table, batch) if batch.size[0] % CELL else table


def _mirror_in_place(table: bytes, batch: SpriteBatch) -> bytes:
    """A flip puts the padding of the art's last tile before it, so the origin and the pivot skip that."""
    entries = np.frombuffer(bytearray(table), ENTRY)
    padding = np.where(entries["flip_x"], -batch.size[0] % CELL, 0)
    entries["origin"][:, 0] += padding
    entries["pivot"][:, 0] += padding
    return entries.tobytes()


def batch_depths(batch: SpriteBatch, elements: Elements) -> float | NDArray[np.float64]:
    """The z of some elements. It is one number if the whole batch has the same."""
    packed = batch.z.tobytes()
    first = batch.z.item(0)
    if packed == packed[: batch.z.itemsize] * len(batch.z) and math.isfinite(first):
        return float(first)
    depths = batch.z.take(elements)
    if not np.isfinite(depths).all():
        _refuse(batch, elements)
    return depths


def _turns(batch: SpriteBatch, elements: Elements) -> NDArray[np.float64]:
    """A row of cosines and a row of sines, each times the scale."""
    angle = batch.angle.take(elements)
    scale = batch.scale.take(elements)
    if np.count_nonzero(np.isfinite(angle) & np.isfinite(scale)) < len(elements):
        _refuse(batch, elements)
    angle %= 360
    radians = np.radians(angle)
    turns = np.empty((2, len(elements)))
    np.cos(radians, out=turns[0])
    np.sin(radians, out=turns[1])
    # Right angles are made exact, as they are in `Transform.rotation`.
    quarters = np.rint(angle / 90)
    right_angles = (quarters * 90 == angle).nonzero()[0]
    if len(right_angles):
        turns[:, right_angles] = _QUARTER_TURNS.take(quarters.take(right_angles).astype(int) % 4, axis=1)
    turns *= scale
    return turns


def _refuse(batch: SpriteBatch, elements: Elements) -> NoReturn:
    """Raise an error that names the first element that cannot be drawn."""
    for element in sorted(elements.tolist()):
        owner = f"batch {batch.key!r}, element {element}"
        tile_number(batch.tile.item(element), owner)
        for field in ("x", "y", "z", "alpha", "angle", "scale"):
            finite(getattr(batch, field).item(element), owner, field)
    raise AssertionError("the batch has no fault")
