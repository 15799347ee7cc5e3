"""MML text to a list of commands for each channel, with loops written out."""

import dataclasses
import re
from collections.abc import Mapping
from typing import Any, NamedTuple

from bios.sound.instruments import BUILT_IN, Instrument
from bios.sound.scanner import Scanner

CHANNELS = ("pulse1", "pulse2", "wave", "noise")
MAX_TEXT = 2**18
MAX_COMMANDS = 100_000
MAX_NESTING = 16

_SEMITONES = {"c": 0, "d": 2, "e": 4, "f": 5, "g": 7, "a": 9, "b": 11}
_ACCIDENTALS = {"+": 1, "#": 1, "♯": 1, "-": -1, "♭": -1}
_SETTINGS = {
    "o": ("octave", 0, 8),
    "t": ("tempo", 20, 999),
    "v": ("volume", 0, 15),
    "q": ("gate", 1, 8),
    "k": ("transposition", -48, 48),
    "p": ("pan", -1, 1),
}
_LABEL = re.compile(r"(\w{1,32})[ \t]*:")
_INSTRUMENT = re.compile(r"([0-9]+|[^\W\d]\w*)([ \t]*=)?")
_FIELD = re.compile(r"[ \t,]*(\w+)[ \t]*=[ \t]*([-+.\w]+(?:[ \t]*,[ \t]*[-+.0-9]+)*)")
_LINE_END = re.compile(r"[^\S\n]*(?=$|\n|;|//|#)")
_SIGNS = re.compile(r"[-+#♯♭]*")
_DOTS = re.compile(r"\.{0,4}")


class Command(NamedTuple):
    """`letter` is in lower case, and is "n" for any note. `at` is the command's offset in the text."""

    letter: str
    at: int
    number: int = 0
    length: int = 0  # 0 stands for the default length.
    dots: int = 0
    instrument: Instrument | None = None


@dataclasses.dataclass
class _Loop:
    """An open `[`. `at` is its offset in the text; `first` and `exit` count the part's commands."""

    at: int
    first: int
    exit: int | None = None


class MMLParser:
    def __init__(self, scanner: Scanner, instruments: Mapping[str, Instrument], default_channel: str) -> None:
        self._scanner = scanner
        for name, instrument in instruments.items():
            if not isinstance(instrument, Instrument):
                raise TypeError(f"instruments[{name!r}] must be a bios.Instrument, not {instrument!r}")
        self._instruments = BUILT_IN | {str(name).lower(): value for name, value in instruments.items()}
        self._parts: dict[str, list[Command]] = {channel: [] for channel in CHANNELS}
        self._part = self._parts[default_channel]
        self._loops: list[_Loop] = []

    def parse(self) -> dict[str, list[Command]]:
        scanner = self._scanner
        if len(scanner.text) > MAX_TEXT:
            raise scanner.error(0, f"the text is over {MAX_TEXT:,} characters long", "split it up")
        while scanner.has_more():
            at = scanner.at
            if label := scanner.take(_LABEL):
                self._begin_part(label[1], at)
            else:
                scanner.at += 1
                self._command(scanner.text[at].lower(), at)
                self._check_size(0, at)
        self._check_loops_closed()
        return self._parts

    def _begin_part(self, label: str, at: int) -> None:
        if label.lower() not in CHANNELS:
            remedy = "name one of pulse1, pulse2, wave or noise (inside a loop, the exit is '|')"
            raise self._scanner.error(at, f"there is no channel {label!r}", remedy)
        if self._parts[label.lower()] is not self._part:
            self._check_loops_closed()
            self._part = self._parts[label.lower()]

    def _command(self, letter: str, at: int) -> None:
        scanner = self._scanner
        if letter in _SEMITONES:
            signs = scanner.take(_SIGNS)
            semitone = _SEMITONES[letter] + sum(_ACCIDENTALS[sign] for sign in (signs[0] if signs else ""))
            self._part.append(Command("n", at, semitone, *self._length(0)))
        elif letter in ("r", "^", "l"):
            self._part.append(Command(letter, at, 0, *self._length(None if letter == "l" else 0)))
        elif letter in _SETTINGS:
            self._part.append(Command(letter, at, scanner.number(*_SETTINGS[letter])))
        elif letter in ("<", ">", "&", "$"):
            self._part.append(Command(letter, at))
        elif letter == "@":
            self._instrument(at)
        elif letter == "[":
            if len(self._loops) == MAX_NESTING:
                raise scanner.error(at, f"loops are nested over {MAX_NESTING} deep", "flatten some")
            self._loops.append(_Loop(at, len(self._part)))
        elif letter == "]":
            self._close_loop(at)
        elif letter == "|":
            self._mark_exit(at)
        else:
            remedy = "write a note (a to g), one of r o l t v q k p @ < > & ^ [ | ] $, or a comment after ';'"
            raise scanner.error(at, f"{scanner.text[at]!r} is not a command", remedy)

    def _length(self, default: int | None) -> tuple[int, int]:
        length = self._scanner.number("length", 1, 192, default)
        dots = self._scanner.take(_DOTS)
        return length, len(dots[0]) if dots else 0

    def _mark_exit(self, at: int) -> None:
        if not self._loops:
            return  # Outside a loop it is a bar line.
        if self._loops[-1].exit is not None:
            remedy = "keep one: inside a loop, '|' is where the last pass ends, not a bar line"
            raise self._scanner.error(at, "this loop has a second '|'", remedy)
        self._loops[-1].exit = len(self._part)

    def _close_loop(self, at: int) -> None:
        if not self._loops:
            raise self._scanner.error(at, "this ']' closes no loop", "open one with '[', or remove it")
        passes = self._scanner.number("number of passes", 1, 999, default=2)
        loop = self._loops.pop()
        body = self._part[loop.first :]
        last = self._part[loop.first : loop.exit]
        self._check_size(len(body) * (passes - 2) + len(last), at)
        self._part[loop.first :] = body * (passes - 1) + last

    def _check_size(self, added: int, at: int) -> None:
        if sum(map(len, self._parts.values())) + added > MAX_COMMANDS:
            cause = f"with its loops written out, the piece has over {MAX_COMMANDS:,} commands"
            raise self._scanner.error(at, cause, "repeat less: music loops by itself")

    def _check_loops_closed(self) -> None:
        if self._loops:
            raise self._scanner.error(self._loops[-1].at, "this loop is never closed", "end it with ']'")

    def _instrument(self, at: int) -> None:
        match = self._scanner.take(_INSTRUMENT)
        name = match[1].lower() if match else ""
        if match and match[2]:
            self._instruments[name] = self._definition()
        elif name in self._instruments:
            self._part.append(Command("@", at, instrument=self._instruments[name]))
        else:
            known = " ".join(f"@{known}" for known in self._instruments)
            remedy = f"define it first, as in '@soft = duty=25 fade=3', or use one of {known}"
            raise self._scanner.error(at, f"there is no instrument '@{name[:32]}'", remedy)

    def _definition(self) -> Instrument:
        scanner = self._scanner
        instrument = Instrument()
        names = [field.name for field in dataclasses.fields(Instrument)]
        while not scanner.take(_LINE_END):
            match = scanner.take(_FIELD)
            if match is None or match[1].lower() not in names:
                remedy = f"write name=value to the end of the line, with names from {', '.join(names)}"
                at = match.start(1) if match else len(scanner.text) - len(scanner.text[scanner.at :].lstrip())
                raise scanner.error(at, "this is not a setting of an instrument", remedy)
            name = match[1].lower()
            try:
                instrument = dataclasses.replace(instrument, **{name: _value(name, match[2].lower())})
            except ValueError as error:
                raise scanner.error(match.start(2), str(error), "change the value") from None
        return instrument


def _value(name: str, text: str) -> Any:
    try:
        numbers = [float(item) for item in text.split(",")]
    except ValueError:
        if name == "arpeggio":
            raise ValueError("arpeggio must be numbers with commas between, as in 0,4,7") from None
        return {"true": True, "false": False}.get(text, text)
    values = [int(number) if number.is_integer() else number for number in numbers]
    return values if name in ("wave", "arpeggio") or len(values) > 1 else values[0]
