"""Reads the game's values without running any of its code: no property, `__repr__` or `__getattr__`.

So kinds are told by `type` and never by `isinstance`, which asks an object for its `__class__`, and
containers are read through the built-in type's own methods.
"""

from __future__ import annotations

import enum
import zlib
from collections import deque
from collections.abc import Iterable
from functools import lru_cache
from itertools import islice
from types import (
    FrameType,
    FunctionType,
    GeneratorType,
    GetSetDescriptorType,
    MemberDescriptorType,
    MethodType,
    ModuleType,
)
from typing import Any, NamedTuple, cast

import numpy as np

MOST_MEMBERS = 500
_MOST_LETTERS = 120
_MOST_INLINE_ITEMS = 4
_MOST_INT_BITS = 256
_SCALARS = (bool, int, float, complex, str, bytes, type(None), range)
_CONTAINERS: tuple[Any, ...] = (list, tuple, deque, set, frozenset, dict, bytearray)
_CODE = (FunctionType, MethodType, ModuleType, type, type(len))
_WITHOUT_MEMBERS = (*_SCALARS, *_CODE, enum.Enum, np.generic)
_HIDDEN_MEMBERS = ("made_at", "__dict__", "__weakref__")


class _Layout(NamedTuple):
    """Where the instances of a class keep their attributes."""

    slots: dict[str, MemberDescriptorType]
    instance_dict: GetSetDescriptorType | MemberDescriptorType | None


@lru_cache(512)
def _layout_of(kind: type) -> _Layout:
    slots = {}
    instance_dict = None
    for base in reversed(kind.__mro__):
        for name, descriptor in vars(base).items():
            if name == "__dict__" and type(descriptor) in (GetSetDescriptorType, MemberDescriptorType):
                instance_dict = descriptor
            elif type(descriptor) is MemberDescriptorType and name not in _HIDDEN_MEMBERS:
                slots[name] = descriptor
    return _Layout(slots, instance_dict)


def attributes(value: object) -> dict[str, Any]:
    """What an object stores in its slots and its `__dict__`."""
    kind: type = type(value)
    layout = _layout_of(kind)
    found = {}
    for name, slot in layout.slots.items():
        try:
            found[name] = slot.__get__(value)
        except AttributeError:  # The slot has not been set.
            continue
    if layout.instance_dict is not None:
        found.update(layout.instance_dict.__get__(value))
    return found


def is_code(value: object) -> bool:
    """Whether it is a function, a class or a module, which are not part of a game's state."""
    return issubclass(type(value), _CODE)


@lru_cache(512)
def _container_type(kind: type) -> Any:
    return next((base for base in _CONTAINERS if issubclass(kind, base)), None)


def has_members(value: Any) -> bool:
    kind = type(value)
    return bool(value.ndim) if kind is np.ndarray else not issubclass(kind, _WITHOUT_MEMBERS)


def members(value: Any) -> dict[str, Any]:
    """The first few hundred things in a value, each under the label that the tree gives it."""
    kind: type = type(value)
    if not has_members(value):
        return {}
    if kind is GeneratorType:
        return _generator_members(value)
    if kind is FrameType:
        return dict(value.f_locals)
    if kind is np.ndarray:
        return _numbered(value)
    container = _container_type(kind)
    found: dict[str, Any] = {}
    if container is dict:
        for position, (key, item) in enumerate(islice(dict.items(value), MOST_MEMBERS)):
            label = f"[{summary(key)}]"
            found[f"{label} #{position}" if label in found else label] = item
    elif container is tuple and type(names := vars(kind).get("_fields")) is tuple:
        found = dict(zip(names, tuple.__iter__(value), strict=False))
    elif container is not None:
        found = _numbered(container.__iter__(value))
    if kind is not container:
        named = attributes(value).items()
        found |= {name: item for name, item in named if type(name) is str and name not in _HIDDEN_MEMBERS}
    return found


def _numbered(items: Iterable[Any]) -> dict[str, Any]:
    return {f"[{index}]": item for index, item in enumerate(islice(items, MOST_MEMBERS))}


def _generator_members(generator: GeneratorType[Any, Any, Any]) -> dict[str, Any]:
    found = dict(generator.gi_frame.f_locals) if generator.gi_frame else {}
    if generator.gi_yieldfrom is not None:
        found["yield from"] = generator.gi_yieldfrom
    return found


def summary(value: Any, depth: int = 0) -> str:
    """A value in a few words."""
    kind: type = type(value)
    if kind is int and value.bit_length() > _MOST_INT_BITS:
        return f"an int of {value.bit_length()} bits"
    if kind is str or kind is bytes:
        return repr(value[:_MOST_LETTERS])
    if kind is float:
        return repr(float(f"{value:.8g}"))
    if kind in _SCALARS:
        return repr(value)
    if issubclass(kind, enum.Enum):
        stored = attributes(value)
        name = stored.get("_name_")
        return f"{kind.__name__}.{name}" if name else f"{kind.__name__}({summary(stored.get('_value_'))})"
    if issubclass(kind, np.generic):
        return summary(np.generic.item(value))
    if kind is np.ndarray:
        return _array_summary(value)
    if kind is GeneratorType:
        where = f"at line {value.gi_frame.f_lineno}" if value.gi_frame else "finished"
        return f"{value.__name__}(), {where}"
    if kind is FunctionType or kind is MethodType:
        function = value if kind is FunctionType else value.__func__
        return f"function {function.__qualname__}" if type(function) is FunctionType else "method"
    if issubclass(kind, type):
        return f"class {value.__name__}"
    for scalar in (int, float, str):
        if issubclass(kind, scalar):
            return f"{kind.__name__}({scalar.__repr__(value)[:_MOST_LETTERS]})"
    container = _container_type(cast(type, kind))
    return _object_summary(value) if container is None else _container_summary(value, container, depth)


def _object_summary(value: object) -> str:
    """Most of a game's objects are best known by where they are."""
    stored = attributes(value)
    x = number(stored.get("x"))
    y = number(stored.get("y"))
    name = type(value).__name__
    return name if x is None or y is None else f"{name} at {x:.6g},{y:.6g}"


def _container_summary(value: Any, container: Any, depth: int) -> str:
    length = container.__len__(value)
    if container in (list, tuple) and length <= _MOST_INLINE_ITEMS and depth == 0:
        items = ", ".join(summary(item, depth + 1) for item in container.__iter__(value))
        return f"[{items}]" if container is list else f"({items})"
    return f"{type(value).__name__} of {length}"


def _array_summary(array: np.ndarray[Any, Any]) -> str:
    if array.ndim > 1 or array.dtype.kind not in "biuf":
        return f"{'x'.join(map(str, array.shape))} array of {array.dtype}"
    numbers = " ".join(f"{item:g}" for item in array.ravel()[: _MOST_LETTERS // 2].tolist())
    return f"[{numbers}]"


def fingerprint(value: Any, text: str) -> object:
    """Something that differs if a value has changed, given its summary. It may miss changes to members."""
    kind = type(value)
    if kind is np.ndarray:
        return value.shape, zlib.crc32(value.tobytes())
    if kind is bytearray:
        return zlib.crc32(value)
    if kind is float:
        return value.hex()  # Unlike the number, this equals itself even if it is NaN.
    return value if kind in _SCALARS else text


def number(value: Any) -> float | None:
    """A plain or NumPy number as a float. None for anything else."""
    if issubclass(type(value), np.generic):
        value = np.generic.item(value)
    is_number = type(value) is float or (type(value) in (bool, int) and value.bit_length() <= _MOST_INT_BITS)
    return float(value) if is_number else None
