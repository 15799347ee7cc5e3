"""The VDP's control and data ports, and its three kinds of DMA."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from vconsole.hardware.machine import Machine
from vconsole.hardware.ports.bus import PortValue
from vconsole.hardware.ports.genesis import registers as vdp
from vconsole.hardware.ports.genesis.registers import VdpRegisters
from vconsole.hardware.ports.genesis.tables import VramTables
from vconsole.hardware.ports.picture_writer import PictureWriter
from vconsole.hardware.profiles.machines import GENESIS
from vconsole.hardware.timing.arbiter import Memory

WORK_RAM = range(0xE00000, 0x1000000)
WORK_RAM_BYTES = 0x10000

# The low four bits of a command's code.
_READ_VRAM, _WRITE_VRAM, _WRITE_CRAM, _READ_VSRAM, _WRITE_VSRAM, _READ_CRAM = 0, 1, 3, 4, 5, 8
_STARTS_DMA = 0x20
_DMA_ENABLED = 0x10  # In MODE2.
_FILL, _COPY = 2, 3  # The top two bits of DMASRC_H.
_COLOR_BITS = 0x0EEE
_ADDRESS_BITS = 0xFFFF


class Vdp:
    """Making one hands the picture to the ports. A display that was off is now on, but blank."""

    def __init__(self, machine: Machine, work_ram: bytearray) -> None:
        self._picture = PictureWriter(machine, GENESIS)
        self._arbiter = machine.arbiter
        self._vram = machine.state.vram
        self._work_ram = work_ram
        self._code = 0
        self._address = 0
        self._awaits_fill_value = False
        self.awaits_second_word = False
        self._picture.latch()
        self.registers = VdpRegisters(machine, self._picture)
        machine.state.translator = VramTables(machine, self._picture, self.registers)

    def port_values(self) -> list[PortValue]:
        """The registers, and the command in force."""
        values = self.registers.values
        named = [PortValue(name, f"VDP {number}", values[number]) for number, name in enumerate(vdp.NAMES)]
        return [*named, PortValue("code", "VDP", self._code), PortValue("address", "VDP", self._address)]

    def write_control(self, word: int, timed: bool) -> None:
        """Set a register, or take one of a command's two words."""
        completes_command = self.awaits_second_word
        self.awaits_second_word = False
        if completes_command:
            self._code = self._code & 3 | word >> 2 & 0x3C
            self._address = self._address & 0x3FFF | (word & 3) << 14
        elif word >> 14 == 2:
            self.registers.write(word >> 8 & 31, word & 0xFF)
        else:
            self._code = self._code & 0x3C | word >> 14
            self._address = self._address & 0xC000 | word & 0x3FFF
            self._awaits_fill_value = False
            self.awaits_second_word = True
        if completes_command and self._code & _STARTS_DMA and self.registers.values[vdp.MODE2] & _DMA_ENABLED:
            self._start_dma(timed)
        if timed:
            self._arbiter.charge_register_write("VDP_CTRL", word)

    def write_data(self, word: int, timed: bool) -> None:
        """Store a word where the command says. After a command to read, it is lost."""
        self.awaits_second_word = False
        code = self._code & 15
        address = self._take_addresses(1)
        # VSRAM is held in registers that keep their own earlier values, so a write to it needs no latch.

        def store(start: int, stop: int) -> None:
            self._store(code, address, word)

        self._arbiter.copy(_memory_of(code), address, 2, 2, store, timed, latch=code == _WRITE_VRAM)
        if self._awaits_fill_value:
            self._awaits_fill_value = False
            self._fill(word, timed)

    def read_data(self, timed: bool) -> int:
        """The word that the command points to."""
        self.awaits_second_word = False
        code = self._code & 15
        if code not in (_READ_VRAM, _READ_CRAM, _READ_VSRAM):
            raise ValueError("the VDP's data port was read after a command to write: send one to read first")
        index = self._take_addresses(1) >> 1
        if code == _READ_VRAM:
            value = int(self._vram.array.view(">u2")[index])
        elif code == _READ_CRAM:
            value = self._picture.color(index % 64) & _COLOR_BITS
        else:
            value = self.registers.vsram[index % 64] if index % 64 < vdp.VSRAM_WORDS else 0
        if timed:
            self._arbiter.charge()
        return value

    def _take_addresses(self, count: int) -> int:
        """The address of the first of `count` accesses. It is stepped past them all."""
        first = self._address
        self._address = first + count * self.registers.values[vdp.INCR] & _ADDRESS_BITS
        return first

    def _store(self, code: int, address: int, word: int) -> None:
        if code == _WRITE_VRAM:
            self._vram.write(address & ~1, word.to_bytes(2, "little" if address & 1 else "big"))
        elif code == _WRITE_CRAM:
            self._picture.set_color(address >> 1 & 63, word & _COLOR_BITS)
            self._picture.follow_backdrop(self.registers.backdrop)
        elif code == _WRITE_VSRAM:
            self.registers.write_vsram(address >> 1 & 63, word)

    def _start_dma(self, timed: bool) -> None:
        kind = self.registers.values[vdp.DMASRC_H] >> 6
        if kind == _FILL:
            self._awaits_fill_value = True
        elif kind == _COPY:
            self._copy(timed)
        else:
            self._transfer(timed)

    def _take_dma(self) -> range:
        """The low 16 bits of each source address. The registers are left as a finished DMA leaves them."""
        values = self.registers.values
        length = (values[vdp.DMALEN_H] << 8 | values[vdp.DMALEN_L]) or 0x10000
        source = values[vdp.DMASRC_M] << 8 | values[vdp.DMASRC_L]
        values[vdp.DMALEN_L : vdp.DMASRC_H] = bytes(2) + (source + length & 0xFFFF).to_bytes(2, "little")
        return range(source, source + length)

    def _transfer(self, timed: bool) -> None:
        """Send words from work RAM. The source registers count words."""
        values = self.registers.values
        start = int.from_bytes(values[vdp.DMASRC_L :], "little") * 2
        if start not in WORK_RAM:
            raise ValueError(
                f"DMA reads only work RAM, 0xff0000 to 0xffffff, not {start:#x}: there is no ROM, so put the "
                "data there first, and write half its address to VDP registers 21 to 23"
            )
        sources = self._take_dma()
        self._send(
            np.frombuffer(self._work_ram, ">u2").take(np.arange(sources.start, sources.stop), mode="wrap"),
            timed,
        )

    def _send(self, words: NDArray[np.uint16], timed: bool) -> None:
        code = self._code & 15
        step = self.registers.values[vdp.INCR]
        first = self._take_addresses(len(words))
        addresses = first + step * np.arange(len(words)) & _ADDRESS_BITS

        def store(start: int, stop: int) -> None:
            burst = slice(start // 2, stop // 2)
            if code == _WRITE_VRAM:
                pairs = np.stack([addresses[burst], addresses[burst] ^ 1], axis=1)
                self._vram.scatter(pairs.ravel(), words[burst].view(np.uint8))
            else:
                for address, word in zip(addresses[burst].tolist(), words[burst].tolist(), strict=True):
                    self._store(code, address, word)

        self._arbiter.dma(_memory_of(code), first, 2 * len(words), store, timed)

    def _fill(self, word: int, timed: bool) -> None:
        """Repeat a word's high byte in VRAM, or the whole word in the other two memories."""
        length = len(self._take_dma())
        if self._code & 15 != _WRITE_VRAM:
            self._send(np.full(length, word, ">u2"), timed)
            return
        first = self._take_addresses(length)
        addresses = (first + self.registers.values[vdp.INCR] * np.arange(length) & _ADDRESS_BITS) ^ 1

        def store(start: int, stop: int) -> None:
            self._vram.scatter(addresses[start:stop], np.full(stop - start, word >> 8, np.uint8))

        self._arbiter.dma("vram", first, length, store, timed)

    def _copy(self, timed: bool) -> None:
        """Copy within VRAM a byte at a time, so a source that overlaps repeats. Each takes two accesses."""
        sources = self._take_dma()
        step = self.registers.values[vdp.INCR]
        first = self._take_addresses(len(sources))
        memory = self._vram.array.data

        def store(start: int, stop: int) -> None:
            for index in range(start // 2, stop // 2):
                byte = memory[sources[index] & _ADDRESS_BITS ^ 1]
                self._vram.write(first + index * step & _ADDRESS_BITS ^ 1, bytes([byte]))

        self._arbiter.dma("vram", first, 2 * len(sources), store, timed)


def _memory_of(code: int) -> Memory:
    """The memory whose timing a write has. VSRAM shares VRAM's queue."""
    return "palette" if code == _WRITE_CRAM else "vram"
