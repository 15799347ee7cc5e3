"""Generating a world, and what text and collision add to a frame."""

from collections.abc import Callable
from itertools import count

import numpy as np

import bios
from tools.benchmarks.timing import Row, interleave
from tools.folders import CARTRIDGES
from vconsole import GBC, NES, SNES, Console, Profile

SHEET = CARTRIDGES / "islands" / "terrain.png"
RANGES = [0.5, 0.545, 0.57, 0.63, 0.7, 0.76, 1]


def run() -> list[Row]:
    return [*_worlds(), *_text(GBC), *_text(NES), _collision()]


def _worlds() -> list[Row]:
    art = bios.Video(Console(SNES)).load(SHEET, frame_size=(16, 16))
    transitions = bios.Transitions.chain(len(RANGES), diagonals=False, variants=4)

    def world(size: int, scale: float) -> Callable[[], object]:
        options = {"scale": scale, "octaves": 5, "roughness": 0.6}
        return lambda: bios.Terrain.generate((size, size), 1, RANGES, transitions, **options).layer(
            "ground", art
        )

    times = interleave(
        {"smooth": world(512, 130), "jagged": world(512, 4), "small": world(256, 130)}, rounds=3
    )
    return [
        Row(
            "512x512 world generated and tiled, seconds",
            times["smooth"].median,
            1,
            True,
            str(times["smooth"]),
        ),
        Row("the same from jagged noise, seconds", times["jagged"].median, 1, True, str(times["jagged"])),
        Row("time for 4 times the cells, ratio", times["smooth"].median / times["small"].median, 5, True),
    ]


def _text(profile: Profile) -> list[Row]:
    def game(texts: Callable[[int], list[bios.Text]]) -> Callable[[], None]:
        console = Console(profile)
        video = bios.Video(console)
        dice = np.random.default_rng(0)
        atlas = video.upload_atlas(dice.integers(1, 4, (32, 32)))
        palette = video.upload_palette(["#000000", "#205020", "#408040", "#806020"])
        ground = bios.TileLayer("ground", dice.integers(16, size=(64, 256)), atlas, palette)
        frames = count()

        def step() -> None:
            frame = next(frames)
            ground.scroll = (frame, 0)
            video.submit(bios.Frame([ground, *texts(frame)]))
            console.step()

        return step

    times = interleave(
        {
            "none": game(lambda frame: []),
            "steady": game(lambda frame: [bios.Text("SCORE 10", 8, 8)]),
            "changing": game(lambda frame: [bios.Text(f"SCORE {frame % 1000}", 8, 8)]),
        }
    )
    return [
        Row(
            f"{profile.name} frame with {name} text over one without, ratio",
            times[name].median / times["none"].median,
            detail=f"{times[name]} against {times['none']}",
        )
        for name in ("steady", "changing")
    ]


def _collision() -> Row:
    solid = np.zeros((64, 64), bool)
    solid[40:] = True
    walls = bios.Walls(solid)
    time = interleave({"walk": lambda: walls.move(bios.Body(100, 304, 12, 16, 1.5, 0.3))})["walk"]
    return Row("a body walking on a floor, microseconds", time.median * 1e6, detail=str(time))
