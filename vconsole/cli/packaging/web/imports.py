"""Refuse the imports that cannot work in a browser, and find the libraries that must go with the page."""

import ast
import importlib.util
import sys
from collections.abc import Collection, Iterator, Mapping
from functools import cache
from importlib import metadata
from pathlib import Path
from typing import NamedTuple

from vconsole.cartridge.errors import CartridgeError
from vconsole.cartridge.modules import RESERVED_NAMES
from vconsole.cli.packaging.contents import imports_in, module_names, own_names, parse_module

_IN_EVERY_PAGE = ("__main__", "bios", "numpy", "vconsole")
_BINARY_SUFFIXES = (".so", ".pyd", ".dll", ".dylib")
# A browser has no threads, processes, sockets or terminal. Pyodide can import some of these all the same.
_UNUSABLE = """
    _thread asyncio audioop concurrent fcntl ftplib grp http.client http.server imaplib msvcrt multiprocessing
    nt poplib pty pwd readline resource signal smtplib socket socketserver ssl subprocess syslog termios
    threading tty urllib.request winreg winsound xmlrpc
    bios.boot numpy.f2py vconsole.cli vconsole.debugger vconsole.host.desktop vconsole.testing
""".split()  # noqa: SIM905
_WAY_OUT = (
    'Do without it, or put the import and its uses under: if sys.platform != "emscripten". '
    "If the file is a tool and not part of the game, move it out of the game's folder."
)


class Library(NamedTuple):
    """Pure Python that is copied into the page."""

    files: dict[str, Path]
    """Its files, by their names under `site-packages`."""
    distributions: list[metadata.Distribution]


class _NotShippable(Exception):
    """Its text completes the sentence "X imports Y, which ..."."""


class _WithoutOptionalCode(ast.NodeTransformer):
    """Drops the code that does not run in a page, or that expects an import to fail."""

    def visit_If(self, node: ast.If) -> ast.AST | None:
        test = ast.unparse(node.test)
        if "emscripten" in test:
            return None
        if test.endswith("TYPE_CHECKING") or test == "__name__ == '__main__'":
            node.body = []
        return self.generic_visit(node)

    def visit_Try(self, node: ast.Try) -> ast.AST:
        caught = " ".join(ast.unparse(handler.type) for handler in node.handlers if handler.type)
        if "ImportError" in caught or "ModuleNotFoundError" in caught:
            node.body = []
        return self.generic_visit(node)


def top_level(module: str) -> str:
    return module.partition(".")[0]


def package_files(path: Path) -> dict[str, Path]:
    """The files of a module or package, by their names from the folder that holds it."""
    paths = sorted(path.rglob("*")) if path.is_dir() else [path]
    return {
        file.relative_to(path.parent).as_posix(): file
        for file in paths
        if file.is_file() and file.suffix != ".pyc"
    }


@cache
def _providers() -> Mapping[str, list[str]]:
    return metadata.packages_distributions()


def _required_modules(distribution: metadata.Distribution) -> Iterator[str]:
    from packaging.requirements import Requirement
    from packaging.utils import canonicalize_name

    for requirement in map(Requirement, distribution.requires or ()):
        if not requirement.marker or requirement.marker.evaluate({"extra": "", "sys_platform": "emscripten"}):
            wanted = canonicalize_name(requirement.name)
            yield from (
                module
                for module, names in _providers().items()
                if wanted in map(canonicalize_name, names) and importlib.util.find_spec(module)
            )


def _library(name: str) -> Library:
    spec = importlib.util.find_spec(name)
    if spec is None:
        raise _NotShippable("is not installed")
    places = spec.submodule_search_locations or [str(spec.origin)]
    files = {inner: file for place in places for inner, file in package_files(Path(place)).items()}
    if any(file.suffix in _BINARY_SUFFIXES for file in files.values()):
        raise _NotShippable(f"needs compiled code ({name}), and a page can have none but NumPy's")
    return Library(files, [metadata.distribution(provider) for provider in _providers().get(name, ())])


def libraries_for(name: str) -> dict[str, Library]:
    """The library of this name, and all that it requires."""
    found: dict[str, Library] = {}
    waiting = [name]
    while waiting:
        name = waiting.pop()
        if name not in found and name not in _IN_EVERY_PAGE:
            found[name] = _library(name)
            for distribution in found[name].distributions:
                waiting += _required_modules(distribution)
    return found


def _libraries_for_import(module: str, stdlib: Collection[str]) -> dict[str, Library]:
    name = top_level(module)
    if any(f"{module}.".startswith(f"{unusable}.") for unusable in _UNUSABLE):
        raise _NotShippable("does not work in a browser")
    if name not in sys.stdlib_module_names:
        return libraries_for(name)
    spec = importlib.util.find_spec(name)
    if spec and str(spec.origin).endswith(".py") and name not in stdlib:
        raise _NotShippable("the browser's Python does not have")
    return {}


def game_libraries(files: Mapping[str, Path], stdlib: Collection[str]) -> dict[str, Library]:
    """The libraries that a game imports. `stdlib` names the modules that Pyodide has as Python source."""
    own = own_names(files)
    on_its_own_path = module_names(files) - RESERVED_NAMES
    libraries: dict[str, Library] = {}
    for name, path in files.items():
        if path.suffix in _BINARY_SUFFIXES:
            remedy = "Write that part in Python or NumPy, and move the file out of the game's folder."
            raise CartridgeError(f"{path} is compiled code, which cannot run in a browser.", remedy)
        if not name.lower().endswith(".py"):
            continue
        tree = parse_module(path)
        imported = dict.fromkeys(module for module in imports_in(tree) if top_level(module) not in own)
        needed = set(imports_in(_WithoutOptionalCode().visit(tree)))
        for module in imported:
            try:
                libraries |= _libraries_for_import(module, stdlib)
            except _NotShippable as problem:
                if module in needed and top_level(module) not in on_its_own_path:
                    raise CartridgeError(f"{path} imports {module}, which {problem}.", _WAY_OUT) from None
    return libraries
