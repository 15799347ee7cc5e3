"""From a frame record to its picture."""

from __future__ import annotations

import threading
from functools import cache, cached_property
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from vconsole.hardware.ppu.kernels.interface import Image
from vconsole.hardware.ppu.painter import Painter
from vconsole.hardware.ppu.plan import Planner
from vconsole.hardware.profiles.profile import Profile
from vconsole.hardware.record.frame import FrameRecord

if TYPE_CHECKING:
    from vconsole.hardware.ppu.fx.compositor import Compositor
    from vconsole.hardware.ppu.mixer import Mixer

_CACHE_LINE_PIXELS = 16


def _aligned_image(height: int, width: int) -> Image:
    """An image that starts on a cache line, so that whole runs of pixels do not straddle two."""
    memory = np.empty(height * width + _CACHE_LINE_PIXELS, np.uint32)
    start = -memory.__array_interface__["data"][0] // 4 % _CACHE_LINE_PIXELS
    return memory[start : start + height * width].reshape(height, width)


class Renderer:
    """Plans a record and paints it. The picture depends on the record alone. It is not thread-safe."""

    def __init__(self, profile: Profile) -> None:
        self.planner = Planner(profile)
        self.painter = Painter(profile)
        self._scene = _aligned_image(profile.height, profile.width)

    @cached_property
    def compositor(self) -> Compositor:
        """It is imported on first use, so that a game without effects starts sooner."""
        from vconsole.hardware.ppu.fx.compositor import Compositor

        return Compositor(self.painter)

    @cached_property
    def mixer(self) -> Mixer:
        """It too is imported on first use."""
        from vconsole.hardware.ppu.mixer import Mixer

        return Mixer(self.painter)

    def render(self, record: FrameRecord, hidden: frozenset[str] = frozenset()) -> NDArray[np.uint8]:
        """The picture as read-only (height, width, 3). `hidden` names passes to leave out, such as "BG0"."""
        plan = self.planner.plan(record, hidden)
        painter = self.painter
        painter.load(plan)
        painter.fill_backdrop(self._scene)
        if plan.mixes:
            self.mixer.draw(self._scene)
        if plan.needs_compositor:
            self.compositor.draw(self._scene)
        else:
            painter.draw_bands(self._scene)
        return painter.to_screen(self._scene)


class _ThreadRenderers(threading.local):
    def __init__(self) -> None:
        self.of = cache(Renderer)


_renderers = _ThreadRenderers()


def shared_renderer(profile: Profile) -> Renderer:
    """This thread's renderer for records that are drawn without their console."""
    return _renderers.of(profile)


def render(record: FrameRecord, hidden: frozenset[str] = frozenset()) -> NDArray[np.uint8]:
    """The picture of any record, without its console."""
    return shared_renderer(record.profile).render(record, hidden)
