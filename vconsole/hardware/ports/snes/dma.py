"""The Super NES's eight DMA channels, which move bytes between work RAM and the B bus."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from vconsole.hardware.ports.bus import PortValue
from vconsole.hardware.ports.snes import addresses as snes
from vconsole.hardware.ports.snes.b_bus import MEMORIES, BBus
from vconsole.hardware.timing.arbiter import Arbiter

# A channel's ports. A1T and DAS are words.
DMAP, BBAD, A1T, A1B, DAS, DASB = 0, 1, 2, 4, 5, 7
_PATTERNS = ((0,), (0, 1), (0, 0), (0, 0, 1, 1), (0, 1, 2, 3), (0, 1, 0, 1), (0, 0), (0, 0, 1, 1))
"""By DMAP's low three bits, the port that each byte of a unit goes to, counted from BBAD."""
_ADDRESS_STEPS = (1, 0, -1, 0)
TO_WORK_RAM = 0x80
_BANK_BYTES = 0x10000


class Channel:
    """One channel's ports, at $43x0, and what they mean to both DMA and HDMA."""

    def __init__(self, number: int, work_ram: bytearray) -> None:
        self.number = number
        self.work_ram = work_ram
        self.ports = bytearray(16)

    def port_values(self) -> list[PortValue]:
        """Its ports, if any has been set."""
        first = snes.DMA_PORTS.start + 16 * self.number
        return [
            PortValue(f"{name}{self.number}", f"${first + index:04X}", self.ports[index])
            for index, name in enumerate(snes.DMA_PORT_NAMES if any(self.ports) else ())
        ]

    def word(self, port: int) -> int:
        """The word at A1T or DAS."""
        return self.ports[port] | self.ports[port + 1] << 8

    def set_word(self, port: int, value: int) -> None:
        """Change the word at A1T or DAS."""
        self.ports[port : port + 2] = (value % _BANK_BYTES).to_bytes(2, "little")

    def targets(self) -> list[int]:
        """The address of the port for each byte of a unit."""
        return [snes.B_BUS + (self.ports[BBAD] + step) % 256 for step in _PATTERNS[self.ports[DMAP] & 7]]

    def bank_start(self, bank: int, highest_address: int) -> int:
        """Where a bank starts in work RAM. It is an error if it has none up to `highest_address`."""
        start = bank * _BANK_BYTES
        if start in snes.WORK_RAM:
            return start - snes.WORK_RAM.start
        if bank & 0x7F < 0x40 and highest_address < snes.LOW_RAM_BYTES:
            return 0
        raise ValueError(
            f"DMA channel {self.number} reaches {start + highest_address:#08x}, which is not work RAM: there "
            "is no ROM, so put the data in 0x7e0000 to 0x7fffff, or below 0x2000"
        )

    def read(self, bank: int, address: int, length: int) -> bytes:
        """Bytes from work RAM. The address wraps within its bank."""
        end = min(address + length, _BANK_BYTES)
        start = self.bank_start(bank, end - 1)
        data = bytes(self.work_ram[start + address : start + end])
        return data if len(data) == length else data + self.read(bank, 0, length - len(data))


def run_dma(channel: Channel, b_bus: BBus, arbiter: Arbiter, timed: bool) -> None:
    """Make a channel's whole transfer. The program waits for it, and it waits for a memory that is closed."""
    control = channel.ports[DMAP]
    length = channel.word(DAS) or _BANK_BYTES
    step = _ADDRESS_STEPS[control >> 3 & 3]
    addresses = (channel.word(A1T) + step * np.arange(length)) % _BANK_BYTES
    offsets = addresses + channel.bank_start(channel.ports[A1B], int(addresses.max()))
    work_ram = np.frombuffer(channel.work_ram, np.uint8)
    targets = channel.targets()
    ports = np.array(targets)[np.arange(length) % len(targets)]
    memory = MEMORIES.get(targets[0])
    first_offset = b_bus.ppu().offset(targets[0]) if memory else 0

    def store(start: int, stop: int) -> None:
        if control & TO_WORK_RAM:
            work_ram[offsets[start:stop]] = [b_bus.read(port, False) for port in ports[start:stop].tolist()]
        else:
            _send(b_bus, set(targets), ports[start:stop], work_ram[offsets[start:stop]])

    channel.set_word(A1T, channel.word(A1T) + step * length)
    channel.set_word(DAS, 0)
    arbiter.dma(memory, first_offset, length, store, timed)


def _send(b_bus: BBus, targets: set[int], ports: NDArray[np.intp], data: NDArray[np.uint8]) -> None:
    if targets <= {snes.VMDATAL, snes.VMDATAH}:
        b_bus.ppu().vram.write_many(ports, data)
    elif targets == {snes.OAMDATA}:
        b_bus.ppu().oam.write_many(data.tobytes())
    else:
        for port, value in zip(ports.tolist(), data.tolist(), strict=True):
            b_bus.write(port, value, False)
