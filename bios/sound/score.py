"""Commands to timed notes: `Music` and `SoundEffect`."""

import math
from bisect import bisect_right
from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

from bios.sound.instruments import PLAIN, Instrument
from bios.sound.mml import CHANNELS, Command, MMLParser
from bios.sound.scanner import Scanner

# Positions count in parts of a whole note. Every length from 1 to 192, with dots and gates, divides this,
# so parts that should line up do so exactly.
_WHOLE = math.lcm(*range(1, 193)) * 16 * 16 * 8
_DEFAULT_TEMPO = 120
LOWEST_PITCHES = {"pulse1": 36, "pulse2": 36, "wave": 24, "noise": 0}
HIGHEST_PITCH = 119
_NAMES = ("c", "c+", "d", "d+", "e", "f", "f+", "g", "g+", "a", "a+", "b")


class Note(NamedTuple):
    """Times are seconds from the start of the piece."""

    start: float
    stop: float
    attack: float  # Its envelope begins here, which is before `start` in a slur.
    pitch: float  # This is a MIDI note number, so 69 is 440 Hz.
    volume: int
    pan: int
    instrument: Instrument


@dataclass
class _UntimedNote:
    """A note before the tempo is known. Times are positions."""

    start: int
    stop: int
    attack: int
    pitch: float
    volume: int
    pan: int
    instrument: Instrument
    gate: int


class _Timeline:
    """What the parts share: the tempo, and the point to which the piece loops."""

    def __init__(self) -> None:
        self.tempos: dict[int, int] = {}
        self.loop_point: int | None = None
        self._positions: list[int] = []
        self._tempo_starts: list[tuple[float, int]] = []

    def apply_tempos(self) -> None:
        for position, tempo in sorted(({0: _DEFAULT_TEMPO} | self.tempos).items()):
            self._tempo_starts.append((self.seconds(position) if position else 0.0, tempo))
            self._positions.append(position)

    def seconds(self, position: int) -> float:
        index = bisect_right(self._positions, position) - 1
        start, tempo = self._tempo_starts[index]
        return start + (position - self._positions[index]) * 240 / (_WHOLE * tempo)


class _Part:
    """Follows one channel's commands."""

    def __init__(self, channel: str, scanner: Scanner, timeline: _Timeline) -> None:
        self._channel = channel
        self._scanner = scanner
        self._timeline = timeline
        # These are named by their MML letters: octave, volume, gate, transposition and pan.
        self._settings = {"o": 4, "v": 12, "q": 8, "k": 0, "p": 0}
        self._instrument = PLAIN
        self._length = _WHOLE // 4
        self._tie: Command | None = None
        self._notes: list[_UntimedNote] = []
        self.position = 0

    def follow(self, commands: list[Command]) -> None:
        for command in commands:
            letter = command.letter
            if letter == "n":
                self._note(command)
            elif letter in ("r", "^"):
                self._wait(command)
            elif letter == "&":
                self._tie = command
            elif letter == "l":
                self._length = self._duration(command)
            elif letter in ("<", ">"):
                self._settings["o"] += 1 if letter == ">" else -1
            elif letter == "t":
                self._tempo(command)
            elif letter == "$":
                self._loop_point(command)
            elif command.instrument is not None:
                self._instrument = command.instrument
            else:
                self._settings[letter] = command.number
        if self._tie:
            raise self._scanner.error(self._tie.at, "no note follows this '&'", "add one, or remove the '&'")

    def notes(self) -> tuple[Note, ...]:
        seconds = self._timeline.seconds
        return tuple(
            Note(
                seconds(note.start),
                seconds(note.start + (note.stop - note.start) * note.gate // 8),
                seconds(note.attack),
                note.pitch,
                note.volume,
                note.pan,
                note.instrument,
            )
            for note in self._notes
        )

    def _duration(self, command: Command) -> int:
        plain = _WHOLE // command.length if command.length else self._length
        return 2 * plain - (plain >> command.dots)

    def _sounding(self) -> _UntimedNote | None:
        return self._notes[-1] if self._notes and self._notes[-1].stop == self.position else None

    def _wait(self, command: Command) -> None:
        if command.letter == "^" and not self.position:
            raise self._scanner.error(command.at, "'^' has nothing to lengthen", "put it after a note")
        held = self._sounding() if command.letter == "^" else None
        self._tie = None
        self.position += self._duration(command)
        if held:
            held.stop = self.position

    def _note(self, command: Command) -> None:
        settings = self._settings
        start = self.position
        pitch = self._pitch(command)
        tied = self._sounding() if self._tie else None
        self._tie = None
        self.position += self._duration(command)
        if tied and tied.pitch == pitch:
            tied.stop = self.position
            return
        if tied:
            tied.gate = 8
        attack = tied.attack if tied else start
        note = _UntimedNote(
            start,
            self.position,
            attack,
            pitch,
            volume=settings["v"],
            pan=settings["p"],
            instrument=self._instrument,
            gate=settings["q"],
        )
        self._notes.append(note)

    def _pitch(self, command: Command) -> float:
        if self._instrument.pitch is not None:
            return self._instrument.pitch
        pitch = 12 * (self._settings["o"] + 1) + command.number + self._settings["k"]
        lowest = LOWEST_PITCHES[self._channel]
        if not lowest <= pitch <= HIGHEST_PITCH:
            span = f"from {_spell(lowest)} to {_spell(HIGHEST_PITCH)}"
            cause = f"{self._channel} plays {span}, not {_spell(pitch)}"
            raise self._scanner.error(command.at, cause, "change the octave; '<' and '>' add up in a loop")
        return pitch

    def _tempo(self, command: Command) -> None:
        tempo = self._timeline.tempos.setdefault(self.position, command.number)
        if tempo != command.number:
            cause = f"the tempo is already set to {tempo} at this point"
            raise self._scanner.error(command.at, cause, "keep one 't': all parts share the tempo")

    def _loop_point(self, command: Command) -> None:
        if self._timeline.loop_point not in (None, self.position):
            cause = "an earlier '$' lies at another point of the piece"
            raise self._scanner.error(command.at, cause, "keep one '$': all parts loop together")
        self._timeline.loop_point = self.position


def _spell(pitch: int) -> str:
    return f"o{pitch // 12 - 1} {_NAMES[pitch % 12]}"


class Score:
    """Notes for up to four channels. It never changes, so consoles may share one."""

    _default_channel = "pulse1"

    def __init__(
        self, text: str, *, instruments: Mapping[str, Instrument] | None = None, name: str = "<MML>"
    ) -> None:
        if not isinstance(text, str):
            raise TypeError(f"text must be MML, not {type(text).__name__}: for a file, use sound.load_music")
        scanner = Scanner(text, name)
        timeline = _Timeline()
        if text.lower().endswith(".mml") and "\n" not in text and ";" not in text:
            remedy = "read it with sound.load_music(path) or sound.load_effect(path)"
            raise scanner.error(0, "this is the name of a file, not MML", remedy)
        commands = MMLParser(scanner, instruments or {}, self._default_channel).parse()
        parts = [_Part(channel, scanner, timeline) for channel in CHANNELS]
        for channel, part in zip(CHANNELS, parts, strict=True):
            part.follow(commands[channel])
        end = max(part.position for part in parts)
        if not end:
            raise scanner.error(0, "there are no notes", "write some, as in 't120 o4 c d e'")
        if timeline.loop_point == end:
            at = next(command.at for part in commands.values() for command in part if command.letter == "$")
            raise scanner.error(at, "nothing follows this '$'", "put it where the repeated part begins")
        timeline.apply_tempos()
        self.name = name
        self.seconds = timeline.seconds(end)
        self.loop_seconds = timeline.seconds(timeline.loop_point or 0)
        """Where a repeat begins: at `$`, or else at 0."""
        self.parts = tuple(part.notes() for part in parts)
        """Internal: each channel's notes, for `Sound`."""

    @property
    def loop_end_seconds(self) -> float:
        """Where a repeat ends: at the end of the piece, unless its file marks an earlier point."""
        return self.seconds

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.name!r}, {self.seconds:.2f} s>"


class Music(Score):
    """A piece in MML, for `Sound.play_music`. Text before any channel's label goes to pulse1.

    `Sound.load_music` also makes one from a MIDI file or a recording.
    """

    dropped: tuple[str, ...] = ()
    """For a MIDI file, a line about each thing that did not fit the chip."""


class SoundEffect(Score):
    """A short piece in MML, for `Sound.play`. Text before any channel's label goes to pulse2.

    It takes its channels from the music, and from any effect whose priority is no higher.
    """

    _default_channel = "pulse2"

    def __init__(
        self,
        text: str,
        *,
        priority: int = 0,
        instruments: Mapping[str, Instrument] | None = None,
        name: str = "<MML>",
    ) -> None:
        super().__init__(text, instruments=instruments, name=name)
        self.priority = priority
