"""Make a Linux player's libraries smaller, with the tools of binutils if they are installed."""

import re
import shutil
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

from vconsole.cli.packaging.elf import without_gaps
from vconsole.cli.packaging.licenses import Entry

_SEGMENT = re.compile(r"^ *LOAD +(\w+) +(\w+) .* (\w+)$", re.MULTILINE)
_NEEDED = re.compile(r"\(NEEDED\).*\[(.*)\]")
# Another library might read its own file, so only these are known to do without their gaps.
_WITH_GAPS = ("numpy.libs/", "pillow.libs/")


class _Segment(NamedTuple):
    """A part of a library that is loaded into memory."""

    address: int
    is_aligned: bool


def _can_trim() -> bool:
    return sys.platform == "linux" and all(map(shutil.which, ("strip", "readelf")))


def _readelf(option: str, library: str | Path) -> str:
    command = ["readelf", "--wide", option, str(library)]
    return subprocess.run(command, capture_output=True, text=True, errors="replace").stdout


def _segments(library: str | Path) -> list[_Segment]:
    segments = []
    for numbers in _SEGMENT.findall(_readelf("--program-headers", library)):
        offset, address, alignment = (int(number, 16) for number in numbers)
        segments.append(_Segment(address, (address - offset) % (alignment or 1) == 0))
    return segments


def stripped(entry: Entry, folder: Path) -> Entry:
    """A copy without debugging symbols, which are most of some libraries.

    strip corrupts some libraries that were patched for a wheel. So a copy counts only if its segments
    lie where the original's do, and are still aligned.
    """
    name, source, kind = entry
    if kind == "SYMLINK" or not _can_trim():
        return entry
    copy = folder / name
    copy.parent.mkdir(parents=True, exist_ok=True)
    done = subprocess.run(["strip", "--strip-unneeded", "-o", copy, source], capture_output=True)
    is_sound = not done.returncode and not done.stderr and _segments(copy) == _segments(source)
    return (name, str(copy), kind) if is_sound else entry


def compacted(entry: Entry, folder: Path) -> Entry:
    """A copy without the megabytes of padding that building a wheel leaves in some libraries."""
    name, source, kind = entry
    if kind == "SYMLINK" or not name.startswith(_WITH_GAPS):
        return entry
    copy = folder / name
    copy.parent.mkdir(parents=True, exist_ok=True)
    copy.write_bytes(without_gaps(Path(source).read_bytes()))
    return name, str(copy), kind


def without_spare_freetype(binaries: list[Entry]) -> list[Entry]:
    """freetype-py names the system's FreeType as a fallback, so PyInstaller takes that as well as its own."""
    sources = {name: source for name, source, kind in binaries if kind != "SYMLINK"}
    if not _can_trim() or "freetype/libfreetype.so" not in sources:
        return binaries
    needed = {name: _NEEDED.findall(_readelf("--dynamic", source)) for name, source in sources.items()}

    def with_their_needs(names: set[str]) -> set[str]:
        more = names | {library for name in names for library in needed.get(name, ())}
        return names if more == names else with_their_needs(more)

    spare = with_their_needs({"libfreetype.so.6"})
    spare -= with_their_needs(needed.keys() - spare)
    return [(name, source, kind) for name, source, kind in binaries if name not in spare]
