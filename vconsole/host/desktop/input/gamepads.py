"""Gamepads, which may be plugged in and unplugged during play."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import pygame
from pygame._sdl2 import controller

from vconsole.hardware import Button
from vconsole.host.desktop.input.sdl_names import sdl_names
from vconsole.host.session.input_latch import InputLatch

# These are fractions of a stick's travel. The gap keeps a stick near the threshold from flickering.
_PRESS_THRESHOLD = 0.5
_RELEASE_THRESHOLD = 0.35
_FULL_TRAVEL = 32768
# This is a guess at the layout of a device that SDL does not know.
_JOYSTICK_BUTTONS = dict(
    enumerate(("A", "B", "X", "Y", "LEFTSHOULDER", "RIGHTSHOULDER", "BACK", "START", "BACK", "START"))
)
_JOYSTICK_AXES = {0: "LEFTX", 1: "LEFTY"}
_BUTTONS = sdl_names("CONTROLLER_BUTTON_")
_AXES = sdl_names("CONTROLLER_AXIS_")


class _Device(NamedTuple):
    pad: int
    joystick: Any
    controller: Any
    """This is None if SDL does not know the device's layout."""


class Gamepads:
    """A new device drives whichever of the console's two pads has fewer devices."""

    def __init__(self, latch: InputLatch, bindings: Mapping[str, Button]) -> None:
        self.bindings = bindings
        self.divert: Callable[[str], None] | None = None
        """While set, it gets the name of each control pressed, and the game does not."""
        self._down: set[tuple[int, str | None]] = set()
        self._latch = latch
        self._devices: dict[int, _Device] = {}
        pygame.joystick.init()
        controller.init()

    def handle(self, event: pygame.event.Event) -> str | None:
        """Take an event. Returns a notice for the player, if there is one."""
        if event.type == pygame.JOYDEVICEADDED:
            return self._connect(event.device_index)
        instance_id = getattr(event, "instance_id", None)
        if instance_id is None or instance_id not in self._devices:
            return None
        if event.type == pygame.JOYDEVICEREMOVED:
            self._latch.release_all(lambda source: isinstance(source, tuple) and source[0] == instance_id)
            return f"Pad {self._devices.pop(instance_id).pad + 1} unplugged"
        if event.type in (pygame.CONTROLLERBUTTONDOWN, pygame.CONTROLLERBUTTONUP):
            self._set_control(
                instance_id, _BUTTONS.get(event.button), event.type == pygame.CONTROLLERBUTTONDOWN
            )
        elif event.type == pygame.CONTROLLERAXISMOTION:
            self._move_axis(instance_id, _AXES.get(event.axis), event.value / _FULL_TRAVEL)
        elif self._devices[instance_id].controller is None:
            self._handle_joystick(instance_id, event)
        return None

    def _handle_joystick(self, instance_id: int, event: pygame.event.Event) -> None:
        if event.type in (pygame.JOYBUTTONDOWN, pygame.JOYBUTTONUP):
            self._set_control(
                instance_id, _JOYSTICK_BUTTONS.get(event.button), event.type == pygame.JOYBUTTONDOWN
            )
        elif event.type == pygame.JOYAXISMOTION:
            self._move_axis(instance_id, _JOYSTICK_AXES.get(event.axis), event.value)
        elif event.type == pygame.JOYHATMOTION:
            x, y = event.value
            for name, down in (("LEFT", x < 0), ("RIGHT", x > 0), ("UP", y > 0), ("DOWN", y < 0)):
                self._set_control(instance_id, f"DPAD_{name}", down)

    def _connect(self, index: int) -> str | None:
        try:
            joystick = pygame.joystick.Joystick(index)
            known = controller.Controller(index) if controller.is_controller(index) else None
        except RuntimeError:  # The errors of both pygame modules derive from this.
            return None  # The device has already been unplugged again.
        if joystick.get_instance_id() in self._devices:
            return None
        pads = [device.pad for device in self._devices.values()]
        pad = min((0, 1), key=pads.count)
        self._devices[joystick.get_instance_id()] = _Device(pad, joystick, known)
        return f"Pad {pad + 1}: {joystick.get_name()}"

    def _move_axis(self, instance_id: int, axis: str | None, value: float) -> None:
        for sign, travel in (("+", value), ("-", -value)):
            if not _RELEASE_THRESHOLD <= travel <= _PRESS_THRESHOLD:
                self._set_control(instance_id, f"{axis}{sign}", travel > _PRESS_THRESHOLD)

    def _set_control(self, instance_id: int, control: str | None, down: bool) -> None:
        source = instance_id, control
        if not down:
            self._down.discard(source)
            self._latch.release(source)
        elif control and source not in self._down:
            self._down.add(source)
            if self.divert:
                self.divert(control)
            elif control in self.bindings:
                self._latch.press(source, self._devices[instance_id].pad, self.bindings[control])
