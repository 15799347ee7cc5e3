"""A cache of one value."""

from collections.abc import Callable
from typing import Generic, TypeVar

Value = TypeVar("Value")
_NO_KEY = object()


class Latest(Generic[Value]):
    """Keeps a value for as long as it is asked for with an equal key."""

    _value: Value

    def __init__(self) -> None:
        self._key: object = _NO_KEY

    def get(self, key: object, make: Callable[[], Value]) -> Value:
        if key != self._key:
            self._value = make()
            self._key = key
        return self._value
