"""`explain` names what arrives at a pixel when effects move pixels, and is right from any thread."""

import random
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import bios
from tests.support.machine_states import random_frame
from vconsole import GBC, SNES, Console
from vconsole.debugger import explain

MOVERS = {
    "rows": lambda **where: bios.RowDisplacement(amplitude=5, frequency=3, **where),
    "ripple": lambda **where: bios.Ripple(amplitude=4, frequency=3, center=(16, 16), **where),
    "swirl": lambda **where: bios.Swirl(amplitude=120, center=(16, 16), radius=40, **where),
    "custom": lambda **where: bios.Custom(lambda sample, x, y: sample(x + 3, y - 2), **where),
}


def scene(carrier, mover):
    """Noisy art, so that naming a neighbour of the right pixel gives the wrong colour."""
    console = Console(SNES)
    video = bios.Video(console)
    rng = np.random.default_rng(1)
    art = {
        "atlas": video.upload_atlas(rng.integers(0, 16, (32, 32))),
        "palette": video.upload_palette([(16 * n, 255 - 16 * n, 40 * n % 256) for n in range(16)]),
    }

    def on(name, **where):
        return [MOVERS[mover](**where)] if carrier == name else []

    below = {"scope": bios.Scope.BELOW}
    ground = bios.TileLayer("ground", rng.integers(0, 16, (32, 32)), **art, effects=on("layer"))
    sprites = [bios.Sprite("hero", 8, 8, size=(32, 32), **art, effects=on("sprite"))]
    if carrier == "lens":
        glass = bios.Sprite("glass", 12, 12, size=(32, 32), **art, effects=on("lens", **below))
        top = [bios.SpriteLayer("top", [glass], z=2)]
    else:
        top = []
    actors = bios.SpriteLayer("actors", sprites, z=1, effects=on("plane") + on("below", **below))
    video.submit(bios.Frame([ground, actors, *top], backdrop="#123456", effects=on("frame")))
    console.step(2)
    return console


@pytest.mark.parametrize("mover", MOVERS)
@pytest.mark.parametrize("carrier", ["frame", "layer", "plane", "below", "sprite", "lens"])
def test_the_top_contribution_has_the_colour_that_an_effect_moved_there(carrier, mover):
    console, still = scene(carrier, mover), scene(None, mover)
    changed = np.argwhere((console.screen != still.screen)[:48, :48].any(axis=2)).tolist()
    assert len(changed) > 50
    rng = random.Random(0)
    for y, x in rng.sample(changed, 6) + [(rng.randrange(48), rng.randrange(48)) for _ in range(4)]:
        answer = explain(console, x, y)
        assert answer.top.color[:3] == answer.recomputed == tuple(console.screen[y, x]), answer
        assert answer.top.key != "glass"
        if answer.top.moved_from and carrier in ("frame", "below", "lens"):
            assert tuple(still.screen[answer.top.moved_from[::-1]]) == answer.color


def test_a_lens_is_listed_as_a_lens():
    console = scene("lens", "ripple")
    fates = {
        part.fate
        for x in range(20, 26)
        for part in explain(console, x, 20).contributions
        if part.key == "glass"
    }
    assert "lens" in fates
    assert fates <= {"lens", "hole"}


def test_threads_get_the_answers_that_one_thread_gets():
    questions = [(random_frame(GBC, seed, wild=False), 5 * seed, 52) for seed in range(6)] * 6
    alone = [explain(*question) for question in questions]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(lambda question: explain(*question), questions)) == alone
