"""Read entities as objects, and their fields as properties."""

from __future__ import annotations

from typing import Any, NamedTuple

from bios.assets.ldtk.pictures import RENDER_MODES, picture_box, render_entity
from bios.assets.ldtk.project import LdtkProject
from bios.assets.ldtk.tiles import LdtkTiles, LdtkTileset
from bios.assets.maps.data import MAX_PROPERTIES, MapLayer
from bios.assets.maps.objects import EntityRef, MapObject
from bios.assets.maps.tiles import MapTile
from bios.files.document import DocumentNode
from bios.files.limits import check_limit
from bios.geometry.primitives import IntRect, Vec2, round_half_up


class _TileRect(NamedTuple):
    """A rectangle of a tileset's picture."""

    tileset: LdtkTileset
    rect: IntRect


class EntityReader:
    def __init__(self, project: LdtkProject, tiles: LdtkTiles) -> None:
        self._project = project
        self._tiles = tiles
        self._property_count = 0
        self.objects: list[MapObject] = []
        self.picture_boxes: dict[int, IntRect] = {}

    def read(self, node: DocumentNode, layer: MapLayer, side: int) -> None:
        """Add an entity of a layer whose cells are `side` pixels wide."""
        definition = self._project.definition_of(node, "entities", "defUid")
        width = node.integer("width", definition.integer("width", side), least=1)
        height = node.integer("height", definition.integer("height", side), least=1)
        pivot = Vec2(definition.number("pivotX", 0), definition.number("pivotY", 0))
        if "__pivot" in node:
            pivot = Vec2(*node.numbers("__pivot", 2))
        handle = Vec2(*node.numbers("px", 2)) + layer.offset
        x, y = handle - (width * pivot.x, height * pivot.y)
        number = len(self.objects) + 1
        gid = 0
        if source := self._tile_rect(node, "__tile"):
            box = IntRect(round_half_up(x), round_half_up(y), width, height)
            gid = self._add_picture(number, source, definition, box, pivot)
        self.objects.append(
            MapObject(
                id=number,
                name=node.text("__identifier"),
                kind=node.text("__identifier"),
                layer=layer.name,
                shape="tile"
                if gid
                else "ellipse"
                if definition.text("renderMode") == "Ellipse"
                else "rectangle",
                x=x,
                y=y,
                width=width,
                height=height,
                rotation=0,
                handle=handle,
                visible=layer.visible,
                opacity=layer.opacity * definition.number("tileOpacity", 1),
                gid=gid,
                properties=dict.fromkeys(node.texts("__tags"), True) | self.fields(node, side, layer.offset),
                iid=node.text("iid"),
            )
        )

    def fields(self, holder: DocumentNode, side: int, offset: tuple[float, float] = (0, 0)) -> dict[str, Any]:
        """The fields of an entity or a level. Its points count cells of `side` pixels from `offset`."""
        properties: dict[str, Any] = {}
        for field in holder.children("fieldInstances", f"{holder.where}, field"):
            kind = field.text("__type")
            name = field.text("__identifier")
            if not kind.startswith("Array<"):
                properties[name] = self._value(field, kind, side, offset)
                continue
            items = field.values.get("__value")
            if not isinstance(items, list):
                raise field.wrong("__value", "a list")
            nodes = (DocumentNode(field.path, field.where, {"__value": item}) for item in items)
            kind = kind.removeprefix("Array<").removesuffix(">")
            properties[name] = [self._value(node, kind, side, offset) for node in nodes]
        self._property_count += len(properties) + len(holder.texts("__tags"))
        check_limit(holder.path, self._property_count, MAX_PROPERTIES, "properties or more in its objects")
        return properties

    def _value(self, field: DocumentNode, kind: str, side: int, offset: tuple[float, float]) -> Any:
        key = "__value"
        if key not in field:
            return None
        match kind:
            case "Int":
                value = field.values[key]
                return value if type(value) is int else field.integer(key, least=None)
            case "Float":
                value = field.values[key]
                return value if type(value) is float else field.number(key)
            case "Bool":
                return field.flag(key)
            case "Color":
                return field.color(key)
            case "FilePath":
                return self._project.file_named_by(field, key).absolute() if field.text(key) else None
            case "Point":
                cell = field.child(key)
                return Vec2((cell.number("cx") + 0.5) * side, (cell.number("cy") + 0.5) * side) + offset
            case "EntityRef":
                reference = field.child(key)
                return EntityRef(self._project.name_of_level(reference), reference.text("entityIid"))
            case "Tile":
                source = self._tile_rect(field, key)
                return source and self._gid_of(source, "Stretch", source.rect[2:], Vec2(0, 0), ())
        if kind in ("String", "Multilines") or kind.startswith(("LocalEnum.", "ExternEnum.", "Enum")):
            return field.text(key)
        raise field.refuse(f"is of the unknown type {kind!r}", "give it another type in LDtk")

    def _tile_rect(self, holder: DocumentNode, key: str) -> _TileRect | None:
        if key not in holder:
            return None
        node = holder.child(key)
        # LDtk keeps a tile after its tileset is deleted.
        if node.integer("tilesetUid") not in self._project.definitions("tilesets"):
            return None
        tileset = self._tiles.tileset_of(node, "tilesetUid")
        if "srcRect" in node:  # This is the form from before LDtk 1.0.
            node = DocumentNode(
                node.path, node.where, dict(zip("xywh", node.numbers("srcRect", 4), strict=True))
            )
        rect = IntRect(
            node.integer("x"), node.integer("y"), node.integer("w", least=1), node.integer("h", least=1)
        )
        return _TileRect(tileset, rect) if tileset.has_picture else None

    def _add_picture(
        self, number: int, source: _TileRect, definition: DocumentNode, box: IntRect, pivot: Vec2
    ) -> int:
        mode = definition.text("tileRenderMode", "Stretch")
        if mode == "Crop":  # This is its name from before LDtk 0.8.1.
            mode = "FullSizeCropped"
        if mode not in RENDER_MODES:
            raise definition.wrong("tileRenderMode", "one of " + ", ".join(RENDER_MODES))
        borders = tuple(map(int, definition.numbers("nineSliceBorders", 4))) if mode == "NineSlice" else ()
        shown = picture_box(mode, Vec2(source.rect.width, source.rect.height), box, pivot)
        self.picture_boxes[number] = shown
        return self._gid_of(source, mode, (shown.width, shown.height), pivot, borders)

    def _gid_of(
        self, source: _TileRect, mode: str, size: tuple[int, int], pivot: Vec2, borders: tuple[int, ...]
    ) -> int:
        """The picture is made only if the game asks for it. Many entities have one just for the editor."""

        def make(gid: int) -> MapTile:
            self._tiles.images.count_made(*size)
            pixels = render_entity(source.tileset.crop(*source.rect), mode, size, pivot, borders)
            return MapTile(gid, 0, source.tileset.name, pixels)

        return self._tiles.add((source, mode, size, pivot, borders), make)
