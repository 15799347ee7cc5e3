"""Gives each tile layer a hardware layer, and its share of that layer's map."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from bios.submit.checks import limit_error
from bios.submit.line_sets import hardware_layers
from bios.submit.tiles.source import TileSource
from vconsole.hardware.api import Profile


class Piece(NamedTuple):
    """Some bands of lines of a layer, drawn from `rows` rows of a hardware map from row `top`."""

    source: TileSource
    bands: list[tuple[int, int]]
    top: int
    rows: int
    columns: int


class Unit(NamedTuple):
    """A hardware layer in use. `name` is its registers' prefix, and `size` indexes `map_sizes`."""

    name: str
    base: int
    size: int
    pieces: list[Piece]


def carry_over(units: list[Unit], sources: Mapping[str, TileSource]) -> list[Unit]:
    """An earlier layout for this frame's sources, by key, which must have the same forms and order."""
    make, carried = tuple.__new__, []
    for name, base, size, earlier in units:
        pieces = [make(Piece, (sources[piece.source.key], *piece[1:])) for piece in earlier]
        carried.append(make(Unit, (name, base, size, pieces)))
    return carried


def lay_out(profile: Profile, sources: Sequence[TileSource]) -> list[Unit]:
    """Layers on separate lines share a hardware layer. `sources` is back to front."""
    by_layer = {id(source.layer): source for source in sources}
    shown = [source.layer for source in sources if source.lines]
    on_window = [layer for layer in shown if profile.has_window and layer.window is not None]
    windows = hardware_layers(on_window, profile.height) if on_window else []
    groups = hardware_layers(
        (one for one in shown if not any(one is other for other in on_window)), profile.height
    )
    for found, room, what in ((groups, profile.tile_layers, "tile layers"), (windows, 1, "windows")):
        if len(found) > room:
            remedy = "Merge layers that scroll alike, put them on separate bands with `lines`"
            raise limit_error(
                profile,
                f"{len(found)} {what} on the same lines",
                str(room),
                [f"layer {layer.key!r}" for _, layers in found for layer in layers],
                remedy + ", give one a `window`" * (profile.has_window and not windows),
            )
    shares = [[by_layer[id(layer)] for layer in layers] for _, layers in groups]
    for share in shares:  # A layer that sharing would cramp takes a spare hardware layer.
        while len(share) > 1 and len(shares) < profile.tile_layers and _cramped(profile, share):
            shares.append([max(share, key=lambda source: _rows_wanted(profile, source))])
            share.remove(shares[-1][0])
    named = [(f"BG{index}", index, share) for index, share in enumerate(shares)]
    named += [("WIN", profile.tile_layers, [by_layer[id(one)] for one in layers]) for _, layers in windows]
    return [_unit(profile, name, profile.map_bases[index], share) for name, index, share in named]


def _rows_wanted(profile: Profile, source: TileSource) -> int:
    return sum(_least_rows(profile, source, bands) for bands in _parts(source))


def _cramped(profile: Profile, sources: list[TileSource]) -> bool:
    columns, rows = profile.map_sizes[0]
    too_wide = any(source.unbounded and source.shape[1] > columns for source in sources)
    return too_wide or sum(_rows_wanted(profile, source) for source in sources) > rows


def _parts(source: TileSource) -> list[list[tuple[int, int]]]:
    """The bands of each piece of a layer that shares. A transformed layer's all read the same rows."""
    return [[band] for band in source.bands] if source.matrices is None else [source.bands]


def _least_rows(profile: Profile, source: TileSource, bands: list[tuple[int, int]]) -> int:
    block = profile.map_format.palette_block
    whole = -(-source.shape[0] // block) * block
    lines = bands[0][1] - bands[0][0] + 1 if source.matrices is None else profile.height
    return whole if source.unbounded else min(whole, ((lines - 2) // (8 * block) + 2) * block)


def _unit(profile: Profile, name: str, base: int, sources: list[TileSource]) -> Unit:
    if len(sources) > 1:
        return Unit(name, base, 0, _share(profile, sources))
    source, size = sources[0], 0
    rows, columns = source.shape
    if source.unbounded or rows * columns <= profile.map_sizes[0][0] * profile.map_sizes[0][1]:
        holding = [
            index for index, room in enumerate(profile.map_sizes) if room[0] >= columns and room[1] >= rows
        ]
        if holding and holding[0] != 0:
            size = min(holding, key=lambda index: profile.map_sizes[index][0] * profile.map_sizes[index][1])
    columns, rows = profile.map_sizes[size]
    return Unit(name, base, size, [Piece(source, source.bands, 0, rows, columns)])


def _share(profile: Profile, sources: list[TileSource]) -> list[Piece]:
    """Each band gets the rows that it must have. The rest are dealt out, as room to scroll in."""
    (columns, room), block = profile.map_sizes[0], profile.map_format.palette_block
    parts = [(source, bands) for source in sources for bands in _parts(source)]
    whole = [-(-source.shape[0] // block) * block for source, _ in parts]
    rows = [_least_rows(profile, *part) for part in parts]
    if sum(rows) > room:
        raise limit_error(
            profile,
            f"{sum(rows)} map rows for the bands that share one layer",
            str(room),
            [f"{source.owner} ({count})" for (source, _), count in zip(parts, rows, strict=True)],
            "Use fewer bands",
        )
    while sum(rows) + block <= room and (short := [at for at, count in enumerate(rows) if count < whole[at]]):
        for index in short[: (room - sum(rows)) // block]:
            rows[index] += block
    return [Piece(*part, sum(rows[:index]), rows[index], columns) for index, part in enumerate(parts)]
