"""Test a cartridge: script its input, and compare the screen with a saved picture."""

from vconsole.testing.pictures import assert_picture
from vconsole.testing.scripts import (
    Script,
    click,
    drag,
    hold,
    play,
    point,
    random_play,
    record,
    replay,
    tap,
    type_text,
    wait,
)

__all__ = [
    "Script",
    "assert_picture",
    "click",
    "drag",
    "hold",
    "play",
    "point",
    "random_play",
    "record",
    "replay",
    "tap",
    "type_text",
    "wait",
]
