"""The tutorial's picture, from the page's own code."""

import tempfile
from pathlib import Path

from tools.harness.manual import write_tutorial_game
from tools.pictures.publishing import publish, side_by_side
from vconsole import Button
from vconsole.testing import play, tap, wait

if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        console = play(write_tutorial_game(Path(folder) / "catcher"), wait(2))
        title, game = console.screen, play(console, tap(Button.START), wait(170)).screen
    publish("tutorial/catcher.png", side_by_side(title, game, gap=4, grey=255), 2)
