"""Lists and dicts that save themselves, so that `save["items"].append("key")` is not silently lost."""

import math
from collections.abc import Callable, Mapping
from copy import deepcopy
from typing import Any

import numpy as np

from bios.saves.encoding import SaveError

MAX_DEPTH = 32
MAX_VALUES = 2**15  # More could not fit in sram anyway.

Commit = Callable[[], None]


class LiveList(list[Any]):
    """A list that calls `commit` after each change. The end of this module wraps its methods."""

    commit: Commit

    def __reduce_ex__(self, protocol: object) -> tuple[Any, ...]:
        return list, (list(self),)  # A copy is an ordinary list, with no tie to the save.

    def copy(self) -> list[Any]:
        # A shallow copy would hold live values, whose changes would still reach the save.
        return deepcopy(self)

    __copy__ = copy


class LiveDict(dict[str, Any]):
    commit: Commit

    def __reduce_ex__(self, protocol: object) -> tuple[Any, ...]:
        return dict, (dict(self),)

    def copy(self) -> dict[str, Any]:
        return deepcopy(self)

    __copy__ = copy


class Adopter:
    """Copies values into live containers, refusing whatever would not come back the same from JSON."""

    def __init__(self, commit: Commit) -> None:
        self._commit = commit
        self._count = 0

    def adopt(self, value: Any, depth: int = 0) -> Any:
        self._count += 1
        if depth > MAX_DEPTH:
            raise SaveError(f"a saved value is nested over {MAX_DEPTH} deep, or contains itself: flatten it")
        if self._count > MAX_VALUES:
            raise SaveError(f"over {MAX_VALUES:,} values cannot fit in sram: store less")
        if isinstance(value, np.generic):
            value = value.item()
        if value is None or isinstance(value, bool):
            return value
        if isinstance(value, str):
            return str.__str__(value)
        if isinstance(value, int):
            return int(value)
        if isinstance(value, float):
            if not math.isfinite(value):
                raise SaveError(f"{value} cannot be saved: use None, or a large number")
            return float(value)
        container: LiveList | LiveDict
        if isinstance(value, list | tuple):
            container = LiveList([self.adopt(item, depth + 1) for item in value])
        elif isinstance(value, Mapping):
            container = LiveDict({_key(key): self.adopt(item, depth + 1) for key, item in value.items()})
        else:
            raise TypeError(
                f"a {type(value).__name__} cannot be saved: convert it to None, a bool, a number, a str, "
                "or a list or dict of those"
            )
        container.commit = self._commit
        return container


def _key(key: object) -> str:
    if not isinstance(key, str):
        raise TypeError(f"a saved dict's keys must be strings, not {key!r}: write str(key)")
    return str.__str__(key)


def _contents(container: Any) -> list[Any]:
    return list(container.values() if isinstance(container, dict) else container)


def _fill(container: Any, contents: Any) -> None:
    if isinstance(container, dict):
        dict.clear(container)
        dict.update(container, contents)
    else:
        list.__setitem__(container, slice(None), contents)


def _adopt_new_items(container: Any, old_items: list[Any]) -> None:
    """Old items keep their identity, because the game may hold them. A second use of one is a copy."""
    # Identity is the question here, since two equal lists are still different lists to the game.
    unclaimed = {id(item) for item in old_items if isinstance(item, LiveList | LiveDict)}
    adopter = Adopter(container.commit)

    def keep_or_copy(item: Any) -> Any:
        if id(item) in unclaimed:
            unclaimed.remove(id(item))
            return item
        return adopter.adopt(item, 1)

    if isinstance(container, dict):
        _fill(container, {_key(key): keep_or_copy(item) for key, item in container.items()})
    else:
        _fill(container, [keep_or_copy(item) for item in container])


def _saving(method: Callable[..., Any]) -> Callable[..., Any]:
    """Make a changing method of list or dict all or nothing, and have it write the save."""

    def change(container: Any, *arguments: Any, **options: Any) -> Any:
        before = dict(container) if isinstance(container, dict) else list(container)
        old_items = _contents(container)
        try:
            result = method(container, *arguments, **options)
            _adopt_new_items(container, old_items)
            container.commit()
        except BaseException:
            _fill(container, before)
            raise
        return container[arguments[0]] if method is dict.setdefault else result

    return change


_SHARED = ("__setitem__", "__delitem__", "clear", "pop")
for _name in (*_SHARED, "__iadd__", "__imul__", "append", "extend", "insert", "remove", "reverse", "sort"):
    setattr(LiveList, _name, _saving(getattr(list, _name)))
for _name in (*_SHARED, "__ior__", "popitem", "setdefault", "update"):
    setattr(LiveDict, _name, _saving(getattr(dict, _name)))
