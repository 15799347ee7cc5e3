"""The overlay in a real window, with real keys and a real mouse."""

import contextlib
import shlex
import sys
from functools import partial

import pygame

from tools.harness.command import write_cartridge
from tools.harness.debugger import User, write_faults
from tools.harness.display import Desktop
from vconsole import Button
from vconsole.cartridge.recording import read_recording
from vconsole.debugger.ui import font, theme


def shows(app, place, text, color):
    """Whether the text is at that place: its fully inked pixels are there, and its blank ones are not."""
    ink = pygame.surfarray.array_alpha(font.lettering(text, color)).T
    found = (app.grab()[place.top : place.bottom, place.left : place.left + ink.shape[1]] == color).all(
        axis=2
    )
    return found.shape == ink.shape and found[ink == 255].all() and not found[ink == 0].any()


def expect_text(app, model, text, color):
    model.look()
    place = next(rect for rect, shown in reversed(model.canvas.texts) if shown == text)
    app.wait_for(lambda: shows(app, place, text, color))


def click_in_both(app, model, place):
    model.click_at(place)
    app.click(*place)


def test_the_manuals_walk_through_in_a_real_window(desktop, tmp_path):
    cartridge = write_faults(tmp_path)
    model = User(cartridge, 2)  # It takes the same clicks, and so says where things are.
    app = desktop.launch("run", cartridge, "--scale", 2)
    app.key("F1")
    app.wait_for(lambda: app.geometry()[2:] == model.overlay.size)
    app.wait_for(lambda: app.grab().shape[1::-1] == model.overlay.size)  # None of it is off the desktop.

    expect = partial(expect_text, app, model)
    click = partial(click_in_both, app, model)

    expect("Pause  ", theme.TEXT)
    expect("Owners", theme.TEXT)
    click(model.place_of_pixel(14, 44))
    expect("'coin 0'", theme.BLUE)
    click(model.place_of("OAM 12"))
    expect("11/10", theme.RED)

    click(model.control("y").center)
    app.key("2", "0", "Return")
    x, y = model.place_of_pixel(14, 24)
    app.wait_for(lambda: app.grab()[y, x].tolist() == [255, 206, 66])
    app.key("Delete")
    app.wait_for(lambda: app.grab()[y, x].tolist() != [255, 206, 66])
    model.key("ESCAPE")

    app.click(*model.place_of("coin 5"), button=5)
    model.send(pygame.MOUSEMOTION, pos=model.place_of("coin 5"))
    model.send(pygame.MOUSEWHEEL, y=-1)
    expect("coin 5", theme.TEXT)

    app.key("F6", "F6", "7")
    model.key("7")
    expect("Previous overrun", theme.TEXT)
    bar = model.control("rewind")
    app.move(*bar.center)
    app.xdotool("mousedown", 1, "mousemove", "--window", app.window, bar.x - 30, bar.y, "mouseup", 1)
    model.key("HOME")
    expect(" gbc, frame 1 ", theme.QUIET)
    click(model.place_of("Play on"))
    model.session.continue_rerun()
    expect("Pause  ", theme.TEXT)

    app.key("F1")
    app.wait_for(lambda: app.geometry()[2:] == (320, 288))
    app.key("F1")
    app.wait_for(lambda: app.geometry()[2:] != (320, 288))
    app.key("Escape")
    app.wait_for(lambda: app.geometry()[2:] == (320, 288))
    assert app.finish() == 0 and "Traceback" not in app.output


WALKER = """
import bios

def main(console):
    video = bios.Video(console)
    console.reg.update({"NR12": 0xF0, "NR11": 0x80, "NR13": 0xD6, "NR14": 0x86})
    console.sram[0:5] = b"SAVED"
    presses = 0
    while True:
        if console.pad.pressed:
            presses += 1
            console.reg.BRIGHTNESS = 200
        console.debug.watch(presses=presses)
        video.submit(bios.Frame([], backdrop="#004000"))
        yield
"""


def test_the_new_panels_a_breakpoint_and_the_editor_in_a_real_window(desktop, tmp_path):
    cartridge = write_cartridge(tmp_path / "walker", WALKER)
    opened = tmp_path / "opened.txt"
    editor = shlex.join([sys.executable, "-c", "import sys; open(sys.argv[1], 'w').write(sys.argv[2])"])
    editor += f" {shlex.quote(str(opened))} {{file}}:{{line}}"
    model = User(cartridge, 2, "breaks")
    model.play(2)
    app = desktop.launch("run", cartridge, "--debug", "breaks", VCONSOLE_EDITOR=editor)
    app.wait_for(lambda: app.grab().shape[1::-1] == model.overlay.size)

    expect = partial(expect_text, app, model)
    click = partial(click_in_both, app, model)

    def key(name):
        model.key(name.upper())
        app.key(name)

    expect("What to type", theme.TEXT)
    app.click(*model.control("breakpoint").center)
    app.key(*"brightness", "Return")
    model.fill_in("breakpoint", "brightness")
    expect("1 breakpoint", theme.TEXT)
    key("p")
    expect("Pause  ", theme.TEXT)
    app.key("z")
    model.play(1, Button.A)
    expect("Breakpoint: BRIGHTNESS", theme.RED)
    expect("console.reg.BRIGHTNESS = 200", theme.TEXT)
    app.key("f")
    app.wait_for(lambda: opened.exists() and opened.read_text() == f"{model.session.cartridge.main}:11")

    key("v")
    expect("1", theme.TEXT)
    expect("main()", theme.VIOLET)
    key("r")
    click(model.control("show save").center)
    expect("SAVED...........", theme.QUIET)
    key("y")
    expect("A4 -1", theme.YELLOW)
    mute = model.control("mute pulse 1")
    click(mute.center)
    app.wait_for(lambda: tuple(app.grab()[mute.y + 1, mute.x + 1]) == theme.CHOSEN)
    key("t")
    expect("video.submit", theme.TEXT)

    key("v")
    app.key("F10")
    model.session.restart()
    model.play(2)
    expect("0", theme.TEXT)
    app.key("F1")
    assert app.finish() == 0 and "Traceback" not in app.output


def test_on_a_4k_screen_opening_the_overlay_enlarges_the_window(desktop, tmp_path):
    with contextlib.closing(Desktop(tmp_path, (3840, 2160))) as large:
        app = large.launch("run", "hello")
        app.key("F1")
        app.wait_for(lambda: app.geometry()[2:] == (3840, 2064))
        tab = User("hello", 1).control("time")
        app.click(3 * tab.centerx, 3 * tab.centery)
        app.wait_for(lambda: tuple(app.grab()[3 * tab.y + 2, 3 * tab.x + 2]) == theme.CHOSEN)


def test_watch_can_start_afresh(desktop, tmp_path):
    source = "def main(console):\n    print('start', flush=True)\n    for _ in range(5):\n        yield\n"
    source += "    print('old end', flush=True)\n"
    cartridge = write_cartridge(tmp_path, source)
    app = desktop.launch("run", cartridge, "--watch", "--fresh", "--record", tmp_path / "run.vrec")
    app.wait_for(lambda: len(read_recording(tmp_path / "run.vrec").inputs) > 60)
    app.key("p")
    write_cartridge(tmp_path, source.replace("old", "new") + "    raise SystemExit\n")
    assert app.process.wait(40) == 0
    assert app.output.count("start") == 2 and len(read_recording(tmp_path / "run.vrec").inputs) == 6
