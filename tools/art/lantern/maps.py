"""Turn the plans into Tiled maps and their tileset."""

from xml.etree.ElementTree import Element, ElementTree, SubElement, indent

from tools.art.lantern import plans, scenery

TILE = 16
TYPES = {bool: "bool", int: "int", float: "float", str: "string"}
MASONRY = "#WNG"


def add(parent, tag, properties=None, **attributes):
    attributes = {name: str(value) for name, value in attributes.items() if value != ""}
    element = Element(tag, attributes) if parent is None else SubElement(parent, tag, attributes)
    listed = SubElement(element, "properties") if properties else None
    for name, value in (properties or {}).items():
        kind = "color" if name == "night" else TYPES[type(value)]
        text = str(value).lower() if kind == "bool" else str(value)
        if "\n" in text:
            add(listed, "property", name=name).text = text
        else:
            add(listed, "property", name=name, type=kind, value=text)
    return element


def save(root, path):
    indent(root, " ")
    root.tail = "\n"
    ElementTree(root).write(path, "UTF-8", xml_declaration=True)


def tileset(tiles):
    names, rows = list(tiles), -(-len(tiles) // scenery.COLUMNS)
    sizes = {"tilewidth": TILE, "tileheight": TILE, "tilecount": rows * scenery.COLUMNS}
    root = add(None, "tileset", version="1.10", name="keep", columns=scenery.COLUMNS, **sizes)
    add(root, "image", source="keep.png", width=scenery.COLUMNS * TILE, height=rows * TILE)
    for number, (name, (_, _, kind, properties)) in enumerate(tiles.items()):
        if properties:
            tile = add(root, "tile", properties, id=number, type=kind)
        if f"{name}~1" in tiles:
            animation = add(tile, "animation")
            for suffix in ("", "~1", "~2"):
                duration = 130 if name == "flame" else 390
                add(animation, "frame", tileid=names.index(name + suffix), duration=duration)
    return root


def tile_name(rows, column, row, tiles):
    """Walls and water take their edges from their neighbours, and floors their shadows."""

    def at(across, down):
        inside = 0 <= row + down < len(rows) and 0 <= column + across < len(rows[0])
        return rows[row + down][column + across] if inside else rows[row][column]

    name = plans.KEY[at(0, 0)]
    if name in ("wall", "hedge"):
        kin = MASONRY if name == "wall" else MASONRY + "H"
        if at(0, 1) not in MASONRY + "H":
            return "hedge low" if name == "hedge" and at(0, -1) not in kin else name
        left, right = (at(side, 0) not in kin or at(side, 1) not in MASONRY + "H" for side in (-1, 1))
        return f"{name} {left + 2 * right + 4 * (at(0, -1) not in kin)}"
    if name == "water":
        return "water" if at(0, -1) == "~" else "bank"
    if name == "flags" and (column * 7 + row * 11) % 5 == 0:
        name = "cracked"
    return f"{name} shadow" if at(0, -1) in MASONRY + "HPcbBtL" and f"{name} shadow" in tiles else name


def middle(cell):
    return {"x": cell[0] * TILE + TILE // 2, "y": cell[1] * TILE + TILE // 2}


def room(plan, tiles):
    rows, names = plan["plan"].split(), list(tiles)
    size = {"width": len(rows[0]), "height": len(rows)}
    root = add(
        None, "map", {"title": plan["title"], "night": plan["night"]},
        version="1.10", orientation="orthogonal", renderorder="right-down",
        tilewidth=TILE, tileheight=TILE, infinite=0, nextlayerid=3, **size,
    )  # fmt: skip
    add(root, "tileset", firstgid=1, source="keep.tsx")
    lines = [
        ",".join(str(names.index(tile_name(rows, column, row, tiles)) + 1) for column in range(size["width"]))
        for row in range(len(rows))
    ]
    add(add(root, "layer", id=1, name="ground", **size), "data", encoding="csv").text = (
        "\n" + ",\n".join(lines) + "\n"
    )
    things = add(root, "objectgroup", id=2, name="things")
    add(add(things, "object", id=1, name="start", **middle(plan["start"])), "point")
    for points, properties in plan["guards"]:
        guard = add(things, "object", properties, id=len(things) + 1, type="guard", **middle(points[0]))
        offsets = " ".join(f"{(x - points[0][0]) * TILE},{(y - points[0][1]) * TILE}" for x, y in points)
        shape = {1: "point", 2: "polyline"}.get(len(points), "polygon")
        add(guard, shape, points=offsets if len(points) > 1 else "")
    for *box, text in plan["talks"]:
        place = {name: cells * TILE for name, cells in zip(("x", "y", "width", "height"), box, strict=True)}
        add(things, "object", {"lines": text}, id=len(things) + 1, type="talk", **place)
    root.set("nextobjectid", str(len(things) + 1))
    return root


def write(folder):
    tiles = scenery.tiles()
    save(tileset(tiles), folder / "rooms" / "keep.tsx")
    for name, plan in plans.ROOMS.items():
        save(room(plan, tiles), folder / "rooms" / f"{name}.tmx")
