"""Sheets that come with a JSON list of their frames, as Aseprite and TexturePacker export them."""

from __future__ import annotations

import json
import re
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path, PureWindowsPath
from typing import NamedTuple

import numpy as np

from bios.files.document import DocumentNode, named_by, read_json
from bios.files.images.aseprite.exported import ExportedFrames
from bios.files.images.picture import DEFAULT_FRAME_SECONDS, Picture, Pixels, Slice, Tag, slices_by_frame
from bios.files.images.tags import MAX_TAG_FRAMES
from bios.files.limits import MAX_FRAMES, MAX_TOTAL_PIXELS, check_limit, check_picture_size
from bios.files.reading import AssetError, read_bytes

MAX_SLICE_KEYS = 200_000

_EXPORT_AGAIN = "export the picture and the JSON file again, together"
_NUMBERED_NAME = re.compile(r"(.*\D|)(\d{1,9})(\.\w+|)")


class _Box(NamedTuple):
    x: int
    y: int
    width: int
    height: int

    @staticmethod
    def read(node: DocumentNode) -> _Box:
        x, y = (node.integer(key, least=None) for key in "xy")
        return _Box(x, y, node.integer("w"), node.integer("h"))


class _PackedFrame(NamedTuple):
    name: str
    node: DocumentNode
    page: Picture
    box: _Box  # Its place on the page, with the sides that it has before any rotation.
    offset: tuple[int, int]  # Where those pixels lie in the frame, whose empty margins may be trimmed off.
    size: tuple[int, int]


def is_json_sheet(path: Path) -> bool:
    """Whether a file is JSON that lists frames, as a map does not."""
    try:
        return bool({"frames", "textures"} & read_json(path, read_bytes(path)).keys())
    except AssetError:
        return False


def read_json_sheet(path: Path, data: bytes, read_page: Callable[[Path], Picture]) -> Picture:
    root = DocumentNode(path, "the sheet", read_json(path, data))
    if "frames" not in root and "textures" not in root:
        raise AssetError(path, "it is not a picture, and lists no frames", "load a map with `video.load_map`")
    _refuse_repeated_keys(path, data)
    frames = list(_packed_frames(root, read_page))
    if not frames:
        raise root.refuse("has no frames", _EXPORT_AGAIN)
    sizes = [frame.size for frame in frames]
    width = max(width for width, _ in sizes)
    height = max(height for _, height in sizes)
    what = f"pixels once its {len(frames)} frames are padded to {width}x{height}"
    check_limit(
        path, len(frames) * width * height, MAX_TOTAL_PIXELS, what, "put large frames on their own sheet"
    )
    check_picture_size(path, width, height, len(frames))
    names = [frame.name for frame in frames]
    exported = ExportedFrames(root.child("meta"), names)
    picture = Picture(
        path,
        [_unpack(frame, frame.page.frames[0], (width, height), 0) for frame in frames],
        [frame.node.integer("duration", 0) / 1000 or DEFAULT_FRAME_SECONDS for frame in frames],
        tags=(*exported.tags(), *_named_animations(root, frames)),
        slices=_slices(root.child("meta"), frames, exported.numbers),
        names=names,
        sizes=sizes,
    )
    _keep_indices(picture, frames)
    return picture


def _refuse_repeated_keys(path: Path, data: bytes) -> None:
    """Of frames that share a name in the hash form, JSON would keep only the last."""

    def check(pairs: list[tuple[str, object]]) -> None:
        for key, count in Counter(key for key, _ in pairs).most_common(1):
            if count > 1:
                raise AssetError(path, f"it lists {key!r} twice", "name each frame apart, or export an array")

    json.loads(data, object_pairs_hook=check)


def _packed_frames(root: DocumentNode, read_page: Callable[[Path], Picture]) -> Iterator[_PackedFrame]:
    """TexturePacker's form for Phaser has several pages, each with its own frames."""
    count = 0
    pixels = 0
    for holder in root.children("textures", "texture") or [root]:
        nodes = _frame_nodes(holder)
        count += len(nodes)
        check_limit(root.path, count, MAX_FRAMES, "frames")
        if nodes:
            page = _read_page(root.child("meta") if holder is root else holder, read_page)
            pixels += page.size[0] * page.size[1] * len(page.frames)
            check_limit(root.path, pixels, MAX_TOTAL_PIXELS, "pixels in its pictures")
            yield from (_read_frame(name, node, page) for name, node in nodes)


def _read_page(node: DocumentNode, read_page: Callable[[Path], Picture]) -> Picture:
    written = PureWindowsPath(node.text("image"))
    if not written.name:
        file = node.path.with_suffix(".png")
    elif written.root:
        # Early versions of Aseprite wrote the full path on the artist's machine.
        file = node.path.parent / written.name
    else:
        file = node.file("image")
    try:
        page = read_page(file)
    except AssetError as error:
        raise named_by(node, error) from None
    if "size" in node:
        width, height = (node.child("size").integer(key) for key in "wh")
        if (width, height) != page.size:
            cause = f"is for a picture of {width}x{height}, but {file.name} is {page.size[0]}x{page.size[1]}"
            raise node.refuse(cause, _EXPORT_AGAIN)
    return page


def _frame_nodes(holder: DocumentNode) -> list[tuple[str, DocumentNode]]:
    """The frames with their names, from the array form or the hash form."""
    if not isinstance(holder.values.get("frames"), dict):
        return [(node.text("filename"), node) for node in holder.children("frames", "frame")]
    table = holder.child("frames")
    names = list(table.values)
    if numbers := _frame_numbers(names):
        # A tool that sorts a JSON file's keys puts frame 10 before frame 2.
        names = [name for _, name in sorted(zip(numbers, names, strict=True))]
    return [(name, DocumentNode(holder.path, f"frame {name!r}", table.child(name).values)) for name in names]


def _frame_numbers(names: list[str]) -> list[int] | None:
    """The number in each name, if the names differ in nothing else."""
    matches = [match for name in names if len(name) < 1000 and (match := _NUMBERED_NAME.fullmatch(name))]
    if len(matches) < len(names) or len({match.group(1, 3) for match in matches}) != 1:
        return None
    return [int(match[2]) for match in matches]


def _read_frame(name: str, node: DocumentNode, page: Picture) -> _PackedFrame:
    box = _Box.read(node.child("frame"))
    across, down = (box.height, box.width) if node.flag("rotated") else (box.width, box.height)
    page_width, page_height = page.size
    if not (0 <= box.x <= page_width - across and 0 <= box.y <= page_height - down):
        raise node.refuse(
            f"lies outside {page.path.name}, which is {page_width}x{page_height}", _EXPORT_AGAIN
        )
    left = top = 0
    if "spriteSourceSize" in node or node.flag("trimmed"):
        kept = node.child("spriteSourceSize")
        left, top = (kept.integer(key) for key in "xy")
        box = _without_padding(box, kept.integer("w", box.width), kept.integer("h", box.height))
    width, height = left + box.width, top + box.height
    if "sourceSize" in node or node.flag("trimmed"):
        width = max(width, node.child("sourceSize").integer("w"))
        height = max(height, node.child("sourceSize").integer("h"))
    if not width or not height:
        raise node.refuse(f"has a size of {width}x{height}", _EXPORT_AGAIN)
    return _PackedFrame(name, node, page, box, (left, top), (width, height))


def _without_padding(box: _Box, width: int, height: int) -> _Box:
    """Aseprite's inner padding makes the box larger than its art, by the same margin on every side."""
    margin, odd = divmod(box.width - width, 2)
    if margin <= 0 or odd or box.height - height != 2 * margin:
        return box
    return _Box(box.x + margin, box.y + margin, width, height)


def _unpack(frame: _PackedFrame, page: Pixels, size: tuple[int, int], hole: int) -> Pixels:
    """A frame's colours or indices, upright and untrimmed, at the top-left of an array of `size`."""
    x, y, width, height = frame.box
    if frame.node.flag("rotated"):
        # The packer turned it a quarter clockwise.
        art = np.rot90(page[y : y + width, x : x + height])
    else:
        art = page[y : y + height, x : x + width]
    left, top = frame.offset
    pixels = np.full((size[1], size[0], *page.shape[2:]), hole, np.uint8)
    pixels[top : top + height, left : left + width] = art
    return pixels


def _keep_indices(picture: Picture, frames: list[_PackedFrame]) -> None:
    """One indexed page keeps its indices, if it has a transparent one for any margins that were trimmed."""
    page = frames[0].page
    if page.indices is None or page.colors is None or any(frame.page is not page for frame in frames):
        return
    holes = np.flatnonzero(page.colors[:, 3] == 0).tolist()
    if holes or all(frame.size == (frame.box.width, frame.box.height) for frame in frames):
        picture.indices = [
            _unpack(frame, page.indices[0], picture.size, min(holes, default=0)) for frame in frames
        ]
        picture.colors = page.colors


def _named_animations(root: DocumentNode, frames: list[_PackedFrame]) -> Iterator[Tag]:
    """TexturePacker's form for PixiJS lists each animation's frames by name."""
    table = root.child("animations")
    numbers = {frame.name: number for number, frame in enumerate(frames)}
    total = 0
    for name in table.values:
        members = table.texts(name)
        total += 1 + len(members)
        check_limit(root.path, total, MAX_TAG_FRAMES, "frames in its animations")
        if missing := [member for member in members if member not in numbers]:
            raise root.refuse(f"has no frame {missing[0]!r} for animation {name!r}", _EXPORT_AGAIN)
        if members:
            yield Tag(name, tuple(numbers[member] for member in members))


def _slices(meta: DocumentNode, frames: list[_PackedFrame], numbers: list[int]) -> list[tuple[Slice, ...]]:
    """Aseprite's slices, and TexturePacker's pivot as a slice of that name."""
    nodes = meta.children("slices", "slice")
    check_limit(meta.path, len(nodes) * (max(numbers) + 1), MAX_SLICE_KEYS, "slices in all its frames")
    keys = [
        {key.integer("frame"): _read_slice(node.text("name"), key) for key in node.children("keys", "key")}
        for node in nodes
    ]
    by_number = slices_by_frame(keys, max(numbers) + 1)
    return [(*by_number[number], *_pivots(frame)) for number, frame in zip(numbers, frames, strict=True)]


def _read_slice(name: str, key: DocumentNode) -> Slice:
    box = _Box.read(key.child("bounds"))
    if "pivot" not in key:
        return Slice(name, *box)
    x, y = (key.child("pivot").integer(axis, least=None) for axis in "xy")
    return Slice(name, *box, pivot=(box.x + x, box.y + y))


def _pivots(frame: _PackedFrame) -> Iterator[Slice]:
    """The point is given as fractions of the untrimmed frame."""
    width, height = frame.size
    for key in "pivot", "anchor":
        if key in frame.node:
            point = frame.node.child(key)
            pivot = (round(point.number("x") * width, 2), round(point.number("y") * height, 2))
            yield Slice("pivot", 0, 0, width, height, pivot)
