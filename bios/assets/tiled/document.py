"""Open a Tiled file of either syntax."""

from __future__ import annotations

from pathlib import Path
from typing import Any

from bios.assets.tiled.xml_form import read_xml
from bios.files.document import DocumentNode, named_by, read_json
from bios.files.images.reader import picture_format
from bios.files.reading import AssetError, decode_text, read_bytes


class TiledNode(DocumentNode):
    """Part of a file of either syntax, in the shape of Tiled's JSON."""

    @property
    def kind(self) -> str:
        """The class of a tile or an object. Tiled 1.9 saves it as "class", and other versions as "type"."""
        return self.text("class") or self.text("type")


def read_values(path: Path, kind: str) -> dict[str, Any]:
    """The content of a file that should be a `kind`. The content decides the syntax, whatever the suffix."""
    data = read_bytes(path)
    if picture := picture_format(data):
        remedy = "load pictures with `video.load`" if kind == "map" else "correct the reference in Tiled"
        raise AssetError(path, f"it is a picture ({picture}), not a Tiled {kind}", remedy)
    beginning = decode_text(data, path).lstrip()[:20]
    if beginning.startswith("<"):
        return read_xml(path, data)
    if beginning.startswith("{"):
        return read_json(path, data)
    cause = f"it is neither XML nor JSON (it begins {beginning!r})"
    raise AssetError(path, cause, f"save the {kind} again from its editor, in one of those formats")


def open_document(path: Path, kind: str) -> TiledNode:
    """Read a "map", a "tileset" or a "template"."""
    return as_document(path, read_values(path, kind), kind)


def as_document(path: Path, values: dict[str, Any], kind: str) -> TiledNode:
    actual = _kind_of(values)
    if actual != kind:
        found = f"a Tiled {actual}" if actual in ("map", "tileset", "template") else "some other kind of file"
        wanted = "a Tiled map or an LDtk project" if kind == "map" else f"a Tiled {kind}"
        raise AssetError(path, f"it is {found}, not {wanted}", f"give the path of the {kind} itself")
    return TiledNode(path, f"the {kind}", values)


def _kind_of(values: dict[str, Any]) -> object:
    if "type" in values:
        return values["type"]
    # JSON from early versions of Tiled does not say what it is.
    if "layers" in values:
        return "map"
    return "tileset" if "tilewidth" in values else None


def follow(node: TiledNode, key: str, kind: str) -> TiledNode:
    """Open the file that a value names, and say who named it if that fails."""
    try:
        return open_document(node.file(key), kind)
    except AssetError as error:
        raise named_by(node, error) from None
