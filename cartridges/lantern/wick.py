"""Wick, with a lantern and a pocket full of pebbles."""

import bios
from bios import Vec2
from vconsole import Button

SIZE = 10
STRIDE = 14  # frames from one footfall to the next
THROW_SPEED, THROW_FRAMES = 2.5, 22


class Wick:
    def __init__(self, start):
        self.body = bios.Body(start.x - SIZE / 2, start.y - SIZE / 2, SIZE, SIZE)
        self.position = self.body.center
        self.facing = Vec2(0, 1)
        self.lantern_open = True
        self.walked = 0  # frames since he last stood still
        self.pebble = None
        self.throw_buffer = 0

    def update(self, room, pad):
        if Button.B in pad.pressed:
            self.lantern_open = not self.lantern_open
            room.events.append("open" if self.lantern_open else "shut")
        self.walk(room, Vec2(pad.dx, pad.dy).unit)

        # A press made just before the last pebble lands still counts.
        self.throw_buffer = 8 if Button.A in pad.pressed else max(self.throw_buffer - 1, 0)
        if self.pebble and self.pebble.fly(room):
            room.make_noise(self.pebble.position, 72, "clack")
            self.pebble = None
        elif self.throw_buffer and not self.pebble:
            self.pebble, self.throw_buffer = Pebble(self.position, self.facing), 0
            room.events.append("throw")

    def walk(self, room, direction):
        if not direction.length:
            self.walked = 0
            return
        self.facing = direction
        room.walls.move(self.body, *direction, slip=7)
        self.position = self.body.center
        # The first footfall counts too, or tapping the pad would cross gravel in silence.
        if self.walked % STRIDE == 0 and room.is_on("noisy", self.position):
            room.make_noise(self.position, 52, "crunch")
        self.walked += 1


class Pebble:
    def __init__(self, position, direction):
        self.position, self.direction, self.age = position, direction, 0

    def fly(self, room):
        """Move over water and tables, but not through walls. Return whether it has landed."""
        self.age += 1
        ahead = self.position + self.direction * THROW_SPEED
        if not room.screens.solid_at(*ahead):
            self.position = ahead
        return self.age == THROW_FRAMES

    @property
    def height(self):
        return self.age * (THROW_FRAMES - self.age) / 10
