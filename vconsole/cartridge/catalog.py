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

_MAX_SOURCE_BYTES = 256 << 10  # Parsing more would delay the menu, so a longer file is listed by its name.
_MAX_TITLE = 200
_MAIN = re.compile(rb"\bdef\s+main\s*\(\s*console\b")


class CatalogEntry(NamedTuple):
    """What the menu shows of a cartridge. `profile` is empty if only running the cartridge would tell."""

    title: str
    profile: str
    path: Path
    has_id: bool = False
    bundled: bool = False


def _printable_line(text: str) -> str:
    """Make text safe to show on one line, even if it is a file name that is not valid Unicode."""
    text = unicodedata.normalize("NFC", text[:_MAX_TITLE])
    return " ".join("".join(char if char.isprintable() else " " for char in text).split())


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
    """The module's top-level assignments. A value that is known only by running the module is empty."""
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
        source = stream.read(_MAX_SOURCE_BYTES + 1)
    if b"main" not in source:
        return None
    try:
        if len(source) > _MAX_SOURCE_BYTES:
            raise MemoryError
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(source)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        # A game with a syntax error stays listed, so that choosing it shows the error.
        return {"PROFILE": ""} if _MAIN.search(source) else None
    return _header(tree) if any(_defines_main(node, in_a_folder) for node in tree.body) else None


def _entry_for(path: Path) -> CatalogEntry | None:
    in_a_folder = os.path.isdir(path)
    main = path / "main.py" if in_a_folder else path
    name = path.name if in_a_folder else path.stem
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
    title = _printable_line(header.get("TITLE", "")) or _printable_line(name) or "?"
    return CatalogEntry(title, profile if profile in PROFILES else "", path, "ID" in header)


def _natural_order(entry: CatalogEntry) -> tuple[list[str], Path]:
    plain = unicodedata.normalize("NFKD", entry.title).casefold()
    return [part.zfill(20) if part.isdigit() else part for part in re.split(r"([0-9]+)", plain)], entry.path


def _entries_in(folder: Path) -> list[CatalogEntry]:
    try:
        paths = [path for path in folder.iterdir() if not path.name.startswith(".")]
    except OSError:
        return []
    return sorted(filter(None, map(_entry_for, paths)), key=_natural_order)


def list_cartridges(folder: Path) -> list[CatalogEntry]:
    """The cartridges in `folder`, and then the bundled ones: whole games, which have an ID, before demos."""
    own = [] if folder.resolve() == bundled_folder() else _entries_in(folder)
    bundled = sorted(_entries_in(bundled_folder()), key=lambda entry: not entry.has_id)
    return own + [entry._replace(bundled=True) for entry in bundled]
