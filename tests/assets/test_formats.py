import itertools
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


@pytest.mark.parametrize(
    ("direction", "repeat", "played"),
    [
        (0, 1, [0, 1, 2]),
        (1, 2, [2, 1, 0, 2, 1, 0]),
        (2, 1, [0, 1, 2]),
        (2, 2, [0, 1, 2, 1, 0]),
        (3, 3, [2, 1, 0, 1, 2, 1, 0]),
    ],
)
def test_a_tag_with_a_repeat_count_ends(aseprite, direction, repeat, played):
    tags = samples.tags_chunk(("t", 0, 2, direction), repeat=repeat)
    picture = aseprite([layer_chunk(), tags, cel_chunk(0, [[RED]])], [], [], size=(8, 8))
    animation = new_video().load(picture.path).animations["t"]
    player = bios.AnimationPlayer(animation)
    tiles = []
    for _ in range(200):
        tiles.append(player.frame.tile)
        player.advance()
    assert [tile for tile, _ in itertools.groupby(tiles)] == played and player.finished
    assert animation.sample(1000).frame.tile == played[-1]
    assert not animation.sample(200, bios.PlaybackMode.loop_n_times(50)).finished


def test_paths_and_swarms_obey_a_repeat_count():
    once = bios.Animation([bios.AnimationFrame(0.1, tile=tile) for tile in (1, 2)], repeat=1)
    nodes = [bios.SpritePathNode(bios.SpritePathMove.to((600, 0)), bios.PathPacing.speed(60), animation=once)]
    path, swarm = bios.SpritePath(nodes), bios.PathSwarm(nodes, 1)
    batch = bios.SpriteBatch("b", 1, atlas=None, palette=None)
    for player in path, swarm:
        player.advance(delta_ticks=13)
    swarm.apply_to(batch)
    assert path.frame.tile == batch.tile[0] == 2


@pytest.mark.parametrize(
    ("flags", "between", "z", "top"),
    [
        (3, [layer_chunk(flags=0)], 1, BLUE),
        (3, [layer_chunk(flags=0)], 2, RED),
        (1, [layer_chunk(1, flags=0), layer_chunk(level=1)], 1, BLUE),
        (1, [layer_chunk(1, flags=0), layer_chunk(level=1)], 2, RED),
        (1, [layer_chunk(1), layer_chunk(level=1)], 2, BLUE),
    ],
)
def test_a_z_index_counts_hidden_layers_but_not_what_they_hold(aseprite, flags, between, z, top):
    cels = [cel_chunk(0, [[RED]], z=z), cel_chunk(1 + len(between), [[BLUE]])]
    assert first_pixel(aseprite([layer_chunk(), *between, layer_chunk(), *cels], flags=flags)) == top


@pytest.mark.parametrize(
    ("mode", "below", "above", "result"),
    [
        # Red is left at 100 while the others become 0 and 100, and then all three gain 70.
        (13, (100, 100, 200), (150, 50, 50), (170, 70, 170)),
        (12, (161, 61, 61), (100, 100, 200), (150, 50, 150)),
        (13, (200, 100, 100), (150, 50, 50), (141, 141, 41)),
        # Equal red and blue are sorted rightly, so a colour of the same saturation stays as it is.
        (13, (100, 200, 100), (150, 50, 50), (100, 200, 100)),
    ],
)
def test_hue_and_saturation_where_two_channels_are_equal(aseprite, mode, below, above, result):
    cels = [cel_chunk(0, [[(*below, 255)]]), cel_chunk(1, [[(*above, 255)]])]
    picture = aseprite([layer_chunk(), layer_chunk(mode=mode), *cels])
    assert first_pixel(picture)[:3] == pytest.approx(result, abs=1)


def test_a_grey_file_stays_grey(aseprite):
    cels = [cel_chunk(0, [[(50, 255)]]), cel_chunk(1, [[(200, 255)]])]
    assert first_pixel(aseprite([layer_chunk(), layer_chunk(mode=12), *cels], depth=16)) == (
        200,
        200,
        200,
        255,
    )


@pytest.mark.parametrize(
    ("layers", "shown"),
    [
        (None, "#..."),
        (["gear"], ".#.."),
        ("cape", "..#."),
        (["body", "gear", "gear/cape"], "###."),
        (["hat"], ".#.#"),
        (["gear/hat"], ".#.."),
        ([], "...."),
    ],
)
def test_a_choice_of_layers(aseprite, layers, shown):
    chunks = [
        layer_chunk(name="body"),
        layer_chunk(1, flags=0, name="gear"),
        layer_chunk(level=1, name="hat"),
    ]
    chunks += [layer_chunk(level=1, flags=0, name="cape"), layer_chunk(flags=0, name="hat")]
    chunks += [cel_chunk(layer, [[RED]], x=x) for x, layer in enumerate([0, 2, 3, 4])]
    path = aseprite(chunks, size=(4, 1)).path
    mask = new_video().load(path, layers=layers).sprite("s").mask(bios.Space.QUAD)
    assert "".join(".#"[mask.contains((x, 0))] for x in range(4)) == shown
    with pytest.raises(bios.AssetError, match="no layer 'hut'.*'gear/hat'"):
        bios.read_image(path, layers=["hut"])


@pytest.mark.parametrize(
    ("orientation", "size", "corner"),
    [
        (1, (32, 16), (0, 0)),
        (2, (32, 16), (0, -1)),
        (3, (32, 16), (-1, -1)),
        (6, (16, 32), (0, -1)),
        (8, (16, 32), (-1, 0)),
    ],
)
def test_a_jpeg_is_turned_as_its_camera_says(tmp_path, orientation, size, corner):
    photo = Image.new("RGB", (32, 16))
    photo.paste("white", (0, 0, 8, 8))
    exif = Image.Exif()
    exif[0x0112] = orientation
    photo.save(tmp_path / "a.jpg", "MPO", exif=exif, save_all=True, append_images=[photo.resize((8, 4))])
    picture = bios.read_image(tmp_path / "a.jpg")
    assert (picture.size, len(picture.frames)) == (size, 1)
    assert picture.frames[0][corner][0] > 240
