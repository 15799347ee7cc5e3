import random
from fractions import Fraction
from math import floor
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import bios
from tools.pictures.canvas import sampler
from vconsole import GBC, GENESIS, NES, SNES, Console
from vconsole.debugger import explain
from vconsole.testing import assert_picture

COLORS = ["#ff0000", "#ffffff", "#0000ff", "#00ff00"]
MACHINES = [(GBC, False), (NES, False), (SNES, False), (GENESIS, False), (GENESIS, True)]


def blank(width=40, height=30):
    return bios.Canvas(bios.Video(Console()), width, height, COLORS)


def drawn(canvas):
    return {(x, y) for y, x in np.argwhere(canvas.pixels).tolist()}


def show(console, *layers):
    bios.Video(console).submit(bios.Frame(list(layers)))
    console.step()
    return console.screen


def indices_on(console):
    """The screen as indices into COLORS, with -1 for the black backdrop."""
    strong = console.screen > 128
    white = strong.all(axis=2)
    by_channel = np.array([0, 3, 2])[console.screen.argmax(axis=2)]
    return np.where(white, 1, np.where(console.screen.any(axis=2), by_channel, -1))


@pytest.mark.parametrize("opaque", [False, True])
@pytest.mark.parametrize("way", ["layer", "sprite"])
@pytest.mark.parametrize(("profile", "expanded"), MACHINES, ids=str)
def test_the_screen_follows_the_pixels(profile, expanded, way, opaque):
    console = Console(profile, expanded=expanded)
    colors = COLORS[:3] if opaque else COLORS
    canvas = bios.Canvas(bios.Video(console), 43, 21, colors, opaque=opaque)
    layer = canvas.layer() if way == "layer" else bios.SpriteLayer("s", [canvas.sprite("canvas")])
    rng = np.random.default_rng(1)
    for _ in range(8):
        x, y = rng.integers(0, 20, 2)
        canvas.pixels[y : y + 12, x:] = rng.integers(0, 3)
        canvas.pixels[:16, :32] = rng.integers(0, len(colors), (16, 32))
        show(console, layer)
        expected = np.full((profile.height, profile.width), -1)
        expected[:21, :43] = np.where((canvas.pixels > 0) | opaque, canvas.pixels.astype(int), -1)
        assert (indices_on(console) == expected).all()
    assert len(console.atlases) <= 2
    top = explain(console, *max(drawn(canvas))).top
    assert (top.key or top.layer_key) == "canvas"


@pytest.mark.parametrize("expanded", [False, True])
def test_large_canvases_scroll_and_take_turns(expanded):
    console = Console(GBC, expanded=expanded)
    video = bios.Video(console)
    rng = np.random.default_rng(2)
    canvases = [bios.Canvas(video, 900, 700, COLORS, opaque=True) for _ in range(2)]
    for step in range(12):
        canvas = canvases[step // 3 % 2]
        canvas.pixels = rng.integers(0, 4, (700, 900))
        x, y = 50 * step + 3, 7 * step
        show(console, canvas.layer(scroll=(x, y)))
        assert (indices_on(console) == canvas.pixels[y : y + 144, x : x + 160]).all()


def test_drawing_after_submit_waits_for_the_next():
    console = Console(GBC, expanded=True)
    canvas = bios.Canvas(bios.Video(console), 8, 8, COLORS)
    bios.Video(console).submit(bios.Frame([canvas.layer()]))
    canvas.clear(1)
    console.step()
    assert not console.screen.any()


@pytest.mark.parametrize(("expanded", "lag"), [(False, [1, 2]), (True, [0])])
def test_a_full_redraw_costs_vblanks_and_a_pixel_does_not(expanded, lag):
    console = Console(GBC, expanded=expanded)
    canvas = bios.Canvas(bios.Video(console), 160, 144, COLORS)
    show(console, canvas.layer())
    before = console.frame
    canvas.pixels = np.random.default_rng(0).integers(0, 4, (144, 160))
    show(console, canvas.layer())
    assert console.frame - before - 1 in lag
    before = console.frame
    vram = np.frombuffer(bytes(console.vram), np.uint8)
    canvas.pixels[70, 70] ^= 1
    show(console, canvas.layer())
    assert console.frame == before + 1
    assert 0 < np.count_nonzero(vram != np.frombuffer(bytes(console.vram), np.uint8)) <= 18


def test_lines_match_exact_arithmetic_alone_and_in_arrays():
    rng = random.Random(3)
    for _ in range(200):
        reach = rng.choice([10, 60, 700])
        x1, y1, x2, y2 = (rng.randint(15 - reach, 15 + reach) for _ in range(4))
        steps = max(abs(x2 - x1), abs(y2 - y1), 1)
        exact = [
            (x1 + Fraction((x2 - x1) * n, steps), y1 + Fraction((y2 - y1) * n, steps))
            for n in range(steps + 1)
        ]
        expected = {
            (floor(x + 0.5), floor(y + 0.5)) for x, y in exact if -0.5 <= x < 39.5 and -0.5 <= y < 29.5
        }
        one, many = blank(), blank()
        one.line(x1, y1, x2, y2, 1)
        many.line([x2, x1], [y2, y1], [x1, x2], [y1, y2], [1, 2])
        assert drawn(one) == drawn(many) == expected


@pytest.mark.parametrize("filled", [True, False])
@pytest.mark.parametrize("shape", ["rectangle", "ellipse", "polygon"])
def test_clipping_only_cuts(shape, filled):
    rng = random.Random(4)
    for _ in range(150):
        x, y = rng.randint(-60, 50), rng.randint(-60, 40)
        width, height = (rng.randint(0, rng.choice([4, 40, 150])) for _ in range(2))
        small, large = blank(), blank(300, 300)
        for canvas, shift in ((small, 0), (large, 80)):
            left, top = x + shift, y + shift
            if shape == "polygon":
                canvas.polygon([(left, top), (left + width, top + 3), (left + 5, top + height)], 1, filled)
            else:
                getattr(canvas, shape)(left, top, width, height, 1, filled)
        assert (small.pixels == large.pixels[80:110, 80:120]).all()
        if shape != "polygon" and width and height:
            rows, columns = large.pixels.nonzero()
            assert (np.ptp(columns) + 1, np.ptp(rows) + 1) == (width, height)


@pytest.mark.parametrize("radius", [1, 2, 5, 14])
def test_a_circles_outline_holds_a_flood(radius):
    outline, disc = blank(), blank()
    outline.circle(20, 15, radius, 1, filled=False)
    assert not outline.pixels[15, 20]
    outline.fill(20, 15, 1)
    disc.circle(20, 15, radius, 1)
    assert drawn(outline) == drawn(disc) and (20 + radius, 15) in drawn(disc)


def test_huge_shapes_are_clipped():
    canvas = blank()
    canvas.circle(0, 0, 10**7, 2)
    canvas.line(-1e12, 5, 1e12, 5, 1)
    canvas.pixel([-1, 3, 99], 7.4, [1, 3, 1])
    assert np.bincount(canvas.pixels.ravel()).tolist() == [0, 40, 1159, 1] and canvas.pixels[7, 3] == 3


def test_art_is_stamped_in_the_nearest_colours(tmp_path):
    picture = np.zeros((8, 16, 4), np.uint8)
    picture[0, 8:10] = [(20, 20, 230, 255), (240, 240, 220, 255)]
    Image.fromarray(picture).save(tmp_path / "art.png")
    canvas = blank()
    canvas.clear(3)
    canvas.stamp(1, 2, bios.Video(Console()).load(tmp_path / "art.png", (8, 8)), 1, flip_x=True)
    canvas.stamp(-1, 0, [[1, 0, 2]])
    assert canvas.pixels[2, 6:10].tolist() == [3, 1, 2, 3] and canvas.pixels[0, :3].tolist() == [3, 2, 3]


def test_a_sprites_mask_follows_the_drawing():
    canvas = blank()
    mask = canvas.sprite("canvas").mask(bios.Space.LAYER)
    assert mask.bounds().width == 0
    canvas.rectangle(3, 4, 5, 6, 1)
    assert mask.bounds() == (3, 4, 5, 6)


@pytest.mark.parametrize("color", [4, -1, "#ffffff", (255, 0, 0), 1.5])
def test_a_colour_must_be_an_index(color):
    canvas = blank()
    calls = [(canvas.clear,), (canvas.pixel, 1, 1), (canvas.line, 0, 0, 5, 5), (canvas.circle, 5, 5, 2)]
    for method, *numbers in calls:
        with pytest.raises(ValueError, match="index into its palette, from 0 to 3"):
            method(*numbers, color)


def test_too_many_colours_are_refused_at_once():
    with pytest.raises(bios.HardwareLimitError, match="5 colours.*holds 4.*EXPANDED"):
        bios.Canvas(bios.Video(Console()), 8, 8, [*COLORS, "#123456"])


def test_every_call_as_a_picture():
    assert_picture(sampler(), Path(__file__).parents[1] / "golden" / "canvas" / "shapes.png")
