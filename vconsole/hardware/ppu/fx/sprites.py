"""The sprites of a plane that name an FX slot: how they are shaded and drawn, and where they land."""

from __future__ import annotations

import struct
from collections.abc import Iterator
from functools import cached_property, lru_cache
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from vconsole.hardware.plain_data import read_only_data
from vconsole.hardware.ppu import kernels
from vconsole.hardware.ppu.bands import Band
from vconsole.hardware.ppu.fx.box import PixelBox
from vconsole.hardware.ppu.fx.entries import IDENTITY_MATRIX, ArtFields, FxEntry, Matrix
from vconsole.hardware.ppu.fx.program import MAX_SPRITE_PIXELS, PixelProgram, program_in
from vconsole.hardware.ppu.fx.shading import ArtKey, ShadedArt, ShadingCache, sheet_of
from vconsole.hardware.ppu.kernels.interface import OPAQUE_ALPHA, PLACEMENT, Image, PriorityBuffer
from vconsole.hardware.ppu.kernels.numpy.fragments import read_art
from vconsole.hardware.ppu.kernels.numpy.placement import Warp, warp
from vconsole.hardware.ppu.line_limits import Clips
from vconsole.hardware.ppu.painter import Painter
from vconsole.hardware.ppu.passes import PlanePass
from vconsole.hardware.record.oam_entry import ENTRY
from vconsole.hardware.record.sheet import Sheet
from vconsole.hardware.record.sprite_art import quad_size

_RGB = 0xFFFFFF
_read_plane_matrix = struct.Struct("<16x9d").unpack_from


@read_only_data
class FxSprite:
    """An OAM entry with a program."""

    number: int
    program: PixelProgram
    art: ShadedArt
    box: PixelBox
    """Its quad's box on the screen."""
    untransformed: bool
    """Whether neither it nor its plane has a transform."""
    alpha: int
    transform: Matrix


class ScreenMapping(NamedTuple):
    """Where an image appears: for each screen pixel in `box`, which of its pixels shows there, if any."""

    box: PixelBox
    places: NDArray[np.integer[Any]]
    shown: NDArray[np.bool_]

    def apply(self, image: NDArray[Any]) -> NDArray[Any]:
        """The image, or a stack of them, as it lies on the screen."""
        placed: NDArray[Any] = image.reshape(*image.shape[:-2], -1).take(self.places, axis=-1)
        placed *= self.shown
        return placed


@lru_cache(maxsize=32)
def _numbered_sheet(height: int, width: int) -> Sheet:
    """Opaque pixels, each with its own place as its colour."""
    if height * width > _RGB + 1:
        raise ValueError(f"a sprite's effects spread it to {width}x{height}, which is too large; reduce them")
    places = np.arange(height * width, dtype=np.uint32).reshape(height, width)
    return sheet_of(places | np.uint32(OPAQUE_ALPHA))


def _show_sheet(entry: np.void, source: int, box: PixelBox) -> None:
    """Make an entry show a whole sheet, unturned, over `box` of its old quad."""
    height, width = box.shape
    entry["source"] = source
    entry["tile"] = entry["flip_x"] = entry["flip_y"] = entry["turn"] = 0
    entry["width"] = width + 7 & ~7
    entry["height"] = height + 7 & ~7
    if box.left or box.top:
        entry["pivot"] -= (box.left, box.top)
        entry["origin"] -= (box.left, box.top)


class FxPlane:
    """A plane's sprites with programs, back to front, on lines over which their palettes do not change."""

    def __init__(
        self,
        painter: Painter,
        cache: ShadingCache,
        band: Band,
        draw_pass: PlanePass,
        entries: list[FxEntry],
    ) -> None:
        self._painter = painter
        self._cache = cache
        self.band = band
        self.draw_pass = draw_pass
        self._placement = bytes(painter.placement(band, draw_pass))
        self.matrix: Matrix = _read_plane_matrix(self._placement)
        self.area = PixelBox(0, band.first, painter.profile.width, band.end)
        self._clips = self._clips_with_overhang()
        self.sprites = list(self._find_sprites(entries))

    def _clips_with_overhang(self) -> Clips | None:
        """A sprite that lost a whole line also loses what it would have drawn to the left of its quad."""
        sprites = self.band.sprites
        return None if sprites.clips is None else sprites.clips * (sprites.clips > sprites.boxes[:, :1])

    def _find_sprites(self, entries: list[FxEntry]) -> Iterator[FxSprite]:
        boxes = self.band.sprites.boxes
        plane_untransformed = self.matrix == IDENTITY_MATRIX
        # Sprites with the same slot, palette and art share one shading.
        shaded: dict[tuple[int, ArtFields], ShadedArt] = {}
        for number, slot, alpha, fields, transform in entries:
            program = program_in(self.band.latch.fx, slot)
            if program is None or not alpha or fields.width * fields.height > MAX_SPRITE_PIXELS:
                continue
            box = PixelBox._make(boxes[number].tolist())
            untransformed = plane_untransformed and transform == IDENTITY_MATRIX
            # A transform can make an overhang any size, so such a sprite is never culled.
            can_cull = untransformed or not program.overhang
            if box.is_empty or (can_cull and not box.comes_within(program.overhang, self.area)):
                continue
            art = shaded.get((slot, fields))
            if art is None:
                art = shaded[slot, fields] = self._shade(number, fields, program)
            yield FxSprite(number, program, art, box, untransformed, alpha, transform)

    def _shade(self, number: int, fields: ArtFields, program: PixelProgram) -> ShadedArt:
        latch = self.band.latch
        style = self.draw_pass.style
        paint = self._painter.paint(self.band)
        colors = paint.palette_on(self.band.first, style.palette_of(fields.palette))

        def read() -> Image:
            entry = latch.entries[number]
            width, height = quad_size(entry)
            v, u = np.indices((height, width))
            values, solid = read_art(entry, u, v, paint.tiles, latch.sheets, style.tile_order)
            art: Image = (colors.take(values) if values.dtype == np.uint8 else values) * solid
            return art

        memory = latch.sheet(fields.source) if fields.source else latch.vram
        return self._cache.shade(ArtKey(memory, colors.tobytes(), fields), program, read)

    def draw(self, image: Image, priorities: PriorityBuffer | None, isolated: bool) -> None:
        """Draw the whole plane in one call, as priority needs, with shaded pixels in place of the art."""
        band = self.band
        draw_pass = self.draw_pass.unblended() if isolated else self.draw_pass
        changed = [
            sprite
            for sprite in self.sprites
            if sprite.program.is_lens or sprite.art.shaded.pixels is not sprite.art.art
        ]
        if not changed:
            self._painter.draw(image, priorities, band, draw_pass)
            return
        entries = np.frombuffer(bytearray(band.latch.oam), ENTRY)
        sheets = [*(band.latch.sheets or [None])]
        sources: dict[ShadedArt, int] = {}
        for sprite in changed:
            entry = entries[sprite.number]
            if sprite.program.is_lens:
                entry["enabled"] = 0
                continue
            if sprite.art not in sources:
                sources[sprite.art] = len(sheets)
                sheets.append(sprite.art.sheet)
            _show_sheet(entry, sources[sprite.art], sprite.art.shaded.box)
        kernels.active.draw_sprites(
            image,
            priorities,
            band.first,
            band.end,
            self._painter.paint(band),
            entries.tobytes(),
            tuple(sheets),
            self._placement,
            self._clips,
            draw_pass.style,
        )

    def is_plain(self, sprite: FxSprite) -> bool:
        """Whether a sprite lands whole, pixel for pixel: it has no transform and loses nothing to a limit."""
        if not sprite.untransformed:
            return False
        return self._clips is None or bool(self._clips[sprite.number].min() >= self.area.right)

    def warp_of(self, sprite: FxSprite) -> Warp | None:
        profile = self._painter.profile
        placement = np.frombuffer(self._placement, PLACEMENT)[0]
        return warp(self.band.latch.entries[sprite.number], placement, profile.width, profile.height)

    def map_to_screen(self, sprite: FxSprite, box: PixelBox) -> ScreenMapping | None:
        """Where an image over `box` of a sprite's quad appears, exactly as art would. None if nowhere."""
        if not self.is_plain(sprite):
            return self._map_by_drawing(sprite, box)
        whole = box.moved(sprite.box.left, sprite.box.top)
        seen = whole.clipped(self.area)
        if seen.is_empty:
            return None
        numbers = _numbered_sheet(*box.shape).array[seen.within(whole)]
        return ScreenMapping(seen, numbers & _RGB, numbers != 0)

    @cached_property
    def _scratch(self) -> Image:
        profile = self._painter.profile
        return np.empty((profile.height, profile.width), np.uint32)

    def _map_by_drawing(self, sprite: FxSprite, box: PixelBox) -> ScreenMapping | None:
        """The sprite kernel does the mapping: it draws an image whose pixels are numbered."""
        only = slice(sprite.number, sprite.number + 1)
        entries = np.frombuffer(bytearray(self.band.latch.entries[only].tobytes()), ENTRY)
        entry = entries[0]
        entry["alpha"] = 255
        entry["blend"] = 0
        _show_sheet(entry, 1, box)
        oam = entries.tobytes()
        seen = PixelBox._make(self.band.sprites.boxes_of(oam)[0].tolist()).clipped(self.area)
        if seen.is_empty:
            return None
        drawn = self._scratch[seen.top : seen.bottom, seen.left : seen.right]
        drawn[:] = 0
        kernels.active.draw_sprites(
            self._scratch,
            None,
            seen.top,
            seen.bottom,
            self._painter.paint(self.band),
            oam,
            (None, _numbered_sheet(*box.shape)),
            self._placement,
            None if self._clips is None else self._clips[only],
            self.draw_pass.unblended().style,
        )
        return ScreenMapping(seen, drawn & _RGB, drawn != 0)


def fx_planes(
    painter: Painter, cache: ShadingCache, band: Band, draw_pass: PlanePass, entries: list[FxEntry]
) -> list[FxPlane]:
    """One for the band, or several if the entries' palettes change on the way down."""
    palette_rows = painter.paint(band).palette_rows
    if len(palette_rows) == 1:
        return [FxPlane(painter, cache, band, draw_pass, entries)]
    palettes = list({draw_pass.style.palette_of(entry.art.palette) for entry in entries})
    changes = np.diff(palette_rows[band.lines, palettes], axis=0).any(axis=1)
    cuts = [band.first, *(np.flatnonzero(changes) + band.first + 1).tolist(), band.end]
    return [
        FxPlane(painter, cache, band.on_lines(first, end), draw_pass, entries)
        for first, end in pairwise(cuts)
    ]
