"""Turn a map's layers into planes: grids of squares, each square a motif that takes one palette.

A plane is one hardware layer, and holds several of the map's if they have to be flattened. NumPy only finds
which squares are alike; one of each kind is then painted, by the code that also repaints a changed tile.
"""

from __future__ import annotations

import bisect
import itertools
import math
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from bios.assets.fitting import label
from bios.assets.maps.stamps import Clock, Piece, StampedLayer, combine, parallax_shift, relabel
from bios.assets.tiled.reader import MapLayer, TiledMap
from bios.files.images.aseprite.blend import blend
from bios.files.images.picture import Pixels
from bios.files.limits import MAX_CELLS, check_limit
from bios.files.reading import AssetError
from vconsole.hardware.api import BlendMode

if TYPE_CHECKING:
    from vconsole.hardware.api import Profile

MAX_PLANE_CELLS = 2 * MAX_CELLS  # of 8x8 pixels, in all planes
MAX_KINDS = 2**18  # of squares that differ in their tiles, counting each step of an animation
MAX_STATES = 1024  # of one square

State = tuple[int, ...]  # the frame that each clock shows


class Motif(NamedTuple):
    """What a square shows: a picture's number for each state of its clocks."""

    clocks: tuple[Clock, ...]
    pictures: tuple[tuple[State, int], ...]


def frame_at(clock: Clock, milliseconds: int) -> int:
    return bisect.bisect_right(clock, milliseconds % clock[-1])


def _clocks(pieces: tuple[Piece, ...]) -> tuple[Clock, ...]:
    return tuple(sorted({piece.stamp.clock for piece in pieces} - {()}))


class Motifs:
    """Every different square of a map. Number 0 is the empty one."""

    def __init__(self, tiled: TiledMap, side: int) -> None:
        self.side, self._path = side, tiled.path
        self.all: list[Motif] = []
        self.pictures: list[Pixels] = []
        self._by_pieces: dict[tuple[Piece, ...], int] = {}
        self._by_content: dict[Motif, int] = {}
        self._by_pixels: dict[bytes, int] = {}
        self._known_states: dict[tuple[Clock, ...], list[State]] = {}
        self.number(())

    def numbers(self, squares: list[tuple[Piece, ...]]) -> list[int]:
        """Count the work before doing it, so that too much is refused at once."""
        total = len(self.pictures)
        for pieces in set(squares):
            total += len(self._states(_clocks(pieces)))
            check_limit(self._path, total, MAX_KINDS, "different squares or more")
        return [self.number(pieces) for pieces in squares]

    def number(self, pieces: tuple[Piece, ...]) -> int:
        if pieces not in self._by_pieces:
            clocks = _clocks(pieces)
            states = self._states(clocks)
            pictures = [self._paint(pieces, dict(zip(clocks, state, strict=True))) for state in states]
            if len(set(pictures)) == 1:
                motif = Motif((), (((), pictures[0]),))
            else:
                motif = Motif(clocks, tuple(zip(states, pictures, strict=True)))
            if self._by_content.setdefault(motif, len(self.all)) == len(self.all):
                self.all.append(motif)
            self._by_pieces[pieces] = self._by_content[motif]
        return self._by_pieces[pieces]

    def forget_after(self, motifs: int, pictures: int) -> None:
        """Take back the newest squares, when they turn out not to fit."""
        del self.all[motifs:], self.pictures[pictures:]
        self._by_pieces = {key: number for key, number in self._by_pieces.items() if number < motifs}
        self._by_content = {key: number for key, number in self._by_content.items() if number < motifs}
        self._by_pixels = {key: number for key, number in self._by_pixels.items() if number < pictures}

    def _states(self, clocks: tuple[Clock, ...]) -> list[State]:
        """The states that clocks reach together, the one at time 0 first."""
        if clocks in self._known_states:
            return self._known_states[clocks]
        period = math.lcm(*(clock[-1] for clock in clocks))
        if sum(period // clock[-1] * len(clock) for clock in clocks) <= 8 * MAX_STATES:
            times = {lap + end for clock in clocks for lap in range(0, period, clock[-1]) for end in clock}
            states = [tuple(frame_at(clock, time) for clock in clocks) for time in sorted({0, *times})]
        else:
            every = itertools.product(*(range(len(clock)) for clock in clocks))
            states = [tuple(frame_at(clock, 0) for clock in clocks), *itertools.islice(every, MAX_STATES + 1)]
        states = list(dict.fromkeys(states))
        what = "combinations of animation frames in one place, or more"
        check_limit(self._path, len(states), MAX_STATES, what, "give overlapping animations the same timing")
        self._known_states[clocks] = states
        return states

    def _paint(self, pieces: tuple[Piece, ...], frames: dict[Clock, int]) -> int:
        canvas = np.zeros((self.side, self.side, 4), np.uint8)
        for number, (stamp, x, y) in enumerate(pieces):
            part = stamp.frames[frames.get(stamp.clock, 0)][
                max(-y, 0) : self.side - y, max(-x, 0) : self.side - x
            ]
            target = canvas[max(y, 0) : y + stamp.height, max(x, 0) : x + stamp.width]
            target[...] = blend(target, part) if number else part
        canvas[canvas[..., 3] == 0] = 0
        if self._by_pixels.setdefault(key := canvas.tobytes(), len(self.pictures)) == len(self.pictures):
            self.pictures.append(canvas)
        return self._by_pixels[key]


class Plane:
    def __init__(self, tiled: TiledMap, layers: list[MapLayer], profile: Profile, motifs: Motifs) -> None:
        screen, side, first = (profile.width, profile.height), motifs.side, layers[0]
        baked = len(layers) > 1
        self.layers = [StampedLayer(tiled, layer, screen, baked) for layer in layers]
        if not baked and first.opacity < 1 and self.layers[0].overlaps:
            # Tiled fades each tile by itself, so one shows through another.
            baked, self.layers = True, [StampedLayer(tiled, first, screen, True)]
        self.motifs = motifs
        self.name = "+".join(layer.name for layer in layers)
        self.alpha, self.blend = 1.0 if baked else first.opacity, first.blend
        self.parallax = first.parallax
        self._shift = [parallax_shift(tiled, axis, first.parallax[axis], screen[axis]) for axis in (0, 1)]
        # The grid of squares follows the lowest tile layer, so that its tiles are not cut up.
        anchor = next((layer for layer in self.layers if layer.layer.gids is not None), self.layers[0])
        areas = [layer.area() for layer in self.layers]
        self.x = anchor.x + (min(area.x for area in areas) - anchor.x) // side * side
        self.y = anchor.y + (min(area.y for area in areas) - anchor.y) // side * side
        self.columns = -((self.x - max(area.x + area.width for area in areas)) // side)
        self.rows = -((self.y - max(area.y + area.height for area in areas)) // side)
        self.squares = np.zeros((0, 0), np.int32)  # each one's motif, once painted

    def scroll(self, x: float, y: float) -> tuple[float, float]:
        """The layer's scroll for a camera at a map pixel."""
        return x * self.parallax[0] + self._shift[0] - self.x, y * self.parallax[1] + self._shift[1] - self.y

    def paint(self) -> None:
        side = self.motifs.side
        xs, ys = self.x + side * np.arange(self.columns), self.y + side * np.arange(self.rows)
        labels = None
        for layer in self.layers:
            labels = combine(labels, layer.labels(xs, ys, side))
        assert labels is not None
        kinds, labels = relabel(labels)
        check_limit(self.layers[0].tiled.path, len(kinds), MAX_KINDS, "different squares")
        samples = np.zeros(len(kinds), np.int64)
        samples[labels.ravel()[::-1]] = np.arange(labels.size)[::-1]
        found = [self.pieces_at(sample % self.columns, sample // self.columns) for sample in samples.tolist()]
        self.squares = np.array(self.motifs.numbers(found), np.int32)[labels]

    def pieces_at(self, column: int, row: int) -> tuple[Piece, ...]:
        side = self.motifs.side
        x, y = self.x + column * side, self.y + row * side
        return tuple(piece for layer in self.layers for piece in layer.pieces(x, y, side))

    def repaint(self, layer: StampedLayer, column: int, row: int) -> dict[tuple[int, int], int]:
        """The motifs now due at each (row, column) of the squares that one cell of a layer may touch."""
        area, side = layer.area(column, row, (1, 1)), self.motifs.side
        x, y = area.x - self.x, area.y - self.y
        columns = range(max(x // side, 0), min((x + area.width - 1) // side + 1, self.columns))
        rows = range(max(y // side, 0), min((y + area.height - 1) // side + 1, self.rows))
        return {
            (down, across): self.motifs.number(self.pieces_at(across, down))
            for down in rows
            for across in columns
        }


def build_planes(
    tiled: TiledMap, profile: Profile, most: int | None = None, hide: Sequence[str] = ()
) -> tuple[list[Plane], Motifs]:
    drawn = [
        layer
        for layer in tiled.layers
        if layer.visible
        and (layer.gids is not None or layer.image is not None)
        and not any(map(layer.answers_to, hide))
    ]
    motifs = Motifs(tiled, 8 * profile.map_format.palette_block)
    planes = [Plane(tiled, layers, profile, motifs) for layers in _group(tiled, drawn, profile, most)]
    cells = sum(plane.rows * plane.columns for plane in planes) * (motifs.side // 8) ** 2
    check_limit(tiled.path, cells, MAX_PLANE_CELLS, "cells of 8x8 pixels to draw")
    for plane in planes:
        plane.paint()
    return planes, motifs


def _group(
    tiled: TiledMap, layers: list[MapLayer], profile: Profile, most: int | None
) -> list[list[MapLayer]]:
    """Flatten no more than the limit demands, from the bottom, so that a foreground stays apart longest."""
    limit = min(most or profile.tile_layers, profile.tile_layers)

    def is_empty(layer: MapLayer) -> bool:
        return layer.gids is not None and not layer.gids.any()

    def alike(below: MapLayer, above: MapLayer) -> bool:
        return below.parallax == above.parallax and below.blend == above.blend == BlendMode.NORMAL

    def flattened(layers: list[MapLayer]) -> list[list[MapLayer]]:
        groups: list[list[MapLayer]] = []
        spare = len(layers) - limit
        for layer in layers:
            if spare > 0 and groups and alike(groups[-1][-1], layer):
                groups[-1].append(layer)
                spare -= 1
            else:
                groups.append([layer])
        return groups

    # An empty layer is kept for the game to fill, unless there is no room for it.
    for groups in flattened(layers), flattened([layer for layer in layers if not is_empty(layer)]):
        if len(groups) <= limit:
            return groups
    listed = "; ".join(
        " + ".join(repr(layer.name) for layer in group)
        + " at parallax {:g}, {:g}".format(*group[0].parallax)
        + f" blended by {group[0].blend.name}" * (group[0].blend != BlendMode.NORMAL)
        for group in groups
    )
    allowed = f"layers={most} allows" if limit < profile.tile_layers else f"the {label(profile)} has"
    cause = f"it needs {len(groups)} tile layers that scroll or blend apart ({listed}), and {allowed} {limit}"
    remedy = "give neighbours the same parallax, or leave some out with hide=[...], or set EXPANDED = True"
    raise AssetError(tiled.path, cause, remedy)
