"""The draw passes that a snapshot of the registers asks for, and their order."""

from __future__ import annotations

import struct
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import NamedTuple

from vconsole.hardware.ppu.kernels.interface import LayerStyle, PlaneStyle
from vconsole.hardware.profiles.tile_formats import TileFormat
from vconsole.hardware.record.blend import BlendMode
from vconsole.hardware.record.sprite_art import TILE_ORDERS
from vconsole.hardware.register_map.layout import RegisterLayout, unpack_word
from vconsole.hardware.register_map.video import LAYER_FIELDS, PLANE_NAMES, REPLACES, WINDOW_NAME, layer_names

_PLACEMENT = struct.Struct("<2q9d")
_IDENTITY = (1, 0, 0, 0, 1, 0, 0, 0, 1)
_COMPOSITIONS_KEPT = 512


class MapSource(NamedTuple):
    """Where a layer's cells come from."""

    base: int
    shape: tuple[int, int]
    """Rows and columns."""
    first_tile: int
    signed_tiles: bool
    big_cells: bool
    blank: int
    top: int
    rows: int

    @property
    def cell_side(self) -> int:
        """The pixels on each side of a cell."""
        return 16 if self.big_cells else 8


@dataclass(frozen=True, slots=True)
class DrawPass:
    """One tile layer, the window or one sprite plane, as a band draws it."""

    name: str
    """The prefix of its registers, such as "BG0"."""
    depth: int
    rank: int
    """Breaks a tie of depths: the layers by number, then the window, then the planes by number."""
    alpha: int
    blend: int
    fx: int
    placement_slot: int

    @property
    def order(self) -> tuple[int, int]:
        """Passes are drawn in ascending order, so the greatest is in front."""
        return self.depth, self.rank


@dataclass(frozen=True, slots=True)
class LayerPass(DrawPass):
    """A tile layer or the window. It is drawn on columns `left` to `right - 1`."""

    style: LayerStyle
    source: MapSource
    tile_format: TileFormat
    left: int
    right: int
    is_window: bool
    fixed_placement: bytes | None = None
    """The window has no scroll registers, so its placement is worked out for it."""

    def unblended(self) -> LayerPass:
        """The pass as it is drawn on an image of its own, before its alpha and blend mode apply."""
        return replace(self, style=self.style._replace(alpha=255, blend=BlendMode.NORMAL))


@dataclass(frozen=True, slots=True)
class PlanePass(DrawPass):
    """The OAM entries of one sprite plane."""

    style: PlaneStyle

    def unblended(self) -> PlanePass:
        """The pass as it is drawn on an image of its own, before its alpha and blend mode apply."""
        return self if self.alpha == 255 else replace(self, style=self.style._replace(alpha=255))


Passes = tuple[LayerPass | PlanePass, ...]


@dataclass(frozen=True, eq=False, slots=True)
class Composition:
    """All that the `Latching.PLAN` registers say. It is shared by every frame that has the same values."""

    registers: bytes
    display_on: bool = False
    passes: Passes = ()
    """Back to front, for lines on which the window does not show."""
    window: LayerPass | None = None
    """The window with all of its columns, if it is enabled."""
    window_replaces: bool = False
    enabled_planes: int = 0
    """A bit for each plane."""
    uses_priority: bool = False
    frame_fx: int = 0
    blends_a_plane: bool = False
    """Whether some plane is blended as a whole, and so needs an image of its own."""


class _Snapshot:
    """Reads a snapshot's registers by name."""

    def __init__(self, layout: RegisterLayout, registers: bytes) -> None:
        self._slots = layout.slots
        self._registers = registers

    def __getitem__(self, name: str) -> int:
        value: int = unpack_word(self._registers, 8 * self._slots[name])[0]
        return value


def read_layer(layout: RegisterLayout, registers: bytes, name: str) -> LayerPass:
    """A tile layer as its registers describe it, enabled or not."""
    profile = layout.profile
    values = _Snapshot(layout, registers)
    control = {field.name: field.read(values[f"{name}_CONTROL"]) for field in LAYER_FIELDS}
    tile_format = profile.tile_formats[control["format"] % len(profile.tile_formats)]
    columns, rows = profile.map_sizes[control["size"] % len(profile.map_sizes)]
    source = MapSource(
        base=values[f"{name}_MAP"],
        shape=(rows, columns),
        first_tile=values[f"{name}_TILES"] // tile_format.size,
        signed_tiles=bool(control["signed_tiles"]),
        big_cells=bool(control["big_cells"]),
        blank=values[f"{name}_BLANK"],
        top=values[f"{name}_TOP"],
        rows=values[f"{name}_ROWS"],
    )
    style = LayerStyle(
        solid_zero=control["solid_zero"],
        wrap=control["wrap"],
        edge=control["edge"],
        wrap_columns=values[f"{name}_WIDTH"],
        wrap_rows=values[f"{name}_HEIGHT"],
        mosaic=values[f"{name}_MOSAIC"],
        alpha=values[f"{name}_ALPHA"],
        blend=values[f"{name}_BLEND"],
    )
    return LayerPass(
        name=name,
        depth=values[f"{name}_DEPTH"],
        rank=layer_names(profile).index(name),
        alpha=style.alpha,
        blend=style.blend,
        fx=values[f"{name}_FX"],
        placement_slot=layout.slots[f"{name}_X"],
        style=style,
        source=source,
        tile_format=tile_format,
        left=values[f"{name}_LEFT"],
        right=min(values[f"{name}_RIGHT"], profile.width),
        is_window=name == WINDOW_NAME,
    )


def _read_plane(layout: RegisterLayout, values: _Snapshot, number: int) -> PlanePass:
    profile = layout.profile
    name = PLANE_NAMES[number]
    style = PlaneStyle(
        number=number,
        alpha=values[f"{name}_ALPHA"],
        first_palette=profile.first_sprite_palette,
        palettes=profile.sprite_palettes,
        tile_order=TILE_ORDERS.index(profile.sprite_tile_order),
    )
    return PlanePass(
        name=name,
        depth=values[f"{name}_DEPTH"],
        rank=profile.tile_layers + 1 + number,
        alpha=style.alpha,
        blend=values[f"{name}_BLEND"],
        fx=values[f"{name}_FX"],
        placement_slot=layout.slots[f"{name}_X"],
        style=style,
    )


@lru_cache(_COMPOSITIONS_KEPT)
def read_composition(layout: RegisterLayout, registers: bytes, hidden: frozenset[str]) -> Composition:
    """`registers` is the `Latching.PLAN` part of a snapshot. A hidden plane still counts for the limits."""
    values = _Snapshot(layout, registers)
    if not values["DISPLAY"] & 1:
        return Composition(registers)
    layers = [
        read_layer(layout, registers, name)
        for name in layer_names(layout.profile)
        if values[f"{name}_CONTROL"] & 1 and name not in hidden
    ]
    planes = [
        _read_plane(layout, values, number)
        for number, name in enumerate(PLANE_NAMES)
        if values[f"{name}_CONTROL"] & 1
    ]
    window = next((layer for layer in layers if layer.is_window), None)
    passes: list[LayerPass | PlanePass] = [
        replace(layer, left=0, right=0) if layer.is_window else layer for layer in layers
    ]
    passes += [plane for plane in planes if plane.name not in hidden]
    return Composition(
        registers,
        display_on=True,
        passes=tuple(sorted(passes, key=lambda draw_pass: draw_pass.order)),
        window=window,
        window_replaces=window is not None and bool(REPLACES.read(values[f"{WINDOW_NAME}_CONTROL"])),
        enabled_planes=sum(1 << plane.style.number for plane in planes),
        uses_priority=bool(values["PRIORITY"]),
        frame_fx=values["FRAME_FX"],
        blends_a_plane=any(plane.blend for plane in planes),
    )


@lru_cache(_COMPOSITIONS_KEPT)
def passes_with_window(composition: Composition, left: int, scroll_y: int) -> Passes:
    """The passes of lines on which the window shows from column `left`, and its row is `line + scroll_y`."""
    window = composition.window
    assert window is not None
    edge = max(left, 0)
    passes = []
    for draw_pass in composition.passes:
        if isinstance(draw_pass, LayerPass) and draw_pass.is_window:
            placement = _PLACEMENT.pack(-left, scroll_y, *_IDENTITY)
            draw_pass = replace(window, left=max(window.left, edge), fixed_placement=placement)
        elif isinstance(draw_pass, LayerPass) and draw_pass.rank == 0 and composition.window_replaces:
            draw_pass = replace(draw_pass, right=min(draw_pass.right, edge))
        passes.append(draw_pass)
    return tuple(passes)
