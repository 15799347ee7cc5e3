"""The pointer, typing and seeds in the real window, with real X events."""

import numpy as np
import pytest

from tests.support.needs import require_programs
from tools.harness.command import TALLY, write_cartridge
from vconsole.cartridge.recording import read_recording
from vconsole.testing import replay

# Its colour depends on everything that it has seen, so a replay that loses one event differs.
REPORTER = """
import zlib
from vconsole import Button, Key

DEVICES = ["pointer", "keyboard"]

def main(console):
    pointer, keyboard = console.pointer, console.keyboard
    console.reg.DISPLAY = 1
    line, total, inside = "", 0, False
    print("ready", flush=True)
    while True:
        seen = [f"pad {button.name}" for button in console.pad.pressed]
        for name, button in (("main", pointer), ("right", pointer.right), ("middle", pointer.middle)):
            seen += [f"{name} down {pointer.x} {pointer.y} {pointer.inside}"] * button.pressed
            seen += [f"{name} up {pointer.x} {pointer.y} {pointer.inside}"] * button.released
        seen += [f"wheel {pointer.wheel}"] * bool(pointer.wheel)
        seen += ["left"] * (inside and not pointer.inside)
        inside = pointer.inside
        line = keyboard.edit(line)
        if Key.ENTER in keyboard.keys:
            seen.append(f"typed {ascii(line)}")
            keyboard.stop()
        if Button.B in console.pad.pressed:
            keyboard.start()
        if keyboard.keys and not line:
            seen.append("erased")
        for event in seen:
            print(event, flush=True)
        total = zlib.crc32(f"{seen} {line} {pointer.x} {pointer.y}".encode(), total) if seen else total
        console.reg.BACKDROP = total & 0x7FFF | 2
        yield
"""


def start(desktop, tmp_path, *flags):
    game = write_cartridge(tmp_path / "game", REPORTER)
    desktop.tool("xdotool", "mousemove", 0, 0)
    app = desktop.launch("run", game, "--record", tmp_path / "r.vrec", *flags)
    expect(app, "ready")
    return app


def expect(app, line):
    app.wait_for(lambda: line in app.output.splitlines())


def finish_and_replay(app, tmp_path, x, y):
    """Quit, and check every recorded picture, and that the last one is what the window showed."""
    app.wait_for(
        lambda: (app.grab()[y, x] == replay(tmp_path / "game", tmp_path / "r.vrec").screen[0, 0]).all()
    )
    assert app.finish() == 0
    inputs = read_recording(tmp_path / "r.vrec").inputs
    assert inputs.version == 2 and all(inputs.checksum(step) is not None for step in range(len(inputs)))
    assert replay(tmp_path / "game", tmp_path / "r.vrec").steps == len(inputs)


@pytest.mark.parametrize(
    ("profile", "size", "scale", "left", "top"),
    [
        ("gbc", (160, 144), 1, 0, 0),
        ("gbc", (701, 500), 3, 110, 34),
        ("nes", (512, 600), 2, 0, 60),
        ("genesis", (1000, 672), 3, 20, 0),
    ],
)
def test_the_pointer_at_each_scale_and_with_borders(desktop, tmp_path, profile, size, scale, left, top):
    app = start(desktop, tmp_path, "--profile", profile, "--scale", 1)
    app.xdotool("windowmove", app.window, 40, 40, "windowsize", "--sync", app.window, *size)
    app.wait_for(lambda: np.argwhere(app.grab().any(axis=2))[:1].tolist() == [[top, left]])
    app.click(left + 10 * scale, top + 20 * scale)
    expect(app, "main up 10 20 True")
    app.click(left + 160 * scale - 1, top + 144 * scale - 1, button=3)
    expect(app, "right down 159 143 True")
    app.click(left, top, button=2)
    expect(app, "middle down 0 0 True")
    app.click(left, top, button=4)
    expect(app, "wheel 1")
    if left:
        app.click(left - 1, top)
        expect(app, "main down -1 0 False")
    if top:
        app.click(left, top - 1)
        expect(app, "main down 0 -1 False")
    app.move(left + 5 * scale, top + 5 * scale)
    app.xdotool("mousedown", 1)
    expect(app, "main down 5 5 True")
    app.xdotool("mousemove", 10, 40 + top, "mouseup", 1)  # The drag ends 30 pixels left of the window.
    expect(app, f"main up {(-30 - left) // scale} 0 False")
    finish_and_replay(app, tmp_path, left, top)


def test_the_pointer_is_not_inside_once_it_leaves_the_window(desktop, tmp_path):
    app = start(desktop, tmp_path, "--scale", 2)
    app.click(50, 50)
    expect(app, "main up 25 25 True")
    app.xdotool("mousemove", 0, 0)
    expect(app, "left")


def test_typed_letters_are_neither_buttons_nor_shortcuts(desktop, tmp_path):
    require_programs("setxkbmap")
    desktop.tool("setxkbmap", "fr")
    app = start(desktop, tmp_path, "--scale", 2)
    app.key("x")
    expect(app, "pad B")
    app.key("w", "w", "w", "w")
    app.key_down("BackSpace")
    expect(app, "erased")
    app.key_up("BackSpace")
    app.key("W", "p", "space", "eacute", "x", "BackSpace", "dead_circumflex", "o", "Left", "Return")
    expect(app, f"typed {'Wp éô'!a}")
    app.key("w")
    expect(app, "pad A")
    assert [line for line in app.output.splitlines() if "pad" in line] == ["pad B", "pad LEFT", "pad A"]
    finish_and_replay(app, tmp_path, 0, 0)


def test_each_launch_has_its_own_seed_and_a_fault_reports_it(desktop, tmp_path):
    game = write_cartridge(tmp_path, TALLY + "        assert console.steps < 5\n")
    seeds = set()
    for _ in range(2):
        app = desktop.launch("run", game, "--record", tmp_path / "r.vrec")
        app.wait_for(lambda app=app: "AssertionError" in app.output)
        assert app.finish() == 1
        seed = read_recording(tmp_path / "r.vrec").start.seed
        assert f"--seed {seed}." in app.output
        seeds.add(seed)
    assert len(seeds) == 2
