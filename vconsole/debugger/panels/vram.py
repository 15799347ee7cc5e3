"""The `vram` panel."""

from __future__ import annotations

import itertools
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from pygame import Rect

from vconsole.debugger import decode, machine_names
from vconsole.debugger.panels.base import OPAQUE, Panel, export_button, line_colors
from vconsole.debugger.ui import font, theme
from vconsole.debugger.ui.canvas import ROW, Control, UiCanvas
from vconsole.debugger.ui.layout import below, clamp, split
from vconsole.debugger.ui.widgets import Facts, Scroller, Toolbar, legend, list_row
from vconsole.debugger.workbench import Workbench
from vconsole.hardware.ppu.passes import LayerPass
from vconsole.hardware.profiles.map_formats import CELL_PALETTE_SHIFT, CELL_TILE
from vconsole.hardware.profiles.tile_formats import TileFormat
from vconsole.hardware.record.pages import changed_pages
from vconsole.hardware.record.sprite_art import art_size
from vconsole.hardware.register_map.addresses import VRAM_BASE

_COLUMNS = 16
_ROWS = 32
_SCALE = 2
_BANK_TILES = _COLUMNS * _ROWS
_TILE = 8 * _SCALE
_LABELS_WIDTH = 52
_AS_USED = -2
_GREYS = -1
_ROW_BYTES = 8


class _Owner(NamedTuple):
    start: int
    end: int
    name: str
    tint: theme.Color


class _Bank(NamedTuple):
    """The part of VRAM that is shown."""

    start: int
    data: NDArray[np.uint8]
    changed: NDArray[np.bool_]
    """For each byte, whether this step changed it."""
    tiles: NDArray[np.uint32]
    """Each tile's pixels."""

    @property
    def picture(self) -> NDArray[np.uint32]:
        return self.tiles.reshape(-1, _COLUMNS, 8, 8).swapaxes(1, 2).reshape(-1, 8 * _COLUMNS)


class VramPanel(Panel):
    """Tiles and bytes, who owns them, and what has just changed."""

    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self._palette = _AS_USED
        self._format_number = 0
        self._owner_list = Scroller()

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

    def _owners(self) -> list[_Owner]:
        """What bios has named, or else the maps that the registers point at."""
        sources = {layer.name: layer.source for layer in self._layers()}
        spans = self.bench.record.symbols.vram_owners or [
            (source.base + start, source.base + start + length, f"map of {name}")
            for name, source in sources.items()
            for start, length in self.profile.map_format.runs(*source.shape[::-1])
        ]
        names = dict.fromkeys(name for _, _, name in sorted(spans))
        tints = dict(zip(names, itertools.cycle(theme.SERIES), strict=False))
        return [_Owner(start, end, name, tints[name]) for start, end, name in sorted(spans)]

    def _bank(self) -> _Bank:
        bench = self.bench
        size = self._format.size
        length = _BANK_TILES * size
        start = bench.choice.address // length * length
        data = np.frombuffer(decode.read_bytes(bench.latch.vram, start, length), np.uint8)
        old = np.frombuffer(decode.read_bytes(bench.previous.latches[-1].vram, start, length), np.uint8)
        indices = self._format.decode(data)
        palettes = self._palettes(start // size, len(data) // size)
        return _Bank(
            start, data, data != old, self._colors(int(indices.max()))[palettes[:, None, None], indices]
        )

    def draw(self, canvas: UiCanvas, rect: Rect) -> None:
        self._choose(self.bench.choice.address)
        bank = self._bank()
        owners = self._owners()
        self._draw_bar(Toolbar(canvas, rect.x, rect.y), bank)
        self._draw_overview(canvas, Rect(rect.x, rect.y + 28, rect.width, 16), owners, bank)
        left, right = split(below(rect, rect.y + 54), _LABELS_WIDTH + _COLUMNS * _TILE, 14)
        pointed = self._draw_tiles(canvas, left, bank, owners)
        facts = Facts(canvas, right, 8)
        self._describe_tile(facts, bank, owners, self.bench.choice.address if pointed is None else pointed)
        self._draw_owners(canvas, facts.rest, owners)
        legend(canvas, left.x, left.y + _ROWS * _TILE + 12, {"changed in this step": theme.ORANGE})

    def _draw_tiles(self, canvas: UiCanvas, rect: Rect, bank: _Bank, owners: list[_Owner]) -> int | None:
        """Returns the address of the tile that the mouse is on."""
        size = self._format.size
        row_bytes = size * _COLUMNS
        sheet = canvas.picture(rect.x + _LABELS_WIDTH, rect.y, bank.picture, _SCALE)

        def address_at(x: int, y: int) -> int:
            return bank.start + (y // _TILE * _COLUMNS + x // _TILE) * size

        def tile_rect(tile: int) -> Rect:
            return Rect(sheet.x + tile % _COLUMNS * _TILE, sheet.y + tile // _COLUMNS * _TILE, _TILE, _TILE)

        canvas.add(
            Control(sheet, point=lambda x, y: self._choose(address_at(x, y)), wheel=lambda n: self.page(-n))
        )
        for row in range(0, sheet.height // _TILE, 2):
            label = f"{bank.start + row * row_bytes:04x}"
            canvas.text(sheet.x - 10, sheet.y + row * _TILE, label, theme.QUIET, right=True)
        for owner in owners:
            top = max((owner.start - bank.start) // row_bytes, -1)
            bottom = -(-(owner.end - bank.start) // row_bytes)
            stripe = Rect(sheet.x - 6, sheet.y + top * _TILE, 4, (bottom - top) * _TILE)
            canvas.fill(stripe.clip(sheet.inflate(12, 0)), owner.tint)
        for tile in np.flatnonzero(bank.changed.reshape(-1, size).any(axis=1)).tolist():
            canvas.frame(tile_rect(tile), theme.ORANGE)
        canvas.mark(tile_rect((self.bench.choice.address - bank.start) // size))
        mouse = canvas.mouse_in(sheet)
        return address_at(*mouse) if mouse else None

    def _describe_tile(self, facts: Facts, bank: _Bank, owners: list[_Owner], address: int) -> None:
        canvas = facts.canvas
        size = self._format.size
        tile = (address - bank.start) // size
        facts.heading(f"Tile {address // size}")
        picture = canvas.picture(facts.rect.x, facts.y, bank.tiles[tile], 12)
        canvas.frame(picture.inflate(2, 2), theme.RULE)
        facts.gap(picture.height + 6)
        facts.link("address", f"{address:#06x}", partial(self.bench.go, "memory"))
        if own_address := machine_names.vram_address(self.profile, address):
            facts.fact(self.profile.name, own_address)
        facts.fact("bus", f"{VRAM_BASE + address:#x}")
        facts.fact(
            "owner", next((one.name for one in owners if one.start <= address < one.end), "none named")
        )
        facts.gap(4)
        for first in range(tile * size, (tile + 1) * size, _ROW_BYTES):
            if row := facts.row(f"{bank.start + first:04x}"):
                for column, byte in enumerate(bank.data[first : first + _ROW_BYTES].tolist()):
                    color = (
                        theme.ORANGE if bank.changed[first + column] else theme.TEXT if byte else theme.FAINT
                    )
                    canvas.text(row.x + column * 3 * font.WIDTH, row.y, f"{byte:02x}", color)
        facts.gap()

    def _draw_bar(self, bar: Toolbar, bank: _Bank) -> None:
        def step_palette(step: int) -> None:
            choices = range(_AS_USED, len(line_colors(self.bench, self._format)))
            self._palette = choices[(choices.index(self._palette) + step) % len(choices)]

        def step_format(step: int) -> None:
            self._format_number += step
            self._palette = min(self._palette, 0)

        bank_bytes = _BANK_TILES * self._format.size
        last = (self.profile.vram_bytes - 1) // bank_bytes
        bar.stepper("bank", f"{bank.start // bank_bytes} of 0-{last}", 12, self.page)
        name = str(self._palette)
        if self._format == self.profile.tile_formats[0]:
            name = decode.palette_name(self.profile, self._palette).replace("palette ", "")
        bar.stepper(
            "palette", {_AS_USED: "as used", _GREYS: "greys"}.get(self._palette, name), 9, step_palette
        )
        if len(self.profile.tile_formats) > 1:
            bar.stepper("format", f"{self._format.bits} bpp", 5, step_format)
        else:
            bar.label(f"{self._format.bits} bits a pixel")
        export_button(bar, lambda: self.bench.export("tiles", bank.picture), "this bank's tiles")

    def _colors(self, highest_index: int) -> NDArray[np.uint32]:
        """Each palette, then greys."""
        greys = np.minimum(np.arange(256) * 255 // max(highest_index, 3), 255).astype(np.uint32)
        return np.vstack([line_colors(self.bench, self._format), greys * np.uint32(0x010101) | OPAQUE])

    def _palettes(self, first: int, count: int) -> NDArray[np.intp]:
        """A palette for each tile of the bank. As used, that is one that a cell or a sprite gives it."""
        bench = self.bench
        palettes = np.full(count, max(self._palette, _GREYS))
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
        if self._format != self.profile.tile_formats[0]:  # Sprites use only the first format.
            return palettes
        for entry in entries[from_vram]:
            width, height = (min(side, 64) for side in art_size(entry))
            for x, y in np.ndindex(width // 8, height // 8):
                if 0 <= (tile := decode.sprite_tile(self.profile, entry, 8 * x, 8 * y) - first) < count:
                    palettes[tile] = decode.sprite_palette(self.profile, entry)
        return palettes

    def _draw_overview(self, canvas: UiCanvas, rect: Rect, owners: list[_Owner], bank: _Bank) -> None:
        total = self.profile.vram_bytes
        pages = self.bench.latch.vram

        def part(first: int, end: int) -> Rect:
            left, right = (rect.x + min(at, total) * rect.width // total for at in (first, end))
            return Rect(left, rect.y, max(right - left, 1), rect.height)

        hint = f"All {total // 1024:,} KiB of VRAM, by owner. Click to go there."
        canvas.add(Control(rect, point=lambda x, y: self._choose(x * total // rect.width & ~63)), hint)
        canvas.fill(rect, theme.WELL)
        for owner in owners:
            canvas.fill(part(owner.start, owner.end).inflate(0, -6).move(0, -3), owner.tint)
        for page in changed_pages(self.bench.previous.latches[-1].vram, pages):
            mark = part(page * len(pages[0]), (page + 1) * len(pages[0]))
            canvas.fill((mark.x, mark.bottom - 4, mark.width, 4), theme.ORANGE)
        canvas.frame(part(bank.start, bank.start + len(bank.data)).inflate(2, 4), theme.YELLOW)

    def _draw_owners(self, canvas: UiCanvas, rect: Rect, owners: list[_Owner]) -> None:
        facts = Facts(canvas, rect)
        facts.heading("Owners")
        if not owners:
            facts.note("No layer is on, and bios has named nothing.")
        for row, place in self._owner_list.rows(canvas, facts.rest, len(owners), 2 * ROW + 2):
            owner = owners[row]
            is_chosen = owner.start <= self.bench.choice.address < owner.end
            list_row(canvas, place, is_chosen, partial(self._choose, owner.start))
            canvas.fill((place.x + 2, place.y + 3, 10, 10), owner.tint)
            canvas.text(place.x + 16, place.y + 1, owner.name, width=place.width - 16)
            canvas.text(
                place.x + 16, place.y + 1 + ROW, f"{owner.start:04x}-{owner.end - 1:04x}", theme.QUIET
            )
