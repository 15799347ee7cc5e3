"""The scenes that vconsole, pygame-ce and Pyxel all draw: art and motion as plain arrays."""

from dataclasses import dataclass
from itertools import count, cycle, islice
from typing import NamedTuple

import numpy as np

from vconsole import GBC, GENESIS, SNES
from vconsole.hardware import Profile

LOOP = 32
"""Positions are worked out beforehand for this many frames, so that nobody is timed on the game's sums."""
LOOKS = 8
TILES = 128


class Moment(NamedTuple):
    """Where everything is in one frame. `scrolls` has, for each layer, an x for each line or one for all."""

    x: np.ndarray
    y: np.ndarray
    scrolls: list
    scroll_y: int
    angles: np.ndarray | None = None


@dataclass
class Scene:
    """Index 0 is the hole, and the backdrop. The last sprite is on top."""

    profile: Profile
    colors: list[tuple[int, int, int]]
    tiles: np.ndarray
    maps: list[np.ndarray]
    size: tuple[int, int]
    sheet: np.ndarray
    """`LOOKS` pictures side by side."""
    looks: np.ndarray
    loop: list[Moment]
    turning: bool

    def layer_picture(self, number):
        """A layer drawn out, twice in each direction, so that no view of it has a seam."""
        cells = self.maps[number]
        picture = self.tiles[cells].swapaxes(1, 2).reshape(8 * len(cells), -1)
        return np.tile(picture, (2, 2))

    def moments_as_lists(self):
        """The same with lists in place of arrays, as a program that does not use NumPy would keep them."""
        loop = [
            Moment(one.x.tolist(), one.y.tolist(), np.asarray(one.scrolls).tolist(), one.scroll_y)
            for one in self.loop
        ]
        if not self.turning:
            return cycle(loop)
        angles = [(moment.angles % 360).tolist() for moment in islice(self.moments(), 4 * LOOP)]
        return cycle([one._replace(angles=turns) for one, turns in zip(loop * 4, angles, strict=True)])

    def moments(self):
        """Each frame's `Moment`, for ever. No angle comes twice."""
        first = np.arange(len(self.looks)) * 137.50776
        for frame in count():
            moment = self.loop[frame % LOOP]
            yield moment._replace(angles=first + frame * 2**0.5) if self.turning else moment


def _tiles(rng, colors):
    """Tile 0 is empty, the next quarter are slopes with holes, and the rest are solid."""
    tiles = rng.integers(1, colors, (TILES, 4, 4), np.uint8).repeat(2, 1).repeat(2, 2)
    down, across = np.indices((8, 8))
    for number in range(1, TILES // 4):
        tiles[number] *= down >= (across if number % 2 else 7 - across)
    tiles[0] = 0
    return tiles


def _map(rng, shape, in_front):
    cells = rng.integers(TILES // 4, TILES, shape)
    if in_front:  # Islands, with slopes along their tops.
        land = (rng.random((shape[0] // 4, shape[1] // 8)) < 0.5).repeat(4, 0).repeat(8, 1)
        cells = np.where(np.roll(land, 1, 0), cells, rng.integers(1, TILES // 4, shape)) * land
    return cells


def _sheet(size, colors):
    """Balls with one lit side, so that a turn shows."""
    y, x = (np.indices(size[::-1]) + 0.5) / np.reshape(size[::-1], (2, 1, 1)) - 0.5
    shade = (x + y > 0.1) * 1 + (x > 0.2)
    return np.hstack(
        [(np.hypot(x, y) < 0.5) * (1 + (look + shade) % (colors - 1)) for look in range(LOOKS)]
    ).astype(np.uint8)


def make_scene(profile, layers, sprites, size, *, turning=False):
    """A scene in which every sprite and every line of every layer moves on every frame."""
    rng, small = np.random.default_rng(8), not profile.expanded
    count, shape = (4, (32, 32)) if small else (16, (32, 64))
    colors = [
        profile.color.decode(profile.color.encode(rgb)) for rgb in rng.integers(0, 256, (count, 3)).tolist()
    ]
    room = np.array([profile.width - size[0], profile.height - size[1]])
    starts = rng.integers(0, room, (sprites, 2))
    speeds = rng.integers(1, 4, (sprites, 2)) * rng.choice([-1, 1], (sprites, 2))
    if small:  # Evenly down the screen and in step, so that no line runs out of room.
        starts[:, 1], speeds[:, 1] = np.arange(sprites) * room[1] // sprites, 1
    lines, loop = np.arange(profile.height), []
    for frame in range(LOOP):
        x, y = np.ascontiguousarray(((starts + frame * speeds) % room).T)
        waves = [np.rint(8 * np.sin(lines / 9 + frame / 5 + layer)).astype(int) for layer in range(layers)]
        scrolls = [3 * frame] if small else [8 + wave + 3 * frame * (at + 1) for at, wave in enumerate(waves)]
        loop.append(Moment(x, y, scrolls, frame))
    maps = [_map(rng, shape, layer > 0) for layer in range(layers)]
    looks = np.arange(sprites) % LOOKS
    return Scene(profile, colors, _tiles(rng, count), maps, size, _sheet(size, count), looks, loop, turning)


def handheld():
    return make_scene(GBC, 1, 40, (8, 16))


def parallax():
    return make_scene(GENESIS.expand(), 2, 80, (32, 32))


def crowd(sprites=10_000, layers=1):
    return make_scene(GENESIS.expand(), layers, sprites, (16, 16))


def spinners():
    return make_scene(SNES.expand(), 1, 500, (32, 32), turning=True)
