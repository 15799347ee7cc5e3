"""Data classes for internal use, which are quick to define and to make.

Python compiles each method that `dataclass` generates whenever the module is imported, which came to a fifth
of a launch. These have only `__init__`, so an instance is equal only to itself.
"""

from dataclasses import dataclass, field
from typing import TypeVar, dataclass_transform

_Class = TypeVar("_Class")


@dataclass_transform(eq_default=False, field_specifiers=(field,))
def plain_data(cls: type[_Class]) -> type[_Class]:
    """A class that holds its fields and nothing more."""
    return dataclass(slots=True, eq=False, repr=False)(cls)


@dataclass_transform(eq_default=False, frozen_default=True, field_specifiers=(field,))
def read_only_data(cls: type[_Class]) -> type[_Class]:
    """The same, for fields that never change. mypy holds code to that, so it costs nothing in play."""
    return plain_data(cls)
