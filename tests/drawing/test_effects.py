"""Scopes, order, halos, lenses, Custom, the hardware underneath, and mistakes."""

import math
import random
from dataclasses import dataclass

import numpy as np
import pytest

import bios
from bios import BlendMode, ColorFill, Custom, Glow, Region, Scope, ShapePoints, Transform
from bios.effects import stock
from bios.submit.effects.compile import compile_sprite
from bios.submit.effects.coverage import weights_at, weights_over
from bios.submit.effects.steps import EFFECT_TYPES
from tests.support.drawing import Studio, painted, random_pose, random_transform
from vconsole.hardware import GBC, PROFILES
from vconsole.hardware.ppu import fx, kernels
from vconsole.hardware.ppu.fx import compositor

RED, GREEN, BLUE, WHITE, BLACK = [255, 0, 0], [0, 255, 0], [0, 0, 255], [255, 255, 255], [0, 0, 0]
UNCHANGED = bios.ColorSaturation(255)


def negative(sample, x, y):
    pixels = sample(x, y)
    pixels[..., :3] = 1 - pixels[..., :3]
    return pixels


def test_below_reaches_this_layer_and_those_under_it_only(studio):
    middle = bios.SpriteLayer(
        "middle", [studio.block("b", GREEN, 8)], z=1, effects=[Custom(negative, scope=Scope.BELOW)]
    )
    screen = studio.show([studio.block("a", RED)], middle, [studio.block("c", BLUE, 16)])
    assert screen[0, [0, 8, 16, 24]].tolist() == [[0, 255, 255], [255, 0, 255], BLUE, WHITE]


def test_effects_run_before_regions_and_each_sees_the_last(studio):
    region = Region("r", ShapePoints.rectangle((0, 0), 4, 8), [Custom(negative)])
    screen = studio.show(
        [studio.block("a", RED, regions=[region], effects=[ColorFill(BLUE), Custom(negative)])]
    )
    assert screen[0, [3, 4, 8]].tolist() == [BLUE, [255, 255, 0], BLACK]


def test_a_stencil_cuts_the_layer_and_treats_the_scene_on_each_side(studio):
    regions = bios.stencil(
        ShapePoints.circle((20, 20), 9), inside=[Custom(negative)], outside=[ColorFill(BLUE)]
    )
    screen = studio.show(studio.wall("under", RED), studio.wall("roof", GREEN, z=1, regions=regions))
    assert screen[20, [20, 40]].tolist() == [[0, 255, 255], BLUE]
    assert len(bios.stencil(ShapePoints())) == 1


def test_regions_cover_exactly_what_their_shape_contains(studio):
    rng = random.Random(3)
    for _ in range(25):
        points = [(rng.randrange(48) / 2, rng.randrange(48) / 2) for _ in range(rng.randint(1, 7))]
        options = rng.choice([0, 2.5]), rng.choice([0, 0, 3]), rng.random() < 0.3
        shape = ShapePoints(
            points, *options, rng.choice([random_transform(rng), Transform.perspective(-0.06, 0)])
        )
        screen = studio.show(regions=[Region("r", shape, [ColorFill(WHITE)])])
        expected = [[shape.contains((x + 0.5, y + 0.5)) for x in range(28)] for y in range(28)]
        assert screen[:28, :28, 0].astype(bool).tolist() == expected, shape


def test_an_effect_that_changes_nothing_leaves_every_pixel_in_place(studio):
    rng = random.Random(5)
    art = studio.art(
        np.random.default_rng(5).integers(0, 9, (24, 24)), [(30 * n, 255 - n, 7) for n in range(8)]
    )
    for _ in range(30):
        sprite = bios.Sprite("a", **art, **random_pose(rng, 10, 16))
        layer = bios.SpriteLayer("a", [sprite], scroll=(3, -2), transform=random_transform(rng))
        plain = studio.show(layer)
        sprite.effects = [UNCHANGED, bios.Ripple(0.3, 1), Custom(lambda sample, x, y: sample(x, y))]
        assert (studio.show(layer) == plain).all()
        sprite.effects = [ColorFill(WHITE, scope=Scope.BELOW)]
        assert (studio.show(layer).any(axis=2) == plain.any(axis=2)).all()
        sprite.effects = [Glow(radius=0.01), ColorFill(BLACK)]
        assert ((studio.show(layer)[..., 0] > 128) == plain.any(axis=2)).all()


def test_a_halo_takes_the_colour_before_it_and_lies_over_later_sprites(studio):
    effects = [Custom(lambda sample, x, y: sample(x, y)[..., [1, 0, 2, 3]]), bios.Bloom(4), ColorFill(BLACK)]
    screen = studio.show([studio.block("a", RED, 8, 8, effects=effects), studio.block("b", BLACK, 16, 8)])
    assert screen[12, 16, 1] > 40 and not screen[..., [0, 2]].any()


def test_a_halo_fades_with_its_sprite_and_layer_and_ignores_the_blend(studio):
    sprite = studio.block("a", BLACK, size=(16, 16), alpha=0.5, blend=BlendMode.SUBTRACT, effects=[Glow()])
    assert studio.show(bios.SpriteLayer("a", [sprite], alpha=0.5))[8, 8].tolist() == [64, 64, 64]


def test_a_halo_grows_with_the_sprite_and_comes_from_the_screen_only(studio):
    small = studio.block("a", WHITE, 20, 20, effects=[Glow(radius=2)], transform=Transform.scale(2))
    assert painted(studio.show([small])) == (16, 16, 24, 24)
    assert painted(studio.show([studio.block("a", WHITE, -8, 20, effects=[Glow()])])) is None


def test_a_displacement_brings_art_in_from_off_the_screen(studio):
    assert painted(
        studio.show([studio.block("a", RED, -12, effects=[bios.RowDisplacement(-9, 0, 0.25)])])
    ) == (0, 0, 5, 8)


@pytest.mark.filterwarnings("ignore:.*is a lens")
def test_lenses_see_neither_their_layer_nor_each_other(studio):
    def lens(key, x, **fields):
        return studio.block(
            key, GREEN, x, effects=[Custom(negative, scope=Scope.BELOW), ColorFill(GREEN)], **fields
        )

    sprites = [studio.block("art", BLUE, 8, 4, z=-1), lens("a", 0), lens("b", 4, blend=BlendMode.SUBTRACT)]
    screen = studio.show(sprites, backdrop=RED)
    assert screen[0, [0, 6, 11, 12]].tolist() == [[0, 255, 255]] * 3 + [RED]
    assert screen[5, 9].tolist() == BLUE


def test_transparency_weakens_a_lens(studio):
    porthole = Region("r", ShapePoints.rectangle((0, 0), 4, 8), [bios.Transparency(scope=Scope.BELOW)], 0.75)
    lens = studio.block("a", RED, 10, effects=[ColorFill(WHITE, scope=Scope.BELOW)], regions=[porthole])
    lens.transform = Transform.scale(2)
    assert studio.show([lens])[0, [9, 17, 18], 0].tolist() == [0, 64, 255]


def test_blurs_are_shared_and_work_follows_the_footprint(studio, monkeypatch):
    blurred, halos, asked = [], [], []
    monkeypatch.setattr(kernels.active, "add_halos", lambda image, placed, *blur: halos.append(len(placed)))
    monkeypatch.setattr(fx.Blur, "apply", lambda blur, light: blurred.append(light.shape[1:]))

    def watch(sample, x, y):
        asked.append(x.shape)
        return sample(x + 2, y)

    def sprites(effects_of):
        turn = {"pivot": (4, 4), "transform": Transform.rotation(33)}
        return [
            studio.block(f"{n}", RED, 20 + 10 * n, 20, effects=effects_of(n), **turn if n == 2 else {})
            for n in range(5)
        ]

    studio.show(sprites(lambda n: [Glow((n, 0, 0), radius=3)]))
    studio.show(sprites(lambda n: [Glow((n, 0, 0), radius=3, scope=Scope.BELOW)]))
    assert halos == [5]
    assert len(blurred) == 1 and all(height < 24 and width < 60 for height, width in blurred)
    studio.show([studio.block("a", RED, 20, 20, effects=[Custom(watch, scope=Scope.BELOW)] * 3)])
    assert len(asked) == 3 and all(height <= 10 and width <= 16 for height, width in asked)


def test_a_frame_without_effects_never_enters_the_fx_unit(studio, monkeypatch):
    studio.show([studio.block("a", RED, effects=[Glow()])])
    monkeypatch.setattr(compositor.Compositor, "draw", None)
    assert studio.show([studio.block("a", RED, alpha=0.5, blend=BlendMode.ADD)])[0, 0, 0] == 128


@pytest.mark.parametrize(
    ("edge", "beyond"), [(bios.Edge.BLANK, [0, 0, 0, 0]), (bios.Edge.STRETCH, [1, 0, 0, 1])]
)
def test_what_custom_is_given(studio, edge, beyond):
    seen = {}

    @dataclass  # so it cannot be hashed
    class Probe:
        def __call__(self, sample, x, y):
            seen.update(x=x[0].tolist(), y=y[:, 0].tolist(), hole=sample(7.5, 0).tolist())
            seen.update(beyond=sample(np.array([-0.1, -math.inf]), 0).tolist(), none=sample([], []).shape)
            return np.full((*x.shape, 4), [math.nan, 7, -1, 1])

    art = studio.art(np.tile([0] * 4 + [1] * 4, (8, 1)), [RED, (9, 9, 9, 0)])
    screen = studio.show([bios.Sprite("a", 30, **art, effects=[Custom(Probe(), edge)])])
    centres = [n + 0.5 for n in range(8)]
    assert seen == {"x": centres, "y": centres, "hole": [0, 0, 0, 0], "beyond": [beyond] * 2, "none": (0, 4)}
    assert painted(screen) == (30, 0, 4, 8) and screen[0, 30].tolist() == GREEN


def test_a_faulty_custom_raises_when_drawn(studio):
    for result in (lambda sample, x, y: sample(x, y)[..., :3], lambda sample, x, y: None):
        with pytest.raises(ValueError, match=r"x.shape \+ \(4,\)"):
            studio.show(effects=[Custom(result)])
    with pytest.raises(ZeroDivisionError):
        studio.show(effects=[Custom(lambda sample, x, y: 1 / 0)])
    assert studio.show(backdrop=RED)[0, 0].tolist() == RED


@pytest.mark.parametrize("profile", PROFILES.values(), ids=list(PROFILES))
def test_effects_work_within_each_profile(backend, profile):
    studio = Studio(profile, expanded=False)
    wall = studio.wall("wall", WHITE, regions=bios.stencil(ShapePoints.rectangle((0, 0), 40, 40)))
    screen = studio.show(wall, [studio.block("a", WHITE, 16, 16, effects=[ColorFill((1, 2, 3))])])
    assert screen[20, [8, 20, 50]].tolist() == [BLACK, [1, 2, 3], WHITE]


def test_a_dropped_sprite_takes_its_halo_and_overhang_along(backend):
    studio = Studio(GBC, expanded=False)
    art = studio.art(np.zeros((8, 8), int), [WHITE])
    last = bios.Sprite("last", 130, 40, **art, effects=[bios.RowDisplacement(6, 0, 0.25), Glow()])
    others = [bios.Sprite(f"{n}", 8 * n, 40, z=1, **art) for n in range(10)]
    assert painted(studio.show([last, *others])) == (0, 40, 80, 8)
    assert painted(studio.show([last, *others[1:]])) == (8, 36, 128, 16)


def test_mid_frame_writes_land_on_their_line_under_effects(studio):
    console, palettes = studio.console, studio.console.palette_ram
    sprite = studio.block("a", RED, 0, 40, (8, 32), effects=[Custom(negative)])
    wall = studio.wall("wall", GREEN, effects=[UNCHANGED], wrap=bios.TileWrap.BLANK, scroll=(-16, 0))
    studio.show(wall, [sprite], effects=[UNCHANGED])
    slot = console.profile.first_sprite_palette + int(console.oam[0]["palette"])

    def recolor():
        palettes.write(slot, [BLUE])
        console.reg.BACKDROP = console.profile.color.encode(WHITE)

    console.on_line(50, recolor)
    console.on_line(4, lambda: setattr(console.reg, "BG0_X", -32))
    console.step()
    screen = console.screen
    assert screen[[49, 50], 0].tolist() == [[0, 255, 255], [255, 255, 0]]
    assert screen[[49, 50], 100].tolist() == [BLACK, WHITE]
    assert screen[[3, 4]][:, [16, 32]].tolist() == [[GREEN, BLACK], [BLACK, GREEN]]


def test_layers_on_separate_lines_keep_their_own_effects(studio):
    upper = studio.wall("upper", RED, lines=(0, 49), effects=[ColorFill(BLUE)])
    lower = studio.wall("lower", RED, z=1, lines=(60, 99), effects=[Custom(negative, scope=Scope.BELOW)])
    assert studio.show(upper, lower)[[49, 50, 60, 100], 0].tolist() == [BLUE, BLACK, [0, 255, 255], BLACK]


@pytest.mark.skipif("native" not in kernels.available(), reason="the extension is not built")
@pytest.mark.filterwarnings("ignore:a sprite with a BELOW effect")
def test_back_ends_agree_with_everything_on():
    def effects(rng):
        stock = [
            ColorFill((9, 200, 90), rng.uniform(0, 3), scope=rng.choice(list(Scope))),
            bios.Gleam(rng.random(), 0.3, 2),
            bios.Bloom(rng.uniform(0, 20), 60, scope=rng.choice(list(Scope))),
            Glow((255, 9, 90), radius=rng.uniform(0, 9)),
            bios.Transparency(feather=5),
            bios.Ripple(3, 5, center=(9, 9), scope=rng.choice(list(Scope))),
            bios.Swirl(90, center=(12, 12), radius=30),
        ]
        shape = ShapePoints([(rng.uniform(0, 40), rng.uniform(0, 40)) for _ in range(4)], 3)
        region = Region("r", shape, rng.sample(stock, 2), rng.random(), rng.choice(list(BlendMode)))
        return {"effects": rng.sample(stock[1:4] + stock[5:], rng.randrange(3)), "regions": [region]}

    for seed in range(6):
        screens = []
        for name in kernels.available():
            with kernels.use(name):
                rng, numbers, studio = random.Random(seed), np.random.default_rng(seed), Studio()
                art = studio.art(numbers.integers(0, 9, (24, 24)), numbers.integers(0, 256, (8, 4)))
                sprites = [
                    bios.Sprite(f"{n}", **art, **random_pose(rng, 20, 20), **effects(rng)) for n in range(8)
                ]
                top = bios.SpriteLayer(
                    "top", sprites[4:], z=2, blend=rng.choice(list(BlendMode)), **effects(rng)
                )
                screens.append(
                    studio.show(bios.TileLayer("t", [[0, 1]], **art), sprites[:4], top, **effects(rng))
                )
        assert all((screen == screens[0]).all() for screen in screens) and screens[0].std() > 5


@pytest.mark.parametrize(
    "mistake",
    [
        *[(kind, "radius", math.nan) for kind in (bios.Bloom, Glow, bios.Swirl)],
        *[(kind, "fill_intensity", -1) for kind in (ColorFill, Glow)],
        *[
            (kind, name, bad)
            for kind in (bios.Bloom, Glow)
            for name in ("threshold", "intensity")
            for bad in (-1, 256)
        ],
        (bios.Transparency, "feather", -math.inf),
        (bios.Ripple, "decay", -1),
        (bios.Ripple, "center", (math.inf, 0)),
        (bios.Gleam, "width", 0),
        (bios.ColorSaturation, "saturation", 256),
        (bios.RowDisplacement, "amplitude", math.nan),
    ],
    ids=lambda mistake: f"{mistake[0].__name__}-{mistake[1]}",
)
def test_parameters_out_of_range(mistake):
    kind, name, value = mistake
    with pytest.raises(ValueError, match=name):
        kind(**{name: value})


@pytest.mark.parametrize(
    ("error", "words", "fields"),
    [
        (ValueError, "empty key", {"regions": [Region("")]}),
        (ValueError, "'a'.*limit is 1024", {"effects": [bios.Swirl(radius=1e9)]}),
        (ValueError, "limit is 256", {"effects": [UNCHANGED] * 257}),
        (ValueError, "1,048,576", {"effects": [UNCHANGED], "size": (1024, 1032)}),
        (ValueError, "NaN", {"regions": [Region("r", alpha=math.nan)]}),
        (TypeError, r"effects=\[Glow", {"effects": Glow()}),
        (TypeError, "Custom", {"effects": [negative]}),
        (TypeError, "`regions`", {"effects": [Region("r")]}),
        (TypeError, "unpack", {"regions": [bios.stencil(ShapePoints())]}),
        (TypeError, "BlendMode", {"regions": [Region("r", blend="add")]}),
    ],
)
def test_bad_effects_leave_the_last_frame_in_force(error, words, fields):
    studio = Studio()
    before = studio.show([studio.block("a", RED, effects=[Glow()])])
    with pytest.raises(error, match=words):
        studio.show([studio.block("a", GREEN, **fields)])
    studio.console.step()
    assert (studio.console.screen == before).all()


@pytest.mark.filterwarnings("error")
def test_extreme_parameters_still_draw(studio):
    huge = [
        bios.Bloom(1e300),
        Glow(fill_intensity=1e300, radius=1e-300),
        bios.Gleam(1e300, 1e-300, 1e300, 1e300),
        bios.Gleam(0, 1e300, -1e300),
        bios.RowDisplacement(1e300, 1e300, 1e300),
        bios.Ripple(1e300, 1e300, 1e300, (1e300, 0), 1e300),
        bios.Swirl(1e300, radius=1e300),
        bios.Transparency(feather=1e300),
    ]
    for effect in huge:
        regions = [Region("r", ShapePoints.triangle((1e300, 0), (0, 0), (0, 1e300)), [effect])]
        studio.show([studio.block("a", RED, regions=regions)], regions=regions)
        assert studio.show(effects=[effect, ColorFill(RED)])[9, 9].tolist() == RED


def test_a_circle_covers_the_same_pixels_by_its_box_as_point_by_point():
    screen = fx.PixelBox(0, 0, 40, 30)
    for center in [(20, 15), (3.25, 28.25), (-4.7, 0.3), (41.1, -6), (300, 300)]:
        for stroke_width, feather in [(0, 0), (0, 7), (3, 0)]:
            circle = bios.ShapePoints([center], 9.5, stroke_width)
            near, weights = weights_over(circle, screen, feather)
            covered = np.zeros(screen.shape, int)
            if not near.is_empty:
                covered[near.within(screen)] = weights
            assert (covered == weights_at(circle, *screen.centers(), feather)).all()


def test_a_malformed_backdrop_is_refused_where_it_is_written():
    with pytest.raises(ValueError, match="'navy' is not a colour"):
        bios.Frame(backdrop="navy")


def test_every_stock_effect_is_exported_and_can_be_drawn():
    stock_effects = {kind for kind in vars(stock).values() if isinstance(kind, type)}
    stock_effects = {kind for kind in stock_effects if stock.ScreenSpaceEffect in kind.__mro__[1:]}
    assert stock_effects == set(EFFECT_TYPES), "give the effect a line in RENDERERS"
    for kind in stock_effects:
        assert getattr(bios, kind.__name__) is kind


def test_a_length_below_zero_counts_as_none():
    for kind, name in (bios.Bloom, "radius"), (Glow, "radius"), (bios.Swirl, "radius"):
        assert kind(**{name: -0.6}) == kind(**{name: 0})
    assert bios.Transparency(feather=-2) == bios.Transparency(feather=0)
    assert ShapePoints.circle((3, 4), -1) == ShapePoints.circle((3, 4), 0)
    assert ShapePoints.rounded_rectangle((0, 0), 8, 8, -1) == ShapePoints.rectangle((0, 0), 8, 8)
    assert set(ShapePoints.regular_polygon((3, 4), -1, 5).points) == {(3, 4)}


def test_an_effect_that_a_lens_ignores_is_named():
    lens = bios.Sprite("lens", effects=[ColorFill("#123456"), bios.ColorSaturation(7, scope=Scope.BELOW)])
    with pytest.warns(UserWarning, match="lens.*ColorFill is ignored"):
        compile_sprite(lens)
