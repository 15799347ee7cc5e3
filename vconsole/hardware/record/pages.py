"""A snapshot of a memory, in pages that it shares with the snapshots around it."""

from __future__ import annotations

from itertools import compress, count
from operator import is_not

import numpy as np

Pages = tuple[bytes, ...]


def changed_pages(before: Pages, after: Pages) -> list[int]:
    """The pages that two snapshots do not share."""
    if before is after:
        return []
    return list(compress(count(), map(is_not, before, after)))


COLOR = np.dtype([("pixel", "<u4"), ("raw", "<u4")])
"""One colour of palette RAM: the pixel that the PPU shows, and the value stored. A page is one palette."""
