"""What loading art needs from `Video`, which stands above this package and so cannot be imported."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Protocol

from numpy.typing import ArrayLike

from bios.scene.atlas import Atlas, TransparentIndices
from bios.scene.palette import Palette
from vconsole.hardware.api import Color, Console


class UploadTarget(Protocol):
    @property
    def console(self) -> Console: ...

    def upload_atlas(self, indices: ArrayLike, transparent: TransparentIndices, *, name: str) -> Atlas: ...

    def upload_palette(self, colors: Iterable[Color], *, name: str) -> Palette: ...

    def update_palette(self, palette: Palette, colors: Iterable[Color]) -> None: ...
