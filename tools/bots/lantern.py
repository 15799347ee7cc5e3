"""Record a win and a loss of the lantern cartridge: `python -m tools.bots.lantern`.

The winning bot plans each room with a best-first search. It tries moves on copies of the game's own room,
and keeps those in which no guard notices Wick.
"""

import heapq
from collections import Counter, deque
from copy import copy
from functools import cache
from itertools import count
from types import SimpleNamespace
from typing import Any, NamedTuple

import bios
from tools.bots.scenes import scene_of
from tools.folders import RECORDINGS
from vconsole import Button
from vconsole.testing import record, tap, wait

NOTHING = Button(0)
TILE = 16
TICKS_PER_CELL = 16
DIRECTIONS = {Button.LEFT: (-1, 0), Button.RIGHT: (1, 0), Button.UP: (0, -1), Button.DOWN: (0, 1)}
OPPOSITES = dict(zip(DIRECTIONS, (Button.RIGHT, Button.LEFT, Button.DOWN, Button.UP), strict=True))
# A move is an offset in cells and its buttons. Wick waits, walks one cell, or throws a pebble and waits.
MOVES = [
    ((0, 0), wait(16)),
    ((0, 0), wait(64)),
    *((offset, [button] * TICKS_PER_CELL) for button, offset in DIRECTIONS.items()),
    *(((0, 0), [button | Button.A, OPPOSITES[button], *wait(142)]) for button in DIRECTIONS),
]
# The search favours moves towards the goal, and avoids situations that it has often been in.
DISTANCE_WEIGHT = 4
REPETITION_WEIGHT = 3


class Candidate(NamedTuple):
    """A move that has yet to be tried. `room` and `history` are as they were before it."""

    rank: float
    tie_breaker: int
    cost: float
    room: Any
    history: tuple[list[Button], ...]
    buttons: list[Button]


def clone(room):
    copied = copy(room)
    copied.unlit_lamps = list(room.unlit_lamps)
    copied.lit_lamps = list(room.lit_lamps)
    copied.wick = copy(room.wick)
    copied.wick.body = copy(room.wick.body)
    copied.wick.pebble = copy(room.wick.pebble)
    copied.guards = [copy(guard) for guard in room.guards]
    for guard in copied.guards:
        guard.path = copy(guard.path)
    return copied


def attempt(room, buttons):
    """Play a move. Return the buttons that were held, or None if a guard noticed Wick.

    B is added as needed, to keep the lantern open only when Wick is alone or is waiting at a lamp.
    """
    alone = not room.near_wick([guard.position for guard in room.guards], 70)
    waiting_at_lamp = bool(room.near_wick(room.unlit_lamps, 21)) and not any(buttons)
    played = []
    for held in buttons:
        if room.wick.lantern_open != (alone or waiting_at_lamp):
            held |= Button.B
        dx, dy = DIRECTIONS.get(held & ~(Button.A | Button.B), (0, 0))
        room.update(SimpleNamespace(dx=dx, dy=dy, pressed=held))
        played.append(held)
        if "caught" in room.events or any(guard.suspicion > 8 for guard in room.guards):
            return None
        if "leave" in room.events:
            break
    return played


def cell_of(room, point):
    return room.level.cell_at(*point)


def is_wall(room, cell):
    column, row = cell
    return room.walls.solid_at(TILE * column, TILE * row)


def distance_estimator(room):
    """Return a function of a cell and the unlit lamps' cells: how far it is to light them all and leave."""

    @cache
    def distances_to(goal):
        distances = {goal: 0}
        frontier = deque([goal])
        while frontier:
            column, row = frontier.popleft()
            for dx, dy in DIRECTIONS.values():
                neighbour = (column + dx, row + dy)
                if neighbour not in distances and not is_wall(room, neighbour):
                    distances[neighbour] = distances[column, row] + 1
                    frontier.append(neighbour)
        return distances

    @cache
    def cells_left(here, lamps):
        if not lamps:
            return distances_to(cell_of(room, room.gate))[here]
        totals = []
        for lamp in lamps:
            beside = next(cell for cell, distance in distances_to(lamp).items() if distance == 1)
            # Lighting a lamp counts as four cells of walking.
            totals.append(distances_to(lamp)[here] + 4 + cells_left(beside, lamps - {lamp}))
        return min(totals)

    return cells_left


def search_key(room):
    """Rooms with the same key are so alike that the search explores only the first."""
    guards = tuple(
        (cell_of(room, guard.position), guard.state, guard.path.elapsed_ticks // TICKS_PER_CELL)
        for guard in room.guards
        if (guard.position - room.wick.position).length < 100
    )
    kindling = room.kindling_ticks // TICKS_PER_CELL
    return cell_of(room, room.wick.position), tuple(room.unlit_lamps), kindling, guards


def plan(start):
    """Return the buttons for each tick from here to the gate."""
    cells_left = distance_estimator(start)
    tie_breaker = count()
    explored = set()
    repetitions = Counter()
    queue = [Candidate(0, next(tie_breaker), 0, start, (), wait(1))]
    while queue:
        candidate = heapq.heappop(queue)
        room = clone(candidate.room)
        played = attempt(room, candidate.buttons)
        if played is None:
            continue
        history = (*candidate.history, played)
        if "leave" in room.events:
            return [held for move in history for held in move]
        key = search_key(room)
        if key in explored:
            continue
        explored.add(key)

        column, row = cell_of(room, room.wick.position)
        lamps = frozenset(cell_of(room, lamp) for lamp in room.unlit_lamps)
        lured_guards = tuple(guard.state for guard in room.guards if guard.path.interrupted)
        for (dx, dy), buttons in MOVES:
            cell = (column + dx, row + dy)
            stays = (dx, dy) == (0, 0)
            if cell == cell_of(room, room.gate) and not lamps:
                distance = 0
            elif is_wall(room, cell):
                continue
            else:
                distance = cells_left(cell, lamps) - (room.kindling_ticks / TICKS_PER_CELL if stays else 0)
            action = buttons[0] if stays else NOTHING
            situation = (cell, lamps, lured_guards, room.kindling_ticks // TICKS_PER_CELL, action)
            repetitions[situation] += 1
            cost = candidate.cost + len(buttons) / TICKS_PER_CELL
            rank = cost + DISTANCE_WEIGHT * distance + REPETITION_WEIGHT * repetitions[situation]
            heapq.heappush(queue, Candidate(rank, next(tie_breaker), cost, room, history, buttons))
    raise RuntimeError(f"there is no way through {start.level.properties['title']} unseen")


def start_game(console):
    yield from wait(50) + tap(Button.START) + wait(28)


def read_dialogue(console):
    while scene_of(console).in_cut_scene:
        yield from [*wait(8), Button.A]


def win(console):
    while hasattr(scene := scene_of(console), "room"):
        yield NOTHING
        yield from read_dialogue(console)
        for held in plan(scene.room):
            yield held
            if scene.in_cut_scene:
                yield from read_dialogue(console)
        print(f"{scene.level.properties['title']}: {scene.ticks / 60:.0f} s")
        while scene_of(console) is scene:
            yield NOTHING
        yield from wait(14)
    yield from wait(60)


def lose(console):
    """Walk up to the nearest guard with the lantern open, until the hearts run out."""
    play = scene_of(console)
    while play in bios.SceneStack.of(console).scenes:
        if scene_of(console) is play:
            yield from read_dialogue(console)
        here = play.room.wick.position
        nearest = min(play.room.guards, key=lambda guard: (guard.position - here).length)
        gap = play.room.walls.find_path(here, nearest.position, radius=5, nearest=True)[0] - here
        yield Button(sum(button for button, (dx, dy) in DIRECTIONS.items() if gap.x * dx + gap.y * dy > 1))
    yield from wait(30)


def main():
    RECORDINGS.mkdir(exist_ok=True)
    for bot in (lose, win):
        console = record("lantern", RECORDINGS / f"lantern_{bot.__name__}.vrec", start_game, bot)
        print(f"{bot.__name__}: {console.steps} frames, {console.lag_frames} lag frames")


if __name__ == "__main__":
    main()
