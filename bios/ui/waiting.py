"""Generators that take some frames, for `yield from`.

They share one rule: a helper never draws the game. Whatever it shows is laid over the game's own frames, and
over the last of those if the game submits no more.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Any

from bios.submit.submitter import submitter_of
from vconsole.hardware.api import NORMAL_BRIGHTNESS, Console

FADE_BRIGHTNESS = {"black": 0, "white": 255}


def wait(frames: int) -> Iterator[None]:
    """Let some frames pass: `yield from bios.wait(30)`."""
    return (None for _ in range(_checked(frames)))


def fade(console: Console, to: str | None = "black", frames: int = 16) -> Iterator[None]:
    """Fade the screen to "black" or "white", or back in if `to` is None: `yield from bios.fade(console)`."""
    if to is not None and to not in FADE_BRIGHTNESS:
        raise ValueError(f"cannot fade to {to!r}; use 'black' or 'white', or None to fade back in")
    return ramp_brightness(
        console, NORMAL_BRIGHTNESS if to is None else FADE_BRIGHTNESS[to], _checked(frames)
    )


def ramp_brightness(console: Console, end: int, frames: int) -> Iterator[None]:
    """Move the screen's brightness evenly from where it is to `end`."""
    start = int(console.reg.get("BRIGHTNESS", timed=False))
    if not frames and start != end:
        console.reg.BRIGHTNESS = end
    for frame in range(1, frames + 1):
        console.reg.BRIGHTNESS = start + (end - start) * frame // frames
        yield


def show_until(
    console: Console, view: Callable[[], list[Any]], is_over: Callable[[], bool]
) -> Iterator[None]:
    """Show `view()` over the game's frames. From the next frame on, call `is_over` once in each."""
    submitter = submitter_of(console)
    submitter.overlays.append(view)
    try:
        while True:
            submitter.show_overlays()
            yield
            if is_over():
                break
    finally:
        submitter.overlays.remove(view)
    submitter.show_overlays()


def _checked(frames: int) -> int:
    if isinstance(frames, bool) or not hasattr(frames, "__index__") or frames < 0:
        raise ValueError(f"give a whole number of frames, such as 30 for half a second, not {frames!r}")
    return frames
