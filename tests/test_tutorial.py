import runpy
import subprocess
import sys

import numpy as np

from tools.folders import DOCS
from tools.harness.manual import examples, write_tutorial_game
from vconsole.testing import play, wait


def test_the_tutorials_own_test_passes(tmp_path):
    names = runpy.run_path(str(write_tutorial_game(tmp_path / "catcher") / "test_catcher.py"))
    names["test_sweeping_from_side_to_side_catches_something"]()


def test_the_first_playable_version_outlasts_a_lost_round(tmp_path):
    """Under --watch the reader arrives at it many frames after power-on."""
    (tmp_path / "main.py").write_text("\n\n".join(examples(DOCS / "tutorial.md")[:3]), encoding="utf-8")
    assert not play(tmp_path, wait(500)).halted


def test_the_tutorials_game_packages(tmp_path):
    folder = write_tutorial_game(tmp_path / "catcher")
    command = [sys.executable, "-m", "vconsole", "package", ".", "-o", "dist", "--format", "cart"]
    subprocess.run(command, cwd=folder, check=True, capture_output=True)
    packed, source = (play(game, wait(3)).screen for game in (folder / "dist" / "catcher.vcart", folder))
    assert np.array_equal(packed, source)
