"""Two schools of fish, each one PathSwarm and one SpriteBatch. Up and Down change their size, A pauses."""

import numpy as np

import bios
from bios import FacingPolicy, PathPacing, SpritePathMove, SpritePathNode
from vconsole import Button

TITLE = "Swarm"
PROFILE = "genesis"
EXPANDED = True

SIZES = [200, 1000, 4000, 10_000]
FIGURE_OF_EIGHT = [(156, 100), (215, 52), (275, 92), (225, 146), (156, 100), (92, 56), (36, 104), (90, 148)]


class School:
    def __init__(self, key, art, moves, speed, start, offset_ticks, spread):
        swim = art.animation(duration=0.15)
        nodes = [
            SpritePathNode(move, PathPacing.speed(speed), facing=FacingPolicy.FLIP_X, animation=swim)
            for move in moves
        ]
        self.swarm = bios.PathSwarm(nodes, len(spread), start=start, offset_ticks=offset_ticks)
        self.batch = bios.SpriteBatch(key, len(spread), atlas=art.atlas, palette=art.palette)
        self.spread = spread.round().astype(int)

    def update(self):
        self.swarm.advance()
        before = self.batch.x.copy()
        self.swarm.apply_to(self.batch)
        # A route's points are the same for all, so each fish keeps its own offset to fill the school out.
        self.batch.x += self.spread[:, 0]
        self.batch.y += self.spread[:, 1]
        # A fish that starts a new lap on the other side must not be drawn sliding across the screen.
        self.batch.generation[abs(self.batch.x - before) > 16] += 1


def schools(gold, silver, total, seed):
    rng = np.random.default_rng(seed)
    count = total // 2
    width = 3 + count**0.28
    # The gold fish share a closed curve, and their offsets in time spread them along it.
    ring = [SpritePathMove.on_curve(bios.Curve.through_points(FIGURE_OF_EIGHT, closed=True))]
    offsets = rng.triangular(0, 420, 520, count).astype(int)
    circling = School("gold", gold, ring, 60, (0, 0), offsets, rng.normal(0, width, (count, 2)))
    # Each silver fish has its own start beyond the left edge, so they funnel in to the first point.
    starts = np.column_stack([np.full(count, -50), rng.uniform(0, 200, count)])
    stream = [SpritePathMove.through([(110, 176), (200, 168), (285, 70), (370, 30)])]
    passing = School(
        "silver",
        silver,
        stream,
        75,
        starts,
        rng.integers(0, 4000, count),
        rng.normal(0, width / 2, (count, 2)),
    )
    return [passing, circling]


def main(console):
    video = bios.Video(console)
    reef = video.load("reef.png").layer("reef")
    arts = [video.load(name, frame_size=(8, 8)) for name in ("gold.png", "silver.png")]
    size = 1
    shown_size = None
    while True:
        pressed = console.pad.pressed
        size = min(max(size + (Button.UP in pressed) - (Button.DOWN in pressed), 0), len(SIZES) - 1)
        if size != shown_size:
            shown_size = size
            fish = schools(*arts, SIZES[size], console.rng.getrandbits(32))
        for school in fish:
            if Button.A in pressed:
                school.swarm.playing = not school.swarm.playing
            school.update()
        label = bios.Text(f"▲▼ {SIZES[size]:,} fish   A pause", 8, 210, shadow=True)
        video.submit(
            bios.Frame([reef, bios.SpriteLayer("fish", [school.batch for school in fish], z=1), label])
        )
        yield
