"""The window on the desktop, and the console's picture in it."""

import contextlib
import os
from pathlib import Path

import numpy as np
import pygame

from vconsole.cartridge.errors import CartridgeError
from vconsole.cartridge.pictures import Picture

Size = tuple[int, int]

_OFFSCREEN_DRIVERS = ("dummy", "offscreen")
_DESKTOP_SHARE = 0.75
_TITLE_BAR_PX = 32
_TASK_BAR_PX = 48
_SDL_HINTS = {
    # An input method must show its own candidates and unfinished text, since no game draws them.
    "SDL_IME_SHOW_UI": "1",
    "SDL_IME_INTERNAL_EDITING": "1",
    # Otherwise Windows stretches the window on a scaled display, which blurs it.
    "SDL_WINDOWS_DPI_AWARENESS": "permonitorv2",
}


class NoDisplayError(Exception):
    """There is nowhere to open a window."""

    def __init__(self, reason: str) -> None:
        super().__init__(
            f"Cannot open a window: {reason}.\n"
            "To run without one, add --headless, as in: --headless --frames 60 --screenshot out.png"
        )


def fit(picture: Size, window: Size) -> pygame.Rect:
    """Where the picture goes: at the largest whole-number scale, in the middle."""
    scale = max(1, min(window[0] // picture[0], window[1] // picture[1]))
    width, height = picture[0] * scale, picture[1] * scale
    return pygame.Rect((window[0] - width) // 2, (window[1] - height) // 2, width, height)


def _centred_on_desktop(size: Size, middle: Size, desktop: Size) -> pygame.Rect:
    rect = pygame.Rect((0, 0), size)
    rect.center = middle
    if pygame.Rect((0, 0), desktop).collidepoint(middle):  # Only the first monitor's bounds are known.
        rect.left = max(min(rect.left, desktop[0] - size[0]), 0)
        rect.top = max(min(rect.top, desktop[1] - size[1]), _TITLE_BAR_PX)
    return rect


def draw_picture(surface: pygame.Surface, picture: Picture) -> pygame.Rect:
    """Fill the surface with the picture and black borders. Returns where the picture is."""
    size = picture.shape[1], picture.shape[0]
    rect = fit(size, surface.get_size())
    whole = surface.get_rect()
    small = pygame.Surface(size, 0, surface)
    small.blit(pygame.image.frombuffer(np.ascontiguousarray(picture).data, size, "RGB"), (0, 0))
    if rect != whole:
        surface.fill("black")
    if whole.contains(rect):
        pygame.transform.scale(small, rect.size, surface.subsurface(rect))
    else:
        surface.blit(small, rect)
    return rect


def pixels_of(surface: pygame.Surface) -> Picture:
    width, height = surface.get_size()
    return np.frombuffer(pygame.image.tobytes(surface, "RGB"), np.uint8).reshape(height, width, 3)


class Display:
    """A resizable window. With no `scale`, it takes the largest that fills up to 3/4 of the desktop."""

    def __init__(self, title: str, picture: Size, scale: int | None) -> None:
        for name, value in _SDL_HINTS.items():
            os.environ.setdefault(name, value)
        try:
            pygame.display.init()
        except pygame.error as error:
            raise NoDisplayError(f"there is no display ({error})") from error
        driver = pygame.display.get_driver()
        self.offscreen = driver in _OFFSCREEN_DRIVERS
        if self.offscreen and driver not in os.environ.get("SDL_VIDEODRIVER", ""):
            pygame.display.quit()
            raise NoDisplayError("there is no display")
        self._scale = scale
        self.fullscreen = False
        self.monitor = 0
        """The monitor that the window is on. SDL opens it on the first, and reports each move."""
        try:
            self._window = pygame.Window(title, self.size_for(picture), resizable=True)
            self._window.get_surface()
        except pygame.error as error:
            raise NoDisplayError(str(error)) from error
        self._window.minimum_size = picture

    def size_for(self, picture: Size) -> Size:
        width, height = pygame.display.get_desktop_sizes()[0]
        scale = self._scale or max(1, int(_DESKTOP_SHARE * min(width / picture[0], height / picture[1])))
        return picture[0] * scale, picture[1] * scale

    @property
    def room(self) -> Size:
        """The largest window that leaves its title bar and a task bar in view."""
        width, height = pygame.display.get_desktop_sizes()[0]
        return width, height - _TITLE_BAR_PX - _TASK_BAR_PX

    @property
    def refresh_hz(self) -> int:
        """The refresh rate of the window's monitor, or 0 if that is unknown."""
        rates = pygame.display.get_desktop_refresh_rates()
        return rates[self.monitor] if self.monitor < len(rates) else 0

    @property
    def surface(self) -> pygame.Surface:
        return self._window.get_surface()

    @property
    def size(self) -> Size:
        return self._window.size

    def resize(self, size: Size, minimum: Size) -> None:
        """Grow or shrink about the middle, without leaving the desktop."""
        rect = pygame.Rect(self._window.position, self._window.size)
        self._window.minimum_size = minimum
        if not self.fullscreen:
            self._window.size = size
            self._window.position = _centred_on_desktop(
                size, rect.center, pygame.display.get_desktop_sizes()[0]
            ).topleft

    def set_title(self, title: str) -> None:
        title = "".join(char for char in title if char.isprintable())
        if title != self._window.title:
            self._window.title = title

    def set_icon(self, cartridge_folder: Path) -> None:
        from vconsole.host.desktop.icon import read_icon

        # A bad icon is no reason to stop a game. Packaging reports it.
        with contextlib.suppress(CartridgeError, pygame.error):
            icon = read_icon(cartridge_folder)
            self._window.set_icon(pygame.image.frombytes(icon.tobytes(), icon.size, "RGBA"))

    def toggle_fullscreen(self) -> None:
        self.fullscreen = not self.fullscreen
        if self.fullscreen:
            self._window.set_fullscreen(desktop=True)
        else:
            self._window.set_windowed()

    def flip(self) -> None:
        self._window.flip()

    def close(self) -> None:
        self._window.destroy()
        pygame.display.quit()
