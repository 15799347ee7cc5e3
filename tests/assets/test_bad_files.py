import base64
import io
import pickle
import struct
import tracemalloc
import zlib

import numpy as np
import pytest
import zstandard
from PIL import Image

import bios
from tests.support.assets import new_video
from tools import asset_samples as samples
from tools import fuzz
from tools.asset_samples import tile_layer, tileset, write_map


@pytest.fixture
def folder(tmp_path):
    fuzz.write_samples(tmp_path)
    return tmp_path


def load(file):
    video = new_video(expanded=True)
    return video.load_map(file) if file.suffix in fuzz.MAPS else video.load(file)


def refusal(file):
    """The error, which must come without taking much memory."""
    video = new_video()
    loader = video.load_map if file.suffix in fuzz.MAPS else video.load
    with pytest.raises(bios.AssetError):
        loader(file)  # Imports are not to be counted.
    tracemalloc.start()
    try:
        with pytest.raises(bios.AssetError) as caught:
            loader(file)
        assert tracemalloc.get_traced_memory()[1] < 8 * 2**20
    finally:
        tracemalloc.stop()
    assert caught.value.remedy
    assert str(pickle.loads(pickle.dumps(caught.value))) == str(caught.value)
    return str(caught.value)


def test_a_short_fuzzing_run():
    outcomes, failures = fuzz.fuzz(seed=0, cases=250)
    assert not failures
    assert min(outcomes["loaded"], outcomes["refused"]) > 30


@pytest.mark.parametrize(
    "name", ["tiles.png", "moving.gif", "moving.png", "depth8.aseprite", "all.tmx", "all.tmj", "all.ldtk"]
)
def test_a_file_cut_off_anywhere(folder, name):
    file = folder / name
    load(file)
    data, video = file.read_bytes().rstrip(), new_video()
    for length in [*range(0, len(data), max(7, len(data) // 300)), len(data) - 1]:
        file.write_bytes(data[:length])
        with pytest.raises(bios.AssetError, match=rf"{name}: .*(cut off|empty)"):
            video.load_map(file) if file.suffix in fuzz.MAPS else video.load(file)


@pytest.mark.parametrize(
    ("source", "name", "message"),
    [
        ("moving.gif", "a.png", "named as PNG, but its content is GIF. Rename it to a.gif"),
        ("tiles.png", "a.aseprite", "named as Aseprite, but its content is PNG"),
        ("all.tmx", "a.png", "not a PNG, GIF"),
        ("tiles.png", "a.tmx", "it is a picture (PNG), not a Tiled map"),
        ("set.tsx", "a.tmx", "it is a Tiled tileset, not a Tiled map"),
    ],
)
def test_a_mislabelled_file(folder, source, name, message):
    (folder / name).write_bytes((folder / source).read_bytes())
    assert message in refusal(folder / name)


def test_missing_files(folder):
    assert "no such file. Check the name: that folder has 'tiles.png'" in refusal(folder / "Tile.png")
    assert "it is a folder" in refusal(folder)
    (folder / "tiles.png").unlink()
    assert "tiles.png: there is no such file (tileset 'tiles' in set.tsx refers to it)" in refusal(
        folder / "all.tmx"
    )


def huge_gif():
    stream = io.BytesIO()
    Image.new("P", (1, 1)).save(stream, "GIF")
    return stream.getvalue()[:6] + struct.pack("<HH", 60000, 60000) + stream.getvalue()[10:]


ZEROS = bytes(2**24)
BOMB = zlib.compress(ZEROS, 1)
BIG_CEL = struct.pack("<HhhBHh5xHH", 0, 0, 0, 255, 2, 0, 4096, 4096)
PICTURES = {
    "huge.png": (samples.png_bytes(samples.png_header(60000, 60000), (b"IDAT", b"")), "limit is 16,777,216"),
    "bomb.png": (samples.png_bytes(samples.png_header(8, 8), (b"IDAT", BOMB)), "unpacks to more"),
    "short.png": (
        samples.png_bytes(samples.png_header(4096, 4096), (b"IDAT", zlib.compress(b"\0"))),
        "to 1 bytes",
    ),
    "huge.gif": (huge_gif(), "limit is 16,777,216"),
    "long.aseprite": (samples.aseprite_bytes((4096, 4096), [[]] * 100), "in its 100 frames"),
    "bomb.aseprite": (
        samples.aseprite_bytes(
            (8, 8), [[samples.layer_chunk(), samples.chunk(0x2005, BIG_CEL[:-4] + b"\1\0\1\0" + BOMB)]]
        ),
        "unpacks to more",
    ),
    "links.aseprite": (
        samples.aseprite_bytes(
            (8, 8),
            [[samples.layer_chunk(), samples.chunk(0x2005, BIG_CEL + BOMB)]]
            + [[samples.link_chunk(0, 0)]] * 99,
        ),
        "pixels to draw",
    ),
    "deep.aseprite": (
        samples.aseprite_bytes((8, 8), [[samples.layer_chunk(1, level) for level in range(2000)]]),
        "levels of groups",
    ),
}


@pytest.mark.parametrize("name", PICTURES)
def test_pictures_past_the_limits(tmp_path, name):
    (tmp_path / name).write_bytes(PICTURES[name][0])
    assert PICTURES[name][1] in refusal(tmp_path / name)


def packed_layer(compression, data):
    text = base64.b64encode(data).decode()
    return f'<layer><data encoding="base64" compression="{compression}">{text}</data></layer>'


FAR_CHUNKS = "".join(f'<chunk x="{n}" y="{n}" width="1" height="1">1</chunk>' for n in (-(10**6), 10**6))
MAPS = {
    "is isometric": ("", {"orientation": "isometric"}),
    "is hexagonal": ("", {"orientation": "hexagonal"}),
    "limit is 16,777,216": ("<layer/>", {"width": 10**6, "height": 10**6}),
    "2000001x2000001": (f'<layer><data encoding="csv">{FAR_CHUNKS}</data></layer>', {"infinite": 1}),
    "cells of 8x8 pixels": (tile_layer([[1]]) + tile_layer([[1]], offsetx=10**6, offsety=10**6), {}),
    "side of a tile": ("", {"tilewidth": 2**20}),
    "unpacks to more than the 4": (packed_layer("zlib", BOMB), {}),
    "unpacks to more": (packed_layer("zstd", zstandard.compress(ZEROS)), {}),
    "compression 'lzma'": (packed_layer("lzma", b""), {}),
    "levels of groups": ("<group>" * 40 + "</group>" * 40, {}),
    "nested far beyond": ("<group>" * 50000 + "</group>" * 50000, {}),
    "includes itself": ('<objectgroup><object template="self.tx"/></objectgroup>', {}),
    "'ground' at column 0, row 0 uses gid 9, which is in no tileset": (tile_layer([[9]]), {}),
    "2 cells where its 1x1 need 1": ('<layer><data encoding="csv">1,1</data></layer>', {}),
    "blend mode 'overlay'": (tile_layer([[1]], mode="overlay"), {}),
    "opacity = 'half', which is not a number": (tile_layer([[1]], opacity="half"), {}),
    "scales its tiles": (
        tileset("tiles.png", (16, 16), "", 9, tilerendersize="grid") + tile_layer([[9]]),
        {},
    ),
    "refers to it": ('<tileset firstgid="9" source="bad.tmx"/>', {}),
}


@pytest.mark.parametrize("message", MAPS)
def test_maps_that_cannot_be_shown(tmp_path, message):
    body, more = MAPS[message]
    samples.write_png(tmp_path / "tiles.png", np.zeros((16, 32, 3)))
    (tmp_path / "self.tx").write_text('<template><object template="./self.tx"/></template>')
    assert message in refusal(write_map(tmp_path / "bad.tmx", (1, 1), tileset("tiles.png") + body, **more))


def test_entities_and_deep_json(tmp_path):
    entities = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))
    (tmp_path / "a.tmx").write_text(f'<!DOCTYPE map [<!ENTITY e0 "ha">{entities}]><map width="&e9;"/>')
    assert "declares XML entities" in refusal(tmp_path / "a.tmx")
    (tmp_path / "a.tmj").write_text('{"layers":' + "[" * 200000)
    assert "nested far beyond" in refusal(tmp_path / "a.tmj")


def test_the_doctype_of_old_maps_is_harmless(tmp_path):
    text = '<!DOCTYPE map SYSTEM "map.dtd"><map width="2" height="1" tilewidth="8" tileheight="8"/>'
    (tmp_path / "a.tmx").write_text(text)
    assert load(tmp_path / "a.tmx").size == (16, 8)
