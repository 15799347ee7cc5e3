"""Put a page's files together, as a folder and as a ZIP archive."""

import gzip
import hashlib
import html
import io
import json
import shutil
import string
import struct
import tarfile
import zipfile
from collections.abc import Callable, Mapping
from importlib import import_module
from pathlib import Path

from vconsole.cartridge.errors import CartridgeError
from vconsole.cartridge.locate import Cartridge
from vconsole.cli.packaging import licenses
from vconsole.cli.packaging.contents import imports_of
from vconsole.cli.packaging.output import LICENSES, PAGE_FOLDER, PAGE_INFO
from vconsole.cli.packaging.references import unshipped_references
from vconsole.cli.packaging.smoke_test import CHECKOUT, SmokeTest
from vconsole.cli.packaging.web import controls, kernels, python_files
from vconsole.cli.packaging.web.font_sizes import FontSizes
from vconsole.cli.packaging.web.imports import game_libraries, package_files, top_level
from vconsole.cli.packaging.web.python_files import SITE_PACKAGES, STDLIB
from vconsole.cli.packaging.web.runtime import NUMPY_VERSION, PYODIDE_VERSION, find_runtime
from vconsole.host.desktop.icon import read_icon
from vconsole.host.web.game import DECODED_FOLDER, GAME_FOLDER, PREDECODER

PAGE_SOURCE = CHECKOUT / "vconsole/host/web/page"
# Some servers do not know that .mjs is JavaScript, and a browser then refuses the module.
_PYODIDE_FILES = {
    "pyodide.mjs": "pyodide.js",
    "pyodide.asm.mjs": "pyodide.asm.js",
    "pyodide.asm.wasm": "pyodide.asm.wasm",
}
_ABOUT_PYODIDE = f"""\
Pyodide is under the Mozilla Public License 2.0, which is at https://mozilla.org/MPL/2.0/.
It is included unchanged, and its source is at https://github.com/pyodide/pyodide/tree/{PYODIDE_VERSION}.
It is built with Emscripten, which is under the MIT licence, and holds the Python below."""


def bundle(files: Mapping[str, bytes]) -> bytes:
    """Files as one gzip stream, which a browser unpacks natively: a length, a JSON index, and the bytes."""
    index = json.dumps([[name, len(data)] for name, data in files.items()]).encode()
    return gzip.compress(b"".join([struct.pack("<I", len(index)), index, *files.values()]), 7, mtime=0)


def _under(folder: str, files: Mapping[str, bytes]) -> dict[str, bytes]:
    return {f"{folder}/{name}": data for name, data in files.items()}


def _read_all(files: Mapping[str, Path]) -> dict[str, bytes]:
    return {name: path.read_bytes() for name, path in files.items()}


class Site:
    """One game's page. Making it refuses a game that could not work in a browser."""

    def __init__(
        self,
        cartridge: Cartridge,
        files: Mapping[str, Path],
        runtime_folder: Path | None,
        progress: Callable[[str], None],
    ) -> None:
        for referrer, target in unshipped_references(files):
            raise CartridgeError(
                f"{files[referrer]} refers to {target}, which the page would not have at that path.",
                "Put a copy in the game's folder, and refer to that by a relative path.",
            )
        self._cartridge = cartridge
        self._files = files
        self._progress = progress
        self._kernels = kernels.build_kernels(progress)
        runtime = find_runtime(runtime_folder, progress)
        with tarfile.open(runtime.pyodide) as package:
            self._pyodide = {
                Path(member.name).name: stream.read()
                for member in package
                if (stream := package.extractfile(member))
            }
        self._stdlib = python_files.unzipped(self._pyodide["python_stdlib.zip"])
        self._numpy = python_files.unzipped(runtime.numpy.read_bytes())
        self._core = python_files.core_files()
        stdlib_modules = {name.partition("/")[0].removesuffix(".py") for name in self._stdlib}
        self._libraries = game_libraries(files, stdlib_modules)
        self._libraries |= python_files.core_libraries(imports_of(self._core))

    def build(self, folder: Path, work: Path, smoke_test: SmokeTest) -> bool:
        """Write the folder, and the archive beside it. Returns what the smoke test's check does."""
        staged = work / "page"
        self._progress("Decoding pictures, sounds and fonts")
        self._stage_game(staged)
        self._progress("Playing the page's files")
        compared = smoke_test.check_page(staged, self._libraries)
        self._write(folder, staged, smoke_test.source.title)
        _zip_folder(folder, folder.with_name(f"{folder.name}.zip"))
        return compared

    def _stage_game(self, root: Path) -> None:
        """Lay the game's files out under `root` as the page will hold them, with what is decoded ahead."""
        for name, path in self._files.items():
            copy = root / GAME_FOLDER / name
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(path, copy)
        (root / DECODED_FOLDER).mkdir()
        font_sizes = FontSizes(self._files).of
        import_module(PREDECODER).predecode(list(self._files.values()), root / DECODED_FOLDER, font_sizes)

    def _write(self, folder: Path, staged: Path, title: str) -> None:
        game = package_files(staged / GAME_FOLDER) | package_files(staged / DECODED_FOLDER)
        page = {
            path.name: path.read_bytes() for path in PAGE_SOURCE.iterdir() if path.suffix in (".js", ".css")
        }
        page |= {name: self._pyodide[original] for original, name in _PYODIDE_FILES.items()}
        page["python.data"] = bundle(self._python())
        page["game.data"] = bundle(_read_all(game))
        page[PAGE_INFO] = json.dumps(self._info(page), indent=1).encode()
        icon = io.BytesIO()
        read_icon(self._cartridge.root).save(icon, "PNG")
        index = string.Template((PAGE_SOURCE / "index.html").read_text("utf-8"))
        files = {
            "index.html": index.substitute(title=html.escape(title)).encode(errors="replace"),
            "icon.png": icon.getvalue(),
            LICENSES: self._licenses().encode(),
            **_under(PAGE_FOLDER, page),
        }
        (folder / PAGE_FOLDER).mkdir(parents=True)
        for name, data in files.items():
            (folder / name).write_bytes(data)

    def _python(self) -> dict[str, bytes]:
        packages = python_files.numpy_files(self._numpy) | python_files.library_files(self._libraries)
        packages |= _read_all(self._core) | {kernels.MODULE: self._kernels}
        # Pyodide turns the writing of bytecode off. This turns it on before most modules are imported.
        packages["sitecustomize.py"] = b"import sys\nsys.dont_write_bytecode = False\n"
        return _under(STDLIB, self._stdlib) | _under(SITE_PACKAGES, packages)

    def _info(self, page: Mapping[str, bytes]) -> dict[str, object]:
        """What the page's script needs to know. `PageInfo` in runtime.js describes it."""
        modules = [*python_files.modules_used_in_play(self._core), *imports_of(self._files)]
        return {
            "name": self._cartridge.name,
            "main": self._cartridge.main.name,
            "stdlib": f"/{STDLIB}",
            "pyodide": json.loads(self._pyodide["pyodide-lock.json"])["info"],
            "downloads": {
                name: {"size": len(page[name]), "hash": hashlib.sha256(page[name]).hexdigest()[:16]}
                for name in ("pyodide.asm.wasm", "python.data", "game.data")
            },
            "keys": controls.key_bindings(),
            "gamepad": controls.gamepad_bindings(),
            "preload": [name for name in modules if top_level(name) not in python_files.DESKTOP_LIBRARIES],
        }

    def _licenses(self) -> str:
        numpy_texts = [data.decode() for name, data in self._numpy.items() if ".dist-info/licenses/" in name]
        runtime = {f"Pyodide {PYODIDE_VERSION}": [_ABOUT_PYODIDE], f"numpy {NUMPY_VERSION}": numpy_texts}
        packages = [package for library in self._libraries.values() for package in library.distributions]
        return licenses.page_license_text(runtime, packages)


def _zip_folder(folder: Path, archive_path: Path) -> None:
    """itch.io wants index.html at the top of the archive."""
    with zipfile.ZipFile(archive_path, "w") as archive:
        archive.comment = PAGE_INFO.encode()
        for path in sorted(filter(Path.is_file, folder.rglob("*"))):
            entry = zipfile.ZipInfo(path.relative_to(folder).as_posix())
            entry.external_attr = 0o100644 << 16
            method = zipfile.ZIP_STORED if path.suffix == ".data" else zipfile.ZIP_DEFLATED
            archive.writestr(entry, path.read_bytes(), method)
