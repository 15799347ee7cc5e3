import ctypes
import sys
from pathlib import Path

import pygame
import pytest

from vconsole import Button
from vconsole.host.desktop.input.bindings import DEFAULT_BINDINGS
from vconsole.host.desktop.input.controls import Controls
from vconsole.host.session.input_latch import InputLatch

A = int(Button.A)


def samples(latch, count):
    return [latch.sample()[0] for _ in range(count)]


def test_a_tap_between_two_steps_is_seen_once():
    latch = InputLatch()
    latch.press("key", 0, A)
    latch.release("key")
    assert samples(latch, 2) == [A, 0]


def test_letting_go_and_pressing_again_between_steps_is_a_second_press():
    latch = InputLatch()
    latch.press("key", 0, A)
    latch.sample()
    latch.release("key")
    latch.press("key", 0, A)
    assert samples(latch, 3) == [0, A, A]


def test_a_button_stays_down_while_any_of_its_keys_is():
    latch = InputLatch()
    latch.press("one", 0, A)
    latch.sample()
    latch.press("two", 0, A)
    latch.release("one")
    assert samples(latch, 2) == [A, A]


def test_bindings_are_data():
    controls = Controls(DEFAULT_BINDINGS._replace(keys=({}, {"H": Button.B}), actions={"G": "pause"}))
    presses = [
        pygame.Event(pygame.KEYDOWN, scancode=code, mod=0) for code in (pygame.KSCAN_H, pygame.KSCAN_G)
    ]
    assert [controls.press(event) for event in presses] == [None, "pause"]
    assert controls.latch.sample() == (0, Button.B)
    with pytest.raises(ValueError, match='no key called "HYPER"'):
        controls.bind(DEFAULT_BINDINGS._replace(actions={"HYPER": "quit"}))


class Bench:
    """SDL's virtual devices, which reach us by the same events as real ones."""

    def __init__(self):
        loaded = Path("/proc/self/maps").read_text().splitlines()
        self.sdl = ctypes.CDLL(next(line[line.index("/") :] for line in loaded if "libSDL2-2" in line))
        self.sdl.SDL_JoystickOpen.restype = ctypes.c_void_p
        self.controls = Controls(DEFAULT_BINDINGS)
        self.controls.find_gamepads()

    def plug(self, known):
        index = self.sdl.SDL_JoystickAttachVirtual(int(known), 6, 15, 1)
        self.pads()
        return ctypes.c_void_p(self.sdl.SDL_JoystickOpen(index))

    def set(self, device, kind, number, value):
        getattr(self.sdl, f"SDL_JoystickSetVirtual{kind}")(device, number, value)
        return self.pads()

    def pads(self):
        for event in pygame.event.get():
            self.controls.gamepads.handle(event)
        return self.controls.latch.sample()


@pytest.mark.skipif(sys.platform != "linux", reason="finds SDL through /proc")
def test_gamepads_come_and_go_in_play(monkeypatch):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    monkeypatch.setenv("SDL_JOYSTICK_ALLOW_BACKGROUND_EVENTS", "1")
    pygame.display.init()
    try:
        bench = Bench()
        if pygame.joystick.get_count():
            pytest.skip("a real gamepad is plugged in")
        first, second = bench.plug(known=True), bench.plug(known=False)
        assert bench.set(first, "Button", pygame.CONTROLLER_BUTTON_A, 1) == (Button.A, 0)
        tilts = [bench.set(first, "Axis", 0, value)[0] for value in (-8000, -30000, -14000, -8000)]
        assert tilts == [Button.A, Button.A | Button.LEFT, Button.A | Button.LEFT, Button.A]
        assert bench.set(second, "Hat", 0, pygame.HAT_UP) == (Button.A, Button.UP)
        bench.sdl.SDL_JoystickDetachVirtual(0)
        assert bench.pads() == (0, Button.UP)
        assert bench.set(bench.plug(known=True), "Button", pygame.CONTROLLER_BUTTON_B, 1) == (
            Button.B,
            Button.UP,
        )
    finally:
        pygame.quit()
