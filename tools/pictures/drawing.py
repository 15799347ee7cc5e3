"""Make the pictures of docs/drawing.md, docs/effects.md and docs/masks.md, from the bundled cartridges."""

from dataclasses import replace

import bios
from tools.benchmarks.effects import GALLERY_PAGES
from tools.folders import CARTRIDGES
from tools.pictures.publishing import publish
from vconsole import GENESIS, Button, Console, load
from vconsole.testing import hold, play, wait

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


def gallery():
    console = load("effects")
    for page in range(1, GALLERY_PAGES + 1):
        console.step(30)
        if name := PICTURES.get(page):
            publish(
                f"{name}.png", console.screen[52:192, 54:194] if "blend" in name else console.screen[24:204]
            )
        console.step(1, Button.RIGHT)


def traces():
    console = Console(GENESIS, expanded=True)
    video = bios.Video(console)
    art = video.load(CARTRIDGES / "crab" / "parts.png")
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
    publish("masks/traces.png", console.screen[:140], 2)


if __name__ == "__main__":
    gallery()
    traces()
    publish("drawing/crab.png", play("crab", wait(136)).screen, 2)
    publish(
        "drawing/floor.png", play("floor", hold(Button.UP, 70), hold(Button.UP | Button.RIGHT, 34)).screen, 2
    )
