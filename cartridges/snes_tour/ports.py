"""The Super NES's addresses, and the few routines that every program for it has."""

INIDISP = 0x2100
OBJSEL = 0x2101
OAMADD = 0x2102
OAMDATA = 0x2104
BGMODE = 0x2105
MOSAIC = 0x2106
BG1SC, BG2SC, BG3SC = 0x2107, 0x2108, 0x2109
BG12NBA, BG34NBA = 0x210B, 0x210C
BG1HOFS, BG1VOFS, BG2HOFS, BG2VOFS, BG3HOFS, BG3VOFS = range(0x210D, 0x2113)
VMAIN = 0x2115
VMADD = 0x2116
VMDATA = 0x2118
M7A, M7B, M7C, M7D, M7X, M7Y = range(0x211B, 0x2121)
CGADD = 0x2121
CGDATA = 0x2122
WOBJSEL = 0x2125
WH0 = 0x2126
TM, TS = 0x212C, 0x212D
CGWSEL = 0x2130
CGADSUB = 0x2131
COLDATA = 0x2132
NMITIMEN = 0x4200
MDMAEN = 0x420B
HDMAEN = 0x420C
JOY1 = 0x4218

FORCED_BLANK = 0x80  # In INIDISP.
BG1, BG2, BG3, SPRITES, BACKDROP = 0x01, 0x02, 0x04, 0x10, 0x20  # In TM, TS and CGADSUB.
HALF, SUBTRACT = 0x40, 0x80  # In CGADSUB.
ALL_CHANNELS = 0xE0  # In COLDATA: red, green and blue.
A, RIGHT, LEFT = 0x0080, 0x0100, 0x0200  # In JOY1.

# What a DMA channel sends at a time, and to where.
ONE_BYTE = 0
TWO_PORTS = 1
ONE_PORT_TWICE = 2
TWO_PORTS_TWICE = 3
INDIRECT = 0x40  # An HDMA table then holds addresses, and the data lies where they point.
REPEAT = 0x80  # In an HDMA table's count of lines: there is new data for each line.


class Rom:
    """DMA reads only work RAM here, so the data that a cartridge would hold is put there, at no cost."""

    def __init__(self, console, start):
        self._console = console
        self._next = start

    def add(self, data):
        """Returns the data's address."""
        address = self._next
        for offset, value in enumerate(data):
            self._console.poke(address + offset, value, timed=False)
        self._next += len(data)
        return address


def write_twice(console, port, value):
    """Scroll and Mode 7 ports take the low byte and then the high, at the same address."""
    console.poke(port, value & 0xFF)
    console.poke(port, value >> 8 & 0xFF)


def set_channel(console, channel, pattern, port, address):
    ports = 0x4300 + 16 * channel
    console.poke(ports, pattern)
    console.poke(ports + 1, port & 0xFF)
    console.poke16(ports + 2, address & 0xFFFF)
    console.poke(ports + 4, address >> 16)


def dma(console, pattern, port, address, length):
    set_channel(console, 0, pattern, port, address)
    console.poke16(0x4305, length)
    console.poke(MDMAEN, 1)


def dma_to_vram(console, word_address, address, length):
    console.poke(VMAIN, 0x80)  # Step the address after each word's high byte.
    console.poke16(VMADD, word_address)
    dma(console, TWO_PORTS, VMDATA, address, length)
