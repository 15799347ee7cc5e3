"""Compare the screen with a saved picture."""

import os
import sys
from pathlib import Path

import numpy as np

from vconsole.cartridge.pictures import Picture, read_png, save_png
from vconsole.hardware import Console

_UPDATE_VARIABLE = "VCONSOLE_UPDATE_PICTURES"
_DIFFERENCE_COLOR = (255, 0, 255)


def assert_picture(shown: Console | Picture, path: str | os.PathLike[str]) -> None:
    """Fail unless the screen is exactly the PNG at `path`, which is relative to the calling file.

    A failure writes NAME.actual.png beside it, and NAME.difference.png with the saved picture, the actual
    one and the pixels that differ. With VCONSOLE_UPDATE_PICTURES=1 the picture is saved instead.
    """
    __tracebackhide__ = True
    actual = shown.screen if isinstance(shown, Console) else np.asarray(shown)
    if actual.dtype != np.uint8 or actual.shape[2:] != (3,):
        raise TypeError(f"expected a console or an (h, w, 3) uint8 array, not {actual.dtype} {actual.shape}")
    caller = sys._getframe(1).f_globals.get("__file__", "")
    saved = Path(os.path.abspath(Path(caller).parent / path))
    actual_path = saved.with_suffix(".actual.png")
    difference_path = saved.with_suffix(".difference.png")
    actual_path.unlink(missing_ok=True)
    difference_path.unlink(missing_ok=True)

    expected = _read_if_usable(saved)
    if expected is not None and np.array_equal(expected, actual):
        return
    if os.environ.get(_UPDATE_VARIABLE, "0") not in ("", "0"):
        save_png(saved, actual)
        return
    save_png(actual_path, actual)
    if expected is None:
        raise AssertionError(
            f"There is no readable picture at {saved}.\n"
            f"Look at {actual_path}; if it is right, run again with {_UPDATE_VARIABLE}=1."
        )
    comparison, summary = _compare(expected, actual)
    save_png(difference_path, comparison)
    raise AssertionError(
        f"The screen differs from {saved}: {summary}.\n"
        f"  actual: {actual_path}\n"
        f"  saved, actual and difference side by side: {difference_path}\n"
        f"If the change is meant, run again with {_UPDATE_VARIABLE}=1."
    )


def _read_if_usable(path: Path) -> Picture | None:
    try:
        return read_png(path)
    except OSError:
        return None


def _compare(expected: Picture, actual: Picture) -> tuple[Picture, str]:
    height, width = np.maximum(expected.shape[:2], actual.shape[:2])
    before, after = (
        np.pad(picture, ((0, height - picture.shape[0]), (0, width - picture.shape[1]), (0, 0)))
        for picture in (expected, actual)
    )
    wrong = (before != after).any(axis=2)
    marked = after // 4
    marked[wrong] = _DIFFERENCE_COLOR
    if expected.shape != actual.shape:
        summary = f"it is {actual.shape[1]}x{actual.shape[0]}, not {expected.shape[1]}x{expected.shape[0]}"
    else:
        y, x = np.argwhere(wrong)[0]
        summary = (
            f"{wrong.sum()} of {wrong.size} pixels, the first at ({x}, {y}), "
            f"which is #{after[y, x].tobytes().hex()} instead of #{before[y, x].tobytes().hex()}"
        )
    return np.hstack([before, after, marked]), summary
