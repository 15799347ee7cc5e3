"""Seeded random NES, SNES and Genesis scenes, against plain renderers. These need no outside data."""

import json
import random

import numpy as np
import pytest

from tests.support import plain_genesis, plain_nes, plain_snes
from tests.support.needs import require_backend, unavailable
from tools.harness.console_scenes import expected_screen, play_scene, scene_folders
from vconsole.hardware.ppu import kernels
from vconsole.hardware.ppu.renderer import Renderer

PLAIN = {"nes": plain_nes, "snes": plain_snes, "genesis": plain_genesis}


def wrong_lines(picture, expected):
    return np.flatnonzero((picture != expected).any(axis=(1, 2))).tolist()


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("machine", PLAIN)
def test_a_random_scene(machine, seed):
    scene = PLAIN[machine].random_scene(random.Random(seed))
    record = play_scene(machine, scene).record
    expected = PLAIN[machine].render(scene)
    for backend in "numpy", "native":
        require_backend(backend)
        with kernels.use(backend):
            assert wrong_lines(Renderer(record.profile).render(record), expected) == [], backend


@pytest.mark.parametrize("name", ["letterbox-split", "dizworld-flyer", "sprite-dropout", "sgdk-player"])
def test_the_plain_renderers_agree_with_real_programs(name):
    folder = next((folder for folder in scene_folders() if folder.name == name), None)
    if folder is None:
        unavailable("the outside test data is not in a folder `shared` beside the checkout")
    picture = PLAIN[folder.parent.name].render(json.loads((folder / "scene.json").read_bytes()))
    assert wrong_lines(picture, expected_screen(folder)) == []


@pytest.mark.parametrize("seed", range(6))
def test_the_sprite_0_hit_comes_at_its_dot(seed):
    scene = plain_nes.random_scene(random.Random(seed))
    scene["writes"] = []
    scene["registers"]["2001"][0] |= 0x18
    plain = plain_nes.PlainNes(scene)
    plain.frame([])
    console = play_scene("nes", scene)
    assert bool(console.peek(0x2002, timed=False) & 0x40) == bool(plain.first_hit)
    if plain.first_hit:
        line, x = plain.first_hit
        for dot, flag in (x, 0), (x + 1, 0x40):
            console.run_to(line, dot)
            assert console.peek(0x2002, timed=False) & 0x40 == flag
