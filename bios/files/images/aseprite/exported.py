"""Match the tags of Aseprite's JSON sheet to its frames.

A tag counts the frames of the Aseprite file, but an export may leave frames out, or list them again for each
tag or layer. Only Aseprite's own names, such as "hero (body) #walk 3.aseprite", tell which is which.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from bios.files.document import DocumentNode
from bios.files.images.picture import Tag
from bios.files.images.tags import DIRECTIONS, MAX_TAG_FRAMES, make_tag
from bios.files.limits import MAX_FRAMES, check_limit

_FRAME_NAME = re.compile(r"(.*?)(?: (\d{1,4}))?\.ase(?:prite)?")
# Until March 2022, Aseprite renumbered its tags when it left empty frames out.
_RENUMBERING_VERSION = re.compile(r"1\.(1\b|2-beta|2\.([12]?\d|3[0-4])\b|3-beta(\d|1[0-4])\b)")
_MAX_NAME_LENGTH = 1000


class _Source(NamedTuple):
    """Where a frame came from. `title` is its file and its layer, and `tag` is set if it was split by tag."""

    title: str
    number: int
    tag: str | None = None


class ExportedFrames:
    """`numbers` has each frame's number in the Aseprite file."""

    def __init__(self, meta: DocumentNode, names: list[str]) -> None:
        self._meta = meta
        self._tags = meta.children("frameTags", "tag")
        self._sources = self._read_names(names) or [_Source("", number) for number in range(len(names))]
        self.numbers = [source.number for source in self._sources]

    def tags(self) -> Iterator[Tag]:
        if self._tags and len({source.title.partition(" (")[0] for source in self._sources}) > 1:
            raise self._meta.refuse(
                "has tags, and does not say which of its Aseprite files each is for",
                "export each file to a sheet of its own, or export without tags",
            )
        split_tags = {source.tag for source in self._sources} - {None}
        is_renumbered = not split_tags and self._is_renumbered()
        places = {place: place for place in range(len(self.numbers))} if is_renumbered else self._places()
        last_number = max(self.numbers)
        total = 0
        for node in self._tags:
            name = node.text("name")
            first, last = node.integer("from"), node.integer("to", least=-1)
            if is_renumbered and last == first - 1:
                continue  # All of its frames were empty.
            if first > last or (last > last_number and not split_tags):
                cause = f"runs from frame {first} to {last}, and the last frame is {last_number}"
                raise node.refuse(cause, "export all of the frames, the empty ones too")
            direction = node.choice("direction", DIRECTIONS, "forward")
            numbers = range(first, min(last, last_number) + 1)
            members = [places[number] for number in numbers if number in places]
            tag = (
                make_tag(node.path, name, members, direction, node.integer("repeat", 0)) if members else None
            )
            total += 1 + max(len(numbers), len(tag.frames) if tag else 0)
            check_limit(node.path, total, MAX_TAG_FRAMES, "frames in its tags")
            # An export of one tag still lists the others.
            is_exported = not split_tags or name in split_tags or len(members) > last - first
            if tag and is_exported:
                yield tag

    def _read_names(self, names: list[str]) -> list[_Source] | None:
        """None means that the names are not Aseprite's own, and so the frames count in their order."""
        starts = {node.text("name"): node.integer("from") for node in reversed(self._tags)}
        sources = []
        for name in names:
            if len(name) > _MAX_NAME_LENGTH or not (match := _FRAME_NAME.fullmatch(name)):
                return None
            number = int(match[2] or 0)
            title, mark, tag = match[1].rpartition(" #")
            if mark and tag in starts:
                sources.append(_Source(title, starts[tag] + number, tag))
            else:
                sources.append(_Source(match[1], number))
        numbers = [source.number for source in sources]
        # A maker may have Aseprite count the names from 1.
        counts_from_one = numbers == list(range(1, len(names) + 1)) and sources[0].tag is None
        if max(numbers) >= MAX_FRAMES or (counts_from_one and self._tags_fit(len(names))):
            return None
        return sources

    def _tags_fit(self, count: int) -> bool:
        return all(node.integer("to", least=-1) < count for node in self._tags)

    def _is_renumbered(self) -> bool:
        version = str(self._meta.values.get("version"))
        is_one_layer = len({source.title for source in self._sources}) == 1
        return (
            is_one_layer and bool(_RENUMBERING_VERSION.match(version)) and self._tags_fit(len(self.numbers))
        )

    def _places(self) -> dict[int, int]:
        """The place on the sheet of each frame of the first layer, by its number."""
        places: dict[int, int] = {}
        for place, source in enumerate(self._sources):
            if source.title == self._sources[0].title:
                places.setdefault(source.number, place)
        return places
