"""Break a paragraph into lines, by the rules of the script that it is written in."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Callable, Iterator

ZERO_WIDTH_SPACE = "\u200b"

# These are the space, the ideographic space and the zero-width space. A line's break swallows them.
_SPACES = " \u3000" + ZERO_WIDTH_SPACE
# A word ends before spaces, or after a hyphen inside it.
_WORD = re.compile(f"[{_SPACES}]*(?:[^{_SPACES}]*?[^{_SPACES}-]-(?=[^{_SPACES}-])|[^{_SPACES}]+)")
_CYRILLIC = re.compile("[\u0400-\u052f]")
_DASHES = "\N{EN DASH}\N{EM DASH}"

# Japanese and Chinese keep punctuation, small kana and marks of repetition with the character before them.
# Full-width and half-width forms are looked up by their plain ones.
_NEVER_STARTS = frozenset(
    ",.:;!?%~-、。・·‥…‼⁇⁈⁉‰℃°ー〜゛゜々〻ゝゞヽヾ"
    "ぁぃぅぇぉっゃゅょゎゕゖァィゥェォッャュョヮヵヶㇰㇱㇲㇳㇴㇵㇶㇷㇸㇹㇺㇻㇼㇽㇾㇿ"
    "\N{HYPHEN}\N{HORIZONTAL BAR}\N{NO-BREAK SPACE}" + _DASHES
)
_CLOSING_CATEGORIES = ("Pe", "Pf", "Mn", "Mc", "Me")
_OPENING_CATEGORIES = ("Ps", "Pi", "Sc")


def fill_lines(paragraph: str, room: int, advance: Callable[[str], int]) -> list[str]:
    """Put as much on each line as `room` allows. `advance` gives the room that some text takes."""
    lines = [""]
    used = 0
    for piece in _unbreakable_pieces(paragraph.rstrip(_SPACES)):
        piece = piece.replace(ZERO_WIDTH_SPACE, "")
        if used + advance(piece) > room:
            piece = piece.lstrip(_SPACES)
            if lines[-1]:
                lines.append("")
                used = 0
        for character in piece:
            step = advance(character)
            if used + step > room and lines[-1]:
                # The piece is wider than a line. Its last letter can still keep a full stop company.
                carried = lines[-1][-1] if _is_wide(character) and _never_starts(character) else ""
                if carried == lines[-1] or advance(carried) + step > room:
                    carried = ""
                lines[-1] = lines[-1].removesuffix(carried)
                lines.append(carried)
                used = advance(carried)
            lines[-1] += character
            used += step
    return lines


def _unbreakable_pieces(paragraph: str) -> list[str]:
    """The runs between the places where a line may break, each with the spaces before it."""
    words: list[str] = _WORD.findall(paragraph)
    if paragraph.isascii():
        return words
    pieces: list[str] = []
    for word in words:
        first, *others = _split_ideographs(word)
        if pieces and _clings_across_space(pieces[-1], first.lstrip(_SPACES)):
            pieces[-1] += first
        else:
            pieces.append(first)
        pieces += others
    return pieces


def _split_ideographs(word: str) -> Iterator[str]:
    """Chinese and Japanese have no spaces, and break beside nearly any character."""
    start = 0
    for place in range(len(word) - len(word.lstrip(_SPACES)) + 1, len(word)):
        before = word[place - 1]
        after = word[place]
        if (_is_wide(before) or _is_wide(after)) and not _never_ends(before) and not _never_starts(after):
            yield word[start:place]
            start = place
    yield word[start:]


def _clings_across_space(before: str, after: str) -> bool:
    if after in _DASHES:
        # In Russian and its neighbours, a dash at the start of a line would mark speech.
        return bool(_CYRILLIC.search(before[-8:]))
    opens = _is_wide(before[-1]) and _never_ends(before[-1])
    return opens or (_is_wide(after[0]) and _never_starts(after[0]))


def _is_wide(character: str) -> bool:
    """Whether it is Chinese or Japanese. Korean is as wide, but has spaces to break at."""
    is_east_asian = unicodedata.east_asian_width(character) in ("W", "F", "H")
    return is_east_asian and "HANGUL" not in unicodedata.name(character, "")


def _never_starts(character: str) -> bool:
    plain = unicodedata.normalize("NFKC", character)[0]
    is_listed = character in _NEVER_STARTS or plain in _NEVER_STARTS
    return is_listed or unicodedata.category(plain) in _CLOSING_CATEGORIES


def _never_ends(character: str) -> bool:
    return character == "\N{NO-BREAK SPACE}" or unicodedata.category(character) in _OPENING_CATEGORIES
