"""Restate Tiled's XML in the shape of its JSON, so that one reader serves both."""

from __future__ import annotations

import io
from pathlib import Path
from typing import TYPE_CHECKING, Any

from bios.files.limits import MAX_NESTING, SAVE_AGAIN
from bios.files.reading import AssetError, decode_text, unicode_form

if TYPE_CHECKING:
    from xml.etree.ElementTree import Element

# A level of groups is one element deep, and a level of properties inside them is two.
_MAX_DEPTH = 3 * MAX_NESTING + 8
_LAYER_TYPES = {
    "layer": "tilelayer",
    "objectgroup": "objectgroup",
    "imagelayer": "imagelayer",
    "group": "group",
}
# For an XML parent and child, the key of the JSON list that holds such children.
_LISTS = {
    ("map", "tileset"): "tilesets",
    ("tileset", "tile"): "tiles",
    ("objectgroup", "object"): "objects",
    ("property", "item"): "value",
    ("item", "item"): "value",
    ("objecttypes", "objecttype"): "objecttypes",
    ("objecttype", "property"): "properties",
}
_IMAGE_KEYS = {"source": "image", "trans": "transparentcolor"}


def read_xml(path: Path, data: bytes) -> dict[str, Any]:
    from defusedxml import DefusedXmlException, ElementTree

    depth = 0
    root = None
    try:
        for event, element in ElementTree.iterparse(_stream(path, data), ("start", "end")):
            root = element  # The last event is the end of the root.
            depth += 1 if event == "start" else -1
            if depth > _MAX_DEPTH:
                cause = f"it is nested far beyond the limit of {MAX_NESTING} levels"
                raise AssetError(path, cause, "ungroup some layers")
    except AssetError:
        raise
    except DefusedXmlException:
        cause = "it declares XML entities, which Tiled never writes"
        raise AssetError(path, cause, "remove the <!DOCTYPE> section") from None
    except ElementTree.ParseError as error:
        cause = f"the file is damaged or cut off: its XML cannot be read ({error})"
        raise AssetError(path, cause, f"{SAVE_AGAIN}, as UTF-8") from None
    except (LookupError, ValueError) as error:
        cause = f"the encoding that it declares cannot be read ({error})"
        raise AssetError(path, cause, "save it as UTF-8, and declare that in its first line") from None
    assert root is not None  # An empty document is a ParseError.
    return _convert(root) | {"type": root.tag}


def _stream(path: Path, data: bytes) -> io.BytesIO | io.StringIO:
    """The parser reads bytes in the encoding that they declare, and ignores the declaration of text.

    Editors change a file's encoding without changing its declaration, which the parser would refuse. So a
    byte-order mark outranks the declaration, and plain ASCII has no need of one.
    """
    if unicode_form(data) != "utf-8" or data.isascii():
        return io.StringIO(decode_text(data, path).lstrip())
    return io.BytesIO(data.lstrip())


def _convert(element: Element) -> dict[str, Any]:
    values: dict[str, Any] = dict(element.attrib)
    lists: dict[str, list[dict[str, Any]]] = {}
    if element.tag in ("property", "item") and "value" not in values and not len(element):
        values["value"] = element.text  # Tiled writes text of several lines this way.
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
