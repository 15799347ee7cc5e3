"""Layers as register values and HDMA tables. Settings that a frame does not use are left out."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bios.video.checks import blend_number, coefficients, opacity, whole_point
from bios.video.geometry import IDENTITY
from bios.video.layers import SpriteLayer, TileLayer, TileWrap
from bios.video.slots import blank_tile
from bios.video.tile_layout import Piece, Unit
from vconsole.hardware import Profile
from vconsole.hardware.ppu.kernels.interface import EDGE_OPEN
from vconsole.hardware.register_layout import layout_of
from vconsole.hardware.registers import LAYER_FIELDS, MATRIX

Values = dict[str, Any]
"""By register: a number, or an array with one for each line."""

_SHIFT = {field.name: field.low_bit for field in LAYER_FIELDS}
_FAR = 1 << 30


def mixing(layer: SpriteLayer | TileLayer, depth: int, tag: int, fx: int) -> Values:
    """The settings that planes and tile layers share, without their prefix."""
    values: Values = {"DEPTH": depth, "TAG": tag}
    if layer.alpha != 1:
        values["ALPHA"] = opacity(layer.alpha, f"layer {layer.key!r}")
    if layer.blend != 0:
        values["BLEND"] = blend_number(layer.blend, f"layer {layer.key!r}")
    if fx:
        values["FX"] = fx
    return values


def plane_values(number: int, layer: SpriteLayer, mixed: Values) -> Values:
    """A sprite plane's registers."""
    owner = f"layer {layer.key!r}"
    x, y = whole_point(layer.scroll, owner, "scroll")
    values = {**mixed, "CONTROL": 1, "X": min(max(x, -_FAR), _FAR), "Y": min(max(y, -_FAR), _FAR)}
    if layer.transform is not IDENTITY:
        values.update(zip(MATRIX, coefficients(layer.transform, owner), strict=True))
    return {f"PLANE{number}_{name}": value for name, value in values.items()}


def _piece_values(profile: Profile, unit: Unit, piece: Piece, solid_zero: bool) -> Values:
    source, layer = piece.source, piece.source.layer
    (height, width), (x, y) = source.shape, source.scroll
    edge = EDGE_OPEN if layer.transform_edge is None else layer.transform_edge.value
    fields = {
        "enabled": 1,
        "solid_zero": solid_zero,
        "size": unit.size,
        "wrap": layer.wrap.value,
        "edge": edge,
    }
    repeats = layer.wrap is TileWrap.REPEAT
    values: Values = {
        "CONTROL": sum(value << _SHIFT[name] for name, value in fields.items()),
        "MAP": unit.base,
        "BLANK": blank_tile(profile),
        "WIDTH": 0 if repeats and width > piece.columns else width,
        "HEIGHT": 0 if repeats and height > piece.rows else height,
    }
    if len(unit.pieces) > 1:
        values.update(TOP=piece.top, ROWS=piece.rows)
    if unit.name == "WIN":
        return {**values, "X": -x, "ROW": y}
    values.update(X=x, Y=y)
    if source.line_scroll is not None:
        for axis, offsets in zip("XY", source.line_scroll.T, strict=False):
            values[axis] += offsets
    if source.left:
        values["LEFT"] = source.left
    if source.matrices is not None:
        for name, column in zip(MATRIX, source.matrices.T, strict=True):
            values[name] = column if (column != column[0]).any() else float(column[0])
    return values


def unit_values(profile: Profile, unit: Unit, solid: Sequence[bool], mixed: Mapping[str, Values]) -> Values:
    """A hardware layer's registers. `solid` is by piece, and `mixed` by layer key."""
    bands: list[tuple[int, int, Values]] = []
    for piece, solid_zero in zip(unit.pieces, solid, strict=True):
        values = {**mixed[piece.source.layer.key], **_piece_values(profile, unit, piece, solid_zero)}
        bands += [(first, last + 1, values) for first, last in piece.bands]
    bands.sort(key=lambda band: band[0])
    start = 0
    if unit.name == "WIN":  # Its rows advance only on lines where it shows, so ROW makes up the difference.
        start, shown = bands[0][0], 0
        for index, (first, end, values) in enumerate(bands):
            bands[index] = first, end, {**values, "Y": start, "ROW": values["ROW"] + first - shown}
            shown += end - first
    if bands[0][:2] == (start, profile.height):
        return {f"{unit.name}_{name}": value for name, value in bands[0][2].items()}
    names = dict.fromkeys(name for _, _, values in bands for name in values)
    return {f"{unit.name}_{name}": _by_band(profile, unit.name, name, bands) for name in names}


def _by_band(profile: Profile, prefix: str, name: str, bands: list[tuple[int, int, Values]]) -> Any:
    default = layout_of(profile).by_name[f"{prefix}_{name}"].default
    values = [band[2].get(name, default) for band in bands]
    if (
        name != "CONTROL"
        and not any(isinstance(value, np.ndarray) for value in values)
        and len(set(values)) == 1
    ):
        return values[0]
    table: NDArray[Any] = np.zeros(profile.height, np.float64 if name in MATRIX else np.int64)
    for (first, end, _), value in zip(bands, values, strict=True):
        table[first:end] = value[first:end] if isinstance(value, np.ndarray) else value
    return table
