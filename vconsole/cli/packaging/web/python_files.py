"""The Python that a page holds: the standard library, NumPy, the console and the libraries that they use."""

import io
import sys
import zipfile
from collections.abc import Iterable, Mapping
from pathlib import Path

from vconsole.cli.packaging.contents import imports_of
from vconsole.cli.packaging.smoke_test import CHECKOUT
from vconsole.cli.packaging.web.imports import Library, libraries_for, package_files, top_level
from vconsole.cli.packaging.web.runtime import PYTHON_VERSION

STDLIB = f"lib/python{PYTHON_VERSION}"
SITE_PACKAGES = f"{STDLIB}/site-packages"
_CORE = (
    "bios/",
    "vconsole/__init__.py",
    "vconsole/cartridge/",
    "vconsole/hardware/",
    "vconsole/host/__init__.py",
    "vconsole/host/session/",
    "vconsole/host/web/",
)
_NOT_IN_THE_CORE = ("bios/boot/main.py", "vconsole/host/web/page/")
# The core imports these, but never in a page. What the decoders among them read is decoded at export.
DESKTOP_LIBRARIES = {"PIL", "freetype", "platformdirs", "soundfile", "zstandard"}
_NOT_NEEDED_TO_RUN = (".pyi", ".pxd", ".pyx", ".a", ".c", ".h", ".so", ".pyd")


def core_files() -> dict[str, Path]:
    files = package_files(CHECKOUT / "bios") | package_files(CHECKOUT / "vconsole")
    return {
        name: path
        for name, path in files.items()
        if name.startswith(_CORE)
        and not name.startswith(_NOT_IN_THE_CORE)
        and path.suffix not in _NOT_NEEDED_TO_RUN
    }


def core_libraries(core_imports: Iterable[str]) -> dict[str, Library]:
    # Python 3.14 brought `compression`, so an older one does not list it.
    names = set(map(top_level, core_imports)) - sys.stdlib_module_names - {"compression"} - DESKTOP_LIBRARIES
    return {name: library for wanted in sorted(names) for name, library in libraries_for(wanted).items()}


def modules_used_in_play(core: Mapping[str, Path]) -> list[str]:
    """The modules that a step can import. A page imports them all beforehand, so that none stalls play."""
    stepping = ("bios/", "vconsole/hardware/")
    files = {
        name: path
        for name, path in core.items()
        if name.startswith(stepping) and name.endswith(".py") and "/kernels/numpy/" not in name
    }
    modules = [name.removesuffix(".py").removesuffix("/__init__").replace("/", ".") for name in files]
    outside = [name for name in imports_of(files) if top_level(name) not in ("bios", "vconsole")]
    return [*modules, *outside, "numpy.ma"]  # Several of NumPy's functions import that when first called.


def library_files(libraries: Mapping[str, Library]) -> dict[str, bytes]:
    files: dict[str, bytes] = {}
    for library in libraries.values():
        files |= {name: path.read_bytes() for name, path in library.files.items()}
        for distribution in library.distributions:
            # Many libraries read their own version from here.
            folder = f"{distribution.name.replace('-', '_')}-{distribution.version}.dist-info"
            files[f"{folder}/METADATA"] = (
                f"Name: {distribution.name}\nVersion: {distribution.version}\n".encode()
            )
    return files


def unzipped(data: bytes) -> dict[str, bytes]:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {entry.filename: archive.read(entry) for entry in archive.infolist() if not entry.is_dir()}


def numpy_files(wheel: Mapping[str, bytes]) -> dict[str, bytes]:
    """The wheel without its tests, its type stubs and what serves to build extensions."""

    def is_needed(name: str) -> bool:
        if not name.startswith("numpy/") or "/tests/" in name or name.startswith("numpy/f2py/"):
            return False
        return name.endswith(".py") or (name.endswith(".so") and "_tests." not in name)

    return {name: data for name, data in wheel.items() if is_needed(name)}
