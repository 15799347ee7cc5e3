"""What a frame's record is said to keep alive, which is what rewinding budgets with."""

from functools import partial

import numpy as np
import pytest

import bios
from tests.support.drawing import Studio
from vconsole import SNES, Console


def shaded(mask, sample, x, y):
    return sample(x, y) * mask


def closure(mask):
    return lambda sample, x, y: sample(x, y) * mask


class Shader:
    def __init__(self, mask):
        self.masks = {"all": [mask[::2]]}

    def __call__(self, sample, x, y):
        return sample(x, y)


def second_frame_bytes(first, second):
    studio = Studio()
    for fields in (first, second):
        studio.video.submit(bios.Frame(**fields))
        studio.console.step()
    return studio.console.record.footprint(studio.console.previous_record)


@pytest.mark.parametrize("bind", [partial(partial, shaded), closure, Shader])
def test_an_array_bound_to_a_custom_effect_counts_in_the_frame_that_brings_it(bind):
    def fields(mask):
        return {"effects": [bios.Custom(bind(mask))]}

    one, other = np.ones((144, 160, 1)), np.ones((144, 160, 1))
    assert 184320 < second_frame_bytes(fields(one), fields(other)) < 194320
    assert second_frame_bytes(fields(one), fields(one)) < 10000


def test_a_polygon_counts_by_its_vertices():
    region = bios.Region("r", bios.ShapePoints.regular_polygon((80, 72), 50, 1000), [bios.ColorFill()])
    assert 100_000 < second_frame_bytes({}, {"regions": [region]}) < 150_000


def test_an_upload_over_several_lag_frames_counts_once():
    console = Console(SNES)
    console.reg.DISPLAY = 1
    console.step()
    before = console.record
    console.vram.write(0, np.random.default_rng(0).bytes(32768))
    console.step()
    assert len(console.record.lag_records) >= 4
    assert 32768 < console.record.footprint(before) < 65536
