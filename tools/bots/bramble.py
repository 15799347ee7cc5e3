"""Record a win and a loss of the bramble cartridge: `python -m tools.bots.bramble`.

The winning bot searches each level for a way through without damage, by moving copies of the game's own
hero. It never holds B, so its win also shows that every jump can be made at walking speed.
"""

import copy
import heapq
import itertools
from functools import partial
from types import SimpleNamespace
from typing import Any, NamedTuple

import bios
from tools.bots.scenes import scene_of
from tools.folders import RECORDINGS
from vconsole import Button
from vconsole.testing import record, tap, wait

NOTHING = Button(0)
MOVES = [way | jump for way in (Button.RIGHT, NOTHING, Button.LEFT) for jump in (NOTHING, Button.A)]
TICKS_PER_MOVE = 8
MAX_TICKS = 4000
MAX_STATES = 60_000


class State(NamedTuple):
    """Where a list of moves leads. `stomped` holds indices into the stage's enemies."""

    hero: Any
    clock: int
    stomped: frozenset[int]
    moves: tuple[Button, ...]

    @property
    def key(self):
        """States with the same key are so alike that the search explores only the first."""
        body = self.hero.body
        return body.x // 8, body.y // 8, round(body.vy / 2), Button.A in self.moves[-1], self.clock // 32

    @property
    def cost(self):
        """The search prefers to be further right, sooner, with fewer jumps and more enemies stomped."""
        jumps = sum(Button.A in move for move in self.moves)
        return 0.25 * self.clock + 0.5 * jumps - self.hero.body.x - 20 * len(self.stomped)


class Simulation:
    """Tries out moves with the stage's own rules."""

    def __init__(self, stage):
        self.stage = stage
        self.platforms = [platform for ride in stage.rides for platform in ride.platforms]
        self.platform_positions_by_clock = {}
        self.enemies_by_clock = {}

    def go_to(self, clock):
        """Move the platforms to where they are at this time, and return the enemies as they are then."""
        if clock not in self.enemies_by_clock:
            for thing in self.stage.rides + self.stage.enemies:
                thing.place(clock)
            self.platform_positions_by_clock[clock] = [(one.x, one.y) for one in self.platforms]
            self.enemies_by_clock[clock] = [
                SimpleNamespace(body=copy.copy(enemy.body), stompable=enemy.stompable)
                for enemy in self.stage.enemies
            ]
        for platform, position in zip(self.platforms, self.platform_positions_by_clock[clock], strict=True):
            platform.x, platform.y = position
        return self.enemies_by_clock[clock]

    def after(self, state, held):
        """Return the state after one more move, or None if the hero comes to harm."""
        level = self.stage.level
        hero = copy.copy(state.hero)
        body = copy.copy(hero.body)
        hero.body = body
        stomped = state.stomped
        dx = (Button.RIGHT in held) - (Button.LEFT in held)
        pad = SimpleNamespace(dx=dx, dy=0, held=held, pressed=held & ~state.moves[-1])
        for tick in range(1, TICKS_PER_MOVE + 1):
            enemies = self.go_to(state.clock + tick)
            hero.move(pad, self.stage.walls, [one for one in self.platforms if abs(one.x - body.x) < 80])
            pad.pressed = NOTHING
            hero.bounce_off_spring(level)
            touched = {index for index, enemy in enumerate(enemies) if body.overlaps(enemy.body)} - stomped
            newly_stomped = {index for index in touched if hero.stomps(enemies[index])}
            if newly_stomped:
                hero.bounce_off_enemy()
                stomped |= newly_stomped
            elif touched or hero.touches_thorns(level) or body.bottom > level.height - 8:
                return None
        return State(hero, state.clock + TICKS_PER_MOVE, stomped, (*state.moves, held))


def winning_buttons(stage):
    """Return the buttons for each tick from here to the door, found by a best-first search."""
    simulation = Simulation(stage)
    tie_breaker = itertools.count()
    seen = set()
    queue = [(0, 0, State(stage.hero, stage.clock, frozenset(), (NOTHING,)))]
    while queue and len(seen) < MAX_STATES:
        _, _, state = heapq.heappop(queue)
        if state.hero.body.on_ground and stage.level.touching(state.hero.body, "door"):
            print(f"{stage.level}: {state.clock} frames, after trying {len(seen)} states", flush=True)
            return [held for held in state.moves[1:] for _ in range(TICKS_PER_MOVE)]
        for held in MOVES:
            following = simulation.after(state, held)
            if following and following.key not in seen:
                seen.add(following.key)
                heapq.heappush(queue, (following.cost, next(tie_breaker), following))
    raise RuntimeError(f"found no way through {stage.level} beyond x = {8 * max(seen)[0]}")


def losing_buttons(stage):
    """Walk into whatever is in the way, and jump only at walls."""
    while stage.clock < MAX_TICKS:
        if stage.hero.body.on_wall:
            yield from [Button.RIGHT | Button.A] * 20
        yield Button.RIGHT
    raise RuntimeError(f"stuck in {stage.level}")


def play_through(buttons_for, console):
    while type(scene := scene_of(console)).__name__ != "Ending":
        if type(scene).__name__ == "Stage" and scene.clock and not scene.cut_scene:
            for buttons in buttons_for(scene):
                yield buttons
                if scene.cut_scene:
                    break
        yield NOTHING


def main():
    opening = (wait(40) + tap(Button.START)) * 2
    for name, buttons_for in ("lose", losing_buttons), ("win", winning_buttons):
        path = RECORDINGS / f"bramble_{name}.vrec"
        console = record("bramble", path, opening, partial(play_through, buttons_for), wait(30))
        print(f"{name}: {console.steps} steps, {console.lag_frames} lag frames, {dict(bios.Save(console))}")


if __name__ == "__main__":
    main()
