"""Draw the console's icon, the boot cartridge's art, and the art of the game that `vconsole new` writes."""

import numpy as np

from tools.art.pixels import blank, draw, save, sheet, stamp
from tools.folders import ROOT

DEVICE_COLORS = {".": "#000000", "o": "#181838", "p": "#7868e8", "g": "#98f0c0"}
DEVICE = """
...oooooooooo... ..oppppppppppo.. ..opoooooooopo.. ..opoggggggopo..
..opogoggogopo.. ..opoggggggopo.. ..opoggooggopo.. ..opoggggggopo..
..opoooooooopo.. ..oppppppppppo.. ..oppoppppgppo.. ..opoooppppppo..
..oppoppgppppo.. ..oppppppppppo.. ..opppppppppo... ...ooooooooo....
"""
SHADES = {".": "#000000", "1": "#ffffff", "2": "#a0a0a0", "3": "#404040"}
CARTRIDGE = """
................ ................ ...222222222.... ...2333333322...
...2222222222... ...2111111112... ...2111331112... ...2113333112...
...2111331112... ...2111111112... ...2222222222... ...2222222222...
...2323232322... ...2222222222... ................ ................
"""
THUMB = " ".join(["................"] * 3 + ["11.............."] * 10 + ["................"] * 3)
LETTERS = {
    "v": "##..## ##..## ##..## .#..#. .####. ..##..",
    "c": ".##### ###### ##.... ##.... ###### .#####",
    "o": ".####. ###### ##..## ##..## ###### .####.",
    "n": "#####. ###### ##..## ##..## ##..## ##..##",
    "s": ".##### ##.... #####. .##### ....## #####.",
    "l": "##. ##. ##. ##. ##. ### .##",
    "e": ".####. ##..## ###### ##.... ###### .#####",
}


def doubled(pixels):
    return pixels.repeat(2, axis=0).repeat(2, axis=1)


def letter(name):
    """At twice the size, with the steps of its curves filled in, and a shadow."""
    small = np.pad(draw(LETTERS[name], ".#"), 1)
    large = doubled(small)
    for down in (0, 1):
        for across in (0, 1):
            vertical, sideways = np.roll(small, 1 - 2 * down, 0), np.roll(small, 1 - 2 * across, 1)
            large[down::2, across::2] |= vertical & sideways
    shape = large[2:-2, 2:-2]
    top = 15 - shape.shape[0]
    return stamp(stamp(blank(16, 16), shape * 3, 1, top + 1), shape, 1, top)


HERO_COLORS = {".": "#000000", "o": "#382838", "w": "#f8f0e0", "r": "#d88038"}
HERO = """
.oooooooooooooo. .orrrrrrrrrrrro. ..orwrrwwrrwro.. ..orrrrrrrrrro..
...oooooooooo... ..owoo....oowo.. ..owwwoooowwwo.. ..owwwwwwwwwwo..
..owwowwwwowwo.. ..owwowwwwowwo.. ..orwwwoowwwro.. ...owwwwwwwwo...
....owwwwwwo.oo. ....owwwwwwoowo.
"""
FEET = ("....owwoowwoooo. ....ooo..ooo....", "...owwoooowwooo. ...ooo....ooo...")
APPLE_COLORS = {".": "#000000", "o": "#382838", "r": "#e83848", "g": "#c8f078"}
APPLE = "....ogg. .oooogo. orrrrrro orgrrrro orrrrrro orrrrrro .orrrro. ..oooo.."
ORCHARD_COLORS = ["#a8e0f8", "#f8f8f0", "#70c868", "#308858", "#a87048", "#785038"]


def orchard():
    rows, columns = np.mgrid[:144, :160]
    picture = blank(160, 144)
    for x, y, radius in ((26, 66, 7), (38, 62, 10), (50, 66, 7), (112, 82, 6), (123, 78, 9), (134, 82, 6)):
        picture[((columns - x) ** 2 + (rows - y) ** 2 < radius**2) & (rows < (69 if x < 80 else 85))] = 1
    picture[rows > 113 + 6 * np.sin(columns / 17)] = 2
    leaves = 18 + np.sqrt(np.maximum(100 - (columns % 20 - 9.5) ** 2, 0))
    picture[rows < leaves] = 3
    picture[(rows > leaves - 5) & (rows < leaves - 3) & (abs(columns % 20 - 8) < 4)] = 2
    picture[rows >= 126] = 3
    picture[rows >= 131 + (columns // 4 % 2)] = 4
    picture[(rows > 135) & (rows % 4 == 1) & ((columns + rows * 3) % 16 < 2)] = 5
    return picture


def main():
    device = draw(DEVICE, DEVICE_COLORS)
    save(ROOT / "vconsole/host/desktop/icon.png", device, DEVICE_COLORS)
    save(ROOT / "bios/boot/device.png", doubled(device), DEVICE_COLORS)
    parts = [*map(letter, "vconsole"), draw(CARTRIDGE, SHADES), draw(THUMB, SHADES)]
    save(ROOT / "bios/boot/parts.png", sheet(parts), SHADES)
    template = ROOT / "vconsole/cli/template"
    hero = [draw(HERO + feet, HERO_COLORS) for feet in FEET]
    save(template / "cat.png", sheet(hero), HERO_COLORS)
    save(template / "icon.png", draw(APPLE, APPLE_COLORS), APPLE_COLORS)
    save(template / "apple.png", draw(APPLE, APPLE_COLORS), APPLE_COLORS)
    save(template / "orchard.png", orchard(), ORCHARD_COLORS, transparent=False)


if __name__ == "__main__":
    main()
