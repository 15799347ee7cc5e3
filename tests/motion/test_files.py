import random

import pytest

from bios.files.reading import AssetError
from bios.motion import AnimationFrame, PaletteAnimation, PalettePlayer, SheetAnimation, SheetPlayer
from bios.scene.sprite import Sprite
from tests.support.motion import LOOP, ONCE, SLOW

RUN_TEXT = "10 128 |16 0 16 16| |32 0 16 16| |48 0 16 16|"
RUN = SheetAnimation(10, [(16, 0, 16, 16), (32, 0, 16, 16), (48, 0, 16, 16)], loop=True)
SWING = SheetAnimation(1, [(0, 16, 16, 16), (16, 16, 24, 16)], must_finish=True)
STAR = PaletteAnimation(5, [0, 4, 5, 6])


def test_a_run_cycle_in_both_forms():
    assert (SheetAnimation.from_text(RUN_TEXT), RUN.to_text(), RUN.mode) == (RUN, RUN_TEXT, LOOP)
    data = bytes.fromhex("0a80 10001010 20001010 30001010 40001010")
    longer = SheetAnimation.from_bytes(data)
    assert longer == SheetAnimation(10, [*RUN.rects, (64, 0, 16, 16)], loop=True)
    assert longer.to_bytes() == data


def test_a_palette_cycle_in_both_forms():
    assert (STAR.to_text(), STAR.to_bytes()) == ("5 0 4 5 6", b"\x05\x00\x04\x05\x06")
    assert PaletteAnimation.from_text("\ufeff5\r\n0\t4 5 6\r\n") == STAR


def test_unused_flags_are_dropped():
    animation = SheetAnimation.from_bytes(b"\x00\x7f\x00\x00\x08\x08")
    assert (animation.loop, animation.must_finish, animation.mode) == (False, True, ONCE)
    assert animation.to_text() == "0 64 |0 0 8 8|"


def test_random_animations_survive_both_forms_and_a_file(tmp_path):
    rng = random.Random(1)
    for _ in range(100):
        rects = [rng.randbytes(4) for _ in range(rng.randint(1, 6))]
        sheet = SheetAnimation(rng.randrange(256), rects, rng.random() < 0.5, rng.random() < 0.5)
        for animation in (sheet, PaletteAnimation(rng.randrange(256), rng.randbytes(rng.randint(1, 9)))):
            kind = type(animation)
            assert kind.from_bytes(animation.to_bytes()) == kind.from_text(animation.to_text()) == animation
            (tmp_path / "a.bin").write_bytes(animation.to_bytes())
            assert kind.load(tmp_path / "a.bin") == animation


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    "text",
    [
        "10\t128\r\n|16\t0\t16\t16|\r\n|32 0 16 16|\r\n|48 0 16 16|\r\n",
        "\n 10 128|16 0 16 16|32 0 16 16||048 000 016\u00a0016",
        "10 128\n16 0 16 16\n\n32 0 16 16\n48 0 16 16\n",
    ],
)
def test_text_as_people_type_it(tmp_path, text, encoding):
    (tmp_path / "run.anim").write_bytes(text.encode(encoding))
    assert SheetAnimation.load(tmp_path / "run.anim") == SheetAnimation.from_text(text) == RUN


@pytest.mark.parametrize("animation", [RUN, STAR, SheetAnimation(10, [(48, 32, 32, 32)], must_finish=True)])
def test_binary_is_told_from_text_by_content(tmp_path, animation):
    for data in (animation.to_bytes(), animation.to_text().encode()):
        (tmp_path / "a.anim").write_bytes(data)
        assert type(animation).load(tmp_path / "a.anim") == animation


@pytest.mark.parametrize(
    ("kind", "data", "words"),
    [
        (SheetAnimation, b"10 128 |0 0 8 8| |8 0 8|", "frame 2 needs 4 numbers"),
        (SheetAnimation, b"10 128 |0 0 8 8| |8 O 8 8|", "the y of frame 2 is 'O'"),
        (SheetAnimation, b"10 128 |256 0 8 8|", "the x of frame 1 is 256"),
        (SheetAnimation, b"10 128 |-8 0 8 8|", "the x of frame 1"),
        (SheetAnimation, b"10 128 |1_6 0 8 8|", "the x of frame 1"),
        (SheetAnimation, b"10 128 0 0 8 8", "the header needs 2"),
        (SheetAnimation, b"10 384 |0 0 8 8|", "flags"),
        (SheetAnimation, b"10 128", "no frames"),
        (SheetAnimation, b"\x0a\x80", "no frames"),
        (SheetAnimation, b"\x05", "byte 1"),
        (SheetAnimation, b"\x0a\x80\x00\x00\x08\x08\x10", "frame 2, at byte 6"),
        (SheetAnimation, b"", "empty"),
        (PaletteAnimation, b"5 0 4.5", "frame 2 is '4.5'"),
        pytest.param(PaletteAnimation, b"5 " + b"9" * 5000, "frame 1", id="long number"),
        pytest.param(PaletteAnimation, bytes(2**18 + 1), "limit", id="long file"),
        (PaletteAnimation, b"\r\n", "blank"),
        (PaletteAnimation, b"\x05", "no frames"),
    ],
)
def test_an_error_names_the_file_and_the_place(tmp_path, kind, data, words):
    (tmp_path / "bad.anim").write_bytes(data)
    with pytest.raises(AssetError, match="bad.anim") as caught:
        kind.load(tmp_path / "bad.anim")
    assert words in caught.value.cause


def test_rects_become_tiles():
    assert SWING.to_animation("sheet", 64, palette="p", frame_rate=4).frames == (
        AnimationFrame(0.25, atlas="sheet", tile=16, size=(16, 16), palette="p"),
        AnimationFrame(0.25, atlas="sheet", tile=18, size=(24, 16), palette="p"),
    )
    assert RUN.to_animation("sheet", 64).total_ticks() == 18
    with pytest.raises(ValueError, match="rate of 0"):
        RUN.to_animation("sheet", 64, frame_rate=0)


@pytest.mark.parametrize(
    ("rect", "width"), [((4, 0, 8, 8), 64), ((0, 0, 0, 8), 64), ((56, 0, 16, 8), 64), ((0, 0, 8, 8), 0)]
)
def test_rects_that_are_no_art_are_refused(rect, width):
    animation = SheetAnimation(1, [rect])
    with pytest.raises(ValueError):
        animation.to_animation("sheet", width)
    with pytest.raises(ValueError):
        SheetPlayer(animation, "sheet", width)


def test_a_sheet_player_does_not_round_frames_to_ticks():
    player, sprite = SheetPlayer(RUN, "sheet", 64), Sprite("a", palette="own")
    player.advance(1272)  # 212.97 frames. At six whole ticks each, the next would be five ticks away.
    assert player.frame_index == 2
    player.advance()
    player.apply_to(sprite)
    assert sprite == Sprite("a", atlas="sheet", tile=2, size=(16, 16), palette="own")
    assert not player.finished


def test_the_game_sets_the_rate():
    player = SheetPlayer(SheetAnimation(0, RUN.rects, loop=True), "sheet", 64, profile=SLOW)
    seen = []
    for rate in (0, 0.5, 0.75, 0, 1):
        player.frame_rate = rate
        player.advance()
        seen.append(player.frame_index)
    player.restart()
    assert (seen, player.frame_index, player.frame_rate) == ([0, 0, 1, 1, 2], 0, 1)
    with pytest.raises(ValueError, match="negative"):
        player.frame_rate = -1


def test_a_must_finish_animation_turns_requests_down():
    player = SheetPlayer(SWING, "sheet", 64, profile=SLOW)
    player.advance()
    assert (player.request(RUN), player.request(SWING), player.frame_index) == (False, True, 1)
    player.advance()
    assert (player.animation, player.frame_index, player.finished) == (SWING, 1, True)
    assert (player.request(RUN), player.frame_index, player.frame_rate) == (True, 0, 10)
    assert player.request(SWING)
    with pytest.raises(ValueError, match="right edge"):
        player.request(SheetAnimation(1, [(64, 0, 8, 8)]), force=True)
    assert player.animation == SWING
    assert player.request(RUN, force=True)


def test_a_looping_must_finish_animation_gives_way_after_one_pass():
    player = SheetPlayer(SheetAnimation(1, RUN.rects, True, True), "sheet", 64, profile=SLOW)
    player.advance(2)
    assert not player.request(SWING)
    player.advance(2)
    assert player.request(SWING)


def test_palettes_flash_over_a_run():
    run, star = SheetPlayer(RUN, "sheet", 64), PalettePlayer(STAR, {4: "green", 5: "red", 6: "black"})
    sprite, seen = Sprite("hero", palette="plain"), []
    for _ in range(5):
        run.apply_to(sprite)
        shown = star.overlay(sprite)
        seen.append((star.palette_index, shown.palette, shown.tile))
        assert shown is not sprite
        sprite.palette = "fire"
        run.advance(12)
        star.advance(12)
    assert seen == [(0, "plain", 2), (4, "green", 6), (5, "red", 4), (6, "black", 2), (0, "fire", 6)]


def test_every_palette_in_use_must_be_given():
    sprite = Sprite("a", palette="own")
    assert PalettePlayer(PaletteAnimation(1, [1]), [None, "red"]).overlay(sprite).palette == "red"
    assert sprite.palette == "own"
    with pytest.raises(ValueError, match=r"\[5, 6\]"):
        PalettePlayer(STAR, list("abcde"))
