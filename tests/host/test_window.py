"""The real window, on a real X server, with real key events."""

import numpy as np
import pytest
from PIL import Image

from tests.support.needs import require_programs
from tools.harness.command import TALLY, write_cartridge
from tools.harness.display import SCREEN
from vconsole.cartridge.pictures import read_png
from vconsole.cartridge.recording import read_recording
from vconsole.testing import play, replay, wait

REPORTER = """
def main(console):
    console.reg.DISPLAY = 1
    console.reg.BACKDROP = console.profile.color.encode((0, 255, 0))
    while True:
        for number, pad in enumerate(console.pads):
            for verb, buttons in (("down", pad.pressed), ("up", pad.released)):
                for button in buttons:
                    print(number, verb, button.name, flush=True)
        yield
"""
GREEN, RED = (0, 255, 0), (255, 0, 0)


def box_of(pixels, colour):
    rows, columns = np.nonzero((pixels == colour).all(axis=2))
    return (columns.min(), rows.min(), np.ptp(columns) + 1, np.ptp(rows) + 1) if len(rows) else None


def test_arrow_keys_move_the_hero_of_hello(desktop, tmp_path):
    start = play("hello", wait(2)).screen
    app = desktop.launch("run", "hello", "--scale", 2, "--record", tmp_path / "r.vrec")
    app.wait_for(lambda: np.array_equal(app.grab()[::2, ::2], start))
    app.key_down("Right")
    app.wait_for(lambda: sum(pads != (0, 0) for pads in read_recording(tmp_path / "r.vrec").inputs) > 20)
    app.key_up("Right")
    app.wait_for(lambda: list(read_recording(tmp_path / "r.vrec").inputs)[-3:] == [(0, 0)] * 3)
    moved = app.grab()[::2, ::2]
    assert app.finish() == 0
    assert np.array_equal(moved, replay("hello", tmp_path / "r.vrec").screen)
    changed_columns = np.nonzero((moved != start).any(axis=(0, 2)))[0]
    assert changed_columns.min() >= 72 and changed_columns.max() >= 72 + 20


def test_keys_go_by_position_taps_count_and_losing_focus_lets_go(desktop, tmp_path):
    require_programs("setxkbmap")
    desktop.tool("setxkbmap", "fr")
    game = write_cartridge(tmp_path, REPORTER)
    other = desktop.launch("run", game, "--scale", 1)
    app = desktop.launch("run", game, "--scale", 2)
    app.wait_for(lambda: box_of(app.grab(), GREEN) == (0, 0, 320, 288))
    app.key("--delay", 0, "w", "i")  # AZERTY has W where QWERTY has Z.
    app.wait_for(lambda: app.output.count("up") == 2)
    assert sorted(app.output.splitlines()) == ["0 down A", "0 up A", "1 down UP", "1 up UP"]
    app.key_down("Left")
    app.wait_for(lambda: "0 down LEFT" in app.output)
    other.focus()
    app.wait_for(lambda: "0 up LEFT" in app.output)


def test_whole_scaling_with_borders_and_fullscreen(desktop, tmp_path):
    require_programs("openbox")  # Fullscreen is granted by a window manager.
    ready = tmp_path / "ready"
    desktop.start(
        "openbox", "--sm-disable", "--startup", "touch ready", cwd=tmp_path, variables={"HOME": tmp_path}
    )
    desktop.wait_until(ready.exists)
    app = desktop.launch("run", write_cartridge(tmp_path, REPORTER), "--scale", 1)

    def shown():
        pixels = desktop.grab()
        x, y, width, height = box_of(pixels, GREEN) or (0, 0, 0, 0)
        return (width, height) if (pixels[y : y + height, x : x + width] == GREEN).all() else None

    app.wait_for(lambda: shown() == (160, 144))
    app.xdotool("windowmove", app.window, 50, 50, "windowsize", app.window, 700, 500)
    app.wait_for(lambda: shown() == (480, 432))
    app.key("F11")
    app.wait_for(lambda: box_of(desktop.grab(), GREEN) == (283, 24, 800, 720))
    app.wait_for(lambda: desktop.grab().any(axis=2).sum() == 800 * 720)
    assert app.geometry()[2:] == SCREEN
    app.key("alt+Return")
    app.wait_for(lambda: shown() == (480, 432))
    assert app.finish() == 0
    assert "START" not in app.output


def test_pause_and_the_capture_keys(desktop, tmp_path):
    game, record = write_cartridge(tmp_path / "game", TALLY), tmp_path / "r.vrec"
    app = desktop.launch("run", game, "--scale", 2, "--seed", 0, "--record", record, VCONSOLE_DATA=tmp_path)
    app.wait_for(lambda: len(read_recording(record).inputs) > 20)
    app.key("p", "F12")
    app.wait_for(lambda: ".png" in app.output)
    steps = len(read_recording(record).inputs)
    app.key("F9")
    app.wait_for(lambda: ".gif" in app.output)
    assert len(read_recording(record).inputs) == steps
    [png], [gif] = tmp_path.glob("captures/game-*.png"), tmp_path.glob("captures/game-*.gif")
    assert np.array_equal(read_png(png), play(game, wait(steps)).screen)
    with Image.open(gif) as image:
        assert image.n_frames == (min(steps, 358) + 1) // 2
    app.key("p")
    app.wait_for(lambda: len(read_recording(record).inputs) > steps)
    assert app.finish() == 0


@pytest.mark.parametrize("fixed", [False, True])
def test_a_fault_is_shown_and_under_watch_a_save_mends_it(desktop, tmp_path, fixed):
    game = write_cartridge(tmp_path, REPORTER + "        assert console.steps < 9\n")
    app = desktop.launch("run", game, "--scale", 3, *["--watch", "--record", game / "play.txt"] * fixed)
    app.wait_for(lambda: box_of(app.grab(), (255, 122, 110)))
    assert 'main.py", line 10' in app.output
    if fixed:
        write_cartridge(tmp_path, REPORTER.replace(str(GREEN), str(RED)))
        app.wait_for(lambda: box_of(app.grab(), RED) == (0, 0, 480, 432))
        app.wait_for(lambda: len(read_recording(game / "play.txt").inputs) > 20)
    assert app.finish() == (0 if fixed else 1)
