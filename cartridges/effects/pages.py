"""The gallery's pages. Each is a function that adds its effects to the plain stage, on every tick."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

import bios
from bios import BlendMode, Region, Scope, ShapePoints, Transform

MIDDLE = (128, 112)


class Page(NamedTuple):
    title: str
    caption: str
    apply: Callable


PAGES = []


def page(title, caption):
    """Return a decorator that adds its function to the gallery."""
    return lambda apply: PAGES.append(Page(title, caption, apply))


def on_scene(stage, effects=(), regions=()):
    """Apply effects through an empty layer, because the frame's own effects would change the captions too."""
    regions = [replace(region, effects=below(region.effects)) for region in regions]
    stage.frame.layers.append(bios.SpriteLayer("filter", z=3, effects=below(effects), regions=regions))


def below(effects):
    return [replace(effect, scope=Scope.BELOW) for effect in effects]


# The ten effects


@page("ColorFill", "a hit flash, and a town in silhouette")
def color_fill(stage):
    flash = Region("flash", effects=[bios.ColorFill("#ffffff")], alpha=0.6 + 0.4 * stage.wave(0.8))
    for sprite in stage.actors.sprites:
        sprite.regions = [flash]
    stage.town.regions = [Region("night", effects=[bios.ColorFill("#283060")], blend=BlendMode.MULTIPLY)]


@page("Gleam", "a band of light sweeps across")
def gleam(stage):
    on_scene(stage, [bios.Gleam(sweep=(0.3 + stage.seconds / 2) % 1.7 - 0.15, width=0.16, gain=1.3)])


@page("ColorSaturation", "from grey to full colour")
def color_saturation(stage):
    on_scene(stage, [bios.ColorSaturation(127.5 - 127.5 * stage.wave(5, 0.15))])


@page("Bloom", "bright pixels spill their own colour")
def bloom(stage):
    on_scene(stage, [bios.Bloom(radius=10 + 3 * stage.wave(3), threshold=150)])


@page("Glow", "bright pixels spill a chosen colour")
def glow(stage):
    on_scene(stage, [bios.Glow("#30ff90", 2 + 0.6 * stage.wave(2), radius=12, threshold=170)])


@page("Transparency", "a feathered hole shows the backdrop")
def transparency(stage):
    iris = ShapePoints.circle((110, 104), 76 + 24 * stage.wave(4))
    on_scene(stage, regions=bios.stencil(iris, bios.StencilMode.TRANSPARENT_OUTSIDE, feather=28))


@page("RowDisplacement", "rows slide along a sine wave")
def row_displacement(stage):
    on_scene(stage, [bios.RowDisplacement(5, 5, stage.seconds, edge=bios.Edge.STRETCH)])


@page("Ripple", "rings spread from a point")
def ripple(stage):
    on_scene(stage, [bios.Ripple(7, 8, stage.seconds, MIDDLE, decay=1.5, edge=bios.Edge.STRETCH)])


@page("Swirl", "a disc twists, most at its middle")
def swirl(stage):
    on_scene(stage, [bios.Swirl(170 * stage.wave(5, 0.1), center=(110, 112), radius=88)])


def old_television(sample, x, y):
    pixels = sample(x, y)
    pixels[..., 0] = sample(x + 2, y)[..., 0]
    pixels *= np.where(y[:, :1, None] % 2 < 1, (1.15, 1.15, 1.15, 1), (0.6, 0.6, 0.6, 1))
    return pixels


@page("Custom", "your own function of x and y")
def custom(stage):
    screen = ShapePoints.rounded_rectangle((24, 36), 160, 128, 20)
    on_scene(stage, regions=[Region("television", screen, [bios.Custom(old_television)])])


# The seven blend modes


def blended_discs(mode, stage):
    discs = [
        stage.disc(tint, 124 + 28 * stage.wave(9, n / 3), 122 + 28 * stage.wave(9, n / 3 + 0.25), blend=mode)
        for n, tint in enumerate(("red", "green", "blue"))
    ]
    stage.actors.sprites += discs


FORMULAS = {
    BlendMode.NORMAL: "the source covers what is below",
    BlendMode.ADD: "below + source",
    BlendMode.SUBTRACT: "below - source",
    BlendMode.MULTIPLY: "below * source",
    BlendMode.SCREEN: "below + source - below * source",
    BlendMode.HALF: "(below + source) / 2",
    BlendMode.HALF_SUBTRACT: "(below - source) / 2",
}
PAGES += [Page(f"Blend {mode.name}", text, partial(blended_discs, mode)) for mode, text in FORMULAS.items()]


# Carriers and scopes


@page("Sprite chains", "effects ride the sprite's transform")
def sprite_chains(stage):
    balloon, ghost, gem = stage.actors.sprites
    balloon.effects = [bios.ColorSaturation(60), bios.Swirl(70 * stage.wave(3), center=(16, 18), radius=20)]
    ghost.effects = [bios.RowDisplacement(3, 2, stage.seconds)]
    ghost.alpha = 0.8
    gem.effects = [bios.Gleam(stage.seconds % 1.6, width=0.3, gain=1.6)]
    for sprite in stage.actors.sprites:
        sprite.pivot = sprite.center(bios.Space.QUAD)
        sprite.transform = Transform.scale(1.5).then(Transform.rotation(14 * stage.wave(4)))


@page("Halos", "Glow and Bloom reach past the art")
def halos(stage):
    balloon, ghost, gem = stage.actors.sprites
    strength = 190 + 60 * stage.wave(2)
    balloon.effects = [bios.Bloom(radius=12, intensity=strength)]
    ghost.effects = [bios.ColorFill("#102018"), bios.Glow("#40ff70", radius=12, intensity=strength)]
    gem.effects = [bios.Glow("#2080ff", radius=12, intensity=strength)]


def magnify(center, sample, x, y):
    return sample((x + center[0]) / 2, (y + center[1]) / 2)


@page("Lenses", "sprites that work on the scene below")
def lenses(stage):
    x, y = round(76 + 40 * stage.wave(8)), 132
    glass = stage.disc("white", x, y, effects=below([bios.Custom(partial(magnify, (x, y)))]))
    rim = ShapePoints([(32, 32)], radius=31, stroke_width=3)
    glass.regions = [Region("rim", rim, below([bios.ColorFill("#f0c040")]))]
    drop = stage.disc("blue", 214, 112 + 24 * stage.wave(5))
    rings = bios.Ripple(3, 16, stage.seconds, (drop.x, drop.y))
    drop.effects = below([rings, bios.Glow("#103070", radius=6)])
    stage.frame.layers.append(bios.SpriteLayer("lenses", [glass, drop], z=3))


@page("Scope LAYER", "only the town's own pixels waver")
def scope_layer(stage):
    stage.town.effects = [bios.RowDisplacement(3, 9, stage.seconds), bios.ColorSaturation(0)]


@page("Scope BELOW", "the town and all behind it; not the sprites")
def scope_below(stage):
    stage.town.effects = below([bios.RowDisplacement(3, 9, stage.seconds), bios.ColorSaturation(0)])


@page("Isolated layer", "the balls cover each other, then blend as one")
def isolated_layer(stage):
    blended_discs(BlendMode.NORMAL, stage)
    stage.actors.blend = BlendMode.ADD
    stage.actors.alpha = 0.75 + 0.2 * stage.wave(3)


@page("Frame effects", "last of all, and over the text too")
def frame_effects(stage):
    stage.frame.effects = [bios.ColorFill("#ffb060", 1.1 + 0.3 * stage.wave(4))]
    stage.frame.blend = BlendMode.MULTIPLY


# Regions


def spotlight(make_shape, stage):
    effects = [bios.ColorFill("#ffd070", 2.2)]
    on_scene(stage, regions=[Region("spot", make_shape(stage), effects, blend=BlendMode.MULTIPLY)])


def star(stage):
    tips, dents = (ShapePoints.regular_polygon(MIDDLE, radius, 10).points for radius in (72, 30))
    return ShapePoints.polygon([(dents if n % 2 else tips)[n] for n in range(10)], 4 + 4 * stage.wave(2))


def turned(shape, stage):
    spin = Transform.rotation(20 + 30 * stage.seconds, MIDDLE)
    return replace(shape, transform=Transform.scale(1.4, 0.8, MIDDLE).then(spin))


CARD = ShapePoints.rounded_rectangle((68, 72), 120, 80, 16)
HEXAGON = ShapePoints.regular_polygon(MIDDLE, 56, 6)
SHAPES = [
    ("circle", "a point and a radius", lambda stage: ShapePoints.circle((110 + 50 * stage.wave(6), 116), 48)),
    ("capsule", "a segment and a radius", lambda stage: ShapePoints.capsule((50, 140), (200, 60), 26)),
    (
        "triangle",
        "the lighthouse's beam",
        lambda stage: ShapePoints.triangle(
            (230, 93), (0, 60 + 50 * stage.wave(6)), (0, 130 + 50 * stage.wave(6))
        ),
    ),
    ("rectangle", "with rounded corners", lambda stage: CARD),
    ("polygon", "any outline, grown by a radius", star),
    (
        "stroke",
        "a band along the outline",
        lambda stage: replace(HEXAGON, stroke_width=14 + 8 * stage.wave(2)),
    ),
    ("inverted", "everything but the shape", lambda stage: HEXAGON.inverted()),
    ("transform", "a shape has its own transform", partial(turned, HEXAGON)),
]
PAGES += [Page(f"Region: {name}", text, partial(spotlight, shape)) for name, text, shape in SHAPES]


@page("Region on a sprite", "the shape is in the sprite's own pixels")
def region_on_a_sprite(stage):
    level = ShapePoints.rectangle((0, 22 + 8 * stage.wave(3, 0.3)), 32, 48)
    for sprite in stage.actors.sprites:
        sprite.regions = [Region("paint", level, [bios.ColorFill("#40e060")], blend=BlendMode.MULTIPLY)]
        sprite.pivot = (16, 24)
        sprite.transform = Transform.scale(1.5).then(Transform.rotation(-15))


@page("Stencil", "a hole in the town, with effects on each side")
def stencil(stage):
    hole = ShapePoints.circle((84 + 44 * stage.wave(7), 136), 30)
    inside = [bios.RowDisplacement(2, 16, stage.seconds)]
    outside = [bios.ColorSaturation(70)]
    stage.town.regions = bios.stencil(hole, feather=4, inside=inside, outside=outside)
