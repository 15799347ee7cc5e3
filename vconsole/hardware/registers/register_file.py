"""A console's registers by name, and `console.reg`, through which a program reaches them."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any, NoReturn

from vconsole.hardware.register_map.layout import RegisterLayout
from vconsole.hardware.register_map.register import Register
from vconsole.hardware.registers.live import LiveRegister, PictureRegister


class RegisterFile(dict[str, LiveRegister]):
    """The live registers by name. An unknown name raises AttributeError, with the nearest names."""

    def __init__(self, layout: RegisterLayout, registers: Iterable[LiveRegister]) -> None:
        super().__init__({register.spec.name: register for register in registers})
        self.layout = layout

    def __missing__(self, name: str) -> NoReturn:
        raise self.layout.no_such_register(name)


class Registers:
    """`console.reg`: each register as an attribute. Every access is one bus access."""

    __slots__ = ("_file", "_picture_registers", "_writers")
    _file: RegisterFile
    _picture_registers: dict[str, PictureRegister]
    _writers: dict[str, Callable[[object, bool], None]]
    """Each register's `write`. Writes are frequent, and a plain dict is the quickest way to find one."""

    def __init__(self, file: RegisterFile) -> None:
        # Plain assignment would write a register.
        object.__setattr__(self, "_file", file)
        object.__setattr__(self, "_writers", {name: register.write for name, register in file.items()})
        picture_registers = {
            name: register for name, register in file.items() if isinstance(register, PictureRegister)
        }
        object.__setattr__(self, "_picture_registers", picture_registers)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        return self._file[name].read(True)

    def __setattr__(self, name: str, value: float) -> None:
        write = self._writers.get(name)
        if write is None:
            raise self._file.layout.no_such_register(name)
        write(value, True)

    def __iter__(self) -> Iterator[Register]:
        return iter(self._file.layout.table)

    def __dir__(self) -> list[str]:
        return [*self._file, "get", "set", "update"]

    def get(self, name: str, *, timed: bool = True) -> Any:
        """Read a register whose name is in a variable."""
        return self._file[name].read(timed)

    def set(self, name: str, value: float | None = None, *, timed: bool = True, **fields: int) -> None:
        """Write a register, or just some of its fields: `reg.set("BG0_CONTROL", enabled=1)`."""
        register = self._file[name]
        if value is None:
            value = register.read(False)
        for field_name, bits in fields.items():
            value = register.spec.field(field_name).written(int(value), bits)
        register.write(value, timed)

    def update(self, values: Mapping[str, float]) -> None:
        """Write several registers. A picture register that already holds its value is skipped, at no cost."""
        picture_registers = self._picture_registers
        for name, value in values.items():
            register = picture_registers.get(name)
            if register is None or register.values[register.slot] != value:
                self._file[name].write(value, True)
