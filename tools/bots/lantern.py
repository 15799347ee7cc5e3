"""Record a win and a loss of the lantern cartridge: python -m tools.bots.lantern

The winner plans each room by trying moves on copies of the game's own rules, and keeps those that go unseen.
"""

import heapq
from collections import Counter, deque
from copy import copy
from functools import cache
from itertools import count
from types import SimpleNamespace

import bios
from tools.bots.scenes import scene_of
from tools.folders import RECORDINGS
from vconsole import Button
from vconsole.testing import record, tap, wait

NOTHING = Button(0)
WAYS = {Button.LEFT: (-1, 0), Button.RIGHT: (1, 0), Button.UP: (0, -1), Button.DOWN: (0, 1)}
BACK = dict(zip(WAYS, (Button.RIGHT, Button.LEFT, Button.DOWN, Button.UP), strict=True))
# (step, buttons). A cell takes 16 frames.
MOVES = [
    ((0, 0), wait(16)),
    ((0, 0), wait(64)),
    *((step, [way] * 16) for way, step in WAYS.items()),
    *(((0, 0), [way | Button.A, BACK[way], *wait(142)]) for way in WAYS),
]
# The search heads for the goal, but tires of any situation that it has often been in.
GREED, BOREDOM = 4, 3


def clone(room):
    twin = copy(room)
    twin.cold, twin.lit, twin.wick = room.cold[:], room.lit[:], copy(room.wick)
    twin.wick.body, twin.wick.pebble = copy(room.wick.body), copy(room.wick.pebble)
    twin.guards = [copy(guard) for guard in room.guards]
    for guard in twin.guards:
        guard.path = copy(guard.path)
    return twin


def attempt(room, buttons):
    """Play a move, opening the lantern at a lamp or when alone. Return what was held, or None if seen."""
    played = []
    alone = not room.near_wick([guard.position for guard in room.guards], 70)
    wanted = alone or bool(room.near_wick(room.cold, 21) and not any(buttons))
    for held in buttons:
        held |= Button.B if wanted != room.wick.lantern_open else NOTHING
        dx, dy = WAYS.get(held & ~(Button.A | Button.B), (0, 0))
        room.update(SimpleNamespace(dx=dx, dy=dy, pressed=held))
        played.append(held)
        if "caught" in room.events or any(guard.doubt > 8 for guard in room.guards):
            return None
        if "leave" in room.events:
            break
    return played


def plan(first):
    """The buttons for each frame from here to the gate."""

    def cell(point):
        return first.level.cell_at(*point)

    @cache
    def steps_to(goal):
        steps, edge = {goal: 0}, deque([goal])
        while edge:
            column, row = here = edge.popleft()
            for across, down in WAYS.values():
                there = column + across, row + down
                if there not in steps and not first.walls.solid_at(16 * there[0], 16 * there[1]):
                    steps[there] = steps[here] + 1
                    edge.append(there)
        return steps

    @cache
    def steps_left(here, lamps):
        options = []
        for goal in lamps or [cell(first.gate)]:
            beside = next(place for place, steps in steps_to(goal).items() if steps == 1)
            rest = 4 + steps_left(beside, lamps - {goal}) if lamps else 0
            options.append(steps_to(goal)[here] + rest)
        return min(options)

    order, tried, visits = count(), set(), Counter()
    waiting = [(0, next(order), 0, first, (), wait(1))]
    while waiting:
        _, _, cost, before, story, buttons = heapq.heappop(waiting)
        room = clone(before)
        if (played := attempt(room, buttons)) is None:
            continue
        story = (*story, played)
        if "leave" in room.events:
            return [held for move in story for held in move]
        column, row = here = cell(room.wick.position)
        near = [guard for guard in room.guards if (guard.position - room.wick.position).length < 100]
        guards = tuple((cell(guard.position), guard.doing, guard.path.elapsed_ticks // 16) for guard in near)
        state = here, tuple(room.cold), room.kindling // 16, guards
        if state in tried:
            continue
        tried.add(state)
        lamps = frozenset(map(cell, room.cold))
        lured = tuple(guard.doing for guard in room.guards if guard.path.interrupted)
        for (across, down), buttons in MOVES:
            there = column + across, row + down
            if there == cell(room.gate) and not lamps:
                left = 0
            elif room.walls.solid_at(16 * there[0], 16 * there[1]):
                continue
            else:
                left = steps_left(there, lamps) - (room.kindling / 16 if there == here else 0)
            spent = cost + len(buttons) / 16
            situation = there, lamps, lured, room.kindling // 16, buttons[0] * (there == here)
            visits[situation] += 1
            rank = spent + GREED * left + BOREDOM * visits[situation]
            heapq.heappush(waiting, (rank, next(order), spent, room, story, buttons))
    raise RuntimeError(f"there is no way through {first.level.properties['title']} unseen")


def begin(console):
    for _ in range(2):
        yield from wait(50) + tap(Button.START)
    yield from wait(28)


def read(console):
    panels = scene_of(console).panels
    while panels.talking:
        yield from [*wait(8), Button.A]


def win(console):
    while hasattr(scene := scene_of(console), "room"):
        yield NOTHING
        yield from read(console)
        for held in plan(scene.room):
            yield held
            if scene.panels.talking:
                yield from read(console)
        print(f"{scene.level.properties['title']}: {scene.frames / 60:.0f} s")
        while scene_of(console) is scene:
            yield NOTHING
        yield from wait(14)
    yield from wait(60)


def lose(console):
    """Walk up to the nearest guard with the lantern open, until the hearts run out."""
    play = scene_of(console)
    while play in bios.SceneStack.of(console).scenes:
        yield from read(console) if scene_of(console) is play else ()
        here = play.room.wick.position
        goal = min((guard.position for guard in play.room.guards), key=lambda spot: (spot - here).length)
        gap = play.room.walls.find_path(here, goal, radius=5, nearest=True)[0] - here
        yield Button(sum(way for way, (dx, dy) in WAYS.items() if gap.x * dx + gap.y * dy > 1))
    yield from wait(30)


def main():
    RECORDINGS.mkdir(exist_ok=True)
    for bot in (lose, win):
        console = record("lantern", RECORDINGS / f"lantern_{bot.__name__}.vrec", begin, bot)
        print(f"{bot.__name__}: {console.steps} frames, {console.lag_frames} lag frames")


if __name__ == "__main__":
    main()
