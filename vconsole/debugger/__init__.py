"""The debug overlay, and `explain`, which needs neither pygame nor a window."""

from vconsole.debugger.explanation import Contribution, Effect, Explanation
from vconsole.debugger.pixel_trace import explain

__all__ = ["PANELS", "Contribution", "Effect", "Explanation", "explain"]

PANELS = (
    *("vram", "maps", "oam", "palettes", "atlas", "registers", "events", "paths", "pixel"),
    *("state", "memory", "sound", "time", "breaks"),
)
