from pathlib import Path

import numpy as np
import pytest

import bios
from tools.bots.scenes import scene_of
from tools.bots.starwake import ONE_PLAYER, TWO_PLAYERS
from vconsole import Button
from vconsole.testing import assert_picture, hold, play, random_play, replay, tap, wait

HERE = Path(__file__).parent
GOLDEN = HERE.parent / "golden" / "starwake"
NOTHING = Button(0)


def saved(console):
    return dict(bios.Save(console))


def in_flight(menu=ONE_PLAYER):
    console = play("starwake", menu, wait(40))
    return console, bios.SceneStack.of(console).scenes[-1]


def test_two_players_win(monkeypatch):
    moments, most_sprites = {2950: "wave", 3700: "nautilus", 8500: "manta", 12800: "tide"}, 0

    every = 500
    submit = bios.Video.submit

    def submit_if_looked_at(video, frame):
        """Submitting is half of this test's time, and an expanded console plays the same without it."""
        step = video.console.steps + 1
        # A fade shows the last frame that was submitted before it, so a sample needs those before it too.
        if -step % every < 40 or step in moments or not hasattr(scene_of(video.console), "bullets"):
            submit(video, frame)

    monkeypatch.setattr(bios.Video, "submit", submit_if_looked_at)

    def watch(console):
        nonlocal most_sprites
        if console.steps in moments:
            assert_picture(console, GOLDEN / f"{moments[console.steps]}.png")
            most_sprites = max(most_sprites, len(console.record.latches[-1].entries))

    console = replay("starwake", HERE / "recordings" / "starwake_win.vrec", watch, every=every)
    assert_picture(console, GOLDEN / "daybreak.png")
    assert saved(console) == {"best": 282140, "wins": 1}
    assert most_sprites > 3000 and console.lag_frames == 0


def test_one_player_loses_and_keeps_the_score():
    console = replay("starwake", HERE / "recordings" / "starwake_lose.vrec", every=30)
    assert_picture(console, GOLDEN / "game_over.png")
    assert saved(console) == {"best": 2040, "wins": 0}
    assert_picture(play("starwake", wait(25), sram=console.sram.dump()), GOLDEN / "title.png")

    play(console, tap(Button.START), wait(40))
    again = bios.SceneStack.of(console).scenes[-1]
    assert (again.number, again.score, again.ships[0].lives) == (1, 0, 4)


def test_the_instructions():
    console = play("starwake", wait(2), tap(Button.UP), tap(Button.A), wait(30))
    assert_picture(console, GOLDEN / "instructions.png")


def test_a_second_player_joins_and_either_can_pause():
    console, mission = in_flight()
    play(console, tap((NOTHING, Button.START)), hold((Button.UP, Button.RIGHT | Button.C), 20))
    first, second = (ship.position for ship in mission.ships)
    assert first == pytest.approx((48, 54)) and second == pytest.approx((71, 136))
    paused = play(console, tap((NOTHING, Button.START))).screen
    assert_picture(paused, GOLDEN / "paused.png")
    assert (play(console, hold(Button.DOWN, 20)).screen == paused).all()
    play(console, tap(Button.START), hold(Button.DOWN, 5))
    assert mission.ships[0].position.y > first.y


@pytest.mark.parametrize(
    ("miss", "answer", "lives", "novas"), [(4, NOTHING, 4, 2), (0, NOTHING, 3, 2), (0, Button.B, 4, 1)]
)
def test_only_the_core_is_hit_and_a_late_nova_saves_it(miss, answer, lives, novas):
    console, mission = in_flight()
    ship = mission.ships[0]
    ship.shield_ticks = 0
    mission.bullets.emit(ship.position + (0, miss))
    play(console, wait(6), tap(answer), wait(6))
    assert (ship.lives, ship.novas) == (lives, novas)


def test_a_nova_turns_every_bullet_into_points():
    console, mission = in_flight(TWO_PLAYERS)
    mission.bullets.emit((np.arange(120, 320, 10)[:, None], np.arange(20, 220, 10)))
    play(console, tap(Button.B), wait(10))
    assert_picture(console, GOLDEN / "nova.png")
    play(console, wait(110))
    assert (len(mission.bullets.alive), mission.score) == (0, 4000)


def test_random_buttons_repeat_exactly():
    first, second = (play("starwake", ONE_PLAYER, random_play(400, seed=3)) for _ in range(2))
    assert (first.screen == second.screen).all() and (first.audio == second.audio).all()
