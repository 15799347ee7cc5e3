"""Restate Tiled's XML in the shape of its JSON, so that one reader serves both."""

from __future__ import annotations

import io
from pathlib import Path
from typing import TYPE_CHECKING, Any

from bios.files.limits import MAX_NESTING, damaged
from bios.files.reading import AssetError

if TYPE_CHECKING:
    from xml.etree.ElementTree import Element

_MAX_DEPTH = 3 * MAX_NESTING + 8  # groups, and inside them properties at two elements a level
_LAYER_TYPES = {
    "layer": "tilelayer",
    "objectgroup": "objectgroup",
    "imagelayer": "imagelayer",
    "group": "group",
}
_LISTS = {
    ("map", "tileset"): "tilesets",
    ("tileset", "tile"): "tiles",
    ("objectgroup", "object"): "objects",
    ("property", "item"): "value",
    ("item", "item"): "value",
}
_IMAGE_KEYS = {"source": "image", "trans": "transparentcolor"}


def read_xml(path: Path, text: str) -> dict[str, Any]:
    from defusedxml import DefusedXmlException, ElementTree

    depth, root = 0, None
    try:
        for event, element in ElementTree.iterparse(io.StringIO(text), ("start", "end")):
            root = element
            depth += 1 if event == "start" else -1
            if depth > _MAX_DEPTH:
                cause = f"it is nested far beyond the limit of {MAX_NESTING} levels"
                raise AssetError(path, cause, "ungroup some layers")
    except DefusedXmlException:
        cause = "it declares XML entities, which Tiled never writes"
        raise AssetError(path, cause, "remove the <!DOCTYPE> section") from None
    except ElementTree.ParseError as error:
        raise damaged(path, f"its XML cannot be read ({error})") from None
    assert root is not None  # An empty document is a ParseError.
    return _convert(root) | {"type": root.tag}


def _convert(element: Element) -> dict[str, Any]:
    values: dict[str, Any] = dict(element.attrib)
    lists: dict[str, list[dict[str, Any]]] = {}
    if element.tag == "property" and "value" not in values and not len(element):
        values["value"] = element.text  # text of several lines
    for child in element:
        tag = child.tag
        if tag in _LAYER_TYPES and element.tag in ("map", "group"):
            lists.setdefault("layers", []).append(_convert(child) | {"type": _LAYER_TYPES[tag]})
        elif (element.tag, tag) in _LISTS:
            lists.setdefault(_LISTS[element.tag, tag], []).append(_convert(child))
        elif tag in ("properties", "animation"):
            lists.setdefault(tag, []).extend(map(_convert, child))
        elif tag == "image":
            values |= {key: child.get(name) for name, key in _IMAGE_KEYS.items()}
            values["imagedata"] = child.findtext("data")
        elif tag == "data":
            values |= {"encoding": child.get("encoding"), "compression": child.get("compression")}
            if chunks := child.findall("chunk"):
                lists["chunks"] = [{**chunk.attrib, "data": _cells(chunk, child)} for chunk in chunks]
            else:
                values["data"] = _cells(child, child)
        elif tag in ("ellipse", "point", "capsule"):
            values[tag] = True
        elif tag in ("polygon", "polyline"):
            pairs = (pair.partition(",") for pair in child.get("points", "").split())
            lists[tag] = [{"x": x, "y": y} for x, _, y in pairs]
        elif tag == "text":
            values[tag] = {"text": child.text}
        elif tag in ("tileoffset", "tileset", "object", "objectgroup"):
            values[tag] = _convert(child)
    return values | lists


def _cells(holder: Element, data: Element) -> str:
    if data.get("encoding"):
        return holder.text or ""
    return ",".join(tile.get("gid", "0") for tile in holder.iterfind("tile"))
