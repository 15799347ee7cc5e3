"""On an expanded console, each cell of a live atlas is *pinned*: it keeps a tile of VRAM to itself.

The tile is rewritten in place, so a frame needs no Python for each cell that has changed.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bios.scene.atlas import LiveAtlas
from bios.submit.tiles.content import SliceArt
from bios.submit.tiles.vram_plan import VramPlan
from vconsole.hardware.api import Console


class PinnedTiles(NamedTuple):
    """The pixels that the tiles of one slice should hold."""

    sources: NDArray[np.intp]
    """The tiles' numbers in the atlas."""
    targets: NDArray[np.intp]
    """Their numbers in VRAM, in ascending order."""
    pixels: NDArray[np.uint8]


def read_pinned(plan: VramPlan, earlier_plan: VramPlan, before: list[PinnedTiles]) -> list[PinnedTiles]:
    """A snapshot of each slice that shows a live atlas. `before` is the result for `earlier_plan`."""
    pinned: list[PinnedTiles] = []
    for content in plan.contents.values():
        atlas = content.art.atlas
        if isinstance(atlas, LiveAtlas):
            if plan.contents is earlier_plan.contents:
                sources, targets, _ = before[len(pinned)]
            else:
                sources, targets = _tile_numbers(content.art, plan)
            pinned.append(PinnedTiles(sources, targets, atlas.cut(sources)))
    return pinned


def _tile_numbers(art: SliceArt, plan: VramPlan) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    sources_by_target = {
        plan.tiles[cell.pattern.flip_key].number: tile
        for tile, cell in zip(art.meanings, art.by_value, strict=True)
        if cell and type(tile) is int
    }
    targets = sorted(sources_by_target)
    return np.array([sources_by_target[target] for target in targets], np.intp), np.array(targets, np.intp)


def write_pinned(console: Console, tiles: PinnedTiles) -> None:
    """Send the tiles that differ from what VRAM holds."""
    if not len(tiles.targets):
        return
    tile_format = console.profile.tile_formats[0]
    size = tile_format.size
    first = int(tiles.targets[0])
    stored = console.vram[first * size : (int(tiles.targets[-1]) + 1) * size]
    held = np.frombuffer(stored, np.uint64).reshape(-1, size // 8)
    wanted = np.frombuffer(tile_format.encode(tiles.pixels), np.uint64).reshape(-1, size // 8)
    differs = (held.take(tiles.targets - first, axis=0) != wanted).any(axis=1)
    targets = tiles.targets[differs]
    data = wanted.compress(differs, axis=0).tobytes()
    # Consecutive tiles go in one transfer.
    starts = np.flatnonzero(np.diff(targets, prepend=-2) != 1).tolist()
    for start, stop in zip(starts, [*starts[1:], len(targets)], strict=False):
        console.vram.write(targets.item(start) * size, data[start * size : stop * size])
