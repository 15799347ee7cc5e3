"""Kinds of argument that the subcommands share."""

import argparse
import re
import sys
from collections.abc import Callable
from pathlib import Path


class UsageError(Exception):
    """The command line cannot be carried out as it stands. The exit status is 2."""


def whole_number(minimum: int, maximum: int | None = None) -> Callable[[str], int]:
    def parse(text: str) -> int:
        try:
            number = int(text)
        except ValueError:
            number = minimum - 1
        if number < minimum or (maximum is not None and number > maximum):
            bounds = f"of {minimum} or more" if maximum is None else f"from {minimum} to {maximum}"
            raise argparse.ArgumentTypeError(f"{text!r} is not a whole number {bounds}")
        return number

    return parse


def add_scale(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--scale", type=whole_number(1, 16), metavar="N", help="window size (default: to suit the desktop)"
    )


def add_seed(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--seed", type=int, metavar="N", help="seed of all random numbers (default: fresh; 0 if headless)"
    )


def quoted(path: Path | str) -> str:
    """A path as it would be typed in this system's shell."""
    import shlex

    if sys.platform != "win32":
        return shlex.quote(str(path))
    return str(path) if re.fullmatch(r"[\w.:\\/-]+", str(path)) else f'"{path}"'


def how_to_start(program: Path) -> str:
    """The line that tells the user how to start a program from this system's shell."""
    typed = quoted(program)
    if sys.platform == "win32" and typed.startswith('"'):
        # PowerShell only prints a quoted path, unless & comes before it.
        literal = str(program).replace("'", "''")
        return f"Play it with: {typed}\nIn PowerShell: & '{literal}'"
    return f"Play it with: {'open ' if program.suffix == '.app' else ''}{typed}"


def file_path(text: str) -> Path:
    """A path argument. It is made absolute at once, in case the cartridge changes the working folder."""
    return Path(text).expanduser().absolute()
