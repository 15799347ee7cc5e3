"""Gives each key a tag: the number by which the hardware knows an object from one frame to the next."""

from __future__ import annotations

from collections.abc import Collection
from typing import NamedTuple

from bios.submit.checks import check_keys

_LAST_TAG = (1 << 23) - 1
_SPRITE_TAG_SHIFT = 40
"""An entry's tag is its key's number, then 16 bits of a batch element's generation, then 24 of its index."""


class Tags(NamedTuple):
    """The keys of one frame and their tags. A key that is left out for a frame is forgotten."""

    kind: str
    """What the keys name, for error messages."""
    keys: list[str]
    by_key: dict[str, int]
    last_issued: int
    shift: int = 0
    """A tag is its number shifted left by this."""

    def renewed(self, keys: list[str], snapping: Collection[str] = ()) -> Tags:
        """The next frame's tags. New keys and those in `snapping` get new tags, so they do not ease."""
        if keys == self.keys and not snapping:
            return self
        check_keys(keys, self.kind)
        known = self.by_key
        issued = self.last_issued
        by_key = {}
        for key in keys:
            if key in known and key not in snapping:
                by_key[key] = known[key]
            else:
                issued = issued % _LAST_TAG + 1
                by_key[key] = issued << self.shift
        return Tags(self.kind, keys, by_key, issued, self.shift)


NO_SPRITE_TAGS = Tags("sprite", [], {}, 0, _SPRITE_TAG_SHIFT)
NO_LAYER_TAGS = Tags("layer", [], {}, 0)
