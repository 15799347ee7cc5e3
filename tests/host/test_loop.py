"""The window's loop, on a clock that moves only when it sleeps."""

import pygame
import pytest

from tools.harness.command import TALLY, write_cartridge
from vconsole import Button, Console
from vconsole.host.desktop import window as window_module
from vconsole.host.desktop.window import Window
from vconsole.host.session.session import Session


class Clock:
    def __init__(self):
        self.now = 0.0

    def perf_counter(self):
        return self.now

    def sleep(self, seconds):
        self.now += seconds + 0.0002  # A real sleep overshoots.


class Panel:
    size = (400, 300)
    closed = False

    def size_within(self, room):
        return self.size

    def open(self):
        self.closed = False

    def handle(self, event):
        return getattr(event, "scancode", None) == pygame.KSCAN_X

    def draw(self, surface):
        surface.fill("blue")

    def close(self):
        self.closed = True


@pytest.fixture
def window(tmp_path, monkeypatch):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    monkeypatch.setattr(window_module, "time", Clock())
    window = Window(Session(write_cartridge(tmp_path, TALLY)), scale=1, make_overlay=Panel)
    window.tick()
    yield window
    window.close()


def run_for(window, seconds):
    """Reticks the steps played and the ticks taken."""
    end, before, ticks = window_module.time.now + seconds, window.session.position, 0
    while window_module.time.now < end:
        window.tick()
        ticks += 1
    return window.session.position - before, ticks


def press(window, scancode):
    for kind in (pygame.KEYDOWN, pygame.KEYUP):
        pygame.event.post(pygame.Event(kind, scancode=scancode, key=0, mod=0))
    window.tick()


@pytest.mark.parametrize(("speed", "expected"), [(1, 59.7), (0.25, 14.9), (4, 238.9), (0, 0)])
def test_a_second_at_each_speed_takes_few_ticks(window, speed, expected):
    if speed:
        window.session.speed = speed
    else:
        window.session.pause()
    steps, ticks = run_for(window, 1)
    assert steps == pytest.approx(expected, rel=0.02, abs=1)
    assert ticks <= 62


def test_a_fast_display_gets_pictures_between_frames_until_the_key_says_no(window, monkeypatch):
    asked, render = [], Console.render
    monkeypatch.setattr(Console, "render", lambda console, t: asked.append(t) or render(console, t))
    window.refresh_hz = 60
    run_for(window, 0.2)
    assert not asked
    window.refresh_hz = 144
    steps, ticks = run_for(window, 1)
    assert steps in (59, 60) and 138 <= ticks <= 146
    assert len(asked) >= 138 and all(0 <= t < 1 for t in asked) and max(asked) > 0.8
    press(window, pygame.KSCAN_F2)
    asked.clear()
    run_for(window, 0.2)
    assert not asked


def test_an_overlay_takes_the_window_and_the_events_that_it_wants(window):
    press(window, pygame.KSCAN_F1)
    panel = window.overlay
    assert (window.display.size, window.display.surface.get_at((399, 0))) == (
        (400, 300),
        pygame.Color("blue"),
    )
    press(window, pygame.KSCAN_X)
    press(window, pygame.KSCAN_Z)
    assert {pads[0] for pads in window.session.inputs} == {0, Button.A}
    press(window, pygame.KSCAN_F1)
    assert (window.display.size, window.overlay, panel.closed) == ((160, 144), None, True)


def test_the_pace_follows_the_monitor_that_the_window_is_on(window, monkeypatch):
    monkeypatch.setattr(pygame.display, "get_desktop_refresh_rates", lambda: [60, 144])
    for monitor, rate in ((1, 144), (0, 60)):
        pygame.event.post(pygame.Event(pygame.WINDOWDISPLAYCHANGED, display_index=monitor))
        window.tick()
        assert window.refresh_hz == rate


def test_the_window_says_if_the_slow_back_end_is_in_use(backend, window):
    assert ("Drawing is slow" in window.session.notice.text) == (backend == "numpy")


def test_the_input_method_is_on_only_while_something_takes_text(window, monkeypatch, tmp_path):
    calls = []
    monkeypatch.setattr(pygame.key, "start_text_input", lambda: calls.append("start"))
    monkeypatch.setattr(pygame.key, "stop_text_input", lambda: calls.append("stop"))
    window.session.switch(write_cartridge(tmp_path / "typist", TALLY + "DEVICES = ['keyboard']"))
    keyboard = window.session.console.keyboard
    for change in (keyboard.start, keyboard.stop, window.toggle_overlay, window.toggle_overlay):
        change()
        window.tick()
    assert calls == ["start", "stop", "start", "stop"]
