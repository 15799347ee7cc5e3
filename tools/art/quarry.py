"""Draw the art of cartridges/quarry, and write its Tiled map."""

from xml.etree.ElementTree import Element, ElementTree, indent

import numpy as np

from tools.art.bramble.tiled import node
from tools.art.pixels import blank, draw, save, sheet, stamp
from tools.folders import CARTRIDGES

FOLDER = CARTRIDGES / "quarry"
TILE = 16
COLUMNS = 8
SKY = "#b8e0f0"

# / and \\ are steep slopes, ab and cd gentle ones, H a ladder, = a plank, * a gem and @ the start.
PLAN = r"""
    ..........................
    ..........................
    ..*.................*.....
    .===H#cd...........ab#H##.
    ....H###\.*..===..=###H...
    ....H..##==...........H...
    ....H.................H.*.
    ....H.......*.........H.==
    ....H....../#\........H...
    .@..H..ab#####\..*..ab##cd
    ##########################
"""
# The height of the ground at a cell's left and right edges, in pixels.
GROUND = {"#": (16, 16), "/": (0, 16), "\\": (16, 0), "a": (0, 8), "b": (8, 16), "c": (16, 8), "d": (8, 0)}
LAND = {
    ".": "#000000",
    "g": "#58b048",
    "e": "#b88858",
    "k": "#684838",
    "y": "#f0c060",
    "r": "#e03870",
    "w": "#ffffff",
}
ROCK = """
    eeeeeeekeeeeeeee eeeeeeekeeeeeeee eeeeeeekeeeekeee eekeeeekeeeeeeee
    eeeeeeekeeeeeeee eeeeeeekeeeeeeee eeeeeekkkeeeeeee kkkkkkeeekkkkkkk
    eeeeeeeeeeeekeee eeeeeeeeeeeekeee eeeekeeeeeeekeee eeeeeeeeeeeekeee
    eeeeeeeekeeekeee eeeeeeeeeeeekeee eeeeeeeeeeekkkee kkkkkkkkkkkeeekk
"""
LADDER = ".kyk........kyk. .kykkkkkkkkkkyk. .kyyyyyyyyyyyyk. .kykkkkkkkkkkyk." + " .kyk........kyk." * 4
PLANK = "kkkkkkkkkkkkkkkk yyyyyyykyyyyyyyk yykyyyykyyyykyyk kkkkkkkkkkkkkkkk ..kk........kk.."
GEM = "..kkkkkk.. .kwwrrrrk. kwwrrwrrrk kkkkkkkkkk .kwrrrrrk. ..kwrrrk.. ...krrk... ....kk...."

MINER = {".": "#000000", "o": "#282038", "x": "#f07820", "w": "#ffe8c8"}
SIDE = """
    ......oooo......
    .....oxxxxo.....
    ....oxxxxxwo....
    ....oxxxxxwo....
    ...oooooooooo...
    ....oowwwowo....
    ....oowwwowo....
    .....owwwwo.....
    .....oooooo.....
    ....oxxoxxxo....
    ....oxxoxxxo....
    ....owwoxxxo....
    .....oooooo.....
"""
LEGS = [
    ".....oxooxo..... .....oxooxo..... .....ooooooo....",
    "....oxxo.oxo.... ...oxxo..oxxo... ...oooo..oooo...",
    "......oxxo...... ......oxxo...... ......ooooo.....",
]
BACK = """
    ......oooo......
    .....oxxxxo.....
    .oo.oxxxxxxo....
    owwooxxxxxxo....
    owwooooooooo....
    .oxo.oooooo.....
    .oxxoowwwwo.....
    ..oxxooooooo.oo.
    ...oxxxxxxxxowwo
    ....oxxxxxxxowwo
    ....oxxxxxxooooo
    ....oooooooo....
    ....oxxooxxo....
    ....oxxooooo....
    ....oxxo........
    ....oooo........
"""


def ground(cell, above):
    """A cell of rock. Its grass follows its own surface, or else that of the cell above."""

    def heights(of):
        left, right = GROUND.get(of, (0, 0))
        return np.rint(left + (right - left) * (np.arange(TILE) + 0.5) / TILE + 0.01)

    surface = heights(cell) + (heights(above) if cell == "#" else 0)
    depth = np.arange(TILE)[:, None] - (TILE - surface)
    grass = 3 + np.arange(TILE) % 4 // 2
    picture = draw(ROCK, LAND)
    picture[depth <= grass] = list(LAND).index("k")
    picture[depth < grass] = list(LAND).index("g")
    picture[depth < 0] = 0
    return picture


def picture_of(cell, above):
    if cell in GROUND:
        return ground(cell, above)
    if cell == "H":
        return draw(f"{LADDER} {LADDER}", LAND)
    if cell == "=":
        return stamp(blank(TILE, TILE), draw(PLANK, LAND))
    return stamp(blank(TILE, TILE), draw(GEM, LAND), 3, 4)


def describe(tileset, number, cell):
    """A slope gets a collision shape, as Tiled's collision editor would save it. The rest get a class."""
    if kind := {"#": "solid", "H": "ladder", "=": "one_way", "*": "gem"}.get(cell):
        node(tileset, "tile", id=number, type=kind)
        return
    left, right = GROUND[cell]
    corners = dict.fromkeys([(0, TILE - left), (TILE, TILE - right), (TILE, TILE), (0, TILE)])
    group = node(node(tileset, "tile", id=number), "objectgroup", draworder="index")
    node(node(group, "object", id=1, x=0, y=0), "polygon", points=" ".join(f"{x},{y}" for x, y in corners))


def write_map():
    rows = PLAN.split()
    size = {"width": len(rows[0]), "height": len(rows)}
    root = Element("map", version="1.10", orientation="orthogonal", backgroundcolor=SKY)
    root.attrib |= {
        name: str(value) for name, value in (size | {"tilewidth": TILE, "tileheight": TILE}).items()
    }
    tileset = node(
        root, "tileset", firstgid=1, name="quarry", tilewidth=TILE, tileheight=TILE, columns=COLUMNS
    )
    image = node(tileset, "image", source="tiles.png")
    tiles = {}
    gids = np.zeros((len(rows), len(rows[0])), int)
    for row, column in np.ndindex(gids.shape):
        cell = rows[row][column]
        if cell == "@":
            start = {"x": (column + 0.5) * TILE, "y": (row + 1) * TILE}
        elif cell != ".":
            picture = picture_of(cell, rows[row - 1][column])
            if picture.tobytes() not in tiles:
                describe(tileset, len(tiles), cell)
                tiles[picture.tobytes()] = picture
            gids[row, column] = list(tiles).index(picture.tobytes()) + 1
    pixels = sheet(list(tiles.values()), COLUMNS)
    save(FOLDER / "tiles.png", pixels, LAND)
    image.attrib |= {"width": str(pixels.shape[1]), "height": str(pixels.shape[0])}
    data = node(node(root, "layer", id=1, name="land", **size), "data", encoding="csv")
    data.text = "\n" + ",\n".join(",".join(map(str, row)) for row in gids) + "\n"
    node(node(node(root, "objectgroup", id=2, name="places"), "object", id=1, name="start", **start), "point")
    indent(root, " ")
    ElementTree(root).write(FOLDER / "quarry.tmx", "UTF-8", xml_declaration=True)


def main():
    write_map()
    frames = [draw(SIDE + legs, MINER) for legs in LEGS]
    back = draw(BACK, MINER)
    save(FOLDER / "miner.png", sheet([*frames, back, back[:, ::-1]]), MINER)


if __name__ == "__main__":
    main()
