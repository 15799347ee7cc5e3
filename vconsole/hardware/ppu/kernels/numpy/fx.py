"""The FX unit's inner loops. `c/fx_*.c` does the same arithmetic, bit for bit."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from vconsole.hardware.ppu.kernels.interface import (
    ADD_ALPHA,
    CROSS_FADE,
    FAINTEST_PIXEL,
    KEEP_ALPHA,
    MAX_LIGHT,
    OPAQUE_ALPHA,
    UNIT_GAIN,
    WHITE_LIGHT,
    WHOLE,
    Image,
    Light,
    PlacedLight,
)
from vconsole.hardware.record.blend import BlendMode

_SHIFTS = (0, 8, 16)


def _channel(image: Image, shift: int, wide: bool = False) -> NDArray[Any]:
    channel = image >> shift
    channel &= 255
    return channel.astype(np.int64) if wide else channel.view(np.int32)


def _pack(target: Image, colors: list[NDArray[Any]], alpha: NDArray[Any] | None, changed: Any = True) -> None:
    """Store clamped channels where `changed`; without an `alpha` the target keeps its own."""
    packed = target & OPAQUE_ALPHA if alpha is None else alpha.astype(np.uint32) << 24
    for shift, color in zip(_SHIFTS, colors, strict=True):
        color = np.clip(color, 0, 255, out=color).astype(np.int32, copy=False).view(np.uint32)
        color <<= shift
        packed |= color
    np.copyto(target, packed, where=changed)


def _doubled_blend(mode: int, under: NDArray[Any], over: NDArray[Any]) -> Any:
    """Twice the blended colour, so that the half modes lose nothing."""
    if mode in (BlendMode.MULTIPLY, BlendMode.SCREEN):
        product = (under * over + 127) // 255
        return 2 * (product if mode == BlendMode.MULTIPLY else under + over - product)
    total = under + over if mode in (BlendMode.ADD, BlendMode.HALF) else under - over
    return total if mode in (BlendMode.HALF, BlendMode.HALF_SUBTRACT) else 2 * total


def combine(
    target: Image, source: Image, weights: NDArray[np.uint16] | None, opacity: int, mode: int, gain: int
) -> None:
    """Lay `source`, its colours times `gain`, on `target`, each pixel by `weights` times `opacity`."""
    if not target.size:
        return
    if mode != CROSS_FADE:
        # A layer's image is often clear above and below, and there it changes nothing.
        shown = np.flatnonzero(source.max(axis=1) >= FAINTEST_PIXEL)
        if not len(shown):
            return
        rows = slice(shown[0], shown[-1] + 1)
        target, source = target[rows], source[rows]
        weights = None if weights is None else weights[rows]
    wide = gain > 16 * UNIT_GAIN
    share: Any = opacity
    if weights is not None:
        share = (np.minimum(weights, WHOLE).astype(np.int32) * opacity + 512) >> 10
    solid_source, solid_target = source.min() >= OPAQUE_ALPHA, target.min() >= OPAQUE_ALPHA
    source_alpha: Any = 255 if solid_source else _channel(source, 24)
    coverage = share if solid_source else (share * source_alpha + 127) // 255
    below = [_channel(target, shift, wide) for shift in _SHIFTS]
    above = [_channel(source, shift, wide) for shift in _SHIFTS]
    if gain != UNIT_GAIN:
        above = [(over * gain + 2048) >> 12 for over in above]
    pairs = zip(below, above, strict=True)
    if mode not in (BlendMode.NORMAL, CROSS_FADE):
        kept = 2 * (WHOLE - coverage)
        colors = [
            (under * kept + coverage * _doubled_blend(mode, under, over) + 1024) >> 11
            for under, over in pairs
        ]
        _pack(target, colors, None, True if solid_target else target >= FAINTEST_PIXEL)
    elif solid_target and (mode == BlendMode.NORMAL or solid_source):
        _pack(target, [under + (((over - under) * coverage + 512) >> 10) for under, over in pairs], None)
    else:
        taken = coverage if mode == BlendMode.NORMAL else share
        new = coverage * 255 if mode == BlendMode.NORMAL else share * source_alpha
        old = (WHOLE - taken) * _channel(target, 24)
        total = new + old
        divisor = np.maximum(total, 1)
        colors = [(over * new + under * old + (total >> 1)) // divisor for under, over in pairs]
        _pack(target, colors, (total + 512) >> 10, taken > 0)


def emit(light: Light, image: Image, strengths: NDArray[np.uint16]) -> None:
    """Fill `light` with what `image` gives off: its alpha times `strengths[luma * 64]`.

    One plane takes that amount; three or four take it in the pixel's colour, and then as it is.
    """
    red, green, blue = colors = [_channel(image, shift) for shift in _SHIFTS]
    luma = (red * 19595 + green * 38470 + blue * 7471 + 512) >> 10
    amount = (
        np.minimum(strengths, WHITE_LIGHT).astype(np.int32).take(luma) * _channel(image, 24) + 127
    ) // 255
    if len(light) != 3:
        light[-1] = amount
    if len(light) > 1:
        for plane, color in zip(light, colors, strict=False):
            plane[:] = (color * amount + 127) // 255


def blur(light: Light, taps: NDArray[np.int32], scale: int) -> None:
    """Blur each plane along both axes, in place; beyond its edges there is darkness.

    `taps` holds rows of (offset, coefficient), each used on both sides: the kernel's second difference.
    Summing twice undoes that, so the cost follows the kernel's corners, not its width. The sums wrap.
    """
    if not light.size:
        return
    pairs = taps.tolist()
    reach = max(offset for offset, _ in pairs)
    for plane in light:
        values = np.clip(plane, 0, MAX_LIGHT)
        for _ in range(2):  # The rows go first, and then the columns as the rows of the transpose.
            height, width = values.shape
            sums = np.zeros((height, width + 2 * reach + 1), np.uint32)
            sums[:, reach + 1 : reach + 1 + width] = values
            for _ in range(2):
                np.cumsum(sums[:, reach:], axis=1, dtype=np.uint32, out=sums[:, reach:])
            total = np.zeros((height, width), np.uint32)
            for offset, coefficient in pairs:
                left, right = reach - offset, reach + offset
                pair = sums[:, left : left + width] + sums[:, right : right + width]
                if coefficient != 1:
                    pair *= np.uint32(coefficient & 0xFFFFFFFF)
                total += pair
            scaled = total.astype(np.uint64)
            scaled *= np.uint64(scale)
            scaled += np.uint64(1 << 31)
            scaled >>= np.uint64(32)
            values = scaled.T
        plane[:] = values


def add_light(image: Image, light: Light, gains: Sequence[int], alpha_rule: int) -> None:
    """Add light, times a gain for each of R, G, B and A. One plane serves all four; three leave alpha be."""
    if not image.size:
        return

    def amount(channel: int) -> Any:
        plane = np.clip(light[channel % len(light)], 0, MAX_LIGHT)
        if gains[channel] == UNIT_GAIN:
            return plane
        wide = plane.astype(np.int64) if gains[channel] > 16 * UNIT_GAIN else plane
        return np.minimum((wide * gains[channel] + 2048) >> 12, MAX_LIGHT)

    pairs = [(_channel(image, shift), amount(channel)) for channel, shift in enumerate(_SHIFTS)]
    if image.min() >= OPAQUE_ALPHA:
        _pack(image, [color + ((added + 2) >> 2) for color, added in pairs], None)
        return
    alpha = _channel(image, 24)
    grown = 4 * alpha
    if alpha_rule != KEEP_ALPHA and len(light) != 3:
        added = amount(3) if alpha_rule == ADD_ALPHA else (amount(3) * (255 - alpha) + 127) // 255
        grown = np.minimum(grown + added, WHITE_LIGHT)
    divisor = np.maximum(grown, 1)
    colors = [(color * alpha * 4 + added * 255 + (grown >> 1)) // divisor for color, added in pairs]
    _pack(image, colors, (grown + 2) >> 2, grown > 0)


def _lit_part(halo: PlacedLight, image: Image) -> PlacedLight:
    """The halo cut to its lines and to the image. `first` and `end` become the lines that it lights."""
    height, width = image.shape
    left = max(halo.left, 0)
    top = max(halo.top, halo.first, 0)
    rows = slice(top - halo.top, max(min(halo.end, height) - halo.top, 0))
    light = halo.light[:, rows, left - halo.left : max(width - halo.left, 0)]
    return PlacedLight(light, left, top, top, top + light.shape[1], halo.opacity)


def add_halos(
    image: Image,
    halos: tuple[PlacedLight, ...],
    planes: int,
    taps: NDArray[np.int32],
    scale: int,
    alpha_rule: int,
) -> None:
    """Sum the first 3 or 4 planes of the halos, blur the sum, and add it to the image."""
    lit = [part for halo in halos if (part := _lit_part(halo, image)).light.size]
    if not lit:
        return
    reach = int(taps[:, 0].max())
    left = max(min(halo.left for halo in lit) - reach, 0)
    top = max(min(halo.top for halo in lit) - reach, 0)
    right = max(halo.left + halo.light.shape[2] for halo in lit) + reach
    reached = image[top : max(halo.end for halo in lit) + reach, left:right]
    total = np.zeros((planes, *reached.shape), np.int32)
    for halo in lit:
        light = halo.light[:planes]
        if halo.opacity < WHOLE:
            light = (light * halo.opacity + WHOLE // 2) >> 10
        x = halo.left - left
        total[:, halo.top - top : halo.end - top, x : x + light.shape[2]] += light
    blur(total, taps, scale)
    add_light(reached, total, (UNIT_GAIN,) * 4, alpha_rule)
