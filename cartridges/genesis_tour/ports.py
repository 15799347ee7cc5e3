"""The Genesis's addresses, and the few routines that every program for it has."""

VDP_DATA = 0xC00000
VDP_CTRL = 0xC00004
PAD_DATA = 0xA10003
PAD_CTRL = 0xA10009

# The VDP's registers, by number.
MODE1, MODE2, PLANEA, WINDOW, PLANEB, SPRITE = range(6)
BGCOL = 7
HRATE, MODE3, MODE4, HSCROLL = range(10, 14)
INCR, SIZE, WINX, WINY, DMALEN, _, DMASRC = range(15, 22)

# The codes for writing to each of its three memories.
VRAM, CRAM, VSRAM = 1, 3, 5
WITH_DMA = 0x20

LEFT, RIGHT, B = 0x04, 0x08, 0x10


class Rom:
    """DMA reads only work RAM here, so the data that a cartridge would hold is put there, at no cost."""

    def __init__(self, console, start):
        self._console = console
        self._next = start

    def add(self, data):
        """Returns the data's address."""
        address = self._next
        for offset in range(0, len(data), 2):
            self._console.poke16(address + offset, data[offset] << 8 | data[offset + 1], timed=False)
        self._next += len(data)
        return address


def set_register(console, number, value):
    console.poke16(VDP_CTRL, 0x8000 | number << 8 | value)


def command(console, code, address):
    """The code and the address are each split between two words."""
    console.poke16(VDP_CTRL, (code & 3) << 14 | address & 0x3FFF)
    console.poke16(VDP_CTRL, code >> 2 << 4 | address >> 14)


def write_words(console, code, address, words):
    command(console, code, address)
    for word in words:
        console.poke16(VDP_DATA, word & 0xFFFF)


def dma(console, code, address, source, length):
    """The registers count words, so the length and the source are both halved. The command starts it."""
    values = (length // 2).to_bytes(2, "little") + (source // 2).to_bytes(3, "little")
    for number, value in enumerate(values, DMALEN):
        set_register(console, number, value)
    command(console, code | WITH_DMA, address)


def read_pad(console):
    """With TH high the pad shows the directions, B and C. A button that is held reads 0."""
    console.poke(PAD_DATA, 0x40)
    return ~console.peek(PAD_DATA) & 0x3F
