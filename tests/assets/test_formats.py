import struct
import zlib

import numpy as np
import pytest
from PIL import Image

import bios
from tests.support.assets import new_video
from tools import asset_samples as samples
from tools.asset_samples import cel_chunk, layer_chunk

RED, GREEN, BLUE, CLEAR = (255, 0, 0, 255), (0, 255, 0, 255), (0, 0, 255, 255), (0, 0, 0, 0)


@pytest.fixture
def aseprite(tmp_path):
    def write(*frames, size=(1, 1), **header):
        (tmp_path / "a.aseprite").write_bytes(samples.aseprite_bytes(size, frames, **header))
        return bios.read_image(tmp_path / "a.aseprite")

    return write


def first_pixel(picture):
    return tuple(picture.frames[0][0, 0].tolist())


@pytest.mark.parametrize(("kind", "channels"), [(0, 1), (2, 3)])
def test_a_16_bit_colour_key_is_compared_in_all_16_bits(tmp_path, kind, channels):
    key, near = b"\x12\x34" * channels, b"\x12\x35" * channels
    pixels = (b"IDAT", zlib.compress(b"\0" + key + near))
    (tmp_path / "a.png").write_bytes(
        samples.png_bytes(samples.png_header(2, 1, 16, kind), (b"tRNS", key), pixels)
    )
    assert bios.read_image(tmp_path / "a.png").frames[0][0, :, 3].tolist() == [0, 255]


@pytest.mark.parametrize("name", ["a.gif", "a.png"])
def test_an_animated_file_has_its_frames_and_times(tmp_path, name):
    colors = np.array([CLEAR, RED, GREEN, BLUE], np.uint8)
    indices = np.random.default_rng(0).integers(0, 4, (3, 8, 8), np.uint8)
    pages = [Image.fromarray(colors[page] if name == "a.png" else page) for page in indices]
    options = {}
    if name == "a.gif":
        options = {"transparency": 0, "disposal": 2, "optimize": False}
        for page in pages:
            page.putpalette(colors[:, :3].tobytes())
    pages[0].save(tmp_path / name, save_all=True, append_images=pages[1:], duration=[50, 120, 300], **options)
    assert np.array_equal(bios.read_image(tmp_path / name).frames, colors[indices])
    art = new_video().load(tmp_path / name)
    assert [frame.duration for frame in art.animations["default"]] == [0.05, 0.12, 0.3]
    if name == "a.gif":
        assert np.array_equal(art.atlas.indices, np.hstack(indices))


# (200, 100, 50) under (50, 150, 220), worked out from the formulas of W3C Compositing.
BLENDED = [
    (50, 150, 220),
    (39, 59, 43),
    (211, 191, 227),
    (167, 118, 86),
    (50, 100, 50),
    (200, 150, 220),
    (249, 243, 255),
    (0, 0, 17),
    (78, 127, 199),
    (174, 111, 96),
    (150, 50, 170),
    (172, 132, 184),
    (56, 144, 206),
    (210, 97, 40),
    (47, 147, 217),
    (203, 103, 53),
    (250, 250, 255),
    (150, 0, 0),
    (255, 170, 58),
]


@pytest.mark.parametrize("mode", range(19))
def test_aseprite_blend_modes(aseprite, mode):
    below, above = cel_chunk(0, [[(200, 100, 50, 255), CLEAR]]), cel_chunk(1, [[(50, 150, 220, 255)] * 2])
    picture = aseprite([layer_chunk(), layer_chunk(mode=mode), below, above], size=(2, 1))
    assert first_pixel(picture) == pytest.approx((*BLENDED[mode], 255), abs=1)
    assert picture.frames[0][0, 1].tolist() == [50, 150, 220, 255]  # Over nothing, every mode is normal.


def test_hidden_groups_and_reference_layers_are_not_drawn(aseprite):
    layers = [layer_chunk(), layer_chunk(1, flags=0), layer_chunk(level=1), layer_chunk(flags=65)]
    cels = [cel_chunk(0, [[RED]]), cel_chunk(2, [[GREEN]]), cel_chunk(3, [[BLUE]])]
    assert first_pixel(aseprite(layers + cels)) == RED


@pytest.mark.parametrize(("flags", "alpha"), [(1, 255), (3, 128)])
def test_group_opacity_counts_where_the_file_says_so(aseprite, flags, alpha):
    layers = [layer_chunk(1, opacity=128), layer_chunk(level=1), layer_chunk(level=1)]
    picture = aseprite([*layers, cel_chunk(1, [[RED]]), cel_chunk(2, [[GREEN]])], flags=flags)
    assert first_pixel(picture) == (0, 255, 0, alpha)


def test_a_z_index_reorders_cels(aseprite):
    cels = [cel_chunk(0, [[RED]], z=1), cel_chunk(1, [[GREEN]])]
    assert first_pixel(aseprite([layer_chunk(), layer_chunk(), *cels])) == RED


def test_tilemap_flips(aseprite):
    tile = np.array([[RED, GREEN], [BLUE, CLEAR]])
    entries = [[1, 1 + 2**31, 1 + 2**30, 1 + 2**29, 0]]
    chunks = [samples.tileset_chunk([tile * 0, tile]), layer_chunk(2), samples.tilemap_chunk(0, entries)]
    expected = np.hstack([tile, tile[:, ::-1], tile[::-1], tile.swapaxes(0, 1), tile * 0])
    assert np.array_equal(aseprite(chunks, size=(10, 2)).frames[0], expected)


def test_the_transparent_index_is_a_colour_in_a_background_layer(aseprite):
    palette, cel = samples.palette_chunk([RED, GREEN]), cel_chunk(0, [[1]])
    assert first_pixel(aseprite([palette, layer_chunk(), cel], depth=8, hole=1))[3] == 0
    assert first_pixel(aseprite([palette, layer_chunk(flags=9), cel], depth=8, hole=1)) == GREEN


def test_six_bit_palettes_of_old_files(aseprite):
    palette = samples.chunk(0x0011, struct.pack("<HBB3B", 1, 1, 1, 63, 0, 0))
    assert first_pixel(aseprite([palette, layer_chunk(), cel_chunk(0, [[1]])], depth=8)) == RED


def test_tags_and_slices_become_animations_with_pivots(aseprite):
    tags = samples.tags_chunk(
        *((name, 0, 2, number) for number, name in enumerate(["on", "back", "to", "fro"]))
    )
    hand = samples.slice_chunk("hand", (0, 0, 0, 2, 2), (2, 4, 4, 2, 2))
    pivot = samples.slice_chunk("pivot", (0, 2, 2, 4, 4, 1, 3))
    picture = aseprite([layer_chunk(), tags, hand, pivot, cel_chunk(0, [[RED]])], [], [], size=(8, 8))
    art = new_video().load(picture.path)
    played = {name: [frame.tile for frame in animation] for name, animation in art.animations.items()}
    assert played == {"on": [0, 1, 2], "back": [2, 1, 0], "to": [0, 1, 2, 1], "fro": [2, 1, 0, 1]}
    assert [frame.duration for frame in art.animations["back"]] == [0.3, 0.2, 0.1]
    assert art.animations["on"].pivots["hand"] == ((1, 1), (1, 1), (5, 5))
    assert art.sprite("s", 2).anchor("hand", bios.Space.QUAD) == (5, 5)
    assert art.sprite("s").pivot == (3, 5)
    with pytest.raises(KeyError, match="no 'run'; the names are: 'on', 'back'"):
        art.animations["run"]
