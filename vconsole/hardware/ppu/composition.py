"""Reads the `Latching.PLAN` registers of a snapshot into a composition and its passes."""

from __future__ import annotations

from dataclasses import replace
from functools import lru_cache

from vconsole.hardware.ppu.kernels.interface import (
    EDGE_OPEN,
    WRAP_BLANK,
    WRAP_REPEAT,
    WRAP_TILE_ZERO,
    LayerStyle,
    PlaneStyle,
)
from vconsole.hardware.ppu.line_limits import SpriteRules
from vconsole.hardware.ppu.mixing import MixInput, PassMixing, mask_area, pass_mixing, plan_mixing
from vconsole.hardware.ppu.mode7 import Mode7
from vconsole.hardware.ppu.passes import Composition, LayerPass, MapSource, PlanePass, WindowSplit
from vconsole.hardware.profiles.map_formats import MODE_7_MAP, NES_MAP, NES_MAP_WITH_ATTRIBUTE_ROWS
from vconsole.hardware.profiles.tile_formats import MODE_7_TILES
from vconsole.hardware.record.sprite_art import TILE_ORDERS, WRAPS
from vconsole.hardware.register_map.layout import RegisterLayout, unpack_word
from vconsole.hardware.register_map.register import read_fields
from vconsole.hardware.register_map.video import PLANE_NAMES, WINDOW_NAME, has_mode_7, layer_names

_COMPOSITIONS_KEPT = 512
_MASKED_COLUMNS = 8
_MODE_7_CELLS = 128
_MODE_7_WRAPS = (WRAP_REPEAT, WRAP_REPEAT, WRAP_BLANK, WRAP_TILE_ZERO)


class _Snapshot:
    """Reads a snapshot's registers by name."""

    def __init__(self, layout: RegisterLayout, registers: bytes) -> None:
        self.layout = layout
        self._registers = registers

    def __getitem__(self, name: str) -> int:
        value: int = unpack_word(self._registers, 8 * self.layout.slots[name])[0]
        return value

    def fields(self, name: str) -> dict[str, int]:
        return read_fields(self.layout.by_name[name].fields, self[name])

    def mixing(self, name: str, level_depths: tuple[int, ...]) -> PassMixing:
        return pass_mixing(self.fields(f"{name}_SCREEN"), self.fields(f"{name}_MASK"), level_depths)


def _read_source(values: _Snapshot, name: str, control: dict[str, int], tile_bytes: int) -> MapSource:
    profile = values.layout.profile
    quirks = values.fields("QUIRKS")
    columns, rows = profile.map_sizes[control["size"] % len(profile.map_sizes)]
    map_format = None
    if quirks["attribute_rows"] and profile.map_format is NES_MAP:
        map_format = NES_MAP_WITH_ATTRIBUTE_ROWS
        rows = rows // NES_MAP.screen_rows * map_format.screen_rows
    return MapSource(
        base=values[f"{name}_MAP"],
        shape=(rows, columns),
        first_tile=values[f"{name}_TILES"] // tile_bytes,
        signed_tiles=bool(control["signed_tiles"]),
        big_cells=bool(control["big_cells"]),
        blank=values[f"{name}_BLANK"],
        top=values[f"{name}_TOP"],
        rows=values[f"{name}_ROWS"],
        first_palette=values[f"{name}_PALETTE"],
        tile_count=profile.vram_bytes // tile_bytes if quirks["wrap_tiles"] else 0,
        map_format=map_format,
    )


def read_layer(layout: RegisterLayout, registers: bytes, name: str) -> LayerPass:
    """A tile layer as its registers describe it, enabled or not."""
    profile = layout.profile
    values = _Snapshot(layout, registers)
    control = values.fields(f"{name}_CONTROL")
    tile_format = profile.tile_formats[control["format"] % len(profile.tile_formats)]
    style = LayerStyle(
        solid_zero=control["solid_zero"],
        wrap=control["wrap"],
        edge=control["edge"],
        wrap_columns=values[f"{name}_WIDTH"],
        wrap_rows=values[f"{name}_HEIGHT"],
        mosaic=values[f"{name}_MOSAIC"],
        alpha=values[f"{name}_ALPHA"],
        blend=values[f"{name}_BLEND"],
        column_origin=values["BORDER"],
    )
    depth = values[f"{name}_DEPTH"]
    high_depth = values[f"{name}_HIGH_DEPTH"]
    layer = LayerPass(
        name=name,
        depth=depth,
        rank=layer_names(profile).index(name),
        alpha=style.alpha,
        blend=style.blend,
        fx=values[f"{name}_FX"],
        placement_slot=layout.slots[f"{name}_X"],
        mixing=values.mixing(name, (depth, high_depth) if high_depth >= 0 else ()),
        style=style,
        source=_read_source(values, name, control, tile_format.size),
        tile_format=tile_format,
        left=max(values[f"{name}_LEFT"], _MASKED_COLUMNS * values.fields("LEFT_MASK")["tiles"]),
        right=min(values[f"{name}_RIGHT"], profile.width),
        is_window=name == WINDOW_NAME,
        column_slot=layout.slots[f"{name}_COLUMN0"] if control.get("column_scroll") else None,
    )
    if layer.rank == 0 and has_mode_7(profile) and values["M7_CONTROL"] & 1:
        layer = _in_mode_7(layer, values.fields("M7_CONTROL"))
    if layer.tile_format.bits == 8 and values.fields(f"{name}_SCREEN")["direct"]:
        layer = replace(layer, direct_color=True)
    return layer


def _in_mode_7(layer: LayerPass, control: dict[str, int]) -> LayerPass:
    style = layer.style._replace(
        wrap=_MODE_7_WRAPS[control["outside"]],
        edge=EDGE_OPEN,
        wrap_columns=_MODE_7_CELLS,
        wrap_rows=_MODE_7_CELLS,
        is_inverse=True,
    )
    shape = _MODE_7_CELLS, _MODE_7_CELLS
    source = MapSource(0, shape, 0, False, False, blank=-1, top=0, rows=0, map_format=MODE_7_MAP)
    mode = Mode7(bool(control["flip_x"]), bool(control["flip_y"]), style.mosaic)
    return replace(layer, style=style, source=source, tile_format=MODE_7_TILES, column_slot=None, mode_7=mode)


def _read_plane(values: _Snapshot, number: int) -> PlanePass:
    layout = values.layout
    profile = layout.profile
    name = PLANE_NAMES[number]
    style = PlaneStyle(
        number=number,
        alpha=values[f"{name}_ALPHA"],
        first_palette=profile.first_sprite_palette,
        palettes=profile.sprite_palettes,
        tile_order=TILE_ORDERS.index(profile.sprite_tile_order)
        + WRAPS * values.fields("QUIRKS")["wrap_tiles"],
        left=_MASKED_COLUMNS * values.fields("LEFT_MASK")["sprites"],
    )
    has_levels = values.fields(f"{name}_CONTROL")["levels"]
    return PlanePass(
        name=name,
        depth=values[f"{name}_DEPTH"],
        rank=profile.tile_layers + 1 + number,
        alpha=style.alpha,
        blend=values[f"{name}_BLEND"],
        fx=values[f"{name}_FX"],
        placement_slot=layout.slots[f"{name}_X"],
        mixing=values.mixing(name, tuple(values.fields(f"{name}_DEPTHS").values()) if has_levels else ()),
        style=style,
    )


def _read_window(composition: Composition, values: _Snapshot, window: LayerPass) -> Composition:
    split = values.fields(f"{WINDOW_NAME}_SPLIT")
    return replace(
        composition,
        window=window,
        window_replaces=bool(values.fields(f"{WINDOW_NAME}_CONTROL")["replaces"]),
        window_split=WindowSplit(bool(split["right"]), bool(split["below"])) if split["enabled"] else None,
    )


@lru_cache(_COMPOSITIONS_KEPT)
def read_composition(layout: RegisterLayout, registers: bytes, hidden: frozenset[str]) -> Composition:
    """`registers` is the `Latching.PLAN` part of a snapshot. A hidden plane still counts for the limits."""
    values = _Snapshot(layout, registers)
    display = values.fields("DISPLAY")
    if not display["on"]:
        return Composition(registers)
    border = min(values["BORDER"], (layout.profile.width - 1) // 2)
    backdrop_only = Composition(registers, display_on=True, border=border, tint=values["TINT"])
    if display["blank"]:
        return backdrop_only
    layers = [
        read_layer(layout, registers, name)
        for name in layer_names(layout.profile)
        if values[f"{name}_CONTROL"] & 1 and name not in hidden
    ]
    planes = [
        _read_plane(values, number)
        for number, name in enumerate(PLANE_NAMES)
        if values[f"{name}_CONTROL"] & 1
    ]
    passes: list[LayerPass | PlanePass] = [
        replace(layer, left=0, right=0) if layer.is_window else layer for layer in layers
    ]
    passes += [plane for plane in planes if plane.name not in hidden]
    passes.sort(key=lambda draw_pass: draw_pass.order)
    inputs = [
        MixInput(one.order, one.alpha, one.blend, isinstance(one, PlanePass), one.mixing) for one in passes
    ]
    math_area = mask_area(values.fields("MATH_MASK"))
    quirks = values.fields("QUIRKS")
    rules = SpriteRules(border, bool(quirks["far_left"]), bool(quirks["sprite_masks"]))
    composition = replace(
        backdrop_only,
        passes=tuple(passes),
        enabled_planes=sum(1 << plane.style.number for plane in planes),
        uses_priority=bool(values["PRIORITY"]),
        frame_fx=values["FRAME_FX"],
        blends_a_plane=any(plane.blend for plane in planes),
        sprite_rules=rules if any(rules) else None,
        wraps_lines=bool(quirks["wrap_lines"]),
        mixing=plan_mixing(inputs, values.fields("MATH"), math_area, values.fields("SHADOW")),
    )
    window = next((layer for layer in layers if layer.is_window), None)
    if window:
        return _read_window(composition, values, window)
    if layout.profile.has_window and values.fields(f"{WINDOW_NAME}_CONTROL")["rearms"]:
        return replace(composition, disarms_window=True)
    return composition
