"""The dark: a layer of one colour that multiplies the scene, with a stencil cut for each light."""

import math
from functools import lru_cache

from room import KINDLING_FRAMES, LAMP_GLOW

import bios
from bios import ColorFill, Region, ShapePoints

FIRELIGHT = ColorFill("#ffd8a0")
BEAMS = {
    "chase": ColorFill("#ff6858"),
    **dict.fromkeys(["startle", "investigate", "look", "left", "right"], ColorFill("#ffd050")),
}
CALM_BEAM = ColorFill("#b8e8ff")
RING_FRAMES = 14


@lru_cache(64)
def light(center, radius):
    """A pool of firelight: a warm rim, and a hole through which the scene shows as it is."""
    rim = Region("rim", ShapePoints.circle(center, radius), [FIRELIGHT], alpha=0.4)
    return [rim, *bios.stencil(ShapePoints.circle(center, radius * 0.68), feather=radius / 3)]


def night(room, camera, lantern_radius):
    regions, flicker = [], round(math.sin(room.frames / 5))
    for lamp in room.lit:
        if camera.sees(lamp, LAMP_GLOW):
            regions += light(camera.to_screen(lamp), LAMP_GLOW - flicker)
    for lamp in room.cold:  # Embers, so that a lamp can be found in the dark.
        if camera.sees(lamp, 8):
            growth = room.kindling / KINDLING_FRAMES if room.near_wick([lamp], 24) else 0
            regions += bios.stencil(ShapePoints.circle(camera.to_screen(lamp), 6 + 12 * growth), feather=8)
    x, y = camera.to_screen(room.wick.position)
    regions += light((round(x), round(y)), lantern_radius + flicker * room.wick.lantern_open)

    corner = camera.to_screen((0, 0))
    for guard in room.guards:
        sight = guard.sight
        if camera.sees(guard.position + bios.Vec2.from_angle(guard.heading, sight / 2), 0.7 * sight):
            beam = BEAMS.get(guard.doing, CALM_BEAM)
            regions.append(Region("beam", guard.view(room).moved(corner), [beam], alpha=0.8))

    if room.noise and (age := room.frames - room.noise[2]) < RING_FRAMES:
        position, reach, _ = room.noise
        ring = ShapePoints([camera.to_screen(position)], reach * (age + 1) / RING_FRAMES, stroke_width=2)
        regions += bios.stencil(ring)
    dark = ColorFill(room.level.properties["night"][:3])
    return bios.SpriteLayer("night", z=1, effects=[dark], regions=regions, blend=bios.BlendMode.MULTIPLY)
