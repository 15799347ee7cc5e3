"""Memory whose snapshots share every page that has not changed."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from vconsole.hardware.record.pages import Pages


class PagedMemory:
    """Bytes in pages of `page_size`, all starting as `first_page`."""

    def __init__(self, first_page: bytes, pages: int) -> None:
        self.page_size = len(first_page)
        self.array = np.tile(np.frombuffer(first_page, np.uint8), pages)
        self._view = memoryview(self.array)  # type: ignore[arg-type]
        self._pages: Pages = (first_page,) * pages
        self._dirty: set[int] = set()

    def write(self, offset: int, data: bytes) -> None:
        """Store a run of bytes."""
        self._view[offset : offset + len(data)] = data
        self._dirty.update(range(offset // self.page_size, -(-(offset + len(data)) // self.page_size)))

    def scatter(self, offsets: NDArray[np.intp], data: NDArray[np.uint8]) -> None:
        """Store bytes at separate places."""
        self.array[offsets] = data
        self._dirty.update(np.flatnonzero(np.bincount(offsets // self.page_size)).tolist())

    def snapshot(self) -> Pages:
        """The contents now. Unchanged memory gives the very same tuple."""
        if self._dirty:
            pages, size = list(self._pages), self.page_size
            for index in self._dirty:
                if (page := bytes(self._view[index * size : (index + 1) * size])) != pages[index]:
                    pages[index] = page
            if any(pages[index] is not self._pages[index] for index in self._dirty):
                self._pages = tuple(pages)
            self._dirty.clear()
        return self._pages
