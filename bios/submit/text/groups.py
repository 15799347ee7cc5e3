"""Groups the texts that share screen lines."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

from bios.scene.text.text import Stamp
from bios.submit.line_sets import bands_of, line_mask
from bios.submit.text.cutouts import Cutout, cut_out
from bios.submit.text.scenery import SLIVER_LINES
from bios.submit.text.sprite_room import fits_alone
from vconsole.hardware.api import Profile

_BAR_MARGIN = 2
"""The lines left clear above and below letters that have no box, when they are in a bar."""


@dataclass(frozen=True)
class TextGroup:
    """Texts that share lines, and so must reach the screen in the same way."""

    profile: Profile
    cutouts: tuple[Cutout, ...]
    using: str
    lines: int
    bar_lines: int
    """The lines to cut out of the scenery, if the group has to go in a bar."""

    @cached_property
    def suits_sprites(self) -> bool:
        """Whether sprites could show it, if the game had none of its own."""
        most_colors = max(len(set(cutout.colors)) for cutout in self.cutouts)
        return most_colors < self.profile.palette_size and fits_alone(self.profile, self.cutouts)


def group_texts(stamps: list[Stamp], profile: Profile) -> list[TextGroup]:
    """The groups from the top of the screen down, and then each text that asks for sprites by itself."""
    singles = [group for stamp in stamps if (group := _single_text(stamp, profile))]
    joinable = [single for single in singles if single.using != "sprites"]
    all_lines = 0
    for single in joinable:
        all_lines |= single.lines
    groups = []
    for first, last in bands_of(all_lines):
        lines = line_mask(first, last, profile.height)
        members = [single for single in joinable if single.lines & lines]
        bar_lines = 0
        for member in members:
            bar_lines |= member.bar_lines
        using = "tiles" if any(member.using == "tiles" for member in members) else "auto"
        cutouts = tuple(member.cutouts[0] for member in members)
        groups.append(TextGroup(profile, cutouts, using, lines, bar_lines))
    return groups + [single for single in singles if single.using == "sprites"]


def _single_text(stamp: Stamp, profile: Profile) -> TextGroup | None:
    cutout = cut_out(stamp, profile.width, profile.height)
    if cutout is None:
        return None
    # The lines are those of the whole picture, not just of its ink, so they keep still as the letters change.
    first = stamp.top
    last = stamp.top + len(stamp.picture.pixels) - 1
    lines = line_mask(first, last, profile.height)
    if not stamp.picture.boxed:
        first = 0 if first <= SLIVER_LINES else first - _BAR_MARGIN
        last = profile.height if last >= profile.height - 1 - SLIVER_LINES else last + _BAR_MARGIN
    return TextGroup(profile, (cutout,), stamp.using, lines, line_mask(first, last, profile.height))
