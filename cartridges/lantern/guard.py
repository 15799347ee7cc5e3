"""A guard. His patrol is a path drawn in the map, and he reacts to Wick by interrupting that path."""

from functools import lru_cache
from math import dist

import bios
from bios import PathPacing, SpritePathMove, SpritePathNode

VIEW_DEGREES = 56
TURN_DEGREES_PER_TICK = 6
# Suspicion rises by 1 for each tick that he sees Wick, or by 2 if Wick is within NEARBY pixels.
SUSPICION_TO_CHASE = 32
NEARBY = 30
TICKS_BETWEEN_CHASE_PLANS = 8
# Speeds are in pixels a second. Wick's is 60.
WALK_SPEED = 36
RUN_SPEED = 66
GLANCE_DEGREES = {"left": -75, "right": 75}
# A guard's properties in the map override these.
DEFAULTS = {"look": "guard", "speed": 28, "wait": 1.0, "sight": 54, "heading": 0}


@lru_cache(16)  # A guard often stands still, and then his view does not change.
def view_cone(opaque_walls, position, reach, heading):
    return opaque_walls.field_of_view(position, reach, heading, VIEW_DEGREES)


def stand(seconds, label):
    return SpritePathNode(SpritePathMove.stay(), PathPacing.eased(seconds), label=label)


def walk(walls, start, goal, speed, label):
    """Return the path nodes that lead around the walls to a goal."""
    points = walls.find_path(start, goal, radius=5, nearest=True)
    pacing = PathPacing.speed(speed)
    return [SpritePathNode(SpritePathMove.to(point), pacing, label=label) for point in points]


class Guard:
    def __init__(self, patrol):
        """`patrol` is a map object: a polygon to walk around, a polyline to pace, or a point to stand at."""
        settings = DEFAULTS | patrol.properties
        self.key = f"guard {patrol.id}"
        self.sheet = settings["look"]
        self.calm_sight = settings["sight"]
        self.post_heading = settings["heading"]
        if patrol.shape == "point":
            self.path = bios.SpritePath([stand(1, "post")], patrol.center)
            self.heading = self.post_heading
        else:
            turns_back = patrol.shape == "polyline"
            self.path = patrol.route(settings["speed"], back=turns_back, wait=settings["wait"])
            self.heading = (patrol.points[1] - patrol.points[0]).angle
        self.position = self.path.position
        self.left_patrol_at = self.position
        self.target = self.position  # This is where he last saw or heard something.
        self.suspicion = 0

    @property
    def state(self):
        """What he is doing, which is the label of the path node that he is on."""
        return self.path.current_node.label

    @property
    def sight(self):
        """How many pixels he can see."""
        return self.calm_sight * (1.4 if self.state == "chase" else 1)

    @property
    def is_alert(self):
        return self.suspicion > 0 or self.state == "chase"

    def view(self, room):
        return view_cone(room.opaque_walls, self.position, self.sight, self.heading)

    def update(self, room):
        if self.sees_wick(room):
            self.react_to_wick(room)
        else:
            self.suspicion = max(self.suspicion - 0.25, 0)
        self.path.advance()
        self.position = self.path.position
        shortest_turn = (self.wanted_heading() - self.heading + 180) % 360 - 180
        self.heading += min(max(shortest_turn, -TURN_DEGREES_PER_TICK), TURN_DEGREES_PER_TICK)

    def sees_wick(self, room):
        wick = room.wick.position
        distance = dist(wick, self.position)
        if room.wick_hidden or distance > self.sight:
            return False
        if distance < room.light_around_wick:  # Light gives Wick away even from behind.
            return room.opaque_walls.raycast(self.position, wick) is None
        return self.view(room).contains(wick)

    def react_to_wick(self, room):
        self.target = room.wick.position
        rise = 2 if dist(self.target, self.position) < NEARBY else 1
        self.suspicion = min(self.suspicion + rise, 2 * SUSPICION_TO_CHASE)
        if self.suspicion >= SUSPICION_TO_CHASE:
            self.chase(room)
        elif self.state not in ("startle", "chase"):
            self.investigate(room)

    def hear(self, room, position):
        if self.state not in ("startle", "chase"):
            self.target = position
            self.investigate(room, startled=self.state != "investigate")

    def investigate(self, room, startled=True):
        pause = stand(0.7 if startled else 0, "startle")
        self.detour(room, [pause, *walk(room.walls, self.position, self.target, WALK_SPEED, "investigate")])
        if startled:
            room.events.append("huh")

    def chase(self, room):
        if self.state != "chase":
            room.events.append("alarm")
        elif self.path.elapsed_ticks < TICKS_BETWEEN_CHASE_PLANS:
            return
        self.detour(room, walk(room.walls, self.position, self.target, RUN_SPEED, "chase"))

    def detour(self, room, way_out):
        """Follow `way_out`, look around, and walk back.

        A path resumes from wherever its interrupt ends. He therefore returns to the exact point where he
        left his patrol, or the whole patrol would shift.
        """
        if self.path.interrupted:
            self.path.pop_interrupt()
        else:
            self.left_patrol_at = self.position
        look_around = [stand(0.7, "look"), stand(0.9, "left"), stand(1.1, "right")]
        way_back = walk(room.walls, way_out[-1].move.destination, self.left_patrol_at, WALK_SPEED, "return")
        self.path.interrupt([*way_out, *look_around, *way_back])

    def wanted_heading(self):
        if self.state == "startle":
            return (self.target - self.position).angle
        if self.state == "post":
            return self.post_heading
        return self.path.facing.angle + GLANCE_DEGREES.get(self.state, 0)
