"""Report the tiles, palettes and VRAM that a picture or a map needs, and mark what does not fit."""

import argparse
import re
import sys
from importlib import import_module
from pathlib import Path

from vconsole.cartridge.pictures import save_png
from vconsole.cli.options import UsageError, file_path, whole_number
from vconsole.hardware import PROFILES

# The report is made by bios, which stands above this package, so it is imported by name when needed.
_REPORTER = "bios.assets.report"


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("file", metavar="FILE", type=Path, help="a picture, an Aseprite file, a JSON sheet or a map")
    add("--profile", type=str.lower, choices=list(PROFILES), default="gbc", help="the machine (default: gbc)")
    add("--expanded", action="store_true", help="check against the lifted limits")
    add("--frame-size", metavar="WxH", type=_size, help="cut a sheet into frames of this size")
    add("--margin", metavar="N", type=whole_number(0, 4096), default=0, help="pixels before the first frame")
    add("--spacing", metavar="N", type=whole_number(0, 4096), default=0, help="pixels between frames")
    add("--color-key", metavar="RRGGBB", type=_color, help="a colour that stands for transparent")
    add("--layer", dest="layers", metavar="NAME", action="append", help="show only these Aseprite layers")
    add("--level", metavar="NAME", help="the level of an LDtk project (default: the first)")
    add("--lossy", action="store_true", help="report on the art as lossy=True would reduce it")
    add(
        "-o",
        "--output",
        metavar="F.png",
        type=file_path,
        help="the marked picture (default: NAME.marked.png)",
    )


def execute(arguments: argparse.Namespace) -> int:
    if (arguments.margin or arguments.spacing) and not arguments.frame_size:
        raise UsageError("--margin and --spacing surround frames: give --frame-size too")
    file: Path = arguments.file.expanduser()
    output: Path = arguments.output or Path(f"{file.stem}.marked.png")
    if output.exists() and file.exists() and output.samefile(file):
        raise UsageError(f"the marked picture would replace {file}: give --output another name")
    profile = PROFILES[arguments.profile]
    names = ("frame_size", "margin", "spacing", "color_key", "lossy", "layers", "level")
    options = {name: getattr(arguments, name) for name in names}
    report = import_module(_REPORTER).examine(
        file, profile.expand() if arguments.expanded else profile, **options
    )
    for line in report.lines:
        print(line)
    if not report.problems:
        print("It fits.")
    sys.stdout.flush()
    for problem in report.problems:
        print(problem, file=sys.stderr)
    if report.marked is not None:
        save_png(output, report.marked)
        print(f"The places are marked in {output}")
    return 1 if report.problems else 0


def _size(text: str) -> tuple[int, int]:
    if not (match := re.fullmatch(r"([1-9][0-9]{0,4})(?:[xX,]([1-9][0-9]{0,4}))?", text)):
        raise argparse.ArgumentTypeError(f"{text!r} is not a size such as 16x24")
    return int(match[1]), int(match[2] or match[1])


def _color(text: str) -> str:
    if not re.fullmatch(r"#?[0-9a-fA-F]{6}", text):
        raise argparse.ArgumentTypeError(f"{text!r} is not a colour such as ff00ff")
    return "#" + text.lstrip("#")
