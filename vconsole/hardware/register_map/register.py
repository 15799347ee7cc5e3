"""One row of the register table."""

from __future__ import annotations

from collections.abc import Iterable
from enum import IntEnum
from typing import Literal, NamedTuple


class Field(NamedTuple):
    """Some bits of a register."""

    name: str
    low_bit: int
    bits: int
    help: str

    def read(self, value: int) -> int:
        """This field of a register's value."""
        return value >> self.low_bit & (1 << self.bits) - 1

    def written(self, value: int, new: int) -> int:
        """A register's value with this field replaced."""
        if not 0 <= new < 1 << self.bits:
            raise ValueError(f"the field {self.name} takes 0..{(1 << self.bits) - 1}, not {new}")
        return value & ~((1 << self.bits) - 1 << self.low_bit) | int(new) << self.low_bit


def read_fields(fields: Iterable[Field], value: int) -> dict[str, int]:
    """Some fields of a register's value, by name."""
    return {field.name: field.read(value) for field in fields}


class Latching(IntEnum):
    """How much rendering a change between two lines disturbs. Snapshots store registers in this order."""

    PLAN = 0
    """What is drawn, from where and in which order."""
    BAND = 1
    """The plan stands, but the kernels are called again."""
    LINE = 2
    """The kernels take a value per line."""
    NONE = 3
    """Not part of the picture."""


class Register(NamedTuple):
    """One row of the table. Values wider than a byte are little-endian on the bus."""

    name: str
    address: int
    width_bytes: int
    help: str
    fields: tuple[Field, ...] = ()
    kind: Literal["unsigned", "signed", "real"] = "unsigned"
    default: int = 0
    latching: Latching = Latching.NONE
    read_only: bool = False

    def field(self, name: str) -> Field:
        """The field of that name. It is given as a keyword argument, so an unknown one is a TypeError."""
        for field in self.fields:
            if field.name == name:
                return field
        known = ", ".join(field.name for field in self.fields) or "none"
        raise TypeError(f"the register {self.name} has no field {name!r}: its fields are {known}")
