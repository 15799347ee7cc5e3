"""`Box` and `Bar`. With `Text` they are the *widgets*: items that a frame shows in screen pixels."""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import KW_ONLY, dataclass, field
from functools import lru_cache
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from bios.geometry.primitives import IntRect, round_half_up
from bios.scene.palette import MAX_COLORS, Palette
from bios.scene.text.text import MAX_PIXELS, Stamp, Text, TextPicture, optional_color, stamp
from vconsole.hardware.api import CodeLine, Color, Rgba, calling_line

PANEL_COLOR = "#182048"
BORDER_COLOR = "#ffffff"


class PanelArt(Hashable, Protocol):
    """What a `Box` needs of an `Art`."""

    @property
    def frames(self) -> tuple[Any, ...]: ...

    @property
    def palettes(self) -> tuple[Palette, ...]: ...

    def colors_of(self, frame: int) -> NDArray[np.uint8]: ...


@dataclass(slots=True)
class Box:
    """A panel on screen: a flat `color` with a `border` one pixel thick, or nine-slice `art`.

    Put it in `Frame.layers`. With a `z` it sorts among the layers; without one it is above them all.
    """

    x: float
    y: float
    width: float
    height: float
    color: Color | None = None
    _: KW_ONLY
    border: Color | bool | None = None
    art: PanelArt | None = None
    z: float | None = None
    made_at: CodeLine | None = field(default_factory=calling_line, init=False, repr=False, compare=False)
    """Internal: the line of the game that made it, for the debugger."""


@dataclass(slots=True)
class Bar:
    """A gauge that fills from the left as `value` goes from 0 to 1. It is placed as a `Box` is."""

    x: float
    y: float
    width: float
    height: float
    value: float
    color: Color
    _: KW_ONLY
    background: Color | None = None
    z: float | None = None
    made_at: CodeLine | None = field(default_factory=calling_line, init=False, repr=False, compare=False)
    """Internal: the line of the game that made it, for the debugger."""


Widget = Text | Box | Bar


def stamp_widget(widget: Widget) -> Stamp:
    """Rasterise a widget. Widgets that look the same give the same picture, wherever they are."""
    if isinstance(widget, Text):
        return stamp(widget)
    left, top, width, height = _rectangle_of(widget)
    color = optional_color(widget.color)
    if isinstance(widget, Bar):
        picture = _bar_picture(
            width, height, _filled(widget, width), color, optional_color(widget.background)
        )
    elif widget.art is None:
        border = optional_color(BORDER_COLOR if widget.border is True else widget.border)
        picture = _flat_picture(
            width, height, color if color or border else optional_color(PANEL_COLOR), border
        )
    elif hasattr(widget.art, "colors_of"):
        colors = tuple(palette.colors for palette in widget.art.palettes)
        picture = _sliced_picture(width, height, color, widget.art, colors)
    else:
        raise TypeError(f"a Box's art comes from video.load, and this is a {type(widget.art).__name__}")
    return Stamp(picture, left, top, "auto")


def _rectangle_of(widget: Box | Bar) -> IntRect:
    numbers = (widget.x, widget.y, widget.width, widget.height)
    kind = type(widget).__name__
    try:
        left, top, width, height = map(round_half_up, numbers)
    except (TypeError, ValueError, OverflowError):
        raise ValueError(f"a {kind}'s x, y, width and height must be finite numbers, not {numbers}") from None
    if min(width, height) < 0 or max(width, 1) * max(height, 1) > MAX_PIXELS:
        raise ValueError(f"a {kind} cannot be {width}x{height}: it holds from 0 to {MAX_PIXELS:,} pixels")
    return IntRect(left, top, width, height)


def _filled(bar: Bar, width: int) -> int:
    """The columns to fill. A bar looks empty or full only when it really is."""
    try:
        if 0 < bar.value < 1:
            return min(max(round_half_up(bar.value * width), 1), width - 1)
        if bar.value <= 0 or bar.value >= 1:
            return width if bar.value > 0 else 0
    except TypeError:
        pass
    raise ValueError(f"a Bar's value is a number from 0 to 1, not {bar.value!r}")


def _picture(name: str, parts: NDArray[Any], colors: list[Rgba | None]) -> TextPicture:
    """`parts` holds indices into `colors`, in which None is a hole."""
    drawn = [color for color in dict.fromkeys(colors) if color]
    indices = np.array([drawn.index(color) + 1 if color else 0 for color in colors], np.uint8)
    return TextPicture(name, indices[parts], tuple(drawn), boxed=True, left=0, top=0)


@lru_cache(maxsize=256)
def _bar_picture(width: int, height: int, filled: int, color: Rgba, background: Rgba | None) -> TextPicture:
    parts = np.zeros((height, width), np.uint8)
    parts[:, :filled] = 1
    return _picture("Bar", parts, [background, color])


@lru_cache(maxsize=64)
def _flat_picture(width: int, height: int, color: Rgba | None, border: Rgba | None) -> TextPicture:
    parts = np.zeros((height, width), np.uint8)
    parts[1:-1, 1:-1] = 1
    return _picture("Box", parts, [border or color, color])


@lru_cache(maxsize=64)
def _sliced_picture(
    width: int, height: int, color: Rgba | None, art: PanelArt, palette_colors: object
) -> TextPicture:
    """`palette_colors` is here only so that the picture is made again when they change."""
    if len(art.frames) == 9:
        rows = [np.hstack([art.colors_of(3 * row + column) for column in range(3)]) for row in range(3)]
        source = np.vstack(rows)
    else:
        source = art.colors_of(0)
    words, parts = np.unique(source.view("<u4")[..., 0], return_inverse=True)
    if len(words) >= MAX_COLORS:
        raise ValueError(f"a Box's art has {len(words)} colours; use fewer than {MAX_COLORS}")
    colors = [(r, g, b, a) if a else color for r, g, b, a in words.view(np.uint8).reshape(-1, 4).tolist()]
    stretched = np.ix_(_stretch(source.shape[0], height), _stretch(source.shape[1], width))
    return _picture("Box", parts.reshape(source.shape[:2])[stretched], colors)


def _stretch(art_size: int, size: int) -> NDArray[np.intp]:
    """The art's pixel for each of a box's on one axis. The outer thirds are kept and the middle repeats."""
    corner = art_size // 3
    places = np.arange(size)
    picks = corner + (places - corner) % (art_size - 2 * corner)
    picks = np.where(places < min(corner, size / 2), places, picks)
    return np.where(size - places <= min(corner, size // 2), art_size - size + places, picks)
