"""Read the values of an editor's JSON or XML file with their types checked, and name the part at fault."""

from __future__ import annotations

import json
import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from bios.files.limits import MAX_NESTING, SAVE_AGAIN, damaged
from bios.files.reading import AssetError, MissingFileError, join_path
from vconsole.hardware.api import Rgba

_LARGEST = 2**32
_COLOR = re.compile(r"#?([0-9a-fA-F]{2})?([0-9a-fA-F]{6})")
_NAME_KEYS = ("name", "identifier", "__identifier", "id")


@dataclass(frozen=True)
class DocumentNode:
    """A set of named values in a file. The numbers of an XML file arrive as text."""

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
        """The error for a part that is valid in its editor, but that cannot be used."""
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

    def numbers(self, key: str, count: int) -> list[float]:
        """A list of a fixed length, such as a position."""
        items = self.values.get(key)
        if not isinstance(items, list) or len(items) != count:
            raise self.wrong(key, f"a list of {count} numbers")
        return [DocumentNode(self.path, self.where, {key: item}).number(key) for item in items]

    def integers(self, key: str) -> NDArray[np.int64]:
        """A list of any length, of whole numbers from 0 up."""
        items = self.values[key] if key in self else []
        if not isinstance(items, list):
            raise self.wrong(key, "a list of whole numbers")
        if not all(type(item) is int and 0 <= item < _LARGEST for item in items):
            items = [DocumentNode(self.path, self.where, {key: item}).integer(key) for item in items]
        return np.array(items, np.int64)

    def text(self, key: str, default: str = "") -> str:
        value = self.values[key] if key in self else default
        if not isinstance(value, str):
            raise self.wrong(key, "text")
        return value

    def choice(self, key: str, choices: Sequence[str], default: str = "") -> str:
        """One of a format's keywords, or `default` if it is left out."""
        if key in self and self.text(key) not in choices:
            raise self.wrong(key, "one of " + ", ".join(choices))
        return self.text(key, default)

    def texts(self, key: str) -> list[str]:
        items = self.values[key] if key in self else []
        if not isinstance(items, list) or not all(isinstance(item, str) for item in items):
            raise self.wrong(key, "a list of texts")
        return items

    def flag(self, key: str, default: bool = False) -> bool:
        value = self.values[key] if key in self else default
        value = value.strip().lower() if isinstance(value, str) else value
        if value not in (True, False, "1", "0", "true", "false"):
            raise self.wrong(key, "true or false")
        return value in (True, "1", "true")

    def color(self, key: str) -> Rgba | None:
        """A colour is written #rrggbb or #aarrggbb."""
        if not (text := self.text(key).strip()):
            return None
        if not (match := _COLOR.fullmatch(text)):
            raise self.wrong(key, "a colour")
        red, green, blue = bytes.fromhex(match[2])
        return red, green, blue, int(match[1] or "ff", 16)

    def file(self, key: str) -> Path:
        return join_path(self.path.parent, self.text(key))

    def child(self, key: str) -> Self:
        values = self.values[key] if key in self else {}
        if not isinstance(values, dict):
            raise self.wrong(key, "a set of values")
        return type(self)(self.path, f"the {key} of {self.where}", values)

    def children(self, key: str, noun: str) -> list[Self]:
        items = self.values[key] if key in self else []
        if not isinstance(items, list) or not all(isinstance(item, dict) for item in items):
            raise self.wrong(key, f"a list of {noun} entries")
        nodes = []
        for number, item in enumerate(items):
            name = next((item[key] for key in _NAME_KEYS if item.get(key) not in (None, "")), number)
            nodes.append(
                type(self)(self.path, f"{noun} {name if isinstance(name, str | int) else number!r}", item)
            )
        return nodes


def read_json(path: Path, data: bytes, list_key: str = "") -> dict[str, Any]:
    """The values of a JSON file. With `list_key`, the file may be a list, which is put under that key."""
    try:
        content = json.loads(data)
    except UnicodeDecodeError as error:
        cause = f"byte {error.start:,} is not valid {error.encoding.upper()}"
        raise AssetError(path, cause, "save the file as UTF-8") from None
    except RecursionError:
        cause = f"it is nested far beyond the limit of {MAX_NESTING} levels"
        raise AssetError(path, cause, "ungroup some layers") from None
    except ValueError as error:
        raise damaged(path, f"its JSON cannot be read ({error})") from None
    if list_key and isinstance(content, list):
        return {list_key: content}
    if not isinstance(content, dict):
        raise damaged(path, "its JSON is not a set of named values")
    return content


def named_by(node: DocumentNode, error: AssetError) -> AssetError:
    """The same error, saying which part of which file referred to the faulty one."""
    remedy = error.remedy.replace("the cartridge's folder", "the file that names it")
    kind = MissingFileError if isinstance(error, MissingFileError) else AssetError
    return kind(error.file, f"{error.cause} ({node.where} in {node.path.name} refers to it)", remedy)
