"""A game that reads every kind of file and notes all of its input, for the checks of the web export."""

import json
import sys

import numpy as np
from PIL import Image

from tools import asset_samples, font_samples, ldtk_samples, sound_samples
from tools.harness.command import write_cartridge

TITLE = '</title><img src=x onerror="window.injected=1"> $title Ёж & 冒険'

# It reads its files only when asked to, so that the export cannot learn of them by playing it.
_MAIN = """
import sys, zlib
from pathlib import Path

import anyascii, bios
from vconsole import Button

TITLE = {title!r}
ID = "probe"
PROFILE = "snes"
DEVICES = ["pointer", "keyboard"]
LARGE = 14
seen = {{"buttons": [0, 0], "clicks": [], "wheel": 0, "line": "", "order": None, "files": None}}


def read_everything(console):
    video, sound = bios.Video(console), bios.Sound(console)
    found = {{"library": anyascii.anyascii("Ёж")}}
    for path in sorted(Path(__file__).with_name("art").iterdir()):
        found[path.name] = zlib.crc32(b"".join(frame.tobytes() for frame in bios.read_image(path).frames))
    for path in sorted(Path(__file__).with_name("sound").iterdir()):
        sound.play_music(sound.load_music(path, lossy=True))
        if path.suffix != ".mid":
            frames = sound.load_sample(path).frames
            found[path.name] = [len(frames), round(float(abs(frames).mean()))]
    fonts = [bios.Font.load("a.ttf"), bios.Font.load("a.otf", LARGE), bios.Font.load("a.bdf")]
    found["fonts"] = [font.glyph("Ж").tolist() for font in fonts]
    for name in ("zstd.tmx", "all.ldtk"):
        found[name] = list(video.load_map("maps/" + name).layer_names)
    try:
        bios.read_image("cut.png")
    except bios.AssetError as error:
        found["cut.png"] = error.cause
    return found


def main(console):
    console.reg.DISPLAY = 1
    while True:
        for number, pad in enumerate(console.pads):
            seen["buttons"][number] |= int(pad.held)
        if console.pointer.pressed:
            seen["clicks"].append([console.pointer.x, console.pointer.y])
        seen["wheel"] += console.pointer.wheel
        seen["line"] = console.keyboard.edit(seen["line"])
        order, seen["order"] = seen["order"], None
        if order == "read":
            seen["files"] = read_everything(console)
        elif order == "save":
            console.sram[0] += 1
        elif order == "fail":
            raise ValueError("<b>bold</b>")
        elif order == "quit":
            sys.exit()
        console.reg.BACKDROP = 0x5000 + console.frame % 32
        yield
"""


def write_probe(folder):
    write_cartridge(folder, _MAIN.format(title=TITLE))
    for name in ("art", "sound", "maps"):
        (folder / name).mkdir()
    pixels = np.random.default_rng(1).choice([0, 255], (16, 32, 1)).astype(np.uint8).repeat(3, axis=2)
    picture = Image.fromarray(pixels)
    for kind in ("png", "bmp", "jpg"):
        picture.save(folder / f"art/still.{kind}")
    for kind in ("png", "gif"):
        picture.save(folder / f"art/moving.{kind}", save_all=True, append_images=[picture.rotate(180)])
    cel = asset_samples.cel_chunk(0, np.full((8, 8, 4), 255, np.uint8))
    (folder / "art/dot.aseprite").write_bytes(
        asset_samples.aseprite_bytes((8, 8), [[asset_samples.layer_chunk(), cel]])
    )
    sheet = {"frames": {"one": {"frame": {"x": 8, "y": 0, "w": 8, "h": 8}}}, "meta": {"image": "still.png"}}
    (folder / "art/sheet.json").write_text(json.dumps(sheet), "ascii")
    (folder / "cut.png").write_bytes((folder / "art/still.png").read_bytes()[:-20])
    sound_samples.write_one_of_each(folder / "sound")
    drawings = font_samples.DRAWINGS
    for kind in ("ttf", "otf"):
        (folder / f"a.{kind}").write_bytes(font_samples.outline_bytes(drawings, kind))
    bitmaps = font_samples.bdf_text({ord(character): rows for character, rows in drawings.items()})
    (folder / "a.bdf").write_text(bitmaps, "utf-8")
    picture.save(folder / "maps/tiles.png")
    body = asset_samples.tileset("tiles.png") + asset_samples.tile_layer([[1, 2]], encoding="zstd")
    asset_samples.write_map(folder / "maps/zstd.tmx", (2, 1), body)
    ldtk_samples.write_one_of_everything(folder / "maps")
    return folder


def files_as_read(console):
    """Have the game in `console` read its files, and return what it found."""
    console.step()
    seen = sys.modules["main"].seen
    seen["order"] = "read"
    console.step(5)
    return seen["files"]
