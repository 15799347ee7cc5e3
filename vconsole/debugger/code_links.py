"""Shows lines of the game's code as links, which open the user's editor."""

from __future__ import annotations

import linecache
import os
from collections.abc import Callable
from functools import partial

from pygame import Rect

from vconsole.debugger.editor import open_in_editor
from vconsole.debugger.ui import font, theme
from vconsole.debugger.ui.canvas import Control, UiCanvas
from vconsole.debugger.ui.widgets import Facts
from vconsole.hardware.record.code_line import CodeLine

_MOST_LETTERS = 180


def short_name(place: CodeLine) -> str:
    return f"{os.path.basename(place.file)}:{place.line}"


def source_text(place: CodeLine) -> str:
    return linecache.getline(*place).strip()[:_MOST_LETTERS]


class CodeLinks:
    """Also remembers which of the lines on the overlay the editor's key should open."""

    def __init__(self, notify: Callable[[str], None]) -> None:
        self._notify = notify
        self._preferred: CodeLine | None = None

    def begin(self) -> None:
        """Call before each drawing."""
        self._preferred = None

    def draw(self, canvas: UiCanvas, rect: Rect, place: CodeLine, *, chosen: bool = True) -> None:
        """The file, the line and what fits of its text. The key opens the first that is `chosen`."""
        name = short_name(place)
        end = canvas.text(rect.x, rect.y, name, theme.TEAL, width=rect.width)
        if rect.right - end > 8 * font.WIDTH:
            canvas.text(end + font.WIDTH, rect.y, source_text(place), width=rect.right - end - font.WIDTH)
        target = Rect(rect.x, rect.y, end - rect.x, font.HEIGHT)
        hint = f"{name}  {source_text(place)}   (Click, or press F, to open it in your editor.)"
        if canvas.add(Control(target, f"{name} at {rect.topleft}", partial(self.open, place)), hint):
            canvas.fill((target.x, target.bottom - 1, target.width, 1), theme.TEAL)
            self._preferred = place
        elif chosen and self._preferred is None:
            self._preferred = place

    def fact(self, facts: Facts, label: str, place: CodeLine) -> None:
        """The file and line after a label, and the whole text beneath."""
        if row := facts.row(label):
            row.width = min(row.width, len(font.plain(short_name(place))) * font.WIDTH)
            self.draw(facts.canvas, row, place)
            facts.note(source_text(place), theme.TEXT)

    def open(self, place: CodeLine) -> None:
        self._notify(open_in_editor(place))

    def open_preferred(self) -> None:
        if self._preferred:
            self.open(self._preferred)
        else:
            self._notify("No line of code is shown. Click a pixel, or choose a write in the events panel.")
