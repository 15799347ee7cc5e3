"""The darkness is a layer of one colour that multiplies the scene. Each light cuts a hole in it."""

import math
from functools import lru_cache

from room import KINDLING_TICKS, LAMP_RADIUS

import bios
from bios import ColorFill, Region, ShapePoints

FIRELIGHT = ColorFill("#ffd8a0")
CALM_CONE = ColorFill("#b8e8ff")
CURIOUS_CONE = ColorFill("#ffd050")
CHASING_CONE = ColorFill("#ff6858")
CURIOUS_STATES = ("startle", "investigate", "look", "left", "right")
NOISE_RING_TICKS = 14


def darkness_layer(room, camera, lantern_radius):
    flicker = round(math.sin(room.ticks / 5))
    regions = [
        *lit_lamps(room, camera, flicker),
        *embers(room, camera),
        *lantern(room.wick, camera, lantern_radius, flicker),
        *view_cones(room, camera),
        *noise_ring(room, camera),
    ]
    dark = ColorFill(room.level.properties["night"][:3])
    return bios.SpriteLayer("night", z=1, effects=[dark], regions=regions, blend=bios.BlendMode.MULTIPLY)


@lru_cache(64)
def firelight(center, radius):
    """Return the regions of one light: a warm rim, and a hole that shows the scene in its own colours."""
    rim = Region("rim", ShapePoints.circle(center, radius), [FIRELIGHT], alpha=0.4)
    return [rim, *bios.stencil(ShapePoints.circle(center, radius * 0.68), feather=radius / 3)]


def lit_lamps(room, camera, flicker):
    for lamp in room.lit_lamps:
        if camera.sees(lamp, margin=LAMP_RADIUS):
            yield from firelight(camera.to_screen(lamp), LAMP_RADIUS - flicker)


def embers(room, camera):
    """An unlit lamp glows a little, so that the player can find it. The glow grows as Wick lights it."""
    for lamp in room.unlit_lamps:
        if camera.sees(lamp, margin=8):
            growth = room.kindling_ticks / KINDLING_TICKS if room.near_wick([lamp], 24) else 0
            yield from bios.stencil(ShapePoints.circle(camera.to_screen(lamp), 6 + 12 * growth), feather=8)


def lantern(wick, camera, radius, flicker):
    x, y = camera.to_screen(wick.position)
    if wick.lantern_open:
        radius += flicker
    return firelight((round(x), round(y)), radius)


def view_cones(room, camera):
    """The cone that is drawn is the same shape that the guard uses to look for Wick."""
    map_corner = camera.to_screen((0, 0))
    for guard in room.guards:
        cone_middle = guard.position + bios.Vec2.from_angle(guard.heading, guard.sight / 2)
        if camera.sees(cone_middle, margin=0.7 * guard.sight):
            yield Region("beam", guard.view(room).moved(map_corner), [cone_color(guard)], alpha=0.8)


def cone_color(guard):
    if guard.state == "chase":
        return CHASING_CONE
    return CURIOUS_CONE if guard.state in CURIOUS_STATES else CALM_CONE


def noise_ring(room, camera):
    """A ring spreads from the last noise, to show how far it carried."""
    noise = room.last_noise
    if noise is None:
        return []
    age = room.ticks - noise.tick
    if age >= NOISE_RING_TICKS:
        return []
    radius = noise.reach * (age + 1) / NOISE_RING_TICKS
    return bios.stencil(ShapePoints([camera.to_screen(noise.position)], radius, stroke_width=2))
