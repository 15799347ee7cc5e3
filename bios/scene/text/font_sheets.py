"""Cut a picture into the glyphs of a font."""

from __future__ import annotations

from pathlib import Path
from typing import NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from bios.files.images.picture import Picture, Pixels
from bios.files.reading import AssetError

MAX_COLORS = 15

_Item = TypeVar("_Item", bound=np.generic)
_Mask = NDArray[np.bool_]

# GB Studio fills the columns that a glyph does not use with magenta or green.
_MARK_COLORS = ((255, 0, 255, 255), (0, 255, 0, 255))
# Colours whose channels differ by no more than this look the same.
_NOISE = 8
# A translucent pixel is the soft edge of a stroke if it is this faint, or this near to the stroke's colour.
_EDGE_TOLERANCE = 32


class SheetGlyphs(NamedTuple):
    glyphs: dict[str, Pixels]
    colors: list[tuple[int, ...]]  # The lightest is first.
    has_width_marks: bool


def cut_sheet(picture: Picture, size: tuple[int, int], characters: str, proportional: bool) -> SheetGlyphs:
    width, height = size
    page = picture.frames[0]
    columns, rows = page.shape[1] // width, page.shape[0] // height
    marks = _width_marks(page, height)
    has_marks = bool(marks.any())
    pixels, colors = _index(picture.path, _harden_edges(_clear_paper(page, marks)))
    glyphs: dict[str, Pixels] = {}
    cell = 0
    for character in characters:
        if character == "\n":
            cell += -cell % max(columns, 1)
            continue
        if cell >= columns * rows:
            cause = f"it holds {columns * rows} cells of {width}x{height}, and none is left for {character!r}"
            raise AssetError(picture.path, cause, "pass the sheet's own `size` and `characters`")
        top, left = cell // columns * height, cell % columns * width
        glyph = pixels[top : top + height, left : left + width]
        if has_marks:
            glyph = glyph[:, ~marks[top, left : left + width]]
        elif proportional:
            glyph = trim_columns(glyph) if glyph.any() else glyph[:, : max(width // 2 - 1, 1)]
        if glyph.size:
            glyphs.setdefault(character, glyph)
        cell += 1
    space_width = max(width // 2 - 1, 1) if proportional or has_marks else width
    glyphs.setdefault(" ", np.zeros((height, space_width), np.uint8))
    return SheetGlyphs(glyphs, colors, has_marks)


def trim_columns(glyph: NDArray[_Item]) -> NDArray[_Item]:
    """A glyph that has some ink, without the empty columns on either side."""
    inked = np.flatnonzero(glyph.any(axis=0))
    return glyph[:, inked[0] : inked[-1] + 1]


def _is_near(pixels: Pixels, color: Pixels | tuple[int, ...], tolerance: int) -> _Mask:
    return np.asarray((np.abs(pixels.astype(np.int16) - np.array(color, np.int16)) <= tolerance).all(axis=-1))


def _distinct(colors: Pixels) -> tuple[Pixels, NDArray[np.intp]]:
    """The different colours in a list, and how often each comes."""
    values, counts = np.unique(np.ascontiguousarray(colors).view("<u4"), return_counts=True)
    return values.view(np.uint8).reshape(-1, 4), counts


def _width_marks(page: Pixels, cell_height: int) -> _Mask:
    """The pixels of a mark colour, if it only ever fills whole columns of cells and is not ink or paper."""
    whole_rows = len(page) // cell_height * cell_height
    for color in _MARK_COLORS:
        marks = _is_near(page, color, _NOISE)
        cells = marks[:whole_rows].reshape(-1, cell_height, page.shape[1])
        if cells.any() and (cells == cells[:, :1]).all() and len(_distinct(page[~marks])[0]) > 1:
            return marks
    return np.zeros(page.shape[:2], np.bool_)


def _clear_paper(page: Pixels, marks: _Mask) -> Pixels:
    """A copy whose background is transparent. In an opaque page, it is the edges' commonest colour."""
    cleared = page.copy()
    cleared[marks] = 0
    if (page[..., 3] < _EDGE_TOLERANCE).any():
        return cleared
    is_edge = np.ones(page.shape[:2], np.bool_)
    is_edge[1:-1, 1:-1] = False
    colors, counts = _distinct(page[is_edge & ~marks if (is_edge & ~marks).any() else ~marks])
    paper = colors[counts.argmax()]
    cleared[_is_near(page, paper, _NOISE)] = 0
    is_ink = cleared[..., 3] > 0
    if len(_distinct(page[is_ink])[0]) > MAX_COLORS:
        cleared[is_ink] = _unmix(page[is_ink], paper)
    return cleared


def _unmix(colors: Pixels, paper: Pixels) -> Pixels:
    """If all the colours are blends of the paper and one ink, turn them into that ink with an alpha."""
    offsets = colors.astype(np.float32) - paper
    farthest = (offsets**2).sum(axis=1).argmax()
    ink = offsets[farthest]
    shares = offsets @ ink / (ink @ ink)
    if np.abs(offsets - shares[:, None] * ink).max() > _NOISE:
        return colors
    unmixed = np.tile(colors[farthest], (len(colors), 1))
    unmixed[:, 3] = np.rint(shares.clip(0, 1) * 255)
    return unmixed


def _harden_edges(page: Pixels) -> Pixels:
    """Make each soft edge pixel solid or clear. A translucent colour of its own, such as a shadow, stays."""
    alpha = page[..., 3]
    strongest = int(alpha.max())
    solids, _ = _distinct(page[alpha == strongest])
    if len(solids) > MAX_COLORS:
        return page
    is_translucent = (alpha > 0) & (alpha < strongest)
    pixels = page[is_translucent]
    distances = np.array([np.abs(pixels[:, :3] - solid[:3].astype(np.int16)).max(axis=1) for solid in solids])
    is_soft = (pixels[:, 3] < _EDGE_TOLERANCE) | (distances.min(axis=0) <= _EDGE_TOLERANCE)
    if len(solids) + len(_distinct(pixels[~is_soft])[0]) > MAX_COLORS:
        is_soft[:] = True
    hardened = np.where(pixels[:, 3:] > strongest // 2, solids[distances.argmin(axis=0)], 0)
    result = page.copy()
    result[is_translucent] = np.where(is_soft[:, None], hardened, pixels)
    return result


def _index(path: Path, page: Pixels) -> tuple[Pixels, list[tuple[int, ...]]]:
    values, _ = _distinct(page[page[..., 3] > 0])
    if not values.size:
        raise AssetError(path, "it is blank", "draw the glyphs on a transparent or plain background")
    if len(values) > MAX_COLORS:
        cause = f"its glyphs have {len(values)} colours, and the limit is {MAX_COLORS}"
        raise AssetError(path, cause, "export it without anti-aliasing")
    colors = [tuple(color) for color in values.tolist()]
    colors.sort(key=lambda color: -(299 * color[0] + 587 * color[1] + 114 * color[2]))
    pixels = np.zeros(page.shape[:2], np.uint8)
    for index, color in enumerate(colors, 1):
        pixels[(page == color).all(axis=-1)] = index
    # One colour is a stencil, usually black on white, that should come out white like the system font.
    return pixels, colors if len(colors) > 1 else [(255, 255, 255, 255)]
