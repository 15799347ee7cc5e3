"""Sheet and palette animations, and their binary and text forms."""

from __future__ import annotations

import codecs
import re
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Self

from bios.files import reading as files
from bios.geometry.primitives import Vec2
from bios.motion import checks
from bios.motion.animation import Animation, Pivots
from bios.motion.checks import Number, Point
from bios.motion.clips import Rect, frames_of_rects
from bios.motion.timing import LOOP, ONCE, PlaybackMode

LOOP_FLAG = 0x80
MUST_FINISH_FLAG = 0x40
MAX_FILE_BYTES = 2**18

_BYTE = re.compile(r"0*([0-9]{1,3})")
_CONTROL = re.compile(rb"[\x00-\x08\x0e-\x1f]")
_MARKS = (codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE, codecs.BOM_UTF32_BE)


def _byte(value: object, name: str) -> int:
    number = checks.whole(value, name)
    if not 0 <= number <= 255:
        raise ValueError(f"{name} is {number}, which is outside 0..255")
    return number


def _parse_byte(word: str, name: str) -> int:
    match = _BYTE.fullmatch(word)
    if match is None:
        shown = word if len(word) <= 20 else word[:20] + "..."
        raise ValueError(f"{name} is {shown!r}, which is not a whole number in 0..255")
    return _byte(int(match[1]), name)


def _parse_piece(piece: str, names: Sequence[str], where: str) -> list[int]:
    words = piece.split()
    if len(words) != len(names):
        raise ValueError(f"{where} needs {len(names)} numbers ({', '.join(names)}), but has {len(words)}")
    return [_parse_byte(word, f"the {name} of {where}") for word, name in zip(words, names, strict=True)]


def _check_bytes(data: object) -> bytes:
    if not isinstance(data, bytes | bytearray | memoryview):
        raise TypeError(f"data must be bytes, not {checks.describe(data)}; for text, use from_text")
    return bytes(data)


def _check_text(text: object) -> str:
    if not isinstance(text, str):
        raise TypeError(f"text must be a str, not {checks.describe(text)}; for bytes, use from_bytes")
    return text.removeprefix("\ufeff")


class AnimationFile(ABC):
    _TEXT_FORM: str
    _BINARY_FORM: str

    @classmethod
    @abstractmethod
    def from_bytes(cls, data: bytes) -> Self: ...

    @classmethod
    @abstractmethod
    def from_text(cls, text: str) -> Self: ...

    @staticmethod
    @abstractmethod
    def _looks_binary(data: bytes) -> bool: ...

    @classmethod
    def load(cls, path: files.PathLike) -> Self:
        """Read a file beside the cartridge: `.txt` as text, `.bin` as binary, any other by its content."""
        file = files.resolve(path)
        data = files.read_bytes(file, MAX_FILE_BYTES)
        suffix = file.suffix.lower()
        binary = suffix == ".bin" or (
            suffix != ".txt" and not data.startswith(_MARKS) and cls._looks_binary(data)
        )
        text = "" if binary else files.decode_text(data, file)
        try:
            return cls.from_bytes(data) if binary else cls.from_text(text)
        except ValueError as error:
            if binary:
                remedy = f"the binary form is {cls._BINARY_FORM}; if this is text, end its name with .txt"
            else:
                remedy = f"write it like `{cls._TEXT_FORM}`; if this is binary, end its name with .bin"
            raise files.AssetError(file, str(error), remedy) from None


@dataclass(frozen=True)
class SheetAnimation(AnimationFile):
    """Rectangles of a sprite sheet, shown at `frame_rate` a second. Rate 0 leaves it to the game."""

    frame_rate: int
    rects: Sequence[Rect]
    loop: bool = False
    must_finish: bool = False
    pivots: Mapping[str, tuple[Vec2, ...]] = field(default=Pivots({}), repr=False)

    _TEXT_FORM = "12 128 |0 0 16 16| |16 0 16 16|"
    _BINARY_FORM = "a rate byte, a flag byte, and x, y, w, h bytes for each frame"

    def __post_init__(self) -> None:
        checks.store(self, frame_rate=_byte(self.frame_rate, "the frame rate"))
        rects = []
        for number, rect in enumerate(checks.items(self.rects, "rects"), 1):
            sides = zip(
                "xywh", checks.fixed(rect, 4, f"frame {number}", "an (x, y, w, h) tuple"), strict=True
            )
            rects.append(tuple(_byte(value, f"the {name} of frame {number}") for name, value in sides))
        if not rects:
            raise ValueError("the animation has no frames, and needs at least one")
        checks.store(self, rects=tuple(rects), loop=bool(self.loop), must_finish=bool(self.must_finish))
        checks.store(self, pivots=Pivots(self.pivots))

    def with_pivots(self, pivots: Mapping[str, Sequence[Point]]) -> Self:
        """This animation with named points, as an `Animation` has them. The file formats do not hold them."""
        return replace(self, pivots=Pivots(pivots))

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        """Read the binary form: a rate byte, a flag byte, and x, y, w, h bytes for each frame."""
        data = _check_bytes(data)
        if len(data) < 2:
            raise ValueError(f"the data ends at byte {len(data)}, before the rate and flags are complete")
        frames, spare = divmod(len(data) - 2, 4)
        if spare:
            raise ValueError(
                f"frame {frames + 1}, at byte {len(data) - spare}, has only {spare} of its 4 bytes"
            )
        return cls._from_numbers(data[0], data[1], (data[at : at + 4] for at in range(2, len(data), 4)))

    @classmethod
    def from_text(cls, text: str) -> Self:
        """Read the text form, such as `12 128 |0 0 16 16| |16 0 16 16|`."""
        text = _check_text(text)
        # People who give each frame a line of its own often leave the bars out.
        pieces = [piece for piece in (text.split("|") if "|" in text else text.splitlines()) if piece.strip()]
        rate, flags = _parse_piece(pieces[0] if pieces else "", ("rate", "flags"), "the header")
        rects = (_parse_piece(piece, "xywh", f"frame {number}") for number, piece in enumerate(pieces[1:], 1))
        return cls._from_numbers(rate, flags, rects)

    @classmethod
    def _from_numbers(cls, rate: int, flags: int, rects: Iterable[Sequence[int]]) -> Self:
        frames = [(x, y, w, h) for x, y, w, h in rects]
        return cls(rate, frames, bool(flags & LOOP_FLAG), bool(flags & MUST_FINISH_FLAG))

    @staticmethod
    def _looks_binary(data: bytes) -> bool:
        # No text has a flag byte for its second character, even where every other byte is printable.
        return data[1:2] in (b"\x00", b"\x40", b"\x80", b"\xc0") or bool(_CONTROL.search(data))

    def to_bytes(self) -> bytes:
        """The binary form."""
        return bytes([self.frame_rate, self._flags(), *(number for rect in self.rects for number in rect)])

    def to_text(self) -> str:
        """The text form."""
        frames = " ".join(f"|{x} {y} {w} {h}|" for x, y, w, h in self.rects)
        return f"{self.frame_rate} {self._flags()} {frames}"

    def _flags(self) -> int:
        return LOOP_FLAG * self.loop | MUST_FINISH_FLAG * self.must_finish

    @property
    def mode(self) -> PlaybackMode:
        """The `PlaybackMode` that `loop` stands for."""
        return LOOP if self.loop else ONCE

    def to_animation(
        self, atlas: Any, sheet_width: int, *, palette: Any = None, frame_rate: Number | None = None
    ) -> Animation:
        """These frames for an AnimationPlayer or a path node."""
        rate = self.frame_rate if frame_rate is None else checks.amount(frame_rate, "frame_rate")
        if rate == 0:
            raise ValueError(
                "at a frame rate of 0 no frame would end: give frame_rate=, or use a SheetPlayer"
            )
        return Animation(frames_of_rects(self.rects, atlas, sheet_width, 1 / rate, palette), self.pivots)


@dataclass(frozen=True)
class PaletteAnimation(AnimationFile):
    """Palette numbers to cycle through at `frame_rate` a second. Number 0 is the sprite's own palette."""

    frame_rate: int
    indices: Sequence[int]

    _TEXT_FORM = "8 0 1 2"
    _BINARY_FORM = "a rate byte, and a byte for each frame"

    def __post_init__(self) -> None:
        checks.store(self, frame_rate=_byte(self.frame_rate, "the frame rate"))
        listed = enumerate(checks.items(self.indices, "indices"), 1)
        checks.store(self, indices=tuple(_byte(index, f"frame {number}") for number, index in listed))
        if not self.indices:
            raise ValueError("the animation has no frames, and needs at least one")

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        """Read the binary form: a rate byte, and a byte for each frame."""
        data = _check_bytes(data)
        if not data:
            raise ValueError("the data ends at byte 0, before the frame rate")
        return cls(data[0], data[1:])

    @classmethod
    def from_text(cls, text: str) -> Self:
        """Read the text form, such as `8 0 1 2`."""
        words = _check_text(text).split()
        if not words:
            raise ValueError("the text is blank, with no frame rate and no frames")
        rate = _parse_byte(words[0], "the frame rate")
        return cls(rate, [_parse_byte(word, f"frame {number}") for number, word in enumerate(words[1:], 1)])

    @staticmethod
    def _looks_binary(data: bytes) -> bool:
        return bool(_CONTROL.search(data))

    def to_bytes(self) -> bytes:
        """The binary form."""
        return bytes([self.frame_rate, *self.indices])

    def to_text(self) -> str:
        """The text form."""
        return " ".join(map(str, self.to_bytes()))
