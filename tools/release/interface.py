"""Describe the subjects that a file lists: `python -m tools.release.interface FILE`.

Each line is a subject and then its traits, with tabs between them. A subject that does not exist is left out.
Traits are worded so that a compatible change only adds to them.
"""

import argparse
import ast
import contextlib
import dataclasses
import enum
import functools
import inspect
import pkgutil
import runpy
import sys
import textwrap
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from unittest import mock

import vconsole

Rows = Iterator[list[str]]


@functools.cache
def _console(profile: str) -> vconsole.Console:
    name, _, expanded = profile.partition("+")
    return vconsole.Console(getattr(vconsole, name.upper()), bool(expanded))


def _field_default(field: dataclasses.Field[Any]) -> object:
    return field.default if field.default_factory is dataclasses.MISSING else field.default_factory()


def _written(value: Any) -> str:
    """A value as text that stays the same when its class moves or gains an optional field."""
    if isinstance(value, enum.Enum):
        return f"{type(value).__name__}.{value.name or value.value}"
    if isinstance(value, vconsole.Profile):
        return value.label
    if dataclasses.is_dataclass(value):
        given = [
            f"{field.name}={_written(getattr(value, field.name))}"
            for field in dataclasses.fields(value)
            if field.init and getattr(value, field.name) != _field_default(field)
        ]
        return f"{type(value).__name__}({', '.join(given)})"
    # The address of a marker object differs from run to run.
    return "a marker" if " at 0x" in repr(value) else repr(value)


@functools.cache
def _declared_attributes(owner: type) -> set[str]:
    """The attributes that only instances have. Reading the source saves making an instance of each class."""
    names = set()
    for base in owner.__mro__:
        names.update(inspect.get_annotations(base))
        if base.__module__.startswith(("bios", "vconsole")):
            with contextlib.suppress(OSError):  # The base of a named tuple has no source.
                for node in ast.walk(ast.parse(textwrap.dedent(inspect.getsource(base)))):
                    match node:
                        case ast.Attribute(value=ast.Name(id="self"), attr=name, ctx=ast.Store()):
                            names.add(name)
    return names


def _resolve(path: str) -> Any:
    if path.startswith("console."):
        return functools.reduce(getattr, path.split(".")[1:], _console("gbc"))
    return pkgutil.resolve_name(path)


def _can_assign(owner: type, name: str) -> bool:
    member = getattr(owner, name, None)
    if isinstance(member, property):
        return member.fset is not None
    is_frozen = dataclasses.is_dataclass(owner) and owner.__dataclass_params__.frozen
    return not (is_frozen or issubclass(owner, tuple) or isinstance(member, functools.cached_property))


def _name(subject: str, path: str) -> Rows:
    thing = _resolve(path)
    traits = []
    if isinstance(thing, enum.Enum):
        position = list(type(thing).__members__).index(thing.name)
        traits = [f"position {position}", f"value {_written(thing.value)}"]
    elif isinstance(thing, type):
        public = ["builtins", "bios", "vconsole"]
        for base in thing.__mro__[1:-1]:
            if any(getattr(_resolve(package), base.__name__, None) is base for package in public):
                traits.append(f"is a {base.__name__}")
        if hasattr(thing, "_fields"):
            traits.append(f"unpacks into {len(thing._fields)}")
    elif path.endswith(".PANELS"):
        traits = [f"has {panel}" for panel in thing]
    elif path.split(".")[-1].isupper() and not path.endswith(".BACKEND"):
        traits = [f"value {_written(thing)}"]
    yield [subject, *traits]


def _attribute(subject: str, path: str) -> Rows:
    owner_path, _, name = path.rpartition(".")
    holder = _resolve(owner_path)
    owner = holder if isinstance(holder, type) else type(holder)
    if inspect.isfunction(getattr(owner, name, None)):
        return
    if hasattr(holder, name) or name in _declared_attributes(owner):
        yield [subject, "assignable"] if _can_assign(owner, name) else [subject]


def _call(subject: str, path: str) -> Rows:
    function = _resolve(path)
    parameters = inspect.signature(function).parameters
    needs_instance = "self" in parameters
    yield [subject] if needs_instance else [subject, "needs no instance"]
    fields = dataclasses.fields(function) if dataclasses.is_dataclass(function) else ()
    # A signature hides the defaults that a factory makes.
    field_defaults = {field.name: _field_default(field) for field in fields}
    arguments = [one for one in parameters.values() if one.name != "self" and not one.name.startswith("_")]
    for position, argument in enumerate(arguments):
        if argument.kind is argument.VAR_POSITIONAL:
            yield [f"{subject}: *", f"position {position}"]
        elif argument.kind is argument.VAR_KEYWORD:
            yield [f"{subject}: **"]
        else:
            row = [f"{subject}: {argument.name}"]
            if argument.kind is not argument.KEYWORD_ONLY:
                row.append(f"position {position}")
            if argument.kind is not argument.POSITIONAL_ONLY:
                row.append("keyword")
            if argument.default is argument.empty:
                row.append("required")
            else:
                row.append(f"default {_written(field_defaults.get(argument.name, argument.default))}")
            yield row


def _import(statement: str) -> Rows:
    exec(statement, {})
    yield [statement]


def _parser(words: list[str]) -> argparse.ArgumentParser:
    """Asking for help finds a command's parser, whichever module builds it."""
    with (
        mock.patch.object(argparse.ArgumentParser, "print_help", autospec=True) as print_help,
        mock.patch.object(sys, "argv", [*words, "--help"]),
        contextlib.suppress(SystemExit),
    ):
        runpy.run_module("vconsole", run_name="__main__")
    return print_help.call_args.args[0]


def _command(subject: str, *words: str) -> Rows:
    actions = _parser(list(words))._actions
    yield [subject]
    positionals = [action for action in actions if not action.option_strings]
    for action in actions:
        if action.nargs == argparse.PARSER or action.dest == "help":
            continue
        traits = [f"values {1 if action.nargs is None else action.nargs}"]
        traits.append("required" if action.required else f"default {action.default}")
        traits += [f"choice {choice}" for choice in action.choices or ()]
        for flag in action.option_strings or [f"#{positionals.index(action)}"]:
            yield [f"{subject}: {flag}", *traits]


def _stored(console: vconsole.Console, name: str, value: float, **fields: int) -> float | None:
    """What a register reads after a write, or None if it refuses the write."""
    try:
        console.reg.set(name, value, timed=False, **fields)
    except (AttributeError, TypeError, ValueError):
        return None
    return console.reg.get(name, timed=False)


def _register(subject: str, profile: str, name: str, address: str, size: str, *fields: str) -> Rows:
    console = _console(profile)
    default = console.reg.get(name, timed=False)
    largest = 256 ** int(size) - 1
    row = [subject, f"default {default}"]
    for value in -1, 0.5, largest, largest + 1, 1:
        stored = _stored(console, name, value)
        if stored is not None:
            row.append(f"{value} reads {stored}")
    # The last write left a 1 in the register, which must show at its address.
    on_bus = bytes(console.peek(int(address, 16) + offset, timed=False) for offset in range(int(size)))
    row.append(f"bus {on_bus.hex()}")
    for field in fields:
        for bits in range(16, 0, -1):
            stored = _stored(console, name, 0, **{field: 2**bits - 1})
            if stored is not None:
                row.append(f"{field}={2**bits - 1} reads {stored:#x}")
                break
    _stored(console, name, default)
    yield row


def _memory(subject: str, profile: str, start: str, length: str) -> Rows:
    for offset in 0, int(length, 16) - 1:
        _console(profile).peek(int(start, 16) + offset, timed=False)
    yield [subject]


def _oam(subject: str, name: str) -> Rows:
    entry = _console("gbc").oam.shadow.dtype
    field, offset = entry.fields[name]
    yield [subject, f"offset {offset} of {entry.itemsize}", f"type {field.base.name} {field.shape}"]


def _rows(subject: str) -> Rows:
    kind, *words = subject.split()
    if kind in ("import", "from"):
        return _import(subject)
    describers = {
        "name": _name,
        "attribute": _attribute,
        "call": _call,
        "command": _command,
        "register": _register,
        "memory": _memory,
        "oam": _oam,
    }
    return describers[kind](subject, *words)


def print_description(subjects: list[str]) -> None:
    for subject in subjects:
        # An argument or a flag follows a colon, and is described with its call or command.
        if ":" in subject:
            continue
        with contextlib.suppress(AttributeError, ImportError, LookupError, TypeError, ValueError):
            for row in _rows(subject):
                print(*row, sep="\t")


if __name__ == "__main__":
    lines = Path(sys.argv[1]).read_text("utf-8").splitlines()
    print_description([line.split("\t")[0] for line in lines])
