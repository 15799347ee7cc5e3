"""Where a page keeps its game, and getting the game ready to run without a stall."""

import contextlib
import gc
from collections.abc import Iterable
from importlib import import_module
from pathlib import Path

from vconsole.cartridge.locate import Cartridge
from vconsole.cartridge.modules import compile_ahead

GAME_FOLDER = "game"
DECODED_FOLDER = "decoded"
# Files are decoded by bios, which stands above this package, so it is imported by name.
PREDECODER = "bios.predecoded"


def open_game(root: Path, name: str, main: str) -> Cartridge:
    """The game under `root`. From now on, files are not decoded but read as the export decoded them."""
    import_module(PREDECODER).install(root / DECODED_FOLDER)
    return Cartridge(name, root / GAME_FOLDER / main)


def preload(cartridge: Cartridge, modules: Iterable[str]) -> None:
    """Import and compile what play may need. In a browser, one import can take as long as many frames."""
    for name in modules:
        with contextlib.suppress(Exception):  # It may be a name within a module, or be optional.
            import_module(name)
    for path in cartridge.root.rglob("*.py"):
        compile_ahead(path)
    # A long garbage collection drops a frame. So exempt all that was imported, and collect often.
    gc.freeze()
    gc.set_threshold(2000)
