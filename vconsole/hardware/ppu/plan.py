"""The frame plan: all that the PPU decides about a record before it draws a pixel.

The painter, the compositor, the drop reports, the timing penalties and the debugger read the plan, and none
of them decides anything again. A plain frame is just each band's passes in order, with every argument of
the kernels settled.
"""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from vconsole.hardware.plain_data import read_only_data
from vconsole.hardware.ppu.bands import Band, BandCutter
from vconsole.hardware.profiles.profile import Profile
from vconsole.hardware.record.frame import FrameRecord
from vconsole.hardware.register_map.layout import layout_of


@read_only_data
class FramePlan:
    """A record's bands, from the top of the screen."""

    record: FrameRecord
    bands: list[Band]
    needs_compositor: bool
    """Whether the frame has effects or a blended plane, and so cannot be drawn band by band."""
    mixes: bool
    """Whether some band uses levels, masking windows, colour math or shadow."""

    def band_on(self, line: int) -> Band:
        """The band that holds a line."""
        return next(band for band in self.bands if line < band.end)

    def drops(self) -> list[tuple[Band, NDArray[np.bool_]]]:
        """Each band that loses a sprite's pixels, and which: [entry, line counted from the band's first]."""
        found = []
        for band in self.bands:
            if band.sprites.clips is not None:
                dropped = band.sprites.clips[:, band.lines] < self.record.profile.width
                if dropped.any():
                    found.append((band, dropped))
        return found


class Planner:
    """Plans a profile's records. The last plan is kept, since several readers ask about each frame."""

    def __init__(self, profile: Profile) -> None:
        self._layout = layout_of(profile)
        self._cutter = BandCutter(self._layout)
        self._last_plan: FramePlan | None = None

    def plan(self, record: FrameRecord, hidden: frozenset[str] = frozenset()) -> FramePlan:
        """`hidden` names layers and planes to leave out, such as "BG0"."""
        if hidden:
            return _cut(BandCutter(self._layout, hidden), record)
        if self._last_plan is None or self._last_plan.record is not record:
            self._last_plan = _cut(self._cutter, record)
        return self._last_plan


def _cut(cutter: BandCutter, record: FrameRecord) -> FramePlan:
    cutter.start_frame()
    latch = record.latches[0]
    for following in record.latches[1:]:
        cutter.add_lines(latch, latch.line, following.line)
        latch = following
    cutter.add_lines(latch, latch.line, record.profile.height)
    needs_compositor = mixes = False
    for band in cutter.bands:
        if band.latch.fx or band.composition.blends_a_plane:
            needs_compositor = True
        if band.composition.mixing:
            mixes = True
    return FramePlan(record, cutter.bands, needs_compositor, mixes)
