"""Write the two reference pages from `__all__` and the docstrings: `python -m tools.reference_page`.

A new public name goes on the advanced page by itself. To put it on the short page, add it to `COMMON`.
"""

import ast
import dataclasses
import enum
import functools
import importlib
import inspect
import itertools
import re
import textwrap
from collections.abc import Iterator
from pathlib import Path

import bios
from tools.folders import DOCS
from vconsole import Console
from vconsole.cartridge.files import write_atomically

COMMON_PAGE = DOCS / "reference.md"
ADVANCED_PAGE = DOCS / "reference-advanced.md"

INTRODUCTIONS = {
    COMMON_PAGE: """\
# Reference

This page lists the names that most games need. The [advanced reference](reference-advanced.md) lists all the
others. `python -m tools.reference_page` writes both pages from the docstrings.

The two pages, the [registers](registers.md) and the [command's flags](command.md) are the public interface. A
program that keeps to them will run on later releases. Nothing else is promised: neither inner modules such as
`bios.scene.sprite`, nor the members and constructors that these pages leave out.
""",
    ADVANCED_PAGE: """\
# Advanced reference

This page lists each public name that the [reference](reference.md) leaves out: direct access to the hardware,
specialised tools, and other ways to do what the manual teaches. These names are promised just as firmly.
`python -m tools.reference_page` writes both pages from the docstrings.
""",
}
# The names, and the parts of a console, that most games need.
COMMON = {
    *("Button", "Console", "console.pad"),
    *("Canvas", "Frame", "Sprite", "SpriteLayer", "Text", "TileLayer", "Vec2", "Video"),
    *("Bar", "Box", "Dialogue", "Menu", "fade"),
    *("Art", "Level", "MapObject"),
    *("AnimationPlayer", "PathPacing", "PlaybackMode", "SpritePath", "SpritePathMove", "SpritePathNode"),
    *("Body", "Camera", "Scene", "SceneStack", "Walls"),
    *("Music", "Save", "Sound", "SoundEffect"),
    *("assert_picture", "hold", "play", "tap", "wait"),
}
# Where a name is imported from, where it is listed, and the pages about it.
SECTIONS = (
    ("The console", "vconsole", "vconsole", ("cartridges", "hardware")),
    ("Drawing", "bios", "bios.video", ("drawing", "canvas", "text", "masks")),
    ("Menus and cut scenes", "bios", "bios.ui", ("interface",)),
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
    "Script": "A list with the input of each step, such as a `Button`. Join with `+`; repeat with `*`.",
}
# Only the console makes these, so their constructors are not promised.
HANDED_OUT = {
    *(
        "Art",
        "Atlas",
        "FrozenSpriteMask",
        "Level",
        "MapObject",
        "MapTile",
        "Palette",
        "Picture",
        "SpriteMask",
    ),
    *("Contribution", "Effect", "Explanation"),
    *("ColorFormat", "MapFormat"),
}
# The parts of a console, and those of their members that are for cartridges rather than for the other parts.
PARTS = {
    "pad": ("held", "pressed", "released", "repeated", "dx", "dy"),
    "pointer": ("x", "y", "inside", "wheel", "held", "pressed", "released", "right", "middle"),
    "keyboard": ("start", "stop", "typing", "text", "keys", "edit"),
    "reg": ("get", "set", "update"),
    "vram": ("tiles", "maps", "write", "cell"),
    "oam": ("shadow", "set", "dma", "write"),
    "palette_ram": ("write",),
    "atlases": ("upload", "release"),
    "sram": ("load", "dump"),
    "debug": ("watch", "box", "checkpoint"),
    "apu.samples": ("upload", "release"),
}
INTERNAL = "Internal:"
"""How the docstring of a member starts if only the console's own packages are meant to use it."""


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


def summary(thing: object) -> str:
    text = inspect.cleandoc(thing.__doc__ or "").split("\n\n")[0]
    made_up = re.match(r"\w+\(.*\)$|Alias for field", text, re.DOTALL)  # By dataclass or NamedTuple.
    return "" if made_up else " ".join(text.split())


def _attributes(owner: type) -> dict[str, str]:
    """What a class declares or sets on `self`, each with the docstring under it, if it has one."""
    found: dict[str, str] = {}
    for block in ast.walk(ast.parse(textwrap.dedent(inspect.getsource(owner)))):
        body = block.body if isinstance(block, ast.ClassDef | ast.FunctionDef) else []
        for statement, following in itertools.pairwise([*body, None]):
            if not isinstance(statement, ast.Assign | ast.AnnAssign):
                continue
            text = ""
            if isinstance(following, ast.Expr) and isinstance(following.value, ast.Constant):
                text = following.value.value
            for node in ast.walk(statement):
                match node:
                    case ast.Attribute(value=ast.Name(id="self"), attr=name, ctx=ast.Store()):
                        found[name] = found.get(name) or text
                    case ast.Name(id=name, ctx=ast.Store()) if isinstance(block, ast.ClassDef):
                        found[name] = text
    return found


def members(owner: type) -> dict[str, tuple[str, str | None]]:
    """Each promised member: how it is written, and its summary. That is None for a plain attribute."""
    ours = [base for base in reversed(owner.__mro__) if base.__module__.split(".")[0] in ("bios", "vconsole")]
    found: dict[str, tuple[str, str | None]] = {}
    for base in ours:
        found |= {name: (f".{name}", text or None) for name, text in _attributes(base).items()}
    for name, value in {name: value for base in ours for name, value in vars(base).items()}.items():
        if isinstance(value, property | functools.cached_property):
            found[name] = f".{name}", summary(value)
        elif name[0] != "_" and (inspect.isfunction(value) or isinstance(value, staticmethod | classmethod)):
            prefix, method = "" if inspect.isfunction(value) else owner.__name__, getattr(owner, name)
            found[name] = f"{prefix}.{name}{_arguments(method)}", summary(method)
    return {
        name: (written, text)
        for name, (written, text) in found.items()
        if name[0] != "_" and not (text or "").startswith(INTERNAL)
    }


def _member_lines(listed: dict[str, tuple[str, str | None]]) -> Iterator[str]:
    plain = [name for name, (_, text) in listed.items() if text is None]
    for title, is_constant in ("Constants", True), ("Attributes", False):
        if names := [f"`{name}`" for name in plain if name.isupper() == is_constant]:
            yield f"- {title}: {', '.join(names)}"
    yield from (f"- `{written}` {text}" for written, text in listed.values() if text is not None)


def _class_entry(name: str, owner: type) -> Iterator[str]:
    listed = members(owner)
    if issubclass(owner, Exception):
        yield f"{summary(owner)} Derived from `{owner.__base__.__name__}`."
    elif name in HANDED_OUT:
        yield summary(owner)
    else:
        yield f"`{name}{_arguments(owner)}` {summary(owner)}"
        if dataclasses.is_dataclass(owner) or issubclass(owner, tuple):  # The arguments are its attributes.
            listed = {
                key: one for key, one in listed.items() if key not in inspect.signature(owner).parameters
            }
    if listed:
        yield from ("", *_member_lines(listed))


def _entry(name: str, thing: object) -> Iterator[str]:
    yield from (f"### `{name}`", "")
    if name in VALUES or not callable(thing):
        yield VALUES.get(name) or f"The {thing.title} profile."
    elif isinstance(thing, enum.EnumType):
        yield f"{summary(thing)} {', '.join(f'`{member}`' for member in thing.__members__)}"
    elif isinstance(thing, type):
        yield from _class_entry(name, thing)
    else:
        yield f"`{name}{_arguments(thing)}` {summary(thing)}"
    yield ""


def _part_entry(path: str) -> Iterator[str]:
    owner = type(functools.reduce(getattr, path.split("."), Console()))
    every = members(owner)
    listed = {}
    for name in PARTS[path]:
        written, text = every[name]
        listed[name] = written.removeprefix(owner.__name__), text
    about = summary(owner).removeprefix(f"`console.{path}`").lstrip(".: ")
    yield from (f"#### `console.{path}`", "", about[0].upper() + about[1:], "")
    yield from (*_member_lines(listed), "")


def _entries(package: str, home: str) -> Iterator[tuple[str, Iterator[str]]]:
    """Each name that the module `home` lists, with the lines that describe it."""
    for name in importlib.import_module(home).__all__:
        thing = getattr(importlib.import_module(package), name)
        yield name, _entry(name, thing)
        if thing is Console:
            yield from ((f"console.{path}", _part_entry(path)) for path in PARTS)


def pages() -> dict[Path, str]:
    """The text of each page. Every public name is on exactly one of them."""
    lines = {page: [introduction] for page, introduction in INTRODUCTIONS.items()}
    seen = set()
    for title, package, home, topics in SECTIONS:
        links = ", ".join(f"[{topic}]({topic}.md)" for topic in topics)
        heading = f"## {title}\n\nFrom `{package}`. See {links}.\n"
        for name, entry in _entries(package, home):
            if name in seen:
                continue
            seen.add(name)
            page = COMMON_PAGE if name in COMMON else ADVANCED_PAGE
            if heading not in lines[page]:
                lines[page].append(heading)
            lines[page] += entry
    return {page: "\n".join(page_lines) for page, page_lines in lines.items()}


if __name__ == "__main__":
    for page, text in pages().items():
        write_atomically(page, text.encode())
