"""The NES's MIRRORING register: how a cartridge wires the four name tables to memory."""

from __future__ import annotations

from typing import NamedTuple

from vconsole.hardware.register_map.video import LAYER_SIZE
from vconsole.hardware.timing.recorder import Recorder
from vconsole.hardware.timing.video_state import VideoState

NAME_TABLE_BYTES = 0x400


class Wiring(NamedTuple):
    """One way to wire the name tables."""

    pages: tuple[int, int, int, int]
    """The page of memory that each name table is."""
    map_size: tuple[int, int]
    """The map that those pages make, in columns and rows. It repeats, which gives the mirrors."""


WIRINGS = (
    Wiring((0, 1, 2, 3), (64, 60)),
    Wiring((0, 0, 1, 1), (32, 60)),
    Wiring((0, 1, 0, 1), (64, 30)),
    Wiring((0, 0, 0, 0), (32, 30)),
    Wiring((1, 1, 1, 1), (32, 30)),
)


class Mirroring:
    """A write sets BG0's map and size to match. The NES's ports read the value to decode addresses."""

    def __init__(self, state: VideoState, recorder: Recorder) -> None:
        self._state = state
        self._recorder = recorder
        self.value = 0

    def write(self, value: int) -> None:
        """Choose one of `WIRINGS`."""
        if value >= len(WIRINGS):
            raise ValueError(
                f"MIRRORING takes 0 for four screens, 1 for horizontal, 2 for vertical, or 3 or 4 for one "
                f"screen, not {value}"
            )
        wiring = WIRINGS[value]
        layout = self._state.layout
        words = self._state.words
        control = layout.slots["BG0_CONTROL"]
        self._recorder.latch()
        words[control] = LAYER_SIZE.written(words[control], layout.profile.map_sizes.index(wiring.map_size))
        words[layout.slots["BG0_MAP"]] = layout.profile.map_bases[0] + wiring.pages[0] * NAME_TABLE_BYTES
        self.value = value
