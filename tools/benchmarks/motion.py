"""What sprite paths and swarms cost."""

from collections.abc import Callable

import numpy as np

import bios
from bios import PathPacing, SpritePathMove, SpritePathNode
from tools.benchmarks.timing import Row, interleave

MEMBERS = 10_000
WALK = bios.Animation([bios.AnimationFrame(0.12, tile=tile, size=(16, 16)) for tile in (0, 2, 4, 6)])


def _walk(move: SpritePathMove) -> SpritePathNode:
    return SpritePathNode(move, PathPacing.speed(40), facing=bios.FacingPolicy.FLIP_X, animation=WALK)


SQUARE = [_walk(SpritePathMove.to(corner)) for corner in ((130, 20), (130, 110), (20, 110), (20, 20))]
CURVES = [
    _walk(SpritePathMove.through([(130, 20), (100, 70)])),
    _walk(SpritePathMove.to((130, 110))),
    _walk(SpritePathMove.hermite((20, 20), (-200, 0), (0, -200))),
]


def _one_path(name: str, nodes: list[SpritePathNode]) -> Row:
    path, sprite = bios.SpritePath(nodes, (20, 20)), bios.Sprite("guard")

    def walk() -> None:
        path.advance()
        path.apply_to(sprite)

    def build() -> None:
        bios.Sprite("guard", x=20, y=20, size=(16, 16), tile=2)

    times = interleave({"walk": walk, "build": build})
    detail = f"{times['walk']} against {times['build']}"
    ratio = times["walk"].median / times["build"].median
    return Row(f"advance + apply_to on {name} / building a Sprite", ratio, 10, at_most=True, detail=detail)


def _long_batch() -> Row:
    path = bios.SpritePath(SQUARE, (20, 20))
    path.advance(bios.PlaybackMode.single(), 0)
    while not path.finished:
        path.advance(bios.PlaybackMode.single())
    lap = path.elapsed_ticks

    def jump(ticks: int) -> Callable[[], None]:
        return lambda: path.advance(delta_ticks=ticks)

    times = interleave({"billion": jump(10**9), "lap": jump(lap + 1)})
    detail = f"{times['billion']} against {times['lap']}"
    ratio = times["billion"].median / times["lap"].median
    return Row("a batch of 10**9 ticks / a batch of one lap", ratio, 1.5, at_most=True, detail=detail)


def _swarm(name: str, nodes: list[SpritePathNode], scattered: bool) -> Row:
    rng = np.random.default_rng(0)
    starts = rng.uniform(0, 140, (MEMBERS, 2)) if scattered else np.full((MEMBERS, 2), 20.0)
    offsets = rng.integers(0, 2000, MEMBERS)
    swarm = bios.PathSwarm(nodes, MEMBERS, start=starts, offset_ticks=offsets)
    batch = bios.SpriteBatch("swarm", MEMBERS, atlas=None, palette=None, size=(16, 16))
    pairs = [(bios.SpritePath(nodes, start), bios.Sprite("one")) for start in starts.tolist()]
    for (path, _), offset in zip(pairs, offsets.tolist(), strict=True):
        path.advance(delta_ticks=offset)

    def together() -> None:
        swarm.advance()
        swarm.apply_to(batch)

    def one_by_one() -> None:
        for path, sprite in pairs:
            path.advance()
            path.apply_to(sprite)

    times = interleave({"swarm": together, "paths": one_by_one}, rounds=5)
    ratio = times["paths"].median / times["swarm"].median
    return Row(
        f"10,000 SpritePaths / a PathSwarm, {name}",
        ratio,
        30,
        detail=f"{times['paths']} against {times['swarm']}",
    )


def run() -> list[Row]:
    return [
        _one_path("lines", SQUARE),
        _one_path("curves", CURVES),
        _long_batch(),
        _swarm("one start", CURVES, scattered=False),
        _swarm("own starts, lines", SQUARE, scattered=True),
        _swarm("own starts, curves", CURVES, scattered=True),
    ]
