"""Record a win and a loss of the starwake cartridge: `python -m tools.bots.starwake`.

The bots read the running scene to learn what is on screen, but act only through the pads. A point is
written as the complex number x + yj, so that one NumPy array holds many and `abs` gives their distances.
"""

import numpy as np

import bios
from tools.bots.scenes import scene_of
from tools.folders import RECORDINGS
from vconsole import Button
from vconsole.testing import record, tap, wait

NOTHING = Button(0)
BUTTON_FOR_DX = {-1: Button.LEFT, 0: NOTHING, 1: Button.RIGHT}
BUTTON_FOR_DY = {-1: Button.UP, 0: NOTHING, 1: Button.DOWN}
# This maps each move's buttons to the velocity that they give the ship.
MOVES = {
    BUTTON_FOR_DX[dx] | BUTTON_FOR_DY[dy] | focus: complex(*bios.Vec2(dx, dy).unit * speed)
    for focus, speed in ((Button.C, 1.15), (NOTHING, 2.3))
    for dx in BUTTON_FOR_DX
    for dy in BUTTON_FOR_DY
}
# The bot looks this many ticks ahead. It supposes that a move is held for 9 ticks, and then released.
TICKS_AHEAD = np.array([1, 2, 4, 6, 9, 12, 16, 22])
OFFSETS = np.array(list(MOVES.values()))[:, None] * np.minimum(TICKS_AHEAD, 9)
SAFE_DISTANCE = 9

ONE_PLAYER = wait(30) + tap(Button.START)
TWO_PLAYERS = wait(30) + tap(Button.DOWN) + tap(Button.START)


def goal(mission, ship):
    """Return where the ship would like to be: on a pod, or level with the most valuable target."""
    if mission.pods:
        return complex(*mission.pods[0].position)
    # Two ships keep apart, one above the target and one below. For a lone ship this is 0.
    side = (2 * ship.player - 1) * (len(mission.ships) - 1)
    if mission.boss:
        return complex(70 + 30 * ship.player, mission.boss.position.y + 12 * side)
    x = 50 + 20 * ship.player
    targets = [raider for raider in mission.raiders if ship.position.x + 20 < raider.position.x < 320]
    if not targets:
        return complex(x, 112 + 36 * side)
    best = max(targets, key=lambda raider: raider.kind.radius * 9 - abs(raider.position.y - ship.position.y))
    return complex(x, best.position.y + 9 * side)


def clearances(mission, ship, positions):
    """Return how far each of the ship's possible positions would be from the nearest threat."""
    bullets = mission.bullets
    near = bullets.near(ship.position, 55)
    xs, ys = bullets.centers(near)
    velocities = bullets.vx[near] + 1j * bullets.vy[near]
    bullet_positions = (xs + 1j * ys)[:, None] + velocities[:, None] * TICKS_AHEAD
    distances = abs(positions[:, None] - bullet_positions).min(axis=1, initial=99)
    for raider in mission.raiders:
        raider_positions = complex(*raider.position) + 1.6 * complex(*raider.path.facing) * TICKS_AHEAD
        distances = np.minimum(distances, abs(positions - raider_positions) - raider.kind.radius)
    return distances


def steer(mission, ship):
    """Return the buttons of the move that best combines safety with nearing the goal."""
    # There is a row for each move, and a column for each time ahead.
    positions = complex(*ship.position) + OFFSETS
    positions = positions.real.clip(12, 304) + 1j * positions.imag.clip(22, 216)
    shortfall = np.maximum(SAFE_DISTANCE - clearances(mission, ship, positions), 0)
    danger = (shortfall**2 / np.sqrt(TICKS_AHEAD)).sum(axis=1)
    best = np.argmin(4 * danger + abs(positions[:, 3] - goal(mission, ship)))
    nova = Button.B if ship.grace_ticks == 4 else NOTHING
    return list(MOVES)[best] | Button.A | nova


def win(console):
    """Dodge and shoot, with every ship, until the game ends."""
    while hasattr(mission := scene_of(console), "bullets"):
        pads = [NOTHING, NOTHING]
        for ship in mission.ships:
            pads[ship.player] = steer(mission, ship)
        yield tuple(pads)


def lose(console):
    """Shoot for a while, and then fly into whatever comes."""
    while hasattr(mission := scene_of(console), "bullets"):
        ship = mission.ships[0]
        ahead = [raider for raider in mission.raiders if raider.position.x > ship.position.x]
        gap = ahead[0].position.y - ship.position.y if ahead else 0
        fire = Button.A if mission.ticks < 420 else NOTHING
        yield BUTTON_FOR_DY[int(gap > 2) - int(gap < -2)] | fire


def main():
    RECORDINGS.mkdir(parents=True, exist_ok=True)
    for menu, bot in ((TWO_PLAYERS, win), (ONE_PLAYER, lose)):
        path = RECORDINGS / f"starwake_{bot.__name__}.vrec"
        console = record("starwake", path, menu, wait(20), bot, wait(60))
        print(f"{bot.__name__}: {console.steps} steps, {type(scene_of(console)).__name__}")


if __name__ == "__main__":
    main()
