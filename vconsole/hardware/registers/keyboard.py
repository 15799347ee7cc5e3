"""The keyboard, which delivers text and editing keys once a step."""

import unicodedata
from enum import StrEnum


class Key(StrEnum):
    """The editing keys. Each is a control character, so that it can stand among typed text."""

    # Recordings store these characters, so they never change.
    BACKSPACE = "\b"
    TAB = "\t"
    ENTER = "\n"
    DELETE = "\x7f"
    HOME = "\x01"
    END = "\x05"
    UP = "\x11"
    DOWN = "\x12"
    LEFT = "\x13"
    RIGHT = "\x14"


_KEYS = frozenset(Key)


def _is_text(character: str) -> bool:
    """Control characters and lone surrogates are not text."""
    return unicodedata.category(character) not in ("Cc", "Cs")


class Keyboard:
    """Typed text, in the player's own layout or input method. Nothing arrives until `start()`."""

    def __init__(self) -> None:
        self._typing = False
        self._latched = ""

    def latch(self, typed: str) -> None:
        """Take the characters and keys for a new step."""
        self._latched = typed

    def start(self) -> None:
        """Take typing. Until `stop()`, letters are text, and are neither pad buttons nor shortcuts."""
        self._typing = True

    def stop(self) -> None:
        """Give the keys back to the pads."""
        self._typing = False

    @property
    def typing(self) -> bool:
        """Whether typing has been started."""
        return self._typing

    @property
    def _typed(self) -> str:
        return self._latched if self._typing else ""

    @property
    def text(self) -> str:
        """The characters typed in this step, without the editing keys."""
        return "".join(filter(_is_text, self._typed))

    @property
    def keys(self) -> tuple[Key, ...]:
        """The editing keys pressed in this step, in order. A held key repeats."""
        return tuple(Key(character) for character in self._typed if character in _KEYS)

    def edit(self, line: str, limit: int | None = None) -> str:
        """`line` after this step's characters and backspaces, grown to at most `limit` characters."""
        for character in self._typed:
            if character == Key.BACKSPACE:
                line = line[:-1]
            elif _is_text(character) and (limit is None or len(line) < limit):
                line += character
        return line
