"""Finds and describes sprites that a line had no room for."""

from __future__ import annotations

from itertools import groupby

import numpy as np

from vconsole.hardware.ppu.renderer import Renderer
from vconsole.hardware.record.frame import FrameRecord


def describe_first_drop(renderer: Renderer, record: FrameRecord) -> str | None:
    """A sentence or two about the topmost line that lost a sprite, if any did."""
    profile = record.profile
    if profile.expanded:
        return None
    for oam, group in groupby(record.spans(), key=lambda span: span[0].oam):
        spans = list(group)
        latch, end = spans[0][0], spans[-1][1]
        clips = renderer.clips(oam, latch.registers, renderer.plan(latch.registers))
        if clips is None or not len(lost := np.argwhere(profile.width > clips[:, latch.line : end].T)):
            continue
        line, entry = latch.line + int(lost[0, 0]), int(lost[0, 1])
        keys = record.symbols.sprite_keys
        who = f"the sprite {keys[entry]!r}" if entry < len(keys) else f"the sprite in OAM entry {entry}"
        return (
            f"{who} was dropped from line {line} in frame {record.frame}: a {profile.label} line has "
            f"room for {profile.sprites_per_line} sprites and {profile.sprite_pixels_per_line} "
            "of their pixels. Spread them out, let them flicker, or set EXPANDED = True. "
            "Later drops are marked only in the debugger."
        )
    return None


def first_dropped(renderer: Renderer, record: FrameRecord) -> int:
    """The first entry, counting from SPRITE_FIRST, that lost pixels under the frame's last state; or -1."""
    latch = record.latches[-1]
    clips = renderer.clips(latch.oam, latch.registers, renderer.plan(latch.registers))
    if clips is None:
        return -1
    entries = np.flatnonzero((clips < record.profile.width).any(axis=1))
    first = int(renderer.layout.read(latch.registers, "SPRITE_FIRST"))
    return int(entries[((entries - first) % len(clips)).argmin()])
