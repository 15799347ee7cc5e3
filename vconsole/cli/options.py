"""Kinds of argument that the subcommands share."""

import argparse
import sys
from collections.abc import Callable
from pathlib import Path


class UsageError(Exception):
    """The command line cannot be carried out as it stands. The exit status is 2."""


def whole_number(least: int, most: int | None = None) -> Callable[[str], int]:
    def parse(text: str) -> int:
        try:
            number = int(text)
        except ValueError:
            number = least - 1
        if number < least or (most is not None and number > most):
            span = f"of {least} or more" if most is None else f"from {least} to {most}"
            raise argparse.ArgumentTypeError(f"{text!r} is not a whole number {span}")
        return number

    return parse


def add_scale(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--scale", type=whole_number(1, 16), metavar="N", help="window size (default: to suit the desktop)"
    )


def quoted(path: Path | str) -> str:
    """As it would be typed in this system's shell."""
    import shlex

    return f'"{path}"' if sys.platform == "win32" else shlex.quote(str(path))


def file_path(text: str) -> Path:
    """Made absolute now, in case the cartridge changes the working folder."""
    return Path(text).expanduser().absolute()
