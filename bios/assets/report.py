"""What a picture or a map asks of a profile: the work behind `vconsole art`."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from bios.assets.colors import PADDING, to_codes
from bios.assets.fitting import FitError, Numbers, Spot, TileSharer, cut, join, label
from bios.assets.maps.palettes import fit_map
from bios.assets.maps.planes import Motifs, Plane, build_planes
from bios.assets.maps.unsupported import LeftOut
from bios.assets.sheet import Layout, fit_layer, fit_sheet, share_tiles, suits_layers
from bios.assets.tiled.reader import read_map
from bios.files.images.aseprite.blend import blend
from bios.files.images.picture import Pixels, apply_color_key
from bios.files.images.reader import MAP_SUFFIXES, decode_image
from bios.files.reading import AssetError, read_bytes
from bios.geometry.primitives import IntRect
from vconsole.hardware.api import parse_color

if TYPE_CHECKING:
    from vconsole.hardware.api import Profile

_Pair = tuple[float, float]

_LARGEST_SPRITE = 64  # a single frame beyond this is judged as a layer
_MAX_MARKED_SIDE = 4096
_MAX_SCREENS = 20_000


@dataclass
class Report:
    lines: list[str] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)  # why it cannot be shown
    marked: Pixels | None = None  # RGB, with the places at fault outlined

    def row(self, name: str, text: str) -> None:
        self.lines.append(f"  {name:<10}{text}")


def examine(
    path: Path,
    profile: Profile,
    *,
    frame_size: tuple[int, int] | None = None,
    margin: int = 0,
    spacing: int = 0,
    color_key: str | None = None,
    lossy: bool = False,
) -> Report:
    """Never raises AssetError: a file that cannot be read has no `lines`, only a problem."""
    report = Report()
    try:
        if path.suffix.lower() in MAP_SUFFIXES:
            _examine_map(report, path, profile, lossy)
        else:
            picture = decode_image(path, read_bytes(path))
            if color_key:
                apply_color_key(picture, parse_color(color_key))
            _examine_picture(report, Layout(picture, frame_size, margin, spacing), profile, lossy)
    except AssetError as error:
        report.problems.append(str(error))
    return report


def _examine_picture(report: Report, layout: Layout, profile: Profile, lossy: bool) -> None:
    picture = layout.picture
    frames = "{} of {}x{}".format(_count(len(layout.frames), "frame"), *layout.frame_size)
    report.lines.append(
        "{}: {}x{}, {}, on the {}".format(picture.path.name, *picture.size, frames, label(profile))
    )
    _colors_row(report, picture.frames, profile)
    is_backdrop = len(layout.frames) == 1 and max(layout.size) > _LARGEST_SPRITE
    try:
        sheet = fit_sheet(layout, profile, lossy)
        if is_backdrop and not suits_layers(sheet, profile):
            sheet = fit_layer(layout, profile, lossy)
    except FitError as error:
        _unfitted_rows(report, picture.frames, profile)
        _fail(report, error, picture.frames)
        return
    shared = share_tiles(sheet)
    numbers: dict[object, int] = {None: 0}  # a number from 1 for each different tile in VRAM
    keys = [entry[0] if entry and profile.map_format.flips else entry for entry in shared]
    grid = np.reshape([numbers.setdefault(key, len(numbers)) for key in keys], sheet.tile_palettes.shape)
    tiles = len(numbers) - 1
    limits = f"{profile.tile_palettes} for tiles, {profile.sprite_palettes} for sprites"
    limits = f"{profile.tile_palettes} for tiles and sprites together" if profile.shared_palettes else limits
    kept = "; the file's indices are kept" * sheet.kept_indices
    report.row("palettes", f"{len(sheet.palettes)} of {limits}{kept}")
    report.row("tiles", f"{tiles:,} of {profile.layer_tiles:,} (from {len(shared):,}, {_sharing(profile)})")
    _vram_row(report, tiles, profile)
    _lossy_row(report, sheet.changed_pixels)
    if sheet.block_error:
        report.row("note", f"fit for sprites only: as a layer, {sheet.block_error.cause}")
    elif tiles > profile.layer_tiles:
        screen = _busiest_screen([(grid, (1, 1), (0, 0))], IntRect(0, 0, *layout.size), profile)
        if is_backdrop and screen[0] > profile.layer_tiles:
            _fail(report, _crowded(picture.path, profile, *screen), picture.frames)
        else:
            report.row("note", "only the tiles that a layer has on screen take VRAM, and sprites take none")


def _examine_map(report: Report, path: Path, profile: Profile, lossy: bool) -> None:
    tiled = read_map(path)
    size = "{}x{} tiles of {}x{}".format(*tiled.cells[2:], *tiled.tile_size)
    report.lines.append(
        f"{path.name}: {size}, {_count(len(tiled.objects), 'object')}, on the {label(profile)}"
    )
    planes, motifs = build_planes(tiled, profile)
    names = ", ".join(plane.name for plane in planes)
    report.row("layers", f"{len(planes)} of {profile.tile_layers} ({names})")
    _colors_row(report, motifs.pictures, profile)
    try:
        units, fit, changed = fit_map(tiled, planes, motifs, profile, lossy)
    except FitError as error:
        _unfitted_rows(report, motifs.pictures, profile)
        _fail_map(report, error, tiled.bounds, planes, motifs)
        return
    fitting = "" if len(fit.palettes) <= profile.tile_palettes else "; no one screen shows more"
    report.row("palettes", f"{len(fit.palettes)} of {profile.tile_palettes}{fitting}")
    sharer = TileSharer()
    numbers: dict[object, int] = {}
    drawn = (cut(units, 8, 8) > PADDING).any(axis=(3, 4))
    table = np.zeros(drawn.shape, np.int32)  # a number from 1 for each different tile in VRAM
    for place, tile in zip(
        map(tuple, np.argwhere(drawn)), cut(fit.indices(units, 0), 8, 8)[drawn], strict=True
    ):
        entry = sharer.share(tile, len(numbers))
        table[place] = numbers.setdefault(entry[0] if profile.map_format.flips else entry, len(numbers) + 1)
    by_motif = table[[motif.pictures[0][1] for motif in motifs.all]]
    layers = [
        (join(by_motif[plane.squares][None])[0], plane.parallax, plane.scroll(0, 0)) for plane in planes
    ]
    most, spot = _busiest_screen(layers, tiled.bounds, profile)
    total = f"{len(numbers):,} in all, {_sharing(profile)}"
    report.row("tiles", f"{most:,} of {profile.layer_tiles:,} on the busiest screen ({total})")
    _vram_row(report, most, profile)
    _lossy_row(report, changed)
    for part in LeftOut(tiled).parts():
        report.row("note", f"level.view leaves out {part}")
    if most > profile.layer_tiles:
        _fail_map(report, _crowded(path, profile, most, spot), tiled.bounds, planes, motifs)


def _crowded(path: Path, profile: Profile, tiles: int, screen: Spot) -> FitError:
    cause = (
        f"as a layer, the screen at pixel ({screen.x}, {screen.y}) shows {tiles} different tiles, "
        f"and the {label(profile)} holds {profile.layer_tiles}"
    )
    error = FitError(path, cause, "repeat more of its tiles, or set EXPANDED = True")
    error.spots = [screen]
    return error


def _busiest_screen(
    layers: Sequence[tuple[Numbers, _Pair, _Pair]], bounds: IntRect, profile: Profile
) -> tuple[int, Spot]:
    """Each layer is its tiles' numbers, its parallax and its scroll at (0, 0).

    The camera is tried at every cell, or on a large map at evenly spread ones.
    """
    across, down = max(bounds.width - profile.width, 0), max(bounds.height - profile.height, 0)
    step, highest = 8, max((int(grid.max()) for grid, _, _ in layers), default=0)
    while (across // step + 1) * (down // step + 1) > _MAX_SCREENS:
        step += 8

    def count(x: int, y: int) -> int:
        seen = np.zeros(highest + 1, bool)
        for grid, parallax, scroll in layers:
            left, top = int(x * parallax[0] + scroll[0]) // 8, int(y * parallax[1] + scroll[1]) // 8
            right, bottom = left + profile.width // 8 + 1, top + profile.height // 8 + 1
            seen[grid[max(top, 0) : max(bottom, 0), max(left, 0) : max(right, 0)]] = True
        return int(seen[1:].sum())

    cameras = (
        (bounds.x + x, bounds.y + y) for y in range(0, down + 1, step) for x in range(0, across + 1, step)
    )
    x, y = max(cameras, key=lambda camera: count(*camera))
    return count(x, y), Spot(x, y, profile.width, profile.height, "")


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def _sharing(profile: Profile) -> str:
    return "repeats and mirrors shared" if profile.map_format.flips else "repeats shared"


def _colors_row(report: Report, pictures: Sequence[Pixels], profile: Profile) -> None:
    pixels = np.stack(pictures)
    colors = np.unique(pixels.view("<u4")[pixels[..., 3] > 0])
    shown = len(np.unique(to_codes(colors.view(np.uint8).reshape(-1, 4), profile)))
    report.row(
        "colours", f"{len(colors):,} ({shown:,} at the profile's depth), {profile.palette_size} to a palette"
    )


def _unfitted_rows(report: Report, pictures: Sequence[Pixels], profile: Profile) -> None:
    """Without palettes there are no indices, so tiles can only be compared in colour."""
    codes = to_codes(np.stack(pictures), profile)
    tiles = cut(np.pad(codes, ((0, 0), (0, -codes.shape[1] % 8), (0, -codes.shape[2] % 8))), 8, 8)
    count = len({tile.tobytes() for tile in tiles.reshape(-1, 64) if tile.any()})
    report.row("palettes", f"cannot be split into {profile.tile_palettes} of {profile.palette_size} colours")
    report.row("tiles", f"up to {count:,} of {profile.layer_tiles:,}")
    _vram_row(report, count, profile, "up to ")


def _vram_row(report: Report, tiles: int, profile: Profile, about: str = "") -> None:
    size = 8 * (profile.palette_size - 1).bit_length()
    room = f"{profile.layer_tiles * size:,} bytes for layer tiles ({profile.vram_bytes:,} in all)"
    report.row("VRAM", f"{about}{tiles * size:,} of {room}")


def _lossy_row(report: Report, changed: int) -> None:
    if changed:
        report.row("lossy", f"{_count(changed, 'pixel')} changed colour")


def _fail(report: Report, error: FitError, pages: Sequence[Pixels]) -> None:
    report.problems.append(str(error).replace(" (`vconsole art` marks each place)", ""))
    report.marked = _mark(pages, error.spots)


def _fail_map(report: Report, error: FitError, bounds: IntRect, planes: list[Plane], motifs: Motifs) -> None:
    """Draw the map, or as much around the first fault as makes a picture of a sensible size."""
    width, height = min(bounds.width, _MAX_MARKED_SIDE), min(bounds.height, _MAX_MARKED_SIDE)
    x = min(max(error.spots[0].x - width // 2, bounds.x), bounds.x + bounds.width - width)
    y = min(max(error.spots[0].y - height // 2, bounds.y), bounds.y + bounds.height - height)
    canvas = np.zeros((height, width, 4), np.uint8)
    squares = np.stack([motifs.pictures[motif.pictures[0][1]] for motif in motifs.all]).view("<u4")[..., 0]
    for plane in planes:
        rows, inner_y = np.divmod(np.arange(y, y + height)[:, None] - plane.y, motifs.side)
        columns, inner_x = np.divmod(np.arange(x, x + width) - plane.x, motifs.side)
        shown = np.pad(plane.squares, 1)[rows.clip(-1, plane.rows) + 1, columns.clip(-1, plane.columns) + 1]
        canvas = blend(canvas, squares[shown, inner_y, inner_x][..., None].view(np.uint8))
    error.spots = [spot._replace(x=spot.x - x, y=spot.y - y) for spot in error.spots]
    _fail(report, error, [canvas])


def _mark(pages: Sequence[Pixels], spots: Sequence[Spot]) -> Pixels:
    """The pages with faults side by side, enlarged and dimmed, but for the spots, which get a red outline."""
    numbers = sorted({spot.frame for spot in spots})[:16]
    pixels = np.hstack([pages[number] for number in numbers])
    rows, columns = np.arange(pixels.shape[0])[:, None], np.arange(pixels.shape[1])
    checks = np.full_like(pixels, 255)
    checks[..., :3] = np.where((rows // 4 + columns // 4) % 2, 150, 110)[..., None]
    scale = min(max(1536 // max(pixels.shape[:2]), 1), 8)
    clear = blend(checks, pixels)[..., :3].repeat(scale, axis=0).repeat(scale, axis=1)
    marked = clear // 3 + 16
    for spot in spots:
        if spot.frame in numbers:
            x, y = spot.x + numbers.index(spot.frame) * pages[0].shape[1], spot.y
            left, top, right, bottom = (max(v * scale, 0) for v in (x, y, x + spot.width, y + spot.height))
            if (box := marked[top:bottom, left:right]).size:
                edge = max(scale // 3, 1)
                box[...] = (255, 0, 0)
                box[edge:-edge, edge:-edge] = clear[top:bottom, left:right][edge:-edge, edge:-edge]
    return marked
