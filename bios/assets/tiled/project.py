"""Find a map's Tiled project, which defines the classes that the map only names."""

from __future__ import annotations

import os
import re
import sys
import unicodedata
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from bios.assets.tiled.document import TiledNode
from bios.assets.tiled.xml_form import read_xml
from bios.files.document import named_by, read_json
from bios.files.reading import AssetError, join_path, read_bytes, read_text

PROJECT_SUFFIX = ".tiled-project"

_MEMBER_TYPES = ("string", "int", "float", "bool", "color", "file", "object", "class", "list")


class TiledClass(NamedTuple):
    members: dict[str, TiledNode]  # Each has the form of a property, whose value is the default.
    uses: list[str]  # What may have this class, such as "object" or "tile". If it is empty, anything may.
    path: Path


class TiledProject:
    """The classes of the project `file`, or else of the nearest project at or above the map, up to `root`.

    Nothing is read until a class is asked for, so a map without classes does not depend on a project.
    """

    def __init__(self, map_path: Path, file: Path | None = None, root: Path | None = None) -> None:
        self._map_path = Path(os.path.abspath(map_path))
        self._root = root and Path(os.path.abspath(root))
        self._reported: set[str] = set()
        self._chosen = file and _open_project(file)

    def find(self, name: str, use: str) -> TiledClass | None:
        """The class of this name, if the project allows it for this use."""
        found = [
            each
            for each in (self._classes.get(name, []) if name else [])
            if not each.uses or use in each.uses
        ]
        if name and name not in self._classes:
            self._report_near_misses(name)
        for other in found[1:]:
            if other.path != found[0].path and _definition(other) != _definition(found[0]):
                cause = f"{found[0].path.name} and {other.path.name} define its class {name!r} differently"
                raise AssetError(self._map_path, cause, "choose one with load_map(..., project=)")
        return found[0] if found else None

    def _report_near_misses(self, name: str) -> None:
        """A class needs no definition, but one that differs only in its spelling was surely meant."""
        for other, (found, *_) in self._classes.items():
            if _letters(other) == _letters(name) and name not in self._reported:
                self._reported.add(name)
                print(
                    f"vconsole: warning: {self._map_path.name} uses the class {name!r}, and "
                    f"{found.path.name} has only {other!r}, so no defaults apply. Spell them alike.",
                    file=sys.stderr,
                )

    @cached_property
    def _classes(self) -> dict[str, list[TiledClass]]:
        classes: dict[str, list[TiledClass]] = {}
        for project in [self._chosen] if self._chosen else self._nearest_projects():
            for node in project.children("propertyTypes", "type"):
                if node.choice("type", ("class", "enum"), "enum") == "class":
                    classes.setdefault(node.text("name"), []).append(_read_class(node, "members"))
            for node in _object_types(project):
                classes.setdefault(node.text("name"), []).append(_read_class(node, "properties"))
        return classes

    def _nearest_projects(self) -> list[TiledNode]:
        """Where a folder has several, those that list the map's folder are preferred."""
        for folder in self._map_path.parents:
            # A name that starts with a dot is a copy's metadata, such as macOS leaves on other disks.
            if files := sorted(folder.glob(f"[!.]*{PROJECT_SUFFIX}")):
                projects = [_open_project(file) for file in files]
                return [project for project in projects if self._is_listed_in(project)] or projects
            if folder == self._root:
                break
        return []

    def _is_listed_in(self, project: TiledNode) -> bool:
        folders = (join_path(project.path.parent, name) for name in project.texts("folders"))
        return any(self._map_path.is_relative_to(os.path.abspath(folder)) for folder in folders)


def _open_project(file: Path) -> TiledNode:
    project = TiledNode(file, "the project", read_json(file, read_bytes(file)))
    if "layers" in project or "tilewidth" in project:
        raise project.refuse("is a map or a tileset", f"give the path of the {PROJECT_SUFFIX} file")
    return project


def _object_types(project: TiledNode) -> list[TiledNode]:
    """Before Tiled 1.9, the classes of objects were kept in a file of their own."""
    file = project.file("objectTypesFile")
    # Tiled names such a file in every new project, long before it makes one.
    if not os.path.isfile(file):
        return []
    try:
        is_xml = read_text(file).lstrip().startswith("<")
        data = read_bytes(file)
        values = read_xml(file, data) if is_xml else read_json(file, data, "objecttypes")
    except AssetError as error:
        raise named_by(project, error) from None
    return TiledNode(file, "the file", values).children("objecttypes", "object type")


def _read_class(node: TiledNode, members_key: str) -> TiledClass:
    if not node.text("name"):
        raise node.wrong("name", "a name")
    members = {}
    for member in node.children(members_key, "member"):
        member.choice("type", _MEMBER_TYPES)
        values = member.values | ({"value": member.values["default"]} if "default" in member else {})
        members[member.text("name")] = TiledNode(node.path, f"{member.where} of {node.where}", values)
    return TiledClass(members, [_letters(use) for use in node.texts("useAs")], node.path)


def _definition(kind: TiledClass) -> dict[str, object]:
    return {name: member.values for name, member in kind.members.items()}


def _letters(name: str) -> str:
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", name).casefold())
