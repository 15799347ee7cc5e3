"""Where the frames of a picture are in its file, and where they go in its atlas."""

from __future__ import annotations

import math
import operator
from typing import NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from bios.assets.colors import Codes, to_codes
from bios.assets.fit_errors import ArtLocation
from bios.assets.tiling import join_grid, pad_grid, split_grid
from bios.files.images.picture import Picture
from bios.files.limits import MAX_TOTAL_PIXELS, check_limit
from bios.files.reading import AssetError
from bios.geometry.primitives import FrameSize, IntRect, round_up
from vconsole.hardware.api import Profile

_Item = TypeVar("_Item", bound=np.generic)

# The frames of an animated file start a new row of the atlas at this width.
_ATLAS_WIDTH = 1024


class FramePosition(NamedTuple):
    """A place in the grid of frames. A *page* is one of the pictures of an animated file."""

    page: int
    row: int
    column: int


class FrameLayout:
    """Each frame of `frame_size` gets a *slot* in the atlas, whose `slot_size` is a multiple of 8.

    A plain sheet on the 8 px grid keeps its shape, so that tile numbers can be counted off in an editor. Any
    other is packed anew, without its margins and spacing.
    """

    def __init__(
        self, picture: Picture, frame_size: tuple[int, int] | None = None, margin: int = 0, spacing: int = 0
    ) -> None:
        self.picture = picture
        self._margin = margin
        self._spacing = spacing
        self.frame_size = _checked_frame_size(frame_size, margin, spacing) or picture.size
        if picture.sizes and frame_size is not None:
            raise AssetError(picture.path, "it lists its own frames", "leave out frame_size")
        frame_width, frame_height = self.frame_size
        self.slot_size = round_up(frame_width), round_up(frame_height)
        is_plain = self.slot_size == self.frame_size and not margin and not spacing
        width, height = picture.size
        if is_plain:
            width, height = round_up(width), round_up(height)
        self.columns = max(0, (width - margin + spacing) // (frame_width + spacing))
        self.rows = max(0, (height - margin + spacing) // (frame_height + spacing))
        if not self.columns or not self.rows:
            size = f"{picture.size[0]}x{picture.size[1]}"
            cause = f"it is {size}, too small for a frame of {frame_width}x{frame_height}"
            raise AssetError(picture.path, cause, "check frame_size and margin")
        grid = np.ndindex(len(picture.frames), self.rows, self.columns)
        self.frames = [FramePosition(*position) for position in grid]
        self._atlas_columns = self.columns
        self._atlas_crop: tuple[int, int] | None = None
        if len(picture.frames) > 1:
            self._atlas_columns = min(len(self.frames), max(1, _ATLAS_WIDTH // self.slot_size[0]))
        elif is_plain:
            # Pieces of frames at the edges get slots too, though they are not listed as frames.
            self.columns = math.ceil(width / frame_width)
            self.rows = math.ceil(height / frame_height)
            self._atlas_columns = self.columns
            self._atlas_crop = width, height
        padded_pixels = len(self.frames) * self.slot_size[0] * self.slot_size[1]
        check_limit(picture.path, padded_pixels, MAX_TOTAL_PIXELS, "pixels once padded", "use larger frames")

    def corner_in_file(self, frame: FramePosition) -> tuple[int, int]:
        """The (x, y) of a frame's top-left pixel on its page."""
        width, height = self.frame_size
        x = self._margin + frame.column * (width + self._spacing)
        y = self._margin + frame.row * (height + self._spacing)
        return x, y

    def size_of(self, frame: FramePosition) -> FrameSize:
        """A frame's own size, which is `frame_size` unless the file gives each page one."""
        return FrameSize(*(self.picture.sizes[frame.page] if self.picture.sizes else self.frame_size))

    def moved_rect(self, frame: FramePosition) -> IntRect | None:
        """A frame's rectangle in a sheet that is packed anew. For any other picture this is None."""
        if len(self.picture.frames) > 1 or self._atlas_crop:
            return None
        return IntRect(*self.corner_in_file(frame), *self.frame_size)

    def corner_in_atlas(self, frame: FramePosition) -> tuple[int, int]:
        """The (column, row) of a frame's top-left tile in the atlas."""
        slot = (frame.page * self.rows + frame.row) * self.columns + frame.column
        row, column = divmod(slot, self._atlas_columns)
        width, height = self.slot_size
        return column * width // 8, row * height // 8

    def slots(self, pages: list[NDArray[_Item]], padding: int) -> NDArray[_Item]:
        """Cut pages into frames, and pad each to its slot. The result is [slot, y, x]."""
        width, height = self.frame_size
        pitch_x, pitch_y = width + self._spacing, height + self._spacing
        grid = np.full((len(pages), self.rows * pitch_y, self.columns * pitch_x), padding, pages[0].dtype)
        for page, pixels in zip(grid, pages, strict=True):
            inside = pixels[self._margin :, self._margin :][: page.shape[0], : page.shape[1]]
            page[: inside.shape[0], : inside.shape[1]] = inside
        frames = split_grid(grid, pitch_x, pitch_y)[..., :height, :width].reshape(-1, height, width)
        for frame, (own_width, own_height) in zip(frames, self.picture.sizes, strict=False):
            frame[own_height:] = padding
            frame[:, own_width:] = padding
        return pad_grid(frames, 8, padding)

    def color_slots(self, profile: Profile, padding: int) -> Codes:
        """The slots of the picture itself, in the profile's colours."""
        return self.slots([to_codes(page, profile) for page in self.picture.frames], padding)

    def assemble(self, slots: NDArray[_Item], padding: int, scale: int = 1) -> NDArray[_Item]:
        """Lay slots out as the atlas. With a `scale` of 8 they hold a value for each tile."""
        if empty_slots := -len(slots) % self._atlas_columns:
            slots = np.pad(slots, ((0, empty_slots), (0, 0), (0, 0)), constant_values=padding)
        atlas: NDArray[_Item] = join_grid(slots.reshape(1, -1, self._atlas_columns, *slots.shape[1:]))[0]
        if self._atlas_crop is None:
            return atlas
        width, height = self._atlas_crop
        return atlas[: height // scale, : width // scale]

    def block_grid(self, width: int, height: int) -> tuple[int, int]:
        """The columns and rows of blocks of a size that it takes to cover a slot."""
        return math.ceil(self.slot_size[0] / width), math.ceil(self.slot_size[1] / height)

    def locate(self, block: int, width: int, height: int) -> ArtLocation:
        """Where a block is in the file. Blocks of this size are numbered slot by slot, in reading order."""
        block_columns, block_rows = self.block_grid(width, height)
        slot, within_slot = divmod(block, block_columns * block_rows)
        page, within_page = divmod(slot, self.rows * self.columns)
        x, y = self.corner_in_file(FramePosition(page, *divmod(within_page, self.columns)))
        x += within_slot % block_columns * width
        y += within_slot // block_columns * height
        if (width, height) == (8, 8):
            tiles_per_row = round_up(self.picture.size[0]) // 8
            name = f"tile {y // 8 * tiles_per_row + x // 8}"
        else:
            name = f"the {width}x{height} block"
        if len(self.picture.frames) > 1:
            name += f" of frame {page}"
        return ArtLocation(x, y, width, height, name, page)


def _checked_frame_size(
    frame_size: tuple[int, int] | None, margin: int, spacing: int
) -> tuple[int, int] | None:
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
