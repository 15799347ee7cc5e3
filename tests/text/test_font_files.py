import copy

import numpy as np
import pytest

import bios
from bios import AssetError, Font
from bios.files.fonts import bdf
from tools.font_samples import DRAWINGS, bdf_text, outline_bytes
from vconsole import GBC, Console

BDF = bdf_text({ord(character): rows for character, rows in DRAWINGS.items()})
SPACED = {character: [row + "." for row in rows] for character, rows in DRAWINGS.items()}


@pytest.fixture
def load(tmp_path):
    def load(content, name="f.bdf", *arguments, **options):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return Font.load(tmp_path / name, *arguments, **options)

    return load


def drawn(font, character):
    return ["".join(".#"[pixel] for pixel in row) for row in font.glyph(character)]


def all_drawn(font):
    return {character: drawn(font, character) for character in DRAWINGS}


@pytest.mark.parametrize("kind", ["ttf", "otf", "woff"])
def test_a_pixel_font_comes_out_as_it_was_drawn(load, kind):
    font = load(outline_bytes(DRAWINGS, kind), f"шрифт.{kind}")
    assert all_drawn(font) == SPACED
    assert "Ж" in font and "B" not in font and " " in font
    assert font.measure("AЖ") == (10, 6)
    assert drawn(copy.deepcopy(font), "日") == SPACED["日"]


def test_an_outline_font_takes_a_size(load):
    data = outline_bytes(DRAWINGS)
    small, large = load(data, "f.ttf"), load(data, "f.ttf", 14)
    assert np.array_equal(large.glyph("Ж"), small.glyph("Ж").repeat(2, 0).repeat(2, 1))
    with pytest.raises(ValueError, match="at most 256"):
        load(data, "f.ttf", 5000)
    with pytest.raises(ValueError, match="whole pixels"):
        load(data, "f.ttf", 7.5)


def test_a_font_with_only_a_symbol_map(load):
    assert drawn(load(outline_bytes({"A": DRAWINGS["A"]}, symbols=True), "f.ttf"), "A") == SPACED["A"]


@pytest.mark.parametrize(
    "content",
    [
        BDF,
        BDF.replace("\n", "\r\n").encode("utf-8-sig"),
        BDF.replace("\n", " \n\n  ").replace("BBX ", "BBX\t"),
        BDF.replace("BITMAP\n", "COMMENT STARTCHAR ©\nBITMAP\n").encode("latin-1"),
        BDF.replace("2.1", "2.2").replace("DWIDTH 4 0\n", "").replace("SIZE 6", "DWIDTH 4 0\nSIZE 6"),
        BDF.replace("FONT_ASCENT 5\n", "").replace("A0\n", "a000\n"),
        BDF.replace(
            "ENDFONT", "STARTCHAR x\nENCODING -1 65\nDWIDTH 0 0\nBBX 0 0 0 0\nBITMAP\nENDCHAR\nENDFONT"
        ),
    ],
    ids=["plain", "windows", "spaces", "comments", "common advance", "padded rows", "unencoded"],
)
def test_a_bdf_font_as_its_writers_save_it(load, content):
    assert all_drawn(load(content)) == SPACED


@pytest.mark.parametrize(
    ("charset", "code", "character"),
    [
        ("JISX0208.1983-0", 0x467C, "日"),
        ("JISX0201.1976-0", 0xB1, "ｱ"),
        ("GB2312.1980-0", 0x4843, "让"),
        ("KSC5601.1987-0", 0x3021, "가"),
        ("Big5-0", 0xA440, "一"),
        ("KOI8-R", 0xF6, "Ж"),
        ("ISO8859-5", 0xB6, "Ж"),
        ("microsoft-cp1251", 0xC6, "Ж"),
        ("IBM-437", 0x82, "é"),
        ("FontSpecific-0", 0x416, "Ж"),
    ],
)
def test_bdf_character_sets(load, charset, code, character):
    assert character in load(bdf_text({code: DRAWINGS["A"]}, charset))


def test_full_width_letters_stand_in_for_plain_ones(load):
    assert drawn(load(bdf_text({0x2341: DRAWINGS["A"]}, "JISX0208.1990-0")), "A") == SPACED["A"]


def test_glyphs_are_placed_by_their_offsets_and_lose_no_ink(load):
    def placed(box):
        return drawn(load(bdf_text({66: ["##", "#."]}).replace("BBX 2 2 0 -1", f"BBX 2 2 {box}")), "B")

    assert placed("1 1") == ["...", "...", ".##", ".#.", "...", "..."]
    assert placed("-1 9") == ["##.", "#..", "...", "...", "...", "..."]
    assert placed("2 -9") == ["....", "....", "....", "....", "..##", "..#."]
    assert load(BDF, proportional=True).measure("AA") == (7, 6)


def test_glyphs_are_made_only_when_they_are_needed(load, monkeypatch):
    made = []
    unpack = bdf._unpack
    monkeypatch.setattr(bdf, "_unpack", lambda glyph: made.append(glyph) or unpack(glyph))
    font = load(bdf_text(dict.fromkeys(range(0x6000, 0x6800), DRAWINGS["日"])))
    assert font.measure("日日旦") == (15, 6)
    assert len(made) == 2


def test_text_in_a_font_file_reaches_the_screen(load):
    console = Console(GBC)
    bios.Video(console).submit(bios.Frame([bios.Text("Ж日", 8, 8, "#ff0000", font=load(BDF))]))
    console.step(2)
    shown = ["".join(".#"[int(red > 0)] for red in row) for row in console.screen[8:14, 8:19, 0]]
    assert shown == [left + right for left, right in zip(SPACED["Ж"], SPACED["日"], strict=True)]


def test_a_dialogue_has_the_same_arrow_in_any_font(load):
    def arrow(font):
        talk = bios.Dialogue(Console(GBC), "A", font=font)
        talk.update()
        _, item = talk.view()
        return item.text, item.font, item.bounds()

    assert arrow(load(BDF)) == arrow(None)


@pytest.mark.parametrize(
    ("content", "name", "message"),
    [
        (BDF[:-40], "f.bdf", "no ENDFONT"),
        (BDF.replace("A0\n", "", 1), "f.bdf", "glyph 'c65' needs 6 rows"),
        (BDF.replace("A0\n", "AZ\n", 1), "f.bdf", "hexadecimal"),
        (BDF.replace("ENDCHAR\n", "", 1), "f.bdf", "no ENDCHAR"),
        (BDF.replace("STARTCHAR c103\n", ""), "f.bdf", "STARTCHAR after glyph 'c65'"),
        (BDF.replace("BBX 3 6 0", "BBX 3 6"), "f.bdf", "BBX and 4 whole numbers"),
        (BDF.replace("DWIDTH 4", "DWIDTH 99999"), "f.bdf", "limit is 1,024"),
        (BDF.replace("ASCENT 5", "ASCENT 99999"), "f.bdf", "limit is 1,024"),
        (BDF.replace("72 72", "72 72 4"), "f.bdf", "shaded"),
        (BDF.replace("ISO10646", "CNS11643"), "f.bdf", "cns11643-1, is not supported"),
        ("hello", "f.bdf", "STARTFONT"),
        (outline_bytes(DRAWINGS)[:-60], "f.ttf", "cut off"),
        ("<html>", "f.ttf", "not a TrueType"),
        ("wOF2", "f.woff2", "WOFF2"),
        ("\1fcp", "f.pcf", "pcf2bdf"),
    ],
    ids=lambda value: value if len(value) < 40 else "",
)
def test_bad_fonts(load, content, name, message):
    with pytest.raises(AssetError, match=message):
        load(content, name)


def test_a_bitmap_font_has_only_its_own_size(load):
    assert load(BDF, "f.bdf", 6).height == 6
    with pytest.raises(AssetError, match="size 6, not 12"):
        load(BDF, "f.bdf", 12)
