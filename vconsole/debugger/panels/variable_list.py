"""A tree of variables that can be opened and chosen from, as the `state` and `breaks` panels show it."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from functools import partial

from pygame import Rect

from vconsole.debugger.code_links import CodeLinks
from vconsole.debugger.ui import font, theme
from vconsole.debugger.ui.canvas import UiCanvas
from vconsole.debugger.ui.layout import clamp
from vconsole.debugger.ui.widgets import Scroller, list_row
from vconsole.debugger.variables import GLOBALS, Path, Variable, VariableTree

_INDENT = 2 * font.WIDTH
_DEEPEST_INDENT = 10
_LABEL_WIDTH = 28 * font.WIDTH


class VariableList:
    def __init__(self, code: CodeLinks) -> None:
        self._code = code
        self._list = Scroller()
        self._rows: list[Variable] = []
        self._toggled: set[Path] = set()
        self.chosen: Path | None = None
        self.wanted: frozenset[Path] = frozenset()
        """What the user has opened, of the values whose members are not read unasked."""

    def move(self, across: int, down: int) -> None:
        """Right opens the chosen value, and left closes it."""
        paths = [variable.path for variable in self._rows]
        if not paths:
            return
        row = clamp(paths.index(self.chosen) + down, len(paths)) if self.chosen in paths else 0
        self.chosen = paths[row]
        self._list.reveal(row)
        if across and (across > 0) != self._is_open(self._rows[row]):
            self._toggle(self._rows[row])

    def page(self, step: int) -> None:
        self.move(0, step * self._list.room)

    def _is_open(self, variable: Variable) -> bool:
        starts_open = len(variable.path) == 1 and variable.path != (GLOBALS,)
        return starts_open != (variable.path in self._toggled)

    def _toggle(self, variable: Variable) -> None:
        self.chosen = variable.path
        if variable.children != []:
            self._toggled ^= {variable.path}

    def _visible(self, variables: list[Variable]) -> Iterator[Variable]:
        for variable in variables:
            yield variable
            if not self._is_open(variable):
                continue
            if variable.children is None:
                self.wanted |= {variable.path}
            else:
                yield from self._visible(variable.children)

    def open_in(self, tree: VariableTree) -> None:
        """Work out the rows. This adds to `wanted` if something that is open has not been read."""
        self._rows = list(self._visible(tree.roots))

    def draw(self, canvas: UiCanvas, rect: Rect, changed: Collection[Path] = ()) -> None:
        for number, place in self._list.rows(canvas, rect, len(self._rows)):
            variable = self._rows[number]
            list_row(
                canvas, place, variable.path == self.chosen, partial(self._toggle, variable), drags=False
            )
            self._draw_row(canvas, place, variable, variable.path in changed)

    def _draw_row(self, canvas: UiCanvas, place: Rect, variable: Variable, has_changed: bool) -> None:
        x = place.x + min(len(variable.path) - 1, _DEEPEST_INDENT) * _INDENT
        y = place.y + 1
        if variable.children != []:
            canvas.text(x + 2, y, "▼" if self._is_open(variable) else "▶", theme.QUIET)
        value_x = place.x + _LABEL_WIDTH
        is_root = len(variable.path) == 1
        label_color = theme.VIOLET if is_root else theme.ORANGE if has_changed else theme.QUIET
        canvas.text(x + _INDENT, y, variable.path[-1], label_color, width=value_x - x - _INDENT - 4)
        value_place = Rect(value_x, y, place.right - value_x, place.height)
        if variable.source:
            self._code.draw(canvas, value_place, variable.source, chosen=variable.path == self.chosen)
        else:
            color = theme.ORANGE if has_changed else theme.TEXT
            canvas.text(value_x, y, variable.text, color, width=value_place.width)
