"""Data classes for internal use, which are quick to define and to make.

Python compiles each method that `dataclass` generates whenever the module is imported, which slows a launch.
These classes have only `__init__`, so an instance is equal only to itself, and its `repr` shows no fields.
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
    """`plain_data` whose fields never change. mypy checks that, and nothing does at run time."""
    return plain_data(cls)
