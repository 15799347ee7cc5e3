"""Fit a MIDI song onto the chip's four channels, and count what does not fit."""

from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import replace
from operator import attrgetter
from statistics import fmean
from typing import NamedTuple

from bios.sound.general_midi import drum_for, instrument_for
from bios.sound.instruments import Instrument
from bios.sound.midi import DRUM_CHANNEL, Expression, MidiNote, MidiSong
from bios.sound.mml import CHANNELS
from bios.sound.score import HIGHEST_PITCH, LOWEST_PITCHES, Music, Note

_START = attrgetter("start")
# Effects borrow pulse2 most often, so it is the last to be given anything.
_TUNED_CHANNELS = ("pulse1", "wave", "pulse2")
_CHORD_SECONDS = 0.02  # Notes that begin this close together are one chord.
_LEGATO_SECONDS = 0.1  # A note that overlaps the next by no more than this loses nothing by giving way.
_HIGHEST_BASS = 55  # This is the G below middle C.
_HARD_PAN = 48  # The chip has only left, right and both, so a lesser turn from the centre is both.


class _PartName(NamedTuple):
    track: int
    channel: int


class MidiMusic(Music):
    """Music from a MIDI file. `instruments` replaces the timbre of the channels that it names."""

    def __init__(self, song: MidiSong, instruments: Mapping[str, Instrument], name: str) -> None:
        for channel, instrument in instruments.items():
            if channel not in CHANNELS or not isinstance(instrument, Instrument):
                raise ValueError(
                    f"for a MIDI file, instruments maps {', '.join(CHANNELS)} to a bios.Instrument, "
                    f"not {channel!r} to {instrument!r}"
                )
        arrangement = _Arrangement(song)
        self.name = name
        self.seconds = song.seconds
        self._loop_end = song.loop_end or song.seconds
        self.loop_seconds = song.loop_start if song.loop_start < self._loop_end else 0.0
        self.parts = tuple(
            tuple(arrangement.notes(channel, instruments.get(channel))) for channel in CHANNELS
        )
        self.dropped = tuple(arrangement.losses())

    @property
    def loop_end_seconds(self) -> float:
        return self._loop_end


class _Arrangement:
    """Each of the three main parts has a channel for its leading line. Other notes go where there is room."""

    def __init__(self, song: MidiSong) -> None:
        self._song = song
        self._lines: dict[str, list[MidiNote]] = {channel: [] for channel in CHANNELS}
        self._left_out: list[MidiNote] = []
        self._transposed = 0
        self._shortened = 0
        # A song that is mixed louder than the chip can play is turned down whole, which keeps its balance.
        self._loudest = max(
            127, *(note.velocity * self._expressions(note, note.start)[0].gain for note in song.notes)
        )
        parts: dict[_PartName, list[MidiNote]] = defaultdict(list)
        drums: list[MidiNote] = []
        for note in song.notes:
            is_drum = note.channel == DRUM_CHANNEL or self._named_channel(note.track) == "noise"
            (drums if is_drum else parts[_PartName(note.track, note.channel)]).append(note)
        self._place_drums(drums)
        homes = self._choose_homes(parts)
        spare = [note for name, notes in parts.items() if name not in homes.values() for note in notes]
        for channel, name in homes.items():
            spare += self._take_line(channel, parts[name])
        for channel in _TUNED_CHANNELS:
            if channel not in homes:
                spare = self._take_line(channel, spare)
        for note in sorted(spare, key=attrgetter("start", "track", "key")):
            self._place_in_gap(note)

    def _named_channel(self, track: int) -> str:
        return self._song.track_names.get(track, "").lower().replace(" ", "")

    def _choose_homes(self, parts: Mapping[_PartName, list[MidiNote]]) -> dict[str, _PartName]:
        """A track named after a channel gets it. Then, of the busiest parts, the lowest is the bass."""
        busiest = sorted(parts, key=lambda name: -len({note.start for note in parts[name]}))
        homes: dict[str, _PartName] = {}
        for name in busiest:
            if (channel := self._named_channel(name.track)) in _TUNED_CHANNELS:
                homes.setdefault(channel, name)
        mean_key = {name: fmean(note.key for note in notes) for name, notes in parts.items()}
        waiting = [name for name in busiest if name not in homes.values()]
        pulses = [channel for channel in ("pulse1", "pulse2") if channel not in homes]
        if "wave" not in homes and waiting and len(parts) > 1:
            basses = [name for name in waiting if mean_key[name] <= _HIGHEST_BASS]
            if basses or len(waiting) > len(pulses):
                homes["wave"] = min((basses or waiting)[:3], key=mean_key.__getitem__)
                waiting.remove(homes["wave"])
        highest_first = sorted(waiting[:3], key=mean_key.__getitem__, reverse=True)
        return homes | dict(zip(pulses, highest_first, strict=False))

    def _take_line(self, channel: str, notes: list[MidiNote]) -> list[MidiNote]:
        """Give a channel the top line of these notes, or the wave channel the bottom. Return the others."""
        outward = -1 if channel == "wave" else 1
        line = self._lines[channel]
        others = []
        for note in sorted(notes, key=_START):
            last = line[-1] if line else None
            if last is None or last.stop <= note.start > last.start:
                line.append(note)
            elif note.start - last.start < _CHORD_SECONDS:
                line[-1] = max(last, note, key=lambda rival: outward * rival.key)
                others.append(note if line[-1] is last else last)
            elif outward * note.key >= outward * last.key or _is_legato(last, note):
                line.append(note)
            else:
                others.append(note)
        return others

    def _place_in_gap(self, note: MidiNote) -> None:
        """Put a note on the channel that stays free for the most of it."""
        best_line = None
        best_until = note.start + _CHORD_SECONDS
        for channel in _TUNED_CHANNELS:
            line = self._lines[channel]
            index = bisect_right(line, note.start, key=_START)
            if index and not _is_legato(line[index - 1], note):
                continue
            next_start = line[index].start if index < len(line) else self._song.seconds
            until = min(next_start, note.stop + _LEGATO_SECONDS)
            if until > best_until:
                best_line = line
                best_until = until
        if best_line is None:
            self._left_out.append(note)
        else:
            best_line.insert(bisect_right(best_line, note.start, key=_START), note)

    def _place_drums(self, drums: list[MidiNote]) -> None:
        line = self._lines["noise"]
        for note in drums:
            if not line or note.start - line[-1].start >= _CHORD_SECONDS:
                line.append(note)
                continue
            weaker, line[-1] = sorted((note, line[-1]), key=lambda hit: drum_for(hit.key).weight)
            self._left_out.append(weaker)

    def notes(self, channel: str, instrument: Instrument | None) -> Iterator[Note]:
        line = self._lines[channel]
        ends = [note.start for note in line[1:]] + [self._song.seconds]
        for note, next_start in zip(line, ends, strict=False):
            if channel == "noise":
                # A drum rings on, however briefly its key was held.
                drum = drum_for(note.key)
                pitch = drum.instrument.pitch or note.key
                timbre = instrument or drum.instrument
                stop = min(next_start, note.start + drum.seconds)
                yield next(self._segments(note, channel, stop, pitch, timbre))._replace(
                    stop=stop, pitch=pitch
                )
                continue
            pitch = _within_range(note.key, channel)
            self._transposed += pitch != note.key
            self._shortened += note.stop - next_start > _LEGATO_SECONDS
            timbre = instrument or instrument_for(note.program)
            if note.has_vibrato and not timbre.vibrato:
                timbre = replace(timbre, vibrato=0.25)
            yield from self._segments(note, channel, min(note.release, next_start), pitch, timbre)

    def _expressions(self, note: MidiNote, stop: float) -> list[Expression]:
        """The one in force as the note begins, and those that follow before `stop`."""
        changes = self._song.expressions[note.channel]
        first = bisect_right(changes, note.start, key=_START) - 1
        return changes[first : max(first + 1, bisect_left(changes, stop, key=_START))]

    def _segments(
        self, note: MidiNote, channel: str, stop: float, pitch: float, instrument: Instrument
    ) -> Iterator[Note]:
        """A note becomes a slur of several wherever a bend or a change of volume falls inside it."""
        inside = self._expressions(note, stop)
        pan = 0 if abs(note.pan - 64) < _HARD_PAN else 1 if note.pan > 64 else -1
        quietest = 2 if channel == "wave" else 1
        for change, end in zip(inside, [later.start for later in inside[1:]] + [stop], strict=True):
            level = round(15 * note.velocity * change.gain / self._loudest)
            volume = min(15, max(quietest, level)) if change.gain else 0
            start = max(change.start, note.start)
            yield Note(start, end, note.start, pitch + change.bend, volume, pan, instrument)

    def losses(self) -> Iterator[str]:
        """What the chip could not play as written. It is complete once every channel's notes are made."""
        totals = Counter(_PartName(note.track, note.channel) for note in self._song.notes)
        starts: dict[_PartName, list[float]] = defaultdict(list)
        for note in self._left_out:
            starts[_PartName(note.track, note.channel)].append(note.start)
        for name, times in sorted(starts.items()):
            title = self._song.track_names.get(name.track)
            track = f"track {title!r}" if title else f"track {name.track + 1}"
            yield (
                f"dropped {len(times)} of {_counted(totals[name])} in {track} "
                f"(MIDI channel {name.channel + 1}), the first at {min(times):.1f} s"
            )
        if self._shortened:
            yield f"cut {_counted(self._shortened)} short to make room for others"
        if self._transposed:
            yield f"moved {_counted(self._transposed)} by octaves into the chip's range"
        if self._song.has_aftertouch:
            yield "dropped the aftertouch"


def _counted(notes: int) -> str:
    return "1 note" if notes == 1 else f"{notes} notes"


def _is_legato(earlier: MidiNote, later: MidiNote) -> bool:
    """Whether the earlier note has had its time, or nearly, when the later one begins."""
    heard = later.start - earlier.start
    return heard >= _CHORD_SECONDS and earlier.stop - later.start <= min(_LEGATO_SECONDS, heard / 2)


def _within_range(key: int, channel: str) -> int:
    while key < LOWEST_PITCHES[channel]:
        key += 12
    return key - 12 if key > HIGHEST_PITCH else key
