import pytest

from vconsole import Button, CartridgeError
from vconsole.hardware.debug_port import RouteView
from vconsole.testing import assert_picture, hold, play, random_play, tap, wait


def check(console, name):
    assert_picture(console, f"../golden/{name}.png")


def route(console, key):
    return next(
        view for view in console.debug.views() if isinstance(view, RouteView) and view.sprite_key == key
    )


def marker(console, label):
    return next(view.position for view in console.debug.views() if view.label == label)


def test_movers(backend):
    console = play("movers", wait(100))
    check(console, "movers/running")
    play(console, tap(Button.DOWN) * 3, wait(120))
    check(console, "movers/turned_back")
    paused = play(console, tap(Button.A)).screen
    assert (play(console, wait(5)).screen == paused).all()
    play(console, hold(Button.B, 1))
    check(console, "movers/restarted")


def test_patrol(backend):
    console = play("patrol", wait(130), tap(Button.A), wait(10), tap(Button.B), wait(8))
    assert len(route(console, "guard").levels) == 3
    check(console, "patrol/nested")
    play(console, wait(300))
    assert len(route(console, "guard").levels) == 1
    assert "drift" in route(console, "guard").notes[0]
    check(console, "patrol/drifted")
    play(console, hold(Button.RIGHT | Button.UP, 14), hold(Button.RIGHT, 36))
    check(console, "patrol/sentinel")


@pytest.mark.parametrize(("button", "drifts"), [(Button.A, True), (Button.B, False)])
def test_the_guard_drifts_only_under_continue(button, drifts):
    console = play("patrol", wait(20), tap(button), wait(20), tap(Button.SELECT))
    (legs,) = route(console, "guard").levels
    assert (legs[0].points[0] != (28, 30)) == drifts


def test_mascot(backend):
    console = play("mascot", hold(Button.RIGHT, 40))
    check(console, "mascot/running")
    play(console, hold(Button.RIGHT | Button.A, 1), hold(Button.RIGHT, 9))
    check(console, "mascot/punching")
    play(console, tap(Button.B), hold(Button.LEFT, 88))
    check(console, "mascot/flashing")
    play(console, wait(260))
    check(console, "mascot/tank_turned")


def test_the_hat_bobs_with_the_run():
    console = play("mascot", hold(Button.RIGHT, 60))
    heights = {marker(play(console, hold(Button.RIGHT, 1)), "hat")[1] for _ in range(24)}
    assert heights == {88, 89, 90, 91}


def test_swarm(backend):
    console = play("swarm", wait(20))
    check(console, "swarm/thousand")
    play(console, tap(Button.UP) * 2)
    check(console, "swarm/ten_thousand")


@pytest.mark.parametrize("name", ["movers", "patrol", "mascot"])
def test_restless_play_stays_within_the_limits(name, capsys):
    console = play(name, random_play(400, seed=3))
    assert (console.profile.name, console.expanded, console.lag_frames) == ("gbc", False, 0)
    assert capsys.readouterr().err == ""


def test_a_mover_cuts_back_to_its_start():
    console = play("movers", wait(175))
    lefts = []
    for _ in range(10):
        lefts.append(play(console, wait(1)).oam[5]["x"])
        assert (console.render(0.5)[19:37, 70:130] == console.screen[19:37, 70:130]).all()
    assert lefts[0] > 130 and lefts[-1] < 60  # EASE began a new lap.


@pytest.mark.parametrize("name", ["movers", "patrol", "mascot"])
@pytest.mark.parametrize("profile", ["nes", "snes", "genesis"])
def test_the_demos_run_on_any_expanded_profile(name, profile):
    assert play(name, wait(2), profile=profile, expanded=True).screen.any()


def test_a_fault_on_another_profile_names_the_cartridges_own():
    with pytest.raises(CartridgeError, match="written for the gbc profile, and was run on nes"):
        play("movers", wait(1), profile="nes")
