"""Where each item of a pixel's explanation leads."""

from __future__ import annotations

from functools import partial
from typing import NamedTuple

from vconsole.debugger import decode
from vconsole.debugger.explanation import Contribution, Effect, Fate
from vconsole.debugger.ui import theme
from vconsole.debugger.ui.canvas import Action
from vconsole.debugger.workbench import Workbench

FATE_COLORS: dict[Fate, theme.Color] = {
    "shown": theme.GREEN,
    "blended": theme.TEAL,
    "covered": theme.QUIET,
    "behind": theme.ORANGE,
    "masked": theme.ORANGE,
    "dropped": theme.RED,
    "lens": theme.VIOLET,
    "cut": theme.ORANGE,
    "sub": theme.TEAL,
    "light": theme.VIOLET,
    "hole": theme.FAINT,
}


class Link(NamedTuple):
    label: str
    short: str
    full: str
    open: Action


def links_of(bench: Workbench, part: Contribution) -> list[Link]:
    """The first names the thing itself."""

    def to(panel: str) -> Action:
        return partial(_open, bench, part, panel)

    if part.kind == "backdrop":
        return [Link("register", "backdrop", "BACKDROP", to("registers"))]
    layer = f"{part.unit} {part.layer_key!r}" if part.layer_key else str(part.unit)
    if part.cell:
        cell = f"{part.cell[0]},{part.cell[1]}"
        links = [
            Link("layer", layer, layer, to("registers")),
            Link("cell", f"cell {cell}", f"{cell} at {part.cell_address:#06x}", to("maps")),
        ]
    else:
        links = [
            Link("plane", repr(part.key) if part.key else "sprite", layer, to("registers")),
            Link("entry", f"OAM {part.entry}", f"OAM entry {part.entry}", to("oam")),
        ]
    if part.sheet is not None and part.sheet_point:
        name = decode.sheet_name(bench.record, part.sheet)
        x, y = part.sheet_point
        links.append(
            Link("sheet", f"sheet {part.sheet}", f"{x},{y} of {name or f'sheet {part.sheet}'}", to("atlas"))
        )
    else:
        links.append(
            Link("tile", f"tile {part.tile}", f"{part.tile} at {part.tile_address:#06x}", to("vram"))
        )
    if part.palette is not None and part.slot is not None and part.slot < bench.profile.palette_size:
        number = part.palette - bench.profile.first_sprite_palette if part.kind == "sprite" else part.palette
        full = f"{part.slot} of {decode.palette_name(bench.profile, part.palette)}"
        links.append(Link("colour", f"colour {number}:{part.slot}", full, to("palettes")))
    return links


def _open(bench: Workbench, part: Contribution, panel: str) -> None:
    bench.choice.follow(part)
    bench.go(panel)


def open_effect(bench: Workbench, effect: Effect) -> None:
    if effect.entry is None:
        bench.go("registers", register=f"{effect.unit}_FX" if effect.unit else "FRAME_FX")
    else:
        bench.go("oam", entry=effect.entry)
