"""Open a Tiled file of either syntax, and read its values with their types checked."""

from __future__ import annotations

import json
import math
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from bios.assets.tiled.xml_form import read_xml
from bios.files.images.reader import picture_format
from bios.files.limits import MAX_NESTING, SAVE_AGAIN, check_limit, damaged
from bios.files.reading import AssetError, decode_text, join_path, read_bytes
from vconsole.hardware.api import Rgba

_LARGEST = 2**32
_COLOR = re.compile(r"#?([0-9a-fA-F]{2})?([0-9a-fA-F]{6})")


@dataclass(frozen=True)
class TiledNode:
    """Part of a file, in the shape of Tiled's JSON. The numbers of an XML file arrive as text."""

    path: Path
    where: str  # What a message calls this part, such as "layer 'ground'".
    values: dict[str, Any]

    def __contains__(self, key: str) -> bool:
        return self.values.get(key) is not None

    def wrong(self, key: str, wanted: str) -> AssetError:
        """The error for a value that is missing, or that is not what is `wanted`."""
        value = self.values.get(key)
        shown = type(value).__name__ if isinstance(value, list | dict) else repr(value)[:60]
        found = f"has {key} = {shown}, which is not {wanted}" if key in self else f"has no {key}"
        return AssetError(self.path, f"{self.where} {found}", SAVE_AGAIN)

    def refuse(self, cause: str, remedy: str) -> AssetError:
        """The error for a part that is valid in Tiled, but that cannot be used."""
        return AssetError(self.path, f"{self.where} {cause}", remedy)

    def number(self, key: str, default: float | None = None) -> float:
        try:
            value = float(self.values[key] if key in self or default is None else default)
        except (KeyError, TypeError, ValueError, OverflowError):
            value = math.nan
        if not abs(value) < _LARGEST:
            raise self.wrong(key, f"a number within {_LARGEST:,} of 0")
        return value

    def integer(self, key: str, default: int | None = None, least: int | None = 0) -> int:
        value = self.number(key, default)
        if value != int(value) or (least is not None and value < least):
            raise self.wrong(key, "a whole number" if least is None else f"a whole number from {least} up")
        return int(value)

    def text(self, key: str, default: str = "") -> str:
        value = self.values[key] if key in self else default
        if not isinstance(value, str):
            raise self.wrong(key, "text")
        return value

    def flag(self, key: str, default: bool = False) -> bool:
        value = self.values[key] if key in self else default
        value = value.strip().lower() if isinstance(value, str) else value
        if value not in (True, False, "1", "0", "true", "false"):
            raise self.wrong(key, "true or false")
        return value in (True, "1", "true")

    def color(self, key: str) -> Rgba | None:
        """Tiled writes #rrggbb or #aarrggbb."""
        if not (text := self.text(key).strip()):
            return None
        if not (match := _COLOR.fullmatch(text)):
            raise self.wrong(key, "a colour")
        red, green, blue = bytes.fromhex(match[2])
        return red, green, blue, int(match[1] or "ff", 16)

    def file(self, key: str) -> Path:
        return join_path(self.path.parent, self.text(key))

    def child(self, key: str) -> TiledNode:
        values = self.values[key] if key in self else {}
        if not isinstance(values, dict):
            raise self.wrong(key, "a set of values")
        return TiledNode(self.path, f"the {key} of {self.where}", values)

    def children(self, key: str, noun: str) -> list[TiledNode]:
        items = self.values[key] if key in self else []
        if not isinstance(items, list) or not all(isinstance(item, dict) for item in items):
            raise self.wrong(key, f"a list of {noun} entries")
        nodes = []
        for number, item in enumerate(items):
            name = item.get("name") or item.get("id", number)
            nodes.append(
                TiledNode(self.path, f"{noun} {name if isinstance(name, str | int) else number!r}", item)
            )
        return nodes

    @property
    def kind(self) -> str:
        """The class of a tile or an object. Tiled 1.9 saves it as "class", and other versions as "type"."""
        return self.text("class") or self.text("type")

    def properties(self, depth: int = 0) -> dict[str, Any]:
        check_limit(self.path, depth, MAX_NESTING, "levels of properties", "flatten them")
        if isinstance(self.values.get("properties"), dict):  # JSON from before Tiled 1.2
            return dict(self.values["properties"])
        return {node.text("name"): node._property(depth) for node in self.children("properties", "property")}

    def _property(self, depth: int) -> Any:
        kind = self.text("type", "string")
        if kind in ("int", "object"):
            return self.integer("value", 0, least=None)
        if kind == "float":
            try:
                return float(self.values.get("value", 0))
            except (TypeError, ValueError, OverflowError):
                raise self.wrong("value", "a number") from None
        if kind == "bool":
            return self.flag("value")
        if kind == "color":
            return self.color("value")
        if kind == "file":
            return self.file("value").absolute() if self.text("value") else None
        if kind == "class":
            return self.properties(depth + 1) if "properties" in self else dict(self.child("value").values)
        if kind == "list":
            check_limit(self.path, depth, MAX_NESTING, "levels of properties", "flatten them")
            return [item._property(depth + 1) for item in self.children("value", "item")]
        return self.values.get("value", "")


def open_document(path: Path, kind: str) -> TiledNode:
    """Read a "map", a "tileset" or a "template". The content decides the syntax, whatever the suffix."""
    data = read_bytes(path)
    if picture := picture_format(data):
        remedy = "load pictures with `video.load`" if kind == "map" else "correct the reference in Tiled"
        raise AssetError(path, f"it is a picture ({picture}), not a Tiled {kind}", remedy)
    beginning = decode_text(data, path).lstrip()[:20]
    if beginning.startswith("<"):
        values = read_xml(path, data)
    elif beginning.startswith("{"):
        values = _read_json(path, data)
    else:
        cause = f"it is neither XML nor JSON (it begins {beginning!r})"
        raise AssetError(path, cause, f"save the {kind} from Tiled in one of those formats")
    actual = _kind_of(values)
    if actual != kind:
        found = f"a Tiled {actual}" if actual in ("map", "tileset", "template") else "some other kind of file"
        raise AssetError(path, f"it is {found}, not a Tiled {kind}", f"give the path of the {kind} itself")
    return TiledNode(path, f"the {kind}", values)


def _kind_of(values: dict[str, Any]) -> object:
    if "type" in values:
        return values["type"]
    # JSON from early versions of Tiled does not say what it is.
    if "layers" in values:
        return "map"
    return "tileset" if "tilewidth" in values else None


def _read_json(path: Path, data: bytes) -> dict[str, Any]:
    try:
        return dict(json.loads(data))
    except UnicodeDecodeError as error:
        cause = f"byte {error.start:,} is not valid {error.encoding.upper()}"
        raise AssetError(path, cause, "save the file as UTF-8") from None
    except RecursionError:
        cause = f"it is nested far beyond the limit of {MAX_NESTING} levels"
        raise AssetError(path, cause, "ungroup some layers") from None
    except ValueError as error:
        raise damaged(path, f"its JSON cannot be read ({error})") from None


def follow(node: TiledNode, key: str, kind: str) -> TiledNode:
    """Open the file that a value names, and say who named it if that fails."""
    try:
        return open_document(node.file(key), kind)
    except AssetError as error:
        raise named_by(node, error) from None


def named_by(node: TiledNode, error: AssetError) -> AssetError:
    """The same error, saying which part of which file referred to the faulty one."""
    remedy = error.remedy.replace("the cartridge's folder", "the file that names it")
    return AssetError(error.file, f"{error.cause} ({node.where} in {node.path.name} refers to it)", remedy)
