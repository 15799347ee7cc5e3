"""MIDI files on the chip's channels. A beat is half a second unless a test sets the tempo."""

import itertools
import random

import pytest

from bios import AssetError, Instrument, Sound
from bios.sound.midi import read_midi
from tests.support.sound import listen, pitch
from tools.sound_samples import midi_meta, midi_notes, write_midi
from vconsole import Console


@pytest.fixture
def load(tmp_path):
    def load(*tracks, lossy=True, instruments=None, **header):
        file = write_midi(tmp_path / "song.mid", *tracks, **header)
        return Sound(Console()).load_music(file, lossy=lossy, instruments=instruments)

    return load


def keys(music):
    """The pitches of pulse1, pulse2 and wave."""
    return [[note.pitch for note in part] for part in music.parts[:3]]


def control(beat, number, value):
    return [(beat, bytes([0xB0, number, value]))]


def test_it_is_heard_in_tune_and_ends(load):
    console = Console()
    Sound(console).play_music(load(midi_notes(69, 81)), loop=False)
    assert pitch(listen(console, 28)) == pytest.approx(440, rel=0.005)
    console.step(4)
    assert pitch(listen(console, 26)) == pytest.approx(880, rel=0.005)
    console.step(4)
    assert Sound(console).music is None


def test_a_band_gets_a_channel_each(load):
    bass = midi_notes(40, 43, channel=1)
    drums = midi_notes(36, 38, channel=9, beats=0.01)
    music = load(bass, midi_notes(64, 65, channel=2), midi_notes(76, 77), drums[:2])
    assert keys(music) == [[76, 77], [64, 65], [40, 43]] and not music.dropped
    (kick,) = music.parts[3]
    assert kick.stop == 0.15


def test_a_tracks_name_chooses_its_channel(load):
    soft = Instrument(duty=12.5)
    high = midi_meta(3, b"Wave") + midi_notes(80)
    low = midi_meta(3, b"Pulse 2") + midi_notes(40, channel=1)
    music = load(high, low, instruments={"pulse2": soft})
    assert keys(music) == [[], [40], [80]] and music.parts[1][0].instrument is soft
    with pytest.raises(ValueError, match="not 'lead'"):
        load(high, instruments={"lead": soft})


def test_a_chord_is_spread_and_what_is_left_is_reported(load):
    piano = midi_meta(3, b"Piano") + midi_notes((60, 64, 67), (48, 60, 64, 67, 72))
    with pytest.warns(UserWarning, match="song.mid.*dropped 2 of 8 notes in track 'Piano'.*first at 0.5 s"):
        music = load(piano, lossy=False)
    assert keys(music) == [[67, 72], [64, 67], [60, 48]] and len(music.dropped) == 1


def test_a_legato_line_stays_on_one_channel(load):
    line = [event for n in range(4) for event in midi_notes(72 - n, start=n, beats=1.1)]
    music = load(line)
    assert keys(music) == [[72, 71, 70, 69], [], []] and not music.dropped


def test_notes_out_of_range_move_by_octaves(load):
    music = load(midi_notes(14, 127))
    assert keys(music)[0] == [38, 115] and music.dropped == (
        "moved 2 notes by octaves into the chip's range",
    )


def test_tempo_changes_apply_to_every_track(load):
    music = load(midi_meta(0x51, (250_000).to_bytes(3), 1), midi_notes(60, 62, 64))
    assert [note.start for note in music.parts[0]] == [0, 0.5, 0.75] and music.seconds == 1


def test_film_time(load):
    assert load(midi_notes(60), division=-25 << 8 | 40).seconds == pytest.approx(0.48)


def test_bends_volume_pan_and_the_pedal(load):
    bend_range = control(0, 101, 0) + control(0, 100, 0) + control(0, 6, 12)
    pedal = control(0, 64, 127) + control(2, 64, 0)
    changes = [(0.5, b"\xe0\0\x60"), *control(1.5, 11, 64)]
    (part, *_) = load(bend_range + pedal + control(0, 10, 0) + changes + midi_notes(60)).parts
    played = [(note.stop, note.pitch, note.volume, note.pan, note.attack) for note in part]
    assert played == [(0.25, 60, 12, -1, 0), (0.75, 66, 12, -1, 0), (1, 66, 6, -1, 0)]


def test_a_loud_mix_keeps_its_balance(load):
    loud = [*control(0, 7, 127), (0, b"\x90\x3c\x7f"), *midi_notes(62, start=1)]
    assert [note.volume for note in load(loud).parts[0]] == [15, 12]


def test_loop_marks(load):
    tune = midi_notes(60, 62, 64)
    marked = load(tune + midi_meta(6, b"loopStart", 1) + midi_meta(6, b"Loop End", 2))
    assert (marked.loop_seconds, marked.loop_end_seconds, marked.seconds) == (0.5, 1, 1.5)
    assert load(tune + control(2, 111, 0)).loop_seconds == 1
    assert load(tune + control(3, 111, 0)).loop_seconds == 0


def chunk(name, body):
    return name + len(body).to_bytes(4) + body


def two_tracks(first, between=b"", middle=b"\xff\1\0"):
    """The second track has a note of two beats, and the event `middle` comes halfway through it."""
    second = b"\0\xc0\1\0\x90\x45\x64\0\x40\0\x60" + middle + b"\x60\x80\x45\0\0\xff\x2f\0"
    return chunk(b"MThd", b"\0\1\0\2\0\x60") + chunk(b"MTrk", first) + between + chunk(b"MTrk", second)


@pytest.mark.parametrize(
    "data",
    [
        two_tracks(b"", middle=b"\xff\x08\5Piano"),
        two_tracks(b"", middle=b"\xff\x4b\x81\0" + bytes(128)),
        two_tracks(b"", middle=b"\xff\x54\5\x60\x40\0\0\x7f"),
        two_tracks(b"\0\xf0\2\x7e\xf7\0\xff\x58\2\4\2"),
        two_tracks(b"\0\xff\x2f\0\0\0\0"),
        two_tracks(b"", between=chunk(b"XFIH", b"MTrk")),
    ],
    ids=["program name", "unknown meta", "time code", "short signature", "padding", "other chunk"],
)
def test_what_a_reader_must_pass_over_changes_no_note(data, tmp_path):
    (note,) = read_midi(data, tmp_path / "a.mid").notes
    assert (note.key, note.start, note.stop) == (0x45, 0, pytest.approx(1))


def test_habits_of_real_sequencers(load):
    """Running status, a note-on of velocity 0, a key signature that names no key, and a note left on."""
    events = [(0, b"\x90\x3c\x64"), (1, b"\x3c\0"), (1, b"\x3e\x64"), *midi_meta(0x59, b"\x10\xff", 2)]
    assert [(note.pitch, note.stop) for note in load(events).parts[0]] == [(60, 0.5), (62, 1)]


@pytest.mark.parametrize("seed", range(10))
def test_every_note_is_played_or_counted_and_no_channel_plays_two(load, seed):
    rng = random.Random(seed)
    tracks = [
        [
            event
            for key in rng.sample(range(36, 100), 30)
            for event in midi_notes(
                key, channel=channel, start=rng.randrange(64) / 4, beats=rng.uniform(0, 2)
            )
        ]
        for channel in rng.sample([0, 1, 2, 3, 9], rng.randint(1, 5))
    ]
    music = load(*tracks)
    dropped = sum(int(line.split()[1]) for line in music.dropped if line.startswith("dropped"))
    assert sum(map(len, music.parts)) + dropped == 30 * len(tracks)
    for part in music.parts:
        assert all(one.start <= one.stop <= other.start for one, other in itertools.pairwise(part))


@pytest.mark.parametrize(
    ("tracks", "header", "words"),
    [
        ([[]], {}, "has no notes"),
        ([midi_notes(60)] * 2, {"kind": 2}, "type 2"),
        ([midi_notes(60)], {"division": 0}, "no unit of time"),
        ([midi_notes(60, beats=7201)], {}, "limit of 3,600 s"),
        ([[(0, b"\x90\x3c")]], {}, "damaged or cut off"),
        ([[(0, b"\xff\1" + b"\xff" * 400_000)]], {}, "never ends"),
        ([[(0, bytes(2**19))]], {}, "the limit is 524,288"),
    ],
)
def test_bad_files(load, tracks, header, words):
    with pytest.raises(AssetError, match=f"song.mid: .*{words}"):
        load(*tracks, **header)
