"""The Super NES's famous tricks, by its real addresses alone. Left and Right turn the page.

Nothing here runs while the picture is drawn. Each page sets its ports in VBlank, and HDMA does the rest: it
reads a table from memory, and writes a few bytes to the PPU before each line.
"""

import cmath
import math

import art
import ports
from ports import BACKDROP, BG1, BG2, BG3, REPEAT, SPRITES, set_channel, write_twice

TITLE = "SNES tour"
PROFILE = "snes"

# In VRAM, whose addresses count words. Mode 7's map and tiles always start at 0.
SCENERY_TILES = 0x4000
SPRITE_TILES = 0x6000
FONT_TILES = 0x7000
NEAR_MAP, FAR_MAP, TEXT_MAP = 0x7400, 0x7800, 0x7C00
# In work RAM.
SHADOW_OAM = 0x0200
CAPTION = 0x0500
TABLE = 0x7E0600
"""An HDMA table that a page builds afresh in each frame."""

MODE_1 = 0x09  # With layer 3 in front of everything.
HORIZON = 97
ANGLES = 128
SKY_CHANNEL = 7


class Tour:
    """Each page is a method that sets up one frame. It returns a bit for each HDMA channel that it uses."""

    def __init__(self, console):
        self.console = console
        rom = ports.Rom(console, 0x7F0000)
        self.sky = rom.add(art.sky_table())
        self.sine = rom.add(art.sine())
        self.perspective = [
            rom.add(art.perspective_table(HORIZON, angle / ANGLES)) for angle in range(ANGLES)
        ]
        self.haze = rom.add(art.haze_table(HORIZON))
        self.modes = rom.add([HORIZON, MODE_1, 1, 7, 0])
        self.layers = rom.add([HORIZON, BG2 | BG3 | SPRITES, 1, BG1 | SPRITES, 0])
        self.camera = complex(512, 512)

    def gradient(self, time):
        """The sky is colour 0, rewritten as the beam goes down. Every page keeps it."""
        return 0

    def waves(self, time):
        """This table points to its data. Sliding a pointer along a fixed sine wave is all the animation."""
        pointer = (self.sine + 2 * (time // 2 % art.WAVE_LINES)).to_bytes(3, "little")[:2]
        self.build_table([100, *pointer, REPEAT | 124, *pointer, 0])
        set_channel(self.console, 1, ports.INDIRECT | ports.ONE_PORT_TWICE, ports.BG1HOFS, TABLE)
        self.console.poke(0x4317, self.sine >> 16)  # The bank that the pointers lead into.
        return 1 << 1

    def ghost(self, time):
        """The near layer moves to the sub screen, and is averaged with whatever the main screen has there."""
        poke = self.console.poke
        poke(ports.TM, BG2 | BG3 | SPRITES)
        poke(ports.TS, BG1)
        poke(ports.CGWSEL, 0x02)  # Mix with the sub screen, not the fixed colour.
        poke(ports.CGADSUB, ports.HALF | BG2 | SPRITES | BACKDROP)
        return 0

    def spotlight(self, time):
        """A window is two columns. Moving them on each line makes any shape, and math darkens the rest."""
        x, y = balloon_at(time)
        half_widths = [round(math.sqrt(48**2 - row**2)) for row in range(-47, 48)]
        edges = [edge for half in half_widths for edge in (max(x - half, 0), min(x + half, 255))]
        closed = [1, 0]  # A window whose left edge is past its right one is empty.
        self.build_table([y - 47, *closed, REPEAT | len(half_widths), *edges, 1, *closed, 0])
        set_channel(self.console, 1, ports.TWO_PORTS, ports.WH0, TABLE)
        poke = self.console.poke
        poke(ports.WOBJSEL, 0x20)  # Window 1 is the colour window.
        poke(ports.CGWSEL, 0x20)  # There is no math inside it.
        poke(ports.CGADSUB, ports.SUBTRACT | ports.HALF | BG1 | BG2 | SPRITES | BACKDROP)
        poke(ports.COLDATA, ports.ALL_CHANNELS | 6)
        return 1 << 1

    def mosaic(self, time):
        """The classic way out of a scene: the blocks grow as the light goes."""
        size = 1 + abs(time // 6 % 24 - 12)
        self.console.poke(ports.MOSAIC, size << 4 | BG1 | BG2)
        self.console.poke(ports.INIDISP, 15 - size // 2)
        return 0

    def mode_7(self, time):
        """One matrix can only turn and scale a map. A larger scale on each higher line makes it a floor."""
        console = self.console
        angle = time // 4 % ANGLES
        self.camera += cmath.rect(2, math.tau * (angle / ANGLES - 0.25))  # At angle 0, ahead is up.
        x = round(self.camera.real) % 1024
        y = round(self.camera.imag) % 1024
        write_twice(console, ports.M7X, x)
        write_twice(console, ports.M7Y, y)
        write_twice(console, ports.BG1HOFS, x - 128)
        write_twice(console, ports.BG1VOFS, y - 240)
        write_twice(console, ports.BG2HOFS, angle * 6)
        write_twice(console, ports.BG2VOFS, 40)
        # The matrix is cos, -sin, sin, cos. Each is the table of cosines, a quarter turn on or back.
        for channel, quarter_turns in enumerate([0, 1, -1, 0]):
            table = self.perspective[(angle + quarter_turns * ANGLES // 4) % ANGLES]
            set_channel(console, channel, ports.ONE_PORT_TWICE, ports.M7A + channel, table)
        set_channel(console, 4, ports.ONE_BYTE, ports.BGMODE, self.modes)
        set_channel(console, 5, ports.ONE_BYTE, ports.TM, self.layers)
        set_channel(console, 6, ports.ONE_BYTE, ports.COLDATA, self.haze)
        console.poke(ports.CGADSUB, BG1)
        return 0x7F

    def build_table(self, table):
        for offset, value in enumerate(table):
            self.console.poke(TABLE + offset, value)


PAGES = (
    (Tour.gradient, "A SKY FROM ONE COLOUR", "HDMA TO $2121 AND $2122"),
    (Tour.waves, "WAVES", "INDIRECT HDMA TO $210D"),
    (Tour.ghost, "COLOUR MATH", "THE SUB SCREEN, ADDED, HALVED"),
    (Tour.spotlight, "A WINDOW AS A SPOTLIGHT", "HDMA TO $2126 AND $2127"),
    (Tour.mosaic, "MOSAIC AND BRIGHTNESS", "$2106 AND $2100"),
    (Tour.mode_7, "MODE 7", "HDMA TO $211B-$211E"),
)


def balloon_at(time):
    return 128 + round(80 * math.sin(time / 70)), 120 + round(24 * math.sin(time / 45))


def upload(console, rom):
    """Forced blank opens video memory for the whole frame, which has time for about 40 KiB."""
    console.poke(ports.INIDISP, ports.FORCED_BLANK)
    tiles, near_map, far_map = art.scenery()
    blocks = {0: art.island(), SCENERY_TILES: tiles, NEAR_MAP: near_map, FAR_MAP: far_map}
    for word_address, data in {**blocks, SPRITE_TILES: art.balloon(), FONT_TILES: art.font()}.items():
        ports.dma_to_vram(console, word_address, rom.add(data), len(data))
        if word_address == 0:
            yield
    colors = art.colors()
    console.poke(ports.CGADD, 0)
    ports.dma(console, ports.ONE_BYTE, ports.CGDATA, rom.add(colors), len(colors))
    console.poke(ports.BG1SC, NEAR_MAP >> 8)
    console.poke(ports.BG2SC, FAR_MAP >> 8)
    console.poke(ports.BG3SC, TEXT_MAP >> 8)
    console.poke(ports.BG12NBA, SCENERY_TILES >> 12 | SCENERY_TILES >> 8)
    console.poke(ports.BG34NBA, FONT_TILES >> 12)
    console.poke(ports.OBJSEL, 0xA0 | SPRITE_TILES >> 13)  # A small sprite is 32x32.
    for sprite in range(128):
        console.poke(SHADOW_OAM + 4 * sprite + 1, 224)  # Below the picture.
    console.poke(ports.NMITIMEN, 0x01)  # Read the pads in each VBlank.


def write_caption(console, number):
    _, title, note = PAGES[number]
    text = f" {number + 1}/{len(PAGES)} {title}".ljust(32) + f" {note}".ljust(32)
    for index, character in enumerate(text):
        console.poke16(CAPTION + 2 * index, 0x2000 | ord(character) - 32)  # Bit 13 is priority.
    ports.dma_to_vram(console, TEXT_MAP + 32, CAPTION, 2 * len(text))


def start_frame(console, time):
    """Put back whatever a page or its HDMA may have changed, and move the layers and the balloon."""
    plain = {ports.INIDISP: 15, ports.BGMODE: MODE_1, ports.TM: BG1 | BG2 | BG3 | SPRITES}
    cleared = dict.fromkeys([ports.TS, ports.MOSAIC, ports.WOBJSEL, ports.CGWSEL, ports.CGADSUB], 0)
    for port, value in {**plain, **cleared, ports.COLDATA: ports.ALL_CHANNELS}.items():
        console.poke(port, value)
    write_twice(console, ports.BG1HOFS, time)
    write_twice(console, ports.BG2HOFS, time // 4)
    for port in ports.BG1VOFS, ports.BG2VOFS:
        write_twice(console, port, -1)  # The picture starts on line 1, so -1 shows a map's top row.
    x, y = balloon_at(time)
    for offset, value in enumerate([x - 16, y - 16, 0, 0x28]):  # Priority 2, and palette 4, which takes math.
        console.poke(SHADOW_OAM + offset, value)
    console.poke16(ports.OAMADD, 0)
    ports.dma(console, ports.ONE_BYTE, ports.OAMDATA, SHADOW_OAM, 544)


def main(console):
    tour = Tour(console)
    yield from upload(console, ports.Rom(console, 0x7E2000))
    number = 0
    write_caption(console, number)
    yield

    held = 0
    time = 0
    while True:
        before = held
        held = console.peek16(ports.JOY1)
        pressed = held & ~before
        if pressed & (ports.LEFT | ports.RIGHT | ports.A):
            number = (number + (-1 if pressed & ports.LEFT else 1)) % len(PAGES)
            write_caption(console, number)
        start_frame(console, time)
        show, _, _ = PAGES[number]
        channels = show(tour, time)
        set_channel(console, SKY_CHANNEL, ports.TWO_PORTS_TWICE, ports.CGADD, tour.sky)
        console.poke(ports.HDMAEN, channels | 1 << SKY_CHANNEL)
        yield
        time += 1
