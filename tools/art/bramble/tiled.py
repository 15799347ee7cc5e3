"""Lay a course out from left to right, and write it as a Tiled map."""

import random
from xml.etree.ElementTree import Element, ElementTree, SubElement, indent

import numpy as np

from tools.art.bramble.paint import FOLDER, write
from tools.art.bramble.scenery import ITEMS, LANDS, pictures
from tools.art.pixels import sheet
from vconsole import NES

ROWS, TILE = 10, 16
CLASSES = {"earth": "solid", "berry0": "berry", "water0": "water"}
CLASSES |= {name: name for name in ("branch", "thorns", "spring", "post", "flag", "door")}
ANIMATIONS = {"berry0": (2, 400), "water0": (4, 200)}


def node(parent, tag, **values):
    return SubElement(parent, tag, {key: str(value) for key, value in values.items()})


def add_properties(parent, values):
    listed = node(parent, "properties")
    for name, value in values.items():
        node(listed, "property", name=name, type="int" if isinstance(value, int) else "string", value=value)


def write_xml(name, root):
    indent(root, " ")
    ElementTree(root).write(FOLDER / "levels" / name, "UTF-8", xml_declaration=True)


def write_tileset(name):
    """Write a land's tiles and their .tsx file. Return the gids of each picture, as [row, column]."""
    land, tiles, gids = LANDS[name], [], {}
    root = Element("tileset", version="1.10", name=name, tilewidth="16", tileheight="16", columns="8")
    image = node(root, "image", source=f"{name}.png", width=8 * TILE)
    for key, picture in pictures(land).items():
        gids[key] = np.zeros((picture.shape[0] // TILE, picture.shape[1] // TILE), int)
        for row, column in np.ndindex(gids[key].shape):
            if not (piece := picture[row * TILE :, column * TILE :][:TILE, :TILE]).any():
                continue
            if kind := next((kind for start, kind in CLASSES.items() if key.startswith(start)), None):
                tile = node(root, "tile", id=len(tiles), type=kind)
                if key in ANIMATIONS:
                    (count, duration), animation = ANIMATIONS[key], node(tile, "animation")
                    for step in range(count):
                        node(animation, "frame", tileid=len(tiles) + step, duration=duration)
            tiles.append(piece)
            gids[key][row, column] = len(tiles)
    pixels = sheet(tiles, 8)
    root.set("tilecount", str(pixels.size // TILE**2))
    image.set("height", str(len(pixels)))
    write(f"levels/{name}.png", pixels, land.earth, land.plants, ITEMS)
    write_xml(f"{name}.tsx", root)
    return gids


class Course:
    """`land` and `water` each add a stretch. Places count tiles from its start, and from the bottom."""

    def __init__(self, name, title):
        self.name, self.title = name, title
        self.heights, self.things, self.objects = [], {}, []
        self.start = self.height = 0

    def land(self, width, height):
        self.start, self.height = len(self.heights), height
        self.heights += [height] * width
        return self

    def water(self, width):
        return self.land(width, 0)

    def put(self, name, x, count=1, height=None):
        for step in range(count):
            self.things[self.start + x + step, self.height if height is None else height] = name
        return self

    def berries(self, x, *heights):
        for step, height in enumerate(heights):
            self.put("berry0", x + step, 1, height)
        return self

    def branch(self, x, count, top):
        return self.put("branch", x, count, top - 1)

    def add(self, kind, *places, **properties):
        """An object at one place, or with a route through several."""
        points = [(round((self.start + x) * TILE), round((ROWS - y) * TILE)) for x, y in places]
        self.objects.append((kind, points, properties))
        return self

    def walker(self, kind, first, last, height=None, speed=28):
        level = self.height if height is None else height
        return self.add(kind, (last, level), (first, level), speed=speed)

    def fish(self, x, delay=0):
        return self.add("fish", (x, -1), (x, 5), delay=delay)

    def cells(self, gids):
        cells = np.zeros((ROWS, len(self.heights)), int)
        beside = [ROWS, *self.heights, ROWS]
        for x, height in enumerate(self.heights):
            cells[-1, x] = gids["water0"].item()
            for y in range(height):
                sides = y == height - 1, beside[x] <= y, beside[x + 2] <= y
                cells[-1 - y, x] = gids["earth" + "".join(str(int(side)) for side in sides)].item()
        for (x, y), name in self.things.items():
            rows, columns = gids[name].shape
            cells[ROWS - y - rows : ROWS - y, x : x + columns] = gids[name]
        return cells

    def plants(self, gids, cells):
        """Scenery, wherever it has the cells to itself: a cell has only one palette."""
        plants, dice = np.zeros_like(cells), random.Random(self.name)
        for name, spacing in (("tall", 5), ("hill", 9), ("bush", 5), ("flowers", 4), ("reeds", 4)):
            (rows, columns), x = gids[name].shape, 0
            while x <= len(self.heights) - columns:
                standing = x + np.flatnonzero(gids[name][-1])
                height = self.heights[standing[0]]
                box = np.s_[max(ROWS - height - rows, 0) : ROWS - height, x : x + columns]
                level = 0 < height <= ROWS - rows and all(self.heights[each] == height for each in standing)
                if level and not (cells + plants)[box][gids[name] > 0].any():
                    plants[box] += gids[name]
                    x += spacing + dice.randrange(4)
                x += 1
        return plants

    def write(self):
        gids, size = write_tileset(self.name), {"width": str(len(self.heights)), "height": str(ROWS)}
        root = Element("map", size, version="1.10", orientation="orthogonal", renderorder="right-down")
        backdrop = "#" + bytes(NES.color.decode(LANDS[self.name].backdrop)).hex()
        root.attrib |= {"tilewidth": "16", "tileheight": "16", "infinite": "0", "backgroundcolor": backdrop}
        root.attrib |= {"nextlayerid": "4", "nextobjectid": str(len(self.objects) + 1)}
        add_properties(root, {"title": self.title})
        node(root, "tileset", firstgid=1, source=f"{self.name}.tsx")
        cells = self.cells(gids)
        for number, (name, layer) in enumerate(
            {"plants": self.plants(gids, cells), "land": cells}.items(), 1
        ):
            data = node(node(root, "layer", id=number, name=name, **size), "data", encoding="csv")
            data.text = "\n" + ",\n".join(",".join(map(str, row)) for row in layer) + "\n"
        group = node(root, "objectgroup", id=3, name="actors")
        for number, (kind, points, properties) in enumerate(self.objects, 1):
            left, top = points[0]
            item = node(group, "object", id=number, type=kind, x=left, y=top)
            if properties:
                add_properties(item, properties)
            if len(points) == 1:
                node(item, "point")
            else:
                node(item, "polyline", points=" ".join(f"{x - left},{y - top}" for x, y in points))
        write_xml(f"{self.name}.tmx", root)
