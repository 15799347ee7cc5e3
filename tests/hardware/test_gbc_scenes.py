"""Frames recorded from real Game Boy Color programs, fed through the real addresses."""

import json

import numpy as np
from PIL import Image

from tests.support.explained import assert_explained
from vconsole import GBC, Console


def replay(folder, explained=False):
    scene = json.loads((folder / "scene.json").read_text())
    console = Console(GBC)

    def poke(address, value):
        console.poke(address, value, timed=False)

    for offset, value in enumerate(bytes.fromhex(scene["vram"])):
        if offset % 0x2000 == 0:
            poke(0xFF4F, offset // 0x2000)
        if value:
            poke(0x8000 + offset % 0x2000, value)
    for offset, value in enumerate(bytes.fromhex(scene["oam"])):
        poke(0xFE00 + offset, value)
    for port, name in ((0xFF68, "bg_palettes"), (0xFF6A, "obj_palettes")):
        poke(port, 0x80)
        for value in bytes.fromhex(scene[name]):
            poke(port + 1, value)
    for address, value in scene["registers"].items():
        poke(int(address, 16), value)
    for line, dot, address, value in scene["writes"]:
        console.run_to(line, dot)
        poke(address, value)
    console.step()
    expected = np.array(Image.open(folder / "expected.png").convert("RGB"))
    if explained:
        assert_explained(console.record, expected, folder.name)
    return (console.screen != expected).any(axis=2)


def test_every_scene_is_exact(shared, backend):
    folders = (shared / "gbc-scenes/scenes").iterdir()
    wrong = {folder.name: int(replay(folder, explained=backend == "native").sum()) for folder in folders}
    assert len(wrong) >= 21
    assert {name: count for name, count in wrong.items() if count} == {}


def test_a_write_within_a_line_shows_on_the_next(shared, backend):
    wrong = replay(shared / "gbc-scenes/midline/big2small-title")
    assert wrong.sum() == 184
    assert np.flatnonzero(wrong.any(axis=1)).tolist() == [54, 90]
