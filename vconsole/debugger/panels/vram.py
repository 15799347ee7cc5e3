"""The `vram` panel."""

from __future__ import annotations

from functools import partial

import numpy as np
from numpy.typing import NDArray
from pygame import Rect

from vconsole.debugger import decode
from vconsole.debugger.panels.base import OPAQUE, Panel, below, clamp, line_colors, split
from vconsole.debugger.ui import font, theme
from vconsole.debugger.ui.canvas import ROW, Canvas, Control
from vconsole.debugger.ui.widgets import Bar, Facts, Scroller, legend, list_row
from vconsole.debugger.workbench import Workbench
from vconsole.hardware.ppu.passes import LayerPass
from vconsole.hardware.profiles.map_formats import CELL_PALETTE_SHIFT, CELL_TILE
from vconsole.hardware.profiles.tile_formats import TileFormat
from vconsole.hardware.record.pages import changed_pages
from vconsole.hardware.record.sprite_art import art_size
from vconsole.hardware.register_map.addresses import VRAM_BASE

_COLUMNS, _ROWS, _SCALE = 16, 32, 2
_BANK_TILES, _TILE = _COLUMNS * _ROWS, 8 * _SCALE
_AS_USED, _GREYS = -2, -1
_HEX_ROWS = 16


class VramPanel(Panel):
    """Tiles and bytes, who owns them, and what has just changed."""

    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self._palette, self._format_number = _AS_USED, 0
        self._hex, self._owner_list = Scroller(), Scroller()

    @property
    def _format(self) -> TileFormat:
        return self.profile.tile_formats[self._format_number % len(self.profile.tile_formats)]

    def move(self, across: int, down: int) -> None:
        self._choose(self.bench.choice.address + (across + down * _COLUMNS) * self._format.size)

    def page(self, step: int) -> None:
        self.move(0, step * _ROWS)

    def _choose(self, address: int) -> None:
        self.bench.choice.address = clamp(address, self.profile.vram_bytes)

    def _layers(self) -> list[LayerPass]:
        bands = self.bench.plan.bands
        return [layer for band in bands for layer in band.passes if isinstance(layer, LayerPass)]

    def _owners(self) -> list[tuple[int, int, str]]:
        """What bios has named, or else the maps that the registers point at."""
        if named := self.bench.record.symbols.vram_owners:
            return sorted(named)
        sources = {layer.name: layer.source for layer in self._layers()}
        return sorted(
            (source.base + start, source.base + start + length, f"map of {name}")
            for name, source in sources.items()
            for start, length in self.profile.map_format.runs(*source.shape[::-1])
        )

    def draw(self, canvas: Canvas, rect: Rect) -> None:
        bench, size = self.bench, self._format.size
        self._choose(bench.choice.address)
        bank_bytes = _BANK_TILES * size
        bank, owners = bench.choice.address // bank_bytes, self._owners()
        names = dict.fromkeys(owner for _, _, owner in owners)
        tints = {name: theme.SERIES[place % len(theme.SERIES)] for place, name in enumerate(names)}
        self._draw_bar(Bar(canvas, rect.x, rect.y), bank, -(-self.profile.vram_bytes // bank_bytes))
        self._draw_overview(
            canvas, Rect(rect.x, rect.y + 28, rect.width, 16), owners, tints, bank * bank_bytes
        )
        left, right = split(below(rect, rect.y + 54), 52 + _COLUMNS * _TILE, 14)
        start = bank * bank_bytes
        data = np.frombuffer(decode.read_bytes(bench.latch.vram, start, bank_bytes), np.uint8)
        old = decode.read_bytes(bench.previous.latches[-1].vram, start, bank_bytes)
        changed = data != np.frombuffer(old, np.uint8)
        indices, palettes = self._format.decode(data), self._palettes(start // size, len(data) // size)
        pixels = self._colors(int(indices.max()))[palettes[:, None, None], indices]
        sheet = canvas.picture(
            left.x + 52, left.y, pixels.reshape(-1, _COLUMNS, 8, 8).swapaxes(1, 2).reshape(-1, 128), _SCALE
        )

        def address_at(x: int, y: int) -> int:
            return start + (y // _TILE * _COLUMNS + x // _TILE) * size

        def tile_rect(tile: int) -> Rect:
            return Rect(sheet.x + tile % _COLUMNS * _TILE, sheet.y + tile // _COLUMNS * _TILE, _TILE, _TILE)

        canvas.add(
            Control(sheet, point=lambda x, y: self._choose(address_at(x, y)), wheel=lambda n: self.page(-n))
        )
        for row in range(0, sheet.height // _TILE, 2):
            label = f"{start + row * _COLUMNS * size:04x}"
            canvas.text(sheet.x - 10, sheet.y + row * _TILE, label, theme.QUIET, right=True)
        for first, end, owner in owners:
            top, bottom = (first - start) // (size * _COLUMNS), -(-(end - start) // (size * _COLUMNS))
            stripe = Rect(sheet.x - 6, sheet.y + max(top, -1) * _TILE, 4, (bottom - max(top, -1)) * _TILE)
            canvas.fill(stripe.clip(sheet.inflate(12, 0)), tints[owner])
        for tile in np.flatnonzero(changed.reshape(-1, size).any(axis=1)).tolist():
            canvas.frame(tile_rect(tile), theme.ORANGE)
        canvas.mark(tile_rect((bench.choice.address - start) // size))
        mouse = canvas.mouse_in(sheet)
        address = address_at(*mouse) if mouse else bench.choice.address
        tile = (address - start) // size
        canvas.frame(canvas.picture(right.x, right.y, pixels[tile], 12).inflate(2, 2), theme.RULE)
        facts = Facts(canvas, Rect(right.x + 106, right.y, right.width - 106, 102), 8)
        facts.heading(f"Tile {address // size}")
        facts.fact("address", f"{address:#06x}, bus {VRAM_BASE + address:#x}")
        facts.fact("byte", f"{data[address - start]:#04x}, {data[address - start]:08b}")
        facts.fact("changed", f"{np.count_nonzero(changed[tile * size :][:size])} of {size} bytes")
        facts.fact("owner", next((name for low, high, name in owners if low <= address < high), "none named"))
        hex_view = Rect(right.x, right.y + 108, right.width, (_HEX_ROWS + 1) * ROW)
        self._draw_hex(canvas, hex_view, start, data, changed, address)
        self._draw_owners(canvas, below(right, hex_view.bottom + 8), owners, tints)
        legend(canvas, left.x, left.y + _ROWS * _TILE + 12, {"changed in this step": theme.ORANGE})

    def _draw_bar(self, bar: Bar, bank: int, banks: int) -> None:
        def step_palette(step: int) -> None:
            self._palette = (self._palette + 2 + step) % (len(line_colors(self.bench, self._format)) + 2) - 2

        def step_format(step: int) -> None:
            self._format_number, self._palette = self._format_number + step, min(self._palette, 0)

        bar.stepper("bank", f"{bank} of 0-{banks - 1}", 12, self.page)
        own = self._format == self.profile.tile_formats[0]
        name = (
            decode.palette_name(self.profile, self._palette).replace("palette ", "") if own else self._palette
        )
        bar.stepper(
            "palette", {_AS_USED: "as used", _GREYS: "greys"}.get(self._palette, str(name)), 9, step_palette
        )
        if len(self.profile.tile_formats) > 1:
            bar.stepper("format", f"{self._format.bits} bpp", 5, step_format)
        else:
            bar.label(f"{self._format.bits} bits a pixel")

    def _colors(self, highest_index: int) -> NDArray[np.uint32]:
        """Each palette, then greys."""
        greys = np.minimum(np.arange(256) * 255 // max(highest_index, 3), 255).astype(np.uint32)
        return np.vstack([line_colors(self.bench, self._format), greys * np.uint32(0x010101) | OPAQUE])

    def _palettes(self, first: int, count: int) -> NDArray[np.intp]:
        """A palette for each tile of the bank. As used, that is one that a cell or a sprite gives it."""
        palettes, bench = np.full(count, max(self._palette, _GREYS)), self.bench
        if self._palette != _AS_USED:
            return palettes
        known = len(line_colors(bench, self._format))
        for source in {layer.source for layer in self._layers() if layer.tile_format == self._format}:
            cells = bench.painter.vram.map(source).cells.ravel().view(np.int32)
            tiles = (cells & CELL_TILE) - first
            inside = (tiles >= 0) & (tiles < count)
            palettes[tiles[inside]] = (cells[inside] >> CELL_PALETTE_SHIFT & 255) % known
        entries = bench.latch.entries
        from_vram = np.flatnonzero((entries["source"] == 0) & (entries["enabled"] != 0))[:128]
        for entry in entries[from_vram] if self._format == self.profile.tile_formats[0] else ():
            width, height = (min(side, 64) for side in art_size(entry))
            for x, y in np.ndindex(width // 8, height // 8):
                if 0 <= (tile := decode.sprite_tile(self.profile, entry, 8 * x, 8 * y) - first) < count:
                    palettes[tile] = decode.sprite_palette(self.profile, entry)
        return palettes

    def _draw_overview(
        self,
        canvas: Canvas,
        rect: Rect,
        owners: list[tuple[int, int, str]],
        tints: dict[str, theme.Color],
        start: int,
    ) -> None:
        total, pages = self.profile.vram_bytes, self.bench.latch.vram

        def part(first: int, end: int) -> Rect:
            left, right = (rect.x + min(at, total) * rect.width // total for at in (first, end))
            return Rect(left, rect.y, max(right - left, 1), rect.height)

        hint = f"All {total // 1024:,} KiB of VRAM, by owner. Click to go there."
        canvas.add(Control(rect, point=lambda x, y: self._choose(x * total // rect.width & ~63)), hint)
        canvas.fill(rect, theme.WELL)
        for first, end, owner in owners:
            canvas.fill(part(first, end).inflate(0, -6).move(0, -3), tints[owner])
        for page in changed_pages(self.bench.previous.latches[-1].vram, pages):
            mark = part(page * len(pages[0]), (page + 1) * len(pages[0]))
            canvas.fill((mark.x, mark.bottom - 4, mark.width, 4), theme.ORANGE)
        canvas.frame(part(start, start + _BANK_TILES * self._format.size).inflate(2, 4), theme.YELLOW)

    def _draw_hex(
        self,
        canvas: Canvas,
        rect: Rect,
        start: int,
        data: NDArray[np.uint8],
        changed: NDArray[np.bool_],
        address: int,
    ) -> None:
        size, left = self._format.size, rect.x + len(f"{start + len(data) - 1:04x}") * font.WIDTH + 7
        pitch = min((rect.right - 10 - left) // 16, 24)
        if self.newly(address):
            self._hex.reveal((address - start) // 16)
        for column in range(16):
            canvas.text(left + column * pitch + font.WIDTH, rect.y, f"{column:x}", theme.FAINT)
        for row, place in self._hex.rows(canvas, below(rect, rect.y + ROW), len(data) // 16):
            first = start + row * 16
            if first // size == address // size:
                canvas.fill((left - 2, place.y - 1, 16 * pitch, ROW), theme.CHOSEN)
            canvas.text(left - 7, place.y, f"{first:04x}", theme.QUIET, right=True)
            run = slice(row * 16, row * 16 + 16)
            for column, (byte, fresh) in enumerate(
                zip(data[run].tolist(), changed[run].tolist(), strict=True)
            ):
                color = theme.ORANGE if fresh else theme.TEXT if byte else theme.FAINT
                color = theme.YELLOW if first + column == address else color
                canvas.text(left + column * pitch, place.y, f"{byte:02x}", color)
            cells = Rect(left, place.y, 16 * pitch, ROW)
            canvas.add(Control(cells, point=partial(self._choose_byte, first, pitch)))

    def _choose_byte(self, first: int, pitch: int, x: int, y: int) -> None:
        self._choose(first + x // pitch)

    def _draw_owners(
        self, canvas: Canvas, rect: Rect, owners: list[tuple[int, int, str]], tints: dict[str, theme.Color]
    ) -> None:
        facts, digits = Facts(canvas, rect), len(f"{self.profile.vram_bytes - 1:x}")
        facts.heading("Owners")
        if not owners:
            facts.note("No layer is on, and bios has named nothing.")
        for row, place in self._owner_list.rows(canvas, facts.rest, len(owners)):
            first, end, owner = owners[row]
            list_row(canvas, place, first <= self.bench.choice.address < end, partial(self._choose, first))
            canvas.fill((place.x + 2, place.y + 3, 10, 10), tints[owner])
            x = canvas.text(
                place.x + 16, place.y + 1, f"{first:0{digits}x}-{end - 1:0{digits}x} ", theme.QUIET
            )
            canvas.text(x, place.y + 1, owner, width=place.right - x)
