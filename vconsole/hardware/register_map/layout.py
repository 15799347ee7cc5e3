"""Where each register lies in a snapshot, and which values it takes."""

from __future__ import annotations

import math
import numbers
import operator
import struct
from functools import cache

from vconsole.hardware.profiles.profile import Profile
from vconsole.hardware.register_map.register import Latching, Register
from vconsole.hardware.register_map.sound import APU_REGISTERS
from vconsole.hardware.register_map.video import MATRIX, PLANE_NAMES, video_registers

_WORD = struct.Struct("<q")
_REAL = struct.Struct("<d")
_REAL_TYPES = (float, numbers.Real)  # Testing for the abstract class is slow, so `float` comes first.
unpack_word = _WORD.unpack_from
PLACEMENT_SLOTS = 11
"""X, Y and the nine coefficients."""
_PLANE_PLACEMENTS = {f"{plane}_{part}" for plane in PLANE_NAMES for part in ("X", "Y", *MATRIX)}


class RegisterLayout:
    """A snapshot holds eight bytes a register, grouped by `Latching` so that one slice compares a group."""

    def __init__(self, profile: Profile) -> None:
        self.profile = profile
        self.table: tuple[Register, ...] = video_registers(profile) + APU_REGISTERS
        """Every register, by address."""
        self.by_name = {register.name: register for register in self.table}
        self.by_address = {
            register.address + byte: register
            for register in self.table
            for byte in range(register.width_bytes)
        }
        # The planes' placements go last in their group, side by side, as the kernels take them.
        self.latched = sorted(
            (register for register in self.table if register.latching is not Latching.NONE),
            key=lambda register: (register.latching, register.name in _PLANE_PLACEMENTS),
        )
        self.slots = {register.name: slot for slot, register in enumerate(self.latched)}
        self.plan_bytes = 8 * sum(register.latching <= Latching.PLAN for register in self.latched)
        self.band_bytes = 8 * sum(register.latching <= Latching.BAND for register in self.latched)
        self.plane_placements = slice(8 * self.slots["PLANE0_X"], self.band_bytes)
        self.power_on = b"".join(pack(register, register.default) for register in self.latched)

    def find(self, name: str) -> Register:
        """The register of that name. Raises AttributeError, with the nearest names, if there is none."""
        if register := self.by_name.get(name):
            return register
        raise self.no_such_register(name)

    def no_such_register(self, name: str) -> AttributeError:
        """The error for an unknown name, which suggests the nearest ones."""
        import difflib

        close = difflib.get_close_matches(str(name).upper(), self.by_name, 2)
        remedy = f"did you mean {' or '.join(close)}?" if close else "docs/registers.md lists them all"
        return AttributeError(f"the {self.profile.label} profile has no register {name!r}: {remedy}")

    def read(self, snapshot: bytes | bytearray, name: str) -> float:
        """One register of a snapshot."""
        real = (self.by_name.get(name) or self.find(name)).kind == "real"
        value: float = (_REAL if real else _WORD).unpack_from(snapshot, 8 * self.slots[name])[0]
        return value


@cache
def layout_of(profile: Profile) -> RegisterLayout:
    """The layout that every console of a profile shares."""
    return RegisterLayout(profile)


def pack(register: Register, value: float) -> bytes:
    """A checked value as a snapshot stores it."""
    return _REAL.pack(value) if register.kind == "real" else _WORD.pack(value)


def checked(register: Register, value: object) -> float:
    """The value that a write stores. Signed registers round fractions and wrap at 32 bits."""
    kind = register.kind
    if type(value) is int:
        whole = value
    elif hasattr(value, "__index__"):
        whole = operator.index(value)
    elif kind == "unsigned" or not isinstance(value, _REAL_TYPES):
        wanted = "a whole number" if kind == "unsigned" else "a number"
        raise TypeError(f"the register {register.name} takes {wanted}, not {value!r}")
    elif kind == "real":
        return float(value)
    elif math.isfinite(value):
        whole = math.floor(float(value) + 0.5)
    else:
        raise ValueError(f"the register {register.name} takes a finite number, not {value!r}")
    if kind == "signed" and not -(2**31) <= whole < 2**31:
        return (whole + 2**31) % 2**32 - 2**31
    if kind == "unsigned" and whole >> 8 * register.width_bytes:
        largest = 256**register.width_bytes - 1
        raise ValueError(f"the register {register.name} takes 0..{largest}, not {whole}")
    return whole
