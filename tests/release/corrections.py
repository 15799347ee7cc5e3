"""Every deliberate difference from a release, with its reason. The kept files themselves are never edited."""

from typing import NamedTuple


class Correction(NamedTuple):
    release: str
    subject: str
    """A subject of interface.txt, or a cartridge's "NAME picture" or "NAME sound"."""
    reason: str
    frames: range = range(0)
    """The frames of that cartridge that may differ."""


# For example: Correction("0fa686b", "lantern picture", "Text no longer erases a sprite.", range(400, 460))
CORRECTIONS: list[Correction] = []
