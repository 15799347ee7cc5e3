"""Asks the PPU's line limits whether text can be added as sprites without any sprite losing a pixel."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from bios.geometry.transform import IDENTITY
from bios.submit.sheets import SharedSheets
from bios.submit.sprites.entries import EntryContext, box_entry
from bios.submit.sprites.plane import SpritePlane
from bios.submit.sprites.table import pack_planes
from bios.submit.text.cutouts import Cutout
from vconsole.hardware.api import ENTRY, PLACEMENT, SPRITE_PLANES, Profile, sprite_clips

_AT_REST = np.array([(0, 0, IDENTITY.coefficients)] * SPRITE_PLANES, PLACEMENT).tobytes()
_ALL_PLANES = (1 << SPRITE_PLANES) - 1
_TEXT_PLANE = SPRITE_PLANES - 1
"""Which plane text is on makes no difference to the limits. This one is free if any is."""


def fits_alone(profile: Profile, cutouts: Sequence[Cutout]) -> bool:
    """Whether some text is within the limits when there are no other sprites."""
    return _fits(profile, cutouts, b"", _AT_REST)


class SpriteRoom:
    """The sprites of one frame, to which text is being added."""

    def __init__(
        self, profile: Profile, sheets: SharedSheets, planes: list[SpritePlane], texts: Sequence[Cutout]
    ) -> None:
        """`texts` are those that will be sprites whether or not there is room."""
        self._profile = profile
        self._sheets = sheets
        self._planes = planes
        self._text_entries = _entries(texts)

    def claim(self, cutouts: Sequence[Cutout]) -> bool:
        """Add some text if there is room for it, and tell whether there was."""
        if len(self._planes) >= SPRITE_PLANES:
            return False
        if not _fits(self._profile, cutouts, self._text_entries + self._game_entries, self._placements):
            return False
        self._text_entries += _entries(cutouts)
        return True

    @cached_property
    def _game_entries(self) -> bytes:
        # Palette slots, tags and effects are not known yet, and make no difference to the limits.
        context = EntryContext(self._sheets, defaultdict(int), defaultdict(int), programs=None)
        return pack_planes(self._planes, context).table

    @cached_property
    def _placements(self) -> bytes:
        rows = [(*plane.scroll, plane.matrix or IDENTITY.coefficients) for plane in self._planes]
        placements = np.array(rows, PLACEMENT).tobytes()
        return placements + _AT_REST[len(placements) :]


def _entries(cutouts: Sequence[Cutout]) -> bytes:
    return b"".join([box_entry(cutout.left, cutout.top, cutout.size, _TEXT_PLANE) for cutout in cutouts])


def _fits(profile: Profile, cutouts: Sequence[Cutout], others: bytes, placements: bytes) -> bool:
    oam = _entries(cutouts) + others
    if len(oam) > profile.oam_entries * ENTRY.itemsize:
        return False
    # With flicker, the limits count from a different entry on each frame. On a line that is too full, the
    # text loses pixels either when it is counted first or when it is counted last, so both are tried.
    for first_entry in (0, len(cutouts) if others else 0):
        clips = sprite_clips(profile, oam, placements, _ALL_PLANES, first_entry)
        if clips is None:
            continue
        for cutout in cutouts:
            if (clips[:, cutout.top : cutout.top + cutout.size[1]] < profile.width).any():
                return False
    return True
