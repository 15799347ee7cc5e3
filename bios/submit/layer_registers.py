"""Layers as register values and HDMA tables. Settings that a frame does not use are left out."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bios.geometry.transform import IDENTITY
from bios.scene.layers import SpriteLayer, TileLayer, TileWrap
from bios.submit.checks import blend_number, coefficients, opacity, whole_point
from bios.submit.tiles.layout import Piece, Unit
from bios.submit.tiles.slots import blank_tile
from bios.submit.tiles.source import TileSource
from vconsole.hardware.api import EDGE_OPEN, LAYER_FIELDS, MATRIX, PLANE_NAMES, Profile, layout_of

Values = dict[str, Any]
"""By register: a number, or an array with one for each line."""

_SHIFT = {field.name: field.low_bit for field in LAYER_FIELDS}
_FAR = 1 << 30
_PLACEMENT = ("X", "Y", *MATRIX)

Mixing = tuple[int, int, int | None, int | None, int | None]
"""The settings that planes and tile layers share, named by `_MIXING`. None is for one that is not used."""
_MIXING = ("DEPTH", "TAG", "ALPHA", "BLEND", "FX")


def mixing(layer: SpriteLayer | TileLayer, depth: int, tag: int, fx: int) -> Mixing:
    """A layer's `Mixing`."""
    alpha = opacity(layer.alpha, f"layer {layer.key!r}") if layer.alpha != 1 else None
    blend = blend_number(layer.blend, f"layer {layer.key!r}") if layer.blend != 0 else None
    return depth, tag, alpha, blend, fx or None


def _mixing_values(mixed: Mixing) -> Values:
    return {name: value for name, value in zip(_MIXING, mixed, strict=True) if value is not None}


def settings(
    profile: Profile,
    planes: Sequence[SpriteLayer],
    units: Sequence[Unit],
    mixed: Mapping[str, Mixing],
    solid: Sequence[bool],
) -> Values:
    """The registers that hold while layers only move. `mixed` is by layer key, and `solid` by piece."""
    values: Values = {}
    for number, layer in enumerate(planes):
        own = {**_mixing_values(mixed[layer.key]), "CONTROL": 1}
        values.update((f"PLANE{number}_{name}", value) for name, value in own.items())
    solids = iter(solid)
    for unit in units:
        by_piece = [
            _mixing_values(mixed[piece.source.key]) | _piece_settings(profile, unit, piece, next(solids))
            for piece in unit.pieces
        ]
        _add_unit(values, profile, unit, by_piece)
    return values


def add_placements(
    values: Values, profile: Profile, planes: Sequence[SpriteLayer], units: Sequence[Unit]
) -> None:
    """Add the other registers: scrolls and transforms."""
    for number, layer in enumerate(planes):
        x, y = whole_point(layer.scroll, owner := f"layer {layer.key!r}", "scroll")
        if not (-_FAR <= x <= _FAR and -_FAR <= y <= _FAR):
            x, y = min(max(x, -_FAR), _FAR), min(max(y, -_FAR), _FAR)
        names = _placement_names(PLANE_NAMES[number])
        values[names[0]], values[names[1]] = x, y
        if layer.transform is not IDENTITY:
            values.update(zip(names[2:], coefficients(layer.transform, owner), strict=True))
    for unit in units:
        if unit.name == "WIN":
            continue
        if len(unit.pieces) == 1:  # On other lines the layer is off, so its placement does not matter there.
            _add_placement(values, _placement_names(unit.name), unit.pieces[0].source)
            continue
        by_piece: list[Values] = [{} for _ in unit.pieces]
        for piece, own in zip(unit.pieces, by_piece, strict=True):
            _add_placement(own, _PLACEMENT, piece.source)
        _add_unit(values, profile, unit, by_piece)


@cache
def _placement_names(prefix: str) -> tuple[str, ...]:
    return tuple(f"{prefix}_{name}" for name in _PLACEMENT)


def _add_placement(values: Values, names: tuple[str, ...], source: TileSource) -> None:
    (x, y), offsets, matrices = source.scroll, source.line_scroll, source.matrices
    values[names[0]] = x if offsets is None else offsets[:, 0] + x
    values[names[1]] = y if offsets is None or offsets.shape[1] == 1 else offsets[:, 1] + y
    if matrices is not None:
        varying, first = (matrices != matrices[0]).any(axis=0).tolist(), matrices[0].tolist()
        for index, name in enumerate(names[2:]):
            values[name] = matrices[:, index] if varying[index] else first[index]


def _piece_settings(profile: Profile, unit: Unit, piece: Piece, solid_zero: bool) -> Values:
    source, layer = piece.source, piece.source.layer
    height, width = source.shape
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
        values.update(X=-source.scroll[0], ROW=source.scroll[1])
    elif source.left:
        values["LEFT"] = source.left
    return values


def _add_unit(registers: Values, profile: Profile, unit: Unit, by_piece: Sequence[Values]) -> None:
    """Add a hardware layer's registers, as tables where its bands differ."""
    bands: list[tuple[int, int, Values]] = []
    for piece, values in zip(unit.pieces, by_piece, strict=True):
        bands += [(first, last + 1, values) for first, last in piece.bands]
    bands.sort(key=lambda band: band[0])
    start = 0
    if unit.name == "WIN":  # Its rows advance only on lines where it shows, so ROW makes up the difference.
        start, shown = bands[0][0], 0
        for index, (first, end, values) in enumerate(bands):
            bands[index] = first, end, {**values, "Y": start, "ROW": values["ROW"] + first - shown}
            shown += end - first
    whole = bands[0][:2] == (start, profile.height)
    for name in dict.fromkeys(name for _, _, values in bands for name in values):
        value = bands[0][2][name] if whole else _by_band(profile, unit.name, name, bands)
        registers[f"{unit.name}_{name}"] = value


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
