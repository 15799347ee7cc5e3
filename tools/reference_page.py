"""Write docs/reference.md from `__all__` and the docstrings: `python -m tools.reference_page`."""

import dataclasses
import enum
import functools
import importlib
import inspect
import re
from collections.abc import Iterator
from pathlib import Path

import bios
from vconsole.cartridge.files import write_atomically

PAGE = Path(__file__).resolve().parents[1] / "docs" / "reference.md"

INTRODUCTION = """\
# Reference

Every public name, with its arguments. `python -m tools.reference_page` makes this page from `__all__` and the
docstrings; the pages that it links to explain and give examples.

What is listed here, the [registers](registers.md) and the [command's flags](command.md) are the public
interface: a program that keeps to them will run on later releases. Modules below these, such as
`bios.video.slots`, are not.
"""
# Where a name is imported from, where it is listed, and the pages about it.
SECTIONS = (
    ("The console", "vconsole", "vconsole", ("cartridges", "hardware")),
    ("Drawing", "bios", "bios.video", ("drawing", "text", "masks")),
    ("Effects", "bios", "bios.effects", ("effects",)),
    ("Art and maps", "bios", "bios.assets", ("art", "maps")),
    ("Motion", "bios", "bios.motion", ("motion", "tweens", "animation")),
    ("Worlds", "bios", "bios.world", ("worlds",)),
    ("Sound", "bios", "bios.sound", ("sound",)),
    ("Saves", "bios", "bios.saves", ("saves",)),
    ("Testing", "vconsole.testing", "vconsole.testing", ("testing",)),
    ("Debugging", "vconsole.debugger", "vconsole.debugger", ("debugger",)),
)
VALUES = {
    "BACKEND": '`"native"` or `"numpy"`: the back end in use.',
    "PANELS": "The names of the overlay's panels.",
}


class _Source(str):
    def __repr__(self) -> str:
        return str(self)


def _default(value: object) -> object:
    if isinstance(value, enum.Enum):
        return _Source(f"{type(value).__name__}.{value.name}" if value.name else value.value)
    if isinstance(value, bios.Transform) and value == bios.Transform():
        return _Source("Transform()")
    return value if len(repr(value)) <= 24 and "<" not in repr(value) else _Source("...")


def _arguments(function: object) -> str:
    try:
        parameters = inspect.signature(function).parameters.values()
    except ValueError:
        return ""
    plain = [
        one.replace(
            annotation=one.empty, default=one.empty if one.default is one.empty else _default(one.default)
        )
        for one in parameters
        if one.name not in ("self", "cls") and not one.name.startswith("_")
    ]
    return str(inspect.Signature(plain))


def _summary(thing: object) -> str:
    text = inspect.cleandoc(thing.__doc__ or "").split("\n\n")[0]
    made_up = re.match(r"\w+\(.*\)$|Alias for field", text, re.DOTALL)  # By dataclass or NamedTuple.
    return "" if made_up else " ".join(text.split())


def _members(owner: type) -> Iterator[str]:
    ours = [base for base in owner.__mro__ if base.__module__.split(".")[0] in ("bios", "vconsole")]
    fields = {field.name for field in dataclasses.fields(owner)} if dataclasses.is_dataclass(owner) else set()
    members = {name: value for base in reversed(ours) for name, value in vars(base).items() if name[0] != "_"}
    constants = []
    for name, value in members.items():
        if isinstance(value, property | functools.cached_property):
            yield f"- `.{name}` {_summary(value)}".rstrip()
        elif inspect.isfunction(value) or isinstance(value, staticmethod | classmethod):
            prefix, method = "" if inspect.isfunction(value) else owner.__name__, getattr(owner, name)
            yield f"- `{prefix}.{name}{_arguments(method)}` {_summary(method)}".rstrip()
        elif name.isupper() and name not in fields:
            constants.append(f"`{name}`")
    if constants:
        yield f"- Constants: {', '.join(constants)}"


def _entry(name: str, thing: object) -> Iterator[str]:
    yield from (f"### `{name}`", "")
    if not callable(thing):
        yield VALUES.get(name) or f"The {thing.title} profile."
    elif isinstance(thing, enum.EnumType):
        yield f"{_summary(thing)} {', '.join(f'`{member}`' for member in thing.__members__)}".strip()
    elif isinstance(thing, type) and issubclass(thing, Exception):
        yield f"{_summary(thing)} A `{thing.__base__.__name__}`.".strip()
    else:
        yield f"`{name}{_arguments(thing)}` {_summary(thing)}".rstrip()
        if isinstance(thing, type) and (members := list(_members(thing))):
            yield from ("", *members)
    yield ""


def page() -> str:
    """The whole page."""
    lines, seen = [INTRODUCTION], set()
    for title, package, home, pages in SECTIONS:
        links = ", ".join(f"[{name}]({name}.md)" for name in pages)
        lines += [f"## {title}", "", f"From `{package}`. See {links}.", ""]
        for name in importlib.import_module(home).__all__:
            if name not in seen:
                lines += _entry(name, getattr(importlib.import_module(package), name))
            seen.add(name)
    return "\n".join(lines)


if __name__ == "__main__":
    write_atomically(PAGE, page().encode())
