"""A list or a grid of choices, with a cursor."""

from __future__ import annotations

import math
from collections.abc import Callable, Generator, Iterable
from typing import Unpack

from bios.geometry.primitives import IntRect, round_half_up
from bios.scene.panels import PanelArt, Widget
from bios.scene.text.font import Font
from bios.scene.text.text import Text, TextStyle
from bios.ui.style import PADDING, PANEL_STYLE, bare, changed, framed, symbol
from bios.ui.waiting import show_until
from vconsole.hardware.api import Button, Color, Console

_CURSOR = "▶"
_CLOSING_CURSOR = "◀"


class Menu:
    """Call `update()` each frame and put `*view()` in the frame, or write `yield from menu.choose()`.

    `items` fill the `columns` row by row, and scroll if they need more than `rows`. `style` takes the fields
    of `Text`, and `art` frames the menu as it does a `Box`. Any of the first `players` pads can work it.
    """

    def __init__(
        self,
        console: Console,
        items: Iterable[object],
        x: float = 0,
        y: float = 0,
        columns: int = 1,
        *,
        rows: int | None = None,
        highlight: Color | None = None,
        art: PanelArt | None = None,
        button: Button = Button.A | Button.START,
        players: int = 1,
        on_move: Callable[[], object] | None = None,
        **style: Unpack[TextStyle],
    ) -> None:
        self.items = list(items)
        """The labels, which may be changed at any time."""
        if not self.items:
            raise ValueError("a Menu needs at least one item")
        if columns < 1 or (rows is not None and rows < 1):
            raise ValueError(f"a Menu needs at least 1 column and 1 row, not {columns} and {rows}")
        self.x = x
        self.y = y
        self.index = 0
        """The item that the cursor is on."""
        self.cancelled = False
        """Whether B was pressed in the last `update`."""
        self._console = console
        self._columns = columns
        self._rows = rows
        self._top_row = 0
        self._highlight = highlight
        self._art = art
        self._button = button
        self._pads = console.pads[:players]
        self._on_move = on_move
        self._style = Text("", **(PANEL_STYLE | style))
        self._font = self._style.font or Font.builtin()
        is_boxed = bool(self._style.background or self._style.border or art)
        self._padding = PADDING * is_boxed if self._style.padding is None else self._style.padding
        self._pitch = self._style.line_height or self._font.line_height * self._style.scale
        self._cursor_room = (Font.builtin().line_width(f"{_CURSOR} ") + 1) * self._style.scale

    def update(self) -> int | None:
        """Move the cursor by the pad. Returns the index of the item that has just been chosen, or None."""
        pressed = repeated = Button(0)
        for pad in self._pads:
            pressed |= pad.pressed
            repeated |= pad.repeated
        self.cancelled = Button.B in pressed and Button.B not in self._button
        if not self.items:
            return None
        start = self.index = min(max(self.index, 0), len(self.items) - 1)
        across = (Button.RIGHT in repeated) - (Button.LEFT in repeated)
        down = (Button.DOWN in repeated) - (Button.UP in repeated)
        column = start % self._columns
        if down:
            self._move(
                range(column, len(self.items), self._columns), down, pressed & (Button.UP | Button.DOWN)
            )
        elif across and self._columns > 1:
            row = range(len(self.items))[start - column :][: self._columns]
            self._move(row, across, pressed & (Button.LEFT | Button.RIGHT))
        elif across and self._rows:
            self._move(range(len(self.items)), across * self._rows, wraps=False)
        if self.index != start and self._on_move:
            self._on_move()
        return self.index if pressed & self._button else None

    def choose(self) -> Generator[None, None, int | None]:
        """Show the menu until an item is chosen, and return its index, or None if B cancels it."""
        choice = None

        def is_over() -> bool:
            nonlocal choice
            choice = self.update()
            return choice is not None or self.cancelled

        yield from show_until(self._console, self.view, is_over)
        return choice

    @property
    def visible(self) -> range:
        """The indices of the items in view. The list scrolls a row early, to show what comes next."""
        all_rows = math.ceil(len(self.items) / self._columns)
        rows = self._rows or all_rows
        row = self.index // self._columns
        margin = int(rows > 2)
        top = min(max(self._top_row, row + margin + 1 - rows), row - margin, all_rows - rows)
        self._top_row = max(top, 0)
        return range(len(self.items))[self._top_row * self._columns :][: rows * self._columns]

    def bounds(self) -> IntRect:
        """The screen rectangle that the menu takes. Its `align` says which point of it `x` is."""
        style = self._style
        widest = max((self._font.measure(str(item))[0] for item in self.items), default=0) * style.scale
        column_width = widest + self._cursor_room * (2 if style.align == "center" else 1)
        gaps = (self._columns - 1) * style.scale
        width = style.width or self._columns * column_width + gaps + 2 * self._padding
        rows = max(math.ceil(len(self.visible) / self._columns), 1)
        height = (
            style.height or (rows - 1) * self._pitch + self._font.height * style.scale + 2 * self._padding
        )
        shift = {"center": width // 2, "right": width}.get(style.align, 0)
        return IntRect(round_half_up(self.x) - shift, round_half_up(self.y), width, height)

    def view(self) -> list[Widget]:
        """The items for `Frame.layers`."""
        style = self._style
        left, top, width, height = self.bounds()
        widgets: list[Widget] = []
        if style.background or style.border or self._art:
            box = changed(style, x=left, y=top, width=width, height=height, padding=self._padding)
            widgets += framed(box, self._art)
        column_width = (width - 2 * self._padding + style.scale * (self._columns > 1)) // self._columns
        for place, index in enumerate(self.visible):
            row, column = divmod(place, self._columns)
            x = left + self._padding + column * column_width
            y = top + self._padding + row * self._pitch
            widgets += self._item(index, x, y, column_width)
        return widgets

    def _item(self, index: int, x: int, y: int, column_width: int) -> list[Widget]:
        style = self._style
        label = bare(style, text=self.items[index], x=x + self._cursor_room, y=y, align="left")
        width = self._font.measure(str(label.text))[0] * style.scale
        if style.align == "center":
            label.x = x + column_width // 2 - width // 2
        if index != self.index:
            return [label]
        label.color = self._highlight or style.color
        y += (self._font.height - Font.builtin().height) * style.scale // 2
        widgets: list[Widget] = [label, symbol(_CURSOR, label, x=label.x - self._cursor_room, y=y)]
        if style.align == "center":
            x = round_half_up(label.x) + width + self._cursor_room
            widgets.append(symbol(_CLOSING_CURSOR, label, x=x, y=y, align="right"))
        return widgets

    def _move(self, indices: range, step: int, wraps: object) -> None:
        """A new press wraps round, but a held button stops at the end."""
        place = indices.index(self.index) + step
        self.index = indices[place % len(indices) if wraps else min(max(place, 0), len(indices) - 1)]
