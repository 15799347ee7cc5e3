"""Paint each different block of a map once, in every state that its animations can reach."""

from __future__ import annotations

import bisect
import itertools
import math
from pathlib import Path
from typing import NamedTuple

import numpy as np

from bios.assets.maps.layer_tiles import PlacedTile, Timeline
from bios.files.images.aseprite.blend import blend
from bios.files.images.picture import Pixels
from bios.files.limits import check_limit

# How many blocks of a map may differ in their tiles, counting each step of an animation.
MAX_METATILES = 2**18
# How many states the animations on one block may reach.
MAX_STATES = 1024

# The frame that each of a metatile's timelines shows.
AnimationState = tuple[int, ...]
BlockTiles = tuple[PlacedTile, ...]


class Metatile(NamedTuple):
    """What a block shows: the number of a picture for each state. The state at time 0 comes first."""

    timelines: tuple[Timeline, ...]
    states: tuple[AnimationState, ...]
    pictures: tuple[int, ...]


def state_at(timelines: tuple[Timeline, ...], milliseconds: int) -> AnimationState:
    return tuple([bisect.bisect_right(timeline, milliseconds % timeline[-1]) for timeline in timelines])


def _timelines_of(tiles: BlockTiles) -> tuple[Timeline, ...]:
    return tuple(sorted({tile.image.timeline for tile in tiles} - {()}))


class MetatileTable:
    """Every metatile of a map, and their pictures of `side` by `side` pixels. Number 0 is the empty one."""

    def __init__(self, path: Path, side: int) -> None:
        self._path = path
        self.side = side
        self.metatiles: list[Metatile] = []
        self.pictures: list[Pixels] = []
        self._number_by_tiles: dict[BlockTiles, int] = {}
        self._number_by_metatile: dict[Metatile, int] = {}
        self._picture_by_pixels: dict[bytes, int] = {}
        self._states_by_timelines: dict[tuple[Timeline, ...], tuple[AnimationState, ...]] = {}
        self.add(())

    def add_all(self, blocks: list[BlockTiles]) -> list[int]:
        """Like `add`. The work is counted before it is done, so that too much is refused at once."""
        total = len(self.pictures)
        for tiles in set(blocks):
            total += len(self._states(_timelines_of(tiles)))
            check_limit(self._path, total, MAX_METATILES, "different squares or more")
        return [self.add(tiles) for tiles in blocks]

    def add(self, tiles: BlockTiles) -> int:
        """The number of the metatile that these tiles make. It is painted now if it is new."""
        if tiles not in self._number_by_tiles:
            metatile = self._make_metatile(tiles)
            if metatile not in self._number_by_metatile:
                self._number_by_metatile[metatile] = len(self.metatiles)
                self.metatiles.append(metatile)
            self._number_by_tiles[tiles] = self._number_by_metatile[metatile]
        return self._number_by_tiles[tiles]

    def truncate(self, metatiles: int, pictures: int) -> None:
        """Keep only so many metatiles and pictures. This takes back new ones that turn out not to fit."""
        del self.metatiles[metatiles:]
        del self.pictures[pictures:]
        self._number_by_tiles = {key: n for key, n in self._number_by_tiles.items() if n < metatiles}
        self._number_by_metatile = {key: n for key, n in self._number_by_metatile.items() if n < metatiles}
        self._picture_by_pixels = {key: n for key, n in self._picture_by_pixels.items() if n < pictures}

    def first_pictures(self) -> list[int]:
        """The picture that each metatile shows at time 0."""
        return [metatile.pictures[0] for metatile in self.metatiles]

    def _make_metatile(self, tiles: BlockTiles) -> Metatile:
        timelines = _timelines_of(tiles)
        states = self._states(timelines)
        pictures = tuple([self._paint(tiles, dict(zip(timelines, state, strict=True))) for state in states])
        if len(set(pictures)) == 1:  # An animation that is covered, or that changes nothing here, is dropped.
            return Metatile((), ((),), pictures[:1])
        return Metatile(timelines, states, pictures)

    def _states(self, timelines: tuple[Timeline, ...]) -> tuple[AnimationState, ...]:
        """The states that some timelines reach together."""
        if timelines in self._states_by_timelines:
            return self._states_by_timelines[timelines]
        period = math.lcm(*(timeline[-1] for timeline in timelines))
        frame_changes = sum(period // timeline[-1] * len(timeline) for timeline in timelines)
        if frame_changes <= 8 * MAX_STATES:
            times = {0}
            for timeline in timelines:
                times.update(lap + end for lap in range(0, period, timeline[-1]) for end in timeline)
            reached = [state_at(timelines, time) for time in sorted(times)]
        else:
            # The common period is too long to walk through, so every combination is taken to occur.
            combinations = itertools.product(*(range(len(timeline)) for timeline in timelines))
            reached = [state_at(timelines, 0), *itertools.islice(combinations, MAX_STATES + 1)]
        states = tuple(dict.fromkeys(reached))
        what = "combinations of animation frames in one place, or more"
        check_limit(self._path, len(states), MAX_STATES, what, "give overlapping animations the same timing")
        self._states_by_timelines[timelines] = states
        return states

    def _paint(self, tiles: BlockTiles, frames: dict[Timeline, int]) -> int:
        """Paint tiles over one another, and return the picture's number."""
        canvas = np.zeros((self.side, self.side, 4), np.uint8)
        for number, (image, x, y) in enumerate(tiles):
            pixels = image.frames[frames.get(image.timeline, 0)]
            part = pixels[max(-y, 0) : self.side - y, max(-x, 0) : self.side - x]
            target = canvas[max(y, 0) : y + image.height, max(x, 0) : x + image.width]
            target[...] = blend(target, part) if number else part
        canvas[canvas[..., 3] == 0] = 0
        key = canvas.tobytes()
        if key not in self._picture_by_pixels:
            self._picture_by_pixels[key] = len(self.pictures)
            self.pictures.append(canvas)
        return self._picture_by_pixels[key]
