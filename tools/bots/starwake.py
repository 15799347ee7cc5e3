"""Make Starwake's recordings again: `python -m tools.bots.starwake`.

The bots read the running scene for what is on screen, and act only through the pads.
"""

import numpy as np

import bios
from tools.folders import RECORDINGS
from vconsole import Button
from vconsole.testing import record, tap, wait

NOTHING = Button(0)
ACROSS, DOWN = {-1: Button.LEFT, 0: NOTHING, 1: Button.RIGHT}, {-1: Button.UP, 0: NOTHING, 1: Button.DOWN}
MOVES = [
    (ACROSS[dx] | DOWN[dy] | focus, complex(*bios.Vec2(dx, dy).unit * speed))
    for focus, speed in ((Button.C, 1.15), (NOTHING, 2.3))
    for dx in ACROSS
    for dy in DOWN
]
AHEAD = np.array([1, 2, 4, 6, 9, 12, 16, 22])
# Each move is held for a few frames, and then the ship waits.
OFFSETS = np.array([step for _, step in MOVES])[:, None] * np.minimum(AHEAD, 9)


def goal(mission, ship):
    """Where the ship would like to be: on a pod, or level with the most valuable target."""
    if mission.pods:
        return complex(*mission.pods[0].position)
    side = (2 * ship.player - 1) * (len(mission.ships) - 1)
    if mission.boss:
        return complex(70 + 30 * ship.player, mission.boss.position.y + 12 * side)
    targets = [raider for raider in mission.raiders if ship.position.x + 20 < raider.position.x < 320]
    best = max(
        targets, key=lambda one: one.kind.radius * 9 - abs(one.position.y - ship.position.y), default=None
    )
    return complex(50 + 20 * ship.player, best.position.y + 9 * side if best else 112 + 36 * side)


def steer(mission, ship):
    places = complex(*ship.position) + OFFSETS
    places = places.real.clip(12, 304) + 1j * places.imag.clip(22, 216)
    bullets, near = mission.bullets, mission.bullets.near(ship.position, 55)
    x, y = bullets.centers(near)
    future = (x + 1j * y)[:, None] + (bullets.vx[near] + 1j * bullets.vy[near])[:, None] * AHEAD
    room = abs(places[:, None] - future).min(axis=1, initial=99)
    for raider in mission.raiders:
        future = complex(*raider.position) + 1.6 * complex(*raider.path.facing) * AHEAD
        room = np.minimum(room, abs(places - future) - raider.kind.radius)
    danger = (np.maximum(9 - room, 0) ** 2 / np.sqrt(AHEAD)).sum(axis=1)
    choice = np.argmin(4 * danger + abs(places[:, 3] - goal(mission, ship)))
    return MOVES[choice][0] | Button.A | (Button.B if ship.struck == 4 else NOTHING)


def ace(console):
    """Dodge and shoot, with every ship, until the game ends."""
    stack = bios.SceneStack.of(console)
    while hasattr(mission := stack.scenes[-1], "bullets"):
        pads = [steer(mission, ship) for ship in mission.ships]
        yield (*pads, NOTHING)[:2]


def rammer(console):
    """Shoot for a while, and then fly into whatever comes."""
    stack = bios.SceneStack.of(console)
    while hasattr(mission := stack.scenes[-1], "bullets"):
        ship = mission.ships[0]
        ahead = [raider.position.y for raider in mission.raiders if raider.position.x > ship.position.x]
        gap = ahead[0] - ship.position.y if ahead else 0
        yield DOWN[int(gap > 2) - int(gap < -2)] | (Button.A if mission.ticks < 420 else NOTHING)


ONE_PLAYER = wait(30) + tap(Button.START)
TWO_PLAYERS = wait(30) + tap(Button.DOWN) + tap(Button.START)


def main():
    RECORDINGS.mkdir(parents=True, exist_ok=True)
    for name, menu, bot in (("win", TWO_PLAYERS, ace), ("lose", ONE_PLAYER, rammer)):
        console = record("starwake", RECORDINGS / f"starwake_{name}.vrec", menu, wait(20), bot, wait(60))
        print(f"{name}: {console.steps} steps, {type(bios.SceneStack.of(console).scenes[-1]).__name__}")


if __name__ == "__main__":
    main()
