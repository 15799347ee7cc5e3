"""The tile numbers of a layer or a chunk, in any of Tiled's encodings."""

from __future__ import annotations

import base64

import numpy as np

from bios.assets.maps.tiles import Gids
from bios.assets.tiled.document import TiledNode
from bios.files.limits import damaged, inflate


def read_cells(layer: TiledNode, holder: TiledNode, width: int, height: int) -> Gids:
    """Read the cells that `holder` has. It is the layer itself, or one of the layer's chunks."""
    encoding = layer.text("encoding") or "csv"
    compression = layer.text("compression")
    remedy = "choose another Tile Layer Format in Tiled's map properties"
    if encoding not in ("csv", "base64"):
        raise layer.refuse(f"has the unknown encoding {encoding!r}", remedy)
    if compression not in ("", "zlib", "gzip", "zstd"):
        raise layer.refuse(f"has the unknown compression {compression!r}", remedy)
    count = width * height
    if encoding == "base64":
        data = decode_base64(layer, holder.text("data"))
        if compression:
            data = inflate(layer.path, data, 4 * count, layer.where, zstd=compression == "zstd")
        _check_count(layer, len(data) / 4, width, height)
        return np.frombuffer(data, "<u4").reshape(height, width)
    items = holder.values.get("data")
    if isinstance(items, str):
        text = items.strip().removesuffix(",")
        # Counting commas refuses an oversized list before any memory is spent on splitting it.
        _check_count(layer, text.count(",") + 1 if text else 0, width, height)
        items = text.split(",") if text else []
    if not isinstance(items, list):
        raise holder.wrong("data", "a list of tiles")
    _check_count(layer, len(items), width, height)
    try:
        numbers = np.fromiter(map(int, items), np.int64, count)
    except (TypeError, ValueError, OverflowError) as error:
        raise damaged(layer.path, f"{layer.where} has a cell that is no tile number ({error})") from None
    # Some exporters write the flip bits as a sign.
    if count and not -(2**31) <= numbers.min() <= numbers.max() < 2**32:
        raise damaged(layer.path, f"{layer.where} has a tile number of more than 32 bits")
    return numbers.astype(np.uint32).reshape(height, width)


def decode_base64(node: TiledNode, text: str) -> bytes:
    try:
        return base64.b64decode("".join(text.split()), validate=True)
    except ValueError as error:
        raise damaged(node.path, f"the data of {node.where} is not base64 ({error})") from None


def _check_count(layer: TiledNode, found: float, width: int, height: int) -> None:
    if found != width * height:
        cause = f"{layer.where} has {found:,.10g} cells where its {width}x{height} need {width * height:,}"
        raise damaged(layer.path, cause)
