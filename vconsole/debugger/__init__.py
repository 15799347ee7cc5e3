"""The debug overlay, and `explain`, which needs neither pygame nor a window."""

from __future__ import annotations

from typing import TYPE_CHECKING

from vconsole.debugger.explanation import Contribution, Effect, Explanation
from vconsole.debugger.pixel_trace import explain

if TYPE_CHECKING:
    from vconsole.host.overlay import Overlay
    from vconsole.host.session import Session

__all__ = ["PANELS", "Contribution", "Effect", "Explanation", "explain", "open_overlay"]

PANELS = ("vram", "maps", "oam", "palettes", "atlas", "registers", "events", "paths", "pixel")


def open_overlay(session: Session, panel: str | None = None) -> Overlay:
    """An overlay on a session, showing one of `PANELS`."""
    from vconsole.debugger.overlay import DebugOverlay

    return DebugOverlay(session, panel or PANELS[0])
