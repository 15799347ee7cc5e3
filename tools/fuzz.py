"""Damage sample files at random and load them. Anything but a quick result or AssetError is a failure.

python tools/fuzz.py [--seed N] [--cases N] [--keep FOLDER] [MORE_SAMPLES_FOLDER]
"""

from __future__ import annotations

import argparse
import contextlib
import gc
import json
import random
import re
import shutil
import sys
import tempfile
import time
import traceback
import warnings
import zlib
from collections import Counter
from pathlib import Path
from typing import Any

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

import numpy as np
from PIL import Image

import bios
from tools import asset_samples as samples
from tools import font_samples, ldtk_samples, sound_samples
from vconsole import GBC, NES, SNES, Console

MAX_REFUSAL_SECONDS = 1.0
MAPS = (".tmx", ".tmj", ".ldtk", ".ldtkl")
TILED_PARTS = (".tsx", ".tx", ".tiled-project")
SOUNDS = (".wav", ".ogg", ".opus", ".flac", ".mp3", ".aiff", ".mid")
FONTS = (".ttf", ".otf", ".woff", ".bdf")
SUFFIXES = (*MAPS, *TILED_PARTS, *SOUNDS, *FONTS, ".json", ".png", ".gif", ".aseprite", ".bmp", ".jpg")
_WORDS = (
    "",
    "0",
    "-1",
    "7",
    "16",
    "0.5",
    "1e99",
    "nan",
    "x",
    "..",
    "99999",
    "4294967295",
    "-2147483649",
    "a.tx",
)
_VALUES = (
    None,
    True,
    -1,
    0,
    0.5,
    24,
    2**31,
    10**400,
    1e308,
    "",
    "x",
    "\0",
    "\ud800",
    [],
    [0],
    [{}],
    {},
    {"a": 1},
)


def write_samples(folder: Path) -> None:
    rng = np.random.default_rng(0)
    colors = np.array([(0, 0, 0, 0), (255, 0, 0, 255), (0, 255, 0, 255), (0, 0, 255, 255)], np.uint8)
    indices = rng.integers(0, 4, (3, 16, 32))
    pictures = [Image.fromarray(colors[page]) for page in indices]
    pictures[0].save(folder / "tiles.png")
    pictures[0].quantize(4).save(folder / "indexed.png", bits=2)
    pictures[0].convert("RGB").save(folder / "plain.bmp")
    pictures[0].convert("RGB").save(folder / "photo.jpg")
    for name in "moving.gif", "moving.png":
        pictures[0].save(folder / name, save_all=True, append_images=pictures[1:], duration=50)
    deep = (b"IDAT", zlib.compress(bytes(2 * 13)))
    (folder / "deep.png").write_bytes(
        samples.png_bytes(samples.png_header(2, 2, 16, 2), (b"tRNS", bytes(6)), deep)
    )
    for depth, art in (8, indices), (16, colors[indices][..., 2:]), (32, colors[indices]):
        first = [samples.palette_chunk(colors.tolist()), samples.tileset_chunk(art[:, :4, :4])]
        first += [samples.layer_chunk(1), samples.layer_chunk(level=1, mode=12), samples.layer_chunk(2)]
        first += [samples.tags_chunk(("walk", 0, 1, 2)), samples.slice_chunk("hand", (0, 1, 1, 2, 2, 1, 1))]
        first += [samples.cel_chunk(1, art[0], -3, 2), samples.tilemap_chunk(2, [[1, 2 + 2**29]])]
        data = samples.aseprite_bytes((16, 12), [first, [samples.link_chunk(1, 0)]], depth, flags=3)
        (folder / f"depth{depth}.aseprite").write_bytes(data)
    _write_sheets(folder)
    _write_maps(folder, rng.integers(0, 9, (4, 5)))
    ldtk_samples.write_one_of_everything(folder)


def _write_sheets(folder: Path) -> None:
    box = {"x": 1, "y": 2, "w": 5, "h": 9}
    frame = {"frame": box, "rotated": True, "trimmed": True, "spriteSourceSize": box, "duration": 50}
    frame |= {"sourceSize": {"w": 12, "h": 12}, "pivot": {"x": 0.5, "y": 1}}
    tag = {"name": "walk", "from": 0, "to": 1, "direction": "pingpong", "repeat": "3"}
    hand = {"name": "hand", "keys": [{"frame": 0, "bounds": box, "pivot": {"x": 1, "y": 1}}]}
    meta = {"image": "indexed.png", "size": {"w": 32, "h": 16}, "frameTags": [tag], "slices": [hand]}
    sheet = {"frames": {"a 0.png": frame, "a 1.png": {"frame": box}}, "animations": {"b": ["a 1.png"]}}
    (folder / "sheet.json").write_text(json.dumps(sheet | {"meta": meta}))
    pages = [{"image": "tiles.png", "frames": [frame | {"filename": "a"}]}]
    (folder / "pages.json").write_text(json.dumps({"textures": pages}))


def _write_maps(folder: Path, gids: Any) -> None:
    kinds = {"int": "3", "float": "0.5", "bool": "true", "color": "#ff102030", "file": "tiles.png"}
    properties = "".join(f'<property name="{k}" type="{k}" value="{value}"/>' for k, value in kinds.items())
    properties = (
        f'<properties>{properties}<property name="c" type="class"><properties/></property></properties>'
    )
    frames = '<animation><frame tileid="1" duration="50"/><frame tileid="2" duration="70"/></animation>'
    shapes = '<object x="1" y="8"><polygon points="0,0 7,-8 7,0"/></object>'
    shapes += '<object width="4" height="3" rotation="20"><ellipse/></object>'
    tiles = f'<tileoffset x="0" y="2"/><tile id="1" type="coin">{properties}{frames}</tile>'
    tiles += f'<tile id="2" type="solid"><objectgroup>{shapes}</objectgroup></tile>'
    inner = {"name": "c", "type": "class", "propertyType": "Inner", "value": {"n": 2}}
    classes = [
        {"type": "class", "name": "coin", "useAs": ["tile", "object"], "members": [inner]},
        {"type": "class", "name": "Inner", "members": [{"name": "n", "type": "int", "value": 1}]},
    ]
    project = {"folders": ["."], "objectTypesFile": "", "propertyTypes": classes}
    (folder / "a.tiled-project").write_text(json.dumps(project))
    (folder / "set.tsx").write_text(samples.tileset("tiles.png", inner=tiles, margin=0, spacing=0))
    reference = '<tileset firstgid="1" source="set.tsx"/>'
    (folder / "a.tx").write_text(
        f'<template>{reference}<object gid="2" template="">{properties}</object></template>'
    )
    body = reference + '<tileset firstgid="50"><tile id="0"><image source="indexed.png"/></tile></tileset>'
    body += "".join(samples.tile_layer(gids, name, name) for name in samples.ENCODINGS[1:])
    body += '<group offsetx="3" opacity="0.5" tintcolor="#ffffff" parallaxx="1">'
    body += samples.tile_layer(np.where(gids == 1, 50 + 2**29, 0)) + "</group>"
    body += '<imagelayer repeatx="1" offsety="1"><image source="plain.bmp" trans="ff0000"/></imagelayer>'
    body += '<objectgroup><object id="1" template="a.tx" x="1" y="2" width="8" rotation="10"/>'
    body += '<object id="2"><polygon points="0,0 5,5 0,9"/></object></objectgroup>'
    samples.write_map(folder / "all.tmx", (5, 4), body, renderorder="left-up", parallaxoriginx=0)
    part = {"x": -5, "y": 0, "width": 5, "height": 4, "data": gids.ravel().tolist()}
    listed = [{"name": "p", "type": "list", "value": [{"type": "int", "value": 1}]}]
    things = [{"id": 1, "template": "a.tx"}, {"polyline": [{"x": 0, "y": 1}], "properties": listed}]
    layers = [
        {"type": "tilelayer", "chunks": [part], "offsetx": 0},
        {"type": "objectgroup", "objects": things},
    ]
    moving = [{"id": 0, "animation": [{"tileid": 1, "duration": 9}], "properties": listed}]
    inline = {"firstgid": 1, "image": "tiles.png", "tilewidth": 8, "tileheight": 8, "tiles": moving}
    root = {"type": "map", "infinite": True, "width": 5, "height": 4, "tilewidth": 8, "tileheight": 8}
    root |= {"tilesets": [inline], "layers": [{"type": "group", "name": "g", "layers": layers}]}
    (folder / "all.tmj").write_text(json.dumps(root))


def mutate(data: bytes, suffix: str, rng: random.Random) -> bytes:
    """Mostly keep the syntax whole, so that the damage reaches the code behind the parser."""
    if suffix in (".json", ".tmj", ".tiled-project", ".ldtk", ".ldtkl") and rng.random() < 0.9:
        return _mutate_json(data, rng)
    if suffix == ".bdf" and rng.random() < 0.8:
        start, end = rng.choice(list(re.finditer(rb"\S+", data))).span()
        return data[:start] + rng.choice(_WORDS).encode() + data[end:]
    if suffix in (".tmx", ".tsx", ".tx") and rng.random() < 0.9:
        for _ in range(rng.randint(1, 2)):
            found = rng.choice(list(re.finditer(rb' \w+="([^"]*)"', data)))
            start, end = found.span(rng.random() < 0.8)
            word = rng.choice(_WORDS).encode() if start != found.start() else b""
            data = data[:start] + word + data[end:]
        return data
    changed = bytearray(data)
    for _ in range(rng.randint(1, 4)):
        at = rng.randrange(len(changed) + 1) if rng.random() < 0.7 else rng.randrange(40)
        piece = rng.choice(
            [rng.randbytes(1), rng.randbytes(1), b"\0", b"\1", b"\xff", b"\xff\x7f", b"\xff" * 4]
        )
        skipped = len(piece) if rng.random() < 0.9 else rng.choice([0, 16, len(changed)])
        changed[at : at + skipped] = piece
    return _mend_checksums(changed) if suffix == ".png" else bytes(changed)


def _mutate_json(data: bytes, rng: random.Random) -> bytes:
    root = json.loads(data)
    places: list[tuple[Any, Any]] = []
    waiting = [root]
    while waiting:
        holder = waiting.pop()
        for key in holder if isinstance(holder, dict) else range(min(len(holder), 3)):
            places.append((holder, key))
            waiting += [holder[key]] * isinstance(holder[key], dict | list)
    for holder, key in rng.sample(places, rng.randint(1, 2)):
        holder[key] = rng.choice(_VALUES)
    return json.dumps(root).encode()


def _mend_checksums(data: bytearray) -> bytes:
    at = 8
    while (end := at + 8 + int.from_bytes(data[at : at + 4], "big")) + 4 <= len(data):
        data[end : end + 4] = zlib.crc32(data[at + 4 : end]).to_bytes(4, "big")
        at = end + 4
    return bytes(data)


def load_sound(console: Console, file: Path) -> None:
    sound = bios.Sound(console)
    sound.play_music(sound.load_music(file, lossy=True))
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "The music falls silent")
        for _ in range(4):
            console.step(5)
            assert len(console.audio)
    if file.suffix != ".mid":
        sound.play(sound.load_sample(file), loop=True)
        console.step()
        assert len(console.audio)


def load(video: bios.Video, file: Path, lossy: bool) -> None:
    if file.suffix in SOUNDS:
        load_sound(video.console, file)
        return
    if file.suffix in FONTS:
        bios.Text("".join(font_samples.DRAWINGS), font=bios.Font.load(file), width=40).bounds()
        return
    if file.suffix in TILED_PARTS:
        file = file.with_name("all.tmx")
    if file.suffix not in MAPS:
        video.load(file, lossy=lossy).sprites("sample")
        return
    level = video.load_map(file, lossy=lossy)
    level.view(0, 0, time=12.345)
    for item in level.objects:
        if item.points:
            item.route()
        elif item.gid:
            level.sprite(item)
    level.grid("int", default=0)
    with contextlib.suppress(KeyError):  # The damage may have taken away all that marks a wall.
        level.walls().move(bios.Body(4, 0, 3, 3, vx=9, vy=9), climb=1)
    if level.tile(0, 0):
        level.set_tile(0, 0, None)


def fuzz(
    seed: int, cases: int, more: Path | None = None, keep: Path | None = None
) -> tuple[Counter[str], list[str]]:
    """How often each outcome came up, and an account of each failure."""
    outcomes: Counter[str] = Counter()
    failures = []
    with tempfile.TemporaryDirectory() as name, warnings.catch_warnings():
        warnings.simplefilter("error")
        folder = Path(name)
        write_samples(folder)
        font_samples.write_one_of_each(folder)
        sound_samples.write_one_of_each(folder)
        if more:
            shutil.copytree(more, folder / "more")
        files = sorted(file for file in folder.rglob("*") if file.suffix in SUFFIXES)
        files += [file for file in files if file.suffix in MAPS] * 3
        for case in range(cases):
            rng = random.Random(f"{seed}/{case}")
            file = rng.choice(files)
            original = file.read_bytes()
            file.write_bytes(mutate(original, file.suffix, rng))
            # The LDtk samples have more layers than the GBC and the NES can show.
            profile = SNES if file.suffix.startswith(".ldtk") else rng.choice([GBC, NES, SNES])
            video = bios.Video(Console(profile, expanded=rng.random() < 0.2))
            start, fault = time.process_time(), ""
            try:
                load(video, file, lossy=rng.random() < 0.7)
                outcomes["loaded"] += 1
            except bios.AssetError as error:
                outcomes["refused"] += 1
                seconds = time.process_time() - start
                if seconds > MAX_REFUSAL_SECONDS and "palette" not in error.cause:  # That is no bad file.
                    fault = f"refused only after {seconds:.1f} s: {error}"
            except Exception:
                fault = traceback.format_exc()
            if fault:
                failures.append(f"seed {seed}, case {case}, {file.name}: {fault}")
                if keep:
                    shutil.copytree(file.parent, keep / f"{seed}-{case}", dirs_exist_ok=True)
            del video
            file.write_bytes(original)
        # A console that was playing a recording keeps it open, and Windows cannot delete an open file.
        gc.collect()
    return outcomes, failures


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("more", nargs="?", type=Path, help="a folder of further samples; it is not changed")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--cases", type=int, default=2000)
    parser.add_argument("--keep", type=Path, help="copy the files of each failing case into this folder")
    arguments = parser.parse_args()
    outcomes, failures = fuzz(arguments.seed, arguments.cases, arguments.more, arguments.keep)
    print(
        *failures,
        f"{outcomes['loaded']} loaded, {outcomes['refused']} refused, {len(failures)} failed",
        sep="\n",
    )
    return bool(failures)


if __name__ == "__main__":
    sys.exit(main())
