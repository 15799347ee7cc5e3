"""Text is read in the encoding that it states, and never in one that is guessed."""

import json

import pytest

import bios
from bios.files.reading import decode_text
from tests.support.assets import new_video
from vconsole import Console

UNICODE = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]
SHAPE = {"width": 1, "height": 1, "tilewidth": 8, "tileheight": 8}


def xml_map(title, declared):
    declaration = f'<?xml version="1.0" encoding="{declared}"?>\r\n' if declared else ""
    shape = " ".join(f'{name}="{value}"' for name, value in SHAPE.items())
    return (
        f'{declaration}<map {shape}><properties><property name="title" value="{title}"/></properties></map>'
    )


def json_map(title):
    values = SHAPE | {"type": "map", "properties": [{"name": "title", "value": title}]}
    return json.dumps(values, ensure_ascii=False)


def title_of(folder, data):
    (folder / "a.tmx").write_bytes(data)
    return new_video().load_map(folder / "a.tmx").properties["title"]


@pytest.mark.parametrize(
    ("encoding", "title"),
    [("windows-1251", "Замок"), ("KOI8-R", "Замок"), ("ISO-8859-2", "Łódź"), ("windows-1252", "café €")],
)
def test_xml_is_read_in_the_encoding_that_it_declares(tmp_path, encoding, title):
    assert title_of(tmp_path, xml_map(title, encoding).encode(encoding)) == title


@pytest.mark.parametrize("encoding", UNICODE)
@pytest.mark.parametrize("text", [xml_map("城é", "UTF-8"), xml_map("城é", None), json_map("城é")])
@pytest.mark.parametrize("blank", ["", "\r\n "])
def test_a_map_that_an_editor_saved_in_any_form_of_unicode(tmp_path, blank, text, encoding):
    assert title_of(tmp_path, (blank + text).encode(encoding)) == "城é"


@pytest.mark.parametrize("declared", ["utf-16", "Shift_JIS"])
def test_plain_ascii_loads_whatever_it_declares(tmp_path, declared):
    assert title_of(tmp_path, xml_map("keep", declared).encode()) == "keep"


@pytest.mark.parametrize(
    "data",
    [
        xml_map("Замок", None).encode("cp1251"),
        xml_map("Замок", "UTF-8").encode("cp1251"),
        xml_map("Замок", "no-such-encoding").encode("cp1251"),
        xml_map("城", "Shift_JIS").encode("shift_jis"),
        json_map("Замок").encode("cp1251"),
    ],
)
def test_a_map_is_refused_rather_than_misread(tmp_path, data):
    with pytest.raises(bios.AssetError, match="as UTF-8"):
        title_of(tmp_path, data)


@pytest.mark.parametrize("encoding", UNICODE)
def test_other_text_in_any_form_of_unicode(encoding):
    assert decode_text("café\r\nb\rc".encode(encoding)) == "café\nb\nc"


@pytest.mark.parametrize(("encoding", "comment"), [("cp1252", "café"), ("shift_jis", "城のテーマ")])
def test_a_comment_in_music_may_have_any_encoding(tmp_path, encoding, comment):
    (tmp_path / "a.mml").write_bytes(f"; {comment}\nc d e".encode(encoding))
    assert bios.Sound(Console()).load_music(tmp_path / "a.mml").seconds == bios.Music("c d e").seconds
