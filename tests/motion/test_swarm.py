import random
from types import SimpleNamespace

import numpy as np
import pytest

from bios.motion import Animation, AnimationFrame, FacingPolicy, PathSwarm, SpritePath, Tween
from bios.scene.sprite import Sprite
from tests.support import motion
from tests.support.motion import ONCE, SLOW, leg, ramp, wait


def make_batch(count):
    numbers = {name: np.zeros(count) for name in ("x", "y", "angle")}
    rest = {"tile": np.full(count, 77), "scale": np.ones(count), "flip_x": np.zeros(count, bool)}
    return SimpleNamespace(atlas="sheet", palette="red", size=(8, 8), **numbers, **rest)


@pytest.mark.parametrize("seed", range(4))
def test_a_swarm_is_so_many_sprite_paths(seed):
    rng = random.Random(seed)
    for _ in range(45):
        nodes, profile = motion.random_nodes(rng), motion.random_profile(rng)
        starts = [motion.random_point(rng) for _ in range(7)] if rng.random() < 0.8 else [(3, 4)] * 7
        offsets = [rng.choice([0, rng.randrange(60)]) for _ in starts]
        swarm = PathSwarm(nodes, 7, start=starts, offset_ticks=offsets, profile=profile)
        paths = [SpritePath(nodes, start, profile=profile) for start in starts]
        batch, sprites = make_batch(7), [Sprite("a", tile=77) for _ in paths]
        for path, offset in zip(paths, offsets, strict=True):
            path.advance(delta_ticks=offset)
        for ticks in (0, 1, 1, 2, 5, 9, 1, 23, 10**9, 1):
            mode = motion.random_mode(rng)
            for cursor, target in ((swarm, batch), *zip(paths, sprites, strict=True)):
                cursor.advance(mode, ticks)
                cursor.apply_to(target)
            assert swarm.positions.tolist() == [list(path.position) for path in paths]
            assert swarm.finished == all(path.finished for path in paths)
            for field in ("x", "y", "tile", "flip_x"):
                assert getattr(batch, field).tolist() == [getattr(sprite, field) for sprite in sprites]
            assert batch.scale.tolist() == [path.scale_value.x for path in paths]
            assert np.abs(batch.angle - [path.rotation_degrees for path in paths]).max() < 1e-9


def test_one_start_and_staggered_offsets():
    swarm = PathSwarm([leg(-3, 0, 0.5)], 4, offset_ticks=np.arange(4), profile=SLOW)
    before, batch = swarm.positions, make_batch(4)
    batch.angle[:] = 30
    swarm.apply_to(batch)
    swarm.advance(delta_ticks=3)
    assert before[:, 0].tolist() == [0, -0.5, -1, -1.5]
    assert (batch.x.tolist(), batch.angle.tolist()) == ([0, -1, -1, -2], [30] * 4)
    assert swarm.positions[:, 0].tolist() == [-1.5, -2, -2.5, 0]
    swarm.restart()
    assert (swarm.positions == before).all()


def test_legs_and_tracks_too_long_for_a_table():
    nodes = [leg(0, 0), wait(10**7, rotation_degrees=ramp(0, 10, 10**7)), leg(10**7, 0)]
    swarm = PathSwarm(
        nodes, 2, start=[(0, 1), (0, 2)], offset_ticks=[10**6 + 1, 15 * 10**6 + 2], profile=SLOW
    )
    batch = make_batch(2)
    swarm.apply_to(batch)
    assert (batch.x.tolist(), batch.angle.tolist()) == ([0, 5 * 10**6], [1, 0])


def test_a_swarm_of_none():
    swarm = PathSwarm([leg(5, 0, facing=FacingPolicy.FLIP_X)], 0)
    swarm.advance(ONCE)
    swarm.apply_to(make_batch(0))
    assert swarm.positions.shape == (0, 2)


@pytest.mark.parametrize(
    ("error", "words", "options"),
    [
        (ValueError, "shape", {"start": [(0, 0)] * 2}),
        (ValueError, "finite", {"start": (np.nan, 0)}),
        (ValueError, "negative", {"offset_ticks": [0, 1, -1]}),
        (TypeError, "whole number", {"offset_ticks": np.linspace(0, 1, 3)}),
    ],
)
def test_bad_arrays(error, words, options):
    with pytest.raises(error, match=words):
        PathSwarm([], 3, **options)


@pytest.mark.parametrize(
    ("words", "count", "fields"),
    [
        ("equal", 2, {}),
        ("pivot", 3, {"pivot": (0, 0)}),
        ("one scale", 3, {"scale": Tween((1, 2))}),
        ("one palette", 3, {"animation": Animation([AnimationFrame(1, palette="blue")])}),
    ],
)
def test_what_a_batch_cannot_show_is_refused_before_anything_is_written(words, count, fields):
    batch = make_batch(count)
    with pytest.raises(ValueError, match=words):
        PathSwarm([leg(9, 9, **fields)], 3, start=(5, 5)).apply_to(batch)
    assert not batch.x.any()
