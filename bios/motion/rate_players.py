"""Players for animation files. They count frames in exact fractions, so the rate may change on any tick."""

from __future__ import annotations

import copy
import math
from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import TYPE_CHECKING, Any, ClassVar

from bios.geometry.primitives import Vec2
from bios.motion import checks
from bios.motion.animation import glide
from bios.motion.checks import Number
from bios.motion.clips import art_of_rects
from bios.motion.files import PaletteAnimation, SheetAnimation
from bios.motion.timing import Cadence, PlaybackMode, period_of, settle_profile

if TYPE_CHECKING:
    from bios.scene.sprite import Sprite


class RatePlayer:
    """A clock whose phase counts the frames of an animation, rather than ticks."""

    #: The profile of those that are made without one. None stands for the running console's.
    default_timing: ClassVar[Cadence | None] = None

    def __init__(self, frame_rate: int, profile: Cadence | None) -> None:
        self._profile = settle_profile(profile, self.default_timing)
        self._period = period_of(self._profile)
        self._phase = Fraction(0)
        self._frame_rate: Number = 0
        self._step = Fraction(0)
        self.frame_rate = frame_rate

    @property
    def profile(self) -> Cadence:
        """The profile whose frames this player counts."""
        return self._profile

    @property
    def frame_rate(self) -> Number:
        """Frames a second. At 0 the picture holds."""
        return self._frame_rate

    @frame_rate.setter
    def frame_rate(self, rate: Number) -> None:
        rate = checks.amount(rate, "frame_rate")
        if rate != self._frame_rate:
            self._step = Fraction(rate) * self._period
        self._frame_rate = rate

    def advance(self, delta_ticks: int = 1) -> None:
        """Add ticks, at the present `frame_rate`."""
        if isinstance(delta_ticks, PlaybackMode):
            raise TypeError("this player's advance takes only delta_ticks: the file says whether it loops")
        ticks = checks.count(delta_ticks, "delta_ticks")
        self._phase += self._step if ticks == 1 else self._step * ticks

    def restart(self) -> None:
        """Go back to the first frame, keeping the rate."""
        self._phase = Fraction(0)


class SheetPlayer(RatePlayer):
    """Plays one SheetAnimation at a time from one sheet."""

    def __init__(
        self, animation: SheetAnimation, atlas: Any, sheet_width: int, *, profile: Cadence | None = None
    ) -> None:
        super().__init__(0, profile)
        self._atlas = atlas
        self._sheet_width = sheet_width
        self._switch(checks.instance(animation, SheetAnimation, "animation"))

    @property
    def animation(self) -> SheetAnimation:
        """What is playing. Change it with `request`."""
        return self._animation

    @property
    def frame_index(self) -> int:
        """The number of the rectangle that shows."""
        index = math.floor(self._phase)
        count = len(self._frames)
        return index % count if self._animation.loop else min(index, count - 1)

    @property
    def finished(self) -> bool:
        """Whether an animation that does not loop has ended."""
        return not self._animation.loop and self._phase >= len(self._frames)

    def pivot(self, name: str) -> Vec2 | None:
        """Where a named pivot is now, from the art's unflipped top-left corner."""
        points = self._animation.pivots.get(name)
        if points is None:
            return None
        passes = self._phase / len(self._animation.rects)
        return glide(points, *(passes % 1 if self._animation.loop else passes).as_integer_ratio())

    def request(self, animation: SheetAnimation, force: bool = False) -> bool:
        """Switch, unless a must-finish animation is on its first pass. True if `animation` now plays."""
        if checks.instance(animation, SheetAnimation, "animation") == self._animation:
            return True
        if self._animation.must_finish and self._phase < len(self._frames) and not force:
            return False
        self._switch(animation)
        return True

    def apply_to(self, sprite: Sprite) -> None:
        """Write the atlas, the tile and the size."""
        sprite.atlas, sprite.tile, sprite.size = self._frames[self.frame_index]

    def _switch(self, animation: SheetAnimation) -> None:
        self._frames = art_of_rects(animation.rects, self._atlas, self._sheet_width)
        self._animation = animation
        self.frame_rate = animation.frame_rate
        self.restart()


class PalettePlayer(RatePlayer):
    """Cycles palettes over whatever else animates a sprite."""

    def __init__(
        self,
        animation: PaletteAnimation,
        palettes: Sequence[Any] | Mapping[int, Any],
        *,
        profile: Cadence | None = None,
    ) -> None:
        self._animation = checks.instance(animation, PaletteAnimation, "animation")
        super().__init__(animation.frame_rate, profile)
        if not isinstance(palettes, Mapping):
            palettes = dict(enumerate(checks.items(palettes, "palettes", "a list or dict of palettes")))
        missing = sorted({index for index in animation.indices if index and palettes.get(index) is None})
        if missing:
            raise ValueError(f"the animation uses palette numbers that `palettes` lacks: add {missing}")
        self._palettes = {index: palettes[index] for index in animation.indices if index}

    @property
    def animation(self) -> PaletteAnimation:
        """What is playing."""
        return self._animation

    @property
    def palette_index(self) -> int:
        """The number that the animation gives now; 0 is the sprite's own palette."""
        indices = self._animation.indices
        return indices[math.floor(self._phase) % len(indices)]

    def overlay(self, sprite: Sprite) -> Sprite:
        """A copy to draw in the sprite's place. The sprite keeps its own palette for number 0."""
        shown = copy.copy(sprite)
        shown.palette = self._palettes.get(self.palette_index, sprite.palette)
        return shown
