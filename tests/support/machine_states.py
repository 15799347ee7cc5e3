"""Seeded random machine states, reached only through what a cartridge can do."""

import random

import numpy as np

from vconsole import Console
from vconsole.hardware.register_map.register import Latching
from vconsole.hardware.register_map.video import MATRIX, PLANE_NAMES, layer_names

AWKWARD = [0.0, 1.0, -1.0, 0.5, 1e-300, 1e300, -1e18, 2.0**31, float("inf"), float("nan")]


def _matrix(rng, wild):
    if wild:
        return [rng.choice(AWKWARD) if rng.random() < 0.2 else rng.uniform(-2, 2) for _ in MATRIX]
    lean = rng.choice([0, 0, 0.01])
    values = [rng.uniform(-2, 2) for _ in range(6)] + [rng.uniform(-lean, lean), rng.uniform(-lean, lean), 1]
    values[2], values[5] = values[2] * 30, values[5] * 30
    return rng.choice([values, values, [2, 0, 0, 0, 2 / 3, 0, 0, 0, 1], [0, -1, 40, 1, 0, 0, 0, 0, 1]])


def _mixing(rng, prefix):
    values = {"DEPTH": rng.randrange(256), "X": rng.randrange(-40, 40), "Y": rng.randrange(-40, 40)}
    if rng.random() < 0.25:
        values["ALPHA"] = rng.randrange(256)
    if rng.random() < 0.25:
        values["BLEND"] = rng.randrange(7)
    return {f"{prefix}_{name}": value for name, value in values.items()}


def _set_registers(console, rng, wild):
    profile, values = console.profile, {}
    layers = layer_names(profile)
    for name in rng.sample(layers, min(len(layers), 3)):
        values |= _mixing(rng, name) | {f"{name}_CONTROL": rng.getrandbits(15) | (rng.random() < 0.9)}
        for part, top in (
            ("WIDTH", 40),
            ("HEIGHT", 40),
            ("MOSAIC", 9),
            ("TOP", 9),
            ("ROWS", 20),
            ("LEFT", 50),
        ):
            values[f"{name}_{part}"] = rng.randrange(top) if rng.random() < 0.25 else 0
    for name in PLANE_NAMES[:3]:
        values |= _mixing(rng, name) | {f"{name}_CONTROL": 1}
    for name in [*layers[: profile.tile_layers], *PLANE_NAMES[:3]]:
        if rng.random() < 0.2:
            values |= {
                f"{name}_{part}": value for part, value in zip(MATRIX, _matrix(rng, wild), strict=True)
            }
    values |= {
        "PRIORITY": rng.randrange(2),
        "SPRITE_FIRST": rng.randrange(200),
        "BACKDROP": rng.getrandbits(32),
    }
    values["BRIGHTNESS"] = rng.choice([128, 128, rng.randrange(256)])
    for register in console.reg:
        if (
            wild
            and register.latching is not Latching.NONE
            and register.kind != "real"
            and rng.random() < 0.15
        ):
            bits = 8 * register.width_bytes
            values[register.name] = rng.choice([rng.getrandbits(bits), (1 << bits) - 1, 1 << bits - 1])
    for name, value in (values | {"DISPLAY": 1}).items():
        console.reg.set(name, value, timed=False)


def _set_features(console, rng):
    """Levels, masks, colour math, shadow, Mode 7, column scroll and the real machines' quirks."""
    profile, values = console.profile, {}
    for name in [*layer_names(profile), *PLANE_NAMES[:3]]:
        values[f"{name}_SCREEN"] = rng.choice([1, 5, rng.getrandbits(4) | rng.randrange(8) << 8])
        values[f"{name}_MASK"] = rng.choice([0, rng.getrandbits(8)])
        if name in PLANE_NAMES:
            values[f"{name}_CONTROL"] = rng.choice([1, 3])
            values[f"{name}_DEPTHS"] = rng.getrandbits(32)
        else:
            values[f"{name}_HIGH_DEPTH"] = rng.choice([-1, rng.randrange(256)])
            values[f"{name}_PALETTE"] = rng.choice([0, 2])
    for register in console.reg:
        if "COLUMN" in register.name or (register.name.startswith("M7_") and register.kind == "signed"):
            values[register.name] = rng.randrange(-600, 600)
        elif register.name in ("QUIRKS", "MATH_MASK", "M7_CONTROL", "WIN_SPLIT", "LEFT_MASK", "FIXED_COLOR"):
            values[register.name] = rng.getrandbits(8 * register.width_bytes)
        elif register.name.startswith(("MASK1_", "MASK2_", "WIN_X", "WIN_Y")):
            values[register.name] = rng.randrange(profile.width)
    values["MATH"] = rng.getrandbits(rng.choice([4, 4, 8]))
    values["SHADOW"] = rng.choice([0, 0x301])
    values["TINT"] = rng.choice([0, 0, rng.randrange(16)])
    values["BORDER"] = rng.choice([0, 0, 32])
    for name, value in values.items():
        console.reg.set(name, value, timed=False)
    console.reg.set("BG0_CONTROL", column_scroll=rng.randrange(2), timed=False)
    console.hdma("MASK1_LEFT", [rng.randrange(100) for _ in range(60)], first_line=20)
    if rng.random() < 0.5:
        console.hdma("BG0_COLUMN1", range(40), first_line=30)
    console.hdma((0, 1), [(line, 200, 0) for line in range(0, 250, 5)], first_line=10)


def _set_sprites(console, rng, wild):
    profile, count = console.profile, min(len(console.oam), 60)
    for index in range(count):
        console.oam.set(
            index,
            x=rng.randrange(-30, profile.width + 10),
            y=rng.choice([rng.randrange(-30, profile.height), 50]),
            width=rng.choice([8, 8, 16, 32, 80]),
            height=rng.choice([8, 16, 32, 72]),
            source=rng.randrange(4),
            tile=rng.randrange(20),
            palette=rng.randrange(256),
            flip_x=rng.randrange(2),
            flip_y=rng.randrange(2),
            turn=rng.choice([0, 0, 0, 1, 2, 3]),
            plane=rng.randrange(3),
            priority=rng.randrange(3),
            alpha=rng.choice([255, 255, rng.randrange(256)]),
            blend=rng.choice([0, 0, rng.randrange(7)]),
            origin=rng.choice([(0, 0), (4.5, -3.25)]),
            pivot=(rng.uniform(0, 16), rng.uniform(0, 16)),
        )
        if rng.random() < 0.3:
            console.oam.set(index, transform=_matrix(rng, wild))
    for _ in range(400 * wild):
        console.oam.shadow_bytes[rng.randrange(count * 128)] = rng.choice(
            [0x7F, 0x80, 0xFF, rng.randrange(256)]
        )
    console.oam.dma(timed=False)


def random_frame(profile, seed, wild, features=False):
    """The record of a frame of random state, changed mid-frame. `wild` adds values that make no sense."""
    rng, arrays = random.Random(seed), np.random.default_rng(seed)
    console = Console(profile)
    console.debug.report_drops = False
    if profile.expanded:
        console.vram.write(0, arrays.integers(0, rng.choice([16, 256]), 1 << 16, np.uint8))
        for base in profile.map_bases:
            console.vram.write(base, (arrays.integers(0, 1 << 29, 1 << 14) & ~0xFC00).astype("<u4").tobytes())
    else:
        console.vram.write(0, arrays.bytes(len(console.vram)))
    alphas = rng.choice([[255], [255, 255, 255, 0], [255, 255, 0, 90]])
    for palette in range(0, len(console.palette_ram), 16 if profile.expanded else 1):
        colors = arrays.integers(0, 256, (profile.palette_size, 4))
        colors[:, 3] = arrays.choice(alphas, len(colors))
        console.palette_ram[palette] = colors.tolist()
    console.atlases.upload(arrays.integers(0, profile.palette_size, (32, 40)), [0])
    console.atlases.upload(arrays.integers(0, 20, (64, 16)), rng.choice([[], [3, 5]]))
    _set_sprites(console, rng, wild)
    _set_registers(console, rng, wild)
    if features:
        _set_features(console, rng)
    if rng.random() < 0.5:
        console.hdma("BG0_X", arrays.integers(-300, 300, profile.height))
        console.hdma("BG0_M00", arrays.choice([1, 1.5], 30), first_line=20)
    for line in sorted(rng.sample(range(profile.height), rng.randrange(3))):
        console.run_to(line)
        console.palette_ram.write(rng.randrange(len(console.palette_ram)), [(255, 0, line)] * 3, timed=False)
        if rng.random() < 0.5:
            _set_registers(console, rng, wild)
    console.step()
    return console.record
