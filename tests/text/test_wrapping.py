# ruff: noqa: RUF001
import random

import numpy as np
import pytest

from bios import Font

# Every character is drawn as the placeholder, one pixel wide.
FONT = Font({"?": np.ones((8, 1), int), " ": np.zeros((8, 1), int)}, spacing=0)


@pytest.mark.parametrize(
    "lines",
    [
        ["むかしむか", "しあるとこ", "ろに"],
        ["こんにち", "は、勇者"],
        ["宝石がな", "い。"],
        ["王は言う", "「行け」"],
        ["あのコン", "ピューター"],
        ["これで", "100円だ"],
        ["他说：“你", "好。”"],
        ["你好世", "界……"],
        ["ｺﾝﾆﾁ", "ﾊﾞｰ｡"],
        ["abcd", "e。"],
    ],
    ids="/".join,
)
def test_chinese_and_japanese_break_between_characters(lines):
    assert FONT.wrap("".join(lines), 5) == lines


@pytest.mark.parametrize(
    ("text", "lines"),
    [
        ("안녕 하세요요", ["안녕", "하세요요"]),
        ("はい\u3000いいえ\u3000\u3000うん", ["はい\u3000いい", "え\u3000\u3000うん"]),
        ("こんにちは\u3000王", ["こんにちは", "王"]),
        ("\u3000王様", ["\u3000王様"]),
        ("こんにちは ！", ["こんにち", "は ！"]),
        ("я мир — да", ["я", "мир —", "да"]),
        ("a bcd — ef", ["a bcd", "— ef"]),
        ("кто-нибудь", ["кто-", "нибуд", "ь"]),
        ("abc\u200bdef\u200bg", ["abc", "defg"]),
    ],
)
def test_spaces_and_dashes(text, lines):
    assert FONT.wrap(text, 5) == lines


def test_wrapping_keeps_every_character_and_every_rule():
    dice = random.Random(2)
    words = ["勇者", "よ。", "「宝石」", "ちょっと", "HP", "10%", "スーパー", "は、", " ", "мир", "何！？"]
    for _ in range(300):
        text = "".join(dice.choices(words, k=20))
        width = dice.randrange(16, 30)
        lines = FONT.wrap(text, width)
        assert "".join(lines).replace(" ", "") == text.replace(" ", "")
        assert max(map(len, lines)) <= width
        assert not [line for line in lines if line[0] in "。、」ょっー！？" or line[-1] == "「"]
        assert FONT.wrap("\n".join(lines), width) == lines
