"""Read one level of an LDtk project, with its layers from the bottom up."""

from __future__ import annotations

import math
from dataclasses import replace

from bios.assets.ldtk.entities import EntityReader
from bios.assets.ldtk.layers import CellReader
from bios.assets.ldtk.pictures import render_background, render_scaled_layer
from bios.assets.ldtk.project import LdtkProject, open_project_of
from bios.assets.ldtk.tiles import LdtkTiles
from bios.assets.maps.data import MAX_LAYERS, MAX_TILE_SIDE, MapData, MapLayer
from bios.assets.maps.images import MapImages
from bios.files.document import DocumentNode
from bios.files.limits import MAX_CELLS, check_limit
from bios.geometry.primitives import IntRect, Vec2

BACKGROUND_LAYER = "__background"

_LAYER_TYPES = ("Tiles", "AutoLayer", "IntGrid", "Entities")


def read_ldtk(root: DocumentNode, chosen: str | int | None) -> MapData:
    """Read a level of a project. `root` may also be a level's own file, which is then the default."""
    if "layerInstances" in root:
        project = open_project_of(root)
        chosen = root.text("iid") or root.text("identifier") if chosen is None else chosen
    else:
        project = LdtkProject(root)
    listed = project.find(chosen)
    level = project.content_of(listed)
    size = level.integer("pxWid", least=1), level.integer("pxHei", least=1)
    center = Vec2(*size) * 0.5
    nodes = level.children("layerInstances", "layer")[::-1]
    default_side = project.root.integer("defaultGridSize", 16, least=1)
    side, cells = _grid_of(level, nodes, default_side)

    images = MapImages(root.path)
    tiles = LdtkTiles(project, images)
    cell_reader = CellReader(tiles)
    entities = EntityReader(project, tiles)
    layers = []
    if level.text("bgRelPath"):
        picture = images.read(level, project.file_named_by(level, "bgRelPath"))
        picture, corner = render_background(level, picture, images)
        layers.append(MapLayer((BACKGROUND_LAYER,), offset=corner, image=picture))
    # Like LDtk's own exports, a level leaves out the colours of its IntGrid, unless it has nothing else yet.
    in_colors = not any(_has_tiles(node) and node.flag("visible", True) for node in nodes)
    for node in nodes:
        definition = project.definition_of(node, "layers", "layerDefUid")
        layer = _empty_layer(node, definition)
        layers.append(layer)
        own_side = node.integer("__gridSize", least=1)
        if node.text("__type") == "Entities":
            for entity in node.children("entityInstances", "entity"):
                entities.read(entity, layer, own_side)
            continue
        layer.cell_size = (own_side, own_side)
        layer.gids = cell_reader.read(node, definition, in_colors)
        if node.text("__type") == "IntGrid":
            layer.properties[layer.name] = 0  # Rules may put a tile in a cell that has no value.
            layer.visible = layer.visible and (in_colors or _has_tiles(node))
        if layer.visible and layer.parallax[0] != 1 and definition.flag("parallaxScaling", True):
            layers.append(_scaled_copy(layer, center, tiles))
            layer.visible = False
    return MapData(
        path=root.path,
        name=listed.name,
        tile_size=(side, side),
        cells=cells,
        pixel_size=size,
        tiles=tiles,
        layers=layers,
        objects=entities.objects,
        draw_order=list(range(len(entities.objects))),
        picture_boxes=entities.picture_boxes,
        properties=entities.fields(level, default_side),
        background=level.color("__bgColor")
        or level.color("bgColor")
        or project.root.color("defaultLevelBgColor"),
        parallax_origin=center,
        level_names=tuple(each.name for each in project.levels),
        world_position=listed.position,
        neighbors=_neighbors(project, listed.node),
    )


def _grid_of(level: DocumentNode, layers: list[DocumentNode], default_side: int) -> tuple[int, IntRect]:
    """The side of the level's cells, which is that of its finest layer, and how many it has each way."""
    check_limit(level.path, len(layers), MAX_LAYERS, "layers", "merge some")
    with_cells = [layer for layer in layers if layer.text("__type") != "Entities"]
    sides = [layer.integer("__gridSize", least=1) for layer in with_cells] or [default_side]
    check_limit(level.path, max(sides), MAX_TILE_SIDE, "pixels to the side of a tile", "use smaller tiles")
    side = min(sides)
    columns, rows = math.ceil(level.integer("pxWid") / side), math.ceil(level.integer("pxHei") / side)
    own_cells = sum(layer.integer("__cWid") * layer.integer("__cHei") for layer in with_cells)
    what = f"cells in its layers ({columns}x{rows} tiles)"
    check_limit(level.path, max(own_cells, columns * rows * len(sides)), MAX_CELLS, what)
    return side, IntRect(0, 0, columns, rows)


def _has_tiles(layer: DocumentNode) -> bool:
    return bool(layer.values.get("gridTiles") or layer.values.get("autoLayerTiles"))


def _empty_layer(node: DocumentNode, definition: DocumentNode) -> MapLayer:
    if node.text("__type") not in _LAYER_TYPES:
        raise node.wrong("__type", "one of " + ", ".join(_LAYER_TYPES))
    # LDtk's factor is the share of the camera's movement that the layer does not make.
    lags = definition.number("parallaxFactorX", 0), definition.number("parallaxFactorY", 0)
    if not math.hypot(*lags) < 1000:
        raise definition.refuse("has a parallax factor of 1,000 or more", "lower it")
    return MapLayer(
        names=(node.text("__identifier"),),
        visible=node.flag("visible", True),
        offset=(node.number("__pxTotalOffsetX", 0), node.number("__pxTotalOffsetY", 0)),
        parallax=(1 - lags[0], 1 - lags[1]),
        opacity=min(max(node.number("__opacity", 1), 0), 1),
    )


def _scaled_copy(layer: MapLayer, center: Vec2, tiles: LdtkTiles) -> MapLayer:
    """With parallax scaling, LDtk draws a distant layer smaller, and lines it up at the level's top-left."""
    assert layer.gids is not None and layer.cell_size
    scale = max(layer.parallax[0], 0.01)
    image = render_scaled_layer(layer.gids, layer.cell_size[0], scale, tiles)
    x = layer.offset[0] * scale + (1 - layer.parallax[0]) * center.x
    y = layer.offset[1] * scale + (1 - layer.parallax[1]) * center.y
    return replace(layer, gids=None, cell_size=None, image=image, offset=(x, y))


def _neighbors(project: LdtkProject, level: DocumentNode) -> dict[str, tuple[str, ...]]:
    neighbors: dict[str, tuple[str, ...]] = {}
    for node in level.children("__neighbours", "neighbour"):
        if name := project.name_of_level(node):
            neighbors[node.text("dir")] = (*neighbors.get(node.text("dir"), ()), name)
    return neighbors
