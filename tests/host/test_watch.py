"""`--watch` and the folder that it watches."""

import contextlib
import shutil
import time

import pytest

from tools.harness.command import write_cartridge
from vconsole.host.desktop.watch import Watcher
from vconsole.host.session.session import Session


def write_game(folder, number):
    return write_cartridge(
        folder, f"def main(console):\n    while True:\n        console.sram[0] = {number}\n        yield"
    )


def comes_to_show(session, watcher, number, edit=lambda: None):
    """A watch takes a moment to start, so the edit is repeated until it is seen."""
    deadline = time.monotonic() + 20
    while session.console.sram[0] != number and time.monotonic() < deadline:
        edit()
        time.sleep(0.15)
        watcher.between_ticks()
        session.continue_rerun()
    return session.console.sram[0] == number


@pytest.mark.parametrize(
    "remove",
    [
        shutil.rmtree,
        lambda game: game.rename(game.with_name("old")),
        lambda game: shutil.move(game.parent, game.parent.with_name("old")),
    ],
    ids=["deleted", "renamed", "parent renamed"],
)
def test_the_watch_outlives_its_folder(tmp_path, remove):
    game = write_game(tmp_path / "games/game", 1)
    session = Session(game)
    session.advance()
    with contextlib.closing(Watcher(session)) as watcher:
        assert comes_to_show(session, watcher, 2, lambda: write_game(game, 2))
        remove(game)
        write_game(game, 3)
        assert comes_to_show(session, watcher, 3)
        write_game(game, 4)
        assert comes_to_show(session, watcher, 4)
