"""A map of ten times the cells should load in ten times as long, and cost the same per frame."""

import itertools
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np

import bios
from tools import asset_samples as samples
from tools.benchmarks.timing import Row, interleave
from vconsole import GBC, Console

SIZES = {"small": (400, 250), "large": (1000, 1000)}


def _write(folder: Path) -> dict[str, Path]:
    """Two layers of 16x16 tiles, which the GBC must flatten; the large map repeats the small one."""
    rng = np.random.default_rng(0)
    colors = np.array([(0, 0, 0, 0), (8, 24, 32, 255), (49, 107, 82, 255), (140, 198, 115, 255)], np.uint8)
    indices = rng.integers(1, 4, (16, 16 * 8))
    indices[:8, 16 * 6 :] = 0
    samples.write_png(folder / "tiles.png", colors[indices])
    ground, trees = rng.integers(1, 7, (250, 400)), rng.choice([0, 0, 0, 7, 8], (250, 400))
    files = {}
    for name, (columns, rows) in SIZES.items():
        body = samples.tileset("tiles.png", (16, 16))
        for title, gids in ("ground", ground), ("trees", trees):
            body += samples.tile_layer(np.tile(gids, (4, 3))[:rows, :columns], title, "zlib")
        files[name] = samples.write_map(folder / f"{name}.tmx", (columns, rows), body, (16, 16))
    return files


def _load(file: Path) -> bios.Level:
    return bios.Video(Console(GBC)).load_map(file)


def _scroller(file: Path) -> Callable[[], object]:
    console = Console(GBC)
    video = bios.Video(console)
    level = video.load_map(file)
    places = itertools.cycle([*range(2000), *range(2000, 0, -1)])

    def frame() -> object:
        place = next(places)
        video.submit(bios.Frame(level.view(2 * place, place)))
        console.step()
        return console.screen

    return frame


def run() -> list[Row]:
    with tempfile.TemporaryDirectory() as folder:
        files = _write(Path(folder))
        loads = interleave({name: partial(_load, file) for name, file in files.items()}, rounds=5)
        frames = interleave({name: _scroller(file) for name, file in files.items()})
    return [
        Row(
            f"map of 1,000,000 tiles / of 100,000: {what}",
            times["large"].median / times["small"].median,
            target,
            at_most=True,
            detail=f"{times['large']} / {times['small']}",
        )
        for what, times, target in (("loading", loads, 13), ("a scrolling frame", frames, 1.15))
    ]
