"""An OAM entry is whole tiles, so a sprite of any other size is padded with holes."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from bios.geometry.orientation import orientation_of
from bios.geometry.primitives import CELL, Anchor
from bios.scene.atlas import LiveAtlas
from bios.scene.crops import TileSource, padded_source
from bios.scene.sprite import Sprite
from bios.submit.checks import quad_size, tile_number
from bios.submit.sheets import SharedSheets
from vconsole.hardware.api import Orientation


class Padding(NamedTuple):
    """How art of `art_size` fills a `quad` of whole tiles: with `left` and `top` holes before it.

    The holes end up right of the sprite and below it, however the art is turned and flipped. So its origin,
    its pivot and the shapes of its regions all stay as they are.
    """

    quad: tuple[int, int]
    art_size: tuple[int, int]
    left: int
    top: int

    def source(self, sprite: Sprite, sheets: SharedSheets) -> TileSource:
        assert sprite.atlas is not None
        owner = f"sprite {sprite.key!r}"
        if not isinstance(sprite.atlas, LiveAtlas):
            sheets.check(sprite.atlas, owner)
        return padded_source(
            sprite.atlas, tile_number(sprite.tile, owner), self.art_size, self.left, self.top
        )

    def move_anchors(self, anchors: Sequence[Anchor]) -> tuple[Anchor, ...]:
        return tuple(Anchor(label, x + self.left, y + self.top) for label, x, y in anchors)


def padding_of(sprite: Sprite) -> Padding | None:
    """None if it needs none. A size that is no pair of numbers is reported when its entry is packed."""
    try:
        width, height = sprite.size
        if width % CELL == 0 and height % CELL == 0:
            return None
    except (TypeError, ValueError):
        return None
    return _padding(width, height, orientation_of(sprite.rotation, sprite.flip_x, sprite.flip_y))


@lru_cache(maxsize=1024)
def _padding(width: Any, height: Any, orientation: Orientation) -> Padding | None:
    try:
        quad = quad_size((width, height), "")
    except ValueError:
        return None
    left = quad[0] - int(width) if orientation.mirror_x else 0
    top = quad[1] - int(height) if orientation.mirror_y else 0
    if orientation.transpose:
        return Padding(quad, (int(height), int(width)), top, left)
    return Padding(quad, (int(width), int(height)), left, top)
