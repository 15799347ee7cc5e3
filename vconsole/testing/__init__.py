"""Test a cartridge: script its buttons, and compare the screen with a saved picture."""

from vconsole.testing.pictures import assert_picture
from vconsole.testing.scripts import Script, hold, play, random_play, record, replay, tap, wait

__all__ = ["Script", "assert_picture", "hold", "play", "random_play", "record", "replay", "tap", "wait"]
