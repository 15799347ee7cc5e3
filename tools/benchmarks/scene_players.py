"""Each way to draw a scene. A player's `draw()` draws the next frame, and `picture()` reads it as RGB.

Each has its data ready: arrays for vconsole, and lists for the peers. vconsole is timed up to holding
`console.screen`. The peers are timed only up to holding their own frame buffer,
so that Pyxel never pays for turning indices into colours.
"""

import os
from collections.abc import Callable
from operator import neg
from typing import NamedTuple

import numpy as np

import bios
from tools.benchmarks.scenes import LOOKS
from vconsole import Console


class Player(NamedTuple):
    draw: Callable[[], object]
    picture: Callable[[], np.ndarray]


def by_registers(scene):
    console, moments, count = Console(scene.profile), scene.moments(), len(scene.looks)
    reg, oam = console.reg, console.oam
    console.vram.tiles[0] = scene.tiles
    console.palette_ram[0] = console.palette_ram[scene.profile.first_sprite_palette] = scene.colors
    for number, cells in enumerate(scene.maps):
        size = scene.profile.map_sizes.index(cells.shape[::-1])
        reg.set(f"BG{number}_CONTROL", enabled=1, size=size, solid_zero=0)
        reg.set(f"BG{number}_DEPTH", number)
        console.vram.maps[number][:] = cells
    source, (width, height) = console.atlases.upload(scene.sheet, [0]), scene.size
    for index, look in enumerate(scene.looks[::-1].tolist()):
        oam.set(index, source=source, tile=look * width // 8, width=width, height=height)
    reg.BACKDROP, reg.PLANE0_CONTROL, reg.DISPLAY = scene.profile.color.encode(scene.colors[0]), 1, 1
    xs, ys = (oam.shadow[axis][:count][::-1] for axis in "xy")

    def scrolled():
        xs[:], ys[:], (reg.BG0_X,), reg.BG0_Y, _ = next(moments)
        oam.dma(count)
        console.step()
        return console.screen

    def line_scrolled():
        xs[:], ys[:], (back, front), scroll_y, _ = next(moments)
        console.hdma("BG0_X", back)
        console.hdma("BG1_X", front)
        reg.BG0_Y = reg.BG1_Y = scroll_y
        oam.dma(count)
        console.step()
        return console.screen

    return Player(line_scrolled if len(scene.maps) == 2 else scrolled, lambda: console.screen)


def _through_bios(scene, make_sprites):
    console, moments = Console(scene.profile), scene.moments()
    video = bios.Video(console)
    palette, tiles = video.upload_palette(scene.colors), video.upload_atlas(scene.tiles.reshape(-1, 8), [0])
    layers = [bios.TileLayer(f"layer {z}", cells, tiles, palette, z=z) for z, cells in enumerate(scene.maps)]
    sprites, move = make_sprites(atlas=video.upload_atlas(scene.sheet, [0]), palette=palette, size=scene.size)
    frame = bios.Frame([*layers, bios.SpriteLayer("sprites", sprites, z=9)], scene.colors[0])

    def draw():
        moment = next(moments)
        move(moment)
        for layer, scroll in zip(layers, moment.scrolls, strict=True):
            layer.scroll, layer.line_scroll = (0, moment.scroll_y), scroll
        video.submit(frame)
        console.step()
        return console.screen

    return Player(draw, lambda: console.screen)


def by_batch(scene):
    def make(**art):
        batch = bios.SpriteBatch("balls", len(scene.looks), **art)
        batch.tile = scene.looks * scene.size[0] // 8

        def move(moment):
            batch.x[:], batch.y[:] = moment.x, moment.y
            if scene.turning:
                batch.angle[:] = moment.angles

        return [batch], move

    return _through_bios(scene, make)


def by_sprites(scene):
    def make(**art):
        tiles = (scene.looks * scene.size[0] // 8).tolist()
        sprites = [bios.Sprite(f"ball {index}", tile=tile, **art) for index, tile in enumerate(tiles)]

        def move(moment):
            for sprite, x, y in zip(sprites, moment.x.tolist(), moment.y.tolist(), strict=True):
                sprite.x, sprite.y = x, y

        return sprites, move

    return _through_bios(scene, make)


def by_pygame(scene, depth):
    """Pre-drawn layers, cut into rows for line scroll; RLE colour keys; one `fblits` for each layer.

    At a `depth` of 8 it draws in indices, and converts the finished frame.
    """
    os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")
    import pygame

    width, height, moments = scene.profile.width, scene.profile.height, scene.moments_as_lists()
    screen = pygame.Surface((width, height), 0, 32)

    def surface(indices, key=None):
        made = pygame.surfarray.make_surface(indices.T)
        made.set_palette(scene.colors)
        made = made if depth == 8 else made.convert(screen)
        if key is not None:
            made.set_colorkey(scene.colors[0], key)
        return made

    canvas = surface(np.zeros((height, width), np.uint8)) if depth == 8 else screen
    looks = [surface(art, 0 if scene.turning else pygame.RLEACCEL) for art in np.hsplit(scene.sheet, LOOKS)]
    sprites = [looks[look] for look in scene.looks]
    pictures = [scene.layer_picture(number) for number in range(len(scene.maps))]
    whole = surface(pictures[0]) if not scene.profile.expanded else None
    layers = [
        [surface(row[None], pygame.RLEACCEL if number else None) for row in picture]
        for number, picture in enumerate(pictures)
    ]
    rotate, lines, (half_width, half_height) = (
        pygame.transform.rotate,
        range(height),
        (scene.size[0] // 2, scene.size[1] // 2),
    )

    def draw():
        x, y, scrolls, scroll_y, angles = next(moments)
        if whole:
            canvas.blit(whole, (-scrolls[0], -scroll_y))
        elif layers:
            for rows, scroll in zip(layers, scrolls):  # noqa: B905
                canvas.fblits(zip(rows[scroll_y:], zip(map(neg, scroll), lines)))  # noqa: B905
        else:
            canvas.fill(scene.colors[0])
        if angles is None:
            canvas.fblits(zip(sprites, zip(x, y)))  # noqa: B905
        else:
            turned = map(rotate, sprites, map(neg, angles))
            centres = zip(turned, x, y, strict=True)
            canvas.fblits(
                (art, (x + half_width - art.width // 2, y + half_height - art.height // 2))
                for art, x, y in centres
            )
        if canvas is not screen:
            screen.blit(canvas, (0, 0))

    return Player(draw, lambda: pygame.surfarray.array3d(screen).swapaxes(0, 1))


def by_pyxel(scene):
    """`blt` from pre-drawn layers, which is quicker than `bltm` of the same cells. It needs no window."""
    import pyxel

    def pixels(image):
        return np.ctypeslib.as_array(image.data_ptr()).reshape(image.height, image.width)

    def image(indices):
        made = pyxel.Image(*indices.shape[::-1])
        pixels(made)[:] = indices
        return made

    width, height, moments = scene.profile.width, scene.profile.height, scene.moments_as_lists()
    screen, sheet, (across, down) = pyxel.Image(width, height), image(scene.sheet), scene.size
    layers = [(image(scene.layer_picture(at)), 0 if at else None) for at in range(len(scene.maps))]
    blt, lefts = screen.blt, (scene.looks * across).tolist()

    def draw():
        xs, ys, scrolls, scroll_y, angles = next(moments)
        if not layers:
            screen.cls(0)
        elif not scene.profile.expanded:
            blt(0, 0, layers[0][0], scrolls[0], scroll_y, width, height)
        else:
            for (layer, key), scroll in zip(layers, scrolls, strict=True):
                for line, x in enumerate(scroll):
                    blt(0, line, layer, x, line + scroll_y, width, 1, key)
        if angles is None:
            for x, y, left in zip(xs, ys, lefts, strict=True):
                blt(x, y, sheet, left, 0, across, down, 0)
        else:
            for x, y, left, angle in zip(xs, ys, lefts, angles, strict=True):
                blt(x, y, sheet, left, 0, across, down, 0, angle)

    return Player(draw, lambda: np.array(scene.colors, np.uint8)[pixels(screen)])
