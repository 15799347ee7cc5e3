"""Read properties with their types, and fill in what their classes give by default."""

from __future__ import annotations

import re
from typing import Any

from bios.assets.tiled.document import TiledNode
from bios.assets.tiled.project import TiledProject
from bios.files.limits import MAX_NESTING, check_limit

Properties = dict[str, Any]

_SAVED_COLOR = re.compile(r"#[0-9a-fA-F]{8}")


class _ClassValue(Properties):
    """The members that a file sets. The class's `defaults` go under them last, after any template's."""

    def __init__(self, members: Properties, defaults: Properties) -> None:
        super().__init__(members)
        self.defaults = defaults


def overlay(below: Properties, above: Properties) -> Properties:
    """Merge properties. Those of a class type are merged too, since a file saves only the changed members."""
    merged = below | above
    for name, value in above.items():
        if isinstance(value, _ClassValue) and isinstance(below.get(name), dict):
            merged[name] = _ClassValue(overlay(below[name], value), value.defaults)
    return merged


def _completed(value: Any) -> Any:
    if not isinstance(value, _ClassValue):
        return value
    return {name: _completed(member) for name, member in overlay(value.defaults, value).items()}


class PropertyReader:
    def __init__(self, project: TiledProject) -> None:
        self._project = project
        self._defaults: dict[tuple[str, str], Properties] = {}

    def own(self, node: TiledNode, depth: int = 0) -> Properties:
        """What a node itself sets. This is for `overlay`, and in the end for `with_defaults`."""
        if not isinstance(node.values.get("properties"), dict):
            items = node.children("properties", "property")
            return {item.text("name"): self._value(item, depth) for item in items}
        # Before Tiled 1.2, JSON kept the values and their types in two tables by name.
        types = node.child("propertytypes").values
        return {
            name: self._member(node, name, value, {"type": types[name]}, depth) if name in types else value
            for name, value in node.child("properties").values.items()
        }

    def with_defaults(self, own: Properties, class_name: str, use: str) -> Properties:
        """The finished properties of a "map", a "layer", a "tile" or an "object" of a class."""
        return dict(_completed(_ClassValue(own, self._defaults_of(class_name, use, 0))))

    def _defaults_of(self, class_name: str, use: str, depth: int) -> Properties:
        if (class_name, use) not in self._defaults:
            found = self._project.find(class_name, use)
            members = found.members if found else {}
            self._defaults[class_name, use] = {
                name: _completed(self._value(member, depth)) for name, member in members.items()
            }
        return self._defaults[class_name, use]

    def _value(self, node: TiledNode, depth: int) -> Any:
        check_limit(node.path, depth, MAX_NESTING, "levels of properties", "flatten them")
        kind = node.text("type", "string")
        if kind in ("int", "object"):
            return node.integer("value", 0, least=None)
        if kind == "float":
            try:
                return float(node.values.get("value", 0))
            except (TypeError, ValueError, OverflowError):
                raise node.wrong("value", "a number") from None
        if kind == "bool":
            return node.flag("value")
        if kind == "color":
            return node.color("value")
        if kind == "file":
            return node.file("value").absolute() if node.text("value") else None
        if kind == "class":
            return self._class_value(node, depth + 1)
        if kind == "list":
            return [_completed(self._value(item, depth + 1)) for item in node.children("value", "item")]
        return node.values["value"] if "value" in node else ""

    def _class_value(self, node: TiledNode, depth: int) -> _ClassValue:
        # A map spells this key one way, and a project the other.
        class_name = node.text("propertytype") or node.text("propertyType")
        defaults = self._defaults_of(class_name, "property", depth)
        if "properties" in node:
            return _ClassValue(self.own(node, depth), defaults)
        # JSON saves members without their types. Only the project has those.
        found = self._project.find(class_name, "property")
        members = {}
        for name, value in node.child("value").values.items():
            declared = found.members.get(name) if found else None
            form = declared.values if declared else {"type": _apparent_type(value)}
            members[name] = self._member(node, name, value, form, depth)
        return _ClassValue(members, defaults)

    def _member(self, holder: TiledNode, name: str, value: Any, form: dict[str, Any], depth: int) -> Any:
        """Read a bare value as the property whose type `form` gives."""
        where = f"{name!r} in {holder.where}"
        return self._value(TiledNode(holder.path, where, form | {"value": value}), depth)


def _apparent_type(value: object) -> str:
    """The type for a member that no project declares. Numbers and booleans need none."""
    if isinstance(value, str) and _SAVED_COLOR.fullmatch(value):
        return "color"
    if isinstance(value, list) and all(isinstance(item, dict) and "type" in item for item in value):
        return "list"
    return "class" if isinstance(value, dict) else "string"
