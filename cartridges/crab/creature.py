"""The crab: nineteen sprites, each hung by its hinge from an anchor on its parent."""

import math

import bios
from bios import Anchor, Space, Transform

ROW = 6 * 20  # the limbs' first tile
HIPS = [("hip 0", 52, 33), ("hip 1", 46, 38), ("hip 2", 38, 40)]
# (tile, size, anchors)
SHAPES = {
    "body": (0, (64, 48), [("hinge", 32, 30), ("shoulder", 53, 27), *HIPS]),
    "arm": (ROW, (32, 24), [("hinge", 4, 12), ("end", 24, 12)]),
    "hand": (ROW + 4, (32, 24), [("hinge", 4, 12), ("end", 12, 10), ("grip", 24, 9)]),
    "finger": (ROW + 8, (24, 24), [("hinge", 3, 12)]),
    "thigh": (ROW + 12, (24, 24), [("hinge", 3, 12), ("end", 19, 12)]),
    "shin": (ROW + 16, (32, 24), [("hinge", 3, 12)]),
}
ANCHORS = {kind: [Anchor(*anchor) for anchor in anchors] for kind, (_, _, anchors) in SHAPES.items()}


class Crab:
    def __init__(self, art):
        self.art = art
        self.x = 160.0
        self.stride = 0.0
        self.lift = 45.0  # degrees above the horizontal
        self.gape = 1.0

    def part(self, kind, key, at, degrees, side, z):
        """The art points right. A left limb is its mirror image, and its anchors mirror with it."""
        tile, size, _ = SHAPES[kind]
        sprite = bios.Sprite(key, *at, z, size, self.art.atlas, tile, self.art.palette, anchors=ANCHORS[kind])
        sprite.flip_x = side < 0
        sprite.origin = sprite.pivot = sprite.anchor("hinge", Space.QUAD)
        sprite.transform = Transform.rotation(degrees * side)
        return sprite

    def pose(self, seconds):
        """Returns the body, the legs' parts, and an (arm, hand, finger) for each side."""
        bob = 1.5 * math.sin(2 * self.stride) + math.sin(2 * seconds)
        body = self.part("body", "body", (self.x, 171 + bob), 4 * math.sin(self.stride), 1, z=3)
        legs, claws = [], []
        for side, name in ((-1, "left"), (1, "right")):

            def socket(label, side=side):
                x, y = body.anchor(label, Space.QUAD)
                return body.to_layer((32 + side * (x - 32), y))

            for n in range(3):
                swing = math.sin(self.stride + 2.1 * n + side)
                bend = 4 + 16 * n + 14 * swing
                thigh = self.part("thigh", f"{name} thigh {n}", socket(f"hip {n}"), bend, side, z=0)
                knee = thigh.anchor("end", Space.LAYER)
                legs += [
                    thigh,
                    self.part("shin", f"{name} shin {n}", knee, 66 + 12 * n - 10 * swing, side, z=1),
                ]
            raised = -self.lift + 4 * math.sin(3 * seconds + side)
            arm = self.part("arm", f"{name} arm", socket("shoulder"), raised + 10, side, z=2)
            hand = self.part("hand", f"{name} hand", arm.anchor("end", Space.LAYER), raised - 25, side, z=6)
            knuckle = hand.anchor("end", Space.LAYER)
            finger = self.part("finger", f"{name} finger", knuckle, raised - 20 - 50 * self.gape, side, z=5)
            claws.append((arm, hand, finger))
        return body, legs, claws
