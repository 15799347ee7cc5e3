import random
import subprocess
import sys
from collections import Counter
from fractions import Fraction

import numpy as np
import pytest

import bios
from tests.support.machine_states import random_frame
from tools.harness.command import environment
from vconsole import GBC, SNES, Console
from vconsole.debugger import decode, explain
from vconsole.debugger.pixel_trace import trace
from vconsole.hardware import PROFILES, BlendMode, render
from vconsole.hardware.ppu.passes import MapSource
from vconsole.hardware.profiles.map_formats import CELL_TILE
from vconsole.hardware.record.maps import read_map
from vconsole.hardware.record.pages import COLOR

MACHINES = [*PROFILES.values(), SNES.expand()]
MIXES = {
    BlendMode.NORMAL: lambda under, color: color,
    BlendMode.ADD: lambda under, color: under + color,
    BlendMode.SUBTRACT: lambda under, color: under - color,
    BlendMode.MULTIPLY: lambda under, color: Fraction(under * color, 255),
    BlendMode.SCREEN: lambda under, color: under + color - Fraction(under * color, 255),
    BlendMode.HALF: lambda under, color: Fraction(under + color, 2),
    BlendMode.HALF_SUBTRACT: lambda under, color: Fraction(under - color, 2),
}


def nearest(value):
    return min(max(int(value + Fraction(1, 2)), 0), 255)


def by_hand(record, answer):
    """The colour from the answer's own words: its palette slots, fates, alphas and blend modes."""
    color = None
    for part in reversed(answer.contributions):
        if part.fate not in ("shown", "blended"):
            continue
        if part.kind == "backdrop":
            rgba = part.color
        else:
            page = record.latch_on(answer.y).palettes[part.palette]
            rgba = decode.rgba_of(np.frombuffer(page, COLOR)["pixel"][part.slot])
        alpha = nearest(Fraction(part.alpha * part.plane_alpha, 255))
        share = Fraction(nearest(Fraction(rgba[3] * alpha, 255)), 255)
        assert color is not None or (share == 1 and not part.blend), "the backmost that shows is opaque"
        color = [
            nearest(under + (MIXES[part.blend](under, own) - under) * share)
            for under, own in zip(color or (0, 0, 0), rgba, strict=False)
        ]
    return tuple(color)


@pytest.mark.parametrize("profile", MACHINES, ids=lambda profile: profile.label)
def test_the_explanation_recomputes_the_colour_on_screen(profile):
    fates, checked_by_hand = Counter(), 0
    for seed in range(3 if profile.expanded else 6):
        record, rng = random_frame(profile, seed, wild=False), random.Random(seed)
        picture = render(record)
        for _ in range(30):
            x, y = rng.randrange(profile.width), rng.choice([rng.randrange(profile.height), 52])
            color = tuple(picture[y, x].tolist())
            answer = trace(record, x, y, color, frozenset(), try_effects=False)
            assert answer.recomputed == color, answer
            fates.update(part.fate for part in answer.contributions)
            if answer.brightness == 128 and not any(part.plane_blend for part in answer.contributions):
                assert by_hand(record, answer) == color, answer
                checked_by_hand += 1
    assert checked_by_hand > 20
    assert {"shown", "blended", "covered", "hole"} <= fates.keys()
    assert profile.expanded or "dropped" in fates


@pytest.mark.parametrize("profile", MACHINES, ids=lambda profile: profile.label)
def test_the_explanation_recomputes_levels_masks_math_and_shadow(profile):
    fates, processing = set(), set()
    for seed in range(3 if profile.expanded else 8):
        record, rng = random_frame(profile, seed, wild=False, features=True), random.Random(seed)
        picture = render(record)
        for _ in range(12):
            x, y = rng.randrange(profile.width), rng.choice([rng.randrange(profile.height), 52])
            color = tuple(picture[y, x].tolist())
            answer = trace(record, x, y, color, frozenset(), try_effects=False)
            assert answer.recomputed == color, (seed, str(answer))
            fates.update(part.fate for part in answer.contributions)
            processing.update(step[:11] for step in answer.processing)
    assert {"shown", "cut"} <= fates
    assert "colour math" in processing


@pytest.mark.parametrize("profile", PROFILES.values(), ids=lambda profile: profile.label)
def test_the_named_art_holds_the_index(profile):
    record, rng, seen = random_frame(profile, 3, wild=False), random.Random(0), set()
    for _ in range(60):
        x, y = rng.randrange(profile.width), rng.randrange(profile.height)
        latch = record.latch_on(y)
        for part in trace(record, x, y, (0, 0, 0), frozenset(), try_effects=False).contributions:
            if part.kind == "sprite" and part.fate != "hole":
                seen.add(part.sheet is None)
                if part.sheet:
                    assert latch.sheets[part.sheet].array[part.sheet_point[::-1]] == part.index
                else:
                    form = profile.tile_formats[0]
                    data = decode.read_bytes(latch.vram, part.tile_address, form.size)
                    assert part.index in form.decode(np.frombuffer(data, np.uint8))
    assert seen == {True, False}


@pytest.mark.parametrize("profile", MACHINES, ids=lambda profile: profile.label)
def test_a_cells_addresses_are_the_bytes_that_change_it(profile):
    rng, base = random.Random(1), profile.map_bases[0]
    for columns, rows in profile.map_sizes[:6]:
        column, row = rng.randrange(columns), rng.randrange(rows)
        source = MapSource(base, (rows, columns), 0, False, False, -1, 0, 0)
        memory = np.zeros(profile.vram_bytes, np.uint8)
        memory[list(decode.cell_addresses(profile, source, column, row))] = 255
        cells = read_map(profile, memory, base, (rows, columns))
        assert np.argwhere(cells & CELL_TILE).tolist() == [[row, column]]
        assert cells[row, column] >> 16 & 3 == 3


def scene(**fields):
    console = Console(GBC)
    with console.running():
        video = bios.Video(console)
        art = {"atlas": video.upload_atlas(np.ones((8, 8), int))}
        art["palette"] = video.upload_palette(["#000000", "#ffffff"])
        lamp = bios.Sprite("lamp", x=40, y=40, **art, **fields)
        other = bios.Sprite("far", x=120, y=120, effects=[bios.Glow()], **art)
        video.submit(bios.Frame([bios.SpriteLayer("things", [lamp, other])], backdrop="#000084"))
    console.step()
    return console


def test_it_names_keys_and_blends():
    answer = explain(scene(blend=BlendMode.HALF), 42, 42)
    assert (answer.top.key, answer.top.layer_key, answer.top.blend) == ("lamp", "things", BlendMode.HALF)
    assert [part.fate for part in answer.contributions] == ["shown", "blended"]
    assert answer.color == answer.recomputed == (128, 128, 194)
    assert "sprite 'lamp' (shown): #ffffff" in str(answer) and "blend HALF" in str(answer)
    assert answer.effects == ()


def test_it_finds_the_effect_that_reaches_past_its_sprite():
    answer = explain(scene(effects=[bios.Glow()]), 49, 44)
    assert answer.top.kind == "backdrop" and answer.color != answer.recomputed
    assert [(one.name, one.owner, one.without) for one in answer.effects] == [
        ("Glow", "sprite 'lamp'", (0, 0, 132))
    ]


def test_a_sprite_that_loses_to_a_tile_masks_the_next():
    console = Console(GBC)
    console.vram.tiles[0] = np.ones((8, 8), int)
    console.palette_ram[0] = ["#000000", "#00ff00"]
    console.oam.set(0, priority=1)
    console.oam.set(1, priority=2)
    console.oam.dma()
    console.reg.set("BG0_CONTROL", enabled=1)
    console.reg.DISPLAY = 1
    console.step()
    answer = explain(console, 3, 3)
    assert [part.fate for part in answer.contributions] == ["behind", "masked", "shown", "covered"]
    assert answer.color == answer.recomputed == (0, 255, 0)
    assert (answer.top.cell, answer.top.cell_address, answer.top.tile_address) == ((0, 0), 0x1800, 0)


def test_hidden_units_and_a_dark_display():
    assert explain(scene(), 42, 42, hidden=["PLANE0"]).top.kind == "backdrop"
    answer = explain(Console(GBC), 0, 0)
    assert answer.top is None and "the display is off" in str(answer)


def test_bad_questions_are_refused():
    with pytest.raises(ValueError, match="x 0..159 and y 0..143"):
        explain(Console(GBC), -1, 0)
    with pytest.raises(TypeError, match="takes a Console"):
        explain(Console(GBC).screen, 0, 0)


def test_it_needs_no_pygame():
    code = (
        "import sys, vconsole; from vconsole.debugger import explain\n"
        "console = vconsole.load('hello'); console.step(); explain(console, 5, 5)\n"
        "assert 'pygame' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", code], env=environment(), check=True)
