"""Which sprites a line has room for. Every question about the line limits is answered here."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from vconsole.hardware.ppu import kernels
from vconsole.hardware.ppu.kernels.interface import Buffer
from vconsole.hardware.profiles.profile import Profile

Boxes = NDArray[np.int32]
"""[entry] of (left, top, right, bottom) on the screen. An entry that is not drawn has zeros."""
Clips = NDArray[np.int32]
"""[entry, line] of the column at which the limits stop an entry. One that loses nothing has the width."""

_NO_LIMIT = 1 << 30
_FAR_LEFT = -256
_MASKING_X = -128


class SpriteRules(NamedTuple):
    """What the BORDER and QUIRKS registers change about the limits."""

    border: int
    far_left: bool
    sprite_masks: bool


def has_line_limits(profile: Profile) -> bool:
    """Whether a line of this profile can run out of room for sprites."""
    return bool(profile.sprites_per_line or profile.sprite_pixels_per_line)


def clip_boxes(profile: Profile, boxes: Buffer, first_entry: int, width: int) -> Clips | None:
    """Apply the limits to boxes on a screen of `width` columns. None if no pixel of that screen is lost.

    A screen that is narrower than the profile's has less time for sprites, and so lower limits.
    """
    sprites = profile.sprites_per_line or _NO_LIMIT
    pixels = profile.sprite_pixels_per_line or _NO_LIMIT
    if width < profile.width:
        sprites = sprites * width // profile.width
        pixels = pixels * width // profile.width
    clips = kernels.active.limit_sprites(
        boxes,
        width,
        profile.height,
        first_entry,
        sprites,
        pixels,
        profile.counts_off_side,
        profile.drops_earlier_pixels,
    )
    return None if clips is None else np.frombuffer(clips, np.int32).reshape(-1, profile.height)


def sprite_clips(
    profile: Profile, oam: Buffer, placements: Buffer, enabled_planes: int, first_entry: int = 0
) -> Clips | None:
    """Where the limits stop each OAM entry, or None if no pixel is lost.

    `placements` holds a `PLACEMENT` for each of the 16 planes, `enabled_planes` a bit for each, and
    `first_entry` the value of SPRITE_FIRST.
    """
    if not (len(oam) and has_line_limits(profile)):
        return None
    boxes = kernels.active.sprite_boxes(oam, placements, enabled_planes, profile.width, profile.height)
    return clip_boxes(profile, boxes, first_entry, profile.width)


def _masked(boxes: Boxes, first_entry: int, height: int) -> NDArray[np.bool_]:
    """[entry, line] that a mask hides. A mask works only once the line has found a sprite that is none."""
    left, top, _, bottom = np.roll(boxes, -first_entry, axis=0).T[:, :, None]
    lines = np.arange(height)
    on_line = (top <= lines) & (lines < bottom)
    is_mask = left == _MASKING_X
    armed = np.logical_or.accumulate(on_line & ~is_mask)
    hidden: NDArray[np.bool_] = np.logical_or.accumulate(on_line & is_mask & armed) & on_line
    return np.roll(hidden, first_entry, axis=0)


def _clips_by_rules(profile: Profile, boxes: Boxes, first_entry: int, rules: SpriteRules) -> Clips | None:
    width = profile.width - 2 * rules.border
    boxes = boxes - np.array([rules.border, 0, rules.border, 0], np.int32)
    lefts = boxes[:, 0]
    unseen = (boxes[:, 2] <= 0) | (lefts >= width)
    if rules.far_left:
        boxes[lefts == _FAR_LEFT, ::2] -= _FAR_LEFT
    clips = clip_boxes(profile, boxes, first_entry, width) if has_line_limits(profile) else None
    if rules.sprite_masks and ((lefts == _MASKING_X) & (boxes[:, 3] > 0)).any():
        masked = _masked(boxes, first_entry % len(boxes), profile.height)
        clips = np.where(masked, np.int32(0), np.int32(width) if clips is None else clips)
    if clips is None:
        return None
    return np.where(
        unseen[:, None] | (clips == width), np.int32(profile.width), clips + np.int32(rules.border)
    )


class SpriteEvaluation:
    """Where the entries of one OAM table land, and what the line limits leave of them."""

    __slots__ = ("_boxes", "clips", "enabled_planes", "first_entry", "oam", "placements", "profile", "rules")

    def __init__(
        self,
        profile: Profile,
        oam: bytes,
        placements: bytes,
        enabled_planes: int,
        first_entry: int,
        rules: SpriteRules | None,
    ) -> None:
        self.profile = profile
        self.oam = oam
        self.placements = placements
        self.enabled_planes = enabled_planes
        self.first_entry = first_entry
        self.rules = rules
        self._boxes: Boxes | None = None
        if rules and oam:
            self.clips = _clips_by_rules(profile, self.boxes, first_entry, rules)
        else:
            self.clips = sprite_clips(profile, oam, placements, enabled_planes, first_entry)

    @property
    def boxes(self) -> Boxes:
        """Each entry's box. A plain frame never needs them, so they are worked out on request."""
        if self._boxes is None:
            self._boxes = self.boxes_of(self.oam)
        return self._boxes

    def boxes_of(self, oam: bytes) -> Boxes:
        """The boxes that other entries would have on the same planes."""
        profile = self.profile
        boxes = kernels.active.sprite_boxes(
            oam, self.placements, self.enabled_planes, profile.width, profile.height
        )
        return np.frombuffer(boxes, np.int32).reshape(-1, 4)
