"""Foes, logs and acorns, made from a map's objects.

Each has its place from the level's clock alone, so those out of sight need no updates. `left` and `right`
bound all that it can reach.
"""

import math

import bios
from bios import Easing, FacingPolicy, PathPacing, SpritePathMove, SpritePathNode

# Kind: sheet, frames, seconds a frame, and whether it can be jumped on.
FOES = {
    "beetle": ("red", [0, 1], 0.15, True),
    "fish": ("red", [2, 3], 0.1, True),
    "burr": ("red", [4, 5, 6], 0.08, False),
    "bee": ("gold", [0, 1], 0.05, True),
}
WHEEL_RADIUS, WHEEL_FRAMES, WHEEL_LOGS = 42, 480, 3


def populate(level, art):
    """The foes, the rides and the acorns of a level."""
    foes, rides, acorns = [], [], []
    for item in level.objects:
        if item.kind in FOES:
            foes += [Foe(item, number, art) for number in range(item.properties.get("count", 1))]
        elif item.kind in ("lift", "wheel"):
            rides.append(Ride(item, art))
            if item.properties.get("cargo") == "acorn":
                acorns.append(Acorn(item, art, rides[-1]))
        elif item.kind == "acorn":
            acorns.append(Acorn(item, art))
    return foes, rides, acorns


def reach(item, margin):
    return item.bounds.x - margin, item.bounds.x + item.bounds.width + margin


def leap(item, **style):
    """Up out of the water, down again, and a rest."""
    low, high = item.points
    nodes = [
        SpritePathNode(SpritePathMove.to(high), PathPacing.eased(0.7, Easing.OUT_QUAD), **style),
        SpritePathNode(SpritePathMove.to(low), PathPacing.eased(0.7, Easing.IN_QUAD), label="dive", **style),
        SpritePathNode(SpritePathMove.stay(), PathPacing.eased(1.3), **style),
    ]
    return bios.SpritePath(nodes, low)


class Foe:
    def __init__(self, item, number, art):
        sheet, frames, seconds, self.soft = FOES[item.kind]
        style = {"animation": art[sheet].animation(frames, seconds), "facing": FacingPolicy.FLIP_X}
        speed = item.properties.get("speed", 30)
        self.path = leap(item, **style) if item.kind == "fish" else item.route(speed, back=True, **style)
        # The members of a swarm share a route, 18 pixels apart.
        self.head_start = item.properties.get("delay", 0) + round(number * 18 * 60 / speed)
        self.sprite = art[sheet].sprite(f"{item.kind} {item.id}.{number}", origin=(8, 16))
        self.body = bios.Body(0, 0, 10, 10)
        self.left, self.right = reach(item, 8)

    def place(self, clock):
        self.path.elapsed_ticks = clock + self.head_start
        self.path.apply_to(self.sprite)
        self.sprite.flip_y = self.path.current_node.label == "dive"
        self.body.x, self.body.y = self.sprite.x - 5, self.sprite.y - 12


class Ride:
    """Logs attached to a hub, which may follow a route. A lift has one log, and a wheel three on chains."""

    def __init__(self, item, art):
        self.hub = bios.Actor(item.x, item.y)
        self.path = item.route(item.properties["speed"], back=True, wait=0.7) if item.points else None
        self.turning, self.parts = [], []
        if item.kind == "wheel":
            self.attach(art["link"], f"hub {item.id}")
            for number in range(WHEEL_LOGS):
                link = self.attach(art["link"], f"link {item.id}.{number}")
                log = self.attach(art["deck"], f"log {item.id}.{number}")
                angle = math.tau * number / WHEEL_LOGS
                self.turning += [(link, WHEEL_RADIUS / 2, angle), (log, WHEEL_RADIUS, angle)]
            self.logs = [actor for actor, _, _ in self.turning[1::2]]
        else:
            self.logs = [self.attach(art["deck"], f"log {item.id}")]
        self.platforms = [bios.Body(0, 0, 40, 8) for _ in self.logs]
        self.sprites = [sprite for _, sprite in self.parts]
        self.left, self.right = reach(item, 20 + WHEEL_RADIUS)

    def attach(self, art, key):
        actor = bios.Actor(self.hub.x, self.hub.y + 4, art.size)
        actor.parent = self.hub
        self.parts.append((actor, art.sprite(key, z=-1)))
        return actor

    def place(self, clock):
        if self.path:
            self.path.elapsed_ticks = clock
            self.hub.x, self.hub.y = map(round, self.path.position)
        for actor, radius, angle in self.turning:
            angle += math.tau * clock / WHEEL_FRAMES
            # Whole pixels, or the rider would shiver against his log.
            actor.relative_x = round(radius * math.cos(angle))
            actor.relative_y = round(radius * math.sin(angle)) + 4
        for actor, sprite in self.parts:
            actor.apply_to(sprite)
        for log, platform in zip(self.logs, self.platforms, strict=True):
            platform.x, platform.y = log.x - 20, log.y - 4


class Acorn:
    """It lies on the ground, or is attached to a ride's first log."""

    def __init__(self, item, art, ride=None):
        self.actor = bios.Actor(item.x, item.y - 8, (16, 16))
        self.left, self.right = (ride.left, ride.right) if ride else reach(item, 8)
        if ride:
            self.actor.parent = ride.logs[0]
            self.actor.relative_x, self.actor.relative_y = 0, -12
        self.frames = art["gold"].frames[2:4]
        self.sprite = art["gold"].sprite(f"acorn {item.id}")
        self.body = bios.Body(0, 0, 16, 16)

    def place(self, clock):
        self.actor.apply_to(self.sprite)
        self.sprite.tile = self.frames[clock // 20 % 2].tile
        self.body.x, self.body.y = self.sprite.x, self.sprite.y


class Puff:
    """What is left of something taken or beaten."""

    def __init__(self, art, body, key):
        self.player = bios.AnimationPlayer(art["gold"].animation([4, 5, 6], 0.07))
        self.sprite = art["gold"].sprite(key, 4, x=body.center.x - 8, y=body.center.y - 8, z=2)

    def advance(self):
        """False once it has gone."""
        self.player.advance(bios.PlaybackMode.single())
        self.player.apply_to(self.sprite)
        return not self.player.finished
