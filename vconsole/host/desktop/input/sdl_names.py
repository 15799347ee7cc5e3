"""SDL's names for keys, buttons and axes, read from pygame's constants."""

import pygame


def sdl_codes(prefix: str) -> dict[str, int]:
    found = {
        name.removeprefix(prefix): code for name, code in vars(pygame).items() if name.startswith(prefix)
    }
    return {name: code for name, code in found.items() if name not in ("UNKNOWN", "INVALID", "MAX")}


def sdl_names(prefix: str) -> dict[int, str]:
    """The name of each code. Where a code has two names, this gives the first that pygame defines."""
    return {code: name for name, code in reversed(sdl_codes(prefix).items())}
