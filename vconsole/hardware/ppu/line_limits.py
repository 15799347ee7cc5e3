"""Which sprites a line has room for. Every question about the line limits is answered here."""

from __future__ import annotations

from functools import cache

import numpy as np
from numpy.typing import NDArray

from vconsole.hardware.ppu import kernels
from vconsole.hardware.ppu.kernels.interface import Buffer, LineLimits
from vconsole.hardware.profiles.profile import Profile

_NO_LIMIT = 1 << 30


@cache
def line_limits(profile: Profile) -> LineLimits | None:
    """A profile's limits as the kernels take them, or None if it has none."""
    if not (profile.sprites_per_line or profile.sprite_pixels_per_line):
        return None
    return LineLimits(
        profile.sprites_per_line or profile.oam_entries,
        profile.sprite_pixels_per_line or _NO_LIMIT,
        profile.counts_off_side,
        profile.drops_earlier_pixels,
    )


def sprite_clips(
    profile: Profile, oam: Buffer, placements: Buffer, enabled_planes: int, first_entry: int = 0
) -> NDArray[np.int32] | None:
    """The column at which the limits stop each OAM entry, as [entry, line], or None if no pixel is lost.

    An entry that loses nothing on a line has the screen's width there. `placements` holds a `PLACEMENT` for
    each of the 16 planes, `enabled_planes` a bit for each, and `first_entry` the value of SPRITE_FIRST.
    """
    limits = line_limits(profile)
    if limits is None or not len(oam):
        return None
    clips = kernels.active.limit_sprites(
        oam, placements, enabled_planes, profile.width, profile.height, first_entry, limits
    )
    return None if clips is None else np.frombuffer(clips, np.int32).reshape(-1, profile.height)
