"""The tuned paths, each held to the plainest definition of what it computes."""

import numpy as np
import pytest

from tests.support.needs import require_backend, unavailable
from vconsole.hardware import BlendMode
from vconsole.hardware.ppu import kernels
from vconsole.hardware.ppu.kernels.interface import PLACEMENT, LayerStyle, Paint, PlaneStyle
from vconsole.hardware.ppu.kernels.numpy import backend as numpy_backend
from vconsole.hardware.ppu.kernels.numpy.pixels import blend_pixels
from vconsole.hardware.ppu.kernels.numpy.tiles import sample_tiles
from vconsole.hardware.record.oam_entry import BLANK_ENTRY, ENTRY
from vconsole.hardware.record.sheet import DIRECT_COLOR, Sheet

STILL = np.array([(0, 0, np.eye(3).ravel())], PLACEMENT)


@pytest.fixture(params=["native", "portable", "numpy"])
def loops(request):
    if request.param not in kernels.available():
        unavailable("the C extension is not built")
    with kernels.use(request.param):
        yield kernels.active


def random_pixels(rng, shape, alphas):
    return rng.integers(0, 1 << 24, shape, np.uint32) | rng.choice(np.uint32(alphas), shape) << 24


def random_paint(rng, colors, alphas=(255,)):
    tiles = rng.integers(0, colors, (24, 8, 8), np.uint8)
    tiles[:4], tiles[4:12] = 0, np.maximum(tiles[4:12], 1)
    return Paint(tiles, random_pixels(rng, (4, 256), alphas), np.int32([[2, 0, 3, 1]]))


def blank_entries(count, **fields):
    entries = np.frombuffer(bytearray(BLANK_ENTRY) * count, ENTRY)
    for name, values in {"enabled": 1, "source": 1, **fields}.items():
        entries[name] = values
    return entries


def draw(loops, image, paint, entries, sheet):
    style = PlaneStyle(0, 255, 0, 4, 0)
    loops.draw_sprites(
        image, None, 0, len(image), paint, entries.tobytes(), (None, sheet), STILL.tobytes(), None, style
    )
    return image


@pytest.mark.parametrize("mode", BlendMode)
@pytest.mark.parametrize("below", [[255], range(256)], ids=["opaque", "any alpha"])
def test_blending(loops, mode, below):
    rng = np.random.default_rng(mode)
    under, colors = random_pixels(rng, (128, 256), below), random_pixels(rng, (128, 256), range(256))
    sheet, paint = Sheet(colors.tobytes(), 256, 128, DIRECT_COLOR), random_paint(rng, 4)
    for alpha in (255, 77):
        entry = blank_entries(1, width=256, height=128, alpha=alpha, blend=mode)
        expected = blend_pixels(under.ravel(), colors.ravel(), alpha, mode).reshape(under.shape)
        assert np.array_equal(draw(loops, under.copy(), paint, entry, sheet), expected)


@pytest.mark.parametrize("seed", range(12))
def test_scrolled_layers_are_what_each_pixel_samples(loops, seed):
    rng = np.random.default_rng(seed)
    paint = random_paint(rng, [4, 16, 256][seed % 3], [255, 255, 0] + [90] * (seed % 4 == 3))
    cells = rng.integers(0, 26, (5, 9), np.uint32) | rng.integers(0, 5, (5, 9), np.uint32) << 16
    cells |= rng.choice(np.uint32([0, 0, 0, *range(8), 16]), cells.shape) << 24
    placed = STILL.repeat(48)
    placed["x"], placed["y"] = rng.integers(-20, [-19, 20, 100, 300][seed // 3], 48), seed - 6
    style = LayerStyle(seed % 2, seed // 2 % 3, 0, *rng.choice([0, 5, 8], 2).tolist(), 0, 255, 0)
    left, right = [(0, 160), (3, 150), (70, 75)][seed % 5 % 3]
    image = random_pixels(rng, (48, 160), [255])
    expected = image.copy()
    samples = sample_tiles(image.shape, range(48), range(left, right), paint, cells, placed.tobytes(), style)
    block, shown = expected[:, left:right], samples.shown
    block[shown] = blend_pixels(block[shown], samples.color[shown], 255, 0)
    loops.draw_tiles(image, None, 0, 48, paint, cells, placed.tobytes(), left, right, style)
    assert shown.any() and np.array_equal(image, expected)


@pytest.mark.parametrize("blend", [BlendMode.NORMAL, BlendMode.ADD])
def test_a_crowd_is_its_sprites_drawn_one_at_a_time(loops, blend):
    """Quarter turns and halvings put points exactly on the edges of pixels, where rounding would show."""
    rng, count = np.random.default_rng(blend), 300
    paint, art = random_paint(rng, 16), rng.integers(0, 20, (64, 256), np.uint8)
    angles = np.where(
        rng.random(count) < 0.4, rng.integers(0, 4, count) * np.pi / 2, rng.uniform(0, 7, count)
    )
    cosine, sine = np.round([np.cos(angles), np.sin(angles)], 15) * rng.choice(
        [1, 1, 0.5, 2, 1 / 3, 1e-3], count
    )
    entries = blank_entries(
        count,
        blend=blend,
        alpha=255 if blend == BlendMode.NORMAL else rng.integers(0, 60, count),
        pivot=rng.choice([0, 4, 7.5], (count, 2)),
        **{name: rng.integers(-20, 120, count) for name in "xy"},
        **{name: rng.choice([8, 16, 24, 56], count) for name in ("width", "height")},
        **{name: rng.integers(0, 2, count) for name in ("flip_x", "flip_y")},
        **{name: rng.integers(0, 4, count) for name in ("turn", "palette", "tile")},
    )
    turned = rng.random(count) < 0.7
    entries["transform"][np.ix_(turned, [0, 1, 3, 4])] = np.transpose([cosine, -sine, sine, cosine])[turned]
    sheet, expected = Sheet(art.tobytes(), 256, 64, 3), np.full((112, 112), 255 << 24, np.uint32)
    image = draw(loops, expected.copy(), paint, entries, sheet)
    for index in reversed(range(count)):
        draw(numpy_backend, expected, paint, entries[index : index + 1], sheet)
    assert np.array_equal(image, expected)


def test_a_plane_that_two_cores_share_is_drawn_as_one_core_would(loops):
    rng, count = np.random.default_rng(0), 120
    paint, art = random_paint(rng, 16), rng.integers(0, 20, (128, 128), np.uint8)
    entries = blank_entries(
        count,
        width=128,
        height=128,
        priority=rng.integers(0, 3, count),
        alpha=rng.choice([40, 255], count),
        **{name: rng.integers(-120, 60, count) for name in "xy"},
    )
    scene, priorities = random_pixels(rng, (61, 64), [255]), rng.integers(0, 3, (61, 64), np.uint8)
    sheets = (None, Sheet(art.tobytes(), 128, 128, 3))
    plane = (paint, entries.tobytes(), sheets, STILL.tobytes(), None, PlaneStyle(0, 255, 0, 4, 0))
    whole, by_line = scene.copy(), scene.copy()
    loops.draw_sprites(whole, priorities, 3, 58, *plane)
    for line in range(3, 58, 11):  # So few lines are never shared.
        loops.draw_sprites(by_line, priorities, line, line + 11, *plane)
    assert np.array_equal(whole, by_line) and not np.array_equal(whole, scene)


def batch_arrays(**changes):
    arrays = {
        "x": np.array([-0.5, 0.49, 1e300, -7.5]),
        "y": np.array([2.5, -1e300, 0.0, -0.51]),
        "tile": np.array([0, 5, 1 << 40, 3]),
        "flip_x": np.array([True, False, True, False]),
        "alpha": np.array([1.0, 0.5, -3, 9]),
        "generation": np.array([0, 1, -1, 65537], np.int64),
    }
    return tuple((arrays | changes).values())


def test_packing_a_batch(loops):
    model, order = blank_entries(1, tag=1 << 40).tobytes(), np.array([3, 2, 1, 0], np.int64)
    entries = np.frombuffer(
        loops.pack_batch(model, order, batch_arrays(), np.arange(8.0).reshape(2, 4)), ENTRY
    )
    assert entries["x"].tolist() == [-7, 2**30, 0, 0] and entries["y"].tolist() == [-1, 0, -(2**30), 3]
    assert entries["tile"].tolist() == [3, 2**32 - 1, 5, 0] and entries["flip_x"].tolist() == [0, 1, 0, 1]
    assert entries["alpha"].tolist() == [255, 0, 128, 255]
    assert entries["tag"].tolist() == [0x100_0100_0003, 0x1FF_FF00_0002, 0x100_0100_0001, 0x100_0000_0000]
    assert entries["transform"][1].tolist() == [1, -5, 0, 5, 1, 0, 0, 0, 1]
    for fault in (
        {"x": np.full(4, np.inf)},
        {"alpha": np.full(4, np.nan)},
        {"tile": np.full(4, -1, np.int64)},
    ):
        assert loops.pack_batch(model, order, batch_arrays(**fault), None) is None


@pytest.mark.parametrize(
    ("order", "changes", "turns"),
    [([4], {}, None), ([-1], {}, None), ([0], {"y": np.zeros(3)}, None), ([0, 1], {}, np.zeros(3))],
)
def test_the_extension_refuses_a_batch_that_does_not_add_up(order, changes, turns):
    require_backend("native")
    with kernels.use("native"), pytest.raises(ValueError, match="outside the batch|wrong length"):
        kernels.active.pack_batch(BLANK_ENTRY, np.array(order, np.int64), batch_arrays(**changes), turns)
