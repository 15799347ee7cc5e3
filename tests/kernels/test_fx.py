"""The FX kernels: the same bits from every back end, and no bad argument reaches the C loops."""

import math

import numpy as np
import pytest

from vconsole.hardware.ppu import kernels
from vconsole.hardware.ppu.fx import blur_of
from vconsole.hardware.ppu.kernels.interface import Outline, PlacedLight

needs_native = pytest.mark.skipif("native" not in kernels.available(), reason="the extension is not built")
GAINS = (0, 1000, 4096, 4096, 9000, 65536, 65537, 1 << 20)


def image(rng, shape):
    """Opaque, sheer or holed, and a view of part of something larger."""
    pixels = rng.integers(0, 1 << 32, (shape[0] + 2, shape[1] + 3), np.uint32)
    for row in pixels if rng.random() < 0.5 else [pixels]:
        row[...] = [row | 0xFF000000, row & 0xFFFFFF, row, row * (row & 1)][rng.integers(4)]
    return pixels[1:-1, 2:-1]


def light(rng, shape):
    planes = rng.integers(
        -50, rng.choice([1020, 30000]), (rng.choice([1, 3, 4]), shape[0], shape[1] + 1), np.int32
    )
    planes *= rng.random(planes.shape[1:]) < rng.choice([0.02, 1])
    return planes[:, :, 1:]


def combine_arguments(rng, shape):
    weights = rng.choice(np.array([0, 1, 500, 1024, 65535], np.uint16), shape) if rng.random() < 0.5 else None
    settings = rng.choice([0, 1, 333, 1024, 1024]), rng.integers(8), rng.choice(GAINS)
    return image(rng, shape), image(rng, shape), weights, *map(int, settings)


def emit_arguments(rng, shape):
    return light(rng, shape), image(rng, shape), rng.integers(0, 1100, 255 * 64 + 1, np.uint16)


def blur_arguments(rng, shape):
    blur = blur_of(float(rng.choice([0.2, 1, 3.3, 4, 5, 17.5, 90, 5000])))
    return light(rng, shape), blur.taps, blur.scale


def add_light_arguments(rng, shape):
    gains = rng.choice(GAINS[: rng.choice([5, 8])], 4).tolist()
    return image(rng, shape), light(rng, shape), gains, int(rng.integers(3))


def add_halos_arguments(rng, shape):
    def halo():
        planes = rng.integers(0, 5000, (4, *rng.integers(0, 7, 2)), np.int32)
        left, top, first = rng.integers([-9, -9, -40], [38, 38, 9]).tolist()
        return PlacedLight(planes, left, top, first, int(rng.integers(70)), int(rng.choice([300, 1024])))

    blur = blur_of(float(rng.choice([0.2, 1, 3.3, 6])))
    halos = tuple(halo() for _ in range(rng.integers(12)))
    return image(rng, shape), halos, int(rng.integers(3, 5)), blur.taps, blur.scale, int(rng.integers(3))


def outline(rng):
    """Corners often lie on pixel centres and in line, and now and then very far away."""
    points = rng.integers(-9, 80, (rng.choice([0, 1, 1, 1, 2, 3, 4, 9]), 2)) / rng.choice([2, 2, 2.7])
    points[:1] *= rng.choice([1] * 6 + [1e4, 1e18, 1e300])
    radius, stroke_width, feather = rng.choice([0, 0, 0, 0.5, 1, 5, 11.3], 3).tolist()
    corners = tuple(map(tuple, points.tolist()))
    return Outline(corners, radius, stroke_width, feather, rng.random() < 0.2, rng.choice([0, 0, 1e-4]))


def cover_points_arguments(rng, shape):
    x, y = rng.integers(0, 72, (2, *shape)) / rng.choice([2, 2.7])
    x[:1, :1] = np.nan
    return np.ones(shape, np.uint16), x, y, outline(rng)


def cover_box_arguments(rng, shape):
    return np.ones(shape, np.uint16), *rng.integers(-9, 9, 2).tolist(), outline(rng)


def fill_shape_arguments(rng, shape):
    settings = rng.integers(1 << 24), rng.choice([0, 333, 1024]), rng.choice([0, rng.integers(8)])
    return image(rng, shape), outline(rng), *map(int, settings), int(rng.choice(GAINS))


def erase_shape_arguments(rng, shape):
    return image(rng, shape), outline(rng)


SHAPE_KERNELS = ("cover_points", "cover_box", "fill_shape", "erase_shape")
MAKERS = {
    name: globals()[f"{name}_arguments"]
    for name in ("combine", "emit", "blur", "add_light", "add_halos", *SHAPE_KERNELS)
}


@needs_native
@pytest.mark.parametrize("name", MAKERS)
def test_back_ends_agree(name):
    for seed in range(250):
        results = set()
        for backend in kernels.available():
            rng = np.random.default_rng(seed)
            arguments = MAKERS[name](rng, tuple(rng.integers(0, 36, 2)))
            with kernels.use(backend):
                getattr(kernels.active, name)(*arguments)
            written = arguments[0]
            results.add((written if written.base is None else written.base).tobytes())
        assert len(results) == 1, f"seed {seed}"


@needs_native
@pytest.mark.parametrize("name", MAKERS)
def test_the_extension_refuses_arrays_that_do_not_fit(name):
    rng = np.random.default_rng(0)
    good = list(MAKERS[name](rng, (6, 9)))
    with kernels.use("native"):
        for position, value in enumerate(good):
            if isinstance(value, np.ndarray):
                wrong = [np.zeros(3, np.uint8), value[..., ::2], "text"]
                sets_the_size = position == 0 and name not in ("combine", "emit", "add_light", "cover_points")
                wrong += [] if sets_the_size else [value[..., :-1].copy()]
            elif isinstance(value, Outline):
                wrong = [None, value[:3], value._replace(radius=math.nan), value._replace(nudge=1e300)]
                wrong += [value._replace(points=points) for points in ([(1, 2)], ((1,),), (5,), (("a", 1),))]
            elif isinstance(value, tuple):
                halo = PlacedLight(np.zeros((4, 2, 2), np.int32), 0, 0, 0, 9, 1024)
                halos = [None, halo[:2], halo._replace(light=halo.light[:2]), halo._replace(opacity=-1)]
                wrong = [None, *((halo, bad) for bad in halos)]
            elif name == "cover_box":
                wrong = [1 << 40, None]
            else:
                wrong = [-1, 1 << 40, [1 << 21] * 4]
            for bad in wrong:
                with pytest.raises((ValueError, TypeError, BufferError, OverflowError)):
                    getattr(kernels.active, name)(*good[:position], bad, *good[position + 1 :])


@pytest.mark.parametrize("radius", [0.1, 0.5, 1, 1.5, 2.9, 4, 4.01, 4.5, 5, 6, 7.3, 9, 16, 32, 77.7, 360])
def test_each_blur_is_close_enough_to_its_gaussian(radius):
    blur = blur_of(radius)
    bends = np.zeros(2 * blur.reach + 3)
    for offset, coefficient in blur.taps.tolist():
        for side in (-1, 1):
            bends[blur.reach + 1 + side * offset] += coefficient
    weights = bends.cumsum().cumsum()[:-2] * blur.scale / 2**32
    offsets = np.arange(-blur.reach, blur.reach + 1)
    exact_offsets = np.arange(-math.ceil(radius), math.ceil(radius) + 1)
    exact = np.exp(-2 * (exact_offsets / max(radius, 0.5)) ** 2)
    assert weights.sum() == pytest.approx(1, abs=1e-4)
    assert (weights == weights[::-1]).all() and (np.diff(weights[blur.reach :]) <= 0).all()
    assert blur.reach <= 1.5 * radius + 1
    spread = math.sqrt(weights @ offsets**2 / (exact @ exact_offsets**2 / exact.sum()))
    assert spread == pytest.approx(1, abs=0.1)


@pytest.mark.parametrize("radius", [3, 20, 360])
def test_the_brightest_even_light_survives_a_blur(radius):
    side = 2 * blur_of(radius).reach + 1
    planes = np.full((1, side, side), 16383, np.int32)
    blur_of(radius).apply(planes)
    assert planes[0, side // 2, side // 2] == pytest.approx(16383, abs=2)
