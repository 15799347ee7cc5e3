"""What the window needs from Windows that SDL does not give. Elsewhere these do nothing."""

import contextlib
import sys
import time
from collections.abc import Callable

import pygame

_TIMER_MS = 10
_BLOCKED_AFTER_S = 0.03


def wait_for_refresh() -> None:
    """Wait until the desktop is next drawn, which is how a window without a 3D renderer gets vsync."""
    if sys.platform == "win32":
        import ctypes

        ctypes.windll.dwmapi.DwmFlush()


class EventPump:
    """Gets SDL's events, and calls `while_blocked` again and again for as long as that takes.

    While the user drags or resizes a window, Windows keeps the thread in a loop of its own. Timers are all
    that it runs from there.
    """

    def __init__(self, while_blocked: Callable[[], None]) -> None:
        self._while_blocked = while_blocked
        self._waiting_since: float | None = None
        self._error: BaseException | None = None
        self._closing = contextlib.ExitStack()
        if sys.platform == "win32":
            import ctypes
            from ctypes.wintypes import DWORD, HWND, UINT, WPARAM

            user32 = ctypes.WinDLL("user32")
            user32.SetTimer.restype = WPARAM
            self._callback = ctypes.WINFUNCTYPE(None, HWND, UINT, WPARAM, DWORD)(self._on_timer)
            timer = user32.SetTimer(None, WPARAM(0), _TIMER_MS, self._callback)
            self._closing.callback(user32.KillTimer, None, WPARAM(timer))

    def events(self) -> list[pygame.event.Event]:
        self._waiting_since = time.perf_counter()
        try:
            events = pygame.event.get()
        finally:
            self._waiting_since = None
        if self._error:
            raise self._error
        return events

    def _on_timer(self, *details: object) -> None:
        since = self._waiting_since
        if since is None or time.perf_counter() - since < _BLOCKED_AFTER_S:
            return
        self._waiting_since = None  # This keeps the call below from being entered twice.
        try:
            self._while_blocked()
        except BaseException as error:  # It cannot pass through Windows' loop, so `events` raises it.
            self._error = error
        else:
            self._waiting_since = since

    def close(self) -> None:
        self._closing.close()
