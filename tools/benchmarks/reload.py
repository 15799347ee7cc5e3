"""How soon an edit is back on screen with checkpoints and without, and how far the history reaches."""

import argparse
import contextlib
import io
import tempfile
import time
from pathlib import Path

from tools.benchmarks.timing import Row
from vconsole.cli import new
from vconsole.hardware import PROFILES
from vconsole.host.session.session import Session
from vconsole.host.session.startup import Setup
from vconsole.testing import random_play

MINUTE = 3600
CHECKPOINT = "score, cat.x, apple.x, apple.y = console.debug.checkpoint(score, cat.x, apple.x, apple.y)"


def played(cartridge: str | Path, setup: Setup, steps: int = MINUTE) -> Session:
    session = Session(cartridge, setup)
    for pads in random_play(steps):
        session.advance(pads)
    if session.fault:
        raise session.fault
    return session


def seconds_to_reload(session: Session) -> float:
    step = session.position
    start = time.process_time()
    session.reload()
    session.continue_rerun()
    session.picture()
    seconds = time.process_time() - start
    if session.fault or session.position != step:
        raise RuntimeError("the reload did not come back to the same frame")
    return seconds


def edit(file: Path, old: str, new: str) -> None:
    source = file.read_text(encoding="utf-8")
    if old not in source:
        raise RuntimeError(f"the template no longer has {old!r}")
    file.write_text(source.replace(old, new), encoding="utf-8")


def template_with_a_checkpoint(folder: Path) -> float:
    """The edit changes no pixel, so that the picture can show whether the game came back to its place."""
    parser = argparse.ArgumentParser()
    new.configure(parser)
    with contextlib.redirect_stdout(io.StringIO()):
        new.execute(parser.parse_args([str(folder)]))
    edit(folder / "main.py", "# once a frame\n", f"\n        {CHECKPOINT}\n")
    session = played(folder, Setup(), 30 * MINUTE)
    before = session.console.screen
    edit(folder / "main.py", '"coin"', '"jump"')
    seconds = seconds_to_reload(session)
    if (session.console.screen != before).any():
        raise RuntimeError("the reload came back to another picture")
    return seconds


def run() -> list[Row]:
    with tempfile.TemporaryDirectory() as folder:
        seconds = template_with_a_checkpoint(Path(folder) / "orchard")
    rows = [
        Row("seconds to reload the template after 30 minutes, with a checkpoint", seconds, 2, at_most=True)
    ]
    seconds = seconds_to_reload(played("patrol", Setup()))
    rows.append(Row("seconds to reload patrol after a minute, with none", seconds, 2, at_most=True))
    for name, profile in PROFILES.items():
        history = played("hello", Setup(profile)).history
        detail = f"{history.size_bytes / 2**20:.0f} MiB"
        rows.append(Row(f"seconds of hello that rewind on {name}", history.seconds, 10, detail=detail))
    return rows
