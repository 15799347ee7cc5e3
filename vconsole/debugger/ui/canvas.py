"""Draws the overlay afresh each time, noting where its controls landed so that events can find them."""

from __future__ import annotations

import textwrap
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np
import pygame
from numpy.typing import NDArray
from pygame import Rect

from vconsole.debugger.ui import font, theme
from vconsole.debugger.ui.theme import Color

Action = Callable[[], object]
PointAction = Callable[[int, int], object]
Point = tuple[float, float]
OFF_CANVAS = (-1, -1)
_SHADE = 130
ROW = 16
"""From one line of text to the next."""


@dataclass
class Control:
    """A place that answers. Those with `press` take the keyboard's focus, and are known by `name`."""

    rect: Rect
    name: str = ""
    press: Action | None = None
    point: PointAction | None = None
    """Given the mouse's place within `rect`, as the button goes down and while it is dragged."""
    pan: PointAction | None = None
    """Given how far the mouse has moved with another button down."""
    wheel: Callable[[int], object] | None = None
    drags: bool = True
    """If false, `point` is called only as the button goes down."""


@dataclass
class Typing:
    """A field being typed in. `commit` raises ValueError to refuse the text."""

    name: str
    text: str
    commit: Callable[[str], object]
    selected: bool = True
    error: str = ""


class UiCanvas:
    """Panels draw in layout units, and the canvas enlarges everything so that a letter is whole pixels wide.

    Lines and letters are drawn at the enlarged size, so they stay sharp on any screen.
    """

    def __init__(self, size: tuple[int, int]) -> None:
        self.rect = Rect((0, 0), size)
        self.mouse = OFF_CANVAS
        self.focus: str | None = None
        self.typing: Typing | None = None
        self.set_letter_width(font.WIDTH)
        self.begin()

    def set_letter_width(self, pixels: int) -> None:
        self.letter_width = pixels
        self.scale = pixels / font.WIDTH
        self.surface = pygame.Surface(self.to_pixels(self.rect).size, 0, 32)

    def to_pixels(self, rect: Rect) -> Rect:
        """Where a rectangle of the layout lies on the surface."""
        scale = self.scale
        if scale == 1:
            return rect
        left = round(rect.left * scale)
        top = round(rect.top * scale)
        return Rect(left, top, round(rect.right * scale) - left, round(rect.bottom * scale) - top)

    def begin(self) -> None:
        self.controls: list[Control] = []
        self.texts: list[tuple[Rect, str]] = []
        self.hint = ""
        self._clip = self.rect
        self.surface.fill(theme.WINDOW)

    @contextmanager
    def within(self, rect: Rect) -> Iterator[None]:
        outer = self._clip
        self._set_clip(rect.clip(outer))
        try:
            yield
        finally:
            self._set_clip(outer)

    def _set_clip(self, rect: Rect) -> None:
        self._clip = rect
        self.surface.set_clip(self.to_pixels(rect))

    def add(self, control: Control, hint: str = "") -> bool:
        """Returns whether the mouse or the focus is on it."""
        self.controls.append(control)
        focused = control.press is not None and control.name == self.focus
        if focused:
            self.frame(control.rect.inflate(2, 2), theme.YELLOW)
        pointed = focused or control.rect.collidepoint(self.mouse)
        if pointed and hint:
            self.hint = hint
        return pointed

    def mouse_in(self, rect: Rect) -> tuple[int, int] | None:
        return (self.mouse[0] - rect.x, self.mouse[1] - rect.y) if rect.collidepoint(self.mouse) else None

    def fill(self, rect: Rect | tuple[int, int, int, int], color: tuple[int, ...]) -> None:
        self.surface.fill(color[:3], self.to_pixels(Rect(rect).clip(self._clip)))

    def frame(self, rect: Rect, color: Color) -> None:
        near = rect.clip(self._clip.inflate(4, 4))
        if near.width and near.height:
            pygame.draw.rect(self.surface, color, self.to_pixels(near), round(self.scale))

    def polygon(self, points: Iterable[Point], color: Color) -> None:
        pygame.draw.polygon(self.surface, color, self._scaled(points))

    def lines(self, points: Iterable[Point], color: Color, width: int = 1) -> None:
        """Join two or more points."""
        pygame.draw.lines(self.surface, color, False, self._scaled(points), round(width * self.scale))

    def disc(self, center: Point, radius: int, color: Color) -> None:
        x, y = center
        pygame.draw.circle(self.surface, color, (x * self.scale, y * self.scale), radius * self.scale)

    def _scaled(self, points: Iterable[Point]) -> list[Point]:
        return [(x * self.scale, y * self.scale) for x, y in points]

    def mark(self, rect: Rect, color: Color = theme.YELLOW) -> None:
        """A frame around `rect` that shows on any picture."""
        self.frame(rect.inflate(4, 4), (0, 0, 0))
        self.frame(rect.inflate(2, 2), color)
        if min(rect.size) > 12:
            self.frame(rect, (0, 0, 0))

    def text(
        self, x: int, y: int, text: str, color: Color = theme.TEXT, *, width: int = 0, right: bool = False
    ) -> int:
        """Returns where it ends. Text wider than `width` is shortened, and given in full as the hint."""
        whole = shown = font.plain(text)
        if width and len(whole) * font.WIDTH > width:
            shown = whole[: max(width // font.WIDTH - 1, 0)] + "…"
        rect = Rect(x, y, len(shown) * font.WIDTH, font.HEIGHT)
        if right:
            rect.right = x
        if shown:
            self.surface.blit(font.lettering(shown, color, self.letter_width), self.to_pixels(rect))
            self.texts.append((rect, shown))
        if shown is not whole and rect.collidepoint(self.mouse):
            self.hint = whole
        return rect.right

    def paragraph(self, rect: Rect, text: str, color: Color = theme.QUIET) -> int:
        """Wrapped to the rectangle. Returns the top of the next line."""
        lines = _wrapped(font.plain(text), rect.width // font.WIDTH)
        room = max(rect.height // ROW, 0)
        if len(lines) > room:
            lines = (*lines[: room - 1], " ".join(lines[room - 1 :])) if room else ()
        for row, line in enumerate(lines):
            self.text(rect.x, rect.y + row * ROW, line, color, width=rect.width)
        return rect.y + len(lines) * ROW

    def picture(self, x: int, y: int, pixels: NDArray[Any], scale: int = 1) -> Rect:
        """RGB bytes as they are, or the PPU's own pixels over a chequer that shows their holes."""
        height, width = pixels.shape[:2]
        rect = Rect(x, y, width * scale, height * scale)
        if not pixels.size:
            return rect
        small = pygame.Surface((width, height), 0, self.surface)
        if pixels.ndim == 3:
            small.blit(pygame.image.frombuffer(pixels.tobytes(), (width, height), "RGB"), (0, 0))
        else:
            # SDL blends quickly only between surfaces whose channels are in the same order.
            swapped = pixels.astype("<u4", copy=False).byteswap()
            swapped = swapped >> 8 | swapped << 24
            small.blit(_chequer(max(8 // scale, 1)), (0, 0))
            small.blit(pygame.image.frombuffer(swapped.tobytes(), (width, height), "BGRA"), (0, 0))
        self._blit(small, x, y, scale)
        return rect

    def _blit(self, small: pygame.Surface, x: int, y: int, scale: int) -> None:
        place = self.to_pixels(Rect(x, y, small.width * scale, small.height * scale))
        enlarged = small if place.size == small.size else pygame.transform.scale(small, place.size)
        self.surface.blit(enlarged, place)

    def stencil(self, x: int, y: int, mask: NDArray[np.bool_], color: Color, scale: int = 1) -> None:
        """Paint the set pixels of a mask."""
        rows = np.flatnonzero(mask.any(axis=1)).tolist()
        if rows:
            mask = mask[rows[0] : rows[-1] + 1]
            small = pygame.image.frombytes(mask.tobytes(), (mask.shape[1], len(mask)), "P")
            small.set_palette([(255 - color[0], 0, 0), color])
            small.set_colorkey(0)
            self._blit(small, x, y + rows[0] * scale, scale)

    def shade(
        self, x: int, y: int, mask: NDArray[np.bool_], scale: int = 1, color: Color = (0, 0, 0)
    ) -> None:
        """Tint the set pixels of a mask. By default that darkens them."""
        red, green, blue = color
        pixels = (
            (mask * np.uint32(_SHADE << 24 | red << 16 | green << 8 | blue))
            .astype("<u4", copy=False)
            .tobytes()
        )
        self._blit(pygame.image.frombuffer(pixels, (mask.shape[1], len(mask)), "BGRA"), x, y, scale)

    def swatch(self, rect: Rect, color: tuple[int, ...]) -> None:
        """A colour. One that is not opaque has a corner cut off, and clear black is left grey."""
        clear = color == (0, 0, 0, 0)
        self.fill(rect, theme.CHECKS[0] if clear else color)
        if max(color[:3]) < 56 and rect.width == rect.height:
            self.frame(rect, theme.RULE)
        if len(color) > 3 and color[3] < 255 and not clear:
            x, y = rect.right - 1, rect.y
            side = min(rect.height // 2, 8)
            self.polygon([(x - side, y), (x, y), (x, y + side)], theme.QUIET)


@lru_cache(512)
def _wrapped(text: str, letters: int) -> tuple[str, ...]:
    return tuple(textwrap.wrap(text, max(letters, 1)))


@lru_cache(8)
def _chequer(side: int) -> pygame.Surface:
    steps = np.arange(800) // side
    surface = pygame.Surface((800, 800), 0, 32)
    pygame.surfarray.blit_array(surface, np.array(theme.CHECKS, np.uint8)[steps[:, None] + steps & 1])
    return surface
