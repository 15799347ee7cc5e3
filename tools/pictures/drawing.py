"""Make the pictures of docs/drawing.md, docs/effects.md and docs/masks.md, from the bundled cartridges."""

import sys
from dataclasses import replace
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[2]))

import bios
from tools.benchmarks.effects import GALLERY_PAGES
from vconsole import GENESIS, Button, Console, load
from vconsole.cartridge.pictures import save_png
from vconsole.testing import hold, play, wait

ROOT = Path(__file__).resolve().parents[2]
IMAGES = ROOT / "docs" / "images"

EFFECTS = "colorfill gleam colorsaturation bloom glow transparency rowdisplacement ripple swirl custom"
# By the gallery's page number.
PICTURES = {
    **{page: f"effects/{name}" for page, name in enumerate(EFFECTS.split(), 1)},
    **{11 + mode: f"drawing/blend_{mode.name.lower()}" for mode in bios.BlendMode},
    19: "effects/halos",
    20: "effects/lenses",
    25: "effects/region_circle",
    28: "effects/region_rectangle",
    29: "effects/region_polygon",
    30: "effects/region_stroke",
    31: "effects/region_inverted",
    34: "effects/stencil",
}


def save(name, pixels, scale=1):
    path = IMAGES / f"{name}.png"
    path.parent.mkdir(parents=True, exist_ok=True)
    save_png(path, pixels.repeat(scale, 0).repeat(scale, 1))


def gallery():
    console = load("effects")
    for page in range(1, GALLERY_PAGES + 1):
        console.step(30)
        if name := PICTURES.get(page):
            save(name, console.screen[52:192, 54:194] if "blend" in name else console.screen[24:204])
        console.step(1, Button.RIGHT)


def traces():
    console = Console(GENESIS, expanded=True)
    video = bios.Video(console)
    art = video.load(ROOT / "cartridges" / "crab" / "parts.png")
    sprites, regions = [], []
    for row, trace in enumerate(bios.ShapeTrace):
        for column, vertices in enumerate((6, 12, 32)):
            place = (20 + 104 * column, 14 + 68 * row)
            body = bios.Sprite(f"{place}", *place, size=(64, 48), atlas=art.atlas, palette=art.palette)
            shape = replace(body.mask_shape(vertices, bios.Space.LAYER, trace), stroke_width=1.2)
            sprites.append(body)
            regions.append(bios.Region("trace", shape, [bios.ColorFill("#60f0e0")]))
    video.submit(bios.Frame([bios.SpriteLayer("bodies", sprites)], "#183050", regions=regions))
    console.step()
    save("masks/traces", console.screen[:140], 2)


if __name__ == "__main__":
    gallery()
    traces()
    save("drawing/crab", play("crab", wait(136)).screen, 2)
    save("drawing/floor", play("floor", hold(Button.UP, 70), hold(Button.UP | Button.RIGHT, 34)).screen, 2)
