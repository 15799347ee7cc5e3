"""The `maps` panel."""

from __future__ import annotations

from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from pygame import Rect

from vconsole.debugger import decode
from vconsole.debugger.game_view import Screen
from vconsole.debugger.latest import Latest
from vconsole.debugger.panels.base import Panel, export_button, line_colors
from vconsole.debugger.ui import theme
from vconsole.debugger.ui.canvas import UiCanvas
from vconsole.debugger.ui.layout import above, below, clamp, split
from vconsole.debugger.ui.viewer import Viewer
from vconsole.debugger.ui.widgets import Facts, Toolbar, legend
from vconsole.debugger.workbench import Workbench
from vconsole.hardware.ppu import kernels
from vconsole.hardware.ppu.composition import read_layer
from vconsole.hardware.ppu.kernels.interface import EDGE_OPEN, PLACEMENT, Image, LayerStyle
from vconsole.hardware.ppu.kernels.numpy.tiles import sample_tiles
from vconsole.hardware.ppu.passes import LayerPass
from vconsole.hardware.profiles.map_formats import (
    CELL_EMPTY,
    CELL_PALETTE_SHIFT,
    CELL_PRIORITY,
    CELL_TILE,
    Cells,
)
from vconsole.hardware.register_map.video import layer_names

_SIDE = 512
_DETAIL_WIDTH = 132


class _MapPoints(NamedTuple):
    """For each screen pixel, the map's x and y there; -1 where this map was not drawn."""

    x: NDArray[np.int32]
    y: NDArray[np.int32]


class MapsPanel(Panel):
    """Each layer's whole map, and the part of it that each line showed."""

    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self._viewer = Viewer()
        self._names = layer_names(self.profile)
        self._shading = True
        self._tinting = False
        self._image: Latest[Image] = Latest()
        self._points: Latest[_MapPoints] = Latest()

    def move(self, across: int, down: int) -> None:
        column, row = self.bench.choice.cell
        self.bench.choice.cell = column + across, row + down

    def page(self, step: int) -> None:
        choice = self.bench.choice
        choice.layer = self._names[(self._names.index(choice.layer) + step) % len(self._names)]

    def _layer(self) -> tuple[LayerPass, int | None]:
        """The layer as on the chosen line, or else on the first line that it is on; and that line."""
        bench = self.bench
        name = bench.choice.layer
        for band in (bench.band, *bench.plan.bands):
            for layer in band.passes:
                if isinstance(layer, LayerPass) and layer.name == name:
                    return layer, bench.line if band is bench.band else band.first
        return read_layer(bench.painter.layout, bench.band.registers, name), None

    def draw(self, canvas: UiCanvas, rect: Rect) -> None:
        bench = self.bench
        viewer = self._viewer
        layer, line = self._layer()
        cells = bench.painter.cells(bench.band, replace(layer, source=layer.source._replace(top=0, rows=0)))
        side = layer.source.cell_side
        rows, columns = layer.source.shape
        whole = Rect(0, 0, columns * side, rows * side)
        column, row = bench.choice.cell
        column, row = bench.choice.cell = clamp(column, columns), clamp(row, rows)
        if self.newly(bench.choice.cell):
            viewer.look_at(column * side, row * side)
        left, right = split(below(rect, rect.y + 26), min(rect.width - _DETAIL_WIDTH - 10, _SIDE), 10)
        area = Rect(left.topleft, (left.width, left.width))
        viewer.place(canvas, area, whole.size, lambda x, y: bench.go("maps", cell=(x // side, y // side)))
        canvas.picture(area.x, area.y, self._picture(layer, cells), viewer.scale)
        canvas.frame(area.inflate(2, 2), theme.RULE)
        with canvas.within(viewer.rect):
            if self._tinting:
                self._mark_priority(canvas, cells)
            self._draw_viewport(canvas, layer)
            canvas.mark(viewer.on_screen(column * side, row * side, side, side))
        bar = Toolbar(canvas, rect.x, rect.y)
        self._draw_bar(bar)
        export = partial(bench.export, f"map-{layer.name}")
        export_button(bar, lambda: export(self._draw_cells(layer, cells, whole, 1)), "the whole map")
        keys = {"edge of the screen": theme.PINK, f"line {bench.line}": theme.YELLOW}
        if self.profile.has_window:
            keys["window"] = theme.TEAL
        legend(canvas, area.x, area.bottom + 6, keys)
        self._describe_layer(Facts(canvas, below(rect, area.bottom + 22)), layer, line)
        if hovered := viewer.hovered(canvas):
            column, row = (coordinate // side for coordinate in hovered)
        self._describe_cell(canvas, above(right, area.bottom), layer, cells, (column, row))

    def _draw_bar(self, bar: Toolbar) -> None:
        bar.stepper("layer", self.bench.choice.layer, 4, self.page)
        self._viewer.zoom_control(bar)
        bar.button("Dim the unseen", lambda: setattr(self, "_shading", not self._shading), on=self._shading)
        bar.button("Mark priority", lambda: setattr(self, "_tinting", not self._tinting), on=self._tinting)

    def _mark_priority(self, canvas: UiCanvas, cells: Cells) -> None:
        viewer = self._viewer
        part = viewer.part
        down, across = np.ogrid[
            part.top : part.bottom : viewer.stride, part.left : part.right : viewer.stride
        ]
        stripes = (down + across) // viewer.stride % 4 == 0
        high = cells[down // 8, across // 8] & CELL_PRIORITY != 0
        canvas.stencil(*viewer.rect.topleft, high & stripes, theme.ORANGE, viewer.scale)

    def _draw_cells(self, layer: LayerPass, cells: Cells, part: Rect, stride: int) -> Image:
        """By the PPU's own kernel, with the chosen line's colours throughout."""
        paint = self.bench.painter.layer_paint(self.bench.band, layer)
        rows = paint.palette_rows[self.bench.line % len(paint.palette_rows)]
        paint = paint._replace(palette_rows=np.ascontiguousarray(rows[None]))
        image = np.zeros((-(-part.height // stride), -(-part.width // stride)), np.uint32)
        placement = np.array([(*part.topleft, np.diag([1 / stride, 1 / stride, 1]).ravel())], PLACEMENT)
        style = LayerStyle(layer.style.solid_zero, 0, EDGE_OPEN, 0, 0, 0, 255, 0)
        kernels.active.draw_tiles(
            image, None, 0, len(image), paint, cells, placement.tobytes(), 0, image.shape[1], style
        )
        return image

    def _picture(self, layer: LayerPass, cells: Cells) -> Image:
        latch = self.bench.latch
        viewer = self._viewer
        key = (latch.vram, latch.palettes, layer, tuple(viewer.part), viewer.stride)
        return self._image.get(key, lambda: self._draw_cells(layer, cells, viewer.part, viewer.stride))

    def _sampled(self, layer: LayerPass) -> _MapPoints:
        return self._points.get((self.bench.plan, layer), lambda: self._sample(layer))

    def _sample(self, layer: LayerPass) -> _MapPoints:
        painter = self.bench.painter
        shape = self.profile.height, self.profile.width
        map_x, map_y = np.full((2, *shape), -1, np.int32)
        for band in painter.plan.bands:
            here = next((other for other in band.passes if other.name == layer.name), None)
            if not isinstance(here, LayerPass) or here.left >= here.right:
                continue
            source = here.source
            if source.base == layer.source.base and source.shape == layer.source.shape:
                samples = sample_tiles(
                    shape,
                    range(band.first, band.end),
                    range(here.left, here.right),
                    painter.layer_paint(band, here),
                    painter.cells(band, here),
                    painter.placement(band, here),
                    here.style,
                    painter.column_scrolls(here),
                )
                top = source.top % source.shape[0] * source.cell_side
                map_x[band.lines, here.left : here.right] = samples.map_x
                map_y[band.lines, here.left : here.right] = samples.map_y + top
        return _MapPoints(map_x, map_y)

    def _draw_viewport(self, canvas: UiCanvas, layer: LayerPass) -> None:
        viewer = self._viewer
        map_x, map_y = self._sampled(layer)
        shape = viewer.rect.height // viewer.scale, viewer.rect.width // viewer.scale
        drawn = map_x >= 0

        def reached(chosen: NDArray[np.bool_], block: int = 1) -> NDArray[np.bool_]:
            x, y = map_x[chosen] - viewer.part.x, map_y[chosen] - viewer.part.y
            inside = (x >= 0) & (x < viewer.part.width) & (y >= 0) & (y < viewer.part.height)
            mask = np.zeros((-(-shape[0] // block), -(-shape[1] // block)), bool)
            mask[y[inside] // (viewer.stride * block), x[inside] // (viewer.stride * block)] = True
            return mask if block == 1 else mask.repeat(block, 0).repeat(block, 1)[: shape[0], : shape[1]]

        if self._shading and drawn.any():
            # A shrunken layer skips map pixels, so there the seen part is taken in blocks.
            sparse = np.count_nonzero(np.diff(map_x[::8]) != 1) > map_x[::8].size // 8
            canvas.shade(*viewer.rect.topleft, ~reached(drawn, 8 if sparse else 1), viewer.scale)
        padded = np.pad(drawn, 1)
        edge = drawn & ~(padded[:-2, 1:-1] & padded[2:, 1:-1] & padded[1:-1, :-2] & padded[1:-1, 2:])
        color = theme.TEAL if layer.name == "WIN" else theme.PINK
        canvas.stencil(*viewer.rect.topleft, reached(edge), color, viewer.scale)
        on_line = drawn & (np.arange(len(drawn)) == self.bench.line)[:, None]
        canvas.stencil(*viewer.rect.topleft, reached(on_line), theme.YELLOW, viewer.scale)

    def _describe_layer(self, facts: Facts, layer: LayerPass, line: int | None) -> None:
        record = self.bench.record
        rows, columns = layer.source.shape
        key = decode.layer_key(record, layer.name, line or 0)
        name = f"{layer.name} {key!r}" if key else layer.name
        text = f"{name}: {columns}x{rows} cells at {layer.source.base:#06x}, {layer.tile_format.bits} bpp, "
        text += f"depth {layer.depth}. "
        if line is None:
            text += "It is off on every line."
        else:
            x, y = (int(record.register(f"{layer.name}_{axis}", line)) for axis in "XY")
            if line != self.bench.line:
                text += f"It is off on line {self.bench.line}. "
            text += f"On line {line} {'its corner is at' if layer.is_window else 'the scroll is'} {x},{y}."
        made = record.symbols.sources.layers.get(key or "")
        if made and made.source and (row := facts.row()):
            self.bench.code.draw(facts.canvas, row, made.source)
        facts.note(text, theme.TEXT)

    def _describe_cell(
        self, canvas: UiCanvas, rect: Rect, layer: LayerPass, cells: Cells, cell: tuple[int, int]
    ) -> None:
        bench = self.bench
        facts = Facts(canvas, rect, 9)
        side = layer.source.cell_side
        column, row = cell
        word = int(cells[row * side // 8, column * side // 8])
        facts.heading(f"Cell {column},{row}")
        art = self._draw_cells(layer, cells, Rect(column * side, row * side, side, side), 1)
        canvas.frame(canvas.picture(rect.x, facts.y, art, 96 // side).inflate(2, 2), theme.RULE)
        facts.gap(96 + 8)
        addresses = decode.cell_addresses(self.profile, layer.source, *cell)
        tile = word & CELL_TILE
        palette = word >> CELL_PALETTE_SHIFT & 255
        facts.link("tile", str(tile), partial(bench.go, "vram", address=tile * layer.tile_format.size))
        slot = (palette << layer.tile_format.bits) // self.profile.palette_size
        facts.link("palette", str(palette), partial(bench.go, "palettes", palette=slot))
        colors = line_colors(bench, layer.tile_format)
        swatches = colors[palette % len(colors), : min(2**layer.tile_format.bits, 16)]
        for index, color in enumerate(swatches.tolist()):
            canvas.swatch(Rect(rect.x + index * 8, facts.y, 8, 10), decode.rgba_of(color)[:3])
        facts.gap(16)
        flags = decode.cell_flags(word)
        facts.fact("flips", " ".join(flag[-1] for flag in flags if flag.startswith("flip")) or "none")
        if self.profile.map_format.turns:
            facts.fact("swap xy", "yes" if "transpose" in flags else "no")
        facts.fact("priority", "yes" if "priority" in flags else "no")
        facts.fact("empty", "yes" if word & CELL_EMPTY else "no")
        facts.gap()
        facts.heading("Bytes")
        for address in addresses:
            byte = decode.read_bytes(bench.latch.vram, address, 1)[0]
            facts.link(f"{address:04x}", f"{byte:#04x}", partial(bench.go, "vram", address=address))
        facts.gap()
        facts.link("scroll", f"{layer.name}_X", partial(bench.go, "registers", register=f"{layer.name}_X"))

    def draw_on_game(self, screen: Screen) -> None:
        layer, _ = self._layer()
        column, row = self.bench.choice.cell
        shown = np.zeros((self.profile.height, self.profile.width), bool)
        for band in self.bench.plan.bands:
            for window in band.passes:
                if isinstance(window, LayerPass) and window.is_window:
                    shown[band.lines, window.left : window.right] = True
        screen.outline(shown, theme.TEAL)
        side = layer.source.cell_side
        map_x, map_y = self._sampled(layer)
        screen.outline((map_x // side == column) & (map_y // side == row), theme.YELLOW)
