"""From points in a layer, or in a sprite's art, to the screen."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from itertools import islice
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from vconsole.debugger.decode import sprite_key
from vconsole.hardware.debug_port import MarkerView, Point
from vconsole.hardware.ppu.bands import Band
from vconsole.hardware.ppu.kernels.interface import FAINTEST_PIXEL, PLACEMENT
from vconsole.hardware.ppu.kernels.numpy.placement import IDENTITY
from vconsole.hardware.ppu.painter import Painter
from vconsole.hardware.ppu.passes import PlanePass
from vconsole.hardware.record.sprite_art import orientation_of

_KEYS_SEARCHED = 4096


def _transformed(matrix: list[float], x: float, y: float) -> Point:
    """Beyond the horizon there is no such point."""
    depth = matrix[6] * x + matrix[7] * y + matrix[8]
    if not depth > 0:
        return math.nan, math.nan
    across = matrix[0] * x + matrix[1] * y + matrix[2]
    down = matrix[3] * x + matrix[4] * y + matrix[5]
    return across / depth, down / depth


class PlanePlacement(NamedTuple):
    """A plane is scrolled, and then transformed."""

    scroll_x: int
    scroll_y: int
    matrix: list[float]


class Placing:
    """The planes and entries of one band."""

    def __init__(self, painter: Painter, band: Band) -> None:
        self._record = painter.plan.record
        self._entries = band.latch.entries
        planes = np.frombuffer(band.registers[painter.layout.plane_placements], PLACEMENT)
        self._planes = [PlanePlacement(x, y, matrix.tolist()) for x, y, matrix in planes.tolist()]

    @cached_property
    def _plane_of(self) -> dict[str | None, int]:
        planes = self._entries["plane"][:_KEYS_SEARCHED].tolist()
        return dict(zip(self._record.symbols.sprite_keys, planes, strict=False))

    def plane(self, number: int) -> PlanePlacement:
        return self._planes[number % len(self._planes)]

    def of_entry(self, entry: np.void) -> Point:
        """Where an entry's origin lies on the screen."""
        return self.of_plane(int(entry["plane"]), _in_layer(entry, *entry["origin"].tolist()))

    def of_plane(self, plane: int, point: Point) -> Point:
        x, y, matrix = self.plane(plane)
        return _transformed(matrix, point[0] - x, point[1] - y)

    def of_layer(self, key: str | None, point: Point) -> Point:
        """A point in the layer of a sprite; in the first plane if that sprite is not in OAM."""
        return self.of_plane(self._plane_of.get(key, 0) if key else 0, point)

    def markers(self, most: int) -> Iterator[MarkerView]:
        """Sprites' anchors, then the pivots of those that have a transform."""
        for number, anchors in islice(self._record.symbols.anchors.items(), most):
            if number >= len(self._entries):
                continue
            entry = self._entries[number]
            key = sprite_key(self._record, number)
            width, height = int(entry["width"]), int(entry["height"])
            for label, x, y in anchors:
                x, y = orientation_of(entry).to_quad(x, y, width, height)
                yield MarkerView(label, _in_layer(entry, x, y), "anchor", None, key)
        turned = (self._entries["transform"] != IDENTITY).any(axis=1) & (self._entries["enabled"] != 0)
        for number in np.flatnonzero(turned)[:most].tolist():
            entry = self._entries[number]
            key = sprite_key(self._record, number)
            yield MarkerView("pivot", _in_layer(entry, *entry["pivot"].tolist()), "pivot", None, key)


def _in_layer(entry: np.void, x: float, y: float) -> Point:
    """Where a point of an entry's quad lies."""
    pivot_x, pivot_y = entry["pivot"].tolist()
    origin_x, origin_y = entry["origin"].tolist()
    x, y = _transformed(entry["transform"].tolist(), x - pivot_x, y - pivot_y)
    return int(entry["x"]) - origin_x + pivot_x + x, int(entry["y"]) - origin_y + pivot_y + y


def sprite_mask(painter: Painter, hidden: frozenset[str]) -> NDArray[np.bool_]:
    """The screen pixels on which some sprite's art is solid."""
    image = np.zeros((painter.profile.height, painter.profile.width), np.uint32)
    for band in painter.plan.bands:
        entries = band.latch.entries.copy()
        entries["alpha"] = 255
        entries["blend"] = 0
        solid = replace(band, latch=band.latch._replace(oam=entries.tobytes()))
        for plane in band.passes:
            if isinstance(plane, PlanePass) and plane.name not in hidden:
                painter.draw(image, None, solid, plane.unblended())
    return image >= FAINTEST_PIXEL


def journey_text(placing: Placing, entry: np.void) -> str:
    """Where an entry is on the screen and why, such as "100,40 on screen = 300,40 - scroll 200,0"."""
    plane = placing.plane(int(entry["plane"]))
    text = f"{entry['x']},{entry['y']} - scroll {plane.scroll_x},{plane.scroll_y}"
    if (entry["transform"] != IDENTITY).any():
        text += f", its transform {_matrix_text(entry['transform'].tolist())}"
    if (np.array(plane.matrix) != IDENTITY).any():
        text += f", the layer's transform {_matrix_text(plane.matrix)}"
    x, y = placing.of_entry(entry)
    return f"{x:.6g},{y:.6g} on screen = {text}"


def _matrix_text(matrix: list[float]) -> str:
    is_affine = matrix[6:] == [0, 0, 1]
    return "[" + " ".join(f"{number:.3g}" for number in (matrix[:6] if is_affine else matrix)) + "]"
