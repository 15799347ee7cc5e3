"""How cost grows with the number of sprites, and whether time and memory hold steady over a long run."""

import gc
import mmap
import sys
import time
from pathlib import Path

import numpy as np

from tools.benchmarks import scenes
from tools.benchmarks.scene_players import by_batch, by_sprites
from tools.benchmarks.timing import Row, interleave

FRAMES = 100_000
WARM_UP = 2000


def _tenfold(what, player, count):
    sizes = (count, 10 * count)
    few, many = interleave({size: player(scenes.crowd(size, layers=0)).draw for size in sizes}).values()
    name = f"{10 * count:,} / {count:,} {what}"
    return Row(name, many.median / few.median, 11, at_most=True, detail=f"{many} against {few}")


def _memory():
    """Python's live blocks, and the resident bytes where the system tells."""
    gc.collect()
    status = Path("/proc/self/statm")
    return sys.getallocatedblocks(), int(
        status.read_text().split()[1]
    ) * mmap.PAGESIZE if status.exists() else 0


def _frame_times(draw, times):
    for frame in range(len(times)):
        start = time.perf_counter()
        draw()
        times[frame] = time.perf_counter() - start


def _tail(name, scene, times):
    middle, tail = np.quantile(times, [0.5, 0.999])
    detail = f"{tail * 1e3:.2f} ms by the clock; median {middle * 1e3:.2f}, worst {times.max() * 1e3:.1f}"
    share = tail / float(scene.profile.frame_period)
    return Row(f"slowest frame in a thousand / frame period, {name}", share, 1, at_most=True, detail=detail)


def _long_run():
    scene, times = scenes.parallax(), np.ones(FRAMES)
    draw = by_batch(scene).draw
    _frame_times(draw, times[:WARM_UP])
    blocks, resident = _memory()
    _frame_times(draw, times)
    later_blocks, later_resident = _memory()
    detail = (
        f"{later_blocks - blocks:+} of {blocks:,} blocks; resident {(later_resident - resident) >> 10:+} KiB"
    )
    growth = Row(f"memory after / before {FRAMES:,} frames", later_blocks / blocks, 1.01, True, detail)
    return [growth, _tail("two layers and 80 sprites", scene, times)]


def run() -> list[Row]:
    rows = [
        _tenfold("sprites in a batch", by_batch, 500),
        _tenfold("sprites in a batch", by_batch, 5000),
        _tenfold("Sprite objects", by_sprites, 1000),
    ]
    crowd, times = scenes.crowd(), np.ones(3000)
    _frame_times(by_batch(crowd).draw, times)
    return [*rows, _tail("10,000 sprites", crowd, times), *_long_run()]
