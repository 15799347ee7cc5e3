"""What goes into a player. This runs inside PyInstaller, as its spec file."""

import json
import os
import sys
from collections.abc import Iterator
from importlib import import_module
from pathlib import Path

from vconsole.cli.packaging.decoders import DECODERS, decoders_for
from vconsole.cli.packaging.freezing import PROGRESS_PREFIX
from vconsole.cli.packaging.licenses import license_text
from vconsole.cli.packaging.output import INTERNAL, LICENSES
from vconsole.cli.packaging.smoke_test import CHECKOUT
from vconsole.cli.packaging.trimming import compacted, stripped, without_spare_freetype

# PyInstaller cannot see imports that are made by name, so every module in these is listed for it.
_OUR_FOLDERS = ("bios", "vconsole/hardware", "vconsole/cartridge", "vconsole/host")
_WEB_FOLDERS = ("bios/predecoded", "vconsole/host/web")
_PILLOW_FORMATS = ("Bmp", "Gif", "Jpeg", "Mpo", "Png", "Tiff")  # The JPEG reader needs MPO and TIFF.
# Some import statement reaches these, but play never uses them. A game that imports one still gets it.
_UNUSED = """
    vconsole.debugger vconsole.testing vconsole.cartridges vconsole.cartridge.catalog vconsole.cli.menu
    vconsole.host.desktop.watch vconsole.host.desktop.launcher watchfiles
    numpy.f2py numpy.distutils numpy.testing numpy.typing.mypy_plugin
    zstandard.backend_cffi zstandard._cffi cffi yaml psutil pytest setuptools pkg_resources
    ssl _ssl _hashlib tkinter unittest doctest pydoc pydoc_data pdb readline curses sqlite3 xmlrpc
    asyncio multiprocessing _pydecimal
""".split()  # noqa: SIM905
_UNUSED_PARTS = {
    "PIL": "_avif _webp _imagingft _imagingcms _imagingtk ImageTk ImageQt",
    "pygame": "mixer mixer_music imageext _freetype freetype ftfont _camera camera pypm midi _sdl2.mixer",
}
# Every Linux desktop has these, and an older copy would break its graphics driver or its C library.
_LINUX_LIBRARIES = ("libstdc++.so", "libgcc_s.so", "libmvec.so")
# The C runtime is part of Windows 10 and later, which ignores a program's own copy.
_SYSTEM_LIBRARIES = (*_LINUX_LIBRARIES, "api-ms-win-", "ucrtbase.dll")


def _report(text: str) -> None:
    print(PROGRESS_PREFIX + text, flush=True)


def _our_files() -> Iterator[Path]:
    for folder in _OUR_FOLDERS:
        for path in sorted((CHECKOUT / folder).rglob("*")):
            is_for_the_web = any(path.is_relative_to(CHECKOUT / part) for part in _WEB_FOLDERS)
            if path.is_file() and path.suffix not in (".pyc", ".c", ".h") and not is_for_the_web:
                yield path.relative_to(CHECKOUT)


def _our_modules() -> list[str]:
    paths = (
        path for path in _our_files() if path.suffix in (".py", ".so", ".pyd") and "boot" not in path.parts
    )
    return [
        ".".join([*path.parent.parts, path.name.partition(".")[0]]).removesuffix(".__init__")
        for path in paths
    ]


def _excluded(wanted: set[str]) -> list[str]:
    unused = [*_UNUSED, *DECODERS]
    for package, parts in _UNUSED_PARTS.items():
        if package not in wanted:
            unused += [f"{package}.{part}" for part in parts.split()]
    if "PIL" not in wanted:
        plugins = import_module("PIL")._plugins
        unused += [
            f"PIL.{name}" for name in plugins if name.removesuffix("ImagePlugin") not in _PILLOW_FORMATS
        ]
    return [name for name in unused if not any(f"{module}.".startswith(f"{name}.") for module in wanted)]


def build_player(folder: str) -> None:
    """Build `folder`/dist/player from the job that `freeze` left there."""
    build = import_module("PyInstaller.building.build_main")
    work = Path(folder)
    job = json.loads((work / "job.json").read_bytes())
    wanted = {*job["imports"], *job["modules"]}
    for path in job["data"].values():
        wanted.update(decoders_for(Path(path)))
    excluded = _excluded(wanted)
    hidden = [
        *_our_modules(),
        *job["modules"],
        *(name for name in job["imports"] if name.startswith("numpy")),
    ]
    hidden += [name for name in job["imports"] if name.startswith("vconsole.testing")]
    _report("Finding the libraries that it needs")
    analysis = build.Analysis(
        [str(work / "start.py")],
        hiddenimports=[name for name in hidden if name not in excluded],
        excludes=excluded,
    )
    _report("Trimming them, and gathering their licences")
    binaries = [entry for entry in analysis.binaries if not entry[0].startswith(_SYSTEM_LIBRARIES)]
    binaries = without_spare_freetype(binaries)
    (work / LICENSES).write_text(license_text([*analysis.pure, *binaries]), "utf-8")
    binaries = [stripped(entry, work / "stripped") for entry in binaries]
    binaries = [compacted(entry, work / "compacted") for entry in binaries]
    ours = {str(path): CHECKOUT / path for path in _our_files() if path.suffix not in (".py", ".so", ".pyd")}
    # These are added after the analysis, which would treat a file's name as a glob pattern.
    files = {**ours, **job["data"], LICENSES: work / LICENSES}
    data = [*analysis.datas, *((os.path.normpath(name), str(path), "DATA") for name, path in files.items())]
    _report("Writing the player")
    # The hash seed decides the order of a set of strings, so it must be the one that the command uses.
    parts = [build.PYZ(analysis.pure), analysis.scripts, [("hash_seed=0", None, "OPTION")]]
    is_app = sys.platform == "darwin" and not job["one_file"]
    options = {"name": "player", "upx": False, "console": sys.platform != "win32" and not is_app}
    if sys.platform == "win32":
        options["icon"] = str(work / "icon.ico")
    if job["one_file"]:
        build.EXE(*parts, binaries, data, **options)
    else:
        program = build.EXE(*parts, exclude_binaries=True, contents_directory=INTERNAL, **options)
        collected = build.COLLECT(program, binaries, data, name="player", upx=False)
        if is_app:
            build.BUNDLE(collected, name="player.app", icon=str(work / "icon.icns"), **job["app"])
