"""The enemies, moving logs and acorns that are made from a map's objects.

Each one's `place(clock)` works out its position from the level's clock alone, so those that are off screen
need no updates. Its `left` and `right` are the furthest that it ever gets, in map pixels.
"""

import math
from typing import NamedTuple

import bios
from bios import Easing, FacingPolicy, PathPacing, SpritePathMove, SpritePathNode


class EnemyKind(NamedTuple):
    sheet: str
    frames: list[int]
    frame_seconds: float
    stompable: bool = True


ENEMY_KINDS = {
    "beetle": EnemyKind("red", [0, 1], 0.15),
    "fish": EnemyKind("red", [2, 3], 0.1),
    "burr": EnemyKind("red", [4, 5, 6], 0.08, stompable=False),
    "bee": EnemyKind("gold", [0, 1], 0.05),
}
SWARM_SPACING = 18  # The members of a swarm follow one route, this many pixels apart.

LOG_WIDTH, LOG_HEIGHT = 40, 8
WHEEL_RADIUS = 42
WHEEL_TICKS_PER_TURN = 480
WHEEL_LOGS = 3


def populate(level, art):
    """Return the enemies, the rides and the acorns of a level."""
    enemies = []
    rides = []
    acorns = []
    for item in level.objects:
        if item.kind in ENEMY_KINDS:
            enemies += [Enemy(item, number, art) for number in range(item.properties.get("count", 1))]
        elif item.kind in ("lift", "wheel"):
            rides.append(Ride(item, art))
            if item.properties.get("cargo") == "acorn":
                acorns.append(Acorn(item, art, rides[-1]))
        elif item.kind == "acorn":
            acorns.append(Acorn(item, art))
    return enemies, rides, acorns


def left_and_right(item, margin):
    return item.bounds.x - margin, item.bounds.x + item.bounds.width + margin


def leap(item, **style):
    """Return the path of a fish, which leaps out of the water, dives back and rests."""
    low, high = item.points
    nodes = [
        SpritePathNode(SpritePathMove.to(high), PathPacing.eased(0.7, Easing.OUT_QUAD), **style),
        SpritePathNode(SpritePathMove.to(low), PathPacing.eased(0.7, Easing.IN_QUAD), label="dive", **style),
        SpritePathNode(SpritePathMove.stay(), PathPacing.eased(1.3), **style),
    ]
    return bios.SpritePath(nodes, low)


class Enemy:
    def __init__(self, item, number, art):
        kind = ENEMY_KINDS[item.kind]
        sheet = art[kind.sheet]
        self.stompable = kind.stompable
        style = {"animation": sheet.animation(kind.frames, kind.frame_seconds), "facing": FacingPolicy.FLIP_X}
        speed = item.properties.get("speed", 30)
        self.path = leap(item, **style) if item.kind == "fish" else item.route(speed, back=True, **style)
        self.head_start_ticks = item.properties.get("delay", 0) + round(number * SWARM_SPACING * 60 / speed)
        self.sprite = sheet.sprite(f"{item.kind} {item.id}.{number}", origin=(8, 16))
        self.body = bios.Body(0, 0, 10, 10)
        self.left, self.right = left_and_right(item, 8)

    def place(self, clock):
        self.path.elapsed_ticks = clock + self.head_start_ticks
        self.path.apply_to(self.sprite)
        self.sprite.flip_y = self.path.current_node.label == "dive"
        self.body.x = self.sprite.x - 5
        self.body.y = self.sprite.y - 12


class Orbit(NamedTuple):
    """A part of a wheel, and the circle on which it goes around the hub."""

    actor: bios.Actor
    radius: float
    start_radians: float


class Ride:
    """Logs attached to a hub, which may follow a route. A lift has one log, and a wheel three on chains."""

    def __init__(self, item, art):
        self.hub = bios.Actor(item.x, item.y)
        self.path = item.route(item.properties["speed"], back=True, wait=0.7) if item.points else None
        self.actors = []
        self.sprites = []
        self.orbits = []
        self.logs = []
        if item.kind == "wheel":
            self.build_wheel(item, art)
        else:
            self.logs.append(self.attach(art["deck"], f"log {item.id}"))
        self.platforms = [bios.Body(0, 0, LOG_WIDTH, LOG_HEIGHT) for _ in self.logs]
        self.left, self.right = left_and_right(item, LOG_WIDTH // 2 + WHEEL_RADIUS)

    def build_wheel(self, item, art):
        self.attach(art["link"], f"hub {item.id}")
        for number in range(WHEEL_LOGS):
            link = self.attach(art["link"], f"link {item.id}.{number}")
            log = self.attach(art["deck"], f"log {item.id}.{number}")
            radians = math.tau * number / WHEEL_LOGS
            self.orbits += [Orbit(link, WHEEL_RADIUS / 2, radians), Orbit(log, WHEEL_RADIUS, radians)]
            self.logs.append(log)

    def attach(self, art, key):
        """Add a part that follows the hub, and return its actor."""
        actor = bios.Actor(self.hub.x, self.hub.y + LOG_HEIGHT // 2, art.size)
        actor.parent = self.hub
        self.actors.append(actor)
        self.sprites.append(art.sprite(key, z=-1))
        return actor

    def place(self, clock):
        # Positions are rounded to whole pixels, or the mouse would jitter against the log that he rides.
        if self.path:
            self.path.elapsed_ticks = clock
            self.hub.x = round(self.path.position.x)
            self.hub.y = round(self.path.position.y)
        for orbit in self.orbits:
            radians = orbit.start_radians + math.tau * clock / WHEEL_TICKS_PER_TURN
            orbit.actor.relative_x = round(orbit.radius * math.cos(radians))
            orbit.actor.relative_y = round(orbit.radius * math.sin(radians)) + LOG_HEIGHT // 2
        for actor, sprite in zip(self.actors, self.sprites, strict=True):
            actor.apply_to(sprite)
        for log, platform in zip(self.logs, self.platforms, strict=True):
            platform.x = log.x - LOG_WIDTH // 2
            platform.y = log.y - LOG_HEIGHT // 2


class Acorn:
    """An acorn restores the mouse's hearts. It lies on the ground, or on the first log of a ride."""

    def __init__(self, item, art, ride=None):
        self.actor = bios.Actor(item.x, item.y - 8, (16, 16))
        if ride:
            self.actor.parent = ride.logs[0]
            self.actor.relative_x, self.actor.relative_y = 0, -12
            self.left, self.right = ride.left, ride.right
        else:
            self.left, self.right = left_and_right(item, 8)
        self.bob = bios.AnimationPlayer(art["gold"].animation([2, 3], 1 / 3))
        self.sprite = art["gold"].sprite(f"acorn {item.id}")
        self.body = bios.Body(0, 0, 16, 16)

    def place(self, clock):
        self.actor.apply_to(self.sprite)
        self.bob.elapsed_ticks = clock
        self.bob.apply_to(self.sprite)
        self.body.x, self.body.y = self.sprite.x, self.sprite.y


class Puff:
    """The sparkle that is left when an acorn is collected or an enemy is stomped."""

    def __init__(self, art, center, key):
        self.player = bios.AnimationPlayer(art["gold"].animation([4, 5, 6], 0.07))
        self.sprite = art["gold"].sprite(key, 4, x=center.x - 8, y=center.y - 8, z=2)

    def update(self):
        self.player.advance(bios.PlaybackMode.single())
        self.player.apply_to(self.sprite)
