"""The Genesis's famous tricks, by its real addresses alone. Left and Right turn the page.

Plane B holds the sky and the sea, plane A a ruined colonnade, and the window the caption. Each page is a
method that sets up one frame in VBlank.
"""

import math

import art
import ports
from ports import CRAM, VRAM, VSRAM, set_register, write_words

TITLE = "Genesis tour"
PROFILE = "genesis"

# In VRAM. The tiles start at 0.
NARROW_WINDOW_MAP = 0xA000
WINDOW_MAP = 0xB000
PLANE_A_MAP = 0xC000
PLANE_B_MAP = 0xE000
SPRITE_TABLE = 0xF000
SCROLL_TABLE = 0xFC00
SCROLL_BUFFER = 0xFFFC00  # In work RAM, where the table is built before DMA sends it.

DISPLAY_OFF, DISPLAY_ON = 0x14, 0x54  # For MODE2. Both allow DMA.
LINE_INTERRUPT = 0x10  # In MODE1.
BY_LINE, BY_COLUMN = 0x03, 0x04  # In MODE3.
WIDE, SHADOW_HIGHLIGHT = 0x81, 0x08  # In MODE4.
FAR_SIDE = 0x80  # In WINX.
PRIORITY = 0x8000  # In a cell, or a sprite's third word.
FOUR_BY_FOUR = 0x0F00  # In a sprite's second word.
ORB = PRIORITY | 3 << 13 | art.ORB  # In palette 3.


class Tour:
    def __init__(self, console):
        self.console = console
        self.rom = ports.Rom(console, 0xFF0000)
        self.dry_colors = self.rom.add(art.colors(art.DRY))
        self.wet_colors = self.rom.add(art.colors(art.WET))
        self.sprites = []
        """The next frame's sprites, front first, each as the four words of its entry."""
        self.line_handler = None

    def line_scroll(self, time):
        """The scroll table has a word for each plane on each line. Nearer lines of the sea move faster."""
        set_register(self.console, ports.MODE3, BY_LINE)
        for line, speed in enumerate(art.SPEEDS):
            self.console.poke16(SCROLL_BUFFER + 4 * line, -2 * time & 0x3FF)
            self.console.poke16(SCROLL_BUFFER + 4 * line + 2, -round(speed * time) & 0x3FF)
        ports.dma(self.console, VRAM, SCROLL_TABLE, SCROLL_BUFFER, 4 * len(art.SPEEDS))

    def column_scroll(self, time):
        """VSRAM has a word for each plane in each column of 16 pixels. Here the ground heaves."""
        set_register(self.console, ports.MODE3, BY_COLUMN)
        write_words(self.console, VRAM, SCROLL_TABLE, [0, -time // 4])
        lifts = [round(8 + 8 * math.sin(column / 2 + time / 15)) for column in range(20)]
        write_words(self.console, VSRAM, 0, [word for lift in lifts for word in (lift, 0)])

    def lamp(self, time):
        """Cells without priority are in shadow. Colour 14 of the last palette is not drawn, but lightens."""
        set_register(self.console, ports.MODE4, WIDE | SHADOW_HIGHLIGHT)
        x, y = orb_at(time)
        for flips in range(4):  # One quarter of the glow is flipped to make the others.
            cell = PRIORITY | 3 << 13 | flips << 11 | art.GLOW
            self.add_sprite(x - 32 + 32 * (flips & 1), y - 32 + 32 * (flips >> 1), cell)

    def flood(self, time):
        """The line interrupt comes at the water's surface, and its handler sends another set of colours."""
        set_register(self.console, ports.HRATE, 132 + round(20 * math.sin(time / 40)))
        set_register(self.console, ports.MODE1, 0x04 | LINE_INTERRUPT)
        self.line_handler = self.console.on_hblank(self.on_line_interrupt)

    def masking(self, time):
        """A sprite whose stored x is 0 hides the later ones on its lines, if an earlier one is there too."""
        hidden = [[128 + 96, FOUR_BY_FOUR, 0, stored_x] for stored_x in (1, 0)]
        self.sprites = hidden + self.sprites
        for orb in range(6):
            self.add_sprite(24 + 48 * orb, 96 + round(56 * math.sin(time / 30 + orb)), ORB)

    def side_panel(self, time):
        """Many games are 256 pixels wide. The window replaces plane A at one side, and never scrolls."""
        set_register(self.console, ports.MODE4, 0)
        set_register(self.console, ports.WINDOW, NARROW_WINDOW_MAP >> 10)
        set_register(self.console, ports.WINX, FAR_SIDE | 13)

    def on_line_interrupt(self):
        ports.dma(self.console, CRAM, 0, self.wet_colors, 64)

    def add_sprite(self, x, y, cell):
        self.sprites.append([y + 128, FOUR_BY_FOUR, cell, x + 128])

    def start_frame(self, time):
        """Put back whatever a page may have changed, and move the planes and the orb."""
        console = self.console
        if self.line_handler:
            self.line_handler.remove()
        plain = {
            ports.MODE1: 0x04,
            ports.MODE3: 0,
            ports.MODE4: WIDE,
            ports.WINDOW: WINDOW_MAP >> 10,
            ports.WINX: 0,
        }
        for number, value in plain.items():
            set_register(console, number, value)
        ports.dma(console, CRAM, 0, self.dry_colors, 128)
        write_words(console, VRAM, SCROLL_TABLE, [-time, -time // 4])
        write_words(console, VSRAM, 0, [0, 0])
        x, y = orb_at(time)
        self.sprites = []
        self.add_sprite(x - 16, y - 16, ORB)

    def send_sprites(self):
        """Each entry links to the next, and a link of 0 ends the list."""
        ports.command(self.console, VRAM, SPRITE_TABLE)
        for number, (y, size, cell, x) in enumerate(self.sprites, 1):
            for word in y, size | number % len(self.sprites), cell, x:
                self.console.poke16(ports.VDP_DATA, word)


PAGES = (
    (Tour.line_scroll, "LINE SCROLL", "REGISTER 11 AND A TABLE"),
    (Tour.column_scroll, "COLUMN SCROLL", "REGISTER 11 AND VSRAM"),
    (Tour.lamp, "SHADOW AND HIGHLIGHT", "REGISTER 12, AND COLOUR 62"),
    (Tour.flood, "WATER BY A PALETTE SWAP", "REGISTER 10, THEN DMA TO CRAM"),
    (Tour.masking, "SPRITE MASKING", "A SPRITE AT X = 0"),
    (Tour.side_panel, "256 PIXELS, A SIDE WINDOW", "REGISTERS 12 AND 17"),
)


def orb_at(time):
    return 144 + round(88 * math.sin(time / 70)), 120 + round(40 * math.sin(time / 45))


def upload(console, rom):
    """With the display off, DMA runs at full speed for the whole frame."""
    registers = {
        ports.MODE2: DISPLAY_OFF,
        ports.PLANEA: PLANE_A_MAP >> 10,
        ports.PLANEB: PLANE_B_MAP >> 13,
        ports.SPRITE: SPRITE_TABLE >> 9,
        ports.HSCROLL: SCROLL_TABLE >> 10,
        ports.INCR: 2,
        ports.SIZE: 0x01,  # Each plane is 64x32 cells.
        ports.WINY: 4,  # The window covers the top four rows.
    }
    for number, value in registers.items():
        set_register(console, number, value)
    tiles, plane_a, plane_b = art.scenery()
    blocks = {0: tiles, PLANE_A_MAP: plane_a, PLANE_B_MAP: plane_b}
    for address, data in {**blocks, WINDOW_MAP: art.panel(64), NARROW_WINDOW_MAP: art.panel(32)}.items():
        ports.dma(console, VRAM, address, rom.add(data), len(data))
    console.poke(ports.PAD_CTRL, 0x40)  # TH is an output.


def write_caption(console, number):
    """The window's map is 64 cells wide at 320 pixels, and 32 at 256, so there are two."""
    _, title, note = PAGES[number]
    for row, text in enumerate([f"{number + 1}/{len(PAGES)} {title}", note], 1):
        cells = [PRIORITY | 2 << 13 | ord(character) - 32 for character in f" {text}".ljust(32)]
        write_words(console, VRAM, WINDOW_MAP + 128 * row, cells)
        write_words(console, VRAM, NARROW_WINDOW_MAP + 64 * row, cells)


def main(console):
    console.debug.report_drops = False  # One page hides sprites on purpose.
    tour = Tour(console)
    upload(console, tour.rom)
    number = 0
    write_caption(console, number)
    yield

    set_register(console, ports.MODE2, DISPLAY_ON)
    held = 0
    time = 0
    while True:
        before = held
        held = ports.read_pad(console)
        pressed = held & ~before
        if pressed & (ports.LEFT | ports.RIGHT | ports.B):
            number = (number + (-1 if pressed & ports.LEFT else 1)) % len(PAGES)
            write_caption(console, number)
        show, _, _ = PAGES[number]
        tour.start_frame(time)
        show(tour, time)
        tour.send_sprites()
        yield
        time += 1
