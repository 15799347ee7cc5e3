"""A canvas that is cleared and redrawn with 1,000 shapes on every frame, and the same calls in Pyxel."""

import itertools
import random
from importlib.util import find_spec
from typing import NamedTuple

import bios
from tools.benchmarks.timing import Row, interleave
from vconsole import GENESIS, Console

SHAPES = 1000
FRAMES = 8
LARGEST = 32
KINDS = ("pixel", "line", "rectangle", "rectangle outline", "circle", "circle outline")


class Shape(NamedTuple):
    kind: str
    numbers: tuple[int, ...]
    """Its place, size and colour, in the order that both libraries take them."""


def random_shape(rng):
    """It may lie anywhere on the screen, so some are clipped."""
    kind = rng.choice(KINDS)
    x = rng.randrange(GENESIS.width)
    y = rng.randrange(GENESIS.height)
    sizes = {
        "pixel": (),
        "line": (x + rng.randint(-LARGEST, LARGEST), y + rng.randint(-LARGEST, LARGEST)),
        "rectangle": (rng.randint(1, LARGEST), rng.randint(1, LARGEST)),
        "circle": (rng.randint(1, LARGEST // 2),),
    }
    return Shape(kind, (x, y, *sizes[kind.split()[0]], rng.randint(1, 15)))


def by_canvas(frames, shown=True):
    console = Console(GENESIS, expanded=True)
    video = bios.Video(console)
    canvas = bios.Canvas(
        video, GENESIS.width, GENESIS.height, [(16 * n, 255 - 16 * n, 99) for n in range(16)]
    )
    picture = bios.Frame([canvas.layer()])
    calls = itertools.cycle(
        [
            [
                (getattr(canvas, kind.split()[0]), numbers + (False,) * ("outline" in kind))
                for kind, numbers in shapes
            ]
            for shapes in frames
        ]
    )

    def draw():
        canvas.clear()
        for method, numbers in next(calls):
            method(*numbers)
        if shown:
            video.submit(picture)
            console.step()
            console.screen  # noqa: B018 - The picture is drawn only when it is read.

    return draw


def by_pyxel(frames):
    import pyxel

    screen = pyxel.Image(GENESIS.width, GENESIS.height)
    methods = (screen.pset, screen.line, screen.rect, screen.rectb, screen.circ, screen.circb)
    calls = itertools.cycle(
        [[(methods[KINDS.index(kind)], numbers) for kind, numbers in shapes] for shapes in frames]
    )

    def draw():
        screen.cls(0)
        for method, numbers in next(calls):
            method(*numbers)

    return draw


def run() -> list[Row]:
    rng = random.Random(1)
    frames = [[random_shape(rng) for _ in range(SHAPES)] for _ in range(FRAMES)]
    cases = {"frame": by_canvas(frames), "drawing": by_canvas(frames, shown=False)}
    if find_spec("pyxel"):
        cases["Pyxel"] = by_pyxel(frames)
    for case in cases.values():
        for _ in frames:
            case()
    times = interleave(cases, rounds=15)
    pyxel = times.get("Pyxel", "is not installed")
    detail = f"{times['frame']}, of which the shapes take {times['drawing']}; Pyxel's shapes {pyxel}"
    speed = float(GENESIS.frame_period) / times["frame"].median
    return [Row("1,000 mixed shapes on an expanded 320x224 canvas, times real time", speed, 3, detail=detail)]
