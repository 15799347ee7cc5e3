"""What the state, memory, sound and events panels show, and the exports and the editor."""

from types import SimpleNamespace

import numpy as np
import pytest
from PIL import Image

from tools.harness.command import write_cartridge
from tools.harness.debugger import User
from vconsole.cartridge.files import data_folder
from vconsole.debugger.editor import editor_command, open_in_editor
from vconsole.debugger.panels.sound import note_name
from vconsole.debugger.ui import theme
from vconsole.debugger.variables import path_text, read_tree
from vconsole.hardware.record.code_line import CodeLine

STATE = """
import bios

CALLS = []
lives = 3

class Touchy(list):
    __slots__ = ("stored", "unset")
    hidden = property(lambda self: CALLS.append("property"))
    __class__ = property(lambda self: CALLS.append("class") or Touchy)
    def __repr__(self): CALLS.append("repr"); return ""
    def __iter__(self): CALLS.append("iter"); return iter(())
    def __len__(self): CALLS.append("len"); return 0
    def __eq__(self, other): CALLS.append("eq"); return False
    def __getattr__(self, name): CALLS.append("getattr")

class Cave(bios.Scene):
    def prepare(self):
        self.depth = 0
        self.body = bios.Body(140, 30, 8, 8)
        self.add(bios.Sprite("unseen"))
        self.camera.x = 100

    def update(self):
        self.depth += 1
        self.console.debug.watch(depth=self.depth, mood="calm")
        self.console.debug.box((120, 60, 10, 10), "trap")

def chapter(console, name):
    yield from bios.SceneStack(console).run(Cave())

def main(console):
    console.system["calls"] = CALLS
    touchy = Touchy([7])
    touchy.stored = touchy
    huge = 10**5000
    numbers = (n for n in range(9))
    yield from chapter(console, "one")
"""
SOUND = """
def main(console):
    console.reg.update({"NR12": 0xF0, "NR11": 0x80, "NR13": 0xD6, "NR14": 0x86, "NR42": 0x80, "NR44": 0x80})
    while True:
        yield
"""
EVENTS = """
import numpy as np
import bios

def main(console):
    video = bios.Video(console)
    atlas = video.upload_atlas(np.tri(8, dtype=int), [0])
    palette = video.upload_palette(["#000000", "#ff0000"])
    hero = bios.Sprite("hero", 300, 40, atlas=atlas, palette=palette)
    ground = bios.TileLayer("ground", [[0]], atlas, palette, z=-1)
    console.hdma("BG0_X", [4, 4, 9], 50)
    console.hdma((0, 1), ["#ff0000", "#ff0000", "#0000ff"], 100)
    while True:
        hero.x += 1
        video.submit(bios.Frame([ground, bios.SpriteLayer("actors", [hero], scroll=(200, 0))]))
        yield
"""


def color_of(user, text):
    """The brightest colour in the first text that is exactly so."""
    picture = user.picture()
    rect = next(rect for rect, shown in user.canvas.texts if shown == text)
    pixels = picture[rect.top : rect.bottom, rect.left : rect.right].reshape(-1, 3)
    return tuple(pixels[pixels.sum(axis=1).argmax()].tolist())


@pytest.fixture
def cave(tmp_path):
    return User(write_cartridge(tmp_path, STATE), 5, "state")


def test_the_tree_has_each_generator_and_scene_and_marks_what_changed(cave):
    cave.look()
    cave.play(1)
    text = cave.look()
    assert "chapter()" in text and "name\n'one'" in text and "scene Cave" in text and "depth\n5" in text
    assert color_of(cave, "depth") == theme.ORANGE and color_of(cave, "name") == theme.QUIET
    cave.key("F5", "F5")
    assert "since step 3" in cave.look() and "depth\n3" in cave.look()
    cave.click("globals")
    assert "lives\n3" in cave.look()


def test_an_object_with_two_names_is_marked_under_both():
    body = SimpleNamespace(speed=1)
    roots = {"scene": SimpleNamespace(hero=body, party=[body], guard=SimpleNamespace(target=body))}
    before = read_tree(roots)
    body.speed = 2
    changed = {path_text(path) for path in read_tree(roots).changes_since(before)}
    assert changed == {"scene", "hero", "hero.speed", "party", "party[0]", "guard.target"}


def test_a_rewound_frames_variables_come_from_the_latest_checkpoint(tmp_path):
    source = """
        def main(console):
            count = 0
            played = 0
            while True:
                count = console.debug.checkpoint(count) + 1
                played += 1
                yield
    """
    user = User(write_cartridge(tmp_path, source), 1000, "state")
    for step, played in (130, 10), (990, 30), (70, 10):
        user.session.seek(step)
        assert f"count\n{step}\nplayed\n{played}\n" in user.look()


def test_looking_runs_none_of_the_games_code(cave):
    for label in "touchy", "stored", "stored", "numbers":
        cave.click(label)
    assert cave.look().count("[0]\n7") == 3 and "hidden" not in cave.look()
    assert cave.session.console.system["calls"] == []


def test_bodies_and_boxes_are_drawn_where_the_scroll_puts_them(cave):
    picture = cave.picture()
    for color, (x, y) in (theme.GREEN, (40, 33)), (theme.PINK, (20, 63)):
        left, top = cave.place_of_pixel(x, y)
        assert tuple(picture[top, left - 1]) == color
    cave.click_pixel(25, 65)
    assert "trap  120,60 10x10\nmain.py:" in cave.look() and "body  140" not in cave.look()


def test_a_plot_rewinds_to_the_step_that_is_clicked(cave):
    plot = cave.control("plot of depth")
    cave.click_at(plot.center)
    assert cave.session.position == 3 and cave.session.record.annotations.watched["depth"].value == 2


@pytest.mark.parametrize("memory", ["vram", "work RAM", "save"])
def test_the_hex_editor_writes_when_the_game_goes_on(memory, tmp_path):
    user = User(write_cartridge(tmp_path, SOUND), 1, "memory")
    console = user.session.console
    target = {"vram": console.vram, "work RAM": console.work_ram, "save": console.sram}[memory]
    user.press(f"show {memory}")
    user.fill_in("address", "0xff")
    user.fill_in("bytes", "48 0x69 f")
    assert "value\n72, 0x48" in user.look() and target[0xFF] == 0
    user.key("F6")
    assert bytes(target[0xFF:0x102]) == b"Hi\x0f"
    for name, text, complaint in (
        ("bytes", "hello", "not hexadecimal"),
        ("address", "0x999999", "has the offsets"),
    ):
        user.fill_in(name, text)
        assert complaint in user.look()


def test_channels_are_described_muted_and_played_alone(tmp_path):
    user = User(write_cartridge(tmp_path, SOUND), 2, "sound")
    session = user.session
    assert "A4 -1\n439.8 Hz\nvolume 15/15, duty 50%" in user.look() and note_name(261.63) == "C4 +0"
    whole = session.console.audio
    user.press("solo noise")
    noise = session.sound()
    user.press("solo noise")
    user.press("mute noise")
    assert noise.any() and session.sound().any() and np.abs(whole - noise - session.sound()).max() <= 1
    assert session.console.audio is whole
    user.bench.go("registers", register="NR13")
    assert "NR13\n$FF13\n0xd6" in user.look()
    user.overlay.close()
    assert session.sound() is whole


@pytest.mark.parametrize("was_open", [True, False])
def test_events_have_hdma_oam_values_and_lines_even_from_before_the_overlay_opened(was_open, tmp_path):
    user = User(write_cartridge(tmp_path, EVENTS), 2 if was_open else 3, "events")
    user.play(was_open)
    user.key("P")
    text = user.look()
    assert "HDMA BG0_X = 4" in text and text.count("HDMA BG0_X") == 2 and "OAM 0: x=303" in text
    user.click("HDMA BG0_X = 9")
    assert "port\nSCX $FF43\nshows\nfrom line 52" in user.look() and 'console.hdma("BG0_X"' in user.look()
    assert text.count("HDMA palette 0x0002") == 2 and "palette" not in text.split("Bytes:")[1].split(".")[0]
    user.click("HDMA palette 0x0002: 0x7c00")
    assert "shows\nfrom line 102" in user.look() and "console.hdma((0, 1)" in user.look()
    user.click("DMA oam")
    assert "video.submit(" in user.look()
    user.key("3")
    assert "103,40 on screen = 303,40 - scroll 200,0" in user.look() and "hero = bios.Sprite(" in user.look()


@pytest.mark.parametrize(
    ("panel", "name", "size"),
    [("vram", "tiles", (128, 256)), ("maps", "map-BG0", (256, 256)), ("atlas", "sheet-1", (8, 8))],
)
def test_an_export_is_the_whole_picture(panel, name, size, tmp_path):
    user = User(write_cartridge(tmp_path, EVENTS), 1, panel)
    user.click("Export")
    (path,) = data_folder("captures").glob(f"*-{name}.png")
    with Image.open(path) as image:
        colors = {color for _, color in image.getcolors()}
        assert image.size == size and (255, 0, 0, 255) in colors
        assert panel != "atlas" or image.getpixel((7, 0)) == (0, 0, 0, 0)


@pytest.mark.parametrize(
    ("environment", "command"),
    [
        ({}, ["code", "--goto", "/a b/{line}.py:7"]),
        ({"EDITOR": "vim", "VISUAL": "/opt/subl -w"}, ["/opt/subl", "-w", "/a b/{line}.py:7"]),
        ({"EDITOR": "vim", "VISUAL": " "}, ["vim", "+7", "/a b/{line}.py"]),
        ({"VCONSOLE_EDITOR": "'my ed' {file} -l{line}"}, ["my ed", "/a b/{line}.py", "-l7"]),
    ],
)
def test_the_editors_command(environment, command):
    assert editor_command(CodeLine("/a b/{line}.py", 7), environment) == command


@pytest.mark.parametrize("setting", ["no-such-editor", "'unclosed"])
def test_a_missing_editor_is_explained(setting, monkeypatch):
    monkeypatch.setenv("VCONSOLE_EDITOR", setting)
    assert "Set VCONSOLE_EDITOR" in open_in_editor(CodeLine("game.py", 1))
