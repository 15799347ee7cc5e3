"""A frame as the state that the hardware should be put in."""

from __future__ import annotations

from bios.submit.fx_programs import FxPrograms
from bios.submit.layer_registers import NO_SETTINGS, LayerSettings, RegisterValues
from bios.submit.line_colors import LineColors
from bios.submit.tags import NO_LAYER_TAGS, NO_SPRITE_TAGS, Tags
from bios.submit.text.placed import NO_TEXT, PlacedText
from bios.submit.tiles.pinned import PinnedTiles
from bios.submit.tiles.streaming import MapStreams
from bios.submit.tiles.vram_plan import EMPTY_VRAM, VramPlan
from vconsole.hardware.api import Symbols, read_only_data


@read_only_data
class Submission:
    """What one frame puts in the hardware, and all the state that `submit` retains for the next.

    A submission is never changed. The next one is made beside it and shares every part that still serves, so
    a frame that is refused half way leaves no trace.
    """

    vram: VramPlan
    """The layout of the tile layers, and the tiles, maps and palette slots."""
    pinned: list[PinnedTiles]
    streams: MapStreams
    whole_maps_fit: bool
    """False once whole maps have not fitted with this layout, so that they are not tried on every frame."""
    settings: LayerSettings
    registers: RegisterValues
    """The settings, with this frame's scrolls, transforms, backdrop and effects."""
    line_colors: LineColors
    oam: bytes
    programs: FxPrograms
    layer_tags: Tags
    sprite_tags: Tags
    text: PlacedText
    symbols: Symbols


NOTHING = Submission(
    vram=EMPTY_VRAM,
    pinned=[],
    streams={},
    whole_maps_fit=True,
    settings=NO_SETTINGS,
    registers=RegisterValues({}, {}),
    line_colors={},
    oam=b"",
    programs={},
    layer_tags=NO_LAYER_TAGS,
    sprite_tags=NO_SPRITE_TAGS,
    text=NO_TEXT,
    symbols=Symbols(),
)
