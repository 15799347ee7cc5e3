from itertools import pairwise
from pathlib import Path

import pytest

import bios
from tools.bots.lantern import read_dialogue
from tools.bots.scenes import scene_of
from vconsole import Button, Console
from vconsole.testing import assert_picture, hold, play, replay, tap, wait

HERE = Path(__file__).parent
GOLDEN = HERE.parent / "golden" / "lantern"
MAPS = sorted((HERE.parents[1] / "cartridges" / "lantern" / "rooms").glob("*.tmx"))
COURT, CISTERN = 1, 2


def continued(room):
    """Continue a saved night, as far as the room's first words."""
    blank = Console()
    bios.Save(blank)["room"] = room
    return play("lantern", wait(20), tap(Button.START), wait(30), sram=blank.sram.dump())


def placed(room, column, row, *scripts):
    console = continued(room)
    play(console, read_dialogue(console))
    room = scene_of(console).room
    room.wick.body.x, room.wick.body.y = 16 * column + 3, 16 * row + 3
    room.wick.position = room.wick.body.center
    return play(console, *scripts), room


def states(console, guard, frames):
    seen = []
    for _ in range(frames):
        console.step()
        seen += [guard.state] * (seen[-1:] != [guard.state])
    return seen


def test_a_night_is_won_unseen_and_without_lag():
    moments = {640: "garden", 2050: "court", 2495: "cistern", 4275: "library", 6690: "hall", 7730: "roof"}
    heard = []

    def watch(console):
        if console.steps in moments:
            assert_picture(console, GOLDEN / f"{moments.pop(console.steps)}.png")
            heard.append(console.audio.any())

    console = replay("lantern", HERE / "recordings" / "lantern_win.vrec", watch, every=120)
    assert_picture(console, GOLDEN / "dawn.png")
    assert dict(bios.Save(console)) == {"room": 0, "frames": 0, "alarms": 0, "best": 9336}
    assert console.lag_frames == 0 and not moments and any(heard)


def test_being_caught_three_times_loses():
    console = replay("lantern", HERE / "recordings" / "lantern_lose.vrec", every=60)
    assert_picture(console, GOLDEN / "snuffed.png")
    assert bios.Save(console)["best"] is None and console.lag_frames == 0
    play(console, tap(Button.A), wait(30))
    assert scene_of(console).hearts == 3


def test_the_dialogue_box_is_the_window():
    console = play(continued(CISTERN), wait(60))
    assert_picture(console, GOLDEN / "dialogue.png")
    assert console.reg.WIN_Y == 106


def test_a_pebble_draws_a_sentry_off_and_he_returns_to_his_post():
    console, room = placed(CISTERN, 10, 6, tap(Button.B), hold(Button.RIGHT | Button.A, 1))
    sentry = room.guards[0]
    post = sentry.position
    assert states(console, sentry, 100) == ["post", "startle", "investigate"]
    assert sentry.path.interrupted and sentry.position != post
    # A second noise replaces the detour, and must not shift his post.
    play(console, hold(Button.UP | Button.A, 1))
    assert states(console, sentry, 520)[-5:] == ["look", "left", "right", "return", "post"]
    assert sentry.position == pytest.approx(post) and not sentry.path.interrupted


def test_cover_hides_wick_only_with_the_lantern_shut():
    console, room = placed(CISTERN, 10, 6, tap(Button.B))
    sentry = room.guards[0]
    assert sentry.view(room).contains(room.wick.position)
    assert states(console, sentry, 40) == ["post"]
    play(console, tap(Button.B))
    assert states(console, sentry, 40) == ["startle", "chase"]
    assert_picture(console, GOLDEN / "chase.png")
    play(console, wait(30))
    assert scene_of(console).hearts == 2


@pytest.mark.parametrize(("buttons", "expected"), [(wait(2), "startle"), (tap(Button.B), "post")])
def test_an_open_lantern_is_noticed_from_behind(buttons, expected):
    _, room = placed(CISTERN, 10, 2, buttons)
    assert room.guards[0].state == expected


@pytest.mark.parametrize(("button", "expected"), [(Button.LEFT, "startle"), (Button.RIGHT, "post")])
def test_gravel_is_heard_and_flagstones_are_not(button, expected):
    _, room = placed(CISTERN, 10, 3, tap(Button.B), hold(button, 20))
    assert room.guards[0].state == expected


def test_pause_stops_the_guards_and_select_leaves_for_the_title():
    console, room = placed(COURT, 11, 11, tap(Button.START))
    before = [guard.position for guard in room.guards]
    assert_picture(play(console, wait(20)), GOLDEN / "pause.png")
    assert [guard.position for guard in room.guards] == before
    play(console, tap(Button.SELECT), wait(40))
    assert_picture(console, GOLDEN / "title.png")
    assert console.audio.any()


@pytest.mark.parametrize("path", MAPS, ids=lambda path: path.stem)
def test_no_round_crosses_a_wall(path):
    level = bios.Video(Console()).load_map(path)
    walls = bios.Walls(level.grid("solid"), level.tile_size)
    rounds = [guard for guard in level.find(kind="guard") if guard.points]
    assert rounds
    for guard in rounds:
        for start, end in pairwise([*guard.points, guard.points[0]]):
            assert walls.raycast(start, end) is None


@pytest.mark.parametrize("delay", range(3))
def test_skipping_a_page_as_its_box_opens_does_not_lag(delay):
    blank = Console()
    bios.Save(blank)["room"] = 5
    script = wait(20) + tap(Button.START) + wait(delay) + tap(Button.A) * 30
    assert play("lantern", script, sram=blank.sram.dump()).lag_frames == 0
