"""The atlases of one console. Those with the same pixels share a sheet, so loading art again is free."""

from __future__ import annotations

from collections import Counter
from weakref import WeakKeyDictionary

from bios.scene.atlas import Atlas
from vconsole.hardware.api import Console

_Content = tuple[int, bytes, frozenset[int]]


class Sheets:
    """A sheet stays in the store until every atlas made from it is released, never by garbage collection."""

    def __init__(self, console: Console) -> None:
        self._store = console.atlases
        self._contents: WeakKeyDictionary[Atlas, _Content] = WeakKeyDictionary()
        self._sources: dict[_Content, int] = {}
        self._users: Counter[int] = Counter()

    def add(self, atlas: Atlas) -> None:
        """Give an atlas its `source`."""
        content = self._contents[atlas] = atlas.width, atlas.indices.tobytes(), atlas.transparent.indices
        if content not in self._sources:
            self._sources[content] = self._store.upload(atlas.indices, atlas.transparent, atlas.name)
        atlas.source = self._sources[content]
        self._users[atlas.source] += 1

    def release(self, atlas: Atlas) -> None:
        """Take an atlas's `source` away."""
        source = self.source(atlas, "release_atlas")
        content, atlas.source = self._contents.pop(atlas), 0
        self._users[source] -= 1
        if not self._users[source]:
            self._store.release(self._sources.pop(content))

    def source(self, atlas: Atlas, owner: str) -> int:
        """An atlas's number in this console's store."""
        if not isinstance(atlas, Atlas):
            raise TypeError(
                f"{owner}: atlas must come from video.upload_atlas, or be an Art's .atlas, not {atlas!r}"
            )
        if atlas not in self._contents:
            raise ValueError(
                f"{owner}: {atlas!r} was released, or belongs to another console; upload it again"
            )
        return atlas.source
