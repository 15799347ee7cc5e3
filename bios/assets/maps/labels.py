"""Labels: small whole numbers that are equal where the things that they stand for are equal.

They let NumPy find the different blocks of a large map without looking at a pixel.
"""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

Labels = NDArray[np.int64]

_MAX_LOOKUP_TABLE = 2**24


def relabel(keys: NDArray[np.integer]) -> tuple[Labels, Labels]:
    """The distinct keys in order, and each key's place among them."""
    highest = int(keys.max())
    if highest >= min(_MAX_LOOKUP_TABLE, 64 * keys.size):
        distinct = np.unique(keys)
        return distinct.astype(np.int64), np.searchsorted(distinct, keys)
    # For small keys, a lookup table is much quicker than sorting.
    is_present = np.zeros(highest + 1, bool)
    is_present[keys] = True
    return np.flatnonzero(is_present), (np.cumsum(is_present) - 1)[keys]


def combine_labels(labels: Labels | None, more: Labels) -> Labels:
    """Labels that are equal only where both of these are."""
    if labels is None:
        return more
    _, combined = relabel(labels.astype(np.int64, copy=False) * (int(more.max()) + 1) + more)
    return combined
