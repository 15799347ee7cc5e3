"""Make the recordings of the bramble cartridge: `python -m tools.bots.bramble`.

The winner searches each level for a way through without a scratch, on copies of the game's own hero. It
never holds B, so its win also shows that every jump can be made at a walk.
"""

import copy
import heapq
import itertools
from functools import cache
from types import SimpleNamespace

import bios
from tools.bots.scenes import scene_of
from tools.folders import RECORDINGS
from vconsole import Button
from vconsole.testing import record, tap, wait

NOTHING = Button(0)
MOVES = [way | jump for way in (Button.RIGHT, NOTHING, Button.LEFT) for jump in (NOTHING, Button.A)]
MOVE_FRAMES, MOST_FRAMES, MOST_STATES = 8, 4000, 60_000


def way_through(stage):
    """The buttons for each frame, from where the hero is to the door."""
    level, constants = stage.level, type(stage.hero).move.__globals__
    platforms = [platform for ride in stage.rides for platform in ride.platforms]

    @cache
    def world_at(clock):
        for thing in stage.rides + stage.foes:
            thing.place(clock)
        foes = [SimpleNamespace(body=copy.copy(foe.body), soft=foe.soft) for foe in stage.foes]
        return [(platform.x, platform.y) for platform in platforms], foes

    def after(hero, clock, beaten, before, held):
        hero = copy.copy(hero)
        hero.body = body = copy.copy(hero.body)
        dx = (Button.RIGHT in held) - (Button.LEFT in held)
        for frame in range(MOVE_FRAMES):
            places, foes = world_at(clock + frame + 1)
            for platform, place in zip(platforms, places, strict=True):
                platform.x, platform.y = place
            pad = SimpleNamespace(dx=dx, dy=0, held=held, pressed=NOTHING if frame else held & ~before)
            hero.move(pad, stage.walls, [each for each in platforms if abs(each.x - body.x) < 80])
            hero.spring(level)
            touched = [n for n, foe in enumerate(foes) if n not in beaten and body.overlaps(foe.body)]
            if stomped := {n for n in touched if hero.stomps(foes[n])}:
                hero.launch(constants["BOUNCE"])
                beaten |= stomped
            elif touched or hero.pricked(level) or body.bottom > level.height - 8:
                return None
        return hero, clock + MOVE_FRAMES, beaten

    order, seen = itertools.count(), set()
    queue = [(0, 0, stage.hero, stage.clock, frozenset(), (NOTHING,))]
    while queue and len(seen) < MOST_STATES:
        _, _, hero, clock, beaten, moves = heapq.heappop(queue)
        if hero.body.on_ground and level.touching(hero.body, "door"):
            print(f"{level}: {clock} frames, after trying {len(seen)} states", flush=True)
            return [held for held in moves[1:] for _ in range(MOVE_FRAMES)]
        for held in MOVES:
            if state := after(hero, clock, beaten, moves[-1], held):
                body, route = state[0].body, (*moves, held)
                key = (body.x // 8, body.y // 8, round(body.vy / 2), Button.A in held, state[1] // 32)
                if key not in seen:
                    seen.add(key)
                    jumps = sum(Button.A in each for each in route)
                    cost = 0.25 * state[1] + 0.5 * jumps - body.x - 20 * len(state[2])
                    heapq.heappush(queue, (cost, next(order), *state, route))
    raise RuntimeError(f"found no way through {level} beyond x = {8 * max(seen)[0]}")


def blunder(stage):
    """Walk on whatever is in the way, and jump only at walls."""
    while stage.clock < MOST_FRAMES:
        yield from [Button.RIGHT | Button.A] * 20 * bool(stage.hero.body.on_wall) + [Button.RIGHT]
    raise RuntimeError(f"stuck in {stage.level}")


def play_through(console, buttons_for):
    while type(stage := scene_of(console)).__name__ != "Ending":
        if type(stage).__name__ == "Stage" and stage.clock and not stage.interlude:
            for buttons in buttons_for(stage):
                yield buttons
                if stage.interlude:
                    break
        yield NOTHING


def main():
    opening = (wait(40) + tap(Button.START)) * 2
    for name, buttons_for in ("lose", blunder), ("win", way_through):
        console = record(
            "bramble",
            RECORDINGS / f"bramble_{name}.vrec",
            opening,
            lambda console, buttons_for=buttons_for: play_through(console, buttons_for),
            wait(30),
        )
        print(f"{name}: {console.steps} steps, {console.lag_frames} lag frames, {dict(bios.Save(console))}")


if __name__ == "__main__":
    main()
