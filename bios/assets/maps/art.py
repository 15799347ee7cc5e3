"""The uploaded art of a level: the `TileCell` that each cell of each motif shows now."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

import numpy as np

from bios.assets import fitting
from bios.assets.colors import HOLE, PADDING, Codes, color_sets, to_rgba
from bios.assets.fitting import Fit, Spot, TileSharer, cut, join
from bios.assets.maps.palettes import to_units
from bios.assets.maps.planes import Motifs, State, frame_at
from bios.assets.maps.stamps import Clock
from bios.assets.packing import Colors, pack
from bios.assets.reduction import nearest_colors
from bios.assets.tiled.reader import TiledMap
from bios.files.images.picture import Pixels
from bios.scene.atlas import TransparentIndices
from bios.scene.layers import TileCell
from bios.scene.palette import Palette

if TYPE_CHECKING:
    from bios.video.video import Video

_ATLAS_COLUMNS, _ATLAS_TILES = 64, 2**16
_UNUSED = (0, 0, 0, 255)


class MapArt:
    """`tileset[motif * cells + cell]` is for `TileLayer(tileset=...)`, with `cells` cells to a square."""

    def __init__(
        self, video: Video, tiled: TiledMap, motifs: Motifs, units: Codes, fit: Fit, lossy: bool
    ) -> None:
        self._video, self._path, self._motifs, self._lossy = video, tiled.path, motifs, lossy
        self._profile = video.console.profile
        self.cells = (motifs.side // 8) ** 2
        self.tileset: list[TileCell | None] = []
        self.palettes: list[Palette] = []
        self._units = list(units)
        self._reset(fit)

    def _reset(self, fit: Fit) -> None:
        self._colors: list[list[int]] = []
        self._pictures: list[list[TileCell | None]] = []
        self._animated: dict[tuple[Clock, ...], list[tuple[int, dict[State, int]]]] = {}
        self._states: dict[tuple[Clock, ...], State] = {}
        self.tileset.clear()
        self.palettes.clear()
        self._upload(fit)

    def animate(self, milliseconds: int) -> None:
        for clocks, members in self._animated.items():
            state = tuple(frame_at(clock, milliseconds) for clock in clocks)
            if self._states.get(clocks) != state:
                self._states[clocks] = state
                for start, pictures in members:
                    self.tileset[start : start + self.cells] = self._pictures[pictures[state]]

    def catch_up(self, spot: Spot) -> None:
        """Fit and upload the motifs made since the last call, or raise and forget them."""
        motifs, size, limit = self._motifs, self._profile.palette_size, self._profile.tile_palettes
        if len(motifs.pictures) == len(self._units):
            self._list_motifs()
            return
        units = to_units(motifs.pictures[len(self._units) :], self._profile)
        palettes, choices = [list(colors) for colors in self._colors], []
        for unit, colors in zip(units, color_sets(units), strict=True):
            choice = _with_room(palettes, colors, size)
            stuck = choice is None and (len(colors) > size or len(palettes) >= limit)
            if stuck and self._lossy and (nearest := nearest_colors(unit, palettes)):
                choice, unit[...] = nearest
                colors = Colors()
            if choice is None and len(colors) > size:
                motifs.forget_after(len(self.tileset) // self.cells, len(self._units))
                raise fitting.too_many_colors(self._path, self._profile, colors, [spot])
            if choice is None:
                choice = len(palettes)
                palettes.append([])
            palettes[choice] += sorted(colors - set(palettes[choice]))
            choices.append(choice)
        self._units += list(units)
        if len(self._colors) <= limit < len(palettes):
            # The split that suited the map as it was loaded has no room; another may have.
            sets = color_sets(np.stack(self._units))
            if len((packing := pack(sets, size, limit)).palettes) <= limit:
                self._reset(fitting.assign(sets, packing, size))
                return
        self._upload(Fit(palettes, np.array(choices, np.intp)))

    def _upload(self, fit: Fit) -> None:
        """`fit` is for the units not yet uploaded. Its palettes begin as those before it did."""
        for number, codes in enumerate(fit.palettes):
            if number == len(self.palettes):
                # At full length, so that a tile set in play can add its colours under the same handle.
                spare = [_UNUSED] * (self._profile.palette_size - len(codes))
                name = f"{self._path.name} #{number}"
                self.palettes.append(self._video.upload_palette([*map(to_rgba, codes), *spare], name=name))
            elif (known := len(self._colors[number])) < len(codes):
                colors = list(self.palettes[number].colors)
                colors[known : len(codes)] = map(to_rgba, codes[known:])
                self._video.update_palette(self.palettes[number], colors)
        self._colors = fit.palettes

        units = np.stack(self._units[len(self._pictures) :])
        tiles = cut(fit.indices(units, 0), 8, 8).reshape(-1, 8, 8)
        drawn = (cut(units, 8, 8) > PADDING).any(axis=(3, 4)).ravel()
        choices = fit.choices.repeat(self.cells)
        holed = np.array([codes[0] == HOLE for codes in fit.palettes])[choices]
        cells: list[TileCell | None] = [None] * len(tiles)
        for transparent, members in ([0], drawn & holed), ([], drawn & ~holed):
            numbers = np.flatnonzero(members).tolist()
            for start in range(0, len(numbers), _ATLAS_TILES):
                batch = numbers[start : start + _ATLAS_TILES]
                sharer, shared = TileSharer(), []
                kept: list[Pixels] = []
                for number in batch:
                    shared.append(sharer.share(tiles[number], len(kept)))
                    if shared[-1][0] == len(kept):
                        kept.append(tiles[number])
                columns = min(len(kept), _ATLAS_COLUMNS)
                sheet = np.zeros((math.ceil(len(kept) / columns) * columns, 8, 8), np.uint8)
                sheet[: len(kept)] = kept
                indices = join(sheet.reshape(1, -1, columns, 8, 8))[0]
                holes = TransparentIndices.of(transparent)
                atlas = self._video.upload_atlas(indices, holes, name=self._path.name)
                for number, (tile, flip_x, flip_y) in zip(batch, shared, strict=True):
                    cells[number] = TileCell(tile, atlas, self.palettes[choices[number]], flip_x, flip_y)
        self._pictures += [cells[start : start + self.cells] for start in range(0, len(cells), self.cells)]
        self._list_motifs()

    def _list_motifs(self) -> None:
        for clocks, pictures in self._motifs.all[len(self.tileset) // self.cells :]:
            if clocks:
                self._animated.setdefault(clocks, []).append((len(self.tileset), dict(pictures)))
                self._states.pop(clocks, None)
            self.tileset += self._pictures[pictures[0][1]]


def _with_room(palettes: list[list[int]], colors: Colors, size: int) -> int | None:
    """The palette that has to grow least to hold `colors`, if any can."""
    options = [(len(colors.difference(palette)), number) for number, palette in enumerate(palettes)]
    return next((number for added, number in sorted(options) if len(palettes[number]) + added <= size), None)
