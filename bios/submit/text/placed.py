"""Where a frame's text has been put. Every submission has this, so it imports none of the placing itself."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING

from bios.scene.atlas import Atlas
from bios.scene.text.text import Stamp
from vconsole.hardware.api import plain_data, read_only_data

if TYPE_CHECKING:
    from bios.submit.text.art import TextSprites, TextTiles
    from bios.submit.text.groups import TextGroup
    from bios.submit.text.scenery import PaletteScan, SceneryLines


@plain_data
class PlacedLevel:
    """The text of one level, and what the next frame can use again."""

    stamps: list[Stamp]
    groups: list[TextGroup]
    scenery: SceneryLines
    scans: Mapping[str, PaletteScan]
    """By the key of a tile layer."""
    crowded_lines: int = 0
    """The lines on which the game's sprites have crowded text out."""
    tiles: TextTiles | None = None
    sprites: TextSprites | None = None

    def atlases(self) -> list[Atlas]:
        """The atlases that it is drawn from."""
        return (self.sprites.atlases if self.sprites else []) + ([self.tiles.atlas] if self.tiles else [])


@read_only_data
class PlacedText:
    """All of a frame's text."""

    stamps: list[Stamp]
    """One for each widget, from back to front."""
    levels: list[PlacedLevel]

    def atlases(self) -> list[Atlas]:
        """The atlases that it is drawn from."""
        return [atlas for level in self.levels for atlas in level.atlases()]


NO_TEXT = PlacedText([], [])
