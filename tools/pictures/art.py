"""Make the files that the examples of docs/art.md and docs/maps.md load, and the marked picture."""

import numpy as np

from bios.assets.report import examine
from tools import asset_samples as samples
from tools.art import pixels
from tools.folders import DOC_ASSETS
from tools.pictures.publishing import publish
from vconsole import GBC

BLOB = {".": "#000000", "o": "#301838", "r": "#e85868", "w": "#f8f0d8"}
BLOBS = (
    "..oooo.. .orrrro. orrwrwro orrororo orrrrrro orrrrrro .oooooo. .oo..oo.",
    "........ ..oooo.. .orrrro. orrwrwro orrororo orrrrrro .oooooo. ..oooo..",
)
LAND = {
    ".": "#000000",
    "s": "#88c8f0",
    "w": "#f8f0d8",
    "g": "#58b048",
    "b": "#986040",
    "d": "#583838",
    "y": "#f8c838",
}
TILES = {
    " ": "ssssssss " * 8,
    "=": "gggggggg gggggggg gdggdggd dbddbddb bbbbbbbb bbdbbbbb bbbbbbdb bbbbbbbb",
    "#": "bbbbbbbb bdbbbbbb bbbbbbbb bbbbbdbb bbbbbbbb bbbbbbbb bbdbbbbb bbbbbbbb",
    "o": "..dddd.. .dyyyyd. dywyyyyd dywyyyyd dyyyyyyd dyyyyyyd .dyyyyd. ..dddd..",
    "|": "...dd... ..dyyd.. ..dwyd.. ..dwyd.. ..dyyd.. ..dyyd.. ..dyyd.. ...dd...",
    "(": "ssssssss sssswwww ssswwwww sswwwwww swwwwwww wwwwwwww swwwwwww ssssssss",
    ")": "ssssssss wsssssss wwswwsss wwwwwwss wwwwwwws wwwwwwww wwwwwwws ssssssss",
}
MEADOW = [
    "   ()                       ()          ",
    "              ()                    ()  ",
    "                                        ",
    "          ooo              o o          ",
    "         =====            =====         ",
    "                                        ",
    "     o          ===    o            o   ",
    "=============  =###=============  ======",
    "#############==#################==######",
]
TILE_DETAILS = """
<tile id="1"><properties><property name="solid" type="bool" value="true"/></properties></tile>
<tile id="2"><properties><property name="solid" type="bool" value="true"/></properties></tile>
<tile id="3" type="coin">
<animation><frame tileid="3" duration="400"/><frame tileid="4" duration="150"/></animation></tile>
"""
ACTORS = """<objectgroup name="actors">
<object id="1" name="start" x="16" y="120"><point/></object>
<object id="2" name="guard" type="enemy" x="56" y="120"><polyline points="0,0 40,0"/>
<properties><property name="speed" type="float" value="20"/></properties></object>
</objectgroup>
"""


def write_assets() -> None:
    blobs = [pixels.draw(rows, BLOB) for rows in BLOBS]
    for page in "art", "drawing", "maps":
        pixels.save(DOC_ASSETS / page / "blob.png", pixels.sheet(blobs), BLOB)
    colors = [(*bytes.fromhex(color[1:]), 255) for color in BLOB.values()]
    first = [samples.palette_chunk(colors), samples.layer_chunk(), samples.tags_chunk(("walk", 0, 1, 0))]
    first += [samples.slice_chunk("hat", (0, 3, 0, 2, 2), (1, 3, 1, 2, 2)), samples.cel_chunk(0, blobs[0])]
    data = samples.aseprite_bytes((8, 8), [first, [samples.cel_chunk(0, blobs[1])]], depth=8)
    (DOC_ASSETS / "art" / "blob.aseprite").write_bytes(data)

    tiles = {name: pixels.draw(rows, LAND) for name, rows in TILES.items()}
    pixels.save(DOC_ASSETS / "maps" / "meadow.png", pixels.sheet(list(tiles.values())), LAND)
    gids = np.array([[list(TILES).index(name) + 1 for name in row] for row in [" " * 40] * 9 + MEADOW])
    body = samples.tileset("meadow.png", inner=TILE_DETAILS)
    body += samples.tile_layer(np.where(gids == 4, 1, gids), "land")
    body += samples.tile_layer(np.where(gids == 4, 4, 0), "items") + ACTORS
    samples.write_map(DOC_ASSETS / "maps" / "meadow.tmx", (40, 18), body, backgroundcolor=LAND["s"])

    # A title picture, and one like it in which coins have sunk into the grass: too many colours there.
    scene = pixels.sheet([tiles[name] for row in MEADOW[2:] for name in row[:20].replace("o", " ")], 20)
    for page in ("art", "drawing"):
        pixels.save(DOC_ASSETS / page / "title.png", scene, LAND, transparent=False)
    pixels.stamp(pixels.stamp(scene, tiles["o"], 44, 38), tiles["o"], 88, 14)
    pixels.save(DOC_ASSETS / "art" / "crowded.png", scene, LAND, transparent=False)


def main() -> None:
    write_assets()
    marked = examine(DOC_ASSETS / "art" / "crowded.png", GBC).marked
    assert marked is not None
    publish("art/marked.png", marked[::2, ::2])


if __name__ == "__main__":
    main()
