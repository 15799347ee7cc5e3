"""Pyodide and NumPy for WebAssembly: fetched once through the user's package registries, and cached."""

import hashlib
import os
import shutil
import subprocess
import sys
import tempfile
import urllib.request
from collections.abc import Callable
from http.client import HTTPException
from pathlib import Path
from typing import NamedTuple

import platformdirs

from vconsole.cartridge.errors import CartridgeError
from vconsole.cartridge.files import write_atomically

PYODIDE_VERSION = "314.0.8"
PYTHON_VERSION = "3.14"
NUMPY_VERSION = "2.6.0rc1"  # No final release has a WebAssembly wheel on PyPI.
_PLATFORM = "pyemscripten_2026_0_wasm32"
PIP_TARGET = ("--python-version", PYTHON_VERSION, "--platform", _PLATFORM, "--only-binary=:all:")
_TIMEOUT_S = 600


class Download(NamedTuple):
    file: str
    sha256: str
    fetch: Callable[[Path], None]
    """Puts the file into a folder, or raises OSError."""


class Runtime(NamedTuple):
    """The npm package of Pyodide, and the wheel of NumPy."""

    pyodide: Path
    numpy: Path


def cache_folder() -> Path:
    chosen = os.environ.get("VCONSOLE_CACHE")
    return Path(chosen).expanduser() if chosen else platformdirs.user_cache_path("vconsole", appauthor=False)


def _run_client(*command: str) -> None:
    try:
        done = subprocess.run(command, capture_output=True, text=True, errors="replace", timeout=_TIMEOUT_S)
    except subprocess.TimeoutExpired:
        raise OSError(f"there was no answer in {_TIMEOUT_S} s") from None
    if done.returncode:
        raise OSError("\n".join(done.stderr.strip().splitlines()[:6]))


def _fetch_pyodide(folder: Path) -> None:
    if npm := shutil.which("npm"):
        _run_client(npm, "pack", f"pyodide@{PYODIDE_VERSION}", "--pack-destination", str(folder))
        return
    # Most people who write Python have no npm, and so no settings for it either.
    registry = os.environ.get("NPM_CONFIG_REGISTRY", "https://registry.npmjs.org").rstrip("/")
    with urllib.request.urlopen(f"{registry}/pyodide/-/{PYODIDE.file}", timeout=60) as response:
        (folder / PYODIDE.file).write_bytes(response.read())


def _fetch_numpy(folder: Path) -> None:
    pip = (sys.executable, "-m", "pip", "download", "--no-deps", "--no-input")
    _run_client(*pip, *PIP_TARGET, "--dest", str(folder), f"numpy=={NUMPY_VERSION}")


PYODIDE = Download(
    f"pyodide-{PYODIDE_VERSION}.tgz",
    "9a52704e0ae5b07aaacb8e4fed9f1658e8024694a078695ea45ac79dee4cefcb",
    _fetch_pyodide,
)
NUMPY = Download(
    f"numpy-{NUMPY_VERSION}-cp314-cp314-{_PLATFORM}.whl",
    "e716de8a724cf127b8a0accf200d13cc1f985021dfa99894085ea60c16755da8",
    _fetch_numpy,
)


def _is_genuine(path: Path, download: Download) -> bool:
    return path.is_file() and hashlib.sha256(path.read_bytes()).hexdigest() == download.sha256


def _from_folder(download: Download, folder: Path) -> Path:
    path = folder / download.file
    if not _is_genuine(path, download):
        problem = "is not the file that was published" if path.exists() else "is not there"
        raise CartridgeError(
            f"{path} {problem}.",
            'Copy it from the cache of a machine that has exported, or leave out "--runtime".',
        )
    return path


def _from_cache(download: Download, progress: Callable[[str], None]) -> Path:
    cached = cache_folder() / download.file
    if _is_genuine(cached, download):
        return cached
    progress(f"Fetching {download.file} into {cached.parent}. This happens once")
    remedy = (
        f"Connect to the network and try again, or put {PYODIDE.file} and {NUMPY.file} in a folder "
        'and name it with "--runtime".'
    )
    with tempfile.TemporaryDirectory() as folder:
        try:
            download.fetch(Path(folder))
        except (OSError, HTTPException) as error:
            cause = f"{download.file} is not in the cache, and cannot be fetched:\n{error}"
            raise CartridgeError(cause, remedy) from error
        fetched = Path(folder, download.file)
        if not _is_genuine(fetched, download):
            raise CartridgeError(f"The registry's {download.file} does not have the expected hash.", remedy)
        write_atomically(cached, fetched.read_bytes())
    return cached


def find_runtime(folder: Path | None, progress: Callable[[str], None]) -> Runtime:
    """The runtime from `folder` if one is given, and otherwise from the cache or the registries."""
    if folder:
        return Runtime(_from_folder(PYODIDE, folder), _from_folder(NUMPY, folder))
    return Runtime(_from_cache(PYODIDE, progress), _from_cache(NUMPY, progress))
