"""Whatever is bundled must be deterministic, across processes and back ends."""

import subprocess
import sys

import pytest

from tests.support.needs import require_backend
from tools.harness.command import environment, vconsole
from vconsole.cartridge import bundled_names
from vconsole.cartridge.recording import read_recording

FRAMES = 90
RECORD = f"""
import sys
from pathlib import Path
from vconsole.host.session.session import Session
from vconsole.host.session.startup import Setup
from vconsole.testing import random_play

session = Session(sys.argv[1], Setup(seed=11, record_to=Path(sys.argv[2])))
for pads in random_play({FRAMES}, seed=5):
    session.advance(pads)
session.close()
sys.exit(session.failed)
"""


@pytest.mark.parametrize("name", bundled_names())
def test_random_play_replays_in_a_new_process_on_the_other_back_end(name, tmp_path):
    require_backend("native")
    record = tmp_path / "play.vrec"
    variables = environment(VCONSOLE_BACKEND="native", PYTHONHASHSEED=0)
    subprocess.run([sys.executable, "-c", RECORD, name, record], env=variables, check=True, cwd=tmp_path)
    inputs = read_recording(record).inputs
    checksums = {inputs.checksum(index) for index in range(FRAMES)}
    assert None not in checksums and len(checksums) > 1
    done = vconsole("run", name, "--headless", "--replay", record, VCONSOLE_BACKEND="numpy", cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    assert f"{FRAMES} frames matched" in done.stdout
