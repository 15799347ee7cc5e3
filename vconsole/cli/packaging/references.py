"""Find the files that shipped maps and sheets refer to, but that a package would lack."""

import json
import os
import posixpath
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from defusedxml import ElementTree

_SUFFIXES = (
    ".tmx",
    ".tsx",
    ".tx",
    ".xml",
    ".tmj",
    ".tsj",
    ".tj",
    ".json",
    ".tiled-project",
    ".ldtk",
    ".ldtkl",
)
_TILED_KEYS = ("source", "template", "image", "objectTypesFile")  # Sheet packers use "image" too.
_LDTK_KEYS = ("relPath", "externalRelPath", "bgRelPath", "__tilesetRelPath")


class Reference(NamedTuple):
    referrer: str
    """The map or sheet, by its name inside the cartridge."""
    target: str
    """The path, as that file spells it."""


def unshipped_references(files: Mapping[str, Path]) -> Iterator[Reference]:
    """The references that work here but would not in a package. Those already broken are not its doing."""
    for name, path in files.items():
        if path.suffix.lower() not in _SUFFIXES:
            continue
        for target in sorted({target for node in _nodes(path) for target in _paths_in(node)}):
            portable = target.replace("\\", "/")
            if path.suffix.lower() == ".ldtkl":
                portable = posixpath.join("..", portable)  # Its paths start from its project, one folder up.
            inside = posixpath.normpath(posixpath.join(posixpath.dirname(name), portable))
            if inside not in files and os.path.isfile(path.parent / portable):
                yield Reference(name, target)


def _nodes(path: Path) -> Iterator[Mapping[str, Any]]:
    """Every object of a JSON file, or the attributes of every element of an XML file."""
    data = path.read_bytes()
    objects: list[dict[str, Any]] = []
    try:
        json.loads(data, object_hook=objects.append)
    except (ValueError, RecursionError):
        try:
            objects = [element.attrib for element in ElementTree.fromstring(data).iter()]
        except (ElementTree.ParseError, ValueError, LookupError):
            return  # It is not a map or a sheet that the game could load.
    yield from objects


def _paths_in(node: Mapping[str, Any]) -> Iterator[str]:
    values = [node.get(key) for key in _TILED_KEYS + _LDTK_KEYS]
    if node.get("type") == "file":
        values.append(node.get("value"))
    if node.get("__type") in ("FilePath", "Array<FilePath>"):
        value = node.get("__value")
        values += value if isinstance(value, list) else [value]
    return (value for value in values if isinstance(value, str))
