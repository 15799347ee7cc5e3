"""Files saved by other people's tools, against pictures that those tools made."""

import re

import numpy as np
import png
import pytest
from PIL import Image

import bios
from tests.support.assets import as_shown, new_video, panorama
from vconsole import GBC, SNES

MAPS = ["outside/orthogonal-outside.tmx"] + [
    f"derived/{name}{suffix}"
    for name in ("outside-zstd", "flips-anim", "infinite-negative")
    for suffix in (".tmx", ".tmj")
]


def decoded_by_pypng(file):
    width, height, rows, info = png.Reader(bytes=file.read_bytes()).read()
    samples = np.array([list(row) for row in rows]).reshape(height, width, info["planes"])
    if info["planes"] == 1 and not info["greyscale"]:
        return np.array([(*color, 255)[:4] for color in info["palette"]])[samples[..., 0]]
    scaled = np.round(samples * 255 / (2 ** info["bitdepth"] - 1))
    alpha = scaled[..., -1] if info["alpha"] else 255 * (samples != info.get("transparent", -1)).any(axis=-1)
    return np.dstack([scaled[..., [0, 0, 0] if info["greyscale"] else [0, 1, 2]], alpha])


def rgba(file):
    with Image.open(file) as image:
        return np.array(image.convert("RGBA"))


def test_every_png_equals_an_independent_decoder(shared):
    files = sorted((shared / "art/png").glob("*.png"))
    assert len(files) == 81
    for file in files:
        (frame,) = bios.read_image(file).frames
        assert frame.dtype == np.uint8
        assert np.array_equal(frame, decoded_by_pypng(file)), file.name


def test_every_aseprite_file_equals_its_exports(shared):
    exports = sorted((shared / "art/aseprite").glob("*.png"))
    assert len(exports) == 14
    for export in exports:
        name, number = re.fullmatch(r"(.*?)(?:_(\d\d))?", export.stem).groups("1")
        ours = bios.read_image(export.with_name(f"{name}.aseprite")).frames[int(number) - 1]
        theirs = rgba(export)
        assert np.array_equal(ours[..., 3], theirs[..., 3]), export.name
        assert np.array_equal(ours[ours[..., 3] > 0], theirs[ours[..., 3] > 0]), export.name


def test_slices_of_a_real_file_become_anchors(shared):
    art = new_video(expanded=True).load(shared / "art/aseprite/slice_advanced.aseprite")
    assert art.sprite("s").anchors == (("Slice 1", 16, 21), ("Slice 2", 6, 5))


@pytest.mark.parametrize("name", MAPS)
def test_every_map_scrolls_as_tiled_draws_it(shared, name):
    file, video = shared / "art/tiled" / name, new_video(expanded=True)
    expected = as_shown(rgba(file.with_suffix(".expected.png")), backdrop=(255, 0, 255))
    assert np.array_equal(panorama(video, video.load_map(file), (255, 0, 255)), expected)


@pytest.mark.parametrize("layers", [None, 1])
def test_the_outside_map_scrolls_on_a_stock_snes(shared, layers):
    file, video = shared / "art/tiled" / MAPS[0], new_video(SNES)
    expected = as_shown(rgba(file.with_suffix(".expected.png")), SNES)
    assert np.array_equal(panorama(video, video.load_map(file, layers=layers)), expected)


def test_the_outside_map_needs_reducing_for_a_gbc(shared):
    file, video = shared / "art/tiled" / MAPS[0], new_video(GBC)
    with pytest.raises(
        bios.AssetError, match=r"tile \d+ of 'outdoor' in layer 'Ground'.* colours .* holds 4"
    ):
        video.load_map(file)
    level = video.load_map(file, lossy=True)
    error = panorama(video, level).astype(int) - rgba(file.with_suffix(".expected.png"))[..., :3]
    assert level.changed_pixels > 0
    assert np.abs(error).mean() < 6


def test_xml_and_json_give_the_same_objects(shared):
    video = new_video(expanded=True)
    xml, json = (video.load_map(shared / f"art/tiled/derived/outside-zstd.{end}") for end in ("tmx", "tmj"))
    assert len(xml.objects) == 29
    assert xml.objects == json.objects
    assert xml.properties == json.properties == {"enemyTint": (0xA3, 0x36, 0x36, 255)}
    assert xml.object("maggots").properties == {"spawncount": 5, "spawntype": "maggot"}
    assert [guard.points[0] for guard in xml.find("guard")] == [(19, 481), (277, 18)]
