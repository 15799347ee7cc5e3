"""One tile layer, made to look like five by changing registers as the beam goes down. It uses no `bios`.

Left and right set the speed. Up and down spread the birds, or line them up past what a line can hold.
"""

import numpy as np
import scenery

TITLE = "Raster"

BAR = 10
SHORE = 96
# Each band has a first line, and a share of the camera's speed.
BANDS = ((BAR, 0.125), (48, 0.375), (80, 1.0))
BIRDS = 14
BIRD_TILE = 0
GAUGE_TILE = 2
FIRST_SCENERY_TILE = 4
GAUGE_CELLS = slice(12, 20)


def upload(console):
    """The display is off at power-on, so all of this is free."""
    vram = console.vram
    profile = console.profile
    cells = scenery.strip().reshape(-1, 8, 32, 8).swapaxes(1, 2)
    tiles, numbers = np.unique(cells.reshape(-1, 8, 8), axis=0, return_inverse=True)
    vram.tiles[0] = np.concatenate([scenery.BIRDS, scenery.GAUGE, tiles])
    numbers = numbers.reshape(-1, 32) + FIRST_SCENERY_TILE
    vram.maps[0][: len(numbers), :32] = vram.cell(numbers, scenery.PALETTE_OF_ROW[:, None])
    for number, colors in enumerate(scenery.PALETTES):
        console.palette_ram[number] = colors
    # Where tiles and sprites share four palettes, the birds borrow the status bar's.
    if not profile.shared_palettes:
        console.palette_ram[profile.first_sprite_palette] = scenery.BIRD_PALETTE
    console.reg.BG0_WIDTH = 32
    console.reg.set("BG0_CONTROL", enabled=1, solid_zero=0)


def gradient(profile):
    """Return a backdrop colour for every line: the sky down to the shore, and then the lake."""
    lines = [BAR, 50, 78, SHORE - 1, SHORE, 124, profile.height]
    colors = [(56, 40, 120), (200, 88, 136), (255, 200, 104), (255, 200, 104), (72, 64, 144), (168, 88, 144)]
    channels = [
        np.interp(range(profile.height), lines, one) for one in zip(*colors, (32, 40, 104), strict=True)
    ]
    return [profile.color.encode(color) for color in np.transpose(channels).astype(int)]


def place_birds(console, time, spread):
    flock = console.oam.shadow[:BIRDS]
    birds = np.arange(BIRDS)
    flock["enabled"] = 1
    flock["x"] = (birds * 11 + time // 3) % (console.profile.width + 8) - 8
    flock["y"] = 36 + np.sin(birds * 0.6 + time / 40) * spread * abs(np.sin(time / 90))
    flock["tile"] = BIRD_TILE + (time // 10 + birds) % 2
    console.oam.dma(BIRDS)


def main(console):
    reg = console.reg
    pad = console.pad
    upload(console)
    console.hdma("BACKDROP", gradient(console.profile))
    # Each line of the lake shows a line from above the shore, so the reflection needs no tiles.
    depth = np.arange(console.profile.height - SHORE)
    mirrored = SHORE - 1 - depth * 72 // len(depth)
    console.hdma("BG0_Y", mirrored - SHORE - depth, first_line=SHORE)
    shares = np.array([share for _, share in BANDS])[np.digitize(mirrored, [line for line, _ in BANDS]) - 1]
    reg.DISPLAY = 1

    camera = 0.0
    speed = 1.0
    spread = 12.0
    time = 0
    while True:
        speed = min(max(speed + pad.dx / 16, 0), 4)
        spread = min(max(spread - pad.dy / 4, 0), 20)
        camera = camera + speed
        time = time + 1

        place_birds(console, time, spread)
        console.vram.maps[0][0, GAUGE_CELLS] = GAUGE_TILE + (np.arange(8) < speed * 2)
        wave = np.sin(depth / 2.5 - time / 10) * (1 + depth / 16)
        console.hdma("BG0_X", camera * shares + wave, first_line=SHORE)

        reg.BG0_X, reg.BG0_ALPHA = 0, 255  # The status bar stands still.
        for line, share in BANDS:
            yield console.line(line)
            reg.BG0_X = camera * share
        yield console.line(SHORE)
        reg.BG0_ALPHA = 150
        yield
