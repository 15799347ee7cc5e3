"""Files decoded ahead of time, for a host that has none of the decoding libraries.

The web export calls `predecode` on the desktop. The page calls `install`, which replaces each function
that uses such a library with one that looks its result up. All else reads the original file as usual.
"""

from collections.abc import Sequence
from pathlib import Path

from bios.predecoded import fonts, pictures, recordings
from bios.predecoded.results import Results


def predecode(files: Sequence[Path], folder: Path, font_sizes: fonts.SizesOf) -> None:
    """Decode those of a game's files that need a library, into `folder`."""
    results = Results(folder)
    for path in files:
        pictures.predecode(path, results)
        recordings.predecode(path, results)
        fonts.predecode(path, results, font_sizes)


def install(folder: Path) -> None:
    results = Results(folder)
    pictures.install(results)
    recordings.install(results)
    fonts.install(results)
