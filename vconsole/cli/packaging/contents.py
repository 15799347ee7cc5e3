"""Which files belong to a cartridge, and what its modules import."""

import ast
import os
import warnings
from collections.abc import Iterator, Mapping
from pathlib import Path

from vconsole.cartridge.archive import MAX_BYTES, MAX_FILES
from vconsole.cartridge.errors import CartridgeError
from vconsole.cartridge.locate import Cartridge
from vconsole.cartridge.modules import RESERVED_NAMES
from vconsole.cli.packaging.output import DEFAULT_FOLDER, is_earlier_output, is_earlier_page

_IGNORED_NAMES = {"__pycache__", "__MACOSX", "node_modules", "Thumbs.db", "desktop.ini", "conftest.py"}
_IGNORED_ENDINGS = (".pyc", ".pyo", "~", ".egg-info", ".vcart", ".actual.png", ".difference.png")
# A folder that holds one of these is a virtual environment or a cache.
_TOOL_FOLDER_MARKERS = ("pyvenv.cfg", "conda-meta", "CACHEDIR.TAG")


def _is_ignored(path: Path, beside_single_file_game: bool) -> bool:
    name = path.name
    if (
        name.startswith(".")
        or name in _IGNORED_NAMES
        or name.endswith(_IGNORED_ENDINGS)
        or is_earlier_output(path)
        or is_earlier_page(path)
    ):
        return True
    if not path.is_dir():
        return name.startswith("test_") and name.endswith(".py")
    is_another_game = (
        beside_single_file_game and (path / "main.py").exists() and not (path / "__init__.py").exists()
    )
    return is_another_game or any((path / marker).exists() for marker in _TOOL_FOLDER_MARKERS)


def _walk(folder: Path, ancestors: tuple[Path, ...], beside_single_file_game: bool) -> Iterator[Path]:
    """Links are followed, since games share art that way, but never back to a folder that holds them."""
    for path in sorted(folder.iterdir()):
        if (len(ancestors) == 1 and path.name == DEFAULT_FOLDER) or _is_ignored(
            path, beside_single_file_game
        ):
            continue
        if path.is_file():
            yield path
        elif path.is_dir() and not any(outer.is_relative_to(path.resolve()) for outer in ancestors):
            yield from _walk(path, (*ancestors, path.resolve()), False)


def files_of(cartridge: Cartridge) -> dict[str, Path]:
    """The files to ship, by their names inside the cartridge."""
    files = {cartridge.main.name: cartridge.main}
    size = 0
    for path in _walk(cartridge.root, (cartridge.root,), cartridge.main.name != "main.py"):
        files[path.relative_to(cartridge.root).as_posix()] = path
        size += path.stat().st_size
        if len(files) > MAX_FILES or size > MAX_BYTES:
            raise CartridgeError(
                f"{cartridge.root} is past the limit of {MAX_FILES:,} files and {MAX_BYTES >> 20} MiB.",
                "The whole folder is shipped, so give the game a folder of its own.",
            )
    return files


def parse_module(path: Path) -> ast.Module:
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(path.read_bytes(), os.fspath(path))
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        raise CartridgeError(
            f"The module {path} cannot be read as Python: {error}.",
            "Correct it, or move it out of the folder.",
        ) from error


def imports_in(tree: ast.AST) -> Iterator[str]:
    """`from a import b` gives both a and a.b."""
    for node in ast.walk(tree):
        match node:
            case ast.Import(names=aliases):
                yield from (alias.name for alias in aliases)
            case ast.ImportFrom(module=str(module), names=aliases, level=0):
                yield module
                yield from (f"{module}.{alias.name}" for alias in aliases if alias.name != "*")
            case ast.Call(
                func=ast.Name(id="import_module" | "__import__") | ast.Attribute(attr="import_module"),
                args=[ast.Constant(value=str(module)), *_],
            ) if not module.startswith("."):
                yield module


def module_names(files: Mapping[str, Path]) -> set[str]:
    """The names by which shipped modules and packages can be imported, from a folder put on `sys.path`."""
    return {part for name in files if name.endswith(".py") for part in name.removesuffix(".py").split("/")}


def own_names(files: Mapping[str, Path]) -> set[str]:
    """The names that import the cartridge's own modules and packages."""
    modules = (name for name in files if name.lower().endswith(".py"))
    return {name.partition("/")[0].removesuffix(".py") for name in modules} - RESERVED_NAMES | {"__main__"}


def imports_of(files: Mapping[str, Path]) -> list[str]:
    """What the cartridge's modules import from outside it."""
    own = own_names(files)
    trees = (parse_module(path) for name, path in files.items() if name.lower().endswith(".py"))
    imported = {module for tree in trees for module in imports_in(tree)}
    return sorted(module for module in imported if module.partition(".")[0] not in own)
