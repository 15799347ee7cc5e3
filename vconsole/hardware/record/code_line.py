"""Finds the line of the game's own code that led to a call, so that the debugger can show it."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from sys import _getframe
from types import CodeType, FrameType
from typing import NamedTuple

from vconsole.hardware.plain_data import read_only_data

_LIBRARIES = sys.stdlib_module_names | {"bios", "numpy", "vconsole"}
_STEPPER = "vconsole.hardware.stepper"
_MAX_SITES_PER_INSTRUCTION = 8


class CodeLine(NamedTuple):
    """A line of the game's own code."""

    file: str
    line: int


@read_only_data
class _CallSite:
    """A call in a function's code. Its `line` is None unless that code is the game's."""

    code: CodeType
    line: CodeLine | None
    ends_search: bool


# Python finds a frame's line by scanning a table, which is too slow to do for every sprite. Hashing a
# function's code is slow too, so a site is found by its instruction's place alone, and then checked.
_sites_by_instruction: dict[int, tuple[_CallSite, ...]] = {}
_library_files: set[str] = set()


def _is_library_code(frame: FrameType) -> bool:
    package = str(frame.f_globals.get("__name__")).partition(".")[0]
    return package in _LIBRARIES or frame.f_code.co_filename.startswith("<")


def is_game_code(frame: FrameType) -> bool:
    """Whether a frame runs the game's own code, and not that of a library or a generated method."""
    if _is_library_code(frame):
        return False
    file = frame.f_code.co_filename
    # The bundled cartridges are installed among the libraries, but the console loads them itself.
    return "site-packages" not in file or type(frame.f_globals.get("__loader__")).__module__.startswith(
        "vconsole."
    )


def calling_line() -> CodeLine | None:
    """The innermost line of the game that led to the function which calls this. None if there is none."""
    frame: FrameType | None = _getframe(2)
    while frame is not None:
        code = frame.f_code
        if code.co_filename not in _library_files:
            for site in _sites_by_instruction.get(frame.f_lasti, ()):
                if site.code is code:
                    break
            else:
                site = _new_site(frame)
            if site.line is not None or site.ends_search:
                return site.line
        frame = frame.f_back
    return None


def _new_site(frame: FrameType) -> _CallSite:
    line = CodeLine(frame.f_code.co_filename, frame.f_lineno) if is_game_code(frame) else None
    site = _CallSite(frame.f_code, line, ends_search=frame.f_globals.get("__name__") == _STEPPER)
    if _is_library_code(frame) and not site.ends_search:
        _library_files.add(frame.f_code.co_filename)
    others = _sites_by_instruction.get(frame.f_lasti, ())
    _sites_by_instruction[frame.f_lasti] = (site, *others[:_MAX_SITES_PER_INSTRUCTION])
    return site


def frames_of_step(frame: FrameType | None) -> Iterator[FrameType]:
    """A frame and its callers, as far as the console's step. Beyond that is the host."""
    while frame is not None and frame.f_globals.get("__name__") != _STEPPER:
        yield frame
        frame = frame.f_back
