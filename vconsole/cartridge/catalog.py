"""List cartridges by reading them as text. Nothing here runs one."""

import ast
import os
import re
import unicodedata
import warnings
from pathlib import Path
from typing import NamedTuple

from vconsole.cartridge.archive import read_manifest
from vconsole.cartridge.errors import CartridgeError
from vconsole.cartridge.locate import bundled_folder
from vconsole.hardware import PROFILES

_MOST_SOURCE_BYTES = 256 << 10  # Parsing more would hold the menu up, so a longer file goes by its name.
_LONGEST_TITLE = 200
_MAIN = re.compile(rb"\bdef\s+main\s*\(\s*console\b")


class Label(NamedTuple):
    title: str
    profile: str  # "" if only running it would tell
    path: Path
    has_id: bool = False
    bundled: bool = False


def _tidy(text: str) -> str:
    """One line that can be shown, even of a file name that is not valid text."""
    text = unicodedata.normalize("NFC", text[:_LONGEST_TITLE])
    return " ".join("".join(letter if letter.isprintable() else " " for letter in text).split())


def _defines_main(node: ast.stmt, in_a_folder: bool) -> bool:
    """Many scripts have a `main`. A cartridge's takes one argument, and yields or calls it `console`."""
    match node:
        case ast.FunctionDef(name="main", args=ast.arguments(args=[first, *_])):
            yields = any(isinstance(inner, ast.Yield | ast.YieldFrom) for inner in ast.walk(node))
            return yields or first.arg == "console"
        case ast.ImportFrom(names=aliases):
            return in_a_folder and any((alias.asname or alias.name) == "main" for alias in aliases)
        case ast.Assign(targets=[ast.Name(id="main")]):
            return in_a_folder
    return False


def _header(tree: ast.Module) -> dict[str, str]:
    header = {}
    for node in tree.body:
        match node:
            case (
                ast.Assign(targets=[ast.Name(id=name)], value=value)
                | ast.AnnAssign(target=ast.Name(id=name), value=ast.expr() as value)
            ):
                match value:
                    case ast.Constant(value=str(text)):
                        header[name] = text
                    case ast.Name(id=text) | ast.Attribute(attr=text) if name == "PROFILE":
                        header[name] = text
                    case _:
                        header[name] = ""
    return header


def _read_source(main: Path, in_a_folder: bool) -> dict[str, str] | None:
    with open(main, "rb") as stream:
        source = stream.read(_MOST_SOURCE_BYTES + 1)
    if b"main" not in source:
        return None
    try:
        if len(source) > _MOST_SOURCE_BYTES:
            raise MemoryError
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(source)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        # A game with a slip in it stays listed, and choosing it shows the slip.
        return {"PROFILE": ""} if _MAIN.search(source) else None
    return _header(tree) if any(_defines_main(node, in_a_folder) for node in tree.body) else None


def _label(path: Path) -> Label | None:
    in_a_folder = os.path.isdir(path)
    main, name = (path / "main.py", path.name) if in_a_folder else (path, path.stem)
    header: dict[str, str] | None = None
    try:
        if main.suffix.lower() == ".py" and main.is_file():
            header = _read_source(main, in_a_folder or main.name == "main.py")
            name = path.parent.name if path.name == "main.py" else name
        elif main.suffix.lower() == ".vcart" and main.is_file():
            manifest = read_manifest(main)
            header = {"TITLE": manifest.title, "PROFILE": manifest.profile}
    except CartridgeError:
        header = {"PROFILE": ""}
    except OSError:
        return None
    if header is None:
        return None
    profile = header.get("PROFILE", "gbc").lower()
    title = _tidy(header.get("TITLE", "")) or _tidy(name) or "?"
    return Label(title, profile if profile in PROFILES else "", path, "ID" in header)


def _natural_order(label: Label) -> tuple[list[str], Path]:
    plain = unicodedata.normalize("NFKD", label.title).casefold()
    return [part.zfill(20) if part.isdigit() else part for part in re.split(r"([0-9]+)", plain)], label.path


def _labels_in(folder: Path) -> list[Label]:
    try:
        paths = [path for path in folder.iterdir() if not path.name.startswith(".")]
    except OSError:
        return []
    return sorted(filter(None, map(_label, paths)), key=_natural_order)


def shelf(folder: Path) -> list[Label]:
    """The cartridges in `folder`, and then the bundled ones: whole games, which have an ID, before demos."""
    own = [] if folder.resolve() == bundled_folder() else _labels_in(folder)
    bundled = sorted(_labels_in(bundled_folder()), key=lambda label: not label.has_id)
    return own + [label._replace(bundled=True) for label in bundled]
