"""Cut a picture into frames and fit them to a profile. Nothing here touches a console."""

from __future__ import annotations

import operator
from dataclasses import dataclass
from typing import TYPE_CHECKING, TypeVar

import numpy as np
from numpy.typing import NDArray

from bios.assets import fitting
from bios.assets.colors import HOLE, PADDING, Codes, color_sets, to_codes, to_rgba
from bios.assets.fitting import Fit, FitError, Numbers, Spot, cut, join
from bios.assets.packing import pack
from bios.assets.reduction import reduce_colors
from bios.files.images.picture import Picture, Pixels
from bios.files.limits import MAX_TOTAL_PIXELS, check_limit
from bios.files.reading import AssetError
from bios.geometry.primitives import round_up

if TYPE_CHECKING:
    from vconsole.hardware.api import Profile

_Item = TypeVar("_Item", bound=np.generic)
_ATLAS_WIDTH = 1024  # where the frames of an animation file start a new row


class Layout:
    """Where the frames are in a picture, and where they go in the atlas.

    A plain sheet on the 8 px grid keeps its shape, so tile numbers can be counted off in an editor. Any other
    is packed anew: margins and spacing go, and each frame is padded to the grid.
    """

    def __init__(
        self, picture: Picture, frame_size: tuple[int, int] | None = None, margin: int = 0, spacing: int = 0
    ) -> None:
        self.picture, self.margin, self.spacing = picture, margin, spacing
        width, height = picture.size
        self.frame_size = across, down = _checked(frame_size, margin, spacing) or picture.size
        self.size = round_up(across), round_up(down)
        plain = self.size == self.frame_size and not margin and not spacing
        if plain:
            width, height = round_up(width), round_up(height)
        self.columns = max(0, (width - margin + spacing) // (across + spacing))
        self.rows = max(0, (height - margin + spacing) // (down + spacing))
        if not self.columns * self.rows:
            cause = f"it is {picture.size[0]}x{picture.size[1]}, too small for a frame of {across}x{down}"
            raise AssetError(picture.path, cause, "check frame_size and margin")
        # (page, row, column) of each frame; a page is a frame of the file.
        self.frames = list(np.ndindex(len(picture.frames), self.rows, self.columns))
        self.atlas_columns = self.columns
        self.crop: tuple[int | None, int | None] = (None, None)
        if len(picture.frames) > 1:
            self.atlas_columns = min(len(self.frames), max(1, _ATLAS_WIDTH // self.size[0]))
        elif plain:
            # Pieces of frames at the edges stay in the atlas, though they are not listed as frames.
            self.columns, self.rows, self.crop = -(-width // across), -(-height // down), (width, height)
            self.atlas_columns = self.columns
        padded = len(self.frames) * self.size[0] * self.size[1]
        check_limit(picture.path, padded, MAX_TOTAL_PIXELS, "pixels once padded", "use larger frames")

    def slot(self, page: int, row: int, column: int) -> int:
        return (page * self.rows + row) * self.columns + column

    def slots(self, pages: list[NDArray[_Item]], padding: int) -> NDArray[_Item]:
        """Every frame, padded, as [slot, y, x]."""
        (across, down), step = self.frame_size, self.spacing
        grid = np.full(
            (len(pages), self.rows * (down + step), self.columns * (across + step)), padding, pages[0].dtype
        )
        for page, pixels in zip(grid, pages, strict=True):
            inside = pixels[self.margin :, self.margin :][: page.shape[0], : page.shape[1]]
            page[: inside.shape[0], : inside.shape[1]] = inside
        frames = cut(grid, across + step, down + step)[..., :down, :across].reshape(-1, down, across)
        return np.pad(frames, ((0, 0), (0, -down % 8), (0, -across % 8)), constant_values=padding)

    def assemble(self, slots: NDArray[_Item], padding: int, scale: int = 1) -> NDArray[_Item]:
        """Lay slots out as the atlas. With a `scale` of 8 they hold a value for each tile."""
        slots = np.pad(
            slots, ((0, -len(slots) % self.atlas_columns), (0, 0), (0, 0)), constant_values=padding
        )
        width, height = (limit and limit // scale for limit in self.crop)
        return join(slots.reshape(1, -1, self.atlas_columns, *slots.shape[1:]))[0, :height, :width]

    def spot(self, unit: int, width: int, height: int) -> Spot:
        across = -(-self.size[0] // width)
        slot, inner = divmod(unit, across * -(-self.size[1] // height))
        page, row, column = (
            slot // (self.rows * self.columns),
            slot // self.columns % self.rows,
            slot % self.columns,
        )
        x = self.margin + column * (self.frame_size[0] + self.spacing) + inner % across * width
        y = self.margin + row * (self.frame_size[1] + self.spacing) + inner // across * height
        tile = y // 8 * (round_up(self.picture.size[0]) // 8) + x // 8
        name = f"tile {tile}" if (width, height) == (8, 8) else f"the {width}x{height} block"
        return Spot(x, y, width, height, name + f" of frame {page}" * (len(self.picture.frames) > 1), page)


def _checked(frame_size: tuple[int, int] | None, margin: int, spacing: int) -> tuple[int, int] | None:
    if operator.index(margin) < 0 or operator.index(spacing) < 0:
        raise ValueError(f"margin and spacing cannot be negative, got {margin} and {spacing}")
    if frame_size is None:
        if margin or spacing:
            raise ValueError("margin and spacing surround frames: give frame_size too")
        return None
    try:
        width, height = map(operator.index, frame_size)
    except (TypeError, ValueError):
        raise TypeError(f"frame_size is (width, height) in whole pixels, not {frame_size!r}") from None
    if width < 1 or height < 1:
        raise ValueError(f"frame_size must be positive, not {frame_size!r}")
    return width, height


@dataclass
class Sheet:
    """An atlas ready to upload."""

    indices: Pixels
    transparent: set[int]
    palettes: list[list[tuple[int, ...]]]
    tile_palettes: Numbers  # the palette of each 8x8 tile of `indices`
    kept_indices: bool = False
    changed_pixels: int = 0  # by lossy reduction
    block_error: FitError | None = None  # why, on a profile with palette blocks, it is fit only for sprites


def fit_sheet(layout: Layout, profile: Profile, lossy: bool = False) -> Sheet:
    """One palette to a frame if that can be done, as a sprite has only one; else one to a block or a tile."""
    if kept := _keep_indices(layout, profile.palette_size):
        return kept
    # Padding can take an index beyond the palette, unless the palette may fill all 256.
    padding = PADDING if profile.palette_size < 256 else HOLE
    slots = layout.slots([to_codes(frame, profile) for frame in layout.picture.frames], padding)
    block = 8 * profile.map_format.palette_block
    errors = []
    for size in dict.fromkeys([layout.size, (block, block), (8, 8)]):
        units = _units(slots, size, padding, whole=size == layout.size)
        try:
            fit = _fit(layout, profile, units, size)
        except FitError as error:
            errors.append(error)
            continue
        sheet = _sheet(layout, profile, units, fit)
        sheet.block_error = errors[-1] if size != layout.size and size[0] < block else None
        return sheet
    if not lossy:
        raise errors[-1]
    # Frames are meant for sprites, and a whole picture for a layer unless it is small.
    if len(layout.frames) > 1 or max(layout.size) <= 32:
        return _reduced(layout, profile, slots, profile.sprite_palettes)
    return fit_layer(layout, profile, lossy)


def suits_layers(sheet: Sheet, profile: Profile) -> bool:
    """A layer has a palette for each block, and a tile that is partly padding needs a spare colour in it."""
    if sheet.block_error or sheet.kept_indices:
        return not sheet.block_error
    full = np.array([len(palette) >= profile.palette_size for palette in sheet.palettes])
    padded = cut(sheet.indices[None], 8, 8)[0] >= profile.palette_size
    return not (full[sheet.tile_palettes] & padded.any(axis=(2, 3)) & ~padded.all(axis=(2, 3))).any()


def fit_layer(layout: Layout, profile: Profile, lossy: bool = False) -> Sheet:
    """The fit for art whose own does not suit layers. Here padding counts as transparency."""
    block = 8 * profile.map_format.palette_block
    slots = layout.slots([to_codes(frame, profile) for frame in layout.picture.frames], PADDING)
    units = np.ascontiguousarray(_units(slots, (block, block), PADDING, whole=False))
    tiles = cut(units, 8, 8)
    tiles[(tiles == PADDING) & (tiles > PADDING).any(axis=(3, 4), keepdims=True)] = HOLE
    try:
        return _sheet(layout, profile, units, _fit(layout, profile, units, (block, block)))
    except FitError:
        if not lossy:
            raise
    return _reduced(layout, profile, units, profile.tile_palettes)


def _reduced(layout: Layout, profile: Profile, units: Codes, limit: int) -> Sheet:
    reduced, fit = reduce_colors(units, profile, limit)
    sheet = _sheet(layout, profile, reduced, fit)
    sheet.changed_pixels = int((reduced != units).sum())
    return sheet


def _keep_indices(layout: Layout, size: int) -> Sheet | None:
    picture = layout.picture
    if picture.indices is None or picture.colors is None:
        return None
    slots = layout.slots([page.astype(np.int16) for page in picture.indices], -1)
    used = np.flatnonzero(np.bincount(slots.ravel() + 1)[1:]).tolist()
    holes = {index for index, color in enumerate(picture.colors) if color[3] == 0}
    # A hole needs no colour, so its index may lie beyond the palette, where GIF writers tend to put it.
    if len(used) > size or any(index >= size and index not in holes for index in used):
        return None
    length = max((index for index in used if index < size), default=0) + 1
    holes = {index for index in holes if index < length or index in used}
    padding = min(holes, default=length)
    indices = layout.assemble(slots, -1)
    if (indices < 0).any():
        if padding > 255:
            return None
        holes.add(padding)
    palette = [tuple(color) for color in picture.colors[:length].tolist()]
    choices = np.zeros((indices.shape[0] // 8, indices.shape[1] // 8), np.intp)
    return Sheet(np.where(indices < 0, padding, indices).astype(np.uint8), holes, [palette], choices, True)


def _units(slots: Codes, size: tuple[int, int], padding: int, *, whole: bool) -> Codes:
    if whole:
        return slots
    width, height = size
    extra = ((0, 0), (0, -slots.shape[1] % height), (0, -slots.shape[2] % width))
    slots = np.pad(slots, extra, constant_values=padding)
    if padding == PADDING:  # An empty tile is never drawn, so it asks no hole of its block's palette.
        tiles = cut(slots, 8, 8)
        tiles[(tiles <= PADDING).all(axis=(3, 4))] = PADDING
    return cut(slots, width, height).reshape(-1, height, width)


def _fit(layout: Layout, profile: Profile, units: Codes, size: tuple[int, int]) -> Fit:
    path, sets = layout.picture.path, color_sets(units)
    if over := [unit for unit, colors in enumerate(sets) if len(colors) > profile.palette_size]:
        raise fitting.too_many_colors(
            path, profile, sets[over[0]], [layout.spot(unit, *size) for unit in over]
        )
    per_slot = -(-layout.size[0] // size[0]) * -(-layout.size[1] // size[1])
    for first in range(0, len(sets), per_slot):
        # A frame that can be one sprite stays one, whatever the other frames need.
        if len(whole := frozenset[int]().union(*sets[first : first + per_slot])) <= profile.palette_size:
            sets[first : first + per_slot] = [whole] * per_slot
    limit = max(profile.tile_palettes, profile.sprite_palettes)
    packing = pack(sets, profile.palette_size, limit)
    fit = fitting.assign(sets, packing, profile.palette_size)
    if len(fit.palettes) > limit:
        # A palette takes a slot only while it is shown, so the limit is on each frame.
        drawn = np.array([bool(colors) for colors in sets])
        for first in range(0, len(sets), per_slot):
            members = first + np.flatnonzero(drawn[first : first + per_slot])
            if (count := len(np.unique(fit.choices[members]))) > limit:
                lost = members[fitting.left_out(fit.choices[members], limit)].tolist()
                needs = fitting.needs_palettes(count, packing.proven and per_slot == len(sets))
                spots = [layout.spot(unit, *size) for unit in lost]
                raise fitting.too_many_palettes(path, profile, needs, limit, sets[lost[0]], spots)
    return fit


def _sheet(layout: Layout, profile: Profile, units: Codes, fit: Fit) -> Sheet:
    _, height, width = units.shape
    across, down = layout.size
    shape = (-1, -(-down // height), -(-across // width))
    all_have_holes = all(palette[0] == HOLE for palette in fit.palettes)
    padding = 0 if all_have_holes else min(profile.palette_size, 255)
    slots = join(fit.indices(units, padding).reshape(*shape, height, width))[:, :down, :across]
    choices = fit.choices.reshape(shape).repeat(height // 8, axis=1).repeat(width // 8, axis=2)
    indices = layout.assemble(slots, padding)
    # Where some palettes are full, the others' holes are colours with no alpha.
    unused = padding >= max(map(len, fit.palettes))
    transparent = {padding} if all_have_holes or (unused and (indices == padding).any()) else set()
    palettes: list[list[tuple[int, ...]]] = [[to_rgba(code) for code in codes] for codes in fit.palettes]
    return Sheet(
        indices, transparent, palettes, layout.assemble(choices[:, : down // 8, : across // 8], 0, 8)
    )


def share_tiles(sheet: Sheet) -> list[tuple[int, bool, bool] | None]:
    """For each tile of the atlas, the first that looks like it and its flips; None if it is empty."""
    visible = np.zeros((len(sheet.palettes), 256), bool)
    for row, palette in zip(visible, sheet.palettes, strict=True):
        row[: len(palette)] = [color[3] > 0 for color in palette]
    visible[:, list(sheet.transparent)] = False
    tiles = cut(sheet.indices[None], 8, 8).reshape(-1, 8, 8)
    drawn = np.ravel(visible[sheet.tile_palettes.reshape(-1, 1, 1), tiles].any(axis=(1, 2)))
    sharer = fitting.TileSharer()
    return [sharer.share(tile, number) if drawn[number] else None for number, tile in enumerate(tiles)]
