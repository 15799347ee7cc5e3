"""The sprites of a plane that name an FX slot: their art, their shading, and where they land."""

from __future__ import annotations

from collections.abc import Hashable, Iterator
from functools import cached_property, lru_cache
from itertools import pairwise
from typing import TYPE_CHECKING, Any, NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from vconsole.hardware.ppu import kernels
from vconsole.hardware.ppu.bands import Band
from vconsole.hardware.ppu.fx.box import Box
from vconsole.hardware.ppu.fx.program import MAX_SPRITE_PIXELS, PixelProgram, Shaded, program_in
from vconsole.hardware.ppu.kernels.interface import PLACEMENT, Image, PlaneStyle
from vconsole.hardware.ppu.kernels.numpy.fragments import read_art
from vconsole.hardware.ppu.kernels.numpy.placement import IDENTITY, Warp, warp
from vconsole.hardware.ppu.plan import Unit
from vconsole.hardware.record.oam_entry import ENTRY
from vconsole.hardware.record.sheet import DIRECT_COLOR, Sheet

if TYPE_CHECKING:
    from vconsole.hardware.ppu.painter import Painter
    from vconsole.hardware.ppu.renderer import Renderer

_LOOK = ("source", "palette", "width", "height", "tile", "flip_x", "flip_y", "turn")
_KEPT_BYTES = 8 << 20
_COLORS = 1 << 24


def _sheet_of(pixels: Image) -> Sheet:
    """An image as the sprite kernel reads it, padded to whole cells."""
    height, width = pixels.shape
    padded = np.zeros((height + 7 & ~7, width + 7 & ~7), np.uint32)
    padded[:height, :width] = pixels
    return Sheet(padded.tobytes(), padded.shape[1], padded.shape[0], DIRECT_COLOR)


class Look:
    """One piece of art under one program."""

    def __init__(self, art: Image, program: PixelProgram) -> None:
        self.art = art
        self.shaded = (
            Shaded(art, Box(0, 0, art.shape[1], art.shape[0])) if program.is_lens else program.shade(art)
        )
        if self.shaded.pixels.shape != self.shaded.box.shape:
            raise ValueError(
                f"{program!r} shaded pixels of shape {self.shaded.pixels.shape} for {self.shaded.box}"
            )
        self.size_bytes = (
            1000 + 3 * self.shaded.pixels.nbytes + sum(halo.light.nbytes for halo in self.shaded.halos)
        )

    @cached_property
    def sheet(self) -> Sheet:
        return _sheet_of(self.shaded.pixels)


class _Store:
    """Art and looks that were worked out for earlier frames. It only saves time."""

    def __init__(self) -> None:
        self.items: dict[Hashable, Any] = {}
        self._size_bytes = 0

    def keep(self, key: Hashable, item: Any, size_bytes: int) -> None:
        self._size_bytes += size_bytes
        if self._size_bytes > _KEPT_BYTES:
            self.items.clear()
            self._size_bytes = size_bytes
        self.items[key] = item


_stores: WeakKeyDictionary[Renderer, _Store] = WeakKeyDictionary()


class Actor(NamedTuple):
    """`box` is its quad's on the screen. It is `plain` if neither it nor its plane has a transform."""

    number: int
    program: PixelProgram
    look: Look
    box: Box
    plain: bool
    alpha: int


class Landing(NamedTuple):
    """Where an image appears: for each screen pixel in `box`, which of its pixels shows there, if any."""

    box: Box
    places: NDArray[np.integer[Any]]
    shown: NDArray[np.bool_]

    def of(self, image: NDArray[Any]) -> NDArray[Any]:
        """The image, or a stack of them, as it lies on the screen."""
        placed: NDArray[Any] = image.reshape(*image.shape[:-2], -1).take(self.places, axis=-1)
        placed *= self.shown
        return placed


@lru_cache(maxsize=32)
def _numbered_sheet(height: int, width: int) -> Sheet:
    """Opaque pixels, each with its own place as its colour."""
    if height * width > _COLORS:
        raise ValueError(f"a sprite's effects spread it to {width}x{height}, which is too large; reduce them")
    places = np.arange(height * width, dtype=np.uint32).reshape(height, width)
    return _sheet_of(places | np.uint32(0xFF000000))


def resize(entry: np.void, box: Box) -> None:
    """Make an entry cover `box` of its old quad, in whole cells, without moving anything."""
    height, width = box.shape
    entry["width"], entry["height"] = width + 7 & ~7, height + 7 & ~7
    if box.left or box.top:
        entry["pivot"] -= box[:2]
        entry["origin"] -= box[:2]


class Cast:
    """A plane's sprites with programs, back to front, on lines over which their palettes hold still."""

    def __init__(self, painter: Painter, band: Band, unit: Unit, numbers: NDArray[np.intp]) -> None:
        assert isinstance(unit.style, PlaneStyle)
        self.painter, self.band, self.unit, self.style = painter, band, unit, unit.style
        self.entries = band.latch.entries
        self.plane = np.frombuffer(painter.placement(band, unit), PLACEMENT)[0]
        self.lines = Box(0, band.first, painter.profile.width, band.last)
        self.clips = self._clips()
        self.actors = list(self._actors(numbers[::-1])) if len(numbers) else []

    def _clips(self) -> NDArray[np.int32] | None:
        clips = self.painter.clips(self.band)
        # A sprite that lost a whole line also loses what it would have drawn to the left of its quad.
        return None if clips is None else clips * (clips > self.painter.boxes(self.band)[:, :1])

    def _actors(self, numbers: NDArray[np.intp]) -> Iterator[Actor]:
        chosen, programs = self.entries.take(numbers), self.band.latch.fx
        plain = (chosen["transform"] == IDENTITY).all(axis=1) & (self.plane["matrix"] == IDENTITY).all()
        appearances = zip(*(chosen[name].tolist() for name in _LOOK), strict=True)
        boxes = map(Box._make, self.painter.boxes(self.band)[numbers].tolist())
        columns = (column.tolist() for column in (numbers, chosen["effect"], plain, chosen["alpha"]))
        looks: dict[Hashable, Look] = {}
        _, first, width, last = self.lines
        for appearance, box, number, slot, is_plain, alpha in zip(appearances, boxes, *columns, strict=True):
            program = program_in(programs, slot)
            if (
                program is None
                or box.is_empty
                or not alpha
                or appearance[2] * appearance[3] > MAX_SPRITE_PIXELS
            ):
                continue
            reach = program.overhang  # in the quad's pixels, which a transform may make any size
            near = -reach < box.right and box.left < width + reach
            if not (near and first - reach < box.bottom and box.top < last + reach) and (
                is_plain or not reach
            ):
                continue
            if (look := looks.get((id(program), appearance))) is None:
                look = looks[id(program), appearance] = self._look(number, appearance, program)
            yield Actor(number, program, look, box, is_plain, alpha)

    def _look(self, number: int, appearance: tuple[int, ...], program: PixelProgram) -> Look:
        painter, latch, style = self.painter, self.band.latch, self.style
        source, palette, width, height, *_ = appearance
        rows = painter.palette_rows
        colors = painter.colors[
            rows[self.band.first % len(rows), style.first_palette + palette % style.palettes]
        ]
        memory = latch.vram if source == 0 else latch.sheets[source] if source < len(latch.sheets) else None
        key = (memory, colors.tobytes(), appearance[2:])
        store = _stores.get(painter.renderer) or _stores.setdefault(painter.renderer, _Store())
        if program.cacheable and (found := store.items.get((key, id(program)))):
            kept: Look = found[0]
            return kept
        if (art := store.items.get(key)) is None:
            v, u = np.indices((height & ~7, width & ~7))
            tiles = painter.paint(self.band).tiles
            values, solid = read_art(self.entries[number], u, v, tiles, latch.sheets, style.tile_order)
            art = (colors.take(values) if values.dtype == np.uint8 else values) * solid
            art.flags.writeable = False
            store.keep(key, art, 2000 + art.nbytes)
        look = Look(art, program)
        if program.cacheable:  # holding the program keeps its id from being used again
            store.keep((key, id(program)), (look, program), look.size_bytes)
        return look

    def is_cut(self, actor: Actor) -> bool:
        return self.clips is not None and bool(self.clips[actor.number].min() < self.lines.right)

    def warp_of(self, actor: Actor) -> Warp | None:
        return warp(self.entries[actor.number], self.plane, self.lines.right, self.painter.profile.height)

    @cached_property
    def _scratch(self) -> Image:
        return np.empty((self.painter.profile.height, self.lines.right), np.uint32)

    def land(self, actor: Actor, box: Box) -> Landing | None:
        """Where an image over `box` of the actor's quad appears, exactly as art would."""
        if actor.plain and not self.is_cut(actor):
            x, y = actor.box[:2]
            whole = Box(box.left + x, box.top + y, box.right + x, box.bottom + y)
            if (seen := whole.clipped(self.lines)).is_empty:
                return None
            numbers = _numbered_sheet(*box.shape).array[seen.within(whole)]
            return Landing(seen, numbers & _COLORS - 1, numbers != 0)
        painter, chosen = self.painter, slice(actor.number, actor.number + 1)
        entries = np.frombuffer(bytearray(self.entries[chosen].tobytes()), ENTRY)
        entry, around = entries[0], actor.box
        entry["source"], entry["alpha"] = 1, 255
        entry["tile"] = entry["flip_x"] = entry["flip_y"] = entry["turn"] = entry["blend"] = 0
        if box != (0, 0, *actor.look.art.shape[::-1]):
            resize(entry, box)
            around = Box._make(
                painter.renderer.boxes(entries.tobytes(), self.band.registers, self.band.plan)[0].tolist()
            )
        if (seen := around.clipped(self.lines)).is_empty:
            return None
        drawn = self._scratch[seen.top : seen.bottom, seen.left : seen.right]
        drawn[:] = 0  # The sprite kernel does the mapping: it draws an image whose pixels are numbered.
        kernels.active.draw_sprites(
            self._scratch,
            None,
            seen.top,
            seen.bottom,
            painter.paint(self.band),
            entries.tobytes(),
            (None, _numbered_sheet(*box.shape)),
            painter.placement(self.band, self.unit),
            None if self.clips is None else self.clips[chosen],
            self.style._replace(alpha=255),
        )
        return Landing(seen, drawn & _COLORS - 1, drawn != 0)


def casts_of(painter: Painter, band: Band, unit: Unit) -> list[Cast]:
    """One cast for the band, or several if its palettes change on the way down; none without FX."""
    style, entries = unit.style, band.latch.entries
    assert isinstance(style, PlaneStyle)
    numbers = np.flatnonzero((entries["effect"] != 0) & (entries["plane"] == style.number))
    if not len(numbers):
        return []
    if len(painter.palette_rows) == 1:
        return [Cast(painter, band, unit, numbers)]
    used = style.first_palette + np.unique(entries["palette"][numbers]).astype(int) % style.palettes
    changes = np.diff(painter.palette_rows[band.first : band.last, used], axis=0).any(axis=1)
    cuts = [band.first, *(np.flatnonzero(changes) + band.first + 1).tolist(), band.last]
    return [
        Cast(painter, band._replace(first=first, last=last), unit, numbers) for first, last in pairwise(cuts)
    ]
