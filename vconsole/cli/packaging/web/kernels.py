"""Build the C kernels as a WebAssembly module that Pyodide can import.

They use only Python's stable ABI, so this Python's own headers serve, given a `pyconfig.h` for the target.
"""

import hashlib
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from collections.abc import Callable
from importlib import metadata
from pathlib import Path

from vconsole.cartridge.errors import CartridgeError
from vconsole.cartridge.files import write_atomically
from vconsole.cli.packaging.smoke_test import CHECKOUT
from vconsole.cli.packaging.web.runtime import cache_folder

MODULE = "vconsole/hardware/ppu/kernels/_native.so"
_SOURCES = CHECKOUT / "vconsole/hardware/ppu/kernels/c"
_PYCONFIG = """\
#include <sys/types.h>
#define HAVE_PTHREAD_H 1
#define HAVE_SSIZE_T 1
#define HAVE_WCHAR_H 1
#define SIZEOF_INT 4
#define SIZEOF_LONG 4
#define SIZEOF_LONG_LONG 8
#define SIZEOF_SIZE_T 4
#define SIZEOF_VOID_P 4
#define SIZEOF_WCHAR_T 4
"""
# Zig has no headers for Emscripten. Those for WASI come from the same C library, musl, and need __wasi__.
_ZIG_HEADERS = ("lib/include", "lib/libc/include/wasm-wasi-musl", "lib/libc/include/generic-musl")
_COMPILE = """
    clang -c --target=wasm32-unknown-emscripten -D__wasi__ -nostdinc -DPy_LIMITED_API=0x030B0000
    -fPIC -fvisibility=hidden -O3 -ffp-contract=off -fwrapv -msimd128 -mnontrapping-fptoint -mbulk-memory
"""
_LINK = "wasm-ld -shared --experimental-pic --unresolved-symbols=import-dynamic"


def compiler() -> metadata.Distribution:
    try:
        return metadata.distribution("ziglang")
    except metadata.PackageNotFoundError:
        raise CartridgeError(
            "Exporting to the web needs a compiler for WebAssembly, which is not installed.",
            'In the folder that you installed vconsole from, run: pip install ".[web]"',
        ) from None


def _copy_python_headers(folder: Path) -> None:
    installed = Path(sysconfig.get_path("include"))
    if not (installed / "Python.h").is_file():
        raise CartridgeError(
            f"Exporting to the web needs Python's C headers, which are not in {installed}.",
            "Install them: the package is python3-dev on Debian and Ubuntu, and python3-devel on Fedora.",
        )
    shutil.copytree(installed, folder, copy_function=shutil.copyfile)
    (folder / "pyconfig.h").write_text(_PYCONFIG, "ascii")


def _zig(arguments: list[str], work: Path) -> None:
    command = [sys.executable, "-m", "ziglang", *arguments]
    done = subprocess.run(command, cwd=work, capture_output=True, text=True, errors="replace")
    if done.returncode:
        raise CartridgeError(
            f"The C kernels do not build as WebAssembly:\n{done.stderr.strip()[:2000]}",
            'Install the compiler that vconsole asks for, with: pip install ".[web]"',
        )


def _build(work: Path) -> bytes:
    _copy_python_headers(work / "python")
    headers = [f"-isystem{compiler().locate_file(f'ziglang/{folder}')}" for folder in _ZIG_HEADERS]
    sources = sorted(_SOURCES.glob("*.c"))
    _zig([*_COMPILE.split(), *headers, "-Ipython", *map(str, sources)], work)
    _zig([*_LINK.split(), *(f"{source.stem}.o" for source in sources), "-o", "kernels.wasm"], work)
    return (work / "kernels.wasm").read_bytes()


def build_kernels(progress: Callable[[str], None]) -> bytes:
    """The module, from the cache if the same sources have been built in the same way before."""
    digest = hashlib.sha256(f"{compiler().version} {sys.version} {_PYCONFIG} {_COMPILE} {_LINK}".encode())
    for source in sorted(_SOURCES.glob("*.[ch]")):
        digest.update(source.read_bytes())
    cached = cache_folder() / f"kernels-{digest.hexdigest()[:16]}.wasm"
    if not cached.is_file():
        progress("Compiling the kernels to WebAssembly. This happens once")
        with tempfile.TemporaryDirectory() as work:
            write_atomically(cached, _build(Path(work)))
    return cached.read_bytes()
