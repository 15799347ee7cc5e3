"""What each register is connected to. A new register that is not part of the picture is wired up here."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence

from vconsole.hardware.apu import APU_REGISTERS, Apu
from vconsole.hardware.register_map.addresses import APU_BASE
from vconsole.hardware.register_map.layout import RegisterLayout
from vconsole.hardware.register_map.register import Latching, Register
from vconsole.hardware.registers.joypad import Pad
from vconsole.hardware.registers.live import (
    DisplayRegister,
    LineRegister,
    LiveRegister,
    PictureRegister,
    WiredRegister,
)
from vconsole.hardware.registers.mirroring import Mirroring
from vconsole.hardware.timing.arbiter import Arbiter
from vconsole.hardware.timing.beam import Beam
from vconsole.hardware.timing.interrupts import Interrupts
from vconsole.hardware.timing.recorder import Recorder
from vconsole.hardware.timing.timer import Timer
from vconsole.hardware.timing.video_state import VideoState


def picture_registers(state: VideoState, arbiter: Arbiter, recorder: Recorder) -> Iterator[LiveRegister]:
    """The registers that the PPU reads."""
    reals = memoryview(state.registers).cast("d")
    display = state.layout.by_name["DISPLAY"]
    for slot, spec in enumerate(state.layout.latched):
        values = reals if spec.kind == "real" else state.words
        if spec.latching is Latching.LINE:
            yield LineRegister(spec, values, slot, arbiter, recorder, state)
        else:
            register_type = DisplayRegister if spec is display else PictureRegister
            yield register_type(spec, values, slot, arbiter, recorder)


def timing_registers(
    layout: RegisterLayout, arbiter: Arbiter, beam: Beam, interrupts: Interrupts, timer: Timer
) -> Iterator[LiveRegister]:
    """The registers that follow the beam, and the speed switch of a profile that has one."""
    specs = layout.by_name
    yield WiredRegister(specs["LY"], arbiter, beam.ly, polled=True)
    yield WiredRegister(specs["STAT"], arbiter, interrupts.read_stat, interrupts.write_stat, polled=True)
    yield WiredRegister(specs["LYC"], arbiter, lambda: interrupts.compare_line, interrupts.write_compare_line)

    def write_speed(value: int) -> None:
        arbiter.write_speed(value)
        timer.set_speed(arbiter.speed)

    if layout.profile.costs.double_speed:
        yield WiredRegister(specs["SPEED"], arbiter, lambda: arbiter.speed, write_speed)


def mirroring_registers(state: VideoState, arbiter: Arbiter, recorder: Recorder) -> Iterator[LiveRegister]:
    """MIRRORING, on a profile that has it."""
    if spec := state.layout.by_name.get("MIRRORING"):
        mirroring = Mirroring(state, recorder)
        yield WiredRegister(spec, arbiter, lambda: mirroring.value, mirroring.write)


def status_registers(
    layout: RegisterLayout, arbiter: Arbiter, pads: Sequence[Pad], first_dropped: Callable[[], int]
) -> Iterator[LiveRegister]:
    """The read-only registers that give the buttons held and the first sprite dropped."""
    specs = layout.by_name
    yield WiredRegister(specs["PAD0"], arbiter, lambda: int(pads[0].held))
    yield WiredRegister(specs["PAD1"], arbiter, lambda: int(pads[1].held))
    yield WiredRegister(specs["SPRITE_DROPPED"], arbiter, first_dropped)


def sound_registers(apu: Apu, arbiter: Arbiter, beam: Beam) -> Iterator[LiveRegister]:
    """The APU's registers. It takes them a byte at a time, low byte first."""

    def wire(spec: Register) -> WiredRegister:
        offset = spec.address - APU_BASE

        def read() -> int:
            return sum(apu.read(offset + byte, beam.cycle) << 8 * byte for byte in range(spec.width_bytes))

        def write(value: int) -> None:
            for byte in range(spec.width_bytes):
                apu.write(offset + byte, value >> 8 * byte & 0xFF, beam.cycle)

        return WiredRegister(spec, arbiter, read, write)

    return map(wire, APU_REGISTERS)
