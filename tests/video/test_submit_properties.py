"""Random frames through `bios`, on every profile, against the reference drawing."""

import random

import numpy as np
import pytest

from bios import Frame, Rotation, Sprite, SpriteLayer, TileCell, TileLayer, TileWrap, Video
from tests.support.reference import expected
from vconsole import GBC, GENESIS, NES, SNES, Console

PROFILES = [GBC, NES, SNES, GENESIS, GBC.expand()]


class Scene:
    def __init__(self, profile, seed):
        self.rng, self.arrays = random.Random(seed), np.random.default_rng(seed)
        self.console = Console(profile)
        self.video = Video(self.console)
        self.size = min(profile.palette_size, 16)
        holes = self.rng.choice([[], [0], [1], [0, 2]])
        self.atlas = self.video.upload_atlas(self.arrays.integers(0, self.size, (16, 24)), holes)
        self.palettes = [self.palette(self.rng.choice([self.size, self.size - 1])) for _ in range(2)]
        if not holes:  # With every index drawn, a short palette's holes would have no index to spare.
            self.palettes[1] = self.palette(len(self.palettes[0]))

    def palette(self, length):
        return self.video.upload_palette(self.arrays.integers(0, 256, (length, 3)).tolist())

    def orientation(self):
        return {
            "rotation": Rotation(self.rng.randrange(4)),
            "flip_x": self.rng.random() < 0.5,
            "flip_y": self.rng.random() < 0.5,
        }

    def layer(self, key, **fields):
        rng = self.rng
        rows, columns = rng.choice([(2, 6), (32, 32), (10, 90), (80, 12), (70, 74)])
        numbers = self.arrays.integers(-1, 7, (rows, columns))
        if rng.random() < 0.5:
            kinds = [
                [TileCell(tile, palette=palette, **self.orientation()) for tile in range(7)] + [None]
                for palette in self.palettes
            ]
            numbers = [
                [kinds[(row // 2 + column // 2) % 2][number] for column, number in enumerate(line)]
                for row, line in enumerate(numbers.tolist())
            ]
        return TileLayer(
            key, numbers, self.atlas, self.palettes[0], wrap=rng.choice(list(TileWrap)), **fields
        )

    def sprites(self, **fields):
        rng = self.rng
        sprites = [
            Sprite(
                f"sprite {index}",
                rng.uniform(-10, 150),
                rng.uniform(-10, 20) + 40 * (index // 2),
                rng.randrange(2),
                (rng.choice([8, 16, 24]), rng.choice([8, 16])),
                self.atlas,
                rng.randrange(7),
                self.palettes[0],
                **self.orientation(),
            )
            for index in range(6)
        ]
        return SpriteLayer("actors", sprites, scroll=(rng.uniform(-9, 9), rng.uniform(-9, 9)), **fields)

    def play(self, frame, frames=4):
        for _ in range(frames):
            self.video.submit(frame)
            self.console.step()
            assert np.array_equal(self.console.screen, expected(frame, self.console.profile))
            for layer in frame.layers:
                jump = self.rng.choice([3, 9, 400])
                if isinstance(layer, TileLayer):
                    layer.scroll = tuple(value + self.rng.uniform(-jump, jump) for value in layer.scroll)
                    layer.tiles[self.rng.randrange(len(layer.tiles))][self.rng.randrange(6)] = -1


@pytest.mark.parametrize("profile", PROFILES, ids=repr)
def test_a_scrolling_layer_and_sprites(profile, backend):
    for seed in range(5):
        scene = Scene(profile, seed + 100 * (backend == "numpy"))
        scene.play(
            Frame([scene.layer("world", z=1), scene.sprites(z=2 * (seed % 2))], backdrop=(40, 80, 200))
        )


@pytest.mark.parametrize("profile", PROFILES, ids=repr)
def test_line_scroll(profile):
    for seed in range(4):
        scene = Scene(profile, seed)
        offsets = scene.arrays.integers(-20, 20, (profile.height, 2))
        scene.play(Frame([scene.layer("sea", line_scroll=offsets if seed % 2 else offsets[:, 0].tolist())]))


@pytest.mark.parametrize("profile", PROFILES, ids=repr)
def test_bands_share_a_layer(profile):
    for seed in range(4):
        scene = Scene(profile, seed)
        cut = scene.rng.randrange(9, 40)
        bars = scene.layer("bars", z=5, lines=[(0, cut - 1), (120, 131)])
        world = scene.layer("world", lines=[(cut, 119), (135, profile.height - 1)])
        scene.play(Frame([bars, world, scene.sprites(z=2)], backdrop=(255, 255, 255)))


@pytest.mark.parametrize("profile", PROFILES, ids=repr)
def test_the_window(profile):
    for seed in range(4):
        scene = Scene(profile, seed)
        place = scene.rng.randrange(-9, 90), scene.rng.randrange(60, 100)
        box = scene.layer("box", z=5, window=place, lines=[(50, 110), (120, 300)] if seed % 2 else None)
        world = scene.layer("world", lines=(0, 59) if profile is NES else None)
        top = [scene.layer("top", z=6, window=(3, -5), lines=(0, 20))] * (profile is not NES)
        scene.play(Frame([world, box, *top, scene.sprites(z=2)]))


@pytest.mark.parametrize("profile", PROFILES, ids=repr)
def test_parallax_bands_far_apart_on_a_map_larger_than_vram(profile):
    scene = Scene(profile, 1)
    tiles = scene.arrays.integers(0, 6, (30, 300))
    layer = TileLayer("hills", tiles, scene.atlas, scene.palettes[0])
    layer.line_scroll = np.arange(profile.height) // 48 * 500
    for x in (0, 5, 900):
        layer.scroll = (x, 0)
        scene.video.submit(Frame([layer]))
        scene.console.step()
        assert np.array_equal(scene.console.screen, expected(Frame([layer]), profile))
