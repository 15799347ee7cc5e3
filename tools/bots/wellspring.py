"""Record a play-through of the wellspring cartridge, in Russian: `python -m tools.bots.wellspring`."""

import bios
from tools.bots.scenes import scene_of
from tools.folders import RECORDINGS
from vconsole import Button
from vconsole.testing import record, tap, wait

NOTHING = Button(0)
DIRECTIONS = {Button.LEFT: (-1, 0), Button.RIGHT: (1, 0), Button.UP: (0, -1), Button.DOWN: (0, 1)}
SWORD_REACH = 17
READING_TICKS = 6


def toward(gap, slack=0.9):
    return Button(sum(button for button, (dx, dy) in DIRECTIONS.items() if gap.x * dx + gap.y * dy > slack))


def facing(gap):
    return max(DIRECTIONS, key=lambda button: gap.x * DIRECTIONS[button][0] + gap.y * DIRECTIONS[button][1])


def read(console):
    """Press A until the cut scene is over, which takes the first answer to any question."""
    yield NOTHING
    while bios.SceneStack.of(console).scenes and scene_of(console).in_cut_scene:
        yield from [*wait(READING_TICKS), Button.A]
    yield NOTHING


def step_to(game, goal):
    here = game.hero.body.center
    return toward(game.place.walls.find_path(here, goal, radius=6, nearest=True)[0] - here)


def clear_room(console):
    """Beat every foe and take what they drop. Drink the tonic when one heart is left."""
    game = scene_of(console)
    while (game.foes or game.drops) and not game.in_cut_scene:
        hero = game.hero
        here = hero.body.center
        if game.progress["hearts"] == 1 and "tonic" in game.progress["bag"]:
            yield from drink(console)
        elif not game.foes:
            yield step_to(game, (game.drops[0].x + 4, game.drops[0].y + 4))
        else:
            foe = min(game.foes, key=lambda foe: (foe.body.center - here).length - foe.body.width / 2)
            gap = foe.body.center - here
            if gap.length > SWORD_REACH + foe.body.width / 2:
                yield step_to(game, foe.body.center)
            elif hero.facing != DIRECTIONS[facing(gap)]:
                yield facing(gap)
            else:
                yield from tap(Button.B) if foe.safe_ticks < 8 else wait(1)


def drink(console):
    row = scene_of(console).progress["bag"].index("tonic")
    yield from tap(Button.START) + wait(10) + tap(Button.DOWN) * row + wait(10) + tap(Button.A)


def walk(console, column, row):
    """Walk to a cell, fighting on the way. It ends early at a door."""
    game = scene_of(console)
    goal = bios.Vec2(16 * column + 8, 16 * row + 8)
    while scene_of(console) is game and (game.hero.body.center - goal).length > 2:
        if game.in_cut_scene:
            yield from read(console)
        elif any((foe.body.center - game.hero.body.center).length < 40 for foe in game.foes):
            yield from clear_room(console)
        else:
            yield step_to(game, goal)
    if scene_of(console) is not game:
        yield from wait(12)


def use(console, button, answer=0):
    yield from [button, NOTHING, Button.A]
    if answer:
        yield from wait(40) + tap(Button.DOWN) * answer
    yield from read(console)


def start(console):
    """Choose Russian and the second slot, and spell a name."""
    yield from wait(30) + tap(Button.DOWN) + wait(10) + tap(Button.A)
    yield from wait(20) + tap(Button.DOWN) + tap(Button.A) + wait(20)
    grid = scene_of(console).grid
    for key in [*"ЛЕНЯ", grid.items[-1]]:
        row, column = divmod(grid.items.index(key), 7)
        while grid.index // 7 != row:
            yield from tap(Button.DOWN)
        while grid.index % 7 != column:
            yield from tap(Button.RIGHT)
        yield from tap(Button.A)
    yield from wait(34)
    yield from read(console)


def win(console):
    for cell in ((11, 12), (14, 6)):
        yield from walk(console, *cell)
        yield from clear_room(console)
    yield from walk(console, 18, 4)
    yield from [Button.UP, Button.B, *wait(12)]
    yield from walk(console, 18, 3)
    yield from use(console, Button.UP)  # This chest has the key.
    yield from walk(console, 2, 10)
    yield from walk(console, 4, 4)
    yield from use(console, Button.UP)
    yield from use(console, Button.UP, answer=1)
    yield from walk(console, 4, 7)
    yield from walk(console, 14, 1)
    yield from clear_room(console)
    yield from walk(console, 2, 9)
    yield from use(console, Button.LEFT)  # The crystal saves the game.
    yield from tap(Button.START) + wait(10) + tap(Button.DOWN) + wait(10) + tap(Button.B)
    yield from walk(console, 4, 9)
    yield from use(console, Button.UP)
    cave = scene_of(console)
    while not cave.boss:
        yield Button.UP
    yield from read(console)
    yield from clear_room(console)
    while hasattr(scene_of(console), "hero"):
        yield from wait(1) if scene_of(console).talk.done else [*wait(READING_TICKS), Button.A]
    yield from wait(20)


def main():
    console = record("wellspring", RECORDINGS / "wellspring_win.vrec", start, win)
    print(f"{console.steps} frames, {console.lag_frames} lag frames: {dict(bios.Save(console))}")


if __name__ == "__main__":
    main()
