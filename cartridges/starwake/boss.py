"""A boss is a hull with jointed arms. Hits are tested with masks, so a shot can pass between open jaws."""

import itertools
import math

import guns
from assets import art
from raiders import HIT_FLASH
from timing import wait

import bios
from bios import Anchor, Space, Transform, Vec2

# These are the frames of the limbs' sheet.
LINK, CLAW_1, CLAW_2, CALM_EYE, TIDE_EYE = range(5)
HINGE = (5, 12)
LIMB_ANCHORS = [Anchor("end", 18, 12)]
HULL_ANCHORS = [Anchor("eye", 26, 48), Anchor("upper", 46, 28), Anchor("lower", 46, 68)]
UPPER, LOWER = -1, 1
ENTRY = Vec2(470, 116)
HOME = Vec2(266, 116)
CLAW_HEALTH = 50


class Arm:
    """A chain of links that stops shots. The claw at its end fires until it is destroyed."""

    def __init__(self, boss, side, links, shoulder_degrees):
        self.boss = boss
        self.mission = boss.mission
        self.side = side
        self.shoulder_degrees = shoulder_degrees
        self.health = CLAW_HEALTH
        joint = {"origin": HINGE, "pivot": HINGE, "anchors": LIMB_ANCHORS, "flip_y": side == LOWER}
        self.links = [boss.limbs.sprite(self.mission.new_key(), LINK, **joint) for _ in range(links)]
        self.claw = boss.limbs.sprite(self.mission.new_key(), CLAW_1, **joint)
        self.parts = [*self.links, self.claw]
        # A mask follows its sprite, so these need to be made only once.
        self.link_masks = [link.mask(Space.LAYER) for link in self.links]
        self.claw_mask = self.claw.mask(Space.LAYER)
        self.snap = bios.AnimationPlayer(boss.limbs.animation([CLAW_1, CLAW_2], 0.27))
        self.gun = guns.forever(guns.snipe, self.mission, self)

    def update(self):
        mission = self.mission
        self.pose()
        damage = mission.absorb_shots(mission.shots.touching(self.claw_mask))
        mission.absorb_shots(mission.shots.touching(*self.link_masks))
        self.claw.regions = HIT_FLASH if damage else ()
        self.health -= damage
        if self.boss.is_roaming:
            next(self.gun)

    def pose(self):
        """Hang each part from the end of the one before, and let a wave run along the arm."""
        joint = self.boss.hull.anchor("upper" if self.side == UPPER else "lower", Space.LAYER)
        degrees = self.shoulder_degrees
        for number, part in enumerate(self.parts):
            part.x, part.y = joint
            part.transform = Transform.rotation(180 - self.side * degrees)
            joint = part.anchor("end", Space.LAYER)
            wave = math.sin(self.boss.ticks / 40 - 0.6 * number + self.shoulder_degrees + self.side)
            degrees -= 15 + 13 * wave
        self.position = joint  # The gun fires from here.
        self.snap.advance()
        self.snap.apply_to(self.claw)

    def explode(self):
        self.mission.score += 2000
        for part in self.parts:
            self.mission.explode((part.x, part.y), 10)


class Boss:
    def __init__(self, mission):
        self.mission = mission
        self.full_health = mission.scale_health(mission.stage.boss_health)
        self.health = self.full_health
        self.limbs = art(mission.video, f"limbs{mission.number}", (24, 24))
        hull_art = art(mission.video, f"hull{mission.number}")
        self.hull = hull_art.sprite("hull", x=ENTRY.x, y=ENTRY.y, z=1, origin=(48, 48), anchors=HULL_ANCHORS)
        glow = bios.Glow(self.limbs.palette.colors[-3], radius=12)
        self.eye = self.limbs.sprite("eye", CALM_EYE, z=2, origin=(12, 12), effects=[glow])
        self.arms = []
        for links, shoulder_degrees in mission.stage.boss_arms:
            self.arms += [Arm(self, side, links, shoulder_degrees) for side in (UPPER, LOWER)]
        self.position = ENTRY
        self.ticks = 0
        self.roaming_ticks = 0
        self.attack = None
        self.script = self.fight()

    @property
    def parts(self):
        return [self.hull, self.eye, *(part for arm in self.arms for part in arm.parts)]

    @property
    def is_roaming(self):
        """During the tide attack it holds still and its claws stop firing, so that the lanes stay open."""
        return self.attack not in (None, guns.tide)

    def fight(self):
        yield from wait(130)
        for attack in itertools.cycle(self.mission.stage.boss_attacks):
            self.attack = attack
            yield from wait(50)
            yield from attack(self.mission, self)

    def update(self):
        self.ticks += 1
        self.move()
        for arm in list(self.arms):
            arm.update()
            if arm.health <= 0:
                arm.explode()
                self.arms.remove(arm)
        hits = self.mission.shots.touching(self.hull.mask(Space.LAYER))
        self.hurt(self.mission.absorb_shots(hits))
        if self.health:
            next(self.script)

    def move(self):
        if self.is_roaming:
            self.roaming_ticks += 1
        in_tide = self.attack is guns.tide
        wanted_y = HOME.y if in_tide else HOME.y + 36 * math.sin(self.roaming_ticks / 80)
        self.hull.x += (HOME.x - self.hull.x) * 0.03
        self.hull.y += (wanted_y - self.hull.y) * 0.06
        self.position = self.hull.anchor("eye", Space.LAYER)
        self.eye.x, self.eye.y = self.position
        self.eye.frame = TIDE_EYE if in_tide else CALM_EYE

    def touches(self, point):
        if not self.health:
            return False
        nearby = (part for part in self.parts if abs(part.x - point.x) < part.size[0])
        return any(part.mask(Space.LAYER).contains(point) for part in nearby)

    def hurt(self, damage):
        self.health = max(self.health - damage, 0)

    def die(self):
        """This script blows up the arms one by one, and then the hull."""
        mission = self.mission
        self.attack = None
        for blast in range(18):
            offset = Vec2.from_angle(guns.SCATTER_DEGREES * blast, mission.console.rng.uniform(8, 40))
            mission.explode(offset + (self.hull.x, self.hull.y), 12)
            if self.arms and blast % 3 == 0:
                self.arms[0].health = 0
            yield from wait(7)
        mission.explode((self.hull.x, self.hull.y), 48)
