"""The order in which Aseprite plays a tag's frames, from its own files and from its JSON sheets."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from bios.files.images.picture import Tag
from bios.files.limits import check_limit

MAX_TAG_FRAMES = 200_000

DIRECTIONS = ("forward", "reverse", "pingpong", "pingpong_reverse")
"""These are in the order of the numbers that an Aseprite file gives them."""


def make_tag(path: Path, name: str, frames: Sequence[int], direction: str, repeat: int) -> Tag:
    order = list(frames)
    if direction.endswith("reverse"):
        order.reverse()
    if not direction.startswith("pingpong") or len(order) == 1:
        return Tag(name, tuple(order), repeat)
    # The way back leaves out both ends, so that they do not show twice in a row.
    round_trip = order + order[-2:0:-1]
    if not repeat:
        return Tag(name, tuple(round_trip))
    # Each way counts as one repeat, so the whole run is written out as a single pass.
    length = 1 + repeat * (len(order) - 1)
    check_limit(path, length, MAX_TAG_FRAMES, f"frames to play in tag {name!r}", "repeat it less often")
    return Tag(name, tuple((round_trip * repeat)[:length]), repeat=1)
