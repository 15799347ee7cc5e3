"""An LDtk project: its definitions, and the way from a level's name to its content."""

from __future__ import annotations

import operator
import os
from pathlib import Path
from typing import Any, NamedTuple

from bios.files.document import DocumentNode, named_by, read_json
from bios.files.reading import AssetError, read_bytes
from bios.geometry.primitives import Vec2


class ListedLevel(NamedTuple):
    """A level as the project lists it. Its layers may be in a file of their own."""

    name: str
    node: DocumentNode
    position: Vec2


def is_ldtk(values: dict[str, Any]) -> bool:
    """Whether a file's content is a project, or a level that is saved separately."""
    return any(key in values for key in ("jsonVersion", "__header__", "layerInstances"))


class LdtkProject:
    def __init__(self, root: DocumentNode) -> None:
        self.root = root
        self.path = root.path
        if "defs" not in root:
            raise root.wrong("defs", "the definitions")
        self._definitions: dict[str, dict[int, DocumentNode]] = {}
        self.levels: list[ListedLevel] = []
        worlds = root.children("worlds", "world") or [root]
        for world in worlds:
            prefix = f"{world.text('identifier')}/" if len(worlds) > 1 else ""
            self._list_levels(world, prefix)
        # Projects from before LDtk 1.0 refer to a level by its uid.
        self._names_by_id = {
            str(level.node.values[key]): level.name
            for level in self.levels
            for key in ("uid", "iid")
            if key in level.node
        }

    def definitions(self, kind: str) -> dict[int, DocumentNode]:
        """The "layers", "entities" or "tilesets" that the project defines, by uid."""
        if kind not in self._definitions:
            noun = {"layers": "layer", "entities": "entity", "tilesets": "tileset"}[kind]
            nodes = self.root.child("defs").children(kind, noun)
            self._definitions[kind] = {node.integer("uid"): node for node in nodes}
        return self._definitions[kind]

    def definition_of(self, instance: DocumentNode, kind: str, key: str) -> DocumentNode:
        """The definition that an instance names under `key`, or else a blank one.

        An instance repeats what is needed to use it, so a project may do without definitions.
        """
        found = self.definitions(kind).get(instance.integer(key)) if key in instance else None
        return found or DocumentNode(self.path, instance.where, {})

    def name_of_level(self, reference: DocumentNode) -> str:
        """The level that a reference points to. It is empty if that level has been deleted."""
        return self._names_by_id.get(reference.text("levelIid") or str(reference.values.get("levelUid")), "")

    def find(self, level: str | int | None) -> ListedLevel:
        """A level by its name, its iid or its place in the project. None is the first."""
        if isinstance(level, str):
            found = [
                each
                for each in self.levels
                if level in (each.name, each.node.text("identifier"), each.node.text("iid"))
            ]
        else:
            place = operator.index(level or 0)
            found = self.levels[place:][:1] if place >= -len(self.levels) else []
        if len(found) == 1:
            return found[0]
        if not self.levels:
            raise AssetError(self.path, "it has no levels", "add one in LDtk")
        names = ", ".join(repr(each.name) for each in (found or self.levels)[:50])
        cause = f"it has {len(found)} levels called {level!r}" if found else f"it has no level {level!r}"
        raise AssetError(self.path, cause, f"give level= one of {names}")

    def content_of(self, level: ListedLevel) -> DocumentNode:
        node = level.node
        if "layerInstances" not in node and node.text("externalRelPath"):
            file = node.file("externalRelPath")
            node = DocumentNode(file, node.where, _read_referenced(node, file))
        if "layerInstances" not in node:
            raise node.wrong("layerInstances", "a list of layers")
        return node

    def file_named_by(self, node: DocumentNode, key: str) -> Path:
        """Paths start from the project's folder, even those in a level's own file."""
        return DocumentNode(self.path, node.where, node.values).file(key)

    def _list_levels(self, world: DocumentNode, prefix: str) -> None:
        layout = world.choice("worldLayout", ("Free", "GridVania", "LinearHorizontal", "LinearVertical"))
        end = Vec2(0, 0)
        for node in world.children("levels", "level"):
            position = Vec2(node.integer("worldX", 0, least=None), node.integer("worldY", 0, least=None))
            # In a linear layout the file gives no positions, and each level follows the last.
            if layout == "LinearHorizontal":
                position = end
                end += (node.integer("pxWid"), 0)
            elif layout == "LinearVertical":
                position = end
                end += (0, node.integer("pxHei"))
            self.levels.append(ListedLevel(prefix + node.text("identifier"), node, position))


def open_project_of(level: DocumentNode) -> LdtkProject:
    """LDtk saves separate levels in a folder that has the name of their project, and lies beside it."""
    folder = Path(os.path.abspath(level.path)).parent
    file = folder.parent / f"{folder.name}.ldtk"
    return LdtkProject(DocumentNode(file, "the project", _read_referenced(level, file)))


def _read_referenced(user: DocumentNode, file: Path) -> dict[str, Any]:
    try:
        return read_json(file, read_bytes(file))
    except AssetError as error:
        raise named_by(user, error) from None
