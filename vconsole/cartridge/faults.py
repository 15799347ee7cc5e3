"""Turn an exception into a report about the cartridge's own code."""

import linecache
import os
import sys
import traceback
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path
from types import FrameType

from vconsole.cartridge.errors import CartridgeError, SourceLine
from vconsole.cartridge.modules import RESERVED_NAMES

_PACKAGES = Path(__file__).resolve().parents[2]
# Frames in these files are left out of a report. "<" starts the names of frozen and generated code.
_LIBRARY_PREFIXES = (
    "<",
    *(
        f"{folder}{os.sep}"
        for folder in (_PACKAGES / "vconsole", _PACKAGES / "bios", Path(traceback.__file__).parent)
    ),
)


def source_line(file: str, line: int | None, function: str = "") -> SourceLine:
    linecache.checkcache(file)
    source = linecache.getline(file, line or 0).strip()
    return SourceLine(file, line, "" if function == "<module>" else function, source[:200])


def places_in(frames: Iterable[tuple[FrameType, int]], own_files: Collection[str]) -> list[SourceLine]:
    """The frames that the cartridge's author wrote."""
    return [
        source_line(file, line, frame.f_code.co_name)
        for frame, line in frames
        if (file := frame.f_code.co_filename) in own_files
        or (os.path.isabs(file) and not file.startswith(_LIBRARY_PREFIXES) and "site-packages" not in file)
    ]


def suspended_frames(generator: object) -> Iterator[tuple[FrameType, int]]:
    """The frames in which a generator is suspended, following each `yield from` inwards."""
    while frame := getattr(generator, "gi_frame", None):
        yield frame, frame.f_lineno
        generator = getattr(generator, "gi_yieldfrom", None)


def explain(
    error: BaseException, main: Path, own_files: Collection[str], generator: object = None
) -> CartridgeError:
    """Report `error` at the cartridge's lines, or at its last `yield` if the console raised it."""
    if isinstance(error, RuntimeError) and isinstance(error.__cause__, StopIteration):
        # Python wraps a StopIteration that leaves a generator, and only the original has the line.
        error = error.__cause__
    places = places_in(traceback.walk_tb(error.__traceback__), own_files)
    if isinstance(error, CartridgeError):
        return CartridgeError(error.cause, error.remedy, error.places or places or [SourceLine(str(main))])
    cause = f"{type(error).__name__}: {error}".removesuffix(": ")
    if isinstance(error, SyntaxError):
        cause = f"{type(error).__name__}: {error.msg}"
        if error.filename and error.filename in own_files:
            places.append(source_line(error.filename, error.lineno))
    places = places or places_in(suspended_frames(generator), own_files) or [SourceLine(str(main))]
    return CartridgeError(cause, _remedy(error, main.parent), places)


def _remedy(error: BaseException, root: Path) -> str:
    if isinstance(error, SyntaxError):
        if any(sign in str(error.msg) for sign in ("utf-8", "null bytes", "encoding")):
            return "Save the file as UTF-8."
        return "Correct the syntax on that line, or just before it."
    if shadowed := _shadowed_module(error, root):
        return f"The module {shadowed} of Python or the console hides your {shadowed}.py. Rename your file."
    if isinstance(error, ImportError) and "relative import" in str(error):
        return 'Import the cartridge\'s own modules by their plain names, as in "import level".'
    if isinstance(error, ModuleNotFoundError):
        return f"Put that module in {root}, or install it for {sys.executable}."
    if isinstance(error, FileNotFoundError):
        return 'Check the name. For a file beside the cartridge, open Path(__file__).parent / "name".'
    if isinstance(error, RecursionError):
        return "Give the recursion an end, or write it as a loop."
    if _raised_by_the_console(error):
        return ""  # The console's messages already give a remedy.
    if guess := _similar_name(error):
        return f"Did you mean {guess}?"
    return "Correct that line. To look at its variables, put breakpoint() before it."


def _raised_by_the_console(error: BaseException) -> bool:
    frames = list(traceback.walk_tb(error.__traceback__))
    if not frames:
        return False
    frame, _ = frames[-1]
    return str(frame.f_globals.get("__name__")).partition(".")[0] in ("bios", "vconsole")


def _shadowed_module(error: BaseException, root: Path) -> str | None:
    name = None
    if isinstance(error, ImportError):
        name = error.name
    elif isinstance(error, AttributeError) and isinstance(error.obj, type(sys)):
        name = error.obj.__name__
    return name if name in RESERVED_NAMES and (root / f"{name}.py").is_file() else None


def _similar_name(error: BaseException) -> str | None:
    from difflib import get_close_matches

    if isinstance(error, AttributeError) and error.name:
        name = error.name
        known = dir(error.obj)
    elif isinstance(error, NameError) and error.name and error.__traceback__:
        frame, _ = list(traceback.walk_tb(error.__traceback__))[-1]
        name = error.name
        known = [*frame.f_locals, *frame.f_globals, *frame.f_builtins]
    else:
        return None
    return next(iter(get_close_matches(name, known, n=1, cutoff=0.75)), None)
