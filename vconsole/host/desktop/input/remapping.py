"""Bindings as the player edits them: for each button or action, a list of its keys or gamepad controls."""

from collections.abc import Mapping, Sequence
from functools import cache

from vconsole.hardware import PROFILES, Button
from vconsole.host.desktop.input.bindings import DEFAULT_BINDINGS, Bindings
from vconsole.host.desktop.input.sdl_names import sdl_codes, sdl_names

Layout = Mapping[str, Mapping[str, Sequence[str]]]
"""Lists of controls, by section ("pad1", "pad2", "gamepad" or "actions") and then by button or action."""

_BUTTON_ORDER = "UP DOWN LEFT RIGHT A B START SELECT X Y L R C Z MODE".split()  # noqa: SIM905


def _by_button(controls: Mapping[str, Button]) -> dict[str, list[str]]:
    return {name: [key for key, held in controls.items() if Button[name] in held] for name in _BUTTON_ORDER}


DEFAULT_LAYOUT: Layout = {
    "pad1": _by_button(DEFAULT_BINDINGS.keys[0]),
    "pad2": _by_button(DEFAULT_BINDINGS.keys[1]),
    "gamepad": _by_button(DEFAULT_BINDINGS.gamepad),
    "actions": {
        action: [key for key, does in DEFAULT_BINDINGS.actions.items() if does == action]
        for action in DEFAULT_BINDINGS.actions.values()
    },
}


@cache
def key_names() -> dict[int, str]:
    """The name of each key, by its scancode."""
    return sdl_names("KSCAN_")


def control_names(section: str) -> set[str]:
    if section != "gamepad":
        return set(sdl_codes("KSCAN_"))
    axes = {axis + sign for axis in sdl_codes("CONTROLLER_AXIS_") for sign in "+-"}
    return axes | set(sdl_codes("CONTROLLER_BUTTON_"))


def _by_control(section: Mapping[str, Sequence[str]]) -> dict[str, Button]:
    controls: dict[str, Button] = {}
    for button, names in section.items():
        for name in names:
            controls[name] = controls.get(name, Button(0)) | Button[button]
    return controls


def bindings_of(layout: Layout) -> Bindings:
    keys = _by_control(layout["pad1"]), _by_control(layout["pad2"])
    actions = {key: action for action, names in layout["actions"].items() for key in names}
    return Bindings(keys, _by_control(layout["gamepad"]), actions)


def _clash(section: str, target: str, other_section: str, other: str) -> bool:
    """Whether these two buttons or actions must not share a control."""
    if "gamepad" not in (section, other_section):
        return True
    if section != other_section:
        return False
    both = Button[target] | Button[other]  # Buttons that no profile has together can share a control.
    return any(both & profile.buttons == both for profile in PROFILES.values())


def reassigned(
    layout: Layout, section: str, target: str, controls: Sequence[str]
) -> tuple[Layout, list[tuple[str, str]]]:
    """Give `target` exactly these controls. Also returns each (section, target) that lost one to it."""
    changed = {name: dict(targets) for name, targets in layout.items()}
    displaced = []
    for name, targets in layout.items():
        for other, held in targets.items():
            if (
                (name, other) != (section, target)
                and {*held} & {*controls}
                and _clash(section, target, name, other)
            ):
                changed[name][other] = [control for control in held if control not in controls]
                displaced.append((name, other))
    changed[section][target] = list(dict.fromkeys(controls))
    return changed, displaced
