"""From a map file to a `Level`. This is the only module that knows both the readers and `maps`."""

from __future__ import annotations

import operator
from collections.abc import Sequence

from bios.assets.maps.level import Level
from bios.assets.tiled.reader import read_map
from bios.assets.upload import UploadTarget
from bios.files.reading import PathLike, resolve

__all__ = ["load_level", "read_map"]


def load_level(
    video: UploadTarget,
    path: PathLike,
    *,
    layers: int | None = None,
    hide: Sequence[str] = (),
    lossy: bool = False,
) -> Level:
    """The work of `Video.load_map`. `layers` caps the hardware layers; `hide` names layers not to draw."""
    if layers is not None and operator.index(layers) < 1:
        raise ValueError(f"layers is how many hardware layers the map may take, from 1 up, not {layers}")
    data = read_map(resolve(path, video.console))
    return Level(video, data, layers, [hide] if isinstance(hide, str) else hide, lossy)
