"""Draws the overlay afresh each time, noting where its controls landed so that events can find them."""

from __future__ import annotations

import textwrap
from collections.abc import Callable, Iterator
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


@dataclass
class Typing:
    """A field being typed in. `commit` raises ValueError to refuse the text."""

    name: str
    text: str
    commit: Callable[[str], object]
    selected: bool = True
    error: str = ""


class Canvas:
    def __init__(self, size: tuple[int, int]) -> None:
        self.surface = pygame.Surface(size, 0, 32)
        self.mouse = (-1, -1)
        self.focus: str | None = None
        self.typing: Typing | None = None
        self.begin()

    def begin(self) -> None:
        self.controls: list[Control] = []
        self.texts: list[tuple[Rect, str]] = []
        self.hint = ""
        self.surface.fill(theme.WINDOW)

    @contextmanager
    def within(self, rect: Rect) -> Iterator[None]:
        outer = self.surface.get_clip()
        self.surface.set_clip(rect.clip(outer))
        try:
            yield
        finally:
            self.surface.set_clip(outer)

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
        self.surface.fill(color[:3], Rect(rect).clip(self.surface.get_clip()))

    def frame(self, rect: Rect, color: Color) -> None:
        x, y, width, height = rect
        for side in (x, y, width, 1), (x, y + height - 1, width, 1):
            self.fill(side, color)
        for side in (x, y, 1, height), (x + width - 1, y, 1, height):
            self.fill(side, color)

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
        rect = Rect(x - right * len(shown) * font.WIDTH, y, len(shown) * font.WIDTH, font.HEIGHT)
        if shown:
            self.surface.blit(font.lettering(shown, color), rect)
            self.texts.append((rect, shown))
        if shown is not whole and rect.collidepoint(self.mouse):
            self.hint = whole
        return rect.right

    def paragraph(self, rect: Rect, text: str, color: Color = theme.QUIET) -> int:
        """Wrapped to the rectangle. Returns the top of the next line."""
        lines, room = _wrapped(font.plain(text), rect.width // font.WIDTH), max(rect.height // ROW, 0)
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
        self.surface.blit(small if scale == 1 else pygame.transform.scale_by(small, scale), (x, y))

    def stencil(self, x: int, y: int, mask: NDArray[np.bool_], color: Color, scale: int = 1) -> None:
        """Paint the set pixels of a mask."""
        rows = np.flatnonzero(mask.any(axis=1)).tolist()
        if rows:
            mask = mask[rows[0] : rows[-1] + 1]
            small = pygame.image.frombytes(mask.tobytes(), (mask.shape[1], len(mask)), "P")
            small.set_palette([(255 - color[0], 0, 0), color])
            small.set_colorkey(0)
            self._blit(small, x, y + rows[0] * scale, scale)

    def shade(self, x: int, y: int, mask: NDArray[np.bool_], scale: int = 1) -> None:
        """Darken the set pixels of a mask."""
        pixels = (mask * np.uint32(_SHADE << 24)).astype("<u4", copy=False).tobytes()
        self._blit(pygame.image.frombuffer(pixels, (mask.shape[1], len(mask)), "BGRA"), x, y, scale)

    def swatch(self, rect: Rect, color: tuple[int, ...]) -> None:
        """A colour. One that is not opaque has a corner cut off, and clear black is left grey."""
        clear = color == (0, 0, 0, 0)
        self.fill(rect, theme.CHECKS[0] if clear else color)
        if max(color[:3]) < 56 and rect.width == rect.height:
            self.frame(rect, theme.RULE)
        if len(color) > 3 and color[3] < 255 and not clear:
            x, y, side = rect.right - 1, rect.y, min(rect.height // 2, 8)
            pygame.draw.polygon(self.surface, theme.QUIET, [(x - side, y), (x, y), (x, y + side)])


@lru_cache(512)
def _wrapped(text: str, letters: int) -> tuple[str, ...]:
    return tuple(textwrap.wrap(text, max(letters, 1)))


@lru_cache(8)
def _chequer(side: int) -> pygame.Surface:
    steps = np.arange(800) // side
    surface = pygame.Surface((800, 800), 0, 32)
    pygame.surfarray.blit_array(surface, np.array(theme.CHECKS, np.uint8)[steps[:, None] + steps & 1])
    return surface
