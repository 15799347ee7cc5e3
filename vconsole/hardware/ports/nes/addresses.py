"""The NES's memory map and ports, under the names that the NESdev wiki gives them."""

WORK_RAM_BYTES = 0x800
"""It repeats up to the PPU's ports."""
PPU_PORTS = range(0x2000, 0x4000)
"""The eight ports repeat throughout."""
CARTRIDGE_RAM = range(0x6000, 0x8000)

PPUCTRL = 0x2000
PPUMASK = 0x2001
PPUSTATUS = 0x2002
OAMADDR = 0x2003
OAMDATA = 0x2004
PPUSCROLL = 0x2005
PPUADDR = 0x2006
PPUDATA = 0x2007
OAMDMA = 0x4014
JOY1 = 0x4016
JOY2 = 0x4017

PORT_NAMES = {
    PPUCTRL: "PPUCTRL",
    PPUMASK: "PPUMASK",
    PPUSTATUS: "PPUSTATUS",
    OAMADDR: "OAMADDR",
    OAMDATA: "OAMDATA",
    PPUSCROLL: "PPUSCROLL",
    PPUADDR: "PPUADDR",
    PPUDATA: "PPUDATA",
    OAMDMA: "OAMDMA",
}
