"""What the overlay adds to a frame when open, and what is left of that once it is closed."""

from functools import partial

import pygame

from tools.benchmarks.timing import Row, interleave
from vconsole.debugger import PANELS
from vconsole.debugger.overlay import DebugOverlay
from vconsole.host.session.session import Session


def played(cartridge: str) -> Session:
    session = Session(cartridge)
    for _ in range(60):
        session.advance()
    return session


def frame(session: Session) -> None:
    session.advance()
    session.picture()


def run() -> list[Row]:
    rows = []
    for cartridge in ("patrol", "swarm"):
        cases = {}
        for panel in PANELS:
            session = played(cartridge)
            overlay = DebugOverlay(session, panel)
            overlay.bench.pixel = (80, 70)
            surface = pygame.Surface(overlay.size)
            cases[panel] = lambda s=session, o=overlay, to=surface: (s.advance(), o.draw(to))
        timings = interleave(cases, rounds=5)
        slowest = max(timings, key=lambda panel: timings[panel].median)
        share = timings[slowest].median / float(session.console.profile.frame_period)
        detail = ", ".join(f"{panel} {timing.median * 1e3:.1f}" for panel, timing in timings.items()) + " ms"
        rows.append(Row(f"share of a frame, {cartridge} with its slowest panel", share, detail=detail))
    closed = played("patrol")
    overlay = DebugOverlay(closed, "paths")
    overlay.draw(pygame.Surface(overlay.size))
    overlay.close()
    timings = interleave({"never": partial(frame, played("patrol")), "closed": partial(frame, closed)}, 15)
    ratio = timings["closed"].median / timings["never"].median
    detail = f"{timings['closed']} against {timings['never']}"
    return [*rows, Row("a frame after closing the overlay, over one without", ratio, 1.05, True, detail)]
