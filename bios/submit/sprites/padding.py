"""An OAM entry is whole tiles, so a sprite of any other size is padded with holes."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from bios.geometry.orientation import orientation_of
from bios.geometry.primitives import CELL, Anchor
from bios.scene.atlas import LiveAtlas
from bios.scene.crops import padded_source
from bios.scene.sprite import Sprite
from bios.submit.checks import quad_size, tile_number
from bios.submit.sheets import SharedSheets


def needs_padding(size: Any) -> bool:
    """A size that is no pair of numbers needs none. It is reported when its entry is packed."""
    try:
        width, height = size
        return bool(width % CELL or height % CELL)
    except (TypeError, ValueError):
        return False


def padded_sprite(sprite: Sprite, sheets: SharedSheets) -> Sprite:
    """A copy in whole tiles that looks the same.

    Its padding ends up right of the quad and below it, however the art is turned and flipped. So the origin,
    the pivot and the shapes of its regions all stay as they are.
    """
    assert sprite.atlas is not None
    owner = f"sprite {sprite.key!r}"
    if not isinstance(sprite.atlas, LiveAtlas):
        sheets.check(sprite.atlas, owner)
    size = quad_size(sprite.size, owner)
    width, height = map(int, sprite.size)
    orientation = orientation_of(sprite.rotation, sprite.flip_x, sprite.flip_y)
    left = -width % CELL if orientation.mirror_x else 0
    top = -height % CELL if orientation.mirror_y else 0
    if orientation.transpose:
        width, height = height, width
        left, top = top, left
    atlas, tile = padded_source(sprite.atlas, tile_number(sprite.tile, owner), (width, height), left, top)
    anchors = [Anchor(label, x + left, y + top) for label, x, y in sprite.anchors]
    return replace(sprite, atlas=atlas, tile=tile, size=size, anchors=anchors)
