"""Feeds a recorded frame of a NES, SNES or Genesis program to a console, through the machine's own ports.

A scene is a folder with `scene.json` and `expected.png`, under `shared/console-scenes/MACHINE` beside the
checkout. It holds the video state at the top of a frame, and the port writes made while that frame was drawn.
"""

import json
import struct
from functools import partial
from pathlib import Path

import numpy as np
from PIL import Image

from tools.folders import ROOT
from vconsole import GENESIS, NES, SNES, Console

SCENES = ROOT.parent / "shared" / "console-scenes"
VDP_DATA = 0xC00000
VDP_CONTROL = 0xC00004
MIRRORING = {"four": 0, "horizontal": 1, "vertical": 2, "first": 3, "second": 4}


def scene_folders() -> list[Path]:
    """Every scene's folder. The list is empty where the outside data is absent."""
    return sorted(path.parent for path in SCENES.glob("*/*/scene.json"))


def load_scene(folder: Path) -> Console:
    """A console that has just finished the scene's frame."""
    return play_scene(folder.parent.name, json.loads((folder / "scene.json").read_bytes()))


def expected_screen(folder: Path) -> np.ndarray:
    """What `console.screen` should be. A Genesis picture of 256 pixels lies between black bars."""
    picture = np.array(Image.open(folder / "expected.png").convert("RGB"))
    border = (GENESIS.width - picture.shape[1]) // 2 if folder.parent.name == "genesis" else 0
    return np.pad(picture, ((0, 0), (border, border), (0, 0)))


def play_scene(machine: str, scene: dict) -> Console:
    """The same as `load_scene`, for a scene that is already read. `machine` is a profile's name."""
    profile, feed = {
        "nes": (NES, _feed_nes),
        "snes": (SNES, _feed_snes),
        "genesis": (GENESIS, _feed_genesis),
    }[machine]
    console = Console(profile)
    console.debug.report_drops = False
    feed(console, scene)
    console.step()
    return console


def _feed_nes(console: Console, scene: dict) -> None:
    poke = partial(console.poke, timed=False)
    console.reg.set("MIRRORING", MIRRORING[scene["mirroring"]], timed=False)
    for address, memory in (0x0000, "chr"), (0x2000, "nametables"), (0x3F00, "palette"):
        poke(0x2006, address >> 8)
        poke(0x2006, 0)
        for value in bytes.fromhex(scene[memory]):
            poke(0x2007, value)
    for value in bytes.fromhex(scene["oam"]):
        poke(0x2004, value)
    for port in "2006", "2000", "2005", "2001":
        for value in scene["registers"][port]:
            poke(int(port, 16), value)
    for line, port, value, dot in scene["writes"]:
        console.run_to((line - 1) % 262, min(dot, 339))
        if port < 0x2000:  # This stands for a bank switch, which changes pattern bytes without the PPU.
            console.vram.write(port, [value], timed=False)
        elif port == 0x2002:
            console.peek(port, timed=False)
        else:
            poke(port, value)


def _feed_snes(console: Console, scene: dict) -> None:
    poke = partial(console.poke, timed=False)
    poke(0x2100, 0x80)
    poke(0x2115, 0x80)
    for offset, value in enumerate(bytes.fromhex(scene["vram"])):
        poke(0x2118 + offset % 2, value)
    for port, memory in (0x2122, "cgram"), (0x2104, "oam"):
        for value in bytes.fromhex(scene[memory]):
            poke(port, value)
    for port, values in sorted(scene["registers"].items(), reverse=True):
        for value in values:
            poke(int(port, 16), value)
    for line, port, value in scene["writes"]:
        console.run_to(line)
        poke(port, value)


def _feed_genesis(console: Console, scene: dict) -> None:
    poke16 = partial(console.poke16, timed=False)
    poke16(VDP_CONTROL, 0x8104)
    poke16(VDP_CONTROL, 0x8F02)
    for first, second, memory in (0x4000, 0, "vram"), (0xC000, 0, "cram"), (0x4000, 0x10, "vsram"):
        poke16(VDP_CONTROL, first)
        poke16(VDP_CONTROL, second)
        for (word,) in struct.iter_unpack(">H", bytes.fromhex(scene[memory])):
            poke16(VDP_DATA, word)
    for number, value in enumerate(scene["registers"]):
        poke16(VDP_CONTROL, 0x8000 + number * 256 + value)
    for line, port, word in scene["writes"]:
        console.run_to(line)
        poke16(port, word)
