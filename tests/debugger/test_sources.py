"""Each part of a picture leads to the line that made it, and what a game tells the debugger is kept."""

import numpy as np
import pytest

import bios
from tools.harness.command import write_cartridge
from vconsole import Console, load
from vconsole.debugger import explain
from vconsole.hardware import PROFILES

PARTS = """
import numpy as np
import bios

def make_hero(atlas, palette):
    return bios.Sprite("hero", 40, 40, atlas=atlas, palette=palette)  # hero

def main(console):
    video = bios.Video(console)
    atlas = video.upload_atlas(np.ones((8, 8), int))
    palette = video.upload_palette(["#000000", "#ffffff"])
    ground = bios.TileLayer("ground", [[0]], atlas, palette, z=-1)  # ground
    sparks = bios.SpriteBatch("sparks", 2, atlas=atlas, palette=palette)  # sparks
    sparks.x, sparks.y = [60, 80], 60
    while True:
        left = bios.Text("L", 0, 100, background="#000080")  # left
        right = bios.Text("R", 80, 100, background="#000080")  # right
        actors = bios.SpriteLayer("actors", [make_hero(atlas, palette), sparks])
        video.submit(bios.Frame([ground, actors, left, right]))
        yield
"""


@pytest.mark.parametrize("profile", PROFILES)
def test_each_part_gives_the_line_that_made_it(profile, tmp_path):
    console = load(write_cartridge(tmp_path, PARTS), profile=profile)
    console.step(2)
    lines = (tmp_path / "main.py").read_text().splitlines()
    points = {"hero": (42, 42), "ground": (5, 5), "sparks": (82, 62), "left": (3, 103), "right": (83, 103)}
    for name, point in points.items():
        file, line = explain(console, *point).top.source
        assert file == str(tmp_path / "main.py") and lines[line - 1].endswith(f"# {name}")
    assert explain(console, 83, 103).top.name == "text 'R'"
    assert explain(console, 5, 5).contributions[-1].source is None


def test_a_line_that_an_edit_moves_is_found_again(tmp_path):
    found = []
    for source in PARTS, PARTS.replace("    ground =", "\n    ground ="):
        console = load(write_cartridge(tmp_path, source))
        console.step()
        found.append(explain(console, 5, 5).top.source.line)
    assert found[1] == found[0] + 1


def test_watched_values_are_frozen_and_last_while_boxes_do_not():
    console = Console()
    bag = [1]
    console.debug.watch(hp=np.int64(3), bag=bag)
    console.debug.box(bios.Body(1, 2, 3, 4), "hero")
    console.debug.box((5, 6, 7, 8))
    console.wait_vblank()
    console.step()
    first = console.record.annotations
    bag.append(2)
    console.debug.watch(hp=2)
    console.step()
    assert {name: one.value for name, one in first.watched.items()} == {"hp": 3, "bag": "[1]"}
    assert [box[:5] for box in first.boxes] == [(1, 2, 3, 4, "hero"), (5, 6, 7, 8, "")]
    second = console.record.annotations
    assert second.watched["hp"].value == 2 and second.watched["bag"].value == "[1]" and not second.boxes


def test_slips_are_explained():
    with pytest.raises(TypeError, match=r"write watch\(name=value\)"):
        Console().debug.watch(3)
    with pytest.raises(TypeError, match="box takes a Body"):
        Console().debug.box((1, 2))
