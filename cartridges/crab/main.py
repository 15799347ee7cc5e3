"""Catch pearls. Left and Right walk, Up and Down lift the claws, A pinches, B switches the outline."""

import math
from dataclasses import dataclass, replace

from creature import Crab

import bios
from bios import Region, Space
from vconsole import Button

TITLE = "Crab"
PROFILE = "genesis"
EXPANDED = True  # Twelve rotated leg joints side by side are wider than a Genesis line allows.

REACH = 96  # No claw can touch a pearl above this line.
SAND = 204  # A pearl that sinks to this line is lost.


@dataclass
class Pearl:
    number: int
    lane: float
    y: float = -8

    def sprite(self, art):
        x = self.lane + 6 * math.sin(self.y / 18)
        sprite = art.sprite(f"pearl {self.number}", x=x, y=self.y, z=4, size=(16, 16), tile=8)
        sprite.origin = (8, 8)
        sprite.alpha = min(1, (SAND - self.y) / 16)
        return sprite


def traced(sprite, vertices):
    return replace(sprite.mask_shape(vertices, Space.LAYER, bios.ShapeTrace.BALANCED), radius=2)


def outline(body, claws, color):
    """Return a layer that fills the traced outline of each part, and makes it glow."""
    shapes = [traced(body, 22)]
    for arm, hand, finger in claws:
        shapes += [traced(arm, 6), traced(hand, 10), traced(finger, 6)]
    xs, ys = zip(*(point for shape in shapes for point in shape.points), strict=True)
    # The box is snapped to a grid, because a shape that was drawn before is cached.
    left, top, right, bottom = (
        edge // 8 * 8 for edge in (min(xs) - 8, min(ys) - 8, max(xs) + 18, max(ys) + 18)
    )
    around = bios.ShapePoints.rectangle((left, top), right - left, bottom - top)
    fill = [bios.ColorFill(color)]
    regions = [Region("outline", shape, fill) for shape in shapes]
    regions.append(Region("shine", around, [bios.Glow(color, radius=8)]))
    return bios.SpriteLayer("outline", z=1, regions=regions)


def steer(crab, pad):
    walked = min(max(crab.x + 1.5 * pad.dx, 48), 272) - crab.x
    crab.x += walked
    crab.stride += walked / 7
    crab.lift_degrees = min(max(crab.lift_degrees - 2 * pad.dy, 0), 75)
    crab.gape = min(max(crab.gape + (-0.2 if Button.A in pad.held else 0.1), 0), 1)


def main(console):
    video = bios.Video(console)
    water = video.load("sea.png").layer("sea", wrap=bios.TileWrap.REPEAT)
    art = video.load("parts.png")
    crab = Crab(art)
    pearls = [Pearl(0, 204, 40)]
    ticks = caught = cheer_ticks = 0
    outlined = True
    while True:
        ticks += 1
        previous_gape = crab.gape
        steer(crab, console.pad)
        outlined ^= Button.B in console.pad.pressed
        if ticks % 80 == 0:
            pearls.append(Pearl(ticks, console.rng.uniform(24, 296)))
        body, legs, claws = crab.pose(ticks / 60)
        pincers = [part.mask(Space.LAYER) for _, hand, finger in claws for part in (hand, finger)]

        sprites = [body, *legs, *(part for claw in claws for part in claw)]
        for pearl in list(pearls):
            pearl.y += 0.6
            sprite = pearl.sprite(art)
            touched = pearl.y > REACH and any(map(sprite.mask(Space.LAYER).overlaps, pincers))
            if touched and crab.gape < previous_gape:
                caught = caught + 1
                cheer_ticks = 24
                pearls.remove(pearl)
            elif pearl.y >= SAND:
                pearls.remove(pearl)
            else:
                sprite.effects = [bios.Glow("#ffd060", radius=8)] if touched else []
                sprites.append(sprite)

        cheer_ticks = max(cheer_ticks - 1, 0)
        layers = [water, bios.SpriteLayer("crab", sprites, z=2)]
        if outlined:
            layers.append(outline(body, claws, "#ffe060" if cheer_ticks else "#60f0e0"))
        layers.append(bios.Text(f"Pearls {caught}", 8, 8, shadow=True))
        layers.append(bios.Text("A pinch  B outline", 312, 8, align="right", shadow=True))
        video.submit(bios.Frame(layers))
        yield
