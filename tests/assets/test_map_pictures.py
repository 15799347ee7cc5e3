"""Maps written here, against a painter that lays one whole tile after another."""

import json

import numpy as np
import pytest

import bios
from bios.assets.report import examine
from tests.support.assets import as_shown, distinct_colors, new_video, panorama, show, speckled
from tools.asset_samples import ENCODINGS, encode_cells, tile_layer, tileset, write_map, write_png
from vconsole import GBC, GENESIS, NES, SNES

CLEAR = (0, 0, 0, 0)
COLORS = distinct_colors(NES, 24)


def paint(canvas, gids, tiles, size, offset=(0, 0), order=(1, 1)):
    for row in range(len(gids))[:: order[1]]:
        for column in range(len(gids[0]))[:: order[0]]:
            if gid := int(gids[row][column]):
                tile = tiles[gid % 2**28 - 1]
                tile = tile.swapaxes(0, 1) if gid >> 29 & 1 else tile
                tile = tile[:: -1 if gid >> 30 & 1 else 1, :: -1 if gid >> 31 else 1]
                ys, xs = np.nonzero(tile[..., 3])
                y, x = ys + (row + 1) * size[1] - len(tile) + offset[1], xs + column * size[0] + offset[0]
                inside = (y >= 0) & (y < canvas.shape[0]) & (x >= 0) & (x < canvas.shape[1])
                canvas[y[inside], x[inside]] = tile[ys[inside], xs[inside]]
    return canvas


@pytest.fixture
def tiles(tmp_path):
    made = [speckled(COLORS[:3], seed=seed) for seed in range(4)]
    write_png(tmp_path / "t.png", np.hstack(made))
    return made


def assert_map(file, expected, profile=GBC, expanded=True, **options):
    video = new_video(profile, expanded)
    level = video.load_map(file, **options)
    assert np.array_equal(panorama(video, level), as_shown(expected, video.console.profile))
    return level


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_every_encoding_in_both_syntaxes(tmp_path, tiles, encoding):
    gids = [[1, 0, 2 + 2**31], [3 + 2**30, 4 + 2**29, 1 + 2**28]]
    expected = paint(np.zeros((16, 24, 4)), gids, tiles, (8, 8))
    assert_map(
        write_map(tmp_path / "a.tmx", (3, 2), tileset("t.png") + tile_layer(gids, "a", encoding)), expected
    )
    settings, data = encode_cells(gids, encoding)
    layer = (
        {**settings, "data": data} if encoding not in ("csv", "xml") else {"data": np.ravel(gids).tolist()}
    )
    shape = {"width": 3, "height": 2, "tilewidth": 8, "tileheight": 8}
    (tmp_path / "t.tsj").write_text(json.dumps({"type": "tileset", "image": "t.png", **shape}))
    root = {
        "tilesets": [{"firstgid": 1, "source": "t.tsj"}],
        "layers": [{"type": "tilelayer", **layer, **shape}],
    }
    (tmp_path / "a.json").write_text(json.dumps(root | shape))
    assert_map(tmp_path / "a.json", expected)


@pytest.mark.parametrize("seed", range(16))
def test_random_maps_of_mixed_tile_sizes_offsets_and_orders_also_after_changes(tmp_path, seed):
    rng = np.random.default_rng(seed)
    profile, expanded = [(GBC, True), (GBC, False), (NES, False), (GENESIS, False)][seed % 4]
    size, large = (tuple((8 * rng.integers(1, 4, 2)).tolist()) for _ in range(2))
    palette = [CLEAR, *COLORS[:3]]
    made = [speckled(palette, *shape[::-1], seed=n) for n, shape in enumerate([size, size, large, large])]
    write_png(tmp_path / "a.png", np.hstack(made[:2]))
    write_png(tmp_path / "b.png", np.vstack(made[2:]))
    offsets = [tuple(rng.integers(-9, 10, 2).tolist()) for _ in range(3)]
    name, order = [
        ("right-down", (1, 1)),
        ("right-up", (1, -1)),
        ("left-down", (-1, 1)),
        ("left-up", (-1, -1)),
    ][seed // 4]

    def random_gids(shape):
        return rng.choice([0, 0, 1, 2, 3, 4], shape) * 1 + (rng.integers(0, 8, shape) << 29)

    layers = [np.where(gids % 8, gids, 0) for gids in random_gids((3, 3, 4))]
    body = tileset("a.png", size) + tileset("b.png", large, firstgid=3)
    for number, (gids, (x, y)) in enumerate(zip(layers, offsets, strict=True)):
        body += f'<group offsetx="{x}">{tile_layer(gids, f"n{number}", offsety=y)}</group>'
    video = new_video(profile, expanded)
    level = video.load_map(write_map(tmp_path / "a.tmx", (4, 3), body, size, renderorder=name))
    for _ in range(2):
        expected = np.zeros((3 * size[1], 4 * size[0], 4))
        for gids, offset in zip(layers, offsets, strict=True):
            paint(expected, gids, made, size, offset, order)
        assert np.array_equal(panorama(video, level), as_shown(expected, video.console.profile))
        for number, row, column in rng.integers(0, 3, (5, 3)):
            layers[number][row, column] = gid = rng.integers(0, 3)
            level.set_tile(column, row, gid, f"n{number}")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_map_saved_on_windows(tmp_path, tiles, encoding):
    folder = tmp_path / "niveaux é 地図"
    sheet = np.full((12, 21, 4), 255)
    sheet[2:10, 2:10], sheet[2:10, 11:19] = tiles[:2]
    write_png(folder / "bilder ü" / "t.png", sheet)
    key = bytes(COLORS[0, :3]).hex()
    text = tileset("..\\bilder ü\\t.png", margin=2, spacing=1).replace('png"', f'png" trans="{key}"')
    (folder / "sets").mkdir()
    (folder / "sets" / "t.tsx").write_text(text, encoding, newline="\r\n")
    file = write_map(
        folder / "a.tmx", (2, 1), '<tileset firstgid="5" source="sets\\t.tsx"/>' + tile_layer([[6, 5]])
    )
    file.write_text(file.read_text("utf-8"), encoding, newline="\r\n")
    expected = np.hstack([tiles[1], tiles[0]])
    expected[(expected == COLORS[0]).all(axis=-1)] = 0
    assert_map(file, expected)


def test_thousands_of_colours_are_unchanged_on_an_expanded_console(tmp_path):
    pixels = np.random.default_rng(0).integers(0, 256, (96, 96, 3))
    write_png(tmp_path / "t.png", pixels)
    body = tileset("t.png", (16, 16)) + tile_layer(np.arange(1, 37).reshape(6, 6))
    assert_map(
        write_map(tmp_path / "a.tmx", (6, 6), body, (16, 16)), np.dstack([pixels, np.full((96, 96), 255)])
    )


@pytest.mark.parametrize("layers", [None, 1])
def test_groups_hand_down_opacity_tint_and_visibility(tmp_path, layers):
    write_png(
        tmp_path / "t.png", np.hstack([np.full((8, 8, 3), color) for color in [(0, 0, 200), (200, 200, 0)]])
    )
    body = tileset("t.png") + tile_layer([[1]], "same")
    faint = tile_layer([[2]], "same", opacity=0.5)
    body += f'<group opacity="0.5" tintcolor="#ff8000"><group>{faint}</group></group>'
    body += f'<group visible="0">{tile_layer([[2]], "same")}</group>'
    video = new_video(expanded=True)
    level = video.load_map(write_map(tmp_path / "a.tmx", (1, 1), body), layers=layers)
    assert len(level.view(0, 0)) == (layers or 2)
    assert show(video, level.view(0, 0))[0, 0].tolist() == pytest.approx([50, 25, 150], abs=1)


def test_a_layer_blend_mode(tmp_path):
    write_png(tmp_path / "t.png", np.full((8, 8, 3), 50))
    body = tileset("t.png") + tile_layer([[1]]) + tile_layer([[1]], mode="add")
    assert_map(write_map(tmp_path / "a.tmx", (1, 1), body), np.full((8, 8, 4), (100, 100, 100, 255)))


@pytest.mark.parametrize(("origin", "shift"), [({}, 0), ({"parallaxoriginx": 100}, 10)])
def test_a_repeating_image_layer_with_parallax(tmp_path, origin, shift):
    pixels = speckled(COLORS[:3], 5, 13)
    write_png(tmp_path / "sky.png", pixels)
    image = '<imagelayer offsetx="3" offsety="2" repeatx="1"><image source="sky.png"/></imagelayer>'
    video = new_video(expanded=True)
    level = video.load_map(
        write_map(tmp_path / "a.tmx", (200, 18), f'<group parallaxx="0.5">{image}</group>', **origin)
    )
    for x in 0, 38, 1440:
        screen = show(video, level.view(x, 0))
        assert np.array_equal(screen[2:7], pixels[:, (np.arange(160) + x // 2 + shift - 3) % 13, :3])
        assert not screen[7:].any()


def test_a_collection_of_images_with_a_tile_offset(tmp_path, tiles):
    made = speckled(COLORS[:3], 11, 5)
    write_png(tmp_path / "big.png", made)
    entries = '<tile id="0"><image source="big.png"/></tile>'
    entries += '<tile id="7" x="8" y="0" width="8" height="8"><image source="t.png"/></tile>'
    body = f'<tileset firstgid="1"><tileoffset x="2" y="-1"/>{entries}</tileset>' + tile_layer(
        [[0, 8], [1, 0]]
    )
    expected = paint(np.zeros((16, 16, 4)), [[0, 2], [1, 0]], [made, tiles[1]], (8, 8), (2, -1))
    assert_map(write_map(tmp_path / "a.tmx", (2, 2), body), expected)


def test_layers_that_scroll_apart_cannot_be_flattened(tmp_path, tiles):
    file = write_map(
        tmp_path / "a.tmx",
        (1, 1),
        tileset("t.png") + tile_layer([[1]], "sky", parallaxx=0.5) + tile_layer([[2]]),
    )
    with pytest.raises(
        bios.AssetError, match=r"needs 2 tile layers.*'sky' at parallax 0.5, 1.*GBC profile has 1"
    ):
        new_video().load_map(file)
    assert_map(file, tiles[1], expanded=False, hide=["sky"])


def animation(*frames):
    return (
        "<animation>"
        + "".join(f'<frame tileid="{n}" duration="{time}"/>' for n, time in frames)
        + "</animation>"
    )


@pytest.mark.parametrize("profile", [GBC, NES, SNES], ids=lambda profile: profile.name)
def test_animations_of_different_periods_follow_the_console_clock(tmp_path, profile):
    made = [speckled([CLEAR, *COLORS[:2]], seed=seed) for seed in range(4)]
    write_png(tmp_path / "t.png", np.hstack(made))
    inner = (
        f'<tile id="0">{animation((1, 50), (0, 100))}</tile><tile id="2">{animation((2, 70), (3, 70))}</tile>'
    )
    body = tileset("t.png", inner=inner) + tile_layer([[1, 1 + 2**31]]) + tile_layer([[3, 0]])
    video = new_video(profile)
    level = video.load_map(write_map(tmp_path / "a.tmx", (2, 1), body))
    for _ in range(24):
        time = video.console.frame * profile.frame_period * 1000
        water, coin = 2 if time % 150 < 50 else 1, 3 if time % 140 < 70 else 4
        expected = paint(np.zeros((8, 16, 4)), [[water, water + 2**31]], made, (8, 8))
        expected = as_shown(paint(expected, [[coin]], made, (8, 8)), profile)
        assert np.array_equal(show(video, level.view(0, 0))[:8, :16], expected)


def test_an_nes_block_of_two_palettes_is_named_and_marked(tmp_path):
    write_png(tmp_path / "t.png", np.hstack([speckled(COLORS[:3]), speckled(COLORS[3:6])]))
    file = write_map(tmp_path / "a.tmx", (4, 2), tileset("t.png") + tile_layer([[1, 1, 2, 2], [1, 0, 2, 1]]))
    with pytest.raises(
        bios.AssetError, match=r"16x16 block \(tile 1 of 't'.*\) at pixel \(16, 0\) has 6 colours"
    ):
        new_video(NES).load_map(file)
    red = (examine(file, NES).marked == (255, 0, 0)).all(axis=-1)
    assert np.flatnonzero(red.any(axis=0))[[0, -1]].tolist() == [128, 255]
    assert not examine(file, GBC).problems


def test_a_long_level_may_have_more_palettes_than_a_screen(tmp_path):
    colors = distinct_colors(GBC, 40)
    made = [speckled(colors[n : n + 4]) for n in range(0, 40, 4)]
    write_png(tmp_path / "t.png", np.hstack(made))
    spread = [np.arange(1, 11).repeat(6)]
    file = write_map(tmp_path / "a.tmx", (60, 1), tileset("t.png") + tile_layer(spread))
    assert_map(file, paint(np.zeros((8, 480, 4)), spread, made, (8, 8)), expanded=False)
    file = write_map(tmp_path / "b.tmx", (10, 1), tileset("t.png") + tile_layer([range(1, 11)]))
    with pytest.raises(bios.AssetError, match=r"needs 10 palettes.* has 8: none is left for the 8x8 tile"):
        new_video().load_map(file)


def test_the_report_finds_a_screen_of_too_many_tiles(tmp_path):
    write_png(tmp_path / "t.png", speckled(COLORS[:4], 160, 160))
    body = tileset("t.png") + tile_layer(np.arange(1, 401).reshape(20, 20))
    (problem,) = examine(write_map(tmp_path / "a.tmx", (20, 20), body), NES).problems
    assert "shows 400 different tiles, and the NES profile holds 255" in problem
    (problem,) = examine(tmp_path / "t.png", NES).problems
    assert "shows 400 different tiles" in problem
    assert not examine(tmp_path / "t.png", NES, frame_size=(16, 16)).problems


def test_overlapping_tiles_of_a_faint_layer_show_through_each_other(tmp_path):
    write_png(tmp_path / "t.png", np.full((8, 16, 3), 200))
    body, video = tileset("t.png", (16, 8)) + tile_layer([[1, 1]], opacity=0.5), new_video(expanded=True)
    screen = panorama(video, video.load_map(write_map(tmp_path / "a.tmx", (2, 1), body)))
    assert screen[0, [0, 8], 0].tolist() == pytest.approx([100, 150], abs=1)
