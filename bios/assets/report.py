"""What a picture or a map asks of a profile. This is the work behind `vconsole art`."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

import numpy as np

from bios.assets.colors import PADDING, to_codes
from bios.assets.fit_errors import ART_COMMAND_HINT, ArtLocation, FitError, profile_label
from bios.assets.frame_layout import FrameLayout
from bios.assets.map_loading import read_map
from bios.assets.maps.palettes import FittedMap, fit_map
from bios.assets.maps.planes import build_planes
from bios.assets.maps.unsupported import UndrawnParts
from bios.assets.marking import mark_map, mark_pages
from bios.assets.sheet import fit_layer, fit_sheet, share_tiles, suits_layers
from bios.assets.tiling import Numbers, SharedTile, TileDeduplicator, join_grid, split_grid
from bios.files.images.json_sheet import is_json_sheet
from bios.files.images.picture import Pixels, apply_color_key
from bios.files.images.reader import MAP_SUFFIXES, read_picture
from bios.files.reading import AssetError
from bios.geometry.primitives import IntRect
from vconsole.hardware.api import Profile, parse_color

# A single frame with a side longer than this is judged as a layer.
_LARGEST_SPRITE = 64
_MAX_CAMERA_PLACES = 20_000


@dataclass
class ArtReport:
    lines: list[str] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)  # Why the file cannot be shown.
    marked: Pixels | None = None  # An RGB picture with the places at fault outlined.

    def add_row(self, name: str, text: str) -> None:
        self.lines.append(f"  {name:<10}{text}")

    def add_fault(self, error: FitError, marked: Pixels) -> None:
        self.problems.append(str(error).replace(ART_COMMAND_HINT, ""))
        self.marked = marked


class _VramLayer(NamedTuple):
    """A layer's cells as the tiles that they take in VRAM, numbered from 1, and how the layer scrolls."""

    tiles: Numbers
    parallax: tuple[float, float] = (1, 1)
    scroll_at_origin: tuple[float, float] = (0, 0)


def examine(
    path: Path,
    profile: Profile,
    *,
    frame_size: tuple[int, int] | None = None,
    margin: int = 0,
    spacing: int = 0,
    color_key: str | None = None,
    lossy: bool = False,
    level: str | None = None,
    layers: Sequence[str] | None = None,
) -> ArtReport:
    """This never raises AssetError. The report on a file that cannot be read has a problem and no lines."""
    report = ArtReport()
    try:
        if path.suffix.lower() in MAP_SUFFIXES and not is_json_sheet(path):
            _examine_map(report, path, level, profile, lossy)
        else:
            picture = read_picture(path, layers)
            if color_key:
                apply_color_key(picture, parse_color(color_key))
            _examine_picture(report, FrameLayout(picture, frame_size, margin, spacing), profile, lossy)
    except AssetError as error:
        report.problems.append(str(error))
    return report


def _examine_picture(report: ArtReport, layout: FrameLayout, profile: Profile, lossy: bool) -> None:
    picture = layout.picture
    frames = f"{_count(len(layout.frames), 'frame')} of {_size(*layout.frame_size)}"
    report.lines.append(
        f"{picture.path.name}: {_size(*picture.size)}, {frames}, on the {profile_label(profile)}"
    )
    _add_colors_row(report, picture.frames, profile)
    is_backdrop = len(layout.frames) == 1 and max(layout.slot_size) > _LARGEST_SPRITE
    try:
        sheet = fit_sheet(layout, profile, lossy)
        if is_backdrop and not suits_layers(sheet, profile):
            sheet = fit_layer(layout, profile, lossy)
    except FitError as error:
        _add_unfitted_rows(report, picture.frames, profile)
        report.add_fault(error, mark_pages(picture.frames, error.locations))
        return
    if profile.shared_palettes:
        limits = f"{profile.tile_palettes} for tiles and sprites together"
    else:
        limits = f"{profile.tile_palettes} for tiles, {profile.sprite_palettes} for sprites"
    kept = "; the file's indices are kept" if sheet.kept_indices else ""
    report.add_row("palettes", f"{len(sheet.palettes)} of {limits}{kept}")
    grid = _vram_numbers(share_tiles(sheet), profile).reshape(sheet.tile_palettes.shape)
    tiles = int(grid.max())
    report.add_row("tiles", f"{tiles:,} of {profile.layer_tiles:,} (from {grid.size:,}, {_sharing(profile)})")
    _add_vram_row(report, tiles, profile)
    _add_lossy_row(report, sheet.changed_pixels)
    if sheet.layer_error:
        report.add_row("note", f"fit for sprites only: as a layer, {sheet.layer_error.cause}")
    elif tiles > profile.layer_tiles:
        most, screen = _busiest_screen([_VramLayer(grid)], IntRect(0, 0, *layout.slot_size), profile)
        if is_backdrop and most > profile.layer_tiles:
            fault = _too_many_tiles(picture.path, profile, most, screen)
            report.add_fault(fault, mark_pages(picture.frames, [screen]))
        else:
            note = "only the tiles that a layer has on screen take VRAM, and sprites take none"
            report.add_row("note", note)


def _examine_map(report: ArtReport, path: Path, level: str | None, profile: Profile, lossy: bool) -> None:
    data = read_map(path, level)
    size = f"{_size(data.cells.width, data.cells.height)} tiles of {_size(*data.tile_size)}"
    objects = _count(len(data.objects), "object")
    report.lines.append(f"{path.name}: {size}, {objects}, on the {profile_label(profile)}")
    if len(data.level_names) > 1:
        report.add_row("level", f"{data.name}, one of {len(data.level_names)} (choose with --level)")
    planes, table = build_planes(data, profile)
    names = ", ".join(plane.name for plane in planes)
    report.add_row("layers", f"{len(planes)} of {profile.tile_layers} ({names})")
    _add_colors_row(report, table.pictures, profile)
    try:
        fitted = fit_map(path, planes, table, profile, lossy)
    except FitError as error:
        _add_unfitted_rows(report, table.pictures, profile)
        report.add_fault(error, mark_map(data.bounds, planes, table, error.locations))
        return
    palettes = len(fitted.fit.palettes)
    excuse = "; no one screen shows more" if palettes > profile.tile_palettes else ""
    report.add_row("palettes", f"{palettes} of {profile.tile_palettes}{excuse}")
    by_picture = _vram_numbers_of_map(fitted, profile)
    by_metatile = by_picture[table.first_pictures()]
    layers = [
        _VramLayer(join_grid(by_metatile[plane.blocks][None])[0], plane.parallax, plane.scroll(0, 0))
        for plane in planes
    ]
    most, screen = _busiest_screen(layers, data.bounds, profile)
    total = f"{by_picture.max():,} in all, {_sharing(profile)}"
    report.add_row("tiles", f"{most:,} of {profile.layer_tiles:,} on the busiest screen ({total})")
    _add_vram_row(report, most, profile)
    _add_lossy_row(report, fitted.changed_pixels)
    for part in UndrawnParts(data).describe():
        report.add_row("note", f"level.view leaves out {part}")
    if most > profile.layer_tiles:
        fault = _too_many_tiles(path, profile, most, screen)
        report.add_fault(fault, mark_map(data.bounds, planes, table, [screen]))


def _vram_numbers(tiles: Sequence[SharedTile | None], profile: Profile) -> Numbers:
    """Number tiles from 1 by what they take in VRAM. Mirrors share only if the profile's maps can flip."""
    numbers: dict[object, int] = {None: 0}
    keys = [tile.number if tile and profile.map_format.flips else tile for tile in tiles]
    return np.array([numbers.setdefault(key, len(numbers)) for key in keys], np.int32)


def _vram_numbers_of_map(fitted: FittedMap, profile: Profile) -> Numbers:
    """`_vram_numbers` for the tiles of each picture of a map, as [picture, row, column]."""
    is_drawn = (split_grid(fitted.blocks, 8, 8) > PADDING).any(axis=(3, 4))
    tiles = split_grid(fitted.fit.indices(fitted.blocks, 0), 8, 8)[is_drawn]
    seen = TileDeduplicator()
    numbers = np.zeros(np.shape(is_drawn), np.int32)
    numbers[is_drawn] = _vram_numbers(
        [seen.share(tile, number) for number, tile in enumerate(tiles)], profile
    )
    return numbers


def _too_many_tiles(path: Path, profile: Profile, tiles: int, screen: ArtLocation) -> FitError:
    cause = (
        f"as a layer, {screen} shows {tiles} different tiles, "
        f"and the {profile_label(profile)} holds {profile.layer_tiles}"
    )
    return FitError(path, cause, "repeat more of its tiles, or set EXPANDED = True")


def _busiest_screen(
    layers: Sequence[_VramLayer], bounds: IntRect, profile: Profile
) -> tuple[int, ArtLocation]:
    """The most different tiles that one screen shows, and where that screen is.

    The camera is tried at every cell, or on a large map at evenly spread ones.
    """
    travel_x = max(bounds.width - profile.width, 0)
    travel_y = max(bounds.height - profile.height, 0)
    step = 8
    while (travel_x // step + 1) * (travel_y // step + 1) > _MAX_CAMERA_PLACES:
        step += 8
    highest = max((int(layer.tiles.max()) for layer in layers), default=0)

    def count_tiles(camera: tuple[int, int]) -> int:
        x, y = camera
        seen = np.zeros(highest + 1, bool)
        for tiles, parallax, scroll in layers:
            left = int(x * parallax[0] + scroll[0]) // 8
            top = int(y * parallax[1] + scroll[1]) // 8
            right = left + profile.width // 8 + 1
            bottom = top + profile.height // 8 + 1
            seen[tiles[max(top, 0) : max(bottom, 0), max(left, 0) : max(right, 0)]] = True
        return int(seen[1:].sum())

    xs = range(bounds.x, bounds.x + travel_x + 1, step)
    ys = range(bounds.y, bounds.y + travel_y + 1, step)
    camera = max(((x, y) for y in ys for x in xs), key=count_tiles)
    return count_tiles(camera), ArtLocation(*camera, profile.width, profile.height, "the screen")


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}" if number == 1 else f"{number:,} {noun}s"


def _size(width: int, height: int) -> str:
    return f"{width}x{height}"


def _sharing(profile: Profile) -> str:
    return "repeats and mirrors shared" if profile.map_format.flips else "repeats shared"


def _add_colors_row(report: ArtReport, pictures: Sequence[Pixels], profile: Profile) -> None:
    pixels = np.stack(pictures)
    colors = np.unique(pixels.view("<u4")[pixels[..., 3] > 0])
    shown = len(np.unique(to_codes(colors.view(np.uint8).reshape(-1, 4), profile)))
    text = f"{len(colors):,} ({shown:,} at the profile's depth), {profile.palette_size} to a palette"
    report.add_row("colours", text)


def _add_unfitted_rows(report: ArtReport, pictures: Sequence[Pixels], profile: Profile) -> None:
    """Without palettes there are no indices, so tiles can only be compared in colour."""
    codes = to_codes(np.stack(pictures), profile)
    _, height, width = codes.shape
    tiles = split_grid(np.pad(codes, ((0, 0), (0, -height % 8), (0, -width % 8))), 8, 8)
    count = len({tile.tobytes() for tile in tiles.reshape(-1, 64) if tile.any()})
    text = f"cannot be split into {profile.tile_palettes} of {profile.palette_size} colours"
    report.add_row("palettes", text)
    report.add_row("tiles", f"up to {count:,} of {profile.layer_tiles:,}")
    _add_vram_row(report, count, profile, prefix="up to ")


def _add_vram_row(report: ArtReport, tiles: int, profile: Profile, prefix: str = "") -> None:
    tile_bytes = 8 * (profile.palette_size - 1).bit_length()
    room = f"{profile.layer_tiles * tile_bytes:,} bytes for layer tiles ({profile.vram_bytes:,} in all)"
    report.add_row("VRAM", f"{prefix}{tiles * tile_bytes:,} of {room}")


def _add_lossy_row(report: ArtReport, changed_pixels: int) -> None:
    if changed_pixels:
        report.add_row("lossy", f"{_count(changed_pixels, 'pixel')} changed colour")
