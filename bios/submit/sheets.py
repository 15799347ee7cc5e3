"""The atlases of one console. Those with the same pixels share a sheet, so loading art again is free."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection
from typing import NamedTuple

from bios.scene.atlas import Atlas, LiveAtlas
from vconsole.hardware.api import Console


class _SheetContent(NamedTuple):
    width: int
    indices: bytes
    transparent: frozenset[int]


class SharedSheets:
    """A sheet stays in the store until every atlas made from it is released, never by garbage collection."""

    def __init__(self, console: Console) -> None:
        self._store = console.atlases
        self._sources: dict[_SheetContent, int] = {}
        self._contents: dict[int, _SheetContent] = {}
        self._users: Counter[int] = Counter()
        self.snapshots: dict[int, Atlas] = {}
        """The copies of live atlases that sprites have been drawn from, by source."""
        self.token = object()
        """The `_store_token` of every atlas that this console can draw."""

    def add(self, atlas: Atlas) -> None:
        """Put an atlas in the console's store, and set its `source`."""
        content = _SheetContent(atlas.width, atlas.indices.tobytes(), atlas.transparent.indices)
        if content not in self._sources:
            source = self._store.upload(atlas.indices, atlas.transparent, atlas.name)
            self._sources[content] = source
            self._contents[source] = content
        atlas.source = self._sources[content]
        atlas._store_token = self.token
        self._users[atlas.source] += 1

    def release(self, atlas: Atlas) -> None:
        """Undo `add`. The sheet leaves the store with its last atlas."""
        self.check(atlas, "release_atlas")
        for crop in atlas._crops.values():
            if crop is not atlas and crop._store_token is self.token:
                self.release(crop)
        source = atlas.source
        atlas.source = 0
        atlas._store_token = None
        self._users[source] -= 1
        if not self._users[source]:
            del self._sources[self._contents.pop(source)]
            self._store.release(source)

    def source_of(self, atlas: Atlas, owner: str) -> int:
        """The sheet that an OAM entry should name. For a live atlas, that is a copy of it as it is now."""
        if not isinstance(atlas, LiveAtlas):
            self.check(atlas, owner)
            return atlas.source
        snapshot = atlas.snapshot()
        self.add(snapshot)
        source = snapshot.source
        if self.snapshots.setdefault(source, snapshot) is not snapshot:
            self.release(snapshot)
        return source

    def release_snapshots(self, sources_in_use: Collection[int]) -> None:
        """Release the copies of live atlases that no sprite is drawn from any more."""
        for source in [source for source in self.snapshots if source not in sources_in_use]:
            self.release(self.snapshots.pop(source))

    def check(self, atlas: object, owner: str) -> None:
        """Refuse anything but an atlas that is in this console's store. A crop of one is added now."""
        if not isinstance(atlas, Atlas):
            raise TypeError(
                f"{owner}: atlas must come from video.upload_atlas, or be an Art's .atlas, not {atlas!r}"
            )
        if atlas._store_token is not self.token and atlas._parent is not None:
            self.check(atlas._parent, owner)
            self.add(atlas)
        if atlas._store_token is not self.token:
            raise ValueError(
                f"{owner}: {atlas!r} was released, or belongs to another console; upload it again"
            )
