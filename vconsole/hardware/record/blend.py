"""The ways a pixel can land on the one beneath it."""

from enum import IntEnum


class BlendMode(IntEnum):
    """The value of a BLEND register or of an OAM entry's `blend` field."""

    NORMAL = 0
    ADD = 1
    SUBTRACT = 2
    MULTIPLY = 3
    SCREEN = 4
    HALF = 5
    HALF_SUBTRACT = 6


def blend_mode(value: int) -> BlendMode:
    """The mode that a stored value selects. The PPU takes an unknown one as NORMAL."""
    return BlendMode(value if value < len(BlendMode) else 0)
