"""From a map file to a `Level`. This is the only module that knows both the readers and `maps`."""

from __future__ import annotations

import operator
from collections.abc import Sequence
from pathlib import Path
from typing import TypedDict

from bios.assets.ldtk.project import is_ldtk
from bios.assets.ldtk.reader import read_ldtk
from bios.assets.maps.data import MapData
from bios.assets.maps.level import Level
from bios.assets.tiled.document import as_document, read_values
from bios.assets.tiled.project import TiledProject
from bios.assets.tiled.reader import read_tiled
from bios.assets.upload import UploadTarget
from bios.files.document import DocumentNode
from bios.files.reading import AssetError, PathLike, resolve


def read_map(
    path: Path, level: str | int | None = None, project: Path | None = None, root: Path | None = None
) -> MapData:
    """Read a Tiled map or an LDtk level. The search for a Tiled project does not go above `root`."""
    values = read_values(path, "map")
    if is_ldtk(values):
        return read_ldtk(DocumentNode(path, "the file", values), level)
    document = as_document(path, values, "map")
    if level not in (None, 0, path.stem):
        raise AssetError(path, f"it is a Tiled map, and has no level {level!r}", "leave out level=")
    return read_tiled(document, TiledProject(path, project, root))


class MapOptions(TypedDict, total=False):
    """The keywords of `load_level`, so that an editor completes them in `Video.load_map`."""

    level: str | int | None
    layers: int | None
    hide: Sequence[str]
    lossy: bool
    project: PathLike | None
    center_parallax: bool


def load_level(
    video: UploadTarget,
    path: PathLike,
    *,
    level: str | int | None = None,
    layers: int | None = None,
    hide: Sequence[str] = (),
    lossy: bool = False,
    project: PathLike | None = None,
    center_parallax: bool = False,
) -> Level:
    """The work of `Video.load_map`. `layers` caps the hardware layers; `hide` names layers not to draw."""
    if layers is not None and operator.index(layers) < 1:
        raise ValueError(f"layers is how many hardware layers the map may take, from 1 up, not {layers}")
    console = video.console
    project_file = None if project is None else resolve(project, console)
    # A project above the cartridge's folder would be missing from the packaged game.
    root = None if console.asset_root is None else resolve("", console)
    data = read_map(resolve(path, console), level, project_file, root)
    if center_parallax and data.parallax_origin is None:
        data.parallax_origin = (0, 0)
    return Level(video, data, layers, [hide] if isinstance(hide, str) else hide, lossy)
