"""The NES's famous tricks, by its real addresses alone. Left and Right turn the page.

A page may have two parts: what it does in VBlank, when video memory is free, and what it does while the beam
goes down. Real programs time the second by counting cycles, or by a cartridge's line counter. Here that is
`yield console.line(n)`.
"""

import math
from collections.abc import Callable
from typing import NamedTuple

import art
import ports
from ports import PPUMASK, PPUSTATUS

TITLE = "NES tour"
PROFILE = "nes"

BEHIND = 0x20  # In a sprite's flags.
BIRDS = 12
GREYSCALE, RED, GREEN, BLUE = 0x01, 0x20, 0x40, 0x80  # In PPUMASK.


def split_at_sprite_0(console, x):
    """Sprite 0 hides behind the status bar's last row. A flag rises when the beam draws the two together."""
    yield console.line(art.BAR_END - 1)  # Polling from the top would work too, but sleeping costs less.
    while not console.peek(PPUSTATUS) & ports.SPRITE_0_HIT:
        pass
    ports.scroll_x(console, x)


def status_bar(console, time):
    yield from split_at_sprite_0(console, time)


def parallax(console, time):
    """There is one background, but each band of it can have its own scroll. Split where a row is plain."""
    yield from split_at_sprite_0(console, time // 4)
    yield console.line(art.MOUNTAINS)
    ports.scroll_x(console, time // 2)
    yield console.line(art.BUSHES)
    ports.scroll_x(console, time * 2)


def reflection(console, time):
    """Each line of the lake is sent back to a line of the shore, and pushed a little to one side."""
    yield from split_at_sprite_0(console, time)
    for depth in range(240 - art.GROUND):
        yield console.line(art.GROUND + depth)
        ripple = round(math.sin(depth / 2 - time / 8) * (1 + depth / 12))
        ports.scroll_xy(console, time + ripple, art.GROUND - 1 - 2 * depth)
        if depth == 0:
            console.poke(PPUMASK, ports.SHOW_ALL | BLUE)


def tints(console, time):
    """PPUMASK can dim two of the three colours, or take the colour away, from any line."""
    yield from split_at_sprite_0(console, time)
    top = 40 + round(8 * math.sin(time / 20))
    for band, tint in enumerate([RED, GREEN, BLUE, GREYSCALE, 0]):
        yield console.line(top + 8 + 40 * band)
        console.poke(PPUMASK, ports.SHOW_ALL | tint)


def line_up_birds(console, time):
    """A line shows only its first eight sprites. Changing their order in each frame shares the loss out."""
    takes_turns = time // 120 % 2
    for bird in range(BIRDS):
        number = 1 + (bird + 4 * time * takes_turns) % BIRDS
        ports.put_sprite(console, number, 36 + 16 * bird, 84, art.BIRD + (time // 8 + bird) % 2)


def fly_behind(console, time):
    """A sprite that is marked as behind shows only where the background has colour 0."""
    for bird in range(BIRDS):
        y = 92 + round(44 * math.sin(time / 40 + bird / 2))
        tile = art.BIRD + (time // 8 + bird) % 2
        ports.put_sprite(console, 1 + bird, 20 * bird + time, y, tile, BEHIND * (bird % 2) | bird % 2)


def cycle_colors(console, time):
    """Three bytes of the palette set every waterfall running, and not one tile changes."""
    turn = time // 6 % 3
    ports.write_vram(console, ports.PALETTES + 13, art.WATER[turn:] + art.WATER[:turn])


class Page(NamedTuple):
    title: str
    ports: str
    in_picture: Callable = status_bar
    in_vblank: Callable | None = None


PAGES = (
    Page("SPRITE 0 SPLIT", "POLL $2002, THEN WRITE $2005"),
    Page("PARALLAX", "$2005 AND $2000, THREE TIMES", parallax),
    Page("A NEW Y ON EVERY LINE", "$2006, $2005, $2005, $2006", reflection),
    Page("EIGHT SPRITES ON A LINE", "12 BIRDS: DROPOUT, THEN FLICKER", in_vblank=line_up_birds),
    Page("BEHIND THE BACKGROUND", "BIT 5 OF THE RED BIRDS' FLAGS", in_vblank=fly_behind),
    Page("PALETTE CYCLING", "THREE BYTES AT $3F0D", in_vblank=cycle_colors),
    Page("EMPHASIS AND GREYSCALE", "$2001, FIVE TIMES", tints),
)


def open_page(console, number):
    """All of this fits in one VBlank, which has time for about 2,000 accesses."""
    page = PAGES[number]
    ports.write_vram(console, ports.NAME_TABLES[0] + 32, art.text(f"{number + 1}/{len(PAGES)} {page.title}"))
    ports.write_vram(console, ports.NAME_TABLES[0] + 64, art.text(page.ports))
    ports.write_vram(console, ports.PALETTES, art.PALETTES)
    for sprite in range(1, 64):
        ports.put_sprite(console, sprite, 0, 240, 0)


def main(console):
    console.poke(PPUMASK, 0)  # With rendering off, video memory is free for the whole frame.
    patterns, name_tables = art.background()
    ports.write_vram(console, ports.BACKGROUND_PATTERNS, patterns)
    ports.write_vram(console, ports.SPRITE_PATTERNS, art.sprites())
    for address, table in zip(ports.NAME_TABLES, name_tables, strict=True):
        ports.write_vram(console, address, table)
    ports.put_sprite(console, 0, 16, art.BAR_END - 1, art.DOT, BEHIND)
    number = 0
    open_page(console, number)
    yield

    held = 0
    time = 0
    while True:
        before = held
        held = ports.read_pad(console)
        pressed = held & ~before
        if pressed & (ports.LEFT | ports.RIGHT | ports.A):
            number = (number + (-1 if pressed & ports.LEFT else 1)) % len(PAGES)
            open_page(console, number)
        page = PAGES[number]
        if page.in_vblank:
            page.in_vblank(console, time)
        ports.send_sprites(console)
        ports.scroll_x(console, 0)  # The status bar stands still.
        console.poke(PPUMASK, ports.SHOW_ALL)
        yield from page.in_picture(console, time)
        yield
        time += 1
