"""Finds the lines and the palettes that the game's tile layers leave to text."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np

from bios.scene.layers import TileCell, TileLayer
from bios.scene.palette import Palette
from bios.submit.line_sets import bands_of, line_mask
from bios.submit.tiles.layout import sharing_groups, uses_window
from bios.submit.tiles.source import TileGeometry
from vconsole.hardware.api import Profile

SLIVER_LINES = 8
"""A strip of scenery this thin beside a bar looks like a fault, so the bar takes it in."""


@dataclass(frozen=True, slots=True)
class SceneryLines:
    """The lines that the game's tile layers take."""

    geometries: list[TileGeometry]
    window_lines: int
    busy_lines: int
    """The lines on which the background layer that text would take is in use. 0 if there is a spare one."""
    cut_layers: list[TileGeometry]
    """The layers on that background layer, which a bar of text would be cut out of."""


NO_SCENERY = SceneryLines([], 0, 0, [])


def scenery_lines(profile: Profile, geometries: list[TileGeometry]) -> SceneryLines:
    """Find the lines that some layers take. They are given from back to front."""
    window_lines = 0
    backgrounds = []
    for geometry in geometries:
        if uses_window(profile, geometry):
            window_lines |= geometry.lines
        else:
            backgrounds.append(geometry)
    groups = sharing_groups(backgrounds)
    cut_layers = groups[0] if len(groups) >= profile.tile_layers else []
    # These layers have no line in common, so the sum of their sets is their union.
    busy_lines = sum(geometry.lines for geometry in cut_layers)
    return SceneryLines(geometries, window_lines, busy_lines, cut_layers)


def _gaps(lines: int, height: int) -> list[int]:
    """The sets of lines between one band and the next."""
    return [line_mask(last + 1, first - 1, height) for (_, last), (first, _) in pairwise(bands_of(lines))]


def bridge_gaps(lines: int, busy_lines: int, height: int) -> int:
    """Join bands wherever no busy line lies between them, since each band costs rows of the map."""
    return lines + sum(gap for gap in _gaps(lines, height) if not gap & busy_lines)


def join_bars(lines: int, cut_layers: Sequence[TileGeometry], profile: Profile) -> int:
    """Join the closest bars until they and the scenery between them are sure to fit in one hardware map."""
    block = profile.map_format.palette_block
    _, map_rows = profile.map_sizes[0]
    spare_block_rows = map_rows // block - math.ceil(profile.height / 8 / block)
    # A band that starts and ends inside blocks takes up to two more rows of them than its height needs.
    max_bands = spare_block_rows // 2
    for gap in sorted(_gaps(lines, profile.height), key=int.bit_count):
        scenery_bands = sum(len(bands_of(geometry.lines & ~lines)) for geometry in cut_layers)
        if gap.bit_count() > SLIVER_LINES and len(bands_of(lines)) + scenery_bands <= max_bands:
            break
        lines |= gap
    return lines


@dataclass(frozen=True, slots=True)
class PaletteScan:
    """The palettes that a layer's cells name, with a copy of the cells to tell when they are edited."""

    rows: list[list[Any]]
    palettes_by_row: list[list[Any]]
    palettes: list[Any]
    """None stands for the layer's own palette."""
    fixed_tileset: tuple[Any, ...] | None = None
    """The layer's tileset, if that is a tuple and so cannot be edited."""


_PLAIN_NUMBERS = PaletteScan([], [], [None])


def scan_palettes(layer: TileLayer, before: PaletteScan | None) -> PaletteScan:
    """Find the palettes of a whole map, so that text does not change its look as the map scrolls.

    Only the rows that differ from those of `before` are searched. A tileset counts as one row.
    """
    fixed_tileset = layer.tileset if type(layer.tileset) is tuple else None
    if before and fixed_tileset and fixed_tileset is before.fixed_tileset:
        return before
    cells: Any = layer.tiles
    if layer.tileset is not None:
        cells = [layer.tileset.values() if isinstance(layer.tileset, Mapping) else layer.tileset]
    elif isinstance(cells, np.ndarray):
        if cells.dtype != object:
            return _PLAIN_NUMBERS
        cells = cells.tolist()
    rows = [row if type(row) is list else _as_list(row) for row in cells]
    if before and before.rows == rows and fixed_tileset is before.fixed_tileset:
        return before
    copies = []
    palettes_by_row = []
    for index, row in enumerate(rows):
        if before and index < len(before.rows) and before.rows[index] == row:
            copies.append(before.rows[index])
            palettes_by_row.append(before.palettes_by_row[index])
        else:
            copies.append(row.copy())
            palettes_by_row.append(_row_palettes(row))
    palettes = list({one: None for row in palettes_by_row for one in row})
    return PaletteScan(copies, palettes_by_row, palettes, fixed_tileset)


def _as_list(row: Iterable[Any]) -> list[Any]:
    if not isinstance(row, np.ndarray):
        return list(row)
    # A row of plain numbers uses the layer's palette whatever they are, so one number can stand for it.
    return list(row.tolist()) if row.dtype == object else [0]


def _row_palettes(row: list[Any]) -> list[Palette | None]:
    palettes = [cell.palette if isinstance(cell, TileCell) else None for cell in row if cell is not None]
    try:
        return list(dict.fromkeys(palettes))
    except TypeError:
        # Something that cannot be hashed is no palette. That is reported when its cell comes into view.
        return list({palette: None for palette in palettes if isinstance(palette, Palette | None)})
