"""Column scroll, gradient backdrops and colours that change by line."""

import numpy as np
import pytest

import bios
from vconsole import GBC, GENESIS, NES, SNES, Console

PROFILES = pytest.mark.parametrize("profile", [GBC, NES, SNES, GENESIS, GBC.expand()], ids=repr)
COLORS = ["#000000", "#ffffff", "#ff0000", "#0000ff"]


def show(console, video, frame):
    video.submit(frame)
    console.step(2)
    return console.screen


@PROFILES
@pytest.mark.parametrize("wave", [0, 1], ids=["still lines", "with line_scroll"])
def test_each_column_of_the_map_moves_by_its_own_offset(profile, wave):
    console, rng = Console(profile), np.random.default_rng(0)
    video = bios.Video(console)
    art, cells = rng.integers(1, 4, (6, 8, 8)), rng.integers(0, 6, (70, 90))
    atlas, palette = video.upload_atlas(art.reshape(-1, 8)), video.upload_palette(COLORS)
    world = art[cells].transpose(0, 2, 1, 3).reshape(560, 720)
    shown = profile.color.quantize(np.array(palette.colors, np.uint8)[:, :3])
    offsets, by_line = rng.integers(-20, 20, 7), wave * rng.integers(0, 40, profile.height)
    y, x = np.indices((profile.height, profile.width))
    for scroll_x in (0, 5, 48, 67):
        layer = bios.TileLayer("rain", cells, atlas, palette, scroll=(scroll_x, 30), column_scroll=offsets)
        layer.line_scroll = by_line if wave else None
        map_x = x + scroll_x + by_line[:, None]
        expected = shown[world[y + 30 + offsets[map_x // 16 % 7], map_x]]
        assert np.array_equal(show(console, video, bios.Frame([layer])), expected), scroll_x
    layer.column_scroll = layer.line_scroll = None
    assert np.array_equal(show(console, video, bios.Frame([layer])), shown[world[y + 30, x + 67]])


def test_a_gradient_backdrop_runs_through_its_colours_over_its_lines():
    console = Console(GBC.expand())
    video = bios.Video(console)
    sky = bios.Gradient("#000000", "#c80000", "#c8c800", lines=(10, 110))
    column = show(console, video, bios.Frame(backdrop=sky))[:, 0].tolist()
    wanted = [[0, 0, 0], [0, 0, 0], [100, 0, 0], [200, 0, 0], [200, 200, 0], [200, 200, 0]]
    assert [column[line] for line in (0, 10, 35, 60, 110, 143)] == wanted
    assert not show(console, video, bios.Frame()).any()


@PROFILES
@pytest.mark.parametrize("by_index", [False, True])
def test_a_colour_changes_by_line_for_tiles_and_sprites(profile, by_index):
    console = Console(profile)
    video = bios.Video(console)
    art = {"atlas": video.upload_atlas(np.full((8, 8), 2)), "palette": video.upload_palette(COLORS)}
    layers = [
        bios.TileLayer("sea", [[0, -1]], **art),
        bios.SpriteLayer("fish", [bios.Sprite("fish", 8, 70, **art)], z=1),
    ]
    key = (art["palette"], 2) if by_index else COLORS[2]
    stripes = [(255, 255, 255), (0, 0, 0)] * (profile.height // 2)
    screen = show(console, video, bios.Frame(layers, line_colors={key: bios.Gradient(*stripes)}))
    assert list(map(tuple, screen[:, 0].tolist())) == stripes
    assert list(map(tuple, screen[70:78, 8].tolist())) == stripes[70:78]
    assert len(np.unique(show(console, video, bios.Frame(layers))[:, 0], axis=0)) == 1


def test_mistakes_are_named():
    video = bios.Video(Console())
    palette = video.upload_palette(COLORS)
    ground = bios.TileLayer("ground", [[0]], video.upload_atlas(np.ones((8, 8), int)), palette)
    with pytest.raises(ValueError, match="no such index"):
        video.submit(bios.Frame([ground], line_colors={(palette, 4): bios.Gradient("#ffffff")}))
    with pytest.raises(ValueError, match="layer 'a': column_scroll needs"):
        video.submit(bios.Frame([bios.TileLayer("a", [[-1]], column_scroll=[float("nan")])]))
    with pytest.raises(ValueError, match="first above last"):
        bios.Gradient("#ffffff", lines=(9, 2))
