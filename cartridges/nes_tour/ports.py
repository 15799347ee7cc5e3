"""The NES's addresses, and the few routines that every NES program has."""

PPUCTRL = 0x2000
PPUMASK = 0x2001
PPUSTATUS = 0x2002
OAMADDR = 0x2003
PPUSCROLL = 0x2005
PPUADDR = 0x2006
PPUDATA = 0x2007
OAMDMA = 0x4014
JOY1 = 0x4016

# In the PPU's own memory, which a program reaches only through PPUADDR and PPUDATA.
BACKGROUND_PATTERNS = 0x0000
SPRITE_PATTERNS = 0x1000
NAME_TABLES = (0x2000, 0x2400)
PALETTES = 0x3F00

SPRITES_FROM_1000 = 0x08  # In PPUCTRL.
SHOW_ALL = 0x1E  # In PPUMASK: the background and the sprites, also in the left 8 pixels.
SPRITE_0_HIT = 0x40  # In PPUSTATUS.
SHADOW_OAM = 0x0200  # The page of work RAM in which games usually keep their sprites.

A, B, SELECT, START, UP, DOWN, LEFT, RIGHT = (0x80 >> bit for bit in range(8))


def write_vram(console, address, data):
    """This is safe only in VBlank or with rendering off. It spoils the scroll, so set that afterwards."""
    console.poke(PPUADDR, address >> 8)
    console.poke(PPUADDR, address & 0xFF)
    for value in data:
        console.poke(PPUDATA, value)


def scroll_x(console, x):
    """In mid-frame these ports can change only X. Its ninth bit is the choice of name table."""
    console.poke(PPUSCROLL, x & 0xFF)
    console.poke(PPUSCROLL, 0)
    console.poke(PPUCTRL, SPRITES_FROM_1000 | x >> 8 & 1)


def scroll_xy(console, x, y):
    """To change Y in mid-frame, build an address through both ports. The last write makes it take effect."""
    console.poke(PPUADDR, (x >> 8 & 1) << 2)
    console.poke(PPUSCROLL, y)
    console.poke(PPUSCROLL, x & 0xFF)
    console.poke(PPUADDR, (y & 0x38) << 2 | (x & 0xFF) >> 3)


def put_sprite(console, number, x, y, tile, flags=0):
    """A sprite starts on the line after its Y, and a Y of 239 or more hides it."""
    for offset, value in enumerate([y - 1, tile, flags, x]):
        console.poke(SHADOW_OAM + 4 * number + offset, value & 0xFF)


def send_sprites(console):
    console.poke(OAMADDR, 0)
    console.poke(OAMDMA, SHADOW_OAM >> 8)


def read_pad(console):
    """The strobe loads the buttons, and each read then shifts one out."""
    console.poke(JOY1, 1)
    console.poke(JOY1, 0)
    buttons = 0
    for _ in range(8):
        buttons = buttons << 1 | console.peek(JOY1) & 1
    return buttons
