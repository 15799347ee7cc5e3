"""The desktop's default controls, under the names that a browser gives to keys."""

from vconsole.host.desktop.input.bindings import DEFAULT_BINDINGS

# SDL's name for each bound key that is not a letter or a digit, and its `KeyboardEvent.code`.
_CODES = {
    "UP": "ArrowUp",
    "DOWN": "ArrowDown",
    "LEFT": "ArrowLeft",
    "RIGHT": "ArrowRight",
    "SPACE": "Space",
    "RETURN": "Enter",
    "RSHIFT": "ShiftRight",
    "BACKSPACE": "Backspace",
    "COMMA": "Comma",
}


def _code(key: str) -> str:
    return _CODES[key] if len(key) > 1 else f"Digit{key}" if key.isdigit() else f"Key{key}"


def key_bindings() -> dict[str, dict[str, int]]:
    return {
        _code(key): {"pad": pad, "buttons": int(buttons)}
        for pad, keys in enumerate(DEFAULT_BINDINGS.keys)
        for key, buttons in keys.items()
    }


def gamepad_bindings() -> dict[str, int]:
    return {control: int(buttons) for control, buttons in DEFAULT_BINDINGS.gamepad.items()}
