"""Whatever a cartridge writes, the back ends draw the same bits and the C code stays inside its buffers."""

import numpy as np
import pytest

from tests.support.machine_states import random_frame
from tests.support.needs import require_backend
from vconsole import GBC, GENESIS, NES, SNES
from vconsole.hardware.ppu import kernels
from vconsole.hardware.ppu.kernels.interface import PLACEMENT, LayerStyle, Paint, PlaneStyle
from vconsole.hardware.ppu.renderer import Renderer
from vconsole.hardware.record.oam_entry import ENTRY
from vconsole.hardware.record.sheet import Sheet


@pytest.fixture(autouse=True)
def _needs_the_extension():
    require_backend("native")


@pytest.mark.parametrize("wild", [False, True], ids=["plausible", "any bytes"])
@pytest.mark.parametrize("profile", [GBC, NES, SNES, GENESIS, GENESIS.expand()], ids=repr)
def test_random_machine_states_draw_alike(profile, wild):
    colorful = 0
    for seed in range(12):
        record = random_frame(profile, seed, wild, features=seed % 2 and (seed > 6 or not wild))
        pictures = {}
        for name in kernels.available():
            with kernels.use(name):
                pictures[name] = Renderer(profile).render(record)
        for name in ("native", "portable"):
            assert np.array_equal(pictures[name], pictures["numpy"]), f"{name}, seed {seed}"
        colorful += len(np.unique(pictures["numpy"][::4, ::4, 1])) > 3
    assert colorful >= 4, "the states draw too little to compare"


def tile_arguments(**changes):
    paint = Paint(np.ones((4, 8, 8), np.uint8), np.full((2, 256), 0xFF0000FF, np.uint32), np.int32([[0, 1]]))
    arguments = {
        "image": np.zeros((16, 16), np.uint32),
        "priorities": None,
        "first": 0,
        "last": 16,
        "paint": paint._replace(**changes.pop("paint", {})),
        "cells": np.zeros((2, 2), np.uint32),
        "placements": np.array([(0, 0, np.eye(3).ravel())], PLACEMENT).tobytes(),
        "left": 0,
        "right": 16,
        "style": LayerStyle(1, 0, 0, 0, 0, 0, 255, 0),
    }
    return list({**arguments, **changes}.values())


@pytest.mark.parametrize(
    "changes",
    [
        {"image": np.zeros((16, 16), np.uint8)},
        {"image": np.zeros((16, 32), np.uint32)[:, ::2]},
        {"image": bytes(1024)},
        {"priorities": np.zeros(255, np.uint8)},
        {"first": -1},
        {"last": 17},
        {"left": -1},
        {"right": 17},
        {"cells": np.zeros((0, 2), np.uint32)},
        {"placements": bytes(88 * 3)},
        {"paint": {"palette_rows": np.int32([[0, 2]])}},
        {"paint": {"palette_rows": np.int32([[0, -1]])}},
        {"paint": {"palette_rows": np.zeros((3, 2), np.int32)}},
        {"style": LayerStyle(1, 0, 0, -1, 0, 0, 255, 0)},
    ],
    ids=lambda changes: next(iter(changes)),
)
def test_the_extension_refuses_bad_buffers(changes):
    with kernels.use("native"):
        good = tile_arguments()
        kernels.active.draw_tiles(*good)
        assert (good[0] == 0xFF0000FF).all()
        with pytest.raises((ValueError, BufferError)):
            kernels.active.draw_tiles(*tile_arguments(**dict(changes)))


def test_the_extension_refuses_a_sheet_smaller_than_it_claims():
    image, priorities, first, last, paint, _, placement, *_ = tile_arguments()
    entry = np.zeros(1, ENTRY)
    entry["source"] = 1
    sheets, style = (None, Sheet(bytes(64), 16, 8, 0)), PlaneStyle(0, 255, 0, 2, 0)
    with kernels.use("native"), pytest.raises(ValueError, match="does not match"):
        kernels.active.draw_sprites(
            image, priorities, first, last, paint, entry.tobytes(), sheets, placement, None, style
        )


def test_the_extension_lays_out_an_entry_as_python_does():
    from vconsole.hardware.ppu.kernels import _native

    assert _native.entry_layout() == (ENTRY.itemsize, {name: ENTRY.fields[name][1] for name in ENTRY.names})
