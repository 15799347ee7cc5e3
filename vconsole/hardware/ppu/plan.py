"""The plan: what a snapshot of the registers asks the PPU to draw, in order."""

from __future__ import annotations

from typing import NamedTuple

from vconsole.hardware.ppu.kernels.interface import TILE_ORDERS, LayerStyle, PlaneStyle
from vconsole.hardware.profiles.profile import Profile
from vconsole.hardware.profiles.tile_formats import TileFormat
from vconsole.hardware.register_map.layout import RegisterLayout
from vconsole.hardware.register_map.video import LAYER_FIELDS, PLANE_NAMES, REPLACES, layer_names

_LAYER_PARTS = "DEPTH ALPHA BLEND FX MAP TILES BLANK TOP ROWS WIDTH HEIGHT LEFT RIGHT MOSAIC"


class MapSource(NamedTuple):
    """Where a layer's cells come from."""

    base: int
    shape: tuple[int, int]
    tile_base: int
    """In tiles."""
    signed_tiles: bool
    big_cells: bool
    blank: int
    top: int
    rows: int


class Unit(NamedTuple):
    """A tile layer, the window or a sprite plane. `name` is its registers' prefix."""

    name: str
    depth: int
    alpha: int
    blend: int
    fx: int
    placement_slot: int
    style: LayerStyle | PlaneStyle
    source: MapSource | None = None
    tile_format: TileFormat | None = None
    columns: tuple[int, int] = (0, 0)


class Plan(NamedTuple):
    """`units` holds those enabled, back to front. With the display off there are none."""

    display_on: bool
    units: tuple[Unit, ...]
    planes: int
    """A bit for each enabled plane."""
    priority: bool
    frame_fx: int
    window: bool
    window_replaces: bool
    isolates: bool
    """Some plane is blended as a whole, and so needs an image of its own."""


def _layer(profile: Profile, name: str, values: dict[str, int], slot: int) -> Unit:
    control = {field.name: field.read(values[f"{name}_CONTROL"]) for field in LAYER_FIELDS}
    depth, alpha, blend, fx, base, tiles, blank, top, rows, width, height, left, right, mosaic = (
        values[f"{name}_{part}"] for part in _LAYER_PARTS.split()
    )
    tile_format = profile.tile_formats[control["format"] % len(profile.tile_formats)]
    columns, map_rows = profile.map_sizes[control["size"] % len(profile.map_sizes)]
    signed, big = bool(control["signed_tiles"]), bool(control["big_cells"])
    source = MapSource(base, (map_rows, columns), tiles // tile_format.size, signed, big, blank, top, rows)
    style = LayerStyle(
        control["solid_zero"], control["wrap"], control["edge"], width, height, mosaic, alpha, blend
    )
    return Unit(name, depth, alpha, blend, fx, slot, style, source, tile_format, (left, right))


def layer_unit(layout: RegisterLayout, snapshot: bytes, name: str) -> Unit:
    """A tile layer as its registers describe it, enabled or not."""
    values = dict(zip(layout.slots, memoryview(snapshot)[: layout.plan_bytes].cast("q"), strict=False))
    return _layer(layout.profile, name, values, layout.slots[f"{name}_X"])


def make_plan(layout: RegisterLayout, snapshot: bytes) -> Plan:
    """Read the plan's registers."""
    profile, order = layout.profile, TILE_ORDERS.index(layout.profile.sprite_tile_order)
    values = dict(zip(layout.slots, memoryview(snapshot)[: layout.plan_bytes].cast("q"), strict=False))
    if not values["DISPLAY"] & 1:
        return Plan(False, (), 0, False, 0, False, False, False)
    units = [
        _layer(profile, name, values, layout.slots[f"{name}_X"])
        for name in layer_names(profile)
        if values[f"{name}_CONTROL"] & 1
    ]
    planes, isolates = 0, False
    for number, name in enumerate(PLANE_NAMES):
        if values[f"{name}_CONTROL"] & 1:
            depth, alpha, blend, fx = (values[f"{name}_{part}"] for part in ("DEPTH", "ALPHA", "BLEND", "FX"))
            style = PlaneStyle(number, alpha, profile.first_sprite_palette, profile.sprite_palettes, order)
            units.append(Unit(name, depth, alpha, blend, fx, layout.slots[f"{name}_X"], style))
            planes, isolates = planes | 1 << number, isolates or blend != 0
    window = values.get("WIN_CONTROL", 0)
    return Plan(
        display_on=True,
        units=tuple(sorted(units, key=lambda unit: unit.depth)),
        planes=planes,
        priority=bool(values["PRIORITY"]),
        frame_fx=values["FRAME_FX"],
        window=bool(window & 1),
        window_replaces=bool(REPLACES.read(window)),
        isolates=isolates,
    )
