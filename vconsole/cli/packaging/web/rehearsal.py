"""Play a page's copy of a game on the desktop, with only the libraries that the page has.

This runs as a subprocess of the smoke test, and takes the same flags as a player does there.
"""

import argparse
import contextlib
import sys
from collections.abc import Collection
from pathlib import Path

from vconsole.cartridge.pictures import save_png
from vconsole.host.session.session import Session
from vconsole.host.web.game import open_game


class _OnlyThese:
    """An import finder that refuses every library but some."""

    def __init__(self, libraries: Collection[str]) -> None:
        self._allowed = {*sys.stdlib_module_names, "bios", "numpy", "vconsole", *libraries}

    def find_spec(self, name: str, path: object = None, target: object = None) -> None:
        if path is None and name not in self._allowed and not name.startswith("_"):
            raise ModuleNotFoundError(f"the page has no module named {name!r}", name=name)


def _rehearse(arguments: argparse.Namespace) -> int:
    guard = _OnlyThese(arguments.libraries)
    sys.meta_path.insert(0, guard)
    session = Session(open_game(arguments.root, arguments.name, arguments.main), history_bytes=0)
    with contextlib.suppress(SystemExit):
        for _ in range(arguments.frames):
            session.advance()
    picture = session.picture()
    sys.meta_path.remove(guard)
    if session.fault or picture is None:
        return 1
    save_png(arguments.screenshot, picture)
    return 0


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("--root", type=Path)
    parser.add_argument("--name")
    parser.add_argument("--main")
    parser.add_argument("--libraries", nargs="*")
    parser.add_argument("--headless", action="store_true")
    parser.add_argument("--frames", type=int)
    parser.add_argument("--screenshot")
    sys.exit(_rehearse(parser.parse_args()))
