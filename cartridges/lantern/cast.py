"""The sprites of a room."""

import math

import bios
from bios import Vec2

LANTERN, SHUT_LANTERN, MOTH, _, PEBBLE, QUESTION, ALARM, ARROW = range(8)
# For right, down, left and up: the first of three frames, and where Wick holds his lantern.
POSES = [(6, (4, -5)), (0, (3, -4)), (6, (-12, -5)), (3, (-11, -6))]
STEPS = [1, 0, 2, 0]
STANDING = ("post", "wait", "startle", "look", "left", "right")


class Cast:
    def __init__(self, video):
        self.figures = {name: video.load(f"{name}.png", (16, 16)) for name in ("wick", "guard", "baron")}
        self.small = video.load("small.png", (8, 8))

    def figure(self, look, key, position, heading, step, **fields):
        side = round(heading / 90) % 4
        frame = POSES[side][0] + (0 if step is None else STEPS[step % 4])
        x, y = position - (8, 12)
        return self.figures[look].sprite(key, frame, x=x, y=y, z=y, flip_x=side == 2, **fields)

    def thing(self, key, frame, position, **fields):
        return self.small.sprite(key, frame, x=position.x, y=position.y, z=1000, **fields)

    def wick(self, position, heading, frames, step=None, lantern_open=True, alpha=1):
        """Wick, his lantern, and the moth that keeps near it while it shines."""
        hand = position + POSES[round(heading / 90) % 4][1]
        sprites = [
            self.figure("wick", "wick", position, heading, step, alpha=alpha),
            self.thing("lantern", LANTERN if lantern_open else SHUT_LANTERN, hand, alpha=alpha),
        ]
        if lantern_open:
            flutter = Vec2(13 * math.cos(frames / 31) - 4, 3 * math.sin(frames / 9) - 20)
            sprites.append(self.thing("moth", MOTH + frames // 6 % 2, position + flutter))
        return sprites

    def arrow(self, gate, camera, frames):
        """Under the gate, or at the edge of the screen on the way to it."""
        x, y = camera.to_screen(gate + (-4, 10))
        turn = bios.Rotation(1 if x > 156 else 3 if x < -4 else 0)
        place = camera.to_world((min(max(x, 2), 150), max(y, 2) + frames // 15 % 2 * 2))
        return self.thing("arrow", ARROW, place, rotation=turn)

    def layers(self, room, camera):
        """Figures go under the night, and the signs that a player must not miss go over it."""
        wick, frames = room.wick, room.frames
        step = wick.walked // 7 if wick.walked else None
        alpha = 0.5 if room.hidden else 1
        under = self.wick(wick.position, wick.facing.angle, frames, step, wick.lantern_open, alpha)
        over = []
        for guard in room.guards:
            if camera.sees(guard.position, 20):
                doing = guard.doing
                step = None if doing in STANDING else frames // (4 if doing == "chase" else 9)
                over.append(self.figure(guard.look, guard.key, guard.position, guard.heading, step))
                if guard.path.interrupted and doing != "return":
                    mark = ALARM if doing == "chase" else QUESTION
                    over.append(self.thing(f"{guard.key} mark", mark, guard.position - (4, 21)))
        if wick.pebble:
            over.append(self.thing("pebble", PEBBLE, wick.pebble.position - (4, 4 + wick.pebble.height)))
        if not room.cold:
            over.append(self.arrow(room.gate, camera, frames))
        return [
            bios.SpriteLayer("under", under, scroll=camera.scroll),
            bios.SpriteLayer("over", over, scroll=camera.scroll, z=2),
        ]
