"""A box that types text out page by page."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING, Any

from bios.scene.text.font import Font
from bios.scene.text.text import Text
from vconsole.hardware.api import Button

if TYPE_CHECKING:
    from vconsole.hardware.api import Console


_BLINK_STEPS = 20
# The arrow is always drawn in the system font, since a game's own may have nothing like it.
_ARROW = "▼"


class Dialogue:
    """Call `update()` each frame and put `*view()` in the frame. `style` takes the fields of `Text`."""

    def __init__(
        self,
        console: Console,
        *messages: str,
        rows: int = 3,
        speed: float = 1.0,
        button: Button = Button.A,
        **style: Any,
    ) -> None:
        if rows < 1 or not speed > 0:
            raise ValueError(f"a Dialogue needs at least 1 row and a speed above 0, not {rows} and {speed}")
        self._console = console
        self._rows = rows
        self._speed = speed
        self._button = button
        box = Text("", **{"background": "#182048", "border": "#ffffff", "padding": 5, **style})
        self._font = box.font or Font.builtin()
        box.width = box.width or int(console.profile.width - 2 * box.x)
        # An extra column keeps the arrow clear of the words.
        self._room = (box.width - 2 * (box.padding or 0)) // box.scale - Font.builtin().line_width(_ARROW)
        box.height = box.height or replace(box, text="\n" * (rows - 1)).bounds().height
        if "y" not in style:
            box.y = console.profile.height - box.height
        self._box = box
        self._pages: list[str] = []
        self._age = 0
        self._typed = 0.0
        self.say(*messages)

    @property
    def done(self) -> bool:
        """Whether every page has been read."""
        return not self._pages

    @property
    def typing(self) -> bool:
        """Whether letters are still appearing."""
        return not self.done and self._typed < self._length()

    def say(self, *messages: str) -> None:
        """Queue messages. Each starts a new page, and takes as many as it needs."""
        for message in messages:
            if not isinstance(message, str):
                raise TypeError(
                    f"a message must be a string, not {type(message).__name__}; use say(*messages)"
                )
            lines = self._font.wrap(message.strip("\r\n"), self._room)
            self._pages += ["\n".join(lines[n : n + self._rows]) for n in range(0, len(lines), self._rows)]

    def update(self) -> None:
        """Type on. The button finishes the page, then turns it."""
        if self.done:
            return
        # The press that opened the box must not also skip its first page.
        pressed = self._age > 0 and bool(self._console.pad.pressed & self._button)
        self._age += 1
        if self.typing:
            self._typed = self._length() if pressed else min(self._typed + self._speed, self._length())
        elif pressed:
            del self._pages[0]
            self._age = 0
            self._typed = 0.0

    def view(self) -> list[Text]:
        """The items for `Frame.layers`; none once it is done."""
        if self.done:
            return []
        box = replace(self._box, text=self._pages[0], reveal=int(self._typed))
        if self.typing or self._age // _BLINK_STEPS % 2:
            return [box]
        inset = max((box.padding or 0) - 1, 0)
        x = box.x + (box.width or 0) - inset
        y = box.y + (box.height or 0) - inset - Font.builtin().height * box.scale
        color = box.color or self._font.colors[0]
        return [box, Text(_ARROW, x, y, color, align="right", scale=box.scale)]

    def _length(self) -> int:
        return len(self._pages[0]) - self._pages[0].count("\n")
