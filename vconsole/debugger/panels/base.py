"""What every panel is, and the pictures that several of them show."""

from __future__ import annotations

from abc import ABC, abstractmethod
from functools import partial

import numpy as np
from numpy.typing import NDArray
from pygame import Rect

from vconsole.debugger import decode
from vconsole.debugger.breakpoints import Breakpoint
from vconsole.debugger.game_view import Screen
from vconsole.debugger.ui.canvas import Action, UiCanvas
from vconsole.debugger.ui.widgets import Toolbar
from vconsole.debugger.workbench import Workbench
from vconsole.hardware.ppu.kernels.numpy.fragments import read_art
from vconsole.hardware.profiles.tile_formats import TileFormat
from vconsole.hardware.record.sprite_art import TILE_ORDERS, quad_size

OPAQUE = np.uint32(255 << 24)


class Panel(ABC):
    """A subclass's docstring is the hint on its tab. A panel lives for one profile."""

    def __init__(self, bench: Workbench) -> None:
        self.bench = bench
        self.profile = bench.profile
        self._last_choice: object = None

    @abstractmethod
    def draw(self, canvas: UiCanvas, rect: Rect) -> None:
        """Draw the workbench's record."""

    def draw_on_game(self, screen: Screen) -> None:  # noqa: B027
        """Mark the game's picture. It is called after `draw`."""

    @abstractmethod
    def move(self, across: int, down: int) -> None:
        """Move the choice by the keyboard."""

    @abstractmethod
    def page(self, step: int) -> None:
        """Move the choice a page on or back."""

    def newly(self, choice: object) -> bool:
        """Whether the choice has changed since the last time, and so should be brought into view."""
        changed = choice != self._last_choice
        self._last_choice = choice
        return changed


def break_button(bar: Toolbar, bench: Workbench, which: Breakpoint, hint: str, text: str = "Break") -> None:
    """A button that sets or removes a breakpoint."""
    is_set = which in bench.probe.breakpoints
    bar.button(text, partial(bench.probe.toggle, which), on=is_set, hint=hint, name=f"break on {which}")


def export_button(bar: Toolbar, save: Action, subject: str) -> None:
    bar.button("Export", save, hint=f"Save {subject} as a PNG, in the folder that screenshots go to.")


def line_colors(bench: Workbench, tile_format: TileFormat | None = None) -> NDArray[np.uint32]:
    """The PPU's colours on the chosen line, as [palette, index]."""
    paint = bench.painter.paint(bench.band, tile_format)
    colors: NDArray[np.uint32] = paint.colors[paint.palette_rows[bench.line % len(paint.palette_rows)]]
    return colors


def draw_sprite(canvas: UiCanvas, bench: Workbench, entry: np.void, rect: Rect) -> None:
    """An entry's art as the PPU reads it, before its transform and effects, as large as fits."""
    width, height = quad_size(entry)
    if not (width and height):
        return
    stride = max(-(-width // rect.width), -(-height // rect.height))
    v, u = np.mgrid[0:height:stride, 0:width:stride]
    paint = bench.painter.paint(bench.band)
    order = TILE_ORDERS.index(bench.profile.sprite_tile_order)
    values, solid = read_art(entry, u, v, paint.tiles, bench.latch.sheets, order)
    colors = paint.palette_on(bench.line, decode.sprite_palette(bench.profile, entry))
    scale = max(min(rect.width // u.shape[1], rect.height // len(u)), 1)
    x, y = rect.centerx - u.shape[1] * scale // 2, rect.centery - len(u) * scale // 2
    canvas.picture(x, y, colors.take(values, mode="clip") * solid, scale)
