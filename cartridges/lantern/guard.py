"""A guard. His round comes from the map, and all else that he does is an interrupt of it."""

from functools import lru_cache
from math import dist

import bios
from bios import PathPacing, SpritePathMove, SpritePathNode

SPREAD = 56  # degrees
TURN = 6  # degrees a frame
CERTAIN = 32  # frames for which he must see Wick before he gives chase, or half that from nearby
NEARBY = 30
WALK, RUN = 36, 66  # pixels a second; Wick makes 60


@lru_cache(16)  # Much of the time a guard stands still.
def beam(screens, position, sight, heading):
    return screens.field_of_view(position, sight, heading, SPREAD)


def stand(seconds, label):
    return SpritePathNode(SpritePathMove.stay(), PathPacing.eased(seconds), label=label)


def walk(walls, start, goal, speed, label):
    way = walls.find_path(start, goal, radius=5, nearest=True)
    return [SpritePathNode(SpritePathMove.to(point), PathPacing.speed(speed), label=label) for point in way]


class Guard:
    def __init__(self, drawn):
        """`drawn` is a map object: a polygon to go round, a polyline to pace, or a point to stand at."""
        settings = {"look": "guard", "speed": 28, "wait": 1.0, "sight": 54, "heading": 0} | drawn.properties
        self.key, self.look, self.calm_sight = f"guard {drawn.id}", settings["look"], settings["sight"]
        if drawn.shape == "point":
            self.path = bios.SpritePath([stand(1, "post")], drawn.center)
        else:
            self.path = drawn.route(settings["speed"], back=drawn.shape == "polyline", wait=settings["wait"])
        self.position = self.left_round_at = self.interest = self.path.position
        self.post_heading = settings["heading"]
        self.heading = (drawn.points[1] - drawn.points[0]).angle if drawn.points else self.post_heading
        self.doubt = 0

    @property
    def doing(self):
        return self.path.current_node.label

    @property
    def sight(self):
        return self.calm_sight * (1.4 if self.doing == "chase" else 1)

    @property
    def wary(self):
        return self.doubt > 0 or self.doing == "chase"

    def view(self, room):
        return beam(room.screens, self.position, self.sight, self.heading)

    def update(self, room):
        if self.sees_wick(room):
            self.interest = room.wick.position
            self.doubt = min(self.doubt + 1 + (dist(self.interest, self.position) < NEARBY), 2 * CERTAIN)
            if self.doubt >= CERTAIN:
                self.chase(room)
            elif self.doing not in ("startle", "chase"):
                self.investigate(room)
        else:
            self.doubt = max(self.doubt - 0.25, 0)
        self.path.advance()
        self.position = self.path.position
        turn = (self.wanted_heading() - self.heading + 180) % 360 - 180
        self.heading += min(max(turn, -TURN), TURN)

    def sees_wick(self, room):
        wick = room.wick.position
        distance = dist(wick, self.position)
        if room.hidden or distance > self.sight:
            return False
        if distance < room.glow:  # Light gives Wick away even from behind.
            return room.screens.raycast(self.position, wick) is None
        return self.view(room).contains(wick)

    def hear(self, room, noise):
        if self.doing not in ("startle", "chase"):
            self.interest = noise
            self.investigate(room, startled=self.doing != "investigate")

    def investigate(self, room, startled=True):
        way = walk(room.walls, self.position, self.interest, WALK, "investigate")
        self.detour(room, [stand(0.7 * startled, "startle"), *way])
        if startled:
            room.events.append("huh")

    def chase(self, room):
        if self.doing != "chase":
            room.events.append("alarm")
        elif self.path.elapsed_ticks < 8:
            return
        self.detour(room, walk(room.walls, self.position, self.interest, RUN, "chase"))

    def detour(self, room, there):
        """Go there, look around, and return to where the round was left, which then goes on unshifted."""
        if self.path.interrupted:
            self.path.pop_interrupt()
        else:
            self.left_round_at = self.position
        back = walk(room.walls, there[-1].move.destination, self.left_round_at, WALK, "return")
        self.path.interrupt([*there, stand(0.7, "look"), stand(0.9, "left"), stand(1.1, "right"), *back])

    def wanted_heading(self):
        match self.doing:
            case "startle":
                return (self.interest - self.position).angle
            case "post":
                return self.post_heading
            case doing:
                return self.path.facing.angle + {"left": -75, "right": 75}.get(doing, 0)
