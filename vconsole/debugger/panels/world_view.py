"""The part of the `state` panel that draws bodies, walls and the game's own boxes over the picture."""

from __future__ import annotations

import math
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from pygame import Rect

from vconsole.debugger import decode
from vconsole.debugger.game_view import Screen
from vconsole.debugger.ui import font, theme
from vconsole.debugger.ui.canvas import ROW, UiCanvas
from vconsole.debugger.ui.layout import split
from vconsole.debugger.ui.widgets import BUTTON, HEADING, Facts, Scroller, Toolbar
from vconsole.debugger.workbench import Workbench
from vconsole.debugger.world_shapes import WorldShapes
from vconsole.hardware.debug_port import WallsView
from vconsole.hardware.ppu.passes import PlanePass
from vconsole.hardware.record.annotations import WorldBox
from vconsole.hardware.record.code_line import CodeLine

_SWITCHES = {"walls": theme.RED, "bodies": theme.GREEN, "boxes": theme.PINK}
_CELL_COLORS = (theme.RED, theme.BLUE, theme.ORANGE, theme.VIOLET)
_MOST_LISTED = 4
_MOST_LABELLED = 12
_NO_LAYER = "none"


class _Item(NamedTuple):
    switch: str
    name: str
    detail: str
    source: CodeLine | None


class WorldView:
    """World pixels become screen pixels by the scroll of one layer, which the user can choose."""

    def __init__(self, bench: Workbench) -> None:
        self._bench = bench
        self._shapes = WorldShapes()
        self._on = set(_SWITCHES)
        self._layer: str | None = None
        self._list = Scroller()
        self._items: list[_Item] = []

    def show(self, shapes: WorldShapes) -> None:
        self._shapes = shapes
        self._items = self._list_items()

    @property
    def height(self) -> int:
        return HEADING + BUTTON + 10 + min(max(len(self._items), 1), _MOST_LISTED) * ROW

    def _layer_key(self) -> str:
        """By default it is the rearmost sprite layer that scrolls, or else the layer that scrolls most."""
        bench = self._bench
        layers = bench.record.symbols.sources.layers
        if self._layer is not None and (self._layer in layers or self._layer == _NO_LAYER):
            return self._layer
        planes = [one.name for one in bench.band.passes if isinstance(one, PlanePass)]
        sprite_layers = [decode.layer_key(bench.record, plane, bench.line) for plane in planes]
        distances = {key: abs(layer.scroll_x) + abs(layer.scroll_y) for key, layer in layers.items()}
        scrolling = [key for key in sprite_layers if key and distances.get(key)]
        return scrolling[0] if scrolling else max(distances, key=distances.__getitem__, default=_NO_LAYER)

    def _step_layer(self, step: int) -> None:
        keys = [*self._bench.record.symbols.sources.layers, _NO_LAYER]
        self._layer = keys[(keys.index(self._layer_key()) + step) % len(keys)]

    def _scroll(self) -> tuple[int, int]:
        layer = self._bench.record.symbols.sources.layers.get(self._layer_key())
        return (math.floor(layer.scroll_x + 0.5), math.floor(layer.scroll_y + 0.5)) if layer else (0, 0)

    def _list_items(self) -> list[_Item]:
        """Everything, or with a pixel chosen only what lies there."""
        boxes = {"boxes": self._bench.record.annotations.boxes, "bodies": self._shapes.bodies}
        pixel = self._bench.pixel
        x, y = np.add(pixel or (0, 0), self._scroll()) + 0.5
        items = []
        for name, walls in self._shapes.walls.items():
            masks = _cells_at(walls, np.array([x]), np.array([y]))
            kinds = [kind for kind, mask in masks.items() if mask.any()]
            if pixel is None or kinds:
                items.append(_Item("walls", name, ", ".join(kinds) if pixel else "", walls.source))
        for switch, some in boxes.items():
            for box in some:
                if pixel is None or (0 <= x - box.x < box.width and 0 <= y - box.y < box.height):
                    detail = f"{box.x:.6g},{box.y:.6g} {box.width:g}x{box.height:g}"
                    items.append(_Item(switch, box.label or "box", detail, box.source))
        return items

    def draw(self, canvas: UiCanvas, rect: Rect) -> None:
        facts = Facts(canvas, rect)
        if self._bench.pixel:
            x, y = np.add(self._bench.pixel, self._scroll())
            facts.heading(f"At the chosen pixel, which is {x},{y} in the world")
        else:
            facts.heading("Over the picture")
        bar = Toolbar(canvas, rect.x, facts.y)
        for name, color in _SWITCHES.items():
            bar.switch(name, color, partial(self._on.symmetric_difference_update, [name]), name in self._on)
        bar.gap()
        bar.stepper("scroll with", self._layer_key(), 16, self._step_layer)
        facts.gap(BUTTON + 4)
        if not self._items:
            facts.note("No Walls, Body or console.debug.box is here.")
        for row, place in self._list.rows(canvas, facts.rest, len(self._items)):
            item = self._items[row]
            canvas.fill((place.x + 2, place.y + 3, 8, 8), _SWITCHES[item.switch])
            left, right = split(place, 32 * font.WIDTH if item.source else place.width - 8, gap=4)
            canvas.text(left.x + 14, left.y, f"{item.name}  {item.detail}", width=left.width - 14)
            if item.source:
                self._bench.code.draw(canvas, right, item.source)

    def draw_on_game(self, screen: Screen) -> None:
        scroll_x, scroll_y = self._scroll()
        profile = self._bench.profile
        if "walls" in self._on:
            x = np.arange(profile.width) + scroll_x + 0.5
            y = np.arange(profile.height) + scroll_y + 0.5
            for walls in self._shapes.walls.values():
                for number, mask in enumerate(_cells_at(walls, x, y).values()):
                    if mask.any():
                        color = _CELL_COLORS[number % len(_CELL_COLORS)]
                        screen.canvas.shade(*screen.rect.topleft, mask, screen.scale, color)
                        screen.outline(mask, color)
        boxes = {"bodies": self._shapes.bodies, "boxes": self._bench.record.annotations.boxes}
        for switch, some in boxes.items():
            if switch in self._on:
                for box in some:
                    moved = box._replace(x=box.x - scroll_x, y=box.y - scroll_y)
                    _draw_box(screen, moved, _SWITCHES[switch], labelled=len(some) <= _MOST_LABELLED)


def _cells_at(
    walls: WallsView, x: NDArray[np.floating], y: NDArray[np.floating]
) -> dict[str, NDArray[np.bool_]]:
    """For each kind of cell, whether it lies at each world pixel of a grid, as [y, x]."""
    left, top = walls.origin
    width, height = walls.cell_size
    columns = np.floor((x - left) / width).astype(int)
    rows = np.floor((y - top) / height).astype(int)
    masks = {}
    for kind, cells in walls.cells.items():
        inside = ((rows >= 0) & (rows < len(cells)))[:, None] & (columns >= 0) & (columns < cells.shape[1])
        masks[kind] = cells.take(rows, 0, mode="clip").take(columns, 1, mode="clip") & inside
    return masks


def _draw_box(screen: Screen, box: WorldBox, color: theme.Color, labelled: bool) -> None:
    sides = (box.x, box.y, box.x + box.width, box.y + box.height)
    if not all(map(math.isfinite, sides)):
        return
    rect = screen.box(*(math.floor(side + 0.5) for side in sides))
    screen.canvas.mark(rect.inflate(-2, -2), color)
    if labelled and box.label and rect.colliderect(screen.rect):
        label = Rect(rect.x, rect.y - ROW, min(len(font.plain(box.label)), 20) * font.WIDTH + 4, ROW - 1)
        screen.label(label.clamp(screen.rect), box.label, color)
