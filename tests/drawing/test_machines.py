"""Machines differ in the last bits of sin, cos and exp. Pictures must not."""

import numpy as np
import pytest

from bios import Ripple, RowDisplacement, Sprite, Swirl
from bios.submit.effects import displacement
from tests.support.drawing import Studio

# Each reads exactly on the edge between two pixels, where the last bit would decide.
TIES = [
    RowDisplacement(2.5, phase=0.25),
    RowDisplacement(5, phase=7 / 12),
    Ripple(5, phase=-1 / 12, center=(80.5, 72.5)),
    Swirl(90, center=(80.5, 72), radius=1e9),
]


def inexact(function, error):
    return lambda values: function(values) * error


def picture(effect):
    studio = Studio()
    art = studio.art(np.random.default_rng(0).integers(0, 2, (144, 160)), ["#000000", "#ffffff"])
    displacement._rings.cache_clear()
    return studio.show([Sprite("noise", size=(160, 144), **art)], effects=[effect])


@pytest.mark.parametrize("effect", TIES, ids=lambda effect: type(effect).__name__)
def test_a_displacement_does_not_depend_on_the_last_bits(effect, monkeypatch):
    expected = picture(effect)
    for error in (1 - 1e-14, 1 + 1e-14):
        with monkeypatch.context() as patch:
            for name in ("sin", "cos", "exp"):
                patch.setattr(np, name, inexact(getattr(np, name), error))
            assert (picture(effect) == expected).all()
