"""Reports of the sprites that a line had no room for."""

from __future__ import annotations

import numpy as np

from vconsole.hardware.ppu.plan import FramePlan


def describe_first_drop(plan: FramePlan) -> str | None:
    """A sentence or two about the topmost line that lost a sprite, if any did."""
    drops = plan.drops()
    if not drops:
        return None
    band, dropped = drops[0]
    row, entry = np.argwhere(dropped.T)[0].tolist()
    record = plan.record
    profile = record.profile
    keys = record.symbols.sprite_keys
    sprite = f"the sprite {keys[entry]!r}" if entry < len(keys) else f"the sprite in OAM entry {entry}"
    return (
        f"{sprite} was dropped from line {band.first + row} in frame {record.frame}: a {profile.label} line "
        f"has room for {profile.sprites_per_line} sprites and {profile.sprite_pixels_per_line} "
        "of their pixels. Spread them out, let them flicker, or set EXPANDED = True. "
        "Later drops are marked only in the debugger."
    )


def first_dropped(plan: FramePlan) -> int:
    """The SPRITE_DROPPED register: the first entry, counting from SPRITE_FIRST, that lost pixels; or -1."""
    candidates = []
    for band, dropped in plan.drops():
        entries = np.flatnonzero(dropped.any(axis=1))
        places = (entries - band.sprites.first_entry) % len(dropped)
        candidates.append((int(places.min()), int(entries[places.argmin()])))
    return min(candidates)[1] if candidates else -1
