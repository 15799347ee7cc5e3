"""Memory whose snapshots share every page that has not changed."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from vconsole.hardware.record.pages import Pages


class PagedMemory:
    """A run of equal-sized pages, each of which starts as a copy of `first_page`."""

    def __init__(self, first_page: bytes, pages: int) -> None:
        self.page_size = len(first_page)
        self.array = np.tile(np.frombuffer(first_page, np.uint8), pages)
        """The live bytes. Change them only through `write` and `scatter`, which note the pages touched."""
        self._view = self.array.data
        self.words = self._view.cast("q")
        """The live bytes, read eight at a time."""
        self._snapshot: Pages = (first_page,) * pages
        self._dirty_pages: set[int] = set()

    def write(self, offset: int, data: bytes) -> None:
        """Store a run of bytes."""
        end = offset + len(data)
        self._view[offset:end] = data
        self._dirty_pages.update(range(offset // self.page_size, (end - 1) // self.page_size + 1))

    def write_word(self, number: int, value: int) -> None:
        """Store one of `words`."""
        self.words[number] = value
        self._dirty_pages.add(number * 8 // self.page_size)

    def scatter(self, offsets: NDArray[np.intp], data: NDArray[np.uint8]) -> None:
        """Store each byte of `data` at its own offset."""
        self.array[offsets] = data
        writes_per_page = np.bincount(offsets // self.page_size)
        self._dirty_pages.update(np.flatnonzero(writes_per_page).tolist())

    def snapshot(self) -> Pages:
        """The contents now. If they have not changed, this is the same tuple as last time."""
        if not self._dirty_pages:
            return self._snapshot
        pages = list(self._snapshot)
        changed = False
        for index in self._dirty_pages:
            start = index * self.page_size
            page = self._view[start : start + self.page_size].tobytes()
            if page != pages[index]:
                pages[index] = page
                changed = True
        self._dirty_pages.clear()
        if changed:
            self._snapshot = tuple(pages)
        return self._snapshot
