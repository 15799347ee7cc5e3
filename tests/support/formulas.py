"""The manual's formulas in plain floats, a pixel at a time, sharing no code with the renderer.

An image is a dict from (column, row) to straight (r, g, b, a) in 0..1.
"""

import math

import bios
from bios import BlendMode

CLEAR = (0.0, 0.0, 0.0, 0.0)
MODES = {
    BlendMode.ADD: lambda d, s: d + s,
    BlendMode.SUBTRACT: lambda d, s: d - s,
    BlendMode.MULTIPLY: lambda d, s: d * s,
    BlendMode.SCREEN: lambda d, s: d + s - d * s,
    BlendMode.HALF: lambda d, s: (d + s) / 2,
    BlendMode.HALF_SUBTRACT: lambda d, s: (d - s) / 2,
}


def clamp(pixel):
    return tuple(min(max(value, 0.0), 1.0) for value in pixel)


def luma(pixel):
    return 0.299 * pixel[0] + 0.587 * pixel[1] + 0.114 * pixel[2]


def mix(first, first_share, second, second_share):
    alpha = first_share + second_share
    if alpha <= 0:
        return CLEAR
    return clamp([(first[n] * first_share + second[n] * second_share) / alpha for n in range(3)] + [alpha])


def blend(below, source, opacity, mode=BlendMode.NORMAL):
    a = source[3] * opacity
    if mode is BlendMode.NORMAL:
        return mix(source, a, below, below[3] * (1 - a))
    return clamp([(1 - a) * below[n] + a * MODES[mode](below[n], source[n]) for n in range(3)] + [below[3]])


def tint(effect):
    return [channel / 255 * effect.fill_intensity for channel in effect.fill[:3]]


def emission(effect, pixel):
    threshold = effect.threshold / 255
    share = min(max((luma(pixel) - threshold) / max(1 - threshold, 1 / 255), 0), 1)
    glows = isinstance(effect, bios.Glow)
    amount = effect.intensity / 255 * (1 if glows and not threshold else share) * pixel[3]
    return [amount * channel for channel in (tint(effect) if glows else pixel[:3])] + [amount]


def blurred(light, radius, places):
    reach, sigma = math.ceil(radius), max(radius, 0.5) / 2
    bell = {offset: math.exp(-(offset**2) / (2 * sigma**2)) for offset in range(-reach, reach + 1)}
    total = sum(bell.values())
    for dx, dy in ((1, 0), (0, 1)):
        spread = {place: [0.0] * 4 for place in places}
        for (x, y), value in light.items():
            for offset, weight in bell.items() if any(value) else ():
                if (sums := spread.get((x + dx * offset, y + dy * offset))) is not None:
                    for n in range(4):
                        sums[n] += value[n] * weight / total
        light = spread
    return light


def lit(pixel, light, effect, keep_alpha=False):
    growth = 0 if keep_alpha else light[3] * (1 if isinstance(effect, bios.Glow) else 1 - pixel[3])
    alpha = min(pixel[3] + growth, 1)
    return clamp([(pixel[n] * pixel[3] + light[n]) / alpha for n in range(3)] + [alpha]) if alpha else CLEAR


def read_point(effect, x, y, width, height):
    def whole(value):
        return math.floor(value + 0.5 + 1e-9)

    if isinstance(effect, bios.RowDisplacement):
        across = y / height if effect.axis is bios.Axis.HORIZONTAL else x / width
        offset = whole(effect.amplitude * math.sin(2 * math.pi * (effect.frequency * across + effect.phase)))
        return (x + offset, y) if effect.axis is bios.Axis.HORIZONTAL else (x, y + offset)
    away = complex(x, y) - complex(*effect.center)
    if isinstance(effect, bios.Ripple):
        r = abs(away) / height
        offset = effect.amplitude * math.sin(2 * math.pi * (effect.frequency * r - effect.phase))
        step = offset * math.exp(-effect.decay * r) * away / abs(away) if away else 0j
        return x + whole(step.real), y + whole(step.imag)
    if abs(away) >= effect.radius:
        return x, y
    degrees = (effect.amplitude + effect.phase) * (1 - abs(away) ** 2 / effect.radius**2) ** 2
    point = complex(*effect.center) + away * (-1j) ** (degrees / 90)  # with y down, -i is anticlockwise
    return point.real + 1e-9, point.imag + 1e-9


def effect_of(effect, image, size, places=None, on_sprite=False, stretch=False, emitter=None):
    """The whole image `E`, over `places`."""
    width, height = size
    places = places or list(image)
    if isinstance(effect, bios.ColorFill):
        return {place: (*tint(effect), image[place][3] if on_sprite else 1) for place in places}
    if isinstance(effect, bios.Bloom | bios.Glow):
        light = {place: emission(effect, pixel) for place, pixel in (emitter or image).items()}
        light = blurred(light, effect.radius, places)
        return {place: lit(image[place], light[place], effect, on_sprite) for place in places}
    (left, top), (right, bottom), result = min(image), max(image), {}
    for column, row in places:
        x, y, pixel = column + 0.5, row + 0.5, image.get((column, row), CLEAR)
        grey = luma(pixel)
        if isinstance(effect, bios.Gleam):
            g = (
                effect.gain
                * max(0, 1 - abs(x / width + effect.slant * y / height - effect.sweep) / effect.width) ** 2
            )
            pixel = [c * (1 + g) + 0.6 * g * grey for c in pixel[:3]] + [pixel[3]]
        elif isinstance(effect, bios.ColorSaturation):
            pixel = [grey + effect.saturation / 255 * (c - grey) for c in pixel[:3]] + [pixel[3]]
        else:
            movers = bios.RowDisplacement | bios.Ripple | bios.Swirl
            assert isinstance(effect, movers), f"there is no formula for {type(effect).__name__}"
            u, v = map(math.floor, read_point(effect, x, y, width, height))
            if stretch or effect.edge is bios.Edge.STRETCH:
                u, v = min(max(u, left), right), min(max(v, top), bottom)
            pixel = image.get((u, v), CLEAR)
        result[column, row] = clamp(pixel)
    return result


def step(effect, image, size, inside=lambda x, y: True, alpha=1, mode=BlendMode.NORMAL, **site):
    output, result = effect_of(effect, image, size, **site), dict(image)
    for (x, y), below in image.items():
        if inside(x + 0.5, y + 0.5) and (below[3] or not site.get("on_sprite")):
            new = output[x, y]
            if mode is BlendMode.NORMAL:
                result[x, y] = mix(new, new[3] * alpha, below, below[3] * (1 - alpha))
            else:
                result[x, y] = blend(below, new, alpha, mode)
    return result
