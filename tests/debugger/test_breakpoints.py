"""Each kind of breakpoint stops at its line, and neither they nor the panels change a run."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tools.harness.command import write_cartridge
from tools.harness.debugger import User
from vconsole import load
from vconsole.debugger import PANELS
from vconsole.debugger.breakpoint_text import parse_breakpoint
from vconsole.debugger.breakpoints import VariableBreak
from vconsole.hardware import PROFILES
from vconsole.testing import random_play

# Each marked line runs in the step whose number follows its mark.
EVERYTHING = """
import numpy as np
import bios

class Hero:
    def __init__(self):
        self.hp = 5

    def hurt(self, damage):
        self.hp -= damage  # variable 9

def main(console):
    video = bios.Video(console)
    atlas = video.upload_atlas(np.ones((8, 8), int))
    palette = video.upload_palette(["#000000", "#ffffff"])
    hero = Hero()
    crowd = [bios.Sprite(f"s{n}", n, 0, atlas=atlas, palette=palette) for n in range(30)]  # drop 12
    video.submit(bios.Frame([bios.SpriteLayer("few", crowd[:1])]))
    while True:
        step = console.steps + 1
        if step == 3:
            console.reg.BRIGHTNESS = 100  # register 3
        if step == 4:
            console.reg.BRIGHTNESS = 90  # value 4
        if step == 5:
            console.vram.write(0x20, bytes(range(1, 33)))  # vram 5
        if step == 6:
            console.oam.write(2, x=7)  # oam 6
        if step == 7:
            console.palette_ram[1, 2] = "#ff0000"  # colour 7
        if step == 8:
            console.wait_vblank()  # lag 8
        if step == 9:
            hero.hurt(2)
        if step == 10:
            console.sram[0x10] = 1  # save 10
        if step == 11:
            console.hdma("BG0_Y", [1, 2, 3], 20)  # hdma 11
        if step == 12:
            video.submit(bios.Frame([bios.SpriteLayer("many", crowd)]))
        console.debug.watch(hp=hero.hp)  # watch 9
        console.reg.BACKDROP = (console.cycle + console.pad.held + console.rng.randrange(9)) % 64
        yield
"""
BREAKS = {
    "register": "brightness",
    "value": "BRIGHTNESS = 90",
    "vram": "vram 0x25",
    "oam": "oam 2",
    "colour": "palette 1:2",
    "lag": "lag",
    "save": "0x20010",
    "hdma": "BG0_Y = 2",
    "drop": "drop",
    "watch": "hp",
}
HP = VariableBreak(("main()", "hero", "hp"))
# For each machine: a port, an address in work RAM, a write that starts the display, and those of each step.
PORTS = {
    "gbc": ("SCX", "$C005", "poke(0xFF40, 0x93)", "poke(0xFF43, n)", "poke(0xFE00, n)", "poke(0xC005, n)"),
    "nes": ("PPUSCROLL", "$0005", "poke(0x2001, 0x1E)", "poke(0x2005, n)", "poke(0x2004, n)", "poke(5, n)"),
    "snes": (
        "BG1HOFS",
        "$7E0005",
        "poke(0x2100, 15)",
        "poke(0x210D, n)",
        "poke(0x2104, n)",
        "poke(0x7E0005, n)",
    ),
    "genesis": (
        "BGCOL",
        "$FF0005",
        "poke16(0xC00004, 0x8144)",
        "poke16(0xC00004, 0x8700 + n)",
        "poke16(0xC00004, 0x8F02)",
        "poke(0xFF0005, n)",
    ),
}


def port_program(profile):
    _, _, switch_on, *writes = PORTS[profile]
    loop = "".join(f"        console.{write}\n" for write in writes)
    return f"def main(console):\n    console.{switch_on}\n    for n in range(64):\n{loop}        yield\n"


def play_until_paused(user):
    user.session.play_on()
    while user.session.playing:
        user.play(1)
        assert user.session.position < 20


@pytest.mark.parametrize("mark", [*BREAKS, "variable"])
def test_each_kind_stops_at_its_line(mark, tmp_path):
    user = User(write_cartridge(tmp_path, EVERYTHING), 2, "breaks")
    if mark == "variable":
        user.key("V")
        user.click("hero")
        user.look()
        user.click_at(next(rect for rect, text in user.canvas.texts if text == "hp").center)
        user.click("Break on change")
    else:
        user.fill_in("breakpoint", BREAKS[mark])
    play_until_paused(user)
    lines = user.session.cartridge.main.read_text().splitlines()
    hit = user.bench.hit
    assert lines[hit.source.line - 1].endswith(f"# {mark} {user.session.position}")
    assert f"Breakpoint: {hit.cause}" in user.look() and f"main.py:{hit.source.line}" in user.look()


def test_a_hit_keeps_the_calls_as_they_were(tmp_path):
    user = User(write_cartridge(tmp_path, EVERYTHING), 2, "breaks")
    user.bench.probe.toggle(HP)
    user.key("F6", mod=1)
    assert user.session.position == 9 and "hero.hp went from 5 to 3" in user.look()
    assert "hurt()\nmain.py:" in user.look() and "damage\n2" in user.look()


@pytest.mark.parametrize("profile", PORTS)
def test_the_machines_own_ports_and_work_ram(profile, tmp_path):
    name, address, *_ = PORTS[profile]
    user = User(write_cartridge(tmp_path, port_program(profile)), 2, "breaks", profile=PROFILES[profile])
    for text, line in (name, 4), (address, 6):
        user.bench.probe.breakpoints.clear()
        user.fill_in("breakpoint", text)
        play_until_paused(user)
        assert user.bench.hit.source.line == line
    user.key("6")
    user.click("Ports")
    assert name in user.look()
    user.key("R")
    user.click("work RAM")
    user.fill_in("address", address if profile != "gbc" else "5")
    assert f"work RAM 0x0005: {address}" in user.look() and "value\n3, 0x03" in user.look()


def test_a_closed_overlay_neither_stops_nor_traces(tmp_path):
    user = User(write_cartridge(tmp_path, EVERYTHING), 2, "breaks")
    user.fill_in("breakpoint", "BRIGHTNESS")
    user.key("P")
    user.overlay.close()
    user.play(1)
    assert user.session.playing and not user.bench.probe.step_times
    user.overlay.open()
    user.play(1)
    assert user.session.paused


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("nonsense", "is no register, port, address or watched value"),
        ("oam 40", "0..39"),
        ("lag = 1", "only a register or a port takes a value"),
        ("BG0_X = x", "is not a number"),
        ("$zz", "is not a number"),
    ],
)
def test_a_bad_breakpoint_is_refused(text, complaint):
    user = User("hello", 1, "breaks")
    user.fill_in("breakpoint", text)
    assert complaint in user.look() and not user.bench.probe.breakpoints


@pytest.fixture(scope="module")
def cartridges(tmp_path_factory):
    sources = {"everything": EVERYTHING} | {profile: port_program(profile) for profile in PORTS}
    return {name: write_cartridge(tmp_path_factory.mktemp(name), source) for name, source in sources.items()}


@settings(max_examples=10, deadline=None, derandomize=True)
@given(
    game=st.sampled_from(["everything", "ports", "raster", "patrol"]),
    profile=st.sampled_from(list(PROFILES)),
    seed=st.integers(0, 99),
    panels=st.permutations(PANELS),
    breaks=st.sets(st.sampled_from([*BREAKS.values(), "oam 0", "BG0_X", "DISPLAY"]), min_size=4),
    keys=st.lists(
        st.sampled_from(["DOWN", "RIGHT", "PAGEDOWN", "F5"]), min_size=len(PANELS), max_size=len(PANELS)
    ),
)
def test_panels_and_breakpoints_change_neither_pictures_nor_cycles(
    cartridges, game, profile, seed, panels, breaks, keys
):
    cartridge = cartridges.get(profile if game == "ports" else game, game)
    user = User(cartridge, profile=PROFILES[profile], seed=seed)
    alone = load(cartridge, profile=profile, seed=seed)
    user.bench.probe.breakpoints += [parse_breakpoint(text, alone.record) for text in sorted(breaks - {"hp"})]
    user.bench.probe.breakpoints.append(HP)
    console = user.session.console
    for pads, panel, key in zip(random_play(len(PANELS), seed=seed), panels, keys, strict=True):
        user.session.advance(pads)
        alone.step(buttons=pads)
        user.bench.go(panel)
        user.click_pixel(seed, 4)
        user.key(key, mod=1)
        user.look()
        user.key("END")
        assert user.session.console is console
        assert (console.cycle, console.counters) == (alone.cycle, alone.counters)
        assert console.record.raw_events == alone.record.raw_events
        assert (console.screen == alone.screen).all() and (console.audio == alone.audio).all()
