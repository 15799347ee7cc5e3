import shutil
import time
from pathlib import Path

import pygame
import pytest

from tools.harness.command import TALLY, write_cartridge
from vconsole import Button, load
from vconsole.cartridge import bundled_names
from vconsole.cartridge.catalog import list_cartridges
from vconsole.host.desktop import launcher
from vconsole.host.desktop.display import pixels_of
from vconsole.host.desktop.launcher import Launcher, boot_cartridge
from vconsole.host.desktop.preferences import Preferences
from vconsole.host.desktop.settings.file import SettingsFile
from vconsole.host.desktop.window import Window
from vconsole.host.session.session import Session
from vconsole.testing import assert_picture, hold, play, random_play, tap, wait

ODD_TITLES = ["Тетрис 冒険", "A title that goes on and on, far past the edge", "Ünï 🎮", "\u0301", "W" * 200]


def menu_of(titles, splash=False):
    console = load(boot_cartridge())
    profiles = ["nes", "genesis", "", "gbc", "snes"]
    entries = [(title, profiles[index % 5], f"{title}.py", index > 4) for index, title in enumerate(titles)]
    console.system["menu"] = {"entries": entries, "cursor": 0, "splash": splash, "keys": ("ENTER", "F3")}
    return console, console.system["menu"]


def test_listing_runs_nothing_and_knows_a_game_from_a_script(tmp_path):
    trap = f"open({str(tmp_path / 'ran')!r}, 'w')\n"
    write_cartridge(tmp_path / "b", trap + "TITLE: str = 'Game\\n10'\nPROFILE = vconsole.SNES" + TALLY)
    write_cartridge(tmp_path / "c", trap + "TITLE = 'game 9'\nfrom game import main")
    write_cartridge(tmp_path / "script", trap + "def main(argv):\n    pass")
    (tmp_path / "slip.py").write_text("def main(console)\n    yield")
    (tmp_path / "computed.py").write_text(trap + "TITLE = str(1)\nPROFILE = pick()" + TALLY)
    (tmp_path / "noise.py").write_bytes(b"main\0\xff" + b"(" * 9999)
    (tmp_path / "torn.vcart").write_bytes(b"PK")
    shutil.copy(Path(__file__).parents[1] / "cartridge/samples/version1.vcart", tmp_path)
    entries = list_cartridges(tmp_path)
    assert [entry[:2] for entry in entries if not entry.bundled] == [
        ("computed", ""),
        ("game 9", "gbc"),
        ("Game 10", "snes"),
        ("Sample, première", "nes"),
        ("slip", ""),
        ("torn", ""),
    ]
    assert sorted(entry.path.name for entry in entries if entry.bundled) == bundled_names()
    assert not (tmp_path / "ran").exists()


def test_the_splash_ends_by_itself_and_the_menu_shows_odd_names(capsys):
    console, shared = menu_of([*ODD_TITLES, "Six", "Seven"], splash=True)
    assert_picture(play(console, wait(60)), "../golden/boot/splash.png")
    assert_picture(play(console, wait(30), tap(Button.DOWN), wait(20)), "../golden/boot/menu.png")
    assert shared["cursor"] == 1 and capsys.readouterr().err == ""


def test_the_press_that_skips_the_splash_chooses_nothing():
    console, shared = menu_of(["One"], splash=True)
    play(console, wait(2), hold(Button.A, 5), wait(1))
    assert not shared["splash"] and "request" not in shared
    play(console, tap(Button.A))
    assert shared["request"] == "play"


def test_a_long_list_wraps_pages_and_repeats():
    console, shared = menu_of([f"Game {number}" for number in range(2000)])
    for script, cursor in ((tap(Button.UP), 1999), (tap(Button.LEFT), 1993), (hold(Button.DOWN, 60), 1999)):
        play(console, script)
        assert shared["cursor"] == cursor


@pytest.mark.parametrize("titles", [[], ODD_TITLES * 3, [str(7**number) * 9 for number in range(40, 60)]])
def test_any_list_fits_the_hardware(titles, capsys):
    play(menu_of(titles)[0], random_play(120, seed=2))
    assert capsys.readouterr().err == ""


@pytest.fixture
def window(tmp_path, monkeypatch):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    write_cartridge(tmp_path / "a", TALLY)
    write_cartridge(tmp_path / "b", "import sys\ndef main(console):\n    yield\n    sys.exit()")
    write_cartridge(tmp_path / "c", "def main(console):\n    yield 1 / 0")
    (tmp_path / "d.vcart").write_bytes(b"PK")
    window = Window(Session(boot_cartridge()), scale=3)
    window.add(Preferences(window))
    window.add(Launcher(window, tmp_path))
    window.controls.find_gamepads()
    press(window, "X")
    yield window
    window.close()


def press(window, *keys, mod=0):
    for key in keys:
        for kind in (pygame.KEYDOWN, pygame.KEYUP):
            pygame.event.post(pygame.event.Event(kind, scancode=getattr(pygame, f"KSCAN_{key}"), mod=mod))
        session, start = window.session, window.session.position
        window.tick()
        while (
            session.playing and not window.dialog and window.running and start <= session.position < start + 3
        ):
            window.tick()


def test_every_way_out_of_a_game_leads_to_the_menu(window, monkeypatch):
    session = window.session
    press(window, "RETURN")
    assert session.header.title == "a"
    press(window, "ESCAPE", "UP", "RETURN", "DOWN", "RETURN", "T")
    assert (session.cartridge, window.caption) == (boot_cartridge(), "vconsole: b")
    press(window, "DOWN", "RETURN", "T")
    assert "ZeroDivisionError" in session.fault.cause
    press(window, "F4", "DOWN", "RETURN")
    assert session.cartridge == boot_cartridge() and "damaged" in session.notice[0]
    press(window, "UP", "UP", "UP", "Z")
    assert session.header.title == "a"
    monkeypatch.setattr(launcher, "_HOLD_S", 0)
    window.controls.latch.press("gamepad", 0, Button.START | Button.SELECT)
    press(window, "T", "T")
    assert session.cartridge == boot_cartridge() and window.running
    press(window, "ESCAPE")
    assert not window.running


def test_each_game_from_the_menu_gets_a_fresh_seed(window):
    press(window, "RETURN")
    first = window.session.seed
    press(window, "F4", "T", "RETURN")
    assert window.session.header.title == "a" and window.session.seed != first


def test_esc_pauses_and_offers_resume_settings_and_quit(window):
    session = window.session
    press(window, "RETURN")
    for way_back in (["ESCAPE"], ["RETURN"], ["DOWN", "RETURN", "RETURN", "ESCAPE"]):
        press(window, "ESCAPE")
        position = session.position
        press(window, "T", *way_back[:-1])
        assert session.position == position
        press(window, way_back[-1])
        assert session.position > position and session.header.title == "a"
    assert stored().lcd_grid
    assert set(list(session.inputs)[3:]) == {(0, 0)}


def stored():
    return SettingsFile(pytest.fail).load()


def test_a_key_is_remapped_in_the_window_and_kept(window):
    press(window, "RETURN", "F3")
    position = window.session.position
    press(window, "TAB", "RETURN", "P")
    press(window, "RETURN", mod=pygame.KMOD_SHIFT)
    press(window, "G", "RETURN", "F3", "RETURN", "ESCAPE")
    assert window.session.position == position
    assert (stored().controls["pad1"]["UP"], stored().controls["actions"]["pause"]) == (["P", "G"], ["PAUSE"])
    press(window, "ESCAPE", "P")
    assert Button.UP in [
        window.session.inputs[step][0] for step in range(position, len(window.session.inputs))
    ]
    press(window, "F3", "TAB", "UP", "RETURN")
    assert stored().controls["pad1"]["UP"] == ["UP"]


def test_a_gamepad_alone_can_remap_itself(window):
    press(window, "BACKSPACE")
    for control in ("DPAD_LEFT", "DPAD_LEFT", "A", "TRIGGERLEFT+", "TRIGGERLEFT+", "B"):
        window.controls.gamepads._set_control(0, control, True)
        window.controls.gamepads._set_control(0, control, control.endswith("+"))
    pygame.event.post(pygame.event.Event(pygame.CONTROLLERBUTTONUP, instance_id=0, button=1))
    window.tick()
    assert window.dialog is None and stored().controls["gamepad"]["UP"] == ["TRIGGERLEFT+"]
    assert window.controls.gamepads.bindings["TRIGGERLEFT+"] == Button.UP


def test_the_lcd_look_changes_the_window_but_not_the_game(window):
    press(window, "RETURN", "P")
    picture, before = window.session.picture(), pixels_of(window.display.surface)[200:206, 300:306]
    press(window, "F8")
    after = pixels_of(window.display.surface)[200:206, 300:306]
    assert (
        (before == picture[0, 0]).all()
        and (after[1, 0] != before[1, 0]).any()
        and (after[1, 2] < after[1, 0]).all()
    )
    assert (window.session.picture() == picture).all() and stored().lcd_grid and stored().lcd_colors


def test_the_bare_command_in_a_real_window(desktop, tmp_path):
    write_cartridge(tmp_path / "игра", TALLY)
    app = desktop.launch(cwd=tmp_path)
    app.key("x")
    app.wait_for(lambda: app.title == "vconsole: игра")
    app.key("Return")
    app.wait_for(lambda: app.title == "игра")
    app.key("minus", "F3")
    time.sleep(0.3)
    app.wait_for(lambda: app.click(100, 55) or time.sleep(0.3) or stored().lcd_grid)
    app.key("Escape", "Escape", "Up", "Return")
    app.wait_for(lambda: app.title == "vconsole: игра")
    assert app.finish() == 0 and stored().volume == 9
