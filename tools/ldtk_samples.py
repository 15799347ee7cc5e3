"""Write small LDtk projects, for the tests and the fuzzer. They have the keys that LDtk 1.5 saves."""

from __future__ import annotations

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

Json = dict[str, Any]


def tileset(path: str | None, size: tuple[int, int], side: int = 8, uid: int = 1, **more: Any) -> Json:
    values = {"uid": uid, "identifier": f"Set{uid}", "relPath": path, "pxWid": size[0], "pxHei": size[1]}
    return values | {"tileGridSize": side, "spacing": 0, "padding": 0, "enumTags": []} | more


def tile(x: int, y: int, source_x: int, source_y: int = 0, **more: Any) -> Json:
    return {"px": [x, y], "src": [source_x, source_y], "f": 0, "a": 1} | more


def layer(name: str, kind: str, cells: tuple[int, int], side: int = 8, **more: Any) -> Json:
    values = {"__identifier": name, "__type": kind, "__cWid": cells[0], "__cHei": cells[1]}
    values |= {"__gridSize": side, "__opacity": 1, "__pxTotalOffsetX": 0, "__pxTotalOffsetY": 0}
    values |= {"__tilesetDefUid": 1, "visible": True, "intGridCsv": []}
    return values | {"gridTiles": [], "autoLayerTiles": [], "entityInstances": []} | more


def int_grid(name: str, numbers: ArrayLike, side: int = 8, **more: Any) -> Json:
    rows, columns = np.shape(numbers)
    return layer(name, "IntGrid", (columns, rows), side, intGridCsv=np.ravel(numbers).tolist(), **more)


def int_grid_definition(uid: int, *names: str | None, **more: Any) -> Json:
    """The values count from 1. They are listed backwards, since LDtk does not promise their order."""
    values = [{"value": n, "identifier": name, "color": f"#{n}00000"} for n, name in enumerate(names, 1)]
    return {"uid": uid, "intGridValues": values[::-1]} | more


def field(name: str, kind: str, value: Any) -> Json:
    return {"__identifier": name, "__type": kind, "__value": value}


def entity(name: str, x: int, y: int, size: tuple[int, int] = (8, 8), **more: Any) -> Json:
    values = {"__identifier": name, "iid": f"iid-{name}", "px": [x, y], "width": size[0], "height": size[1]}
    return values | {"__pivot": [0, 0], "__tags": [], "__tile": None, "fieldInstances": []} | more


def level(name: str, size: tuple[int, int], layers: Sequence[Json], **more: Any) -> Json:
    """`layers` go from the top down, as in the file."""
    values = {"identifier": name, "iid": f"iid-{name}", "pxWid": size[0], "pxHei": size[1]}
    values |= {"worldX": 0, "worldY": 0, "__bgColor": "#000000", "bgRelPath": None, "externalRelPath": None}
    return values | {"fieldInstances": [], "__neighbours": [], "layerInstances": list(layers)} | more


def write_project(
    path: Path, levels: Sequence[Json], defs: Json, separate: bool = False, **more: Any
) -> Path:
    listed = []
    for each in levels:
        if separate:
            name = f"{path.stem}/{each['identifier']}.ldtkl"
            (path.parent / path.stem).mkdir(exist_ok=True)
            (path.parent / name).write_text(json.dumps({"__header__": {"app": "LDtk"}} | each, indent=1))
            each = each | {"externalRelPath": name, "layerInstances": None}
        listed.append(each)
    root = {"jsonVersion": "1.5.3", "defaultGridSize": 8, "worldLayout": "Free", "defs": defs}
    path.write_text(json.dumps(root | {"levels": listed, "worlds": []} | more, indent=1))
    return path


def write_one_of_everything(folder: Path) -> None:
    """Write all.ldtk, and the same again as split.ldtk with a separate level. They use a 32x16 tiles.png."""
    rect = {"tilesetUid": 1, "x": 8, "y": 0, "w": 8, "h": 16}
    fields = [
        field("hp", "Int", 3),
        field("speed", "Float", 1.5),
        field("sign", "String", "Caf\u00e9"),
        field("tint", "Color", "#102030"),
        field("art", "FilePath", "tiles.png"),
        field("icon", "Tile", rect),
        field("patrol", "Array<Point>", [{"cx": 1, "cy": 2}]),
        field("friend", "EntityRef", {"entityIid": "iid-Bat", "levelIid": "iid-Cave"}),
    ]
    bat = entity("Bat", 12, 16, (12, 20), defUid=7, fieldInstances=fields, __tile=rect, __tags=["foe"])
    stacked = [tile(0, 0, 8), tile(0, 0, 16, f=1, a=0.5), tile(11, -2, 24, 8, f=2)]
    layers = [
        layer("Things", "Entities", (3, 2), entityInstances=[bat]),
        int_grid("int", [[1, 0, 2], [0, 3, 1]], layerDefUid=5, autoLayerTiles=stacked),
        layer("Far", "Tiles", (2, 1), 16, layerDefUid=6, gridTiles=[tile(16, 0, 0)], __pxTotalOffsetX=2),
    ]
    placement = {"topLeftPx": [0, 2], "scale": [0.75, 0.75], "cropRect": [0, 0, 32, 16]}
    cave = level(
        "Cave", (24, 16), layers, bgRelPath="tiles.png", __bgPos=placement, fieldInstances=fields[:1]
    )
    cave["__neighbours"] = [{"dir": "e", "levelIid": "iid-Cave"}]
    tags = [{"enumValueId": "Wet", "tileIds": [1, 2]}]
    defs = {
        "tilesets": [tileset("tiles.png", (32, 16), enumTags=tags, customData=[{"tileId": 1, "data": "{}"}])],
        "layers": [int_grid_definition(5, "solid", "slope_up"), {"uid": 6, "parallaxFactorX": 0.5}],
        "entities": [{"uid": 7, "tileRenderMode": "NineSlice", "nineSliceBorders": [2, 2, 2, 2]}],
    }
    write_project(folder / "all.ldtk", [cave], defs)
    write_project(folder / "split.ldtk", [cave], defs, separate=True)
