"""Lays passes on the main and sub screens by level, then applies colour math, shadow and highlight."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from vconsole.hardware.ppu.kernels.interface import (
    FAINTEST_PIXEL,
    HIGHLIGHTS,
    KEEPS_LIGHT,
    LEVEL_BITS,
    LIGHT_BITS,
    NO_MATH,
    OPAQUE_ALPHA,
    SHADOWS,
    Image,
    MixStep,
    MixStyle,
)
from vconsole.hardware.ppu.kernels.numpy.pixels import blend_pixels

Array = NDArray[Any]
IN_SHADOW, IN_LIGHT, IN_HIGHLIGHT = range(3)


class Screens(NamedTuple):
    """Both screens, and what is known of each pixel, once every step is laid."""

    main: Image
    sub: Image
    on_sub: Array
    """Where the sub screen is no hole."""
    front: Array
    """The attributes of the main screen's frontmost pixel."""
    lit: Array
    """Where some cell has priority."""


def regions_of(settings: Array, columns: Array) -> Array:
    """For each pixel, the bit of an area that stands for it. `settings` has a row for each line."""
    left_1, right_1, left_2, right_2 = settings.T[:4, :, None]
    in_first = (left_1 <= columns) & (columns <= right_1)
    in_second = (left_2 <= columns) & (columns <= right_2)
    regions: Array = np.uint8(1) << in_first + np.uint8(2) * in_second
    return regions


def _lay(screen: Image, image: Image, shown: Array, step: MixStep) -> None:
    if step.alpha == 255 and not step.blend and image.min(where=shown, initial=OPAQUE_ALPHA) >= OPAQUE_ALPHA:
        np.copyto(screen, image, where=shown)
    else:
        screen[shown] = blend_pixels(screen[shown], image[shown], step.alpha, step.blend)


def lay_steps(
    backdrop: Image,
    images: Array,
    attributes: Array,
    steps: Array,
    regions: Array,
    fixed: Array,
    style: MixStyle,
) -> Screens:
    """`fixed` is a column, with the fixed colour of each line."""
    screens = Screens(
        main=backdrop.copy(),
        sub=np.broadcast_to(fixed.astype(np.uint32), backdrop.shape).copy(),
        on_sub=np.zeros(backdrop.shape, bool),
        front=np.full(backdrop.shape, 0 if style.backdrop_takes_math else NO_MATH, np.uint8),
        lit=np.zeros(backdrop.shape, bool),
    )
    for step in map(MixStep._make, steps.tolist()):
        image = images[step.source]
        marks = attributes[step.source]
        chosen = image >= FAINTEST_PIXEL
        if step.level >= 0:
            chosen &= marks & LEVEL_BITS == step.level
        on_main = regions & step.main != 0
        if style.shadow and not step.is_plane:
            screens.lit[on_main & (marks & LEVEL_BITS != 0)] = True
        np.copyto(screens.front, marks if step.takes_math else marks | NO_MATH, where=chosen & on_main)
        drawn = chosen & (marks & LIGHT_BITS < HIGHLIGHTS)
        _lay(screens.main, image, drawn & on_main, step)
        if step.sub:
            on_sub = drawn & (regions & step.sub != 0)
            screens.on_sub[on_sub] = True
            _lay(screens.sub, image, on_sub, step)
    return screens


def _channels(image: Image) -> Array:
    return image.view(np.uint8).reshape(*image.shape, 4)[..., :3]


def takes_math(screens: Screens, regions: Array, style: MixStyle) -> Array:
    """The pixels that colour math applies to."""
    return (regions & style.math != 0) & (screens.front & NO_MATH == 0)  # type: ignore[no-any-return]


def is_halved(screens: Screens, regions: Array, style: MixStyle) -> Array:
    """The pixels whose colour math would be halved."""
    halved: Array = (regions & style.black == 0) & bool(style.half)
    return halved & screens.on_sub if style.sub_screen else halved


def light_of(screens: Screens) -> Array:
    """IN_SHADOW, IN_LIGHT or IN_HIGHLIGHT for each pixel."""
    kind = screens.front & LIGHT_BITS
    light: Array = screens.lit + (kind == HIGHLIGHTS).astype(np.intp)
    light[kind == KEEPS_LIGHT] = IN_LIGHT
    light[kind == SHADOWS] = IN_SHADOW
    return light


def finish(screens: Screens, regions: Array, curves: Array, style: MixStyle) -> Image:
    """The main screen after its colour math and its light."""
    step_of, level_of, shadowed, highlighted = curves
    result = screens.main.copy()
    result[regions & style.black != 0] = OPAQUE_ALPHA
    channels = _channels(result)
    if style.math:
        chosen = takes_math(screens, regions, style)
        own = step_of.take(channels[chosen]).astype(np.int16)
        other = step_of.take(_channels(screens.sub)[chosen])
        total = np.maximum(own - other, 0) if style.subtract else own + other
        total >>= is_halved(screens, regions, style)[chosen][:, None]
        channels[chosen] = level_of.take(total, mode="clip")
    if style.shadow:
        by_light = np.array([shadowed, np.arange(256), highlighted], np.uint8)
        channels[:] = by_light.take(256 * light_of(screens)[..., None] + channels)
    return result


def mix(
    scene: Image,
    first: int,
    end: int,
    images: Array,
    attributes: Array,
    steps: Array,
    settings: Array,
    curves: Array,
    style: MixStyle,
) -> None:
    """Mix lines `first` to `end - 1` of a scene that holds their backdrop, and clear them in the sources.

    `images` and `attributes` are [source, line, column], and `steps` has a `MixStep` in each row. `settings`
    has for each line the inclusive edges of two masking windows, and the fixed colour. `curves` has four
    tables of 256: a channel's step, a step's channel, and a channel in shadow and in highlight.
    """
    lines = slice(first, end)
    regions = regions_of(settings[lines], np.arange(scene.shape[1]))
    fixed = settings[lines, 4:]
    screens = lay_steps(scene[lines], images[:, lines], attributes[:, lines], steps, regions, fixed, style)
    scene[lines] = finish(screens, regions, curves, style)
    images[:, lines] = attributes[:, lines] = 0
