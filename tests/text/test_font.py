import random

import numpy as np
import pytest
from PIL import Image

from bios import AssetError, Font, Text

FONT = Font.builtin()
LATIN_1 = [chr(code) for code in (*range(33, 127), *range(161, 256)) if code != 0xAD]
MONO = Font({character: np.ones((8, 7), int) for character in " abcdefgh-\xa0"})


def test_every_latin_1_character_has_a_glyph_of_its_own():
    assert all(character in FONT and FONT.glyph(character).any() for character in LATIN_1)
    assert len({FONT.glyph(character).tobytes() for character in LATIN_1}) == len(LATIN_1)
    assert FONT.height == 8


def test_the_cyrillic_alphabets_have_a_glyph_for_each_letter():
    letters = [chr(code) for code in (*range(0x410, 0x450), *map(ord, "ЁёЄєЇїҐґЎў"), 0x406, 0x456)]
    assert all(letter in FONT for letter in letters)
    assert len({FONT.glyph(letter).tobytes() for letter in letters}) == len(letters)


def test_26_capitals_fit_the_smallest_screen_and_digits_keep_still():
    assert FONT.measure("M" * 26) == (155, 8)
    assert {FONT.measure(digit)[0] for digit in "0123456789"} == {5}


def test_missing_dashes_and_quotation_marks_become_plain_ones():
    font = Font({character: np.ones((1, width), int) for width, character in enumerate("-'\"?", 1)})
    assert [font.glyph(mark).size for mark in "\u2014\u2011\u2019\u201c\xbb語"] == [1, 1, 2, 3, 3, 4]


def test_missing_characters_fall_back():
    assert FONT.glyph("č") is FONT.glyph("c")
    assert FONT.glyph("語") is FONT.glyph("\ufffd")
    assert MONO.glyph("À") is MONO.glyph("a")
    assert MONO.glyph("z").any() and len(MONO.glyph("z")) == 8
    assert FONT.wrap("e\u0301 ♥\ufe0f") == ["é ♥"]


@pytest.mark.parametrize(
    ("text", "lines"),
    [
        ("ab cd ef", ["ab cd", "ef"]),
        ("abc   def  ", ["abc", "def"]),
        ("  ab cd", ["  ab", "cd"]),
        ("abc-def", ["abc-", "def"]),
        ("a b\xa0cd", ["a", "b\xa0cd"]),
        ("a abcdefgh b", ["a", "abcde", "fgh b"]),
        ("a\r\n\r\nb\n", ["a", "", "b", ""]),
        ("", [""]),
    ],
)
def test_wrapping(text, lines):
    assert MONO.wrap(text, 39) == lines


def test_wrapping_loses_nothing_and_never_overflows():
    dice = random.Random(1)
    for _ in range(200):
        text, width = "".join(dice.choices("iWmé.-  \n", k=60)), dice.randrange(5, 90)
        lines = FONT.wrap(text, width)
        assert "".join("".join(lines).split()) == "".join(text.split())
        assert FONT.measure(text, width)[0] <= width
        assert FONT.wrap("\n".join(lines), width) == lines


@pytest.mark.parametrize(
    ("options", "bounds"),
    [
        ({}, (50, 20, 15, 8)),
        ({"align": "center"}, (43, 20, 15, 8)),
        ({"align": "right"}, (35, 20, 15, 8)),
        ({"align": "right", "width": 40}, (50, 20, 40, 8)),
        ({"width": 8}, (50, 20, 8, 18)),
        ({"shadow": True, "scale": 2}, (50, 20, 32, 18)),
        ({"outline": True}, (49, 19, 17, 10)),
        ({"background": True, "shadow": True}, (50, 20, 19, 12)),
        ({"border": True, "height": 30}, (50, 20, 25, 30)),
    ],
)
def test_bounds(options, bounds):
    assert Text("ab", 50, 20, font=MONO, **options).bounds() == bounds


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"align": "middle"}, "'center'"),
        ({"color": "red"}, "not a colour"),
        ({"scale": 1.5}, "whole number"),
        ({"x": float("nan")}, "finite"),
        ({"width": 4, "border": True}, "no room"),
        ({"width": 10**9}, "too large"),
        ({"text": "a" * 100_001}, "limit is 100,000"),
        ({"using": "window"}, "'sprites'"),
    ],
)
def test_bad_text(options, message):
    with pytest.raises(ValueError, match=message):
        Text(**{"text": "a", **options}).bounds()


def save_sheet(path, paper, *inks):
    pixels = np.full((12, 12, 4), paper, np.uint8)
    pixels[1:5, 1:3] = inks[0]
    pixels[1:5, 7:11] = pixels[7:11, 2] = inks[-1]
    Image.fromarray(pixels).save(path)
    return path


@pytest.mark.parametrize("paper", [(0, 0, 0, 0), (255, 255, 255, 255), (255, 0, 255, 255)])
def test_a_sheet_of_one_colour_is_a_stencil(tmp_path, paper):
    path = save_sheet(tmp_path / "police é.png", paper, (0, 0, 0, 255))
    fixed, narrow = Font.load(path, (6, 6), "ABC"), Font.load(path, (6, 6), "A\nC", proportional=True)
    assert fixed.colors == ((255, 255, 255, 255),)
    assert [int(fixed.glyph(character).sum()) for character in "ABC "] == [8, 16, 4, 0]
    assert fixed.measure("A C") == (18, 6)
    assert narrow.measure("AC") == (4, 6)


def test_a_sheet_keeps_its_colours_with_the_lightest_as_ink(tmp_path):
    font = Font.load(save_sheet(tmp_path / "f.png", 0, (90, 0, 0, 255), (255, 255, 0, 255)), (6, 6), "AB")
    assert font.colors == ((255, 255, 0, 255), (90, 0, 0, 255))
    assert (font.glyph("A").max(), font.glyph("B").max()) == (2, 1)


def test_bad_sheets(tmp_path):
    with pytest.raises(AssetError, match="holds 4 cells of 6x6"):
        Font.load(save_sheet(tmp_path / "f.png", 0, 255), (6, 6))
    with pytest.raises(AssetError, match="blank"):
        Font.load(save_sheet(tmp_path / "f.png", 0, 0))
    with pytest.raises(AssetError, match="no such file"):
        Font.load(tmp_path / "missing.png")
    with pytest.raises(ValueError, match="one height"):
        Font({"a": [[1]], "b": [[1], [1]]})


def load_sheet(folder, pixels, characters="A", **options):
    Image.fromarray(np.asarray(pixels, np.uint8)).save(folder / "sheet.png")
    return Font.load(folder / "sheet.png", (8, 8), characters, **options)


RAMP = np.arange(0, 256, 4).reshape(8, 8) * 255 // 252


@pytest.mark.parametrize(
    "channels",
    [(200, 200, 200, RAMP), (RAMP, RAMP, RAMP, RAMP), (255 - RAMP * (RAMP > 40),) * 3],
    ids=["alpha", "premultiplied", "on white paper"],
)
def test_soft_edges_become_ink_or_paper(tmp_path, channels):
    font = load_sheet(tmp_path, np.dstack(np.broadcast_arrays(*channels)))
    assert len(font.colors) == 1
    assert np.array_equal(font.glyph("A"), RAMP > 127)


def test_a_translucent_shadow_stays_and_a_faint_speck_goes(tmp_path):
    pixels = np.zeros((8, 8, 4))
    pixels[0, :3] = [(255, 255, 255, 255), (0, 0, 0, 100), (90, 0, 200, 5)]
    font = load_sheet(tmp_path, pixels, proportional=True)
    assert font.colors == ((255, 255, 255, 255), (0, 0, 0, 100))
    assert font.glyph("A")[0].tolist() == [1, 2]


def test_a_colour_key_is_the_paper_however_rare(tmp_path):
    pixels = np.full((8, 8, 3), 255)
    pixels[3:5, 3:5] = (0, 128, 128)
    assert load_sheet(tmp_path, pixels, color_key="#008080").glyph("A").sum() == 60


@pytest.mark.parametrize("mark", [(255, 0, 255), (0, 255, 0)])
@pytest.mark.parametrize("proportional", [False, True])
def test_width_marks_give_each_glyph_its_width(tmp_path, mark, proportional):
    pixels = np.full((8, 32, 3), mark)
    pixels[:, 0:3] = pixels[:, 8:10] = pixels[:, 17:23] = (224, 248, 207)
    pixels[1:7, 8] = pixels[1:7, 17:22] = (7, 24, 33)
    font = load_sheet(tmp_path, pixels, " im~", proportional=proportional)
    assert [font.glyph(character).shape[1] for character in " im"] == [3, 2, 6]
    assert (len(font.colors), font.measure("i m"), "~" in font) == (1, (11, 8), False)


def test_magenta_letters_are_not_width_marks(tmp_path):
    pixels = np.zeros((8, 8, 4))
    pixels[:, 3] = (255, 0, 255, 255)
    assert load_sheet(tmp_path, pixels).glyph("A").sum() == 8
