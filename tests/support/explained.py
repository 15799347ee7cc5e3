"""Checks `explain` against a picture that is known to be right."""

import random

from vconsole.debugger.pixel_trace import trace


def assert_explained(record, picture, name, samples=16):
    """Half of the pixels are taken at random, and half from edges, where sprites and windows are."""
    rng = random.Random(name)
    edges = list(zip(*(picture[:, 1:] != picture[:, :-1]).any(axis=2).nonzero(), strict=True))
    points = [(rng.randrange(len(picture)), rng.randrange(picture.shape[1])) for _ in range(samples // 2)]
    for y, x in points + rng.sample(edges, min(len(edges), samples // 2)):
        color = tuple(picture[y, x].tolist())
        answer = trace(record, int(x), int(y), color, frozenset(), try_effects=False)
        assert answer.recomputed == color, f"{name}: {answer}"
