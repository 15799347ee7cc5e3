"""What `Menu` and `Dialogue` look like."""

from __future__ import annotations

from copy import copy
from typing import Any

from bios.scene.panels import BORDER_COLOR, PANEL_COLOR, Box, PanelArt, Widget
from bios.scene.text.font import Font
from bios.scene.text.text import Text, TextStyle

PANEL_STYLE: TextStyle = {"background": PANEL_COLOR, "border": BORDER_COLOR}
PADDING = 5


def changed(text: Text, /, **fields: Any) -> Text:
    """A copy with other fields, which the debugger still traces to the line that made the original."""
    other = copy(text)
    for name, value in fields.items():
        setattr(other, name, value)
    return other


def bare(text: Text, /, **fields: Any) -> Text:
    """A copy that has just the letters, and no box."""
    no_box = {"background": None, "border": None, "padding": 0, "width": None, "height": None}
    return changed(text, **(no_box | fields))


def symbol(character: str, like: Text, **fields: Any) -> Text:
    """An arrow to go with a text. It is in the system font, since a game's own may have nothing like it."""
    color = like.color or (like.font or Font.builtin()).colors[0]
    return bare(like, text=character, font=None, color=color, reveal=None, **fields)


def framed(text: Text, art: PanelArt | None) -> list[Widget]:
    """A text in its own box, or in one made of nine-slice art."""
    if art is None:
        return [text]
    return [Box(*text.bounds(), art=art, z=text.z), changed(text, background=None, border=None)]
