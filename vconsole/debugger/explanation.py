"""The answer to "why is this pixel this colour?"."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

from vconsole.debugger.decode import hex_color
from vconsole.hardware import BlendMode
from vconsole.hardware.profiles.colors import Rgb
from vconsole.hardware.record.code_line import CodeLine
from vconsole.hardware.register_map.video import NORMAL_BRIGHTNESS

Fate = Literal[
    "shown", "blended", "covered", "behind", "masked", "dropped", "lens", "cut", "sub", "light", "hole"
]

FATES: dict[Fate, str] = {
    "shown": "shown",
    "blended": "shows through what is in front",
    "covered": "covered",
    "behind": "lost to a tile's priority",
    "masked": "masked by a sprite that lost to a tile",
    "dropped": "dropped: the line had no room",
    "lens": "a lens, which shows what is behind it",
    "cut": "cut out by a mask, or on neither screen",
    "sub": "on the sub screen",
    "light": "not drawn: it shadows or highlights what is behind",
    "hole": "a hole here",
}


@dataclass(frozen=True)
class Contribution:
    """What one tile layer, sprite or the backdrop has at a pixel. Fields that do not apply are None."""

    kind: Literal["backdrop", "layer", "sprite"]
    fate: Fate
    color: tuple[int, int, int, int]
    """As palette RAM gives it, with its own alpha."""
    unit: str | None = None
    """The prefix of its layer's or plane's registers: "BG0", "WIN", "PLANE3"."""
    layer_key: str | None = None
    key: str | None = None
    entry: int | None = None
    cell: tuple[int, int] | None = None
    """Column and row in the map in VRAM."""
    cell_address: int | None = None
    tile: int | None = None
    tile_address: int | None = None
    sheet: int | None = None
    sheet_point: tuple[int, int] | None = None
    index: int | None = None
    """The colour index in the art."""
    palette: int | None = None
    slot: int | None = None
    """With `palette`, the colour's place: `console.palette_ram[palette, slot]`."""
    alpha: int = 255
    blend: BlendMode = BlendMode.NORMAL
    plane_alpha: int = 255
    plane_blend: BlendMode = BlendMode.NORMAL
    """Unless NORMAL, the plane is drawn apart and then blended whole, by this and `plane_alpha`."""
    moved_from: tuple[int, int] | None = None
    """Where on the screen it was drawn, if an effect then moved it to the pixel."""
    source: CodeLine | None = None
    """The (file, line) of the cartridge's code that made this sprite, layer or text, if `bios` drew it."""
    text: str | None = None
    """What it says, if it is a `Text`."""

    @property
    def name(self) -> str:
        """What to call it, such as `sprite 'hero'`."""
        if self.kind == "backdrop":
            return "backdrop"
        if self.text is not None:
            return f"text {self.text!r}"
        if self.kind == "layer":
            return f"{self.unit} {self.layer_key!r}" if self.layer_key else f"layer {self.unit}"
        return f"sprite {self.key!r}" if self.key else f"sprite {self.entry}"

    @property
    def mixing(self) -> str:
        """Its blend modes and opacities in words, or nothing if it is plainly opaque."""
        parts = []
        if self.blend:
            parts.append(f"blend {self.blend.name}")
        if self.alpha < 255:
            parts.append(f"alpha {self.alpha}")
        if 0 < self.color[3] < 255:
            parts.append(f"colour alpha {self.color[3]}")
        if self.plane_blend:
            parts.append(f"plane blend {self.plane_blend.name}")
        if self.plane_alpha < 255:
            parts.append(f"plane alpha {self.plane_alpha}")
        return ", ".join(parts)

    def __str__(self) -> str:
        parts = [] if self.fate == "hole" else [hex_color(self.color)]
        if self.entry is not None:
            parts.append(f"OAM entry {self.entry} of {self.unit}")
        if self.cell is not None:
            parts.append(f"cell {self.cell} at {self.cell_address:#06x}")
        if self.tile is not None:
            parts.append(f"tile {self.tile} at {self.tile_address:#06x}")
        if self.sheet is not None:
            parts.append(f"sheet {self.sheet} at {self.sheet_point}")
        if self.index is not None:
            parts.append(f"index {self.index} of palette {self.palette}")
        if self.moved_from is not None:
            parts.append(f"moved here from {self.moved_from}")
        if self.mixing:
            parts.append(self.mixing)
        if self.source is not None:
            parts.append(f"made at {self.source.file}:{self.source.line}")
        return f"{self.name} ({FATES[self.fate]}): {', '.join(parts)}"


@dataclass(frozen=True)
class Effect:
    """An FX program that reaches the pixel."""

    name: str
    """Its effects, such as "Glow, Ripple"."""
    owner: str
    slot: int
    unit: str | None = None
    entry: int | None = None
    without: Rgb | None = None
    """The pixel's colour with this program alone left out; None if no effect changed the pixel."""

    def __str__(self) -> str:
        tried = f"; without it the pixel is {hex_color(self.without)}" if self.without else ""
        return f"effect {self.name} on {self.owner}{tried}"


@dataclass(frozen=True)
class Explanation:
    """Everything that bears on one pixel of one frame. `str()` gives it as text."""

    x: int
    y: int
    frame: int
    color: Rgb
    """What the PPU drew."""
    recomputed: Rgb
    """What the fields below come to. It is `color` unless an effect changed colours."""
    contributions: tuple[Contribution, ...]
    """Front to back, the backdrop last. Empty on a line drawn with the display off."""
    effects: tuple[Effect, ...] = ()
    brightness: int = NORMAL_BRIGHTNESS
    processing: tuple[str, ...] = ()
    """What the PPU did to the colour besides, in words: colour math, shadow, TINT or BORDER."""

    @property
    def top(self) -> Contribution | None:
        """The frontmost thing that shows."""
        return next((part for part in self.contributions if part.fate == "shown"), None)

    @property
    def dropped(self) -> tuple[Contribution, ...]:
        """The sprites that had a pixel here, and lost it to the line's limits."""
        return tuple(part for part in self.contributions if part.fate == "dropped")

    def __str__(self) -> str:
        lines = [f"pixel ({self.x}, {self.y}) of frame {self.frame} is {hex_color(self.color)}"]
        if self.brightness != NORMAL_BRIGHTNESS:
            lines.append(f"BRIGHTNESS is {self.brightness}")
        lines += self.processing
        lines += map(str, (*self.effects, *self.contributions) or ["the display is off"])
        return "\n  ".join(lines)
