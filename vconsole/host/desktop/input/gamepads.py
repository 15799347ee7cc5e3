"""Gamepads, which may come and go in play."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import pygame
from pygame._sdl2 import controller

from vconsole.hardware import Button
from vconsole.host.desktop.input.sdl_names import sdl_names
from vconsole.host.session.input_latch import Latch

# Shares of a stick's travel. The gap between the two keeps it from chattering.
_PUSHED, _LET_GO = 0.5, 0.35
_FULL_TRAVEL = 32768
# A guess at the layout of a device that SDL does not know.
_PLAIN_BUTTONS = dict(
    enumerate(("A", "B", "X", "Y", "LEFTSHOULDER", "RIGHTSHOULDER", "BACK", "START", "BACK", "START"))
)
_PLAIN_AXES = {0: "LEFTX", 1: "LEFTY"}
_BUTTONS, _AXES = sdl_names("CONTROLLER_BUTTON_"), sdl_names("CONTROLLER_AXIS_")


class _Device(NamedTuple):
    pad: int
    joystick: Any
    controller: Any  # None if SDL does not know the layout


class Gamepads:
    """Each device plugged in drives whichever pad has fewer."""

    def __init__(self, latch: Latch, bindings: Mapping[str, Button]) -> None:
        self.bindings = bindings
        self.divert: Callable[[str], None] | None = None
        """While set, it gets the name of each control pressed, and the game does not."""
        self._down: set[tuple[int, str | None]] = set()
        self._latch = latch
        self._devices: dict[int, _Device] = {}
        pygame.joystick.init()
        controller.init()

    def handle(self, event: pygame.event.Event) -> str | None:
        """Take an event. Returns news for the player, if there is any."""
        if event.type == pygame.JOYDEVICEADDED:
            return self._plug(event.device_index)
        identity = getattr(event, "instance_id", None)
        if identity is None or identity not in self._devices:
            return None
        if event.type == pygame.JOYDEVICEREMOVED:
            self._latch.release_all(lambda source: isinstance(source, tuple) and source[0] == identity)
            return f"Pad {self._devices.pop(identity).pad + 1} unplugged"
        if event.type in (pygame.CONTROLLERBUTTONDOWN, pygame.CONTROLLERBUTTONUP):
            self._set(identity, _BUTTONS.get(event.button), event.type == pygame.CONTROLLERBUTTONDOWN)
        elif event.type == pygame.CONTROLLERAXISMOTION:
            self._tilt(identity, _AXES.get(event.axis), event.value / _FULL_TRAVEL)
        elif self._devices[identity].controller is None:
            self._handle_plain(identity, event)
        return None

    def _handle_plain(self, identity: int, event: pygame.event.Event) -> None:
        if event.type in (pygame.JOYBUTTONDOWN, pygame.JOYBUTTONUP):
            self._set(identity, _PLAIN_BUTTONS.get(event.button), event.type == pygame.JOYBUTTONDOWN)
        elif event.type == pygame.JOYAXISMOTION:
            self._tilt(identity, _PLAIN_AXES.get(event.axis), event.value)
        elif event.type == pygame.JOYHATMOTION:
            x, y = event.value
            for name, down in (("LEFT", x < 0), ("RIGHT", x > 0), ("UP", y > 0), ("DOWN", y < 0)):
                self._set(identity, f"DPAD_{name}", down)

    def _plug(self, index: int) -> str | None:
        try:
            joystick = pygame.joystick.Joystick(index)
            known = controller.Controller(index) if controller.is_controller(index) else None
        except RuntimeError:  # the base of both modules' errors
            return None  # unplugged again already
        if joystick.get_instance_id() in self._devices:
            return None
        pads = [device.pad for device in self._devices.values()]
        pad = min((0, 1), key=pads.count)
        self._devices[joystick.get_instance_id()] = _Device(pad, joystick, known)
        return f"Pad {pad + 1}: {joystick.get_name()}"

    def _tilt(self, identity: int, axis: str | None, value: float) -> None:
        for sign, travel in (("+", value), ("-", -value)):
            if not _LET_GO <= travel <= _PUSHED:
                self._set(identity, f"{axis}{sign}", travel > _PUSHED)

    def _set(self, identity: int, control: str | None, down: bool) -> None:
        source = identity, control
        if not down:
            self._down.discard(source)
            self._latch.release(source)
        elif control and source not in self._down:
            self._down.add(source)
            if self.divert:
                self.divert(control)
            elif control in self.bindings:
                self._latch.press(source, self._devices[identity].pad, self.bindings[control])
