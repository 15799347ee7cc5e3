"""Fit pictures to a profile's palettes, and share the 8x8 tiles that repeat.

A *unit* is an area that must take its colours from one palette: a sprite, a tile, or a block of tiles.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from bios.assets.colors import HOLE, PADDING, Codes, describe, in_palette_order
from bios.assets.packing import Colors, Packing
from bios.files.images.picture import Pixels
from bios.files.reading import AssetError

if TYPE_CHECKING:
    from vconsole.hardware.api import Profile

_Item = TypeVar("_Item", bound=np.generic)
Numbers = NDArray[np.signedinteger[Any]]

WAYS_OUT = "or load it with lossy=True, or set EXPANDED = True"


class Spot(NamedTuple):
    """Where a unit is in its file."""

    x: int
    y: int
    width: int
    height: int
    name: str
    frame: int = 0


class FitError(AssetError):
    """Art is beyond a profile's colours. `spots` are the units at fault."""

    spots: Sequence[Spot] = ()


@dataclass
class Fit:
    palettes: list[list[int]]
    choices: Numbers  # each unit's palette

    def indices(self, units: Codes, padding_index: int) -> Pixels:
        """Each unit in the indices of its palette. Padding gets the hole, or else `padding_index`."""
        result = np.zeros(units.shape, np.uint8)
        for number in np.unique(self.choices):
            palette = self.palettes[number]
            codes = np.array([*palette, PADDING], np.uint32)
            entries = np.array([*range(len(palette)), 0 if HOLE in palette else padding_index], np.uint8)
            order, chosen = np.argsort(codes), self.choices == number
            result[chosen] = entries[order][np.searchsorted(codes[order], units[chosen])]
        return result


def assign(sets: Sequence[Colors], packing: Packing, size: int) -> Fit:
    """Give each unit a palette. If any unit has a hole, index 0 is one in every palette that has room."""
    holes = {HOLE} if any(HOLE in palette for palette in packing.palettes) else set()
    palettes = [palette | holes if len(palette) < size else palette for palette in packing.palettes]
    homes: dict[int, list[int]] = {}
    for number, palette in enumerate(palettes):
        for color in palette:
            homes.setdefault(color, []).append(number)
    choice = {}
    for colors in set(sets):
        candidates = min((homes[color] for color in colors), key=len, default=[0])
        choice[colors] = next(number for number in candidates if colors <= palettes[number])
    ordered = [in_palette_order(palette) or [HOLE] for palette in palettes]
    return Fit(ordered, np.array([choice[colors] for colors in sets], np.intp))


def too_many_colors(path: Path, profile: Profile, colors: Colors, spots: Sequence[Spot]) -> FitError:
    """`colors` are those of the first spot."""
    spot = spots[0]
    cause = (
        f"{spot.name} at pixel ({spot.x}, {spot.y}) has {len(colors)} colours ({describe(colors)}), "
        f"and a palette of the {label(profile)} holds {profile.palette_size}"
    )
    if len(spots) > 1:
        cause += f" ({len(spots)} places are over the limit)"
    return _error(path, cause, "merge some of its colours", spots)


def too_many_palettes(
    path: Path, profile: Profile, needs: str, limit: int, colors: Colors, spots: Sequence[Spot]
) -> FitError:
    spot = spots[0]
    cause = (
        f"{needs} of {profile.palette_size} colours, and the {label(profile)} has {limit}: none is left for "
        f"{spot.name} at pixel ({spot.x}, {spot.y}) with its {len(colors)} colours ({describe(colors)})"
    )
    return _error(path, cause, "repaint it in the colours of other tiles", spots)


def _error(path: Path, cause: str, remedy: str, spots: Sequence[Spot]) -> FitError:
    error = FitError(path, cause, f"{remedy}, {WAYS_OUT} (`vconsole art` marks each place)")
    error.spots = spots
    return error


def needs_palettes(count: int, proven: bool) -> str:
    return f"it needs {count} palettes" if proven else f"the best split found takes {count} palettes"


def label(profile: Profile) -> str:
    return f"{'expanded ' * profile.expanded}{profile.name.upper()} profile"


def left_out(choices: Numbers, limit: int) -> NDArray[np.bool_]:
    """Which of `choices` lose when only the `limit` most used palettes are kept."""
    return ~np.isin(choices, np.argsort(-np.bincount(choices), kind="stable")[:limit])


def cut(pictures: NDArray[_Item], width: int, height: int) -> NDArray[_Item]:
    """Cut each of a stack of pictures into pieces, as [picture, row, column, y, x]."""
    count, tall, wide = pictures.shape
    return pictures.reshape(count, tall // height, height, wide // width, width).swapaxes(2, 3)


def join(pieces: NDArray[_Item]) -> NDArray[_Item]:
    """The reverse of `cut`."""
    count, rows, columns, height, width = pieces.shape
    return pieces.swapaxes(2, 3).reshape(count, rows * height, columns * width)


class TileSharer:
    """Knows each 8x8 tile that it has been shown, in all four mirrorings."""

    def __init__(self) -> None:
        self._known: dict[bytes, tuple[int, bool, bool]] = {}

    def share(self, tile: Pixels, number: int) -> tuple[int, bool, bool]:
        """The number and the x and y flips of an earlier tile that looks the same, or else `number`."""
        key = tile.tobytes()
        if key not in self._known:
            for flip_y in (False, True):
                for flip_x in (False, True):
                    mirrored = tile[:: -1 if flip_y else 1, :: -1 if flip_x else 1]
                    self._known.setdefault(mirrored.tobytes(), (number, flip_x, flip_y))
        return self._known[key]
