"""MML text: what it means, and what is said when it is wrong."""

import random

import pytest

from bios.sound import Instrument, MMLError, Music, SoundEffect


def pitches(text, channel=0):
    return [note.pitch for note in Music(text).parts[channel]]


def times(text, channel=0):
    return [(round(note.start, 6), round(note.stop, 6)) for note in Music(text).parts[channel]]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("c d e f g a b", [60, 62, 64, 65, 67, 69, 71]),
        ("C+ c# D- c++ e♭ c-", [61, 61, 61, 62, 63, 59]),
        ("o5 c > c << c k-2 c", [72, 84, 60, 58]),
        ("[c d]3", [60, 62] * 3),
        ("[c | d]3 e", [60, 62, 60, 62, 60, 64]),
        ("[[c]3 d]", [60, 60, 60, 62] * 2),
        ("[c >]3 c", [60, 72, 84, 96]),
        ("[c | d]1", [60]),
        ("c | d ; e\n# f\n// g\r\n\u00a0a", [60, 62, 69]),
        ("pulse1: [c\npulse1: d]", [60, 62, 60, 62]),
        ("@2c @bell d", [60, 62]),
    ],
)
def test_pitches(text, expected):
    assert pitches(text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("c d8 r8 e2.", [(0, 0.5), (0.5, 0.75), (1, 2.5)]),
        ("t60 l8. c c. c4..", [(0, 0.75), (0.75, 1.875), (1.875, 3.625)]),
        ("c4&c8 c4^8^", [(0, 0.75), (0.75, 2)]),
        ("r4^4 c", [(1, 1.5)]),
        ("q4 c c^ c&d", [(0, 0.25), (0.5, 1), (1.5, 2), (2, 2.25)]),
        ("c t60 c t240 c", [(0, 0.5), (0.5, 1.5), (1.5, 1.75)]),
    ],
)
def test_times(text, expected):
    assert times(text) == expected


def test_parts_share_the_tempo_and_triplets_line_up_exactly():
    music = Music("pulse1: t133 [c12]300 t90 c\nwave: [c4]100 c\nNoise: c\n  d")
    assert music.parts[0][-1].start == music.parts[2][-1].start == pytest.approx(100 * 60 / 133)
    assert music.seconds == pytest.approx(100 * 60 / 133 + 60 / 90)
    assert [len(part) for part in music.parts] == [301, 0, 101, 2]


def test_a_slur_keeps_the_attack_of_its_first_note():
    assert [note.attack for note in Music("c&d&e f").parts[0]] == [0, 0, 0, 1.5]


def test_instruments_come_from_the_text_or_from_python():
    text = "@Soft = duty=12.5, fade=3 arpeggio=0, 4,7 wave=saw metallic=1 ; comment\n@soft c @mine d"
    first, second = Music(text, instruments={"mine": Instrument(slide=5)}).parts[0]
    assert first.instrument == Instrument(duty=12.5, fade=3, arpeggio=[0, 4, 7], wave="saw", metallic=True)
    assert second.instrument.slide == 5


def test_an_effect_without_a_label_spares_the_melody_channel():
    assert [len(part) for part in SoundEffect("c").parts] == [0, 1, 0, 0]


@pytest.mark.parametrize(
    ("text", "line", "column", "words"),
    [
        ("c d\r\n  e x", 2, 5, "'x' is not a command"),
        ("c0", 1, 2, "length cannot be 0"),
        ("o c", 1, 2, "octave is missing"),
        ("t" + "9" * 5000, 1, 2, "tempo cannot be"),
        ("c v16", 1, 4, "from 0 to 15"),
        ("\n c [d e", 2, 4, "never closed"),
        ("[c\nwave: d]", 1, 1, "never closed"),
        ("c ]", 1, 3, "closes no loop"),
        ("[c | d | e]", 1, 8, "second '|'"),
        ("c\nbass: d", 2, 1, "no channel 'bass'"),
        ("@flute c", 1, 1, "no instrument '@flute'"),
        ("@x = duty=30", 1, 11, "duty must be"),
        ("@x = dutty=25", 1, 6, "names from duty"),
        ("@x = fade=1 c d", 1, 13, "not a setting"),
        ("@x = wave=1,2", 1, 11, "32 whole numbers"),
        ("@x = slide=nan", 1, 12, "slide must be"),
        ("o1 b", 1, 4, "from o2 c to o8 b, not o1 b"),
        ("c &", 1, 3, "no note follows"),
        ("^ c", 1, 1, "nothing to lengthen"),
        ("t100 c\nwave: t90 c", 2, 7, "already set to 100"),
        ("c $ d\nwave: $ c", 2, 7, "loop together"),
        ("c $", 1, 3, "nothing follows"),
        ("; empty", 1, 1, "no notes"),
        ("theme.mml", 1, 1, "load_music"),
        ("[" * 17, 1, 17, "nested over 16"),
        ("[[[c]999]999]999", 1, 9, "over 100,000 commands"),
        pytest.param("c" * 300_000, 1, 1, "characters long", id="too long"),
    ],
)
def test_errors_give_line_and_column(text, line, column, words):
    with pytest.raises(MMLError) as caught:
        Music(text, name="song.mml")
    assert (caught.value.line, caught.value.column) == (line, column)
    assert f"song.mml, line {line}, column {column}: " in str(caught.value)
    assert words in str(caught.value)


def test_any_text_gives_music_or_an_mml_error():
    rng = random.Random(1)
    words = [*"cdefgabrlotvqkp<>&^[]|$@.+-#=,;: \n0148", "wave:", "@x=", "fade=", "arpeggio=", "wave=", "²"]
    played = 0
    for _ in range(4000):
        try:
            music = Music("".join(rng.choices(words, k=rng.randrange(1, 9))))
        except MMLError:
            continue
        played += 1
        assert all(0 <= note.start < note.stop <= music.seconds for part in music.parts for note in part)
    assert played > 100
