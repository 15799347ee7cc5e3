"""Where a map's cells lie in VRAM."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from vconsole.hardware.profiles.map_formats import Cells, MapFormat
from vconsole.hardware.profiles.profile import Profile


def map_offsets(
    profile: Profile, base: int, shape: tuple[int, int], map_format: MapFormat | None = None
) -> NDArray[np.intp]:
    """Where each byte of a map lies in VRAM."""
    offsets = (map_format or profile.map_format).offsets(shape[1], shape[0]) + base % profile.vram_bytes
    return offsets if offsets[-1] < profile.vram_bytes else offsets % profile.vram_bytes


def read_map(
    profile: Profile,
    memory: NDArray[np.uint8],
    base: int,
    shape: tuple[int, int],
    map_format: MapFormat | None = None,
) -> Cells:
    """The cell words of the map of `shape` (rows, columns) at `base`. Addresses wrap."""
    rows, columns = shape
    runs = (map_format or profile.map_format).runs(columns, rows)
    if base >= 0 and base + sum(runs[-1]) <= len(memory):
        data = np.concatenate([memory[base + start : base + start + length] for start, length in runs])
    else:
        data = memory.take(map_offsets(profile, base, shape, map_format))
    return (map_format or profile.map_format).decode(data, columns, rows)
