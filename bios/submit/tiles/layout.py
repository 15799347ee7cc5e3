"""Gives each tile layer a hardware layer, and its share of that layer's map."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from bios.geometry.primitives import round_up
from bios.scene.layers import TileWrap
from bios.submit.checks import limit_error
from bios.submit.line_sets import Bands, bands_of, disjoint_groups
from bios.submit.tiles.source import TileGeometry
from vconsole.hardware.api import WINDOW_NAME, Profile, layer_names, read_only_data


class SliceKey(NamedTuple):
    """Names a slice from one frame to the next."""

    layer: str
    band: int
    """Which of the layer's bands the slice starts with."""


class MapRing(NamedTuple):
    """How a layer's map is folded into `rows` rows of a hardware map, starting at row `top`."""

    layer_rows: int
    layer_columns: int
    wrap: TileWrap
    top: int
    rows: int
    columns: int


@read_only_data
class MapSlice:
    """Some rows of a hardware map, and the bands of one layer that are drawn from them."""

    key: SliceKey
    geometry: TileGeometry
    bands: Bands
    ring: MapRing


@read_only_data
class HardwareLayer:
    """A background layer or the window, and what it shows."""

    name: str
    """The prefix of its registers."""
    is_window: bool
    map_base: int
    map_size: int
    """An index into the profile's `map_sizes`."""
    slices: list[MapSlice]


@dataclass(frozen=True, eq=False)
class LayerLayout:
    """Where a frame's tile layers are in the hardware. It is kept until their geometry changes."""

    geometries: list[TileGeometry]
    hardware_layers: list[HardwareLayer]

    @cached_property
    def footprint(self) -> list[tuple[SliceKey, int, int, int, int]]:
        """Which map is kept where. Layouts that agree on this need about as much of VRAM."""
        return [
            (part.key, hardware.map_base, hardware.map_size, part.geometry.rows, part.geometry.columns)
            for hardware in self.hardware_layers
            for part in hardware.slices
        ]


EMPTY_LAYOUT = LayerLayout([], [])


def uses_window(profile: Profile, geometry: TileGeometry) -> bool:
    """Whether a layer goes on the window. Where a profile has none, a background layer stands in."""
    return profile.has_window and geometry.window_scroll is not None


def sharing_groups(geometries: Sequence[TileGeometry]) -> list[list[TileGeometry]]:
    """Group the layers that can share a hardware layer, because no line shows two of them."""
    groups = disjoint_groups([geometry.lines for geometry in geometries])
    return [[geometries[index] for index in group] for group in groups]


def lay_out(profile: Profile, geometries: list[TileGeometry]) -> LayerLayout:
    """Place tile layers, which are given from back to front."""
    shown = [geometry for geometry in geometries if geometry.lines and geometry.left < profile.width]
    windows = sharing_groups([geometry for geometry in shown if uses_window(profile, geometry)])
    backgrounds = sharing_groups([geometry for geometry in shown if not uses_window(profile, geometry)])
    remedy = "Merge layers that scroll alike, put them on separate bands with `lines`"
    if profile.has_window and not windows:
        remedy += ", give one a `window`"
    _check_count(profile, backgrounds, profile.tile_layers, "tile layers", remedy)
    _check_count(profile, windows, 1, "windows", remedy)

    # While there are hardware layers to spare, the largest layer of a cramped group moves to its own.
    for group in backgrounds:
        while len(group) > 1 and len(backgrounds) < profile.tile_layers and _is_cramped(profile, group):
            largest = max(group, key=lambda geometry: _rows_needed(profile, geometry))
            group.remove(largest)
            backgrounds.append([largest])
    hardware_layers = [_hardware_layer(profile, index, group) for index, group in enumerate(backgrounds)]
    hardware_layers += [_hardware_layer(profile, profile.tile_layers, group) for group in windows]
    return LayerLayout(geometries, hardware_layers)


def _check_count(
    profile: Profile, groups: list[list[TileGeometry]], limit: int, kind: str, remedy: str
) -> None:
    if len(groups) > limit:
        holders = [geometry.owner for group in groups for geometry in group]
        raise limit_error(profile, f"{len(groups)} {kind} on the same lines", str(limit), holders, remedy)


def _is_cramped(profile: Profile, group: list[TileGeometry]) -> bool:
    columns, rows = profile.map_sizes[0]
    too_wide = any(geometry.is_unbounded and geometry.columns > columns for geometry in group)
    return too_wide or sum(_rows_needed(profile, geometry) for geometry in group) > rows


def _rows_needed(profile: Profile, geometry: TileGeometry) -> int:
    return sum(_least_rows(profile, geometry, bands) for bands in _slice_bands(geometry))


def _slice_bands(geometry: TileGeometry) -> list[Bands]:
    """The bands of each slice of a layer that shares a map.

    Each band gets a slice, except under a transform, where any band may read any row.
    """
    bands = bands_of(geometry.lines)
    return [bands] if geometry.is_transformed else [[band] for band in bands]


def _all_rows(profile: Profile, geometry: TileGeometry) -> int:
    return round_up(geometry.rows, profile.map_format.palette_block)


def _least_rows(profile: Profile, geometry: TileGeometry, bands: Bands) -> int:
    """The map rows that a slice needs at its worst scroll, in whole palette blocks."""
    if geometry.is_unbounded:
        return _all_rows(profile, geometry)
    block = profile.map_format.palette_block
    first, last = bands[0]
    lines = profile.height if geometry.is_transformed else last - first + 1
    blocks_crossed = (lines - 2) // (8 * block) + 2
    return min(blocks_crossed * block, _all_rows(profile, geometry))


def _hardware_layer(profile: Profile, index: int, group: list[TileGeometry]) -> HardwareLayer:
    if len(group) > 1:
        size = 0
        slices = _share_map(profile, group)
    else:
        geometry = group[0]
        size = _map_size(profile, geometry)
        columns, rows = profile.map_sizes[size]
        slices = [_slice(geometry, bands_of(geometry.lines), 0, rows, columns)]
    is_window = index == profile.tile_layers
    name = WINDOW_NAME if is_window else layer_names(profile)[index]
    return HardwareLayer(name, is_window, profile.map_bases[index], size, slices)


def _map_size(profile: Profile, geometry: TileGeometry) -> int:
    """The size of map for a layer that has one to itself: the first, unless only another holds it whole."""
    areas = [columns * rows for columns, rows in profile.map_sizes]
    large_enough = [
        size
        for size, (columns, rows) in enumerate(profile.map_sizes)
        if columns >= geometry.columns and rows >= geometry.rows
    ]
    is_streamed = not geometry.is_unbounded and geometry.rows * geometry.columns > areas[0]
    if is_streamed or not large_enough or 0 in large_enough:
        return 0
    return min(large_enough, key=areas.__getitem__)


def _slice(geometry: TileGeometry, bands: Bands, top: int, rows: int, columns: int) -> MapSlice:
    key = SliceKey(geometry.key, bands_of(geometry.lines).index(bands[0]))
    ring = MapRing(geometry.rows, geometry.columns, geometry.wrap, top, rows, columns)
    return MapSlice(key, geometry, bands, ring)


def _share_map(profile: Profile, group: list[TileGeometry]) -> list[MapSlice]:
    """Give each slice the rows that it must have. The rest are dealt out in turn, as room to scroll in."""
    columns, map_rows = profile.map_sizes[0]
    block = profile.map_format.palette_block
    parts = [(geometry, bands) for geometry in group for bands in _slice_bands(geometry)]
    rows = [_least_rows(profile, geometry, bands) for geometry, bands in parts]
    if sum(rows) > map_rows:
        need = f"{sum(rows)} map rows for the bands that share one layer"
        holders = [f"{geometry.owner} ({count})" for (geometry, _), count in zip(parts, rows, strict=True)]
        raise limit_error(profile, need, str(map_rows), holders, "Use fewer bands")
    most_rows = [_all_rows(profile, geometry) for geometry, _ in parts]
    while spare_blocks := (map_rows - sum(rows)) // block:
        growing = [index for index, count in enumerate(rows) if count < most_rows[index]]
        if not growing:
            break
        for index in growing[:spare_blocks]:
            rows[index] += block
    return [
        _slice(geometry, bands, sum(rows[:index]), rows[index], columns)
        for index, (geometry, bands) in enumerate(parts)
    ]
