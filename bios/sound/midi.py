"""Read a MIDI file into timed notes. This is the only use of mido."""

import io
import re
from collections import defaultdict
from dataclasses import dataclass, field
from operator import attrgetter
from pathlib import Path
from typing import Any, NamedTuple

from bios.files.limits import damaged
from bios.files.reading import AssetError
from bios.sound.midi_chunks import plain_midi

MAX_MIDI_BYTES = 2**19
MAX_MIDI_SECONDS = 3600
DRUM_CHANNEL = 9

_DEFAULT_BEAT_MICROSECONDS = 500_000
# Controller numbers. RPG Maker and others mark the start of the loop with controller 111.
_MODULATION, _DATA_ENTRY, _VOLUME, _PAN, _EXPRESSION, _PEDAL = 1, 6, 7, 10, 11, 64
_OTHER_PARAMETER, _PARAMETER_LOW, _PARAMETER_HIGH, _LOOP_START = 99, 100, 101, 111
_ALL_SOUND_OFF, _RESET, _ALL_NOTES_OFF = 120, 121, 123
_RESET_VALUES = {_MODULATION: 0, _EXPRESSION: 127, _PEDAL: 0, _PARAMETER_LOW: 127, _PARAMETER_HIGH: 127}
# mido takes quadratic time over a number that never ends.
_ENDLESS_NUMBER = re.compile(rb"(?<![\x80-\xff])[\x80-\xff]{4096}")


class Expression(NamedTuple):
    """What a channel's controllers do to its notes from `start` on."""

    start: float
    bend: float
    """Semitones."""
    gain: float


@dataclass(eq=False)
class MidiNote:
    """Times are seconds. The key comes up at `stop`, and the pedal holds the note until `release`."""

    track: int
    channel: int
    key: int
    velocity: int
    program: int | None
    pan: int
    has_vibrato: bool
    start: float
    stop: float = 0
    release: float = 0


@dataclass
class MidiSong:
    notes: list[MidiNote] = field(default_factory=list)
    expressions: dict[int, list[Expression]] = field(default_factory=dict)
    """Each channel's changes, in order, beginning with one at time 0."""
    track_names: dict[int, str] = field(default_factory=dict)
    seconds: float = 0
    loop_start: float = 0
    loop_end: float | None = None
    has_aftertouch: bool = False


class _Event(NamedTuple):
    tick: int
    track: int
    message: Any


class _Channel:
    """Follows one MIDI channel's messages."""

    def __init__(self, song: MidiSong, number: int) -> None:
        self._song = song
        self._number = number
        self._program: int | None = None
        self._controls = {_VOLUME: 100, _PAN: 64} | _RESET_VALUES
        self._bend = 0.0
        self._bend_range = 2
        self._held: dict[int, list[MidiNote]] = defaultdict(list)
        self._pedalled: list[MidiNote] = []
        song.expressions[number] = [Expression(0, 0, 1)]

    def follow(self, message: Any, track: int, now: float) -> None:
        if message.type == "note_on" and message.velocity:
            self._press(message, track, now)
        elif message.type in ("note_on", "note_off"):
            # A sequencer may strike a key again just before it lets go of the last note on that key.
            if held := self._held[message.note]:
                self._lift(held.pop(0), now)
        elif message.type == "program_change":
            self._program = message.program
        elif message.type == "pitchwheel":
            self._bend = message.pitch / 8192
            self._express(now)
        elif message.type == "control_change":
            self._control(message.control, message.value, now)
        elif message.type in ("aftertouch", "polytouch"):
            self._song.has_aftertouch = True

    def silence(self, now: float) -> None:
        for held in self._held.values():
            for note in held:
                self._lift(note, now)
        self._held.clear()
        self._lift_pedal(now)

    def _press(self, message: Any, track: int, now: float) -> None:
        note = MidiNote(
            track,
            self._number,
            message.note,
            message.velocity,
            self._program,
            pan=self._controls[_PAN],
            has_vibrato=self._controls[_MODULATION] >= 32,
            start=now,
        )
        self._song.notes.append(note)
        self._held[message.note].append(note)

    def _lift(self, note: MidiNote, now: float) -> None:
        note.stop = note.release = now
        if self._controls[_PEDAL] >= 64:
            self._pedalled.append(note)

    def _lift_pedal(self, now: float) -> None:
        for note in self._pedalled:
            note.release = now
        self._pedalled.clear()

    def _control(self, control: int, value: int, now: float) -> None:
        controls = self._controls
        controls[control] = value
        if control == _LOOP_START:
            self._song.loop_start = now
        elif control in (_ALL_SOUND_OFF, _ALL_NOTES_OFF):
            self.silence(now)
        elif control == _RESET:
            controls.update(_RESET_VALUES)
            self._bend = 0
        elif control == _OTHER_PARAMETER:
            controls[_PARAMETER_HIGH] = 127
        elif control == _DATA_ENTRY and controls[_PARAMETER_LOW] == controls[_PARAMETER_HIGH] == 0:
            self._bend_range = value
        if controls[_PEDAL] < 64:
            self._lift_pedal(now)
        if control in (_VOLUME, _EXPRESSION, _RESET):
            self._express(now)

    def _express(self, now: float) -> None:
        gain = self._controls[_VOLUME] / 100 * self._controls[_EXPRESSION] / 127
        self._song.expressions[self._number].append(Expression(now, self._bend * self._bend_range, gain))


def read_midi(data: bytes, file: Path) -> MidiSong:
    midi = _parse(data, file)
    song = MidiSong()
    channels = [_Channel(song, number) for number in range(16)]
    tick_seconds = _tick_seconds(midi.ticks_per_beat, _DEFAULT_BEAT_MICROSECONDS)
    tempo_tick = 0
    tempo_start = 0.0
    for tick, track, message in _events_in_order(midi.tracks):
        song.seconds = now = tempo_start + min(tick - tempo_tick, 2**62) * tick_seconds
        if now > MAX_MIDI_SECONDS:
            raise AssetError(file, f"it lasts longer than the limit of {MAX_MIDI_SECONDS:,} s", "shorten it")
        if message.type == "set_tempo":
            tick_seconds = _tick_seconds(midi.ticks_per_beat, message.tempo)
            tempo_tick = tick
            tempo_start = now
        elif message.type == "track_name":
            song.track_names.setdefault(track, message.name.strip("\0 "))
        elif message.type in ("marker", "cue_marker"):
            mark = re.sub("[^a-z]", "", message.text.lower())
            if mark == "loopstart":
                song.loop_start = now
            elif mark == "loopend":
                song.loop_end = now
        elif not message.is_meta and hasattr(message, "channel"):
            channels[message.channel].follow(message, track, now)
    for channel in channels:
        channel.silence(song.seconds)
    if not song.notes or not song.seconds:
        raise AssetError(file, "this MIDI file has no notes", "export it again, with its tracks unmuted")
    return song


def _parse(data: bytes, file: Path) -> Any:
    import mido

    data = plain_midi(data)
    if _ENDLESS_NUMBER.search(data):
        raise damaged(file, "this MIDI file has a number that never ends")
    try:
        midi = mido.MidiFile(file=io.BytesIO(data), clip=True)
    except (EOFError, OSError, ValueError, LookupError, mido.KeySignatureError) as error:
        raise damaged(file, f"this MIDI file cannot be read ({str(error) or 'it ends too soon'})") from None
    if midi.type == 2 and len(midi.tracks) > 1:
        raise AssetError(file, "it is a MIDI file of type 2, with separate songs", "export it as type 0 or 1")
    if not (midi.ticks_per_beat if midi.ticks_per_beat >= 0 else midi.ticks_per_beat & 0xFF):
        raise damaged(file, "this MIDI file has no unit of time")
    return midi


def _tick_seconds(division: int, beat_microseconds: int) -> float:
    if division > 0:
        return beat_microseconds / 1e6 / division
    # Film time has no tempo. The high byte is minus the frame rate, and the low one is ticks in a frame.
    frame_rate = -(division >> 8)
    return 1 / ((29.97 if frame_rate == 29 else frame_rate) * (division & 0xFF))


def _events_in_order(tracks: Any) -> list[_Event]:
    events = []
    for number, track in enumerate(tracks):
        tick = 0
        for message in track:
            tick += message.time
            events.append(_Event(tick, number, message))
    return sorted(events, key=attrgetter("tick"))
