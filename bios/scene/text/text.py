"""`Text`, and its picture."""

from __future__ import annotations

import math
from dataclasses import KW_ONLY, dataclass, field, replace
from functools import lru_cache
from numbers import Integral, Real
from typing import Literal, NamedTuple, TypedDict

import numpy as np

from bios.geometry.primitives import IntRect, round_half_up
from bios.scene.text.font import Font, Pixels
from vconsole.hardware.api import CodeLine, Color, Rgba, calling_line, parse_color

MAX_CHARACTERS = 100_000
MAX_PIXELS = 2**23

_HALVES = {"left": 0, "center": 1, "right": 2}


class TextStyle(TypedDict, total=False):
    """The keywords of `Text` that set its look, for the classes that pass them on."""

    color: Color | None
    align: Literal["left", "center", "right"]
    shadow: Color | bool | None
    outline: Color | bool | None
    background: Color | bool | None
    border: Color | bool | None
    padding: int | None
    width: int | None
    height: int | None
    scale: int
    font: Font | None
    line_height: int | None
    using: Literal["auto", "sprites", "tiles"]
    z: float | None
    alpha: float


@dataclass(slots=True)
class Text:
    """A string on screen, for `Frame.layers`. With a `z` it sorts among the layers; without, it is above."""

    text: object
    x: float = 0
    y: float = 0
    color: Color | None = None
    _: KW_ONLY
    align: Literal["left", "center", "right"] = "left"
    shadow: Color | bool | None = None
    outline: Color | bool | None = None
    background: Color | bool | None = None
    border: Color | bool | None = None
    padding: int | None = None
    width: int | None = None
    height: int | None = None
    scale: int = 1
    font: Font | None = None
    line_height: int | None = None
    reveal: int | None = None
    using: Literal["auto", "sprites", "tiles"] = "auto"
    z: float | None = None
    alpha: float = 1
    made_at: CodeLine | None = field(default_factory=calling_line, init=False, repr=False, compare=False)
    """Internal: the line of the game that made it, for the debugger."""

    def bounds(self) -> IntRect:
        """The screen rectangle that the text and its box take."""
        picture, left, top, _ = stamp(self)
        return IntRect(left, top, picture.pixels.shape[1], picture.pixels.shape[0])


@dataclass(frozen=True, eq=False)
class TextPicture:
    """Rasterised text: 0 is a hole and n is `colors[n - 1]`. `left` and `top` are relative to x and y."""

    text: str
    pixels: Pixels
    colors: tuple[Rgba, ...]
    boxed: bool
    left: int
    top: int


class Stamp(NamedTuple):
    """A picture at a place on screen."""

    picture: TextPicture
    left: int
    top: int
    using: str


def stamp(item: Text) -> Stamp:
    """Rasterise an item. Items that look the same give the same `TextPicture`, wherever they are."""
    try:
        x, y = round_half_up(item.x), round_half_up(item.y)
    except (TypeError, ValueError, OverflowError):
        raise ValueError(f"Text {item.text!r} is at ({item.x!r}, {item.y!r}); give finite numbers") from None
    if item.using not in ("auto", "sprites", "tiles"):
        raise ValueError(f"using is {item.using!r}; write 'auto', 'sprites' or 'tiles'")
    border = "#ffffff" if item.border is True else item.border
    given = (item.color, item.shadow, item.outline, item.background, border)
    try:
        colors = _cached_colors(*given)
    except TypeError:  # A list or an array cannot be the cache's key.
        colors = _optional_colors(*given)
    picture = _rasterise(
        str(item.text),
        item.font or Font.builtin(),
        item.align,
        colors,
        item.padding,
        item.width,
        item.height,
        item.scale,
        item.line_height,
        item.reveal,
    )
    if item.alpha != 1:
        picture = _faded(picture, item.alpha)
    return Stamp(picture, x + picture.left, y + picture.top, item.using)


@lru_cache(maxsize=64)
def _faded(picture: TextPicture, alpha: float) -> TextPicture:
    if not isinstance(alpha, Real) or math.isnan(alpha):
        raise ValueError(f"a Text's alpha must be a number from 0 to 1, not {alpha!r}")
    if alpha <= 0:
        return replace(picture, pixels=np.zeros_like(picture.pixels))
    colors = tuple((r, g, b, round_half_up(a * min(alpha, 1))) for r, g, b, a in picture.colors)
    return replace(picture, colors=colors)


_parse_cached = lru_cache(maxsize=256)(parse_color)


def optional_color(color: Color | bool | None) -> Rgba | None:
    """A widget's colour, where True stands for black."""
    if color is None or isinstance(color, bool):
        return (0, 0, 0, 255) if color else None
    return _parse_cached(color) if isinstance(color, (str, tuple)) else parse_color(color)


def _optional_colors(*colors: Color | bool | None) -> tuple[Rgba | None, ...]:
    return tuple(map(optional_color, colors))


_cached_colors = lru_cache(maxsize=256, typed=True)(_optional_colors)


def _whole(name: str, value: object, least: int, default: int) -> int:
    if value is None:
        return default
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    if not isinstance(value, Integral) or int(value) < least:
        raise ValueError(f"a Text's {name} must be a whole number, {least} or more, not {value!r}")
    return int(value)


@lru_cache(maxsize=256)
def _rasterise(
    text: str,
    font: Font,
    align: str,
    colors: tuple[Rgba | None, ...],
    padding: int | None,
    width: int | None,
    height: int | None,
    scale: int,
    line_height: int | None,
    reveal: int | None,
) -> TextPicture:
    ink, shadow, outline, background, border = colors
    if not isinstance(font, Font):
        raise TypeError(f"font must be a Font, not {type(font).__name__}; read one with Font.load(path)")
    if align not in _HALVES:
        raise ValueError(f"align is {align!r}; use 'left', 'center' or 'right'")
    if len(text) > MAX_CHARACTERS:
        raise ValueError(
            f"a Text has {len(text):,} characters, and the limit is {MAX_CHARACTERS:,}; split it"
        )
    scale = _whole("scale", scale, 1, 1)
    padding = _whole("padding", padding, 0, 5 if border else 2 if background else 0)
    pitch = _whole("line_height", line_height, 1, font.line_height * scale)
    lines = font.wrap(text, None if width is None else (_whole("width", width, 1, 0) - 2 * padding) // scale)
    widths = [font.line_width(line) * scale for line in lines]
    box_width = _whole("width", width, 1, max(widths) + 2 * padding)
    box_height = _whole("height", height, 1, (len(lines) - 1) * pitch + font.height * scale + 2 * padding)
    margin = scale * (bool(shadow) + bool(outline))
    if (box_width + 2 * margin) * (box_height + 2 * margin) > MAX_PIXELS or scale > 64:
        raise ValueError(f"a Text of {box_width}x{box_height} pixels at scale {scale} is too large; split it")

    letters = np.zeros((box_height + 2 * margin, box_width + 2 * margin), np.uint8)
    inside = letters[margin + padding : margin + box_height - padding, margin + padding : margin + box_width]
    remaining = _whole("reveal", reveal, 0, sum(map(len, lines)))
    for number, line in enumerate(lines):
        left = max(box_width - 2 * padding - widths[number], 0) * _HALVES[align] // 2
        _write(inside[number * pitch :, left:], line[: max(remaining, 0)], font, scale)
        remaining -= len(line)

    palette = [ink or font.colors[0], *font.colors[1:]]

    def index(color: Rgba) -> int:
        palette.append(color)
        return len(palette)

    pixels = np.zeros_like(letters)
    box = pixels[margin : margin + box_height, margin : margin + box_width]
    paper = index(background) if background else 0
    box[:] = paper
    if border:
        box[1:-1, 1:-1] = index(border)
        box[2:-2, 2:-2] = paper
    body = letters > 0
    if outline:
        # The body grows up and down, and then to each side.
        for view in (body, body.T):
            ungrown = view.copy()
            view[scale:] |= ungrown[:-scale]
            view[:-scale] |= ungrown[scale:]
    if shadow:
        pixels[scale:, scale:][body[:-scale, :-scale]] = index(shadow)
    if outline:
        pixels[body] = index(outline)
    np.copyto(pixels, letters, where=letters > 0)

    # Keep only the margin that the outline and the shadow can reach, since every line taken has a cost.
    before = max(scale * bool(outline) - padding, 0)
    after = max(margin - padding, 0)
    start = margin - before
    pixels = pixels[start : margin + box_height + after, start : margin + box_width + after]
    left = 0 if width is not None else -(box_width * _HALVES[align] // 2)
    return TextPicture(text, pixels, tuple(palette), bool(background), left - before, -before)


def _write(target: Pixels, line: str, font: Font, scale: int) -> None:
    if not line:
        return
    gap = np.zeros((font.height, font.spacing), np.uint8)
    strip = np.concatenate([part for character in line for part in (font.glyph(character), gap)], axis=1)
    strip = strip.repeat(scale, 0).repeat(scale, 1)[: target.shape[0], : target.shape[1]]
    np.copyto(target[: strip.shape[0], : strip.shape[1]], strip, where=strip > 0)
