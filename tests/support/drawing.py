"""Helpers for the tests of sprites and effects."""

import numpy as np

import bios
from bios import Rotation, Transform
from vconsole import GBC, Console


class Studio:
    """A console with full colour and no limits, and short ways to draw on it."""

    def __init__(self, profile=GBC, expanded=True):
        self.console = Console(profile, expanded=expanded)
        self.video = bios.Video(self.console)

    def art(self, indices, colors):
        return {"atlas": self.video.upload_atlas(indices), "palette": self.video.upload_palette(colors)}

    def block(self, key, color, x=0, y=0, size=(8, 8), **fields):
        """A sprite of one colour."""
        return bios.Sprite(key, x, y, size=size, **self.art(np.zeros(size[::-1], int), [color]), **fields)

    def wall(self, key, color, **fields):
        """A tile layer of one colour."""
        return bios.TileLayer(key, [[0]], **self.art(np.zeros((8, 8), int), [color]), **fields)

    def show(self, *layers, **fields):
        """Draw a frame and return it as signed numbers. A list stands for a layer of those sprites."""
        layers = [
            bios.SpriteLayer(f"layer {z}", layer, z=z) if isinstance(layer, list) else layer
            for z, layer in enumerate(layers)
        ]
        self.video.submit(bios.Frame(layers, **fields))
        self.console.step()
        return self.console.screen.astype(int)


def painted(screen):
    """The box around all that is not black, as (x, y, width, height)."""
    rows, columns = np.nonzero(screen.any(axis=2))
    return (columns.min(), rows.min(), np.ptp(columns) + 1, np.ptp(rows) + 1) if len(rows) else None


def random_transform(rng):
    """Often one with ties, where a pixel's centre falls exactly on an edge of the art."""
    return rng.choice(
        [
            Transform.identity(),
            Transform.rotation(rng.randrange(0, 360, 45)),
            Transform.scale(rng.choice([0.5, 1.5, 2, -1]), rng.choice([1, 0.5, 1.5])),
            Transform.rotation(rng.uniform(0, 360)).then(Transform.scale(rng.uniform(0.6, 1.8))),
            Transform.skew(rng.uniform(-0.6, 0.6), rng.uniform(-0.6, 0.6)),
            Transform.perspective(rng.uniform(-0.01, 0.01), rng.uniform(-0.01, 0.01)),
        ]
    )


def random_pose(rng, middle=0, spread=8):
    """Sprite fields: any orientation, transform, pivot and origin."""

    def point():
        return (rng.randrange(16) / 2, rng.randrange(16) / 2)

    return {
        "x": middle + rng.uniform(-spread, spread),
        "y": middle + rng.uniform(-spread, spread),
        "size": rng.choice([(8, 8), (16, 8), (8, 16), (16, 16)]),
        "tile": rng.randrange(6),
        "flip_x": rng.random() < 0.5,
        "flip_y": rng.random() < 0.5,
        "rotation": rng.choice(list(Rotation)),
        "transform": random_transform(rng),
        "pivot": point(),
        "origin": point(),
    }
