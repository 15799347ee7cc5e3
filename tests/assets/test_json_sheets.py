import json

import numpy as np
import pytest
from PIL import Image

import bios
from bios.assets.report import examine
from tests.support.assets import as_shown, distinct_colors, new_video, show, speckled
from tools.asset_samples import write_png
from vconsole import GBC, SNES

COLORS = distinct_colors(SNES, 6)
HERO = np.pad(speckled(COLORS, 9, 5), ((1, 2), (3, 4), (0, 0)))
COIN = speckled(COLORS[:3], 6, 7, seed=1)


def box(x, y, w, h):
    return {"x": x, "y": y, "w": w, "h": h}


def packed():
    """The hero is trimmed, and turned a quarter clockwise."""
    trim = {"trimmed": True, "spriteSourceSize": box(3, 1, 5, 9), "sourceSize": {"w": 12, "h": 12}}
    hero = {"frame": box(1, 2, 5, 9), "rotated": True, "pivot": {"x": 0.5, "y": 1}} | trim
    return {"hero.png": hero, "coin.png": {"frame": box(11, 0, 7, 6)}}


def as_array(frames):
    return [{"filename": name} | frame for name, frame in frames.items()]


@pytest.fixture
def write(tmp_path):
    page = np.zeros((8, 20, 4), np.uint8)
    page[2:7, 1:10] = Image.fromarray(HERO[1:10, 3:8]).transpose(Image.Transpose.ROTATE_270)
    page[:6, 11:18] = COIN
    write_png(tmp_path / "sheet.png", page)

    def write(content=None, **root):
        (tmp_path / "sheet.json").write_text(content or json.dumps(root))
        return tmp_path / "sheet.json"

    return write


def strip(numbers):
    return {f"a {n}.aseprite": {"frame": box(n, 0, 1, 1), "duration": 50 + n} for n in numbers}


@pytest.mark.parametrize(
    "root",
    [
        {"frames": packed(), "meta": {"image": "sheet.png", "size": {"w": 20, "h": 8}}},
        {"frames": as_array(packed()), "meta": {"image": "C:\\Users\\me\\sheet.png"}},
        {"frames": packed(), "meta": {"image": "/home/me/sheet.png"}},
        {"frames": packed()},
        {"textures": [{"image": "sheet.png", "frames": [frame]} for frame in as_array(packed())]},
    ],
    ids=["hash", "array", "full path", "no image", "pages"],
)
def test_trimmed_and_rotated_frames_come_out_as_they_were_drawn(write, root):
    video = new_video(SNES)
    art = video.load(write(**root))
    hero, coin = art.sprite("h", "hero.png", flip_x=True), art.sprite("c", "coin.png", x=12, flip_y=True)
    screen = show(video, [bios.SpriteLayer("s", [hero, coin])])
    assert np.array_equal(screen[:12, :12], as_shown(HERO[:, ::-1]))
    assert np.array_equal(screen[:6, 12:19], as_shown(COIN[::-1]))
    assert not screen[6:, 12:].any()
    assert (hero.size, hero.pivot, coin.size) == ((12, 12), (6, 12), (7, 6))
    with pytest.raises(KeyError, match="'hero.png', 'coin.png'"):
        art.sprite("b", "bat.png")


def test_animations_by_name(write):
    art = new_video(SNES).load(write(frames=packed(), animations={"swap": ["coin.png", "hero.png"]}))
    assert [frame.label for frame in art.animations["swap"]] == ["coin.png", "hero.png"]
    assert [frame.size for frame in art.animation(["hero.png", 1], 0.5)] == [(12, 12), (7, 6)]


def test_aseprite_tags_and_slices(write):
    tags = [
        {"name": "back", "from": 9, "to": 11, "direction": "reverse"},
        {"name": "swing", "from": 0, "to": 2, "direction": "pingpong", "repeat": "2"},
    ]
    keys = [{"frame": 1, "bounds": box(2, 2, 4, 4), "pivot": {"x": 1, "y": 0}}]
    root = {
        "frames": strip(range(12)),
        "meta": {"frameTags": tags, "slices": [{"name": "hand", "keys": keys}]},
    }
    art = new_video(SNES).load(write(json.dumps(root, sort_keys=True)))
    assert [frame.duration for frame in art.animations["back"]] == [0.061, 0.06, 0.059]
    assert [frame.tile for frame in art.animations["swing"]] == [0, 1, 2, 1, 0]
    assert (art.animations["back"].repeat, art.animations["swing"].repeat) == (0, 1)
    assert art.anchors[:3] == ((), (("hand", 3, 2),), (("hand", 3, 2),))


def test_tags_allow_for_empty_frames_that_were_left_out(write):
    path = write(frames=strip([0, 2, 3, 4]), meta={"frameTags": [{"name": "t", "from": 2, "to": 3}]})
    assert bios.read_image(path).tags == (("t", (1, 2), 0),)
    renamed = write(path.read_text().replace(".aseprite", ".png"))
    assert bios.read_image(renamed).tags == (("t", (2, 3), 0),)


def exported(write, names, tags, version="1.3.7-x64"):
    """The frames of each tag, for an export whose tags are given as {name: (from, to)}."""
    frames = [{"filename": f"{name}.aseprite", "frame": box(0, 0, 1, 1)} for name in names]
    tags = [{"name": name, "from": first, "to": last} for name, (first, last) in tags.items()]
    picture = bios.read_image(write(frames=frames, meta={"version": version, "frameTags": tags}))
    return {tag.name: tag.frames for tag in picture.tags}


@pytest.mark.parametrize(
    ("names", "tags", "expected"),
    [
        (["a 2", "a 3", "a 4", "a 5"], {"x": (2, 3)}, {"x": (0, 1)}),
        (["a 1", "a 2", "a 3"], {"x": (0, 1), "y": (2, 3)}, {"x": (0,), "y": (1, 2)}),
        (["a 1", "a 2", "a 3"], {"x": (0, 1), "y": (2, 2)}, {"x": (0, 1), "y": (2,)}),
        (
            ["a #x 0", "a #x 1", "a #y", "a #z 0", "a #z 1"],
            {"x": (1, 2), "y": (2, 2), "z": (7, 8)},
            {"x": (0, 1), "y": (1,), "z": (3, 4)},
        ),
        (["a #y 0", "a #y 1"], {"all": (0, 5), "x": (0, 1), "y": (2, 3), "z": (4, 5)}, {"y": (0, 1)}),
        (["a (top) 0", "a (top) 2", "a (legs) 0", "a (legs) 1"], {"x": (1, 2)}, {"x": (1,)}),
    ],
    ids=["empty start", "one empty", "counted from 1", "split tags", "one tag", "split layers"],
)
def test_tags_follow_the_names_that_aseprite_gives(write, names, tags, expected):
    assert exported(write, names, tags) == expected


def test_tags_that_an_older_aseprite_renumbered(write):
    names = ["a 0", "a 3", "a 4", "a 5"]
    tags = {"x": (0, 0), "empty": (1, 0), "y": (1, 3)}
    assert exported(write, names, tags, "1.2.25-x64") == {"x": (0,), "y": (1, 2, 3)}
    assert exported(write, names, {"y": (1, 3)}, "1.2.40-x64") == {"y": (1,)}


def test_tags_of_several_files_are_not_all_given_to_the_first(write):
    names = ["bat 0", "bat 1", "rat 0", "rat 1"]
    assert exported(write, names, {}) == {}
    with pytest.raises(bios.AssetError, match="which of its Aseprite files"):
        exported(write, names, {"fly": (0, 1), "run": (0, 1)})


def test_inner_padding_does_not_move_the_art(write):
    trim = {"spriteSourceSize": box(2, 1, 5, 4), "sourceSize": {"w": 7, "h": 5}}
    (frame,) = bios.read_image(write(frames=[{"frame": box(11, 0, 7, 6)} | trim])).frames
    assert np.array_equal(frame, np.pad(COIN[1:5, 1:6], ((1, 0), (2, 0), (0, 0))))


def test_an_indexed_page_keeps_its_indices(write, tmp_path):
    page = Image.new("P", (20, 8), 2)
    page.putpalette([0, 0, 0, 255, 0, 0, 0, 255, 0])
    page.save(tmp_path / "sheet.png", transparency=1)
    art = new_video(GBC).load(write(frames=packed()))
    assert np.bincount(art.atlas.indices.ravel())[[0, 2]].tolist() == [0, 5 * 9 + 7 * 6]


def test_the_art_command_tells_a_sheet_from_a_map(write):
    report = examine(write(frames=packed()), SNES)
    assert "2 frames of 12x12" in report.lines[0] and not report.problems


@pytest.mark.parametrize(
    ("root", "message"),
    [
        ({"frames": []}, "has no frames"),
        ({"layers": []}, "load_map"),
        ({"frames": {"a": {"frame": box(16, 0, 8, 8)}}}, "frame 'a' lies outside sheet.png"),
        ({"frames": {"a": {"frame": box(0, 0, 9, 4), "rotated": True}}}, "lies outside"),
        ({"frames": {"a": {"frame": box(0, 0, 4, 4), "trimmed": True}}}, "spriteSourceSize"),
        ({"frames": {"a": {"frame": box(0, 0, 4.5, 4)}}}, "whole number"),
        ({"frames": {"a": {"frame": box(0, 0, 4, 4), "sourceSize": {"w": 10**6, "h": 10**6}}}}, "limit"),
        ({"frames": [{"frame": box(0, 0, 1, 1)}] * 4097}, "limit is 4,096"),
        ({"frames": packed(), "meta": {"image": "lost.png"}}, "no such file.*sheet.json refers"),
        ({"frames": packed(), "meta": {"image": "sheet.json"}}, "not a picture"),
        ({"frames": packed(), "meta": {"size": {"w": 40, "h": 16}}}, "picture of 40x16"),
        ({"frames": packed(), "meta": {"frameTags": [{"from": 1, "to": 2}]}}, "last frame is 1"),
        ({"frames": packed(), "meta": {"frameTags": [{"from": 0, "to": 1, "direction": "up"}]}}, "pingpong"),
        ({"frames": packed(), "animations": {"run": ["bat.png"]}}, "no frame 'bat.png'"),
    ],
)
def test_bad_sheets(write, root, message):
    with pytest.raises(bios.AssetError, match=message):
        new_video(SNES).load(write(**root))


def test_frames_of_one_name_are_not_dropped_in_silence(write):
    with pytest.raises(bios.AssetError, match="'a 0.aseprite' twice"):
        bios.read_image(write(json.dumps({"frames": strip([0, 1])}).replace("a 1", "a 0")))


def test_a_sheet_takes_no_frame_size(write):
    with pytest.raises(bios.AssetError, match="lists its own frames"):
        new_video(SNES).load(write(frames=packed()), (8, 8))
