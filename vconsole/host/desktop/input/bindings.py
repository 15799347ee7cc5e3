"""Which key or gamepad control does what. Plain data, so that it can be stored and remapped."""

from collections.abc import Mapping
from typing import NamedTuple

from vconsole.hardware import Button


class Bindings(NamedTuple):
    """Keys are named by position, as SDL's scancodes: "Z" is the key that a US keyboard labels Z."""

    keys: tuple[Mapping[str, Button], Mapping[str, Button]]
    """The keys of the first pad and of the second."""
    gamepad: Mapping[str, Button]
    """Controls go by SDL's names. An axis has + or - after its name."""
    actions: Mapping[str, str]
    """Each shortcut key, and the name of its entry in `Window.actions`."""


DEFAULT_BINDINGS = Bindings(
    keys=(
        {
            "UP": Button.UP,
            "DOWN": Button.DOWN,
            "LEFT": Button.LEFT,
            "RIGHT": Button.RIGHT,
            "Z": Button.A,
            "SPACE": Button.A,
            "X": Button.B,
            "C": Button.C,
            "A": Button.X,
            "S": Button.Y,
            "D": Button.Z,
            "Q": Button.L,
            "W": Button.R,
            "E": Button.MODE,
            "RETURN": Button.START,
            "RSHIFT": Button.SELECT,
            "BACKSPACE": Button.SELECT,
        },
        {
            "I": Button.UP,
            "K": Button.DOWN,
            "J": Button.LEFT,
            "L": Button.RIGHT,
            "N": Button.A,
            "M": Button.B,
            "COMMA": Button.C,
            "O": Button.START,
            "U": Button.SELECT,
        },
    ),
    # No profile has both L and Z, R and C, or SELECT and MODE, so each pair can share a control.
    gamepad={
        "DPAD_UP": Button.UP,
        "DPAD_DOWN": Button.DOWN,
        "DPAD_LEFT": Button.LEFT,
        "DPAD_RIGHT": Button.RIGHT,
        "LEFTY-": Button.UP,
        "LEFTY+": Button.DOWN,
        "LEFTX-": Button.LEFT,
        "LEFTX+": Button.RIGHT,
        "A": Button.A,
        "B": Button.B,
        "X": Button.X,
        "Y": Button.Y,
        "LEFTSHOULDER": Button.L | Button.Z,
        "RIGHTSHOULDER": Button.R | Button.C,
        "START": Button.START,
        "BACK": Button.SELECT | Button.MODE,
    },
    actions={
        "ESCAPE": "quit",
        "P": "pause",
        "PAUSE": "pause",
        "F1": "debug",
        "F2": "smooth",
        "F3": "settings",
        "F4": "menu",
        "F8": "lcd",
        "F9": "gif",
        "F10": "restart",
        "F11": "fullscreen",
        "F12": "screenshot",
        "0": "mute",
        "MINUS": "volume_down",
        "EQUALS": "volume_up",
    },
)
