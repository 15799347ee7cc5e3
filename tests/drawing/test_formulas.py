"""Every effect and blend, on every carrier, against `tests.support.formulas`."""

import math
from dataclasses import replace
from functools import cache

import numpy as np
import pytest

import bios
from bios import BlendMode, Edge, Region, Scope, ShapePoints
from tests.support import formulas

SCREEN, BACKDROP = (160, 144), (40, 90, 140)
# The formulas are worked out for the screen's top left corner, and compared away from its cut edges.
CORNER = [(x, y) for x in range(40) for y in range(32)]
COMPARED = (30, 22)

_random = np.random.default_rng(7)
COLORS = np.column_stack([_random.integers(0, 256, (64, 3)), _random.choice([0, 90, 200, 255, 255], 64)])
INDICES = _random.integers(0, 64, (16, 24))
ART = {(x, y): tuple(COLORS[index] / 255) for (y, x), index in np.ndenumerate(INDICES)}
SHAPE = ShapePoints.capsule((6, 4), (17, 12), 5.2)

EFFECTS = [
    bios.ColorFill((200, 120, 30), 1.7),
    bios.Gleam(0.12, 0.3, 1.4, -0.5),
    bios.ColorSaturation(70),
    bios.Bloom(2.5, 90, 220),
    bios.Glow((255, 90, 20), 0.9, 3, 0, 160),
    bios.Glow((30, 200, 255), 1, 2, 120, 255),
    bios.RowDisplacement(3.3, 2.5, 0.2),
    bios.RowDisplacement(-2, 9, 0.1, bios.Axis.VERTICAL, Edge.STRETCH),
    bios.Ripple(3, 7, 0.3, (10.5, 6.5), 1.5),
    bios.Swirl(100, 30, (5, 7), 9.5, Edge.STRETCH),
]
each_effect = pytest.mark.parametrize("effect", EFFECTS, ids=lambda effect: type(effect).__name__)


def over(scene, image, opacity=1, mode=BlendMode.NORMAL):
    return {at: formulas.blend(scene[at], image.get(at, formulas.CLEAR), opacity, mode) for at in scene}


def moved(image, dx, dy):
    return {(x + dx, y + dy): pixel for (x, y), pixel in image.items()}


EMPTY_SCENE = dict.fromkeys(CORNER, (*np.divide(BACKDROP, 255), 1))
LAYER_IMAGE = {at: ART.get(at, formulas.CLEAR) for at in CORNER}
# Whole levels, so that a step's error is not mixed with that of the drawing before it.
SCENE = {at: tuple(np.rint(np.multiply(pixel, 255)) / 255) for at, pixel in over(EMPTY_SCENE, ART).items()}


def assert_shows(screen, scene):
    width, height = COMPARED
    expected = np.array([[scene[x, y][:3] for x in range(width)] for y in range(height)]) * 255
    assert np.abs(screen[:height, :width] - expected).max() <= 2


def sprite(studio, key="art", **fields):
    return bios.Sprite(key, size=(24, 16), **studio.art(INDICES, COLORS), **fields)


def tiles(studio, **fields):
    cells = np.arange(6).reshape(2, 3)
    return bios.TileLayer("art", cells, **studio.art(INDICES, COLORS), wrap=bios.TileWrap.BLANK, **fields)


@cache
def scene_after(effect, alpha=1, mode=BlendMode.NORMAL, shape=None):
    inside = shape.contains if shape else lambda point: True
    return over(EMPTY_SCENE, formulas.step(effect, SCENE, SCREEN, lambda *point: inside(point), alpha, mode))


@each_effect
def test_on_the_frame_and_below_a_layer(studio, effect):
    assert_shows(studio.show(tiles(studio), backdrop=BACKDROP, effects=[effect]), scene_after(effect))
    below = [replace(effect, scope=Scope.BELOW)]
    assert_shows(studio.show(tiles(studio, effects=below), backdrop=BACKDROP), scene_after(effect))


@each_effect
def test_in_a_region_of_the_frame(studio, effect):
    screen = studio.show(tiles(studio), backdrop=BACKDROP, regions=[Region("r", SHAPE, [effect], 0.7)])
    assert_shows(screen, scene_after(effect, 0.7, shape=SHAPE))


@each_effect
def test_on_an_isolated_layer(studio, effect):
    expected = over(EMPTY_SCENE, formulas.step(effect, LAYER_IMAGE, SCREEN), 0.8)
    assert_shows(studio.show(tiles(studio, effects=[effect], alpha=0.8), backdrop=BACKDROP), expected)
    layer = bios.SpriteLayer("art", [sprite(studio)], effects=[effect], alpha=0.8)
    assert_shows(studio.show(layer, backdrop=BACKDROP), expected)


@each_effect
def test_in_a_region_of_a_sprite(studio, effect):
    shaded = formulas.step(effect, ART, (24, 16), lambda *point: SHAPE.contains(point), 0.7, on_sprite=True)
    screen = studio.show(
        [sprite(studio, x=3, y=2, regions=[Region("r", SHAPE, [effect], 0.7)])], backdrop=BACKDROP
    )
    assert_shows(screen, over(EMPTY_SCENE, moved(shaded, 3, 2)))


@each_effect
def test_in_a_sprites_chain(studio, effect):
    screen = studio.show([sprite(studio, x=4, y=3, alpha=0.8, effects=[effect])], backdrop=BACKDROP)
    if isinstance(effect, bios.Bloom | bios.Glow):
        light = {at: [0.8 * part for part in formulas.emission(effect, pixel)] for at, pixel in ART.items()}
        light = formulas.blurred(moved(light, 4, 3), effect.radius, CORNER)
        scene = over(EMPTY_SCENE, moved(ART, 4, 3), 0.8)
        assert_shows(screen, {at: formulas.lit(scene[at], light[at], effect) for at in CORNER})
        return
    if isinstance(effect, bios.Swirl):
        columns, rows = range(-5, 24), range(-3, 17)
    else:
        reach, axis = math.ceil(abs(getattr(effect, "amplitude", 0))), getattr(effect, "axis", None)
        dx, dy = reach * (axis is not bios.Axis.VERTICAL), reach * (axis is not bios.Axis.HORIZONTAL)
        columns, rows = range(-dx, 24 + dx), range(-dy, 16 + dy)
    shaded = formulas.effect_of(
        effect, ART, (24, 16), [(x, y) for x in columns for y in rows], on_sprite=True
    )
    shaded = {at: formulas.clamp(pixel) for at, pixel in shaded.items()}
    assert_shows(screen, over(EMPTY_SCENE, moved(shaded, 4, 3), 0.8))


@each_effect
def test_through_a_lens_after_another_step(studio, effect):
    first = bios.ColorSaturation(0)
    copy = formulas.step(first, SCENE, SCREEN)
    inside = lambda x, y: SHAPE.contains((x + 1, y - 2))  # noqa: E731
    copy = formulas.step(effect, copy, SCREEN, inside, stretch=True, emitter=SCENE)
    strength = moved(ART, -1, 2)
    copy = {at: (*copy[at][:3], strength[at][3]) for at in CORNER if at in strength}
    region = Region("r", SHAPE, [replace(effect, scope=Scope.BELOW)])
    lens = sprite(studio, x=-1, y=2, alpha=0.9, effects=[replace(first, scope=Scope.BELOW)], regions=[region])
    screen = studio.show(tiles(studio), bios.SpriteLayer("lens", [lens], z=1, alpha=0.9), backdrop=BACKDROP)
    assert_shows(screen, over(SCENE, copy, 0.81))


@pytest.mark.parametrize("mode", BlendMode, ids=lambda mode: mode.name)
def test_blend_modes(studio, mode):
    def upper(**fields):
        return sprite(studio, "upper", x=5, y=3, **fields)

    expected = over(SCENE, moved(ART, 5, 3), 0.6, mode)
    for layer in (
        bios.SpriteLayer("top", [upper(blend=mode, alpha=0.75)], z=1, alpha=0.8),
        bios.SpriteLayer("top", [upper(blend=mode, alpha=0.6, effects=[bios.ColorSaturation(255)])], z=1),
        bios.SpriteLayer("top", [upper()], z=1, alpha=0.6, blend=mode),
        replace(tiles(studio, z=1, alpha=0.6, blend=mode, scroll=(-5, -3)), key="top"),
    ):
        assert_shows(studio.show(tiles(studio), layer, backdrop=BACKDROP), expected)

    isolated = bios.SpriteLayer("both", [sprite(studio), upper(blend=mode)], regions=[Region("nothing")])
    expected = over(EMPTY_SCENE, over(LAYER_IMAGE, moved(ART, 5, 3), 1, mode))
    assert_shows(studio.show(isolated, backdrop=BACKDROP), expected)

    for effect in EFFECTS[0], EFFECTS[1], EFFECTS[-1]:
        screen = studio.show(
            tiles(studio), backdrop=BACKDROP, regions=[Region("r", SHAPE, [effect], 0.5, mode)]
        )
        assert_shows(screen, scene_after(effect, 0.5, mode, SHAPE))
    screen = studio.show(tiles(studio), backdrop=BACKDROP, effects=[EFFECTS[0]], blend=mode)
    assert_shows(screen, scene_after(EFFECTS[0], 1, mode))


@pytest.mark.parametrize("invert", [False, True])
@pytest.mark.parametrize("stencil", bios.StencilMode)
@pytest.mark.parametrize("feather", [0, 6])
def test_transparency(studio, invert, stencil, feather):
    def kept(x, y):
        distance = math.hypot(x + 0.5 - 11, y + 0.5 - 8) - 6
        covered = min(max(0.5 - distance / feather, 0), 1) if feather else distance <= 0
        removed = 1 - covered if invert != (stencil is bios.StencilMode.TRANSPARENT_OUTSIDE) else covered
        return 1 - 0.9 * removed

    expected = over(EMPTY_SCENE, {at: (*pixel[:3], pixel[3] * kept(*at)) for at, pixel in ART.items()})
    shape = ShapePoints([(11, 8)], 6, invert=invert)
    regions = [Region("r", shape, [bios.Transparency(stencil, feather)], 0.9, BlendMode.ADD)]
    assert_shows(studio.show(tiles(studio), regions=regions, backdrop=BACKDROP), expected)
    assert_shows(studio.show(tiles(studio, regions=regions), backdrop=BACKDROP), expected)
    assert_shows(studio.show([sprite(studio, regions=regions)], backdrop=BACKDROP), expected)


def test_a_halo_in_an_isolated_layer_grows_its_alpha(studio):
    for effect in EFFECTS[3:5]:
        light = formulas.blurred(
            {at: formulas.emission(effect, ART[at]) for at in ART}, effect.radius, CORNER
        )
        image = {at: formulas.lit(LAYER_IMAGE[at], light[at], effect) for at in CORNER}
        layer = bios.SpriteLayer(
            "a", [sprite(studio, effects=[effect])], alpha=0.7, regions=[Region("nothing")]
        )
        assert_shows(studio.show(layer, backdrop=BACKDROP), over(EMPTY_SCENE, image, 0.7))
