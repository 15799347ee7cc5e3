"""Buttons, fields, scrolling lists and columns of facts."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from pygame import Rect

from vconsole.debugger.ui import font, theme
from vconsole.debugger.ui.canvas import ROW, Action, Control, Typing, UiCanvas
from vconsole.debugger.ui.layout import below
from vconsole.debugger.ui.theme import Color

BUTTON = 20
HEADING = ROW + 3
SCROLL_BAR = 10
_WHEEL_ROWS = 3


def link(canvas: UiCanvas, x: int, y: int, text: str, action: Action, width: int = 0, name: str = "") -> int:
    end = canvas.text(x, y, text, theme.BLUE, width=width)
    if canvas.add(Control(Rect(x, y, end - x, font.HEIGHT), name or text, action)):
        canvas.fill((x, y + font.HEIGHT - 1, end - x, 1), theme.BLUE)
    return end


def field(canvas: UiCanvas, rect: Rect, name: str, text: str, commit: Callable[[str], object]) -> None:
    """A value that can be typed over."""

    def begin() -> None:
        canvas.typing = Typing(name, text, commit)

    pointed = canvas.add(Control(rect, name, begin), f"Click to edit {name}. The game pauses.")
    typing = canvas.typing
    x, y = rect.x + 3, rect.centery - font.HEIGHT // 2
    canvas.fill(rect, theme.RAISED if pointed else theme.WELL)
    if typing is None or typing.name != name:
        canvas.text(x, y, text, width=rect.width - 5)
        return
    shown = font.plain(typing.text)[-((rect.width - 6) // font.WIDTH) :]
    canvas.fill(rect, theme.WELL)
    if typing.selected:
        canvas.fill((x, y, len(shown) * font.WIDTH, font.HEIGHT), theme.CHOSEN)
    canvas.fill((canvas.text(x, y, shown), y + 1, 1, font.HEIGHT - 2), theme.YELLOW)
    canvas.frame(rect, theme.RED if typing.error else theme.YELLOW)


class Toolbar:
    """A row of controls, laid from the left."""

    def __init__(self, canvas: UiCanvas, x: int, y: int) -> None:
        self.canvas = canvas
        self.x = x
        self.y = y

    def label(self, text: str, color: Color = theme.QUIET, width: int = 0) -> None:
        self.x = self.canvas.text(self.x, self.y + 3, text, color, width=width) + 6

    def gap(self, width: int = 10) -> None:
        self.x += width

    def button(
        self, text: str, action: Action, *, on: bool = False, key: str = "", hint: str = "", name: str = ""
    ) -> None:
        canvas = self.canvas
        shortcut = f"{key} " if key else ""
        rect = Rect(self.x, self.y, len(shortcut + text) * font.WIDTH + 10, BUTTON)
        pointed = canvas.add(Control(rect, name or text.strip(), action), hint)
        canvas.fill(rect, theme.CHOSEN if on else theme.HOVER if pointed else theme.RAISED)
        x = canvas.text(rect.x + 5, rect.y + 3, shortcut, theme.YELLOW)
        canvas.text(x, rect.y + 3, text)
        self.x = rect.right + 3

    def switch(self, text: str, color: Color, action: Action, on: bool) -> None:
        """A button that is also a line of a legend."""
        x = self.x
        self.button(f"  {text}", action, on=on)
        self.canvas.fill((x + 6, self.y + 6, 8, 8), color)

    def field(self, name: str, width: int, commit: Callable[[str], object]) -> None:
        """An empty field, for something to find or add."""
        field(self.canvas, Rect(self.x, self.y + 1, width, BUTTON - 2), name, "", commit)
        self.x += width + 6

    def stepper(self, name: str, text: str, letters: int, step: Callable[[int], object]) -> None:
        """A labelled value between two arrows. The wheel turns it too."""
        self.label(name)
        left = self.x
        self.button("◀", lambda: step(-1), name=f"previous {name}")
        well = Rect(self.x - 3, self.y, letters * font.WIDTH + 10, BUTTON)
        self.canvas.fill(well, theme.WELL)
        self.canvas.text(well.x + 5, well.y + 3, text.center(letters), width=well.width - 10)
        self.x = well.right
        self.button("▶", lambda: step(1), name=f"next {name}")
        self.canvas.add(Control(Rect(left, self.y, self.x - left, BUTTON), wheel=step))
        self.gap()


class Scroller:
    """The place in a long list. Only the rows in view are ever made."""

    def __init__(self) -> None:
        self.top = 0
        self.room = 1
        self._wanted: int | None = None

    def reveal(self, row: int) -> None:
        self._wanted = row

    def scroll(self, rows: int) -> None:
        self.top += rows

    def rows(self, canvas: UiCanvas, rect: Rect, count: int, height: int = ROW) -> Iterator[tuple[int, Rect]]:
        """Each row in view and its place, with a scroll bar if there are more."""
        room = self.room = max(rect.height // height, 1)
        if self._wanted is not None and not self.top <= self._wanted < self.top + room:
            self.top = self._wanted - room // 2
        self.top = max(min(self.top, count - room), 0)
        self._wanted = None
        canvas.add(Control(rect, wheel=lambda turn: self.scroll(-turn * min(_WHEEL_ROWS, room))))
        if count > room:
            track = Rect(rect.right - SCROLL_BAR + 2, rect.y, SCROLL_BAR - 2, room * height)
            thumb = max(track.height * room // count, 16)
            travel = max(track.height - thumb, 1)

            def drag(_: int, y: int) -> None:
                self.top = round((y - thumb / 2) * (count - room) / travel)

            pointed = canvas.add(Control(track, point=drag))
            canvas.fill(track, theme.WELL)
            place = Rect(track.x, track.y + travel * self.top // (count - room), track.width, thumb)
            canvas.fill(place, theme.QUIET if pointed else theme.HOVER)
        width = rect.width - SCROLL_BAR if count > room else rect.width
        for place_in_view, row in enumerate(range(self.top, min(self.top + room, count))):
            yield row, Rect(rect.x, rect.y + place_in_view * height, width, height)


def table_head(canvas: UiCanvas, rect: Rect, titles: dict[str, int]) -> Rect:
    """Draw each title at its x, above a rule. Returns the space for the rows."""
    for title, x in titles.items():
        canvas.text(x, rect.y, title, theme.QUIET)
    canvas.fill((rect.x, rect.y + ROW, rect.width, 1), theme.RULE)
    return below(rect, rect.y + ROW + 3)


def list_row(canvas: UiCanvas, rect: Rect, chosen: bool, choose: Action, *, drags: bool = True) -> None:
    """The background of a row that can be picked. The keyboard moves the choice, so it takes no focus."""
    pointed = canvas.add(Control(rect, point=lambda x, y: choose(), drags=drags))
    if chosen or pointed:
        canvas.fill(rect, theme.CHOSEN if chosen else theme.RAISED)


class Facts:
    """A column of headings, labelled values and paragraphs. What does not fit is left out."""

    def __init__(self, canvas: UiCanvas, rect: Rect, label_letters: int = 9) -> None:
        self.canvas = canvas
        self.rect = rect
        self.y = rect.y
        self._value_x = rect.x + label_letters * font.WIDTH

    @property
    def rest(self) -> Rect:
        return Rect(self.rect.x, self.y, self.rect.width, self.rect.bottom - self.y)

    @property
    def full(self) -> bool:
        return self.y + ROW > self.rect.bottom

    def gap(self, height: int = 8) -> None:
        self.y += height

    def heading(self, text: str, color: Color = theme.TEXT) -> None:
        if not self.full:
            end = self.canvas.text(self.rect.x, self.y, text, color, width=self.rect.width) + 6
            self.canvas.fill((end, self.y + 7, max(self.rect.right - end, 0), 1), theme.RULE)
            self.y += HEADING

    def _labelled(self, label: str) -> Rect:
        self.canvas.text(self.rect.x, self.y, label, theme.QUIET, width=self._value_x - self.rect.x)
        return Rect(self._value_x, self.y, self.rect.right - self._value_x, self.rect.bottom - self.y)

    def fact(self, label: str, value: object, color: Color = theme.TEXT) -> None:
        if not self.full:
            self.y = max(self.canvas.paragraph(self._labelled(label), str(value), color), self.y + ROW)

    def link(self, label: str, text: str, action: Action) -> None:
        if not self.full:
            rect = self._labelled(label)
            link(self.canvas, rect.x, rect.y, text, action, rect.width, f"{label} {text}")
            self.y += ROW

    def field(self, label: str, text: str, commit: Callable[[str], object], letters: int = 0) -> None:
        if not self.full:
            rect = self._labelled(label)
            width = letters * font.WIDTH + 8 if letters else rect.width
            field(self.canvas, Rect(rect.x, rect.y - 1, width, ROW), label, text, commit)
            self.y += ROW + 2

    def note(self, text: str, color: Color = theme.QUIET) -> None:
        self.y = self.canvas.paragraph(self.rest, text, color)

    def row(self, label: str = "") -> Rect | None:
        """Take a line for the caller to draw in, after a label if one is given. None if no room is left."""
        if self.full:
            return None
        rect = self._labelled(label) if label else self.rest
        self.y += ROW
        return Rect(rect.topleft, (rect.width, ROW))


def legend(canvas: UiCanvas, x: int, y: int, keys: dict[str, Color]) -> None:
    """A legend on one line."""
    for text, color in keys.items():
        canvas.fill((x, y + 2, 10, 10), color)
        x = canvas.text(x + 14, y, text, theme.QUIET) + 10
