"""Helpers for the tests of sprites and effects."""

from bios.video.geometry import Rotation, Transform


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
