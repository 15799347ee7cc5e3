"""A box that types text out page by page."""

from __future__ import annotations

from collections.abc import Callable, Generator, Iterable, Iterator
from copy import copy
from dataclasses import dataclass
from typing import Unpack

from bios.scene.layers import SpriteLayer
from bios.scene.panels import PanelArt, Widget
from bios.scene.sprite import Sprite
from bios.scene.text.font import Font
from bios.scene.text.text import Text, TextStyle
from bios.ui.menu import Menu
from bios.ui.style import PADDING, PANEL_STYLE, bare, changed, framed, symbol
from bios.ui.waiting import show_until
from vconsole.hardware.api import Button, Console

PORTRAIT_KEY = "<portrait>"

_BLINK_STEPS = 20
_ARROW = "▼"
_PORTRAIT_GAP = 3
_PORTRAIT_BOX_Z = 1000
"""A portrait is a sprite, which can be in front of the box only if the box has a depth."""


@dataclass(frozen=True, slots=True)
class _Page:
    text: str
    name: str | None
    portrait: Sprite | None

    @property
    def length(self) -> int:
        return len(self.text) - self.text.count("\n")


class Dialogue:
    """Write `yield from talk.tell(...)`, or call `update()` each frame and put `*view()` in the frame.

    `style` takes the fields of `Text`, and `art` frames the box as it does a `Box`. `on_type` is called in
    each frame that types, and `on_move` when the cursor of a question moves.
    """

    def __init__(
        self,
        console: Console,
        *messages: str,
        rows: int = 3,
        speed: float = 1.0,
        button: Button = Button.A,
        name: str | None = None,
        portrait: Sprite | None = None,
        x: float = 0,
        y: float | None = None,
        art: PanelArt | None = None,
        on_type: Callable[[], object] | None = None,
        on_move: Callable[[], object] | None = None,
        **style: Unpack[TextStyle],
    ) -> None:
        if rows < 1 or not speed > 0:
            raise ValueError(f"a Dialogue needs at least 1 row and a speed above 0, not {rows} and {speed}")
        self.name = name
        self.portrait = portrait
        """With `name`, who speaks the messages that are not given a speaker of their own."""
        self._console = console
        self._rows = rows
        self._speed = speed
        self._button = button
        self._art = art
        self._on_type = on_type
        self._on_move = on_move
        self._style = PANEL_STYLE | TextStyle(padding=PADDING) | style
        box = Text("", x, **self._style)
        box.width = box.width or int(console.profile.width - 2 * x)
        box.height = box.height or changed(box, text="\n" * (rows - 1)).bounds().height
        box.y = console.profile.height - box.height if y is None else y
        self._box = box
        self._padding = box.padding or 0
        self._inner_width = box.width - 2 * self._padding
        self._pages: list[_Page] = []
        self._age = 0
        self._typed = 0.0
        self._is_overlay = False
        self.say(*messages)

    @property
    def done(self) -> bool:
        """Whether every page has been read."""
        return not self._pages

    @property
    def typing(self) -> bool:
        """Whether letters are still appearing."""
        return not self.done and self._typed < self._pages[0].length

    def say(self, *messages: str, name: str | None = None, portrait: Sprite | None = None) -> None:
        """Queue messages. Each starts a new page, and takes as many as it needs."""
        if name is None and portrait is None:
            name = self.name
            portrait = self.portrait
        if not isinstance(portrait, Sprite | None):
            raise TypeError(f"a portrait is a Sprite, such as faces.sprite('face', 2), not {portrait!r}")
        # An extra column keeps the arrow clear of the words.
        room = (self._inner_width - _indent(portrait)) // self._box.scale - Font.builtin().line_width(_ARROW)
        for message in messages:
            if not isinstance(message, str):
                raise TypeError(
                    f"a message must be a string, not {type(message).__name__}; use say(*messages)"
                )
            lines = (self._box.font or Font.builtin()).wrap(message.strip("\r\n"), room)
            for first in range(0, len(lines), self._rows):
                self._pages.append(_Page("\n".join(lines[first : first + self._rows]), name, portrait))

    def update(self) -> None:
        """Type on. The button finishes the page, then turns it."""
        if self.done:
            return
        # The press that opened the box must not also skip its first page.
        pressed = self._age > 0 and bool(self._console.pad.pressed & self._button)
        self._age += 1
        if self.typing:
            length = self._pages[0].length
            self._typed = length if pressed else min(self._typed + self._speed, length)
            if self._on_type:
                self._on_type()
        elif pressed:
            self._turn_page()

    def view(self) -> list[Widget | SpriteLayer]:
        """The items for `Frame.layers`. There are none once it is done, or while `tell` or `ask` shows it."""
        return [] if self._is_overlay else self._page_items()

    def tell(self, *messages: str, name: str | None = None, portrait: Sprite | None = None) -> Iterator[None]:
        """Say messages and wait until they are read: `yield from talk.tell("Hello.")`."""
        self.say(*messages, name=name, portrait=portrait)
        yield from self._show_until(lambda: self.done)

    def ask(
        self,
        question: str,
        choices: Iterable[object],
        *,
        name: str | None = None,
        portrait: Sprite | None = None,
    ) -> Generator[None, None, int | None]:
        """Say a question and offer choices. `yield from` gives the index chosen, or None if B cancels."""
        menu = self._menu(choices)
        self.say(question, name=name, portrait=portrait)
        yield from self._show_until(lambda: len(self._pages) == 1 and not self.typing)
        choice = None

        def is_answered() -> bool:
            nonlocal choice
            choice = menu.update()
            return choice is not None or menu.cancelled

        items = self._page_items(with_arrow=False)
        self._turn_page()
        yield from show_until(self._console, lambda: [*items, *menu.view()], is_answered)
        return choice

    def _show_until(self, is_over: Callable[[], bool]) -> Iterator[None]:
        def advance() -> bool:
            self.update()
            return is_over()

        self._age = 0
        if advance():
            return
        self._is_overlay = True
        try:
            yield from show_until(self._console, self._page_items, advance)
        except GeneratorExit:
            # The cut scene was abandoned, so its words must not open the next one.
            while not self.done:
                self._turn_page()
            raise
        finally:
            self._is_overlay = False

    def _turn_page(self) -> None:
        del self._pages[0]
        self._age = 0
        self._typed = 0.0

    def _menu(self, choices: Iterable[object]) -> Menu:
        """A menu at the right end of the box: above it, or below it if it is at the top of the screen."""
        style = self._style.copy()
        style.update({"align": "right", "width": None, "height": None})
        box = self._box.bounds()
        space_above = box.y
        space_below = self._console.profile.height - box.y - box.height
        pitch = self._box.line_height or (self._box.font or Font.builtin()).line_height * self._box.scale
        rows = max((max(space_above, space_below) - 2 * self._padding) // pitch, 1)
        menu = Menu(
            self._console,
            choices,
            rows=rows,
            art=self._art,
            button=self._button,
            on_move=self._on_move,
            **style,
        )
        menu.x = box.x + box.width
        menu.y = box.y - menu.bounds().height if space_above >= space_below else box.y + box.height
        return menu

    def _page_items(self, with_arrow: bool = True) -> list[Widget | SpriteLayer]:
        if self.done:
            return []
        page = self._pages[0]
        box = changed(self._box, text=page.text, reveal=int(self._typed))
        items: list[Widget | SpriteLayer] = []
        if page.portrait is None:
            items += framed(box, self._art)
        else:
            box.z = _PORTRAIT_BOX_Z if box.z is None else box.z
            indent = _indent(page.portrait)
            words = bare(box, x=box.x + self._padding + indent, y=box.y + self._padding)
            words.width = self._inner_width - indent
            items += [*framed(changed(box, text=""), self._art), words, self._portrait(page.portrait, box.z)]
        if page.name:
            items += self._name_tab(page.name, box)
        if with_arrow and not self.typing and not self._age // _BLINK_STEPS % 2:
            inset = max(self._padding - 1, 0)
            x = box.x + (box.width or 0) - inset
            y = box.y + (box.height or 0) - inset - Font.builtin().height * box.scale
            items.append(symbol(_ARROW, box, x=x, y=y, align="right"))
        return items

    def _portrait(self, portrait: Sprite, box_z: float) -> SpriteLayer:
        face = copy(portrait)
        face.key = PORTRAIT_KEY
        face.origin = (0, 0)
        face.x = self._box.x + self._padding
        # One that is taller than the box stands on its floor and rises above it.
        spare = (self._box.height or 0) - face.size[1]
        face.y = self._box.y + min(spare // 2, spare)
        return SpriteLayer(PORTRAIT_KEY, [face], z=box_z + 0.25)

    def _name_tab(self, name: str, box: Text) -> list[Widget]:
        tab = changed(box, text=name, width=None, height=None, reveal=None, align="left")
        height = tab.bounds().height
        tab.y = box.y - height if box.y >= height else box.y + (box.height or 0)
        return framed(tab, self._art)


def _indent(portrait: Sprite | None) -> int:
    return portrait.size[0] + _PORTRAIT_GAP if portrait else 0
