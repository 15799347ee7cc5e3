"""Wick, the hero, and the pebbles that he throws."""

import bios
from bios import Vec2
from vconsole import Button

SIZE = 10
TICKS_PER_FOOTSTEP = 14
PEBBLE_SPEED = 2.5
PEBBLE_FLIGHT_TICKS = 22
# A press is remembered for this long, so one made just before the last pebble lands still counts.
THROW_BUFFER_TICKS = 8
# Guards hear these noises from so many pixels away.
PEBBLE_NOISE_REACH = 72
FOOTSTEP_NOISE_REACH = 52


class Wick:
    def __init__(self, start):
        self.body = bios.Body(start.x - SIZE / 2, start.y - SIZE / 2, SIZE, SIZE)
        self.position = self.body.center
        self.facing = Vec2(0, 1)
        self.lantern_open = True
        self.walk_ticks = 0  # This counts from when he last stood still.
        self.pebble = None
        self.throw_buffer = 0

    def update(self, room, pad):
        if Button.B in pad.pressed:
            self.lantern_open = not self.lantern_open
            room.events.append("open" if self.lantern_open else "shut")
        self.walk(room, Vec2(pad.dx, pad.dy).unit)

        self.throw_buffer = THROW_BUFFER_TICKS if Button.A in pad.pressed else max(self.throw_buffer - 1, 0)
        if self.pebble:
            self.pebble.fly(room)
            if self.pebble.landed:
                room.make_noise(self.pebble.position, PEBBLE_NOISE_REACH, "clack")
                self.pebble = None
        elif self.throw_buffer:
            self.throw_buffer = 0
            self.pebble = Pebble(self.position, self.facing)
            room.events.append("throw")

    def walk(self, room, direction):
        if not direction.length:
            self.walk_ticks = 0
            return
        self.facing = direction
        # `slip` slides him around corners, so that doorways are easy to enter.
        room.walls.move(self.body, direction.x, direction.y, slip=7)
        self.position = self.body.center
        # The first step makes a noise too. Otherwise a player could cross gravel silently by tapping the pad.
        if self.walk_ticks % TICKS_PER_FOOTSTEP == 0 and room.is_on("noisy", self.position):
            room.make_noise(self.position, FOOTSTEP_NOISE_REACH, "crunch")
        self.walk_ticks += 1


class Pebble:
    def __init__(self, position, direction):
        self.position = position
        self.direction = direction
        self.age = 0

    def fly(self, room):
        """Move over water and tables, but not through walls."""
        self.age += 1
        ahead = self.position + self.direction * PEBBLE_SPEED
        if not room.opaque_walls.solid_at(*ahead):
            self.position = ahead

    @property
    def landed(self):
        return self.age == PEBBLE_FLIGHT_TICKS

    @property
    def height(self):
        return self.age * (PEBBLE_FLIGHT_TICKS - self.age) / 10
