"""A floor to the horizon. Up and Down drive, Left and Right steer, L and R lower and raise the view."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

import bios
from bios import Transform
from vconsole import Button

TITLE = "Floor"
PROFILE = "snes"

PARK = 512  # The ground repeats after this many pixels.
HORIZON = 72
FOCAL_LENGTH = 160
BEHIND = 56  # The camera is this far behind the craft.
NEAREST = 30
FARTHEST = 256
OAK = 0
FIR = 4
LAMP = 8
CRAFT = 12


class Prop(NamedTuple):
    tile: int
    place: tuple[float, float]


PROPS = [Prop(LAMP, (x + step, y + step)) for x in (128, 384) for y in (128, 384) for step in (-29, 29)]
RING_ANGLES = [number * math.tau / 8 for number in range(8)]
PROPS += [Prop(OAK, (256 + 80 * math.cos(angle), 256 + 80 * math.sin(angle))) for angle in RING_ANGLES]
PROPS += [Prop(FIR, (x, y)) for x in (0, 72, 440) for y in (24, 216, 296, 472)]
PROPS += [Prop(OAK, (x, y)) for x in (184, 328) for y in (40, 480)]


@dataclass
class Craft:
    x: float = 128
    y: float = 440
    heading: float = 0  # This is in degrees, clockwise from the top of the map.
    speed: float = 0
    lean: float = 0

    def drive(self, pad):
        self.speed = (self.speed - 0.09 * pad.dy) * 0.96
        self.lean += (pad.dx - self.lean) * 0.15
        self.heading += 1.8 * self.lean
        ahead = Transform.rotation(self.heading).apply((0, -self.speed))
        self.x, self.y = ahead + (self.x, self.y)
        for prop in PROPS:
            away = -self.offset_to(prop.place)
            if 0 < away.length < 10:
                self.x, self.y = away * (10 / away.length - 1) + (self.x, self.y)

    def offset_to(self, place):
        """The ground repeats, so return the offset to the nearest copy of a place."""
        half = PARK / 2
        return bios.Vec2((place[0] - self.x + half) % PARK - half, (place[1] - self.y + half) % PARK - half)


def projection(height):
    """Return the transform to the screen from the ground, on which the craft is at (0, 0) and faces up."""
    pinhole = Transform(FOCAL_LENGTH, 0, 0, 0, 0, FOCAL_LENGTH * height, 0, -1, BEHIND)
    return pinhole.then(Transform.translation(128, HORIZON))


def standing(art, key, tile, spot, lens):
    """Return a sprite that stands on a spot of the ground, scaled by its distance."""
    distance = BEHIND - spot[1]
    x, y = lens.apply(spot)
    sprite = art.sprite(key, x=x, y=y, z=-distance, tile=tile, origin=(16, 47), pivot=(16, 47))
    sprite.transform = Transform.scale(0.55 * FOCAL_LENGTH / distance)
    return sprite


def scenery(art, craft, facing, lens):
    for number, prop in enumerate(PROPS):
        offset = craft.offset_to(prop.place)
        spot = facing.apply(offset)
        distance = BEHIND - spot.y
        if distance > NEAREST and offset.length < FARTHEST and abs(spot.x) < 0.8 * distance + 12:
            sprite = standing(art, f"thing {number}", prop.tile, spot, lens)
            sprite.alpha = min((FARTHEST - offset.length) / 48, (distance - NEAREST) / 12)
            yield sprite


def within_line_limits(sprites, profile):
    """An overfull line would lose its front sprites, so leave out the far ones that do not fit."""
    spent = np.zeros(profile.height)
    for sprite in sorted(sprites, key=lambda sprite: (sprite.key != "craft", -sprite.z)):
        xs, ys = zip(*map(sprite.to_layer, ((0, 0), (32, 0), (0, 48), (32, 48))), strict=True)
        lines = spent[max(int(min(ys)), 0) : int(max(ys)) + 1]
        width = min(max(xs), profile.width + 8) - max(min(xs), -8) + 1
        if width > 0 and lines.max(initial=0) + width <= profile.sprite_pixels_per_line:
            lines += width
            yield sprite


def haze():
    """Return bands of mist that thicken towards the horizon, where the ground is too fine to show."""
    mist = [bios.ColorFill("#70b098", scope=bios.Scope.BELOW)]
    bands = [(0, 7, 1), (7, 3, 0.85), (10, 4, 0.7), (14, 5, 0.5), (19, 7, 0.3), (26, 10, 0.14)]
    return [
        bios.Region("haze", bios.ShapePoints.rectangle((0, HORIZON + top), 256, lines), mist, alpha)
        for top, lines, alpha in bands
    ]


def main(console):
    video = bios.Video(console)
    things = video.load("things.png", frame_size=(32, 48))
    sky = video.load("sky.png").layer("sky", wrap=bios.TileWrap.REPEAT, lines=(0, HORIZON + 5), z=1)
    ground = video.load("ground.png").layer("ground", wrap=bios.TileWrap.REPEAT, transform_edge=None)
    ground.regions = haze()
    craft = Craft()
    height = 44.0
    while True:
        craft.drive(console.pad)
        climb = (Button.R in console.pad.held) - (Button.L in console.pad.held)
        height = min(max(height + 0.5 * climb, 28), 52)
        facing = Transform.rotation(-craft.heading)
        lens = projection(height)
        # The position goes in the transform, because a scroll would round it to whole pixels.
        ground.transform = Transform.translation(-craft.x, -craft.y).then(facing).then(lens)
        sky.scroll = (craft.heading * 1024 / 360, 0)
        player = standing(things, "craft", CRAFT, (0, 0), lens)
        player.transform = player.transform.then(Transform.rotation(9 * craft.lean))
        sprites = [player, *scenery(things, craft, facing, lens)]
        if not console.expanded:
            sprites = list(within_line_limits(sprites, console.profile))
        video.submit(bios.Frame([ground, sky, bios.SpriteLayer("things", sprites, z=2)], backdrop="#70b098"))
        yield
