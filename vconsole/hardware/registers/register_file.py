"""The live registers, and `console.reg`, which reaches them by name."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from typing import Any

from vconsole.hardware.apu import Apu
from vconsole.hardware.register_map.addresses import APU_BASE
from vconsole.hardware.register_map.layout import RegisterLayout, checked, pack
from vconsole.hardware.register_map.register import Field, Register
from vconsole.hardware.registers.joypad import Pad
from vconsole.hardware.timing.arbiter import Arbiter

_BEAM_REGISTERS = ("LY", "STAT")
_NO_VALUES = (None, 0, 0)


class RegisterFile:
    """Stores the registers, and carries out what reading or writing each one does."""

    def __init__(self, layout: RegisterLayout, arbiter: Arbiter, pads: tuple[Pad, ...], apu: Apu) -> None:
        self.layout = layout
        self.data = bytearray(layout.power_on)
        self.first_dropped: Callable[[], int] = lambda: -1
        words, reals = memoryview(self.data).cast("q"), memoryview(self.data).cast("d")
        self.places: dict[str, tuple[Any, int]] = {
            register.name: (reals if register.kind == "real" else words, slot)
            for slot, register in enumerate(layout.latched)
        }
        self._arbiter, self._beam, self._pads, self._apu = arbiter, arbiter.beam, pads, apu

    def read(self, register: Register, timed: bool) -> float:
        """A register's value. Reading the beam always takes time, so that a polling loop gets somewhere."""
        value = self._value(register)
        if timed and register.name in _BEAM_REGISTERS:
            self._beam.spend(self._arbiter.bus_cycles)
        elif timed:
            self._arbiter.charge()
        return value

    def write_named(self, name: str, value: Any) -> None:
        """A timed `write`, with a short cut for a number that a picture register can store as it is."""
        arbiter, beam = self._arbiter, self._beam
        kind, low, high = self.layout.plain_values.get(name, _NO_VALUES)
        plain = type(value) is kind
        if not (plain and low <= value <= high) or (name == "DISPLAY" and value & 1 != beam.display_on):
            self.write(self.layout.find(name), value, True)
            return
        view, slot = self.places[name]
        if beam.cycle >= arbiter.recorder.next_latch:
            arbiter.recorder.latch()
        view[slot] = value
        if arbiter.charging:
            beam.log(arbiter.bus_cycles, "register", name, value)
            beam.spend(arbiter.bus_cycles)
        else:
            beam.log(0, "register", name, value)

    def write(self, register: Register, value: object, timed: bool) -> None:
        """Store a value. It takes effect as the access begins."""
        if register.read_only:
            raise AttributeError(f"the register {register.name} is read-only: it gives {register.help}")
        arbiter, number = self._arbiter, checked(register, value)
        slot = self.layout.slots.get(register.name)
        cycles = arbiter.bus_cycles if arbiter.charging else 0
        if slot is None:
            self._act(register, int(number))
        else:
            arbiter.latch()
            self.data[8 * slot : 8 * slot + 8] = pack(register, number)
            if register.name == "DISPLAY" and self._beam.display_on != (on := bool(int(number) & 1)):
                self._beam.switch_display(on)
                arbiter.set_switches(on, arbiter.speed)
                arbiter.recorder.aim()
        if timed:
            self._beam.log(cycles, "register", register.name, number)
            if cycles or slot is None:
                self._beam.spend(cycles)

    def _value(self, register: Register) -> float:
        name, beam = register.name, self._beam
        if name in self.layout.slots:
            return self.layout.read(self.data, name)
        if name == "LY":
            return beam.ly()
        if name == "STAT":
            return beam.interrupts.stat_sources | beam.interrupts.matches() << 2 | beam.mode()[0] & 3
        if name == "LYC":
            return beam.interrupts.compare_line
        if name == "SPRITE_DROPPED":
            return self.first_dropped()
        if name == "SPEED":
            return self._arbiter.speed
        if name in ("PAD0", "PAD1"):
            return int(self._pads[int(name[3])].held)
        offset = register.address - APU_BASE
        return sum(
            self._apu.read(offset + byte, beam.cycle) << 8 * byte for byte in range(register.width_bytes)
        )

    def _act(self, register: Register, value: int) -> None:
        beam, interrupts = self._beam, self._beam.interrupts
        if register.name == "STAT":
            interrupts.set_stat(value, interrupts.compare_line)
        elif register.name == "LYC":
            interrupts.set_stat(interrupts.stat_sources, value)
        elif register.name == "SPEED":
            self._arbiter.set_switches(beam.display_on, value & 1)
        else:
            for byte in range(register.width_bytes):
                self._apu.write(register.address - APU_BASE + byte, value >> 8 * byte & 255, beam.cycle)


class Registers:
    """`console.reg`: each register as an attribute. Every access is one bus access."""

    __slots__ = ("_file",)
    _file: RegisterFile

    def __init__(self, file: RegisterFile) -> None:
        object.__setattr__(self, "_file", file)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        return self.get(name)

    def __setattr__(self, name: str, value: float) -> None:
        self._file.write_named(name, value)

    def __iter__(self) -> Iterator[Register]:
        return iter(self._file.layout.table)

    def __dir__(self) -> list[str]:
        return [*self._file.layout.by_name, "get", "set", "update"]

    def get(self, name: str, *, timed: bool = True) -> Any:
        """Read a register whose name is worked out."""
        if not timed and (place := self._file.places.get(name)):
            return place[0][place[1]]
        return self._file.read(self._file.layout.find(name), timed)

    def set(self, name: str, value: float | None = None, *, timed: bool = True, **fields: int) -> None:
        """Write a register, or just some of its fields: `reg.set("BG0_CONTROL", enabled=1)`."""
        register = self._file.layout.find(name)
        if value is None:
            value = self._file.read(register, False)
        for field, bits in fields.items():
            value = _field(register, field).written(int(value), bits)
        self._file.write(register, value, timed)

    def update(self, values: Mapping[str, float]) -> None:
        """Write those of the registers that hold something else. The others cost nothing."""
        file = self._file
        for name, value in values.items():
            place = file.places.get(name)
            if place is None or place[0][place[1]] != value:
                file.write_named(name, value)


def _field(register: Register, name: str) -> Field:
    for field in register.fields:
        if field.name == name:
            return field
    known = ", ".join(field.name for field in register.fields) or "none"
    raise TypeError(f"the register {register.name} has no field {name!r}: its fields are {known}")
