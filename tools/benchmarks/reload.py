"""How soon an edit is back on screen after a minute of play, and how far the history reaches."""

import time

from tools.benchmarks.timing import Row
from vconsole.hardware import PROFILES
from vconsole.host.session.session import Session
from vconsole.host.session.startup import Setup
from vconsole.testing import random_play

MINUTE = 3600


def played(cartridge: str, setup: Setup) -> Session:
    session = Session(cartridge, setup)
    for pads in random_play(MINUTE):
        session.advance(pads)
    if session.fault:
        raise session.fault
    return session


def run() -> list[Row]:
    session = played("patrol", Setup())
    start = time.process_time()
    session.reload()
    session.continue_rerun()
    session.picture()
    seconds = time.process_time() - start
    if session.fault or session.position != MINUTE:
        raise RuntimeError("the reload did not come back to the same frame")
    rows = [Row("seconds to reload patrol after a minute", seconds, 2, at_most=True)]
    for name, profile in PROFILES.items():
        history = played("hello", Setup(profile)).history
        detail = f"{history.size_bytes / 2**20:.0f} MiB"
        rows.append(Row(f"seconds of hello that rewind on {name}", history.seconds, 10, detail=detail))
    return rows
