"""What a cartridge says about itself, and the checks on its `main`."""

import inspect
import re
from collections.abc import Callable
from importlib.util import decode_source
from types import ModuleType
from typing import NamedTuple

from vconsole.cartridge.errors import CartridgeError, SourceLine
from vconsole.cartridge.locate import Cartridge
from vconsole.hardware import GBC, PROFILES, Console, Profile
from vconsole.hardware.console import DEVICES

_PROFILE_LINE = re.compile(r"""^PROFILE\s*(?::[^=\n]*)?=\s*["']?(?:\w+\.)*(\w+)""", re.M)


class Header(NamedTuple):
    """A cartridge's TITLE, ID, PROFILE, EXPANDED, DEVICES and SEED, with the defaults filled in."""

    title: str
    id: str
    profile: Profile = GBC
    expanded: bool = False
    devices: frozenset[str] = frozenset()
    seed: int | None = None


def profile_named(profile: object) -> Profile:
    """Accept a profile, or the name of a built-in one in upper or lower case."""
    if isinstance(profile, Profile):
        return profile
    if isinstance(profile, str) and profile.lower() in PROFILES:
        return PROFILES[profile.lower()]
    raise ValueError(f"There is no profile {profile!r}. Choose one of: {', '.join(PROFILES)}.")


def written_profile(cartridge: Cartridge) -> Profile:
    """The built-in profile that the source assigns to PROFILE, read without running it, or else the GBC."""
    try:
        match = _PROFILE_LINE.search(decode_source(cartridge.main.read_bytes()))
    except (OSError, SyntaxError, ValueError, LookupError):  # Running the file will report the problem.
        return GBC
    return PROFILES.get(match[1].lower(), GBC) if match else GBC


def read_header(module: ModuleType, cartridge: Cartridge) -> Header:
    names = vars(module)
    for name in ("TITLE", "ID"):
        if name in names and not (isinstance(names[name], str) and names[name]):
            remedy = f'Give it some text, as in {name} = "{cartridge.name}", or leave it out.'
            raise CartridgeError(f"{name} is {names[name]!r}.", remedy, _assignment(cartridge, name))
    expanded = names.get("EXPANDED", False)
    if not isinstance(expanded, bool):
        places = _assignment(cartridge, "EXPANDED")
        raise CartridgeError(f"EXPANDED is {expanded!r}.", "Set it to True or False.", places)
    try:
        profile = profile_named(names.get("PROFILE", GBC))
    except ValueError:
        raise CartridgeError(
            f"PROFILE is {names['PROFILE']!r}, which is not a profile.",
            f"Set it to one of: {', '.join(map(repr, PROFILES))}.",
            _assignment(cartridge, "PROFILE"),
        ) from None
    title = names.get("TITLE", cartridge.name)
    game_id = names.get("ID", cartridge.name)
    # A game may use the names SEED and DEVICES for things of its own, so other values are not errors.
    seed = names["SEED"] if type(names.get("SEED")) is int else None
    return Header(title, game_id, profile, expanded or profile.expanded, _devices(names.get("DEVICES")), seed)


def _devices(declared: object) -> frozenset[str]:
    listed = declared if isinstance(declared, list | tuple | set | frozenset) else [declared]
    return DEVICES.intersection(name for name in listed if isinstance(name, str))


def main_of(module: ModuleType, cartridge: Cartridge) -> Callable[[Console], object]:
    """The cartridge's `main`. Raises CartridgeError if it is missing or plainly cannot work."""
    main: Callable[[Console], object] | None = vars(module).get("main")
    if not callable(main):
        raise CartridgeError(
            "The cartridge has no function called main.",
            'Add "def main(console):", with a loop that has a "yield" for each frame.',
            _assignment(cartridge, "main"),
        )
    if not inspect.isfunction(main):
        return main
    if inspect.iscoroutinefunction(main) or inspect.isasyncgenfunction(main):
        raise CartridgeError("main is async.", 'Remove "async", and wait with "yield".', _definition(main))
    try:
        inspect.signature(main, follow_wrapped=False).bind(None)
    except TypeError:
        cause = "main must take one argument, the console."
        raise CartridgeError(cause, 'Write "def main(console):".', _definition(main)) from None
    # A main that never yields usually loops for ever, so this must be found out without calling it.
    if not inspect.isgeneratorfunction(main) and not _may_return_a_generator(main):
        raise never_yields_error(main)
    return main


def never_yields_error(main: object) -> CartridgeError:
    return CartridgeError(
        "main never yields, so the console cannot show a frame.",
        'End each pass of its loop with "yield", and call helpers that yield with "yield from".',
        _definition(main),
    )


def _may_return_a_generator(function: Callable[..., object]) -> bool:
    import ast

    code = function.__code__
    try:
        with open(code.co_filename, "rb") as file:
            tree = ast.parse(file.read())
    except (OSError, SyntaxError):
        return True
    for node in ast.walk(tree):
        if (
            isinstance(node, ast.FunctionDef)
            and node.name == code.co_name
            and node.lineno == code.co_firstlineno
        ):
            return any(isinstance(inner, ast.Return) and inner.value for inner in ast.walk(node))
    return True


def _definition(function: object) -> list[SourceLine]:
    from vconsole.cartridge.faults import source_line

    code = getattr(function, "__code__", None)
    return [source_line(code.co_filename, code.co_firstlineno)] if code else []


def _assignment(cartridge: Cartridge, name: str) -> list[SourceLine]:
    import ast

    from vconsole.cartridge.faults import source_line

    lines = [
        node.lineno
        for node in ast.walk(ast.parse(cartridge.main.read_bytes()))
        if isinstance(node, ast.Name) and node.id == name and isinstance(node.ctx, ast.Store)
    ]
    return [source_line(str(cartridge.main), lines[0] if lines else 1)]
