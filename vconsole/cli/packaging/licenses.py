"""The licences of all that a player bundles, read from the installation that it is built from."""

import json
import os
import re
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Iterable, Iterator, Mapping
from importlib import metadata
from pathlib import Path

from vconsole.cli.packaging.smoke_test import CHECKOUT

Entry = tuple[str, str, str]
"""PyInstaller's record of a file: its name in the player, where it is now, and its kind."""

_LICENSE_NAME = re.compile(r"(licen[cs]e|copying|notice|lgpl)[^.]*(\.(?!py|c$|h$|html)\w+)*$", re.IGNORECASE)
_RULE = "=" * 78
_INTRODUCTION = """\
This game is bundled with the software below, each part under its own licence.
These licences do not cover the game's own code and assets."""
# The pygame-ce wheel holds only its own licence, and not those of the libraries inside it.
_ABOUT_PYGAME = """\
pygame-ce is under the GNU LGPL 2.1. Its source is at https://github.com/pygame-community/pygame-ce,
where docs/licenses has the licences of the libraries that come with it. Among those, SDL and SDL_ttf are
under the zlib licence and ALSA's library is under the LGPL 2.1. The texts for FreeType, HarfBuzz, libpng
and Brotli are among Pillow's in this file.
The font freesansbold.ttf is from GNU FreeFont, under the GNU GPL."""
_ABOUT_SOUNDFILE = """\
soundfile comes with libsndfile, which is under the GNU LGPL 2.1 and can be replaced in _soundfile_data.
Its source is at https://github.com/libsndfile/libsndfile. It includes mpg123 and LAME, under the GNU LGPL,
and the Ogg, Vorbis, Opus and FLAC libraries of the Xiph.Org Foundation, under BSD licences."""


def _read(path: Path) -> str:
    return path.read_text("utf-8", "replace").strip()


def _section(title: str, texts: Iterable[str]) -> str:
    return "\n\n".join([f"{_RULE}\n{title}\n{_RULE}", *dict.fromkeys(texts)])


def _texts_of(package: metadata.Distribution) -> Iterator[str]:
    if package.name == "pygame-ce":
        yield _ABOUT_PYGAME
    if package.name == "soundfile":
        yield _ABOUT_SOUNDFILE
    paths = [Path(str(file.locate())) for file in package.files or () if _LICENSE_NAME.match(file.name)]
    yield from (_read(path) for path in paths if path.is_file())
    if not paths:
        named = package.metadata.get_all("License-Expression") or package.metadata.get_all("License")
        yield f"Licence: {named[0] if named else 'not stated by the package'}"


def _own_texts() -> Iterator[str]:
    try:
        yield from _texts_of(metadata.distribution("vconsole"))
    except metadata.PackageNotFoundError:
        yield _read(CHECKOUT / "LICENSE")


def _python_text() -> str:
    folders = (sysconfig.get_path("stdlib"), sys.base_prefix)
    paths = (Path(folder, name) for folder in folders for name in ("LICENSE.txt", "LICENSE_PYTHON.txt"))
    return next(
        (_read(path) for path in paths if path.is_file()), "See https://docs.python.org/3/license.html"
    )


def _conda_sections(libraries: set[str]) -> dict[str, str]:
    """If Python came from conda, a section for each of its packages, by the libraries that it holds."""
    sections: dict[str, str] = {}
    for path in Path(sys.base_prefix, "conda-meta").glob("*.json"):
        package = json.loads(path.read_bytes())
        files = {os.path.normcase(Path(sys.base_prefix, name)) for name in package.get("files", ())}
        if bundled := [library for library in libraries if os.path.normcase(library) in files]:
            folder = Path(package.get("extracted_package_dir", sys.base_prefix), "info", "licenses")
            texts = [_read(text) for text in sorted(folder.rglob("*")) if text.is_file()]
            named = f"Licence: {package.get('license', 'not stated by the package')}"
            section = _section(f"{package['name']} {package['version']}", [named, *texts])
            sections |= dict.fromkeys(bundled, section)
    return sections


def _comes_with_python(library: Path) -> bool:
    """The licence of Python for Windows also covers the libraries beside it."""
    beside_python = library.parent in (Path(sys.base_prefix), Path(sys.base_prefix, "DLLs"))
    return "python" in library.name.lower() or (sys.platform == "win32" and beside_python)


def _system_texts(library: Path) -> Iterator[str]:
    """What Debian's or Red Hat's package manager has for a library."""

    def ask(*command: str) -> list[str]:
        if not shutil.which(command[0]):
            return []
        return subprocess.run(command, capture_output=True, text=True, errors="replace").stdout.splitlines()

    owners = ask("dpkg-query", "--search", f"*/{library.resolve().name}")[:1]
    paths = [Path("/usr/share/doc", owner.partition(":")[0], "copyright") for owner in owners]
    paths += map(Path, ask("rpm", "--query", "--licensefiles", "--file", str(library)))
    texts = [_read(path) for path in paths if path.is_file()]
    yield from texts or ["This came from the system that built the game, which has no licence text for it."]


def license_text(entries: Iterable[Entry]) -> str:
    entries = [entry for entry in entries if entry[1] and entry[2] != "SYMLINK"]
    unclaimed = {os.path.normpath(source) for _, source, _ in entries}
    sections = {"vconsole": _section("vconsole", _own_texts())}
    sections["python"] = _section(f"Python {sys.version.split()[0]}", [_python_text()])
    for package in metadata.distributions():
        bundled = unclaimed & {os.path.normpath(str(file.locate())) for file in package.files or ()}
        unclaimed -= bundled
        if bundled or package.name == "pyinstaller":  # Its bootloader is part of every player.
            title = f"{package.name} {package.version}"
            sections.setdefault(package.name.lower(), _section(title, _texts_of(package)))
    libraries = {os.path.normpath(source): name for name, source, kind in entries if kind == "BINARY"}
    from_conda = _conda_sections(libraries.keys() & unclaimed)
    for source, name in libraries.items():
        if source in from_conda:
            sections[name] = from_conda[source]
        elif source in unclaimed and not _comes_with_python(Path(source)):
            sections[name] = _section(name, _system_texts(Path(source)))
    return "\n\n\n".join([_INTRODUCTION, *dict.fromkeys(sections.values())]) + "\n"


def page_license_text(runtime: Mapping[str, list[str]], packages: Iterable[metadata.Distribution]) -> str:
    """The licences of a web page. `runtime` has the texts for the parts that are not installed here."""
    texts: dict[str, Iterable[str]] = {"vconsole": _own_texts(), **runtime, "Python": [_python_text()]}
    texts |= {f"{package.name} {package.version}": _texts_of(package) for package in packages}
    return "\n\n\n".join([_INTRODUCTION, *(_section(title, texts[title]) for title in texts)]) + "\n"
