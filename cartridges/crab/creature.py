"""The crab: nineteen sprites, each hung by its hinge from an anchor on its parent."""

import math
from typing import NamedTuple

from bios import Anchor, Space, Transform

LIMB_TILE = 6 * 20  # The limbs start on the sheet's seventh row of tiles.
BODY_MIDDLE_X = 32


class Part(NamedTuple):
    tile: int
    size: tuple[int, int]
    anchors: list[Anchor]


HIPS = [Anchor("hip 0", 52, 33), Anchor("hip 1", 46, 38), Anchor("hip 2", 38, 40)]
PARTS = {
    "body": Part(0, (64, 48), [Anchor("hinge", 32, 30), Anchor("shoulder", 53, 27), *HIPS]),
    "arm": Part(LIMB_TILE, (32, 24), [Anchor("hinge", 4, 12), Anchor("end", 24, 12)]),
    "hand": Part(
        LIMB_TILE + 4, (32, 24), [Anchor("hinge", 4, 12), Anchor("end", 12, 10), Anchor("grip", 24, 9)]
    ),
    "finger": Part(LIMB_TILE + 8, (24, 24), [Anchor("hinge", 3, 12)]),
    "thigh": Part(LIMB_TILE + 12, (24, 24), [Anchor("hinge", 3, 12), Anchor("end", 19, 12)]),
    "shin": Part(LIMB_TILE + 16, (32, 24), [Anchor("hinge", 3, 12)]),
}


def socket(body, label, side):
    """Return where a limb joins the body. The left side mirrors the anchors on the right."""
    x, y = body.anchor(label, Space.QUAD)
    return body.to_layer((BODY_MIDDLE_X + side * (x - BODY_MIDDLE_X), y))


class Crab:
    def __init__(self, art):
        self.art = art
        self.x = 160.0
        self.stride = 0.0
        self.lift_degrees = 45.0
        self.gape = 1.0

    def part(self, kind, key, at, degrees, side, z):
        """The art points right. A left limb is its mirror image, and its anchors mirror with it."""
        part = PARTS[kind]
        sprite = self.art.sprite(key, z=z, tile=part.tile, size=part.size, anchors=part.anchors)
        sprite.x, sprite.y = at
        sprite.flip_x = side < 0
        sprite.origin = sprite.pivot = sprite.anchor("hinge", Space.QUAD)
        sprite.transform = Transform.rotation(degrees * side)
        return sprite

    def pose(self, seconds):
        """Return the body, the legs' parts, and an (arm, hand, finger) for each side."""
        bob = 1.5 * math.sin(2 * self.stride) + math.sin(2 * seconds)
        body = self.part("body", "body", (self.x, 171 + bob), 4 * math.sin(self.stride), 1, z=3)
        legs = []
        claws = []
        for side, name in ((-1, "left"), (1, "right")):
            for number in range(len(HIPS)):
                legs += self.leg(body, side, name, number)
            claws.append(self.claw(body, side, name, seconds))
        return body, legs, claws

    def leg(self, body, side, name, number):
        swing = math.sin(self.stride + 2.1 * number + side)
        hip = socket(body, f"hip {number}", side)
        thigh = self.part("thigh", f"{name} thigh {number}", hip, 4 + 16 * number + 14 * swing, side, z=0)
        knee = thigh.anchor("end", Space.LAYER)
        shin = self.part("shin", f"{name} shin {number}", knee, 66 + 12 * number - 10 * swing, side, z=1)
        return thigh, shin

    def claw(self, body, side, name, seconds):
        raised = -self.lift_degrees + 4 * math.sin(3 * seconds + side)
        arm = self.part("arm", f"{name} arm", socket(body, "shoulder", side), raised + 10, side, z=2)
        hand = self.part("hand", f"{name} hand", arm.anchor("end", Space.LAYER), raised - 25, side, z=6)
        knuckle = hand.anchor("end", Space.LAYER)
        finger = self.part("finger", f"{name} finger", knuckle, raised - 20 - 50 * self.gape, side, z=5)
        return arm, hand, finger
