"""Numbers taken from a small NumPy array mean what the same `int` means."""

import dataclasses

import numpy as np
import pytest

from bios import ShapePoints, Transform
from bios.effects import stock

pytestmark = [
    pytest.mark.filterwarnings("error"),
    pytest.mark.parametrize("small", [np.uint8, np.int8, np.int16]),
]

GEOMETRY = [
    lambda n: Transform.rotation(n(30), (n(100), n(120))),
    lambda n: Transform.rotation(n(90)),
    lambda n: Transform.scale(n(100), n(3), (n(100), n(120))).inverse(),
    lambda n: Transform.skew(n(2), n(3), (n(100), n(120))),
    lambda n: Transform.translation(n(127), n(1)).then(Transform(n(100), 0, n(127))),
    lambda n: Transform.scale(400).apply((n(100), n(120))),
    lambda n: ShapePoints.rectangle((n(100), n(120)), n(127), n(127)).moved((n(100), n(100))),
    lambda n: ShapePoints.rounded_rectangle((n(100), n(120)), n(127), n(127), n(60)),
    lambda n: ShapePoints.regular_polygon((n(100), n(120)), n(100), n(5)),
    lambda n: ShapePoints.capsule((n(127), n(0)), (n(0), n(127)), n(9)).contains((n(64), n(64))),
]


@pytest.mark.parametrize("make", GEOMETRY)
def test_transforms_and_shapes(small, make):
    assert make(small) == make(int)


def test_every_effect_keeps_plain_numbers(small):
    for kind in stock.ScreenSpaceEffect.__subclasses__():
        fields = {field.name: field.type for field in dataclasses.fields(kind)}
        numbers = {name: small(100) for name, annotation in fields.items() if annotation == "float"}
        points = {
            name: (small(100), small(100)) for name, annotation in fields.items() if annotation == "Point"
        }
        if numbers:
            effect = kind(**numbers, **points)
            kept = [getattr(effect, name) for name in numbers]
            kept += [value for name in points for value in getattr(effect, name)]
            assert {type(value) for value in kept} == {int}, kind
