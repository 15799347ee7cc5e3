"""The Python side of a page, with a stand-in for its script. tools/check_web.py uses a real browser."""

import base64
from pathlib import Path

import pytest

from tools.harness.command import write_cartridge
from vconsole import NES, Button
from vconsole.cartridge.locate import Cartridge
from vconsole.host.session.save_format import VERSION, decode
from vconsole.host.web import player as player_module
from vconsole.host.web.player import WebPlayer
from vconsole.host.web.saves import BrowserStore

SAMPLE = Path(__file__).parents[1] / "saves/samples/version1.sav"
GAME = """
from vconsole import Button
ID = "one"
PROFILE = "nes"

def main(console):
    while True:
        console.sram[0] += Button.A in console.pad.pressed
        if Button.B in console.pad.pressed:
            1 / 0
        yield
"""


class FakePage:
    def __init__(self):
        self.items = {}
        self.refusal = None
        self.notices = []
        self.faults = []
        self.pictures = 0

    def draw(self, rgb, width, height):
        assert len(rgb) == 3 * width * height
        self.pictures += 1

    def notify(self, text):
        self.notices.append(text)

    def stop(self, fault):
        self.faults.append(fault)

    def soundQueued(self):  # noqa: N802
        return 2000

    def queueSound(self, samples):  # noqa: N802
        assert samples.format == "h"

    def stored(self, key):
        return self.items.get(key, "")

    def store(self, key, text):
        if self.refusal:
            raise self.refusal
        self.items[key] = text

    # These make it a Storage as well.
    read = stored
    write = store


@pytest.fixture
def page():
    return FakePage()


@pytest.fixture
def start(tmp_path, monkeypatch, page):
    game = Cartridge("game", write_cartridge(tmp_path, GAME) / "main.py")
    monkeypatch.setattr(player_module, "open_game", lambda *place: game)

    def start():
        player = WebPlayer(page, "game", "main.py")
        player.resume(0.0)
        return player

    return start


@pytest.mark.parametrize("display_hz", [30, 50, 60, 144])
def test_the_profiles_rate_holds_on_any_display(start, page, display_hz):
    player = start()
    for tick in range(3 * display_hz + 1):
        player.tick(tick / display_hz)
    assert player.session.position - 2 == int(3 / NES.frame_period)
    assert page.pictures <= player.session.position


def test_a_finger_that_gains_a_button_does_not_press_the_first_again(start):
    player = start()
    for tick, buttons in enumerate([Button.A, Button.A | Button.UP, Button.A | Button.UP, Button.A]):
        player.hold("finger", 0, buttons)
        player.tick(tick / 60)
    assert player.session.console.sram[0] == 1
    assert player.session.console.pad.held == Button.A


def test_a_fault_is_shown_once_by_its_own_file_and_line_and_the_save_is_kept(start, page):
    player = start()
    player.hold("keys", 0, Button.A | Button.B)
    player.tick(0.0)
    player.tick(1.0)
    [fault] = page.faults
    assert fault.startswith('File "main.py", line 9, in main')
    assert start().session.console.sram[0] == 1


def test_full_storage_is_reported_once_and_play_goes_on(start, page):
    page.refusal = RuntimeError("QuotaExceededError: no room")
    player = start()
    for tick in range(6):
        player.hold("key", 0, Button.A * (tick % 2))
        player.tick(tick / 60)
        player.suspend()
    [notice] = page.notices
    assert "is full" in notice
    assert player.session.console.sram[0] == 3


def saved(page, *values, reports=None):
    store = BrowserStore(page, "one", (reports if reports is not None else []).append)
    store.load()
    for value in values:
        store.store(bytes([value]).ljust(0x8000, b"\0"))
        store.close()
    return store


def test_a_desktop_save_is_read_as_it_is(page):
    page.items["vconsole/one/current"] = base64.b64encode(SAMPLE.read_bytes()).decode()
    assert saved(page).load() == decode(SAMPLE.read_bytes())


def test_a_save_is_in_the_desktops_format(page):
    saved(page, 7)
    assert decode(base64.b64decode(page.items["vconsole/one/current"]))[:2] == b"\7\0"


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("not Base64 é", "damaged"),
        ("VkNTQVZF", "damaged"),
        (base64.b64encode(b"VCSAVE\r\n" + bytes([VERSION + 1]) + bytes(20)).decode(), "newer"),
    ],
)
def test_an_unusable_save_is_set_aside_for_the_last_good_one(page, text, kind):
    saved(page, 1, 2)
    page.items["vconsole/one/current"] = text
    reports = []
    assert BrowserStore(page, "one", reports.append).load()[0] == 1
    assert page.items[f"vconsole/one/{kind}-1"] == text
    assert "last good save" in reports[-1]


def test_a_tab_does_not_overwrite_what_another_has_saved(page):
    reports = []
    first = saved(page, 1, reports=reports)
    saved(page, 2)
    first.store(b"\3")
    first.close()
    assert saved(page).load()[0] == 2
    assert "another tab" in reports[0]
