"""The paint toy, used with the pointer, the keyboard and a pad."""

from vconsole import Button, Key
from vconsole.testing import (
    assert_picture,
    click,
    drag,
    hold,
    play,
    point,
    record,
    replay,
    tap,
    type_text,
    wait,
)

BUTTONS = ["pen", "line", "box", "oval", "fill", "size", "undo", "clear"]
PAINTS = ["ink", "white", "red", "orange", "yellow", "green", "pine", "sky", "blue", "plum", "pink", "brown"]


def choose(*names):
    places = [
        10 + 20 * BUTTONS.index(name) if name in BUTTONS else 168 + 13 * PAINTS.index(name) for name in names
    ]
    return [step for x in places for step in click(x, 12)]


def test_a_picture_with_every_tool_and_a_caption_replays(tmp_path):
    script = [
        *choose("fill", "sky") + click(5, 30),
        *choose("oval", "yellow") + drag((240, 40), (300, 100), (280, 80)),
        *choose("green") + drag((0, 150), (420, 300)),
        *choose("box", "orange") + drag((150, 170), (90, 120)),
        *choose("line", "red")
        + point(0, 30, wheel=3)
        + drag((82, 122), (120, 90))
        + drag((120, 90), (158, 122)),
        *choose("box", "brown") + drag((112, 144), (128, 170)),
        *choose("pen", "ink")
        + point(0, 30, wheel=-9)
        + drag((40, 60), (48, 56), (54, 62), (60, 56), (68, 60)),
        *click(160, 215) + type_text("Our hoX" + Key.BACKSPACE + "use, côté jardin" + Key.ENTER + "lost"),
    ]
    record("sketch", tmp_path / "house.vrec", script)
    console = replay("sketch", tmp_path / "house.vrec")
    assert_picture(console, "../golden/sketch/house.png")
    assert console.lag_frames == 0


def test_undo_takes_back_a_stroke_and_a_clearing():
    console = play("sketch", wait(1))
    blank = console.screen
    drawn = play(console, drag((50, 50), (90, 90))).screen
    assert (drawn != blank).any()
    assert (play(console, choose("clear")).screen == blank).all()
    assert (play(console, choose("undo")).screen == drawn).all()
    assert (play(console, choose("undo", "undo")).screen == blank).all()


def test_the_right_button_picks_up_a_colour_and_a_pad_can_draw():
    console = play("sketch", choose("red"), click(50, 50), choose("blue"), click(50, 50, "right"))
    red = console.screen[50, 50].tolist()
    play(console, hold(Button.RIGHT, 30), hold(Button.RIGHT | Button.A, 30), wait(1))
    assert red[0] > 200 > red[2] and console.screen[50, 95].tolist() == red
    assert play(console, tap(Button.B)).screen[50, 95].tolist() != red
