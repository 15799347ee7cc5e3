"""A hull with jointed arms. Hits go by mask, so shots slip past a claw and between the open jaws."""

import itertools
import math

import guns
from assets import art
from raiders import HURT

import bios
from bios import Anchor, Space, Transform, Vec2

LINK, CLAW, EYE = 0, 1, 3  # frames of the limbs' sheet; the claw and the eye have two each
HINGE = (5, 12)
SOCKETS = [Anchor("eye", 26, 48), Anchor("upper", 46, 28), Anchor("lower", 46, 68)]


class Arm:
    """A chain of links that stops shots, and a claw that fires until it is shot off."""

    def __init__(self, boss, side, links, spread):
        self.boss, self.side, self.spread, self.health = boss, side, spread, 50
        joints = {"origin": HINGE, "pivot": HINGE, "anchors": [Anchor("end", 18, 12)], "flip_y": side > 0}
        frames = [LINK] * links + [CLAW]
        self.parts = [boss.limbs.sprite(boss.mission.new_key(), frame, **joints) for frame in frames]
        self.masks = [part.mask(Space.LAYER) for part in self.parts]  # these follow their sprites
        self.gun = guns.forever(guns.snipe, boss.mission, self)

    def update(self):
        boss, mission, claw = self.boss, self.boss.mission, self.parts[-1]
        self.position = boss.hull.anchor("upper" if self.side < 0 else "lower", Space.LAYER)
        bend = self.spread
        for number, part in enumerate(self.parts):
            part.x, part.y = self.position
            part.transform = Transform.rotation(180 - self.side * bend)
            self.position = part.anchor("end", Space.LAYER)
            bend -= 15 + 13 * math.sin(boss.ticks / 40 - 0.6 * number + self.spread + self.side)
        claw.tile = boss.limbs.frames[CLAW + boss.ticks // 16 % 2].tile
        damage = mission.absorb(mission.shots.touching(self.masks[-1]))
        mission.absorb(mission.shots.touching(*self.masks[:-1]))
        claw.regions = HURT if damage else ()
        self.health -= damage
        if boss.attack not in (None, guns.tide):
            next(self.gun)

    def explode(self):
        self.boss.mission.score += 2000
        for part in self.parts:
            self.boss.mission.explode((part.x, part.y), 10)


class Boss:
    def __init__(self, mission):
        self.mission, stage = mission, mission.stage
        self.health = self.full_health = mission.toughened(stage.health)
        self.limbs = art(mission.video, f"limbs{mission.number}", (24, 24))
        self.hull = art(mission.video, f"hull{mission.number}").sprite(
            "hull", x=470, y=116, z=1, origin=(48, 48), anchors=SOCKETS
        )
        glow = bios.Glow(self.limbs.palette.colors[-3], radius=12)
        self.eye = self.limbs.sprite("eye", EYE, z=2, origin=(12, 12), effects=[glow])
        self.arms = [Arm(self, side, *pair) for pair in stage.arms for side in (-1, 1)]
        self.position = Vec2(self.hull.x, self.hull.y)
        self.ticks = self.drift = 0
        self.attack = None
        self.script = self.fight()

    @property
    def parts(self):
        return [self.hull, self.eye, *(part for arm in self.arms for part in arm.parts)]

    def fight(self):
        yield from range(130)
        for attack in itertools.cycle(self.mission.stage.attacks):
            self.attack = attack
            yield from range(50)
            yield from attack(self.mission, self)

    def update(self):
        self.ticks += 1
        self.drift += self.attack not in (None, guns.tide)
        # It holds still in the middle for the tide, so that the lanes stay open.
        height = 116 if self.attack is guns.tide else 116 + 36 * math.sin(self.drift / 80)
        self.hull.x += (266 - self.hull.x) * 0.03
        self.hull.y += (height - self.hull.y) * 0.06
        self.eye.x, self.eye.y = self.position = self.hull.anchor("eye", Space.LAYER)
        self.eye.tile = self.limbs.frames[EYE + (self.attack is guns.tide)].tile
        for arm in list(self.arms):
            arm.update()
            if arm.health <= 0:
                arm.explode()
                self.arms.remove(arm)
        self.hurt(self.mission.absorb(self.mission.shots.touching(self.hull.mask(Space.LAYER))))
        if self.health:
            next(self.script)

    def touches(self, point):
        close = (part for part in self.parts if abs(part.x - point.x) < part.size[0])
        return self.health and any(part.mask(Space.LAYER).contains(point) for part in close)

    def hurt(self, damage):
        self.health = max(self.health - damage, 0)

    def die(self):
        """The arms go one by one, and then the hull."""
        mission, self.attack = self.mission, None
        for blast in range(18):
            scatter = Vec2.from_angle(137 * blast, mission.console.rng.uniform(8, 40))
            mission.explode(scatter + (self.hull.x, self.hull.y), 12)
            if self.arms and blast % 3 == 0:
                self.arms[0].health = 0
            yield from range(7)
        mission.explode((self.hull.x, self.hull.y), 48)
