"""The uploaded art of a level: the `TileCell` that each cell of each metatile shows now."""

from __future__ import annotations

import math
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from bios.assets.colors import HOLE, PADDING, ColorSet, color_sets, to_rgba
from bios.assets.fit_errors import ArtLocation, too_many_colors
from bios.assets.fitting import PaletteFit, assign_palettes
from bios.assets.maps.layer_tiles import Timeline
from bios.assets.maps.metatiles import AnimationState, MetatileTable, state_at
from bios.assets.maps.palettes import FittedMap, to_blocks
from bios.assets.packing import pack
from bios.assets.reduction import nearest_palette
from bios.assets.tiling import SharedTile, TileDeduplicator, join_grid, split_grid
from bios.assets.upload import UploadTarget
from bios.files.images.picture import Pixels
from bios.scene.atlas import Atlas, TransparentIndices
from bios.scene.layers import TileCell
from bios.scene.palette import Palette

_ATLAS_COLUMNS = 64
_MAX_ATLAS_TILES = 2**16
_SPARE_COLOR = (0, 0, 0, 255)


@dataclass
class _AnimatedGroup:
    """The metatiles that have the same timelines, and so change together."""

    # For the place in the tileset where each one's cells start, its picture in each state.
    pictures: dict[int, dict[AnimationState, int]] = field(default_factory=dict)
    shown: AnimationState | None = None


class MapArt:
    """`tileset` is for `TileLayer(tileset=...)`. It lists the cells of each metatile in turn."""

    def __init__(
        self, video: UploadTarget, path: Path, table: MetatileTable, fitted: FittedMap, lossy: bool
    ) -> None:
        self._video = video
        self._profile = video.console.profile
        self._path = path
        self._table = table
        self._lossy = lossy
        self._cells_per_block = (table.side // 8) ** 2
        self._blocks = list(fitted.blocks)
        self.tileset: list[TileCell | None] = []
        self.palettes: list[Palette] = []
        self._upload_anew(fitted.fit)

    def animate(self, milliseconds: int) -> None:
        """Show each animated metatile as it is at this time."""
        for timelines, group in self._animated.items():
            state = state_at(timelines, milliseconds)
            if state != group.shown:
                group.shown = state
                for start, pictures in group.pictures.items():
                    self.tileset[start : start + self._cells_per_block] = self._picture_cells[pictures[state]]

    def upload_new_metatiles(self, location: ArtLocation) -> None:
        """Fit and upload the metatiles that were added since the last call.

        If they cannot fit, they are taken out of the table again, and the error names `location`.
        """
        if len(self._table.pictures) == len(self._blocks):
            self._extend_tileset()
            return
        palette_size = self._profile.palette_size
        limit = self._profile.tile_palettes
        blocks = to_blocks(self._table.pictures[len(self._blocks) :], self._profile)
        palettes = [list(codes) for codes in self._palette_codes]
        choices = []
        for block, colors in zip(blocks, color_sets(blocks), strict=True):
            choice = _palette_with_room(palettes, colors, palette_size)
            cannot_fit = choice is None and (len(colors) > palette_size or len(palettes) >= limit)
            if cannot_fit and self._lossy and (nearest := nearest_palette(block, palettes)):
                choice, recolored = nearest
                block[...] = recolored
                choices.append(choice)
                continue
            if len(colors) > palette_size:
                self._table.truncate(len(self.tileset) // self._cells_per_block, len(self._blocks))
                raise too_many_colors(self._path, self._profile, colors, [location])
            if choice is None:
                choice = len(palettes)
                palettes.append([])
            palettes[choice] += sorted(colors - set(palettes[choice]))
            choices.append(choice)
        self._blocks += list(blocks)
        if len(self._palette_codes) <= limit < len(palettes):
            # The palettes that suited the map as it was loaded have no room, but a new packing may have.
            sets = color_sets(np.stack(self._blocks))
            packing = pack(sets, palette_size, limit)
            if len(packing.palettes) <= limit:
                self._upload_anew(assign_palettes(sets, packing, palette_size))
                return
        self._upload(PaletteFit(palettes, np.array(choices, np.intp)))

    def _upload_anew(self, fit: PaletteFit) -> None:
        """Start again with new palettes and atlases. `fit` is for all the blocks."""
        self._palette_codes: list[list[int]] = []
        self._picture_cells: list[list[TileCell | None]] = []
        self._animated: dict[tuple[Timeline, ...], _AnimatedGroup] = {}
        self.tileset.clear()
        self.palettes.clear()
        self._upload(fit)

    def _upload(self, fit: PaletteFit) -> None:
        """Upload the blocks that `fit` is for, which are those that have no cells yet."""
        self._upload_palettes(fit.palettes)
        blocks = np.stack(self._blocks[len(self._picture_cells) :])
        tiles = split_grid(fit.indices(blocks, 0), 8, 8).reshape(-1, 8, 8)
        is_drawn = (split_grid(blocks, 8, 8) > PADDING).any(axis=(3, 4)).ravel()
        choices = fit.choices.repeat(self._cells_per_block)
        has_hole = np.array([codes[0] == HOLE for codes in fit.palettes])[choices]
        cells: list[TileCell | None] = [None] * len(tiles)
        # Transparency belongs to an atlas, so tiles whose index 0 is a colour need an atlas of their own.
        for holes, members in ([0], is_drawn & has_hole), ([], is_drawn & ~has_hole):
            numbers = np.flatnonzero(members).tolist()
            for start in range(0, len(numbers), _MAX_ATLAS_TILES):
                batch = numbers[start : start + _MAX_ATLAS_TILES]
                atlas, shared = self._upload_atlas(tiles[batch], TransparentIndices.of(holes))
                for number, (tile, flip_x, flip_y) in zip(batch, shared, strict=True):
                    cells[number] = TileCell(tile, atlas, self.palettes[choices[number]], flip_x, flip_y)
        for start in range(0, len(cells), self._cells_per_block):
            self._picture_cells.append(cells[start : start + self._cells_per_block])
        self._extend_tileset()

    def _upload_palettes(self, palette_codes: list[list[int]]) -> None:
        """Upload new palettes, and the colours that were added to the end of old ones."""
        for number, codes in enumerate(palette_codes):
            colors = [to_rgba(code) for code in codes]
            if number == len(self.palettes):
                # A palette cannot grow, so it gets its full length now, in case `set_tile` adds colours.
                colors += [_SPARE_COLOR] * (self._profile.palette_size - len(codes))
                self.palettes.append(self._video.upload_palette(colors, name=f"{self._path.name} #{number}"))
            elif (known := len(self._palette_codes[number])) < len(codes):
                # The game may have changed the old colours, so those stay as they are.
                current = list(self.palettes[number].colors)
                current[known : len(codes)] = colors[known:]
                self._video.update_palette(self.palettes[number], current)
        self._palette_codes = palette_codes

    def _upload_atlas(self, tiles: Pixels, holes: TransparentIndices) -> tuple[Atlas, list[SharedTile]]:
        """An atlas of the different tiles among these, and where each of them is in it."""
        seen = TileDeduplicator()
        distinct: list[Pixels] = []
        shared = []
        for tile in tiles:
            shared.append(seen.share(tile, len(distinct)))
            if shared[-1].number == len(distinct):
                distinct.append(tile)
        columns = min(len(distinct), _ATLAS_COLUMNS)
        grid = np.zeros((math.ceil(len(distinct) / columns) * columns, 8, 8), np.uint8)
        grid[: len(distinct)] = distinct
        indices = join_grid(grid.reshape(1, -1, columns, 8, 8))[0]
        return self._video.upload_atlas(indices, holes, name=self._path.name), shared

    def _extend_tileset(self) -> None:
        """Append the cells of the metatiles that the tileset does not list yet."""
        for metatile in self._table.metatiles[len(self.tileset) // self._cells_per_block :]:
            if metatile.timelines:
                group = self._animated.setdefault(metatile.timelines, _AnimatedGroup())
                group.pictures[len(self.tileset)] = dict(zip(metatile.states, metatile.pictures, strict=True))
                group.shown = None  # The next `animate` must bring the new member into step.
            self.tileset += self._picture_cells[metatile.pictures[0]]


def _palette_with_room(palettes: list[list[int]], colors: ColorSet, palette_size: int) -> int | None:
    """The palette that has to grow least to hold `colors`, if any can."""
    added = [len(colors.difference(palette)) for palette in palettes]
    with_room = [n for n, palette in enumerate(palettes) if len(palette) + added[n] <= palette_size]
    return min(with_room, key=added.__getitem__, default=None)
