"""Turns the state of a room into sprites."""

import math

import bios
from bios import Vec2

# These are the frames of small.png.
LANTERN, SHUT_LANTERN, MOTH_WINGS_UP, MOTH_WINGS_DOWN, PEBBLE, QUESTION, ALARM, ARROW = range(8)

RIGHT, DOWN, LEFT, UP = range(4)
# In a person's sheet, each standing frame is followed by two steps. Left is right, mirrored.
STANDING_FRAMES = {RIGHT: 6, DOWN: 0, LEFT: 6, UP: 3}
LANTERN_OFFSETS = {RIGHT: (4, -5), DOWN: (3, -4), LEFT: (-12, -5), UP: (-11, -6)}
STANDING_STATES = ("post", "wait", "startle", "look", "left", "right")
ABOVE_PEOPLE = 1000


def nearest_direction(degrees):
    return round(degrees / 90) % 4


class Person:
    """The art of someone who stands or walks in four directions."""

    def __init__(self, art, step_seconds):
        self.art = art
        self.walks = {}
        for direction, standing in STANDING_FRAMES.items():
            frames = [standing + 1, standing, standing + 2, standing]
            self.walks[direction] = bios.AnimationPlayer(art.animation(frames, step_seconds))

    def sprite(self, key, position, heading, walk_ticks, alpha=1):
        """`walk_ticks` is the time within the walk, or None for someone who stands still."""
        direction = nearest_direction(heading)
        x, y = position - (8, 12)
        # With z=y, people lower on the screen are drawn in front.
        sprite = self.art.sprite(key, STANDING_FRAMES[direction], x=x, y=y, z=y, alpha=alpha)
        sprite.flip_x = direction == LEFT
        if walk_ticks is not None:
            walk = self.walks[direction]
            walk.elapsed_ticks = walk_ticks
            walk.apply_to(sprite)
        return sprite


class RoomSprites:
    def __init__(self, video):
        self.wick_art = Person(video.load("wick.png", frame_size=(16, 16)), 0.12)
        sheets = {name: video.load(f"{name}.png", frame_size=(16, 16)) for name in ("guard", "baron")}
        self.walking_guards = {name: Person(art, 0.15) for name, art in sheets.items()}
        self.running_guards = {name: Person(art, 0.07) for name, art in sheets.items()}
        self.icons = video.load("small.png", frame_size=(8, 8))
        self.flutter = bios.AnimationPlayer(self.icons.animation([MOTH_WINGS_UP, MOTH_WINGS_DOWN], 0.1))

    def icon(self, key, frame, position, **fields):
        return self.icons.sprite(key, frame, x=position.x, y=position.y, z=ABOVE_PEOPLE, **fields)

    def wick(self, position, heading, ticks, walk_ticks=None, lantern_open=True, alpha=1):
        """Return the sprites of Wick, his lantern, and the moth that follows it while it is open."""
        hand = position + LANTERN_OFFSETS[nearest_direction(heading)]
        sprites = [
            self.wick_art.sprite("wick", position, heading, walk_ticks, alpha),
            self.icon("lantern", LANTERN if lantern_open else SHUT_LANTERN, hand, alpha=alpha),
        ]
        if lantern_open:
            sprites.append(self.moth(position, ticks))
        return sprites

    def moth(self, wick_position, ticks):
        offset = Vec2(13 * math.cos(ticks / 31) - 4, 3 * math.sin(ticks / 9) - 20)
        sprite = self.icon("moth", MOTH_WINGS_UP, wick_position + offset)
        self.flutter.elapsed_ticks = ticks
        self.flutter.apply_to(sprite)
        return sprite

    def guard(self, guard, ticks):
        """Return a guard's sprite, and the mark over his head if he has noticed something."""
        chasing = guard.state == "chase"
        person = (self.running_guards if chasing else self.walking_guards)[guard.sheet]
        walk_ticks = None if guard.state in STANDING_STATES else ticks
        sprites = [person.sprite(guard.key, guard.position, guard.heading, walk_ticks)]
        if guard.path.interrupted and guard.state != "return":
            mark = ALARM if chasing else QUESTION
            sprites.append(self.icon(f"{guard.key} mark", mark, guard.position - (4, 21)))
        return sprites

    def arrow(self, gate, camera, ticks):
        """Return an arrow under the gate, or at the edge of the screen if the gate is out of view."""
        x, y = camera.to_screen(gate + (-4, 10))
        rotation = bios.Rotation.NONE
        if x > 156:
            rotation = bios.Rotation.ROT90
        elif x < -4:
            rotation = bios.Rotation.ROT270
        bob = 2 * (ticks // 15 % 2)
        position = camera.to_world((min(max(x, 2), 150), max(y, 2) + bob))
        return self.icon("arrow", ARROW, position, rotation=rotation)

    def layers(self, room, camera):
        """Wick is drawn under the darkness. Guards and signs go over it, so that the player sees them."""
        wick = room.wick
        walk_ticks = wick.walk_ticks or None
        alpha = 0.5 if room.wick_hidden else 1
        under = self.wick(wick.position, wick.facing.angle, room.ticks, walk_ticks, wick.lantern_open, alpha)
        over = []
        for guard in room.guards:
            if camera.sees(guard.position, margin=20):
                over += self.guard(guard, room.ticks)
        if wick.pebble:
            over.append(self.icon("pebble", PEBBLE, wick.pebble.position - (4, 4 + wick.pebble.height)))
        if not room.unlit_lamps:
            over.append(self.arrow(room.gate, camera, room.ticks))
        return [
            bios.SpriteLayer("under", under, scroll=camera.scroll),
            bios.SpriteLayer("over", over, scroll=camera.scroll, z=2),
        ]
