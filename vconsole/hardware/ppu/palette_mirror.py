"""Palette RAM as the kernels take it: rows of 256 pixels, in which those past a palette's end are holes."""

from __future__ import annotations

from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from vconsole.hardware.ppu.kernels.interface import OPAQUE_ALPHA
from vconsole.hardware.profiles.colors import ColorFormat, pack_pixel
from vconsole.hardware.profiles.profile import Profile
from vconsole.hardware.record.frame import FrameRecord
from vconsole.hardware.record.pages import COLOR, Pages, changed_pages
from vconsole.hardware.register_map.features import TINT
from vconsole.hardware.register_map.register import read_fields

Entries = NDArray[np.int64]
"""[row, index] of colours as palette RAM stores them, each read as one word."""
PaletteRows = NDArray[np.int32]


class ColorTable(NamedTuple):
    """Rows of pixels, and each palette's row as [line, palette]. One line stands for all if none changes."""

    colors: NDArray[np.uint32]
    palette_rows: PaletteRows


class Variant(NamedTuple):
    """A way to read palette RAM."""

    tint: int
    """The value of TINT."""
    bits: int
    """Tiles of another depth than the sprites' read runs of `2 ** bits` colours. 0 reads whole palettes."""


@lru_cache(4096)
def shown_pixel(color_format: ColorFormat, raw: int, tint: int) -> int:
    """The opaque pixel that an encoded colour shows under a value of TINT."""
    fields = read_fields(TINT, tint)
    emphases = fields["red"], fields["green"], fields["blue"]
    channels = color_format.grey(raw) if fields["greyscale"] else color_format.decode(raw)
    red, green, blue = (
        level * 3 // 4 if sum(emphases) > emphasised else level
        for level, emphasised in zip(channels, emphases, strict=True)
    )
    return pack_pixel((red, green, blue))


@cache
def direct_colors() -> ColorTable:
    """The SNES's direct colour: a pixel is BBGGGRRR, and its cell's palette adds a bit to each channel."""
    palette, index = np.indices((8, 256), np.uint32)
    red = (index & 7) << 2 | (palette & 1) << 1
    green = (index >> 3 & 7) << 2 | palette & 2
    blue = (index >> 6) << 3 | palette & 4
    red, green, blue = (level << 3 | level >> 2 for level in (red, green, blue))
    pixels = red | green << 8 | blue << 16 | np.uint32(OPAQUE_ALPHA)
    return ColorTable(pixels.astype(np.uint32), np.arange(8, dtype=np.int32)[None])


class PaletteMirror:
    """The colours of the record that it was last given."""

    def __init__(self, profile: Profile) -> None:
        self._profile = profile
        self._pages: Pages = (b"",) * profile.palette_count
        self._at_top: Entries = np.zeros((profile.palette_count, profile.palette_size), np.int64)
        self._own_rows = np.arange(profile.palette_count, dtype=np.int32)[None]
        self._entries = self._at_top
        self._variants: dict[Variant, ColorTable] = {}
        self.table = ColorTable(np.zeros((0, 256), np.uint32), self._own_rows)
        """Palette RAM as it is."""

    def load(self, record: FrameRecord) -> None:
        """Take on a record's colours. `table` stays the same object if they have not changed."""
        top = record.latches[0]
        pages = top.palettes
        is_steady = len(record.latches) == 1 and not (top.color_hdma or top.earlier_colors)
        if is_steady and pages is self._pages and self._entries is self._at_top:
            return
        if changed := changed_pages(self._pages, pages):
            self._at_top = self._at_top.copy()
            self._at_top[changed] = self._read([pages[index] for index in changed])
        self._pages = pages
        entries, rows = self._with_later_writes(record)
        for latch in record.latches:
            if latch.color_hdma or latch.earlier_colors:
                entries, rows = self._with_tables(record, entries, rows)
                break
        if entries is not self._entries:
            self._entries = entries
            self._variants = {}
            self.table = ColorTable(_padded(entries.view(COLOR)["pixel"]), rows)

    def _read(self, pages: list[bytes]) -> Entries:
        return np.frombuffer(b"".join(pages), np.int64).reshape(len(pages), -1)

    def _with_later_writes(self, record: FrameRecord) -> tuple[Entries, PaletteRows]:
        """Each palette that changes on the way down gets another row."""
        pages = self._pages
        later: list[bytes] = []
        starts = []
        for latch in record.latches[1:]:
            if latch.palettes is not pages:
                for palette in changed_pages(pages, latch.palettes):
                    starts.append((latch.line, palette))
                    later.append(latch.palettes[palette])
                pages = latch.palettes
        if not later:
            return self._at_top, self._own_rows
        rows = self._own_rows.repeat(self._profile.height, axis=0)
        rows[tuple(np.array(starts).T)] = np.arange(len(pages), len(pages) + len(later))
        return np.vstack([self._at_top, self._read(later)]), np.maximum.accumulate(rows)

    def _with_tables(
        self, record: FrameRecord, entries: Entries, rows: PaletteRows
    ) -> tuple[Entries, PaletteRows]:
        rows = np.broadcast_to(rows, (self._profile.height, rows.shape[1])).copy()
        by_line: dict[int, Entries] = {}
        for latch in record.latches:
            for palette, colors in by_line.items():
                colors[latch.line :] = entries[rows[latch.line :, palette]]
            for number, table in (*latch.earlier_colors.items(), *latch.color_hdma.items()):
                palette, index = divmod(number, self._profile.palette_size)
                if palette not in by_line:
                    by_line[palette] = entries[rows[:, palette]]
                first = max(latch.line, table.first)
                values = table.values[first - table.first :]
                by_line[palette][first : first + len(values), index] = values
        for palette, colors in by_line.items():
            starts_a_row = _differs_from_above(colors)
            rows[:, palette] = len(entries) - 1 + starts_a_row.cumsum()
            entries = np.vstack([entries, colors[starts_a_row]])
        return entries, rows

    def variant(self, variant: Variant) -> ColorTable:
        """The table as a band and a pass read it."""
        if variant not in self._variants:
            table = self._tinted(variant.tint) if variant.tint else self.table
            self._variants[variant] = self._regrouped(table, variant.bits) if variant.bits else table
        return self._variants[variant]

    def _tinted(self, tint: int) -> ColorTable:
        stored = self._entries.view(COLOR)
        raws, places = np.unique(stored["raw"], return_inverse=True)
        pixels = np.array([shown_pixel(self._profile.color, raw, tint) for raw in raws.tolist()], np.uint32)
        with_alpha = pixels[places].reshape(stored.shape) & (stored["pixel"] | np.uint32(0xFFFFFF))
        return ColorTable(_padded(with_alpha), self.table.palette_rows)

    def _regrouped(self, table: ColorTable, bits: int) -> ColorTable:
        starts_a_version = _differs_from_above(table.palette_rows)
        versions = table.palette_rows[starts_a_version]
        colors = table.colors[:, : self._profile.palette_size][versions]
        runs = colors.reshape(len(versions), -1, 1 << bits)[:, :256]
        # A run gets a new row only when its own colours change.
        is_new = np.ones(runs.shape[:2], bool)
        is_new[1:] = (runs[1:] != runs[:-1]).any(axis=2)
        rows = np.maximum.accumulate((is_new.cumsum(dtype=np.int32).reshape(is_new.shape) - 1) * is_new)
        return ColorTable(_padded(runs[is_new]), rows[starts_a_version.cumsum() - 1])


def _differs_from_above(rows: NDArray[np.int32] | Entries) -> NDArray[np.bool_]:
    differs = np.ones(len(rows), bool)
    differs[1:] = (rows[1:] != rows[:-1]).any(axis=1)
    return differs


def _padded(pixels: NDArray[np.uint32]) -> NDArray[np.uint32]:
    colors = np.zeros((len(pixels), 256), np.uint32)
    colors[:, : pixels.shape[1]] = pixels
    return colors
