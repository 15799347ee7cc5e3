"""A cartridge's own modules, kept apart from those of every other cartridge in the process."""

import contextlib
import os
import sys
from collections.abc import Iterator, Sequence
from functools import lru_cache
from importlib.machinery import (
    EXTENSION_SUFFIXES,
    ExtensionFileLoader,
    FileFinder,
    ModuleSpec,
    PathFinder,
    SourceFileLoader,
)
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from types import CodeType, ModuleType

from vconsole.hardware import running_console

# The console imports these as it runs, so a cartridge's file must not shadow one of them.
RESERVED_NAMES = sys.stdlib_module_names | {"__main__", "bios", "numpy", "PIL", "pygame", "vconsole"}


@lru_cache(maxsize=256)
def _compile(source: bytes, path: str) -> CodeType:
    return compile(source, path, "exec", dont_inherit=True)


def compile_ahead(path: Path) -> None:
    """Make a later import of this file quick. That import reports any error in it."""
    with contextlib.suppress(SyntaxError, ValueError):
        _compile(path.read_bytes(), str(path))


class _NoBytecodeLoader(SourceFileLoader):
    """Neither reads nor writes .pyc files, which can miss a quick edit and clutter the game's folder."""

    def __init__(self, fullname: str, path: str, names_in_code: set[str]) -> None:
        super().__init__(fullname, path)
        self._names_in_code = names_in_code

    def get_code(self, fullname: str) -> CodeType:
        code = _compile(self.get_data(self.path), self.path)
        self._names_in_code.update(_names_used_by(code))
        return code


def _names_used_by(code: CodeType) -> Iterator[str]:
    """The globals and attributes that some code mentions, its functions and classes included."""
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names_used_by(constant)


def _importable_names(root: Path) -> set[str]:
    names = set()
    with os.scandir(root) as entries:
        for entry in entries:
            name = entry.name.partition(".")[0]
            if entry.name.endswith((".py", *EXTENSION_SUFFIXES)) or (
                entry.name.isidentifier() and _holds_python(entry)
            ):
                names.add(name)
    # A game's tests sit beside it, and belong to the test runner.
    return {name for name in names - RESERVED_NAMES if not name.startswith(("test_", "conftest"))}


def _holds_python(entry: os.DirEntry[str]) -> bool:
    try:
        return entry.is_dir() and any(name.endswith(".py") for name in os.listdir(entry))
    except OSError:
        return False


def _is_installed(folder: Path, root: Path) -> bool:
    """Whether a folder inside the cartridge belongs to an environment that is kept there."""
    prefixes = [Path(os.path.realpath(prefix)) for prefix in (sys.prefix, sys.base_prefix)]
    return "site-packages" in folder.relative_to(root).parts or any(
        root in prefix.parents and folder.is_relative_to(prefix) for prefix in prefixes
    )


class CartridgeModules:
    """Finds a cartridge's modules, and moves them in and out of `sys.modules`."""

    def __init__(self, main: Path) -> None:
        self._main = main
        self._root_names = _importable_names(main.parent)
        self._names = set(self._root_names)
        self._main_name = main.stem if main.stem in self._names else "__cartridge__"
        self._names.add(self._main_name)
        self._set_aside: dict[str, ModuleType] = {}
        self._host_path: list[str] = []
        # The folders that the cartridge has put on `sys.path`, by their places in it.
        self._added_to_path: dict[int, str] = {}
        self.files = {str(main)}
        self.names_in_code: set[str] = set()
        """The globals and attributes that the modules imported so far mention."""

    def install(self) -> None:
        self._swap_modules()
        self._host_path = list(sys.path)
        for place, folder in self._added_to_path.items():
            sys.path.insert(place, folder)
        sys.meta_path.insert(0, self)

    def withdraw(self) -> None:
        self._swap_modules()
        added = [folder for folder in self._own_folders() if folder not in self._host_path]
        self._added_to_path = {place: folder for place, folder in enumerate(sys.path) if folder in added}
        sys.path[:] = [folder for folder in sys.path if folder not in added]
        if self in sys.meta_path:
            sys.meta_path.remove(self)

    def _own_folders(self) -> list[str]:
        """The entries of `sys.path` that lie inside the cartridge, apart from any installation of Python."""
        folders = []
        for entry in sys.path:
            folder = Path(os.path.realpath(entry)) if isinstance(entry, str) else Path()
            if self._main.parent in folder.parents and not _is_installed(folder, self._main.parent):
                folders.append(entry)
        return folders

    def _swap_modules(self) -> None:
        """Exchange the modules that have the cartridge's names with those set aside by the last swap."""
        leaving = [name for name in list(sys.modules) if name.partition(".")[0] in self._names]
        arriving = self._set_aside
        self._set_aside = {name: sys.modules.pop(name) for name in leaving}
        sys.modules.update(arriving)

    def _loader(self, name: str, path: str) -> _NoBytecodeLoader:
        return _NoBytecodeLoader(name, path, self.names_in_code)

    def run_main(self) -> ModuleType:
        loader = self._loader(self._main_name, str(self._main))
        spec = spec_from_file_location(self._main_name, self._main, loader=loader)
        assert spec is not None
        module = sys.modules[self._main_name] = module_from_spec(spec)
        loader.exec_module(module)
        return module

    def find_spec(
        self, name: str, path: Sequence[str] | None = None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if running_console() is None:
            return None
        folders = path or [str(self._main.parent)]
        is_top_level = path is None and name.partition(".")[0] not in RESERVED_NAMES
        if is_top_level and name not in self._root_names and self._found_in_own_folder(name):
            self._names.add(name)
            folders = self._own_folders()
        elif is_top_level and name not in self._names:
            # A folder with modules only deeper down, such as worlds/one/level.py, may be just assets. So it
            # counts as a package only when nothing else has its name.
            if not os.path.isdir(self._main.parent / name) or self._found_elsewhere(name):
                return None
            self._names.add(name)
        if name.partition(".")[0] not in self._names:
            return None
        for folder in folders:
            finder = FileFinder(folder, (ExtensionFileLoader, EXTENSION_SUFFIXES), (self._loader, [".py"]))  # type: ignore[arg-type]
            if spec := finder.find_spec(name):
                self.files.add(spec.origin or "")
                return spec
        return None

    def _found_in_own_folder(self, name: str) -> bool:
        """Whether Python would import this from a folder of the cartridge's that is on `sys.path`."""
        own = PathFinder.find_spec(name, self._own_folders())
        first = own and PathFinder.find_spec(name)
        return own is not None and first is not None and own.origin == first.origin

    def _found_elsewhere(self, name: str) -> bool:
        specs = (finder.find_spec(name, None) for finder in sys.meta_path if finder is not self)
        return any(spec is not None and spec.loader is not None for spec in specs)
