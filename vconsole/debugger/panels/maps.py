"""The `maps` panel."""

from __future__ import annotations

from dataclasses import replace
from functools import partial

import numpy as np
from numpy.typing import NDArray
from pygame import Rect

from vconsole.debugger import decode
from vconsole.debugger.game_view import Screen
from vconsole.debugger.panels.base import Panel, below, clamp, line_colors, split
from vconsole.debugger.ui import theme
from vconsole.debugger.ui.canvas import Canvas
from vconsole.debugger.ui.viewer import Viewer
from vconsole.debugger.ui.widgets import Bar, Facts, legend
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


class MapsPanel(Panel):
    """Each layer's whole map, and the part of it that each line showed."""

    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self._viewer, self._names = Viewer(), layer_names(self.profile)
        self._shading = True
        self._tinting = False
        self._image: tuple[object, Image] | None = None
        self._seen: tuple[object, list[NDArray[np.int32]]] | None = None

    def move(self, across: int, down: int) -> None:
        column, row = self.bench.choice.cell
        self.bench.choice.cell = column + across, row + down

    def page(self, step: int) -> None:
        choice = self.bench.choice
        choice.layer = self._names[(self._names.index(choice.layer) + step) % len(self._names)]

    def _layer(self) -> tuple[LayerPass, int | None]:
        """The layer as on the chosen line, or else on the first line that it is on; and that line."""
        bench, name = self.bench, self.bench.choice.layer
        for band in (bench.band, *bench.plan.bands):
            for layer in band.passes:
                if isinstance(layer, LayerPass) and layer.name == name:
                    return layer, bench.line if band is bench.band else band.first
        return read_layer(bench.painter.layout, bench.band.registers, name), None

    def draw(self, canvas: Canvas, rect: Rect) -> None:
        bench, viewer, choice = self.bench, self._viewer, self.bench.choice
        layer, line = self._layer()
        cells = bench.painter.cells(bench.band, replace(layer, source=layer.source._replace(top=0, rows=0)))
        side = layer.source.cell_side
        rows, columns = layer.source.shape
        choice.cell = clamp(choice.cell[0], columns), clamp(choice.cell[1], rows)
        if self.newly(choice.cell):
            viewer.look_at(choice.cell[0] * side, choice.cell[1] * side)
        left, right = split(below(rect, rect.y + 28), _SIDE, 10)
        area = Rect(left.topleft, (_SIDE, _SIDE))
        viewer.place(
            canvas,
            area,
            (columns * side, rows * side),
            lambda x, y: bench.go("maps", cell=(x // side, y // side)),
        )
        canvas.picture(area.x, area.y, self._picture(layer, cells), viewer.scale)
        canvas.frame(area.inflate(2, 2), theme.RULE)
        with canvas.within(viewer.rect):
            if self._tinting:
                down, across = np.ogrid[
                    viewer.part.top : viewer.part.bottom, viewer.part.left : viewer.part.right
                ]
                down, across = down[:: viewer.stride], across[:, :: viewer.stride]
                stripes = (down + across) // viewer.stride % 4 == 0
                high = cells[down // 8, across // 8] & CELL_PRIORITY != 0
                canvas.stencil(area.x, area.y, high & stripes, theme.ORANGE, viewer.scale)
            self._draw_viewport(canvas, layer)
            canvas.mark(viewer.on_screen(choice.cell[0] * side, choice.cell[1] * side, side, side))
        bar = Bar(canvas, rect.x, rect.y)
        bar.stepper("layer", choice.layer, 4, self.page)
        viewer.zoom_control(bar)
        bar.button("Dim the unseen", lambda: setattr(self, "_shading", not self._shading), on=self._shading)
        bar.button("Mark priority", lambda: setattr(self, "_tinting", not self._tinting), on=self._tinting)
        keys = {"edge of the screen": theme.PINK, f"line {bench.line}": theme.YELLOW}
        legend(
            canvas,
            area.x,
            area.bottom + 8,
            keys | ({"window": theme.TEAL} if self.profile.has_window else {}),
        )
        self._describe_layer(Facts(canvas, below(rect, area.bottom + 28)), layer, line)
        hovered = viewer.hovered(canvas)
        cell = (hovered[0] // side, hovered[1] // side) if hovered else choice.cell
        self._describe_cell(canvas, Rect(right.topleft, (right.width, _SIDE)), layer, cells, cell)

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
        latch, viewer = self.bench.latch, self._viewer
        key = (latch.vram, latch.palettes, layer, tuple(viewer.part), viewer.stride)
        if self._image is None or self._image[0] != key:
            self._image = key, self._draw_cells(layer, cells, viewer.part, viewer.stride)
        return self._image[1]

    def _sampled(self, layer: LayerPass) -> list[NDArray[np.int32]]:
        """For each screen pixel, the map's x and y there; -1 where this map was not drawn."""
        painter = self.bench.painter
        shape = self.profile.height, self.profile.width
        if self._seen is not None and self._seen[0] == (painter.plan, layer):
            return self._seen[1]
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
        self._seen = (painter.plan, layer), [map_x, map_y]
        return [map_x, map_y]

    def _draw_viewport(self, canvas: Canvas, layer: LayerPass) -> None:
        viewer, (map_x, map_y) = self._viewer, self._sampled(layer)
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
        record, (rows, columns) = self.bench.record, layer.source.shape
        key = decode.layer_key(record, layer.name, line or 0)
        text = (
            f"{layer.name}{f' {key!r}' if key else ''}: {columns}x{rows} cells at {layer.source.base:#06x}, "
        )
        text += f"{layer.tile_format.bits} bpp, depth {layer.depth}. "
        if line is None:
            text += "It is off on every line."
        else:
            x, y = (int(record.register(f"{layer.name}_{axis}", line)) for axis in "XY")
            text += f"It is off on line {self.bench.line}. " * (line != self.bench.line)
            text += (
                f"On line {line} {'its corner is at' if layer.name == 'WIN' else 'the scroll is'} {x},{y}."
            )
        facts.note(text, theme.TEXT)

    def _describe_cell(
        self, canvas: Canvas, rect: Rect, layer: LayerPass, cells: Cells, cell: tuple[int, int]
    ) -> None:
        bench, facts, side = self.bench, Facts(canvas, rect, 9), 16 if layer.source.big_cells else 8
        word = int(cells[cell[1] * side // 8, cell[0] * side // 8])
        facts.heading(f"Cell {cell[0]},{cell[1]}")
        art = self._draw_cells(layer, cells, Rect(cell[0] * side, cell[1] * side, side, side), 1)
        canvas.frame(canvas.picture(rect.x, facts.y, art, 96 // side).inflate(2, 2), theme.RULE)
        facts.gap(96 + 8)
        addresses = decode.cell_addresses(self.profile, layer.source, *cell)
        tile, palette = word & CELL_TILE, word >> CELL_PALETTE_SHIFT & 255
        facts.link("tile", str(tile), partial(bench.go, "vram", address=tile * layer.tile_format.size))
        slot = (palette << layer.tile_format.bits) // self.profile.palette_size
        facts.link("palette", str(palette), partial(bench.go, "palettes", palette=slot))
        colors = line_colors(bench, layer.tile_format)
        for index, color in enumerate(
            colors[palette % len(colors), : min(2**layer.tile_format.bits, 16)].tolist()
        ):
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
        layer, (column, row) = self._layer()[0], self.bench.choice.cell
        shown = np.zeros((self.profile.height, self.profile.width), bool)
        for band in self.bench.plan.bands:
            for window in band.passes:
                if isinstance(window, LayerPass) and window.is_window:
                    shown[band.lines, window.left : window.right] = True
        screen.outline(shown, theme.TEAL)
        shift, (map_x, map_y) = 4 if layer.source.big_cells else 3, self._sampled(layer)
        screen.outline((map_x >> shift == column) & (map_y >> shift == row), theme.YELLOW)
