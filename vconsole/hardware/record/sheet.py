"""A sheet of art in the atlas store."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

NO_HOLE = -1
DIRECT_COLOR = -2


class Sheet(NamedTuple):
    """Art with a colour index for each pixel, in which `hole` is the index that is not drawn, or NO_HOLE.

    If `hole` is DIRECT_COLOR, the pixels are whole RGBA words.
    """

    pixels: bytes
    width: int
    height: int
    hole: int

    @property
    def array(self) -> NDArray[Any]:
        """The pixels as [row, column]."""
        dtype = "<u4" if self.hole == DIRECT_COLOR else "u1"
        return np.frombuffer(self.pixels, dtype).reshape(self.height, self.width)
