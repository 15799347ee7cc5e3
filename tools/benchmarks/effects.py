"""The cost model of effects and masks, and the speed of the gallery that shows them.

Every frame is timed whole: the cartridge, `submit`, the step and the picture.
"""

import numpy as np

import bios
from tools.benchmarks.timing import Row, interleave
from vconsole import GENESIS, Button, Console, load
from vconsole.hardware.ppu import kernels

GALLERY_PAGES = 34


def _ring(video, side):
    y, x = np.indices((side, side)) + (1 - side) / 2
    atlas = video.upload_atlas((np.abs(np.hypot(x, y) - side * 0.35) < side * 0.12).astype(int), [0])
    return {"size": (side, side), "atlas": atlas, "palette": video.upload_palette(["#000000", "#80c0ff"])}


def _fifty_sprites(glowing, radius=4):
    """Ten by five, from corner to corner of a 320x224 screen. The first and last are in opposite corners."""
    console = Console(GENESIS, expanded=True)
    video = bios.Video(console)
    art = _ring(video, 16)
    sprites = [bios.Sprite(f"ring {n}", n % 10 * 303 / 9, n // 10 * 52, **art) for n in range(50)]
    for n in glowing:
        sprites[n].effects = [bios.Glow("#ffa040", radius=radius)]
    frame = bios.Frame([bios.SpriteLayer("rings", sprites)], "#101830")

    def draw():
        for sprite in sprites:
            sprite.x += 1 if console.steps % 2 == 0 else -1
        video.submit(frame)
        console.step()
        return console.screen

    return draw


def _ratio(name, times, slow, fast, target=None):
    value = times[slow].median / times[fast].median
    return Row(name, value, target, at_most=True, detail=f"{times[slow]} against {times[fast]}")


def _halo_rows(backend):
    times = interleave(
        {
            "one": _fifty_sprites([24]),
            "two": _fifty_sprites([0, 49]),
            "all": _fifty_sprites(range(50)),
            "wide": _fifty_sprites(range(50), radius=32),
        }
    )
    return [
        _ratio(f"50 glowing / 2 in opposite corners, {backend}", times, "all", "two", 2),
        _ratio(f"50 glowing, radius 32 / radius 4, {backend}", times, "wide", "all", 2),
        _ratio(f"1 glowing / 2 in opposite corners, {backend}", times, "one", "two"),
    ]


def _gallery_page(page):
    console = load("effects")
    for _ in range(page):
        console.step(1)
        console.step(1, Button.RIGHT)

    def draw():
        console.step()
        return console.screen

    return draw


def _gallery_row(backend):
    times = interleave({page: _gallery_page(page) for page in range(GALLERY_PAGES)}, 5, 0.04)
    page = max(times, key=lambda page: times[page].median)
    speed = float(load("effects").profile.frame_period) / times[page].median
    name = f"slowest gallery page ({page + 1}) / real time, {backend}"
    return Row(name, speed, 3 if backend == "native" else 1, detail=str(times[page]))


def _mask_rows():
    video = bios.Video(Console())
    turned = bios.Transform.rotation(30)
    small, large, other = (
        bios.Sprite("a", x, **_ring(video, side), transform=turned).mask(bios.Space.LAYER)
        for x, side in ((0, 16), (0, 1024), (9, 16))
    )
    cases = {"small": lambda: small.contains((1, 9)), "large": lambda: large.contains((1, 9))}
    times = interleave({**cases, "overlaps": lambda: small.overlaps(other)})
    return [
        _ratio("mask.contains, 1024x1024 / 16x16", times, "large", "small", 1.5),
        _ratio("mask.overlaps, two turned 16x16 / one contains", times, "overlaps", "small"),
    ]


def run() -> list[Row]:
    rows = _mask_rows()
    for backend in ("native", "numpy"):
        if backend in kernels.available():
            with kernels.use(backend):
                rows += _halo_rows(backend) + [_gallery_row(backend)]
    return rows
