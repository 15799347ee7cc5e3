"""Stepping, rewinding and editing, and that none of it disturbs the console or a recording."""

import numpy as np
import pygame
import pytest

from tools.harness.command import TALLY, write_cartridge
from tools.harness.debugger import User, write_faults
from vconsole import GBC, NES, Button, Console, load
from vconsole.cartridge.recording import read_recording
from vconsole.debugger import PANELS, timeline
from vconsole.hardware import PROFILES
from vconsole.hardware.ppu.plan import Planner
from vconsole.host.session.session import Session
from vconsole.host.session.startup import Setup

STILL = """
def main(console):
    console.palette_ram[0] = ["#ff0000"]
    console.reg.set("BG0_CONTROL", enabled=1)
    console.reg.DISPLAY = 1
    while True:
        yield
"""
OUTLASTING = """
def main(console):
    console.reg.DISPLAY = 1
    console.on_line(100, lambda: console.vram.write(0, bytes(200)))
    while True:
        yield
"""


def state(console):
    return console.cycle, console.frame, console.steps, console.lag_frames, console.screen.tobytes()


def replays(cartridge, path):
    session = Session(cartridge, Setup(replay=read_recording(path)))
    while session.replay_left:
        session.advance()
    return not session.failed and session.position


@pytest.mark.parametrize("cartridge", ["raster", "patrol"])
def test_looking_changes_nothing(cartridge):
    user, alone = User(cartridge), load(cartridge)
    for step, panel in enumerate(PANELS):
        user.play(2, Button.A * (step == 3))
        alone.step(2, Button.A * (step == 3))
        user.bench.go(panel, register="NR52")
        user.click_pixel(20, 30)
        user.key("F5")
        user.look()
        user.key("END")
        user.look()
        assert state(user.session.console) == state(alone)
        assert (user.session.console.audio == alone.audio).all()


@pytest.mark.parametrize("profile", PROFILES.values(), ids=lambda profile: profile.name)
@pytest.mark.parametrize("source", ["raster", OUTLASTING], ids=["raster", "outlasting"])
def test_a_frame_stepped_by_lines_is_the_same_frame(profile, source, tmp_path):
    cartridge = source if source == "raster" else write_cartridge(tmp_path, source)
    user, alone = User(cartridge, 2, profile=profile), load(cartridge, profile=profile)
    while user.session.position == 2:
        user.overlay.transport.step_line(7)
    alone.step(3)
    assert state(user.session.console) == state(alone)


def test_the_picture_is_drawn_up_to_the_beam_and_the_recording_holds(tmp_path):
    cartridge = write_cartridge(tmp_path / "tally", TALLY)
    user = User(cartridge, 2, record_to=tmp_path / "run.vrec")
    old = user.session.picture()[0, 0]
    user.session.read_pads = lambda: (Button.A, 0)
    user.key("F7", mod=pygame.KMOD_LSHIFT)
    user.session.read_pads = lambda: (0, 0)
    user.key("F7")
    assert "beam at 9" in user.look()
    above, beneath = (user.picture()[user.place_of_pixel(50, line)[::-1]] for line in (8, 9))
    user.key("F6")
    assert (above == user.session.picture()[0, 0]).all() and (beneath == old // 4).all()
    user.session.close()
    assert replays(cartridge, tmp_path / "run.vrec") == 3


def test_every_panel_shows_the_rewound_frame():
    order = ("state", *PANELS)  # A twin keeps the step before only for the panel that it was started for.

    def panels(user):
        user.session.pause()
        for panel in order:
            user.bench.go(panel, register="PAD0")
            bottom = 400 if panel == "state" else 640  # Its plots show the later steps too.
            yield user.picture()[30:bottom, user.panel_rect.x :]

    live = User("patrol", 29, "state")
    live.look()  # It then has a step to mark changes against.
    live.play(1)
    rewound = User("patrol", 30)
    rewound.play(40, Button.A)
    bar = rewound.control("rewind")
    rewound.click_at((bar.x + 2 + (bar.width - 4) * 29 // 69, bar.centery))
    assert rewound.session.position == 30 and "1.2 s kept" in rewound.look()
    for panel, expected, found in zip(order, panels(live), panels(rewound), strict=True):
        assert panel == "time" or (expected == found).all(), panel


def test_routes_are_not_guessed_once_the_cartridge_has_changed(tmp_path):
    path = write_faults(tmp_path)
    user = User(path, 5, "paths")
    path.write_text(path.read_text().replace("x=76", "x=100"))
    user.key("F5")
    assert "does not lead here" in user.look()


def test_playing_on_shows_its_progress(tmp_path):
    user = User(write_cartridge(tmp_path, TALLY), 40)
    user.key("F5", mod=pygame.KMOD_LSHIFT)
    user.click("Play on")
    for _ in range(15):
        user.session.continue_rerun(0)
    assert "re-running your input:  50%" in user.look()
    user.session.continue_rerun()
    assert user.session.playing and user.session.console.steps == 30


def test_speed_and_hiding(tmp_path):
    user = User(write_cartridge(tmp_path, STILL), 1, "oam")
    user.key("G", "G")
    assert user.session.speed == 0.25
    user.key("H", "H", "H")
    assert user.session.speed == 2
    user.click("BG0")
    assert not user.bench.picture.any() and user.session.picture().any()
    user.overlay.close()
    assert user.session.speed == 1


def test_edits_show_at_once_and_reach_the_console_when_it_goes_on(tmp_path):
    user = User(write_cartridge(tmp_path, STILL), 1, "palettes")
    user.fill_in("colour", "00ff00")
    assert user.session.paused and user.bench.picture[0, 0].tolist() == [0, 255, 0]
    user.key("6")
    user.fill_in("BRIGHTNESS", "0x40")
    assert user.bench.picture[0, 0].tolist() == [0, 128, 0]
    user.key("DELETE", "F6")
    assert user.session.console.screen[0, 0].tolist() == [0, 255, 0]


def test_an_edit_covers_only_the_run_of_lines_around_the_chosen_one(tmp_path):
    user = User(write_faults(tmp_path), 10)
    user.click_pixel(5, 120)
    user.click("BG0 'scenery'")
    user.fill_in("BG0_X", "5")
    assert [user.bench.record.register("BG0_X", line) for line in (96, 97, 143)] == [2, 5, 5]


@pytest.mark.parametrize(
    ("panel", "name", "text", "complaint"),
    [
        ("palettes", "colour", "green", "six hexadecimal digits"),
        ("palettes", "alpha", "256", "0..255"),
        ("registers", "BRIGHTNESS", "1.5", "takes a whole number"),
        ("registers", "on", "2", "takes 0..1"),
        ("oam", "x", "nan", "is not a number"),
        ("oam", "palette", "-1", "0..255"),
        ("oam", "pivot", "1", "takes 2 numbers"),
    ],
)
def test_a_bad_edit_is_refused(tmp_path, panel, name, text, complaint):
    user = User(write_cartridge(tmp_path, STILL), 1, panel)
    user.fill_in(name, text)
    assert complaint in user.look() and not user.bench.edits
    assert user.key("ESCAPE") and not user.key("ESCAPE")


def test_edits_never_spoil_a_recording(tmp_path):
    cartridge = write_cartridge(tmp_path / "still", STILL)
    user = User(cartridge, 1, "palettes", record_to=tmp_path / "run.vrec")
    user.fill_in("colour", "#0000ff")
    assert user.bench.picture[0, 0].tolist() == [0, 0, 255] and "shown only" in user.look()
    user.key("F6")
    assert "1 edit dropped: this run is being recorded" in user.look()
    user.fill_in("colour", "#0000ff")
    user.overlay.close()
    user.play(1)
    user.session.close()
    assert replays(cartridge, tmp_path / "run.vrec") == 3


def test_the_keyboard_reaches_every_control_and_leaves_the_games_keys():
    user = User("hello", 1)
    assert not any(user.key(name) for name in ("LEFT", "Z", "RETURN", "F1", "F12"))
    reached = set()
    while user.canvas.focus != "oam":
        user.key("TAB")
        reached.add(user.canvas.focus)
    assert user.key("RETURN") and user.bench.panel == "oam" and "maps" in reached
    user.key("RIGHT", "RIGHT", mod=pygame.KMOD_LALT)
    assert user.bench.pixel == (81, 72)


def test_a_fault_is_shown_and_can_be_rewound_from(tmp_path):
    user = User(write_cartridge(tmp_path, "def main(console):\n    yield\n    yield\n    1 / 0"), 2)
    user.key("F6")
    assert "has stopped in main.py, line 4" in user.look() and "ZeroDivisionError" in user.look()
    user.key("F5")
    assert user.session.position == 1 and "has stopped" not in user.look()


@pytest.mark.parametrize("rewound", [False, True])
def test_a_broken_edit_is_shown_over_a_pixels_answer(tmp_path, rewound):
    path = write_faults(tmp_path)
    user = User(path, 5)
    user.click_pixel(5, 120)
    if rewound:
        user.key("F5")
    path.write_text("def main(console:")
    user.session.reload()
    assert "SyntaxError" in user.look()
    user.click_pixel(6, 120)
    assert "pixel (6, 120)" in user.look()


def test_the_chart_ends_each_line_where_the_machine_did(tmp_path):
    console = load(write_faults(tmp_path))
    console.step(15)
    record = console.record
    handlers = [event for event in record.events if event.target == "hblank"]
    ends = timeline.hblank_starts(Planner(GBC).plan(record)).tolist()
    assert ends == [record.clock.position(event.cycle)[1] for event in handlers]
    assert len(set(ends)) >= 4


@pytest.mark.parametrize(
    ("length", "spent", "overruns"), [(0, 0, False), (1000, 12000, False), (3000, 27280, True)]
)
def test_the_vblank_budget(length, spent, overruns):
    console = Console(NES)
    console.reg.set("DISPLAY", 1, timed=False)
    console.vram.write(0, np.zeros(length, np.uint8))
    console.step()
    budget = timeline.vblank_budget((*console.record.lag_records, console.record)[0])
    assert (budget.cycles, budget.spent, budget.overrun > 0) == (20 * 1364, spent, overruns)
