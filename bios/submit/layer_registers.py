"""Turns layers into register values and HDMA tables. Registers that a frame does not use are left out."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from bios.scene.layers import SpriteLayer, TileLayer, TileWrap
from bios.submit.checks import blend_number, opacity
from bios.submit.fx_programs import FxPrograms, add_program
from bios.submit.layer_stack import LayerStack
from bios.submit.line_sets import Bands, parse_lines
from bios.submit.tags import NO_LAYER_TAGS, Tags
from bios.submit.tiles.layout import EMPTY_LAYOUT, HardwareLayer, LayerLayout, MapSlice
from bios.submit.tiles.slots import blank_tile
from bios.submit.tiles.source import TileSource
from bios.submit.tiles.streaming import MapStreams
from vconsole.hardware.api import (
    COLUMN_SCROLL,
    COLUMN_WIDTH,
    EDGE_OPEN,
    LAYER_FIELDS,
    MATRIX,
    PLANE_NAMES,
    Profile,
    layout_of,
    read_only_data,
    scroll_columns,
)

_CONTROL_FIELDS = {field.name: field for field in (*LAYER_FIELDS, COLUMN_SCROLL)}


@read_only_data
class RegisterValues:
    """Values by register name. A register has either one number, or a table with a number for each line."""

    numbers: dict[str, float]
    tables: dict[str, NDArray[Any]]

    def copy(self) -> RegisterValues:
        return RegisterValues(self.numbers.copy(), self.tables.copy())

    def put(self, name: str, value: float | NDArray[Any]) -> None:
        if isinstance(value, np.ndarray):
            self.tables[name] = value
        else:
            self.numbers[name] = value


class _Mixing(NamedTuple):
    """How a layer is mixed into the picture. A register that is None is left to the cartridge."""

    alpha: int | None
    blend: int | None
    fx: int | None


_PLAIN_MIXING = _Mixing(None, None, None)


class _SettingsKey(NamedTuple):
    """All that the settings are made from."""

    layout: LayerLayout
    tags: Tags
    plane_keys: list[str]
    plane_lines: list[int | None]
    mixings: list[_Mixing]
    solid_zeros: list[bool]


@read_only_data
class LayerSettings:
    """The registers that stay the same while layers only move."""

    key: _SettingsKey
    values: RegisterValues
    keys_by_tag: Mapping[int, str]


NO_SETTINGS = LayerSettings(
    _SettingsKey(EMPTY_LAYOUT, NO_LAYER_TAGS, [], [], [], []), RegisterValues({}, {}), {}
)


def layer_settings(
    profile: Profile,
    stack: LayerStack,
    layout: LayerLayout,
    streams: MapStreams,
    tags: Tags,
    programs: FxPrograms,
    before: LayerSettings,
) -> LayerSettings:
    """A frame's settings, which are `before` itself if nothing has changed. Effects are put in `programs`."""
    plane_keys = [plane.layer.key for plane in stack.planes]
    mixings = [_mixing(layer, programs) for layer in stack.layers]
    solid_zeros = [stream.content.art.solid_zero for stream in streams.values()]
    plane_lines = [_lines_of(plane.layer, profile) for plane in stack.planes]
    key = _SettingsKey(layout, tags, plane_keys, plane_lines, mixings, solid_zeros)
    if key == before.key:
        return before

    common = {}
    for depth, (name, mixing) in enumerate(zip(tags.keys, mixings, strict=True)):
        optional = {"ALPHA": mixing.alpha, "BLEND": mixing.blend, "FX": mixing.fx}
        common[name] = {"DEPTH": depth, "TAG": tags.by_key[name]}
        common[name] |= {register: value for register, value in optional.items() if value is not None}
    values = RegisterValues({}, {})
    for prefix, name, lines in zip(PLANE_NAMES, plane_keys, plane_lines, strict=False):
        for register, value in common[name].items():
            values.numbers[f"{prefix}_{register}"] = value
        enabled = 1 if lines is None else np.array([lines >> line & 1 for line in range(profile.height)])
        values.put(f"{prefix}_CONTROL", enabled)
    for hardware in layout.hardware_layers:
        bands = []
        for part in hardware.slices:
            solid_zero = streams[part.key].content.art.solid_zero
            own = common[part.key.layer] | _slice_settings(profile, hardware, part, solid_zero)
            bands.append(_BandValues(part.bands, own))
        _add_by_band(values, profile, hardware, _window_bands(bands) if hardware.is_window else bands)
    return LayerSettings(key, values, {tag: name for name, tag in tags.by_key.items()})


def _lines_of(layer: SpriteLayer, profile: Profile) -> int | None:
    return None if layer.lines is None else parse_lines(layer.lines, profile.height, f"layer {layer.key!r}")


def _mixing(layer: SpriteLayer | TileLayer, programs: FxPrograms) -> _Mixing:
    fx = add_program(programs, layer) if layer.effects or layer.regions else None
    if layer.alpha == 1 and layer.blend == 0 and fx is None:
        return _PLAIN_MIXING
    owner = f"layer {layer.key!r}"
    alpha = None if layer.alpha == 1 else opacity(layer.alpha, owner)
    blend = None if layer.blend == 0 else blend_number(layer.blend, owner)
    return _Mixing(alpha, blend, fx)


def _slice_settings(
    profile: Profile, hardware: HardwareLayer, part: MapSlice, solid_zero: bool
) -> dict[str, int]:
    geometry = part.geometry
    ring = part.ring
    fields = {
        "enabled": 1,
        "solid_zero": solid_zero,
        "size": hardware.map_size,
        "wrap": geometry.wrap.value,
        "edge": EDGE_OPEN if geometry.edge is None else geometry.edge.value,
        "column_scroll": geometry.has_column_scroll,
    }
    repeats = geometry.wrap is TileWrap.REPEAT
    values = {
        "CONTROL": sum(value << _CONTROL_FIELDS[name].low_bit for name, value in fields.items()),
        "MAP": hardware.map_base,
        "BLANK": blank_tile(profile),
        # A repeating map that is streamed repeats with its ring, which 0 asks for.
        "WIDTH": 0 if repeats and geometry.columns > ring.columns else geometry.columns,
        "HEIGHT": 0 if repeats and geometry.rows > ring.rows else geometry.rows,
    }
    if len(hardware.slices) > 1:
        values.update(TOP=ring.top, ROWS=ring.rows)
    if hardware.is_window and geometry.window_scroll:
        x, y = geometry.window_scroll
        values.update(X=-x, ROW=y)
    elif geometry.left:
        values["LEFT"] = geometry.left
    return values


class _BandValues(NamedTuple):
    """What some bands of lines want in a hardware layer's registers, by the name after the prefix."""

    bands: Bands
    values: Mapping[str, Any]


def _window_bands(slices: list[_BandValues]) -> list[_BandValues]:
    """Add the window's Y and ROW. It counts rows only on lines where it shows, so ROW makes up for gaps."""
    bands = [_BandValues([band], values) for own_bands, values in slices for band in own_bands]
    bands.sort(key=lambda band: band.bands)
    start, _ = bands[0].bands[0]
    lines_shown = 0
    corrected = []
    for [(first, last)], values in bands:
        row = values["ROW"] + first - lines_shown
        corrected.append(_BandValues([(first, last)], {**values, "Y": start, "ROW": row}))
        lines_shown += last + 1 - first
    return corrected


def _add_by_band(
    registers: RegisterValues, profile: Profile, hardware: HardwareLayer, slices: Sequence[_BandValues]
) -> None:
    """Add a hardware layer's registers. One that differs between bands gets a table."""
    for suffix in {suffix: None for _, values in slices for suffix in values}:
        name = f"{hardware.name}_{suffix}"
        wanted = [values[suffix] if suffix in values else _default(profile, name) for _, values in slices]
        # CONTROL must also turn the layer off between its bands.
        has_gaps = suffix == "CONTROL" and not _has_one_full_band(profile, hardware, slices)
        if not has_gaps and np.ndarray not in map(type, wanted) and len(set(wanted)) == 1:
            registers.numbers[name] = wanted[0]
            continue
        table = np.zeros(profile.height, np.float64 if suffix in MATRIX else np.int64)
        for (bands, _), value in zip(slices, wanted, strict=True):
            for first, last in bands:
                table[first : last + 1] = value[first : last + 1] if isinstance(value, np.ndarray) else value
        registers.tables[name] = table


def _default(profile: Profile, name: str) -> int:
    return layout_of(profile).by_name[name].default


def _has_one_full_band(profile: Profile, hardware: HardwareLayer, slices: Sequence[_BandValues]) -> bool:
    """Whether one band covers all the lines. For the window, those are the lines from its own top."""
    first, last = slices[0].bands[0]
    return len(slices) == 1 and last == profile.height - 1 and (first == 0 or hardware.is_window)


class _PlacementNames(NamedTuple):
    prefix: str
    x: str
    y: str
    matrix: tuple[str, ...]


@cache
def _placement_names(prefix: str) -> _PlacementNames:
    return _PlacementNames(prefix, f"{prefix}X", f"{prefix}Y", tuple(prefix + name for name in MATRIX))


_PLANE_PLACEMENTS = [_placement_names(f"{name}_") for name in PLANE_NAMES]
_UNPREFIXED = _placement_names("")


def add_placements(
    registers: RegisterValues, profile: Profile, stack: LayerStack, layout: LayerLayout, streams: MapStreams
) -> None:
    """Add the registers that move layers: their scrolls and transforms."""
    numbers = registers.numbers
    for names, plane in zip(_PLANE_PLACEMENTS, stack.planes, strict=False):
        numbers[names.x], numbers[names.y] = plane.scroll
        if plane.matrix:
            numbers.update(zip(names.matrix, plane.matrix, strict=True))
    for hardware in layout.hardware_layers:
        if hardware.is_window:
            continue
        if len(hardware.slices) == 1:
            # The layer is off between its bands, so it does not matter where it is scrolled to there.
            source = streams[hardware.slices[0].key].source
            for name, value in _placement(profile, source, _placement_names(f"{hardware.name}_")).items():
                registers.put(name, value)
        else:
            slices = [
                _BandValues(part.bands, _placement(profile, streams[part.key].source, _UNPREFIXED))
                for part in hardware.slices
            ]
            _add_by_band(registers, profile, hardware, slices)


def _placement(profile: Profile, source: TileSource, names: _PlacementNames) -> dict[str, Any]:
    x, y = source.scroll
    values: dict[str, Any] = {names.x: x, names.y: y}
    offsets = source.line_scroll
    if offsets is not None:
        values[names.x] = offsets[:, 0] + x
        if offsets.shape[1] > 1:
            values[names.y] = offsets[:, 1] + y
    if source.column_scroll is not None:
        # The part column at the left has no register, so Y takes its offset and the others count from that.
        first_whole = -(-values[names.x] // COLUMN_WIDTH)
        at_left = source.column_scroll[(first_whole - 1) % len(source.column_scroll)]
        values[names.y] = values[names.y] + at_left
        for column in range(scroll_columns(profile)):
            values[f"{names.prefix}COLUMN{column}"] = (
                source.column_scroll[(first_whole + column) % len(source.column_scroll)] - at_left
            )
    matrices = source.matrices
    if matrices is not None:
        varies = (matrices != matrices[0]).any(axis=0).tolist()
        for index, (name, first) in enumerate(zip(names.matrix, matrices[0].tolist(), strict=True)):
            values[name] = matrices[:, index] if varies[index] else first
    return values
