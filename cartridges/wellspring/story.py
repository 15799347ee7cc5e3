"""The cut scenes. Each is a generator that takes the `Play` scene."""

import theme
from creatures import DOWN, ICONS, RIGHT, UP
from places import cell_at

import bios

FACES = ["elder", "keeper", "toad"]
PRICES = {"lamp": 12, "tonic": 6}
CHESTS = {"h": "heart", "k": "key"}
BESIDE_THE_ELDER = (5, 12)


def speaker(game, who):
    return {"name": game.words[who], "portrait": game.art["faces"].sprite(who, FACES.index(who))}


def say(game, key, who=None, **blanks):
    """Tell a message, or a list of them, with its blanks filled in."""
    messages = game.words[key] if isinstance(game.words[key], list) else [game.words[key]]
    filled = [message.format(name=game.progress["name"], **blanks) for message in messages]
    yield from game.talk.tell(*filled, **(speaker(game, who) if who else {}))


def walk(game, direction, ticks):
    for _ in range(ticks):
        game.hero.walk(direction)
        yield
    game.hero.stride = 0


def save(game):
    bios.Save(game.console)[game.slot] = game.progress


def restore(game):
    """Make a fresh map show what the hero has already done there."""
    done = game.progress["done"]
    changes = {kind: "C" for kind, item in CHESTS.items() if item in done}
    changes |= {kind: "." for kind, deed in (("L", "gate"), ("Q", "spring")) if deed in done}
    for old, new in changes.items():
        for cell in game.place.cells_of(old):
            game.place.change(cell, new)


def arrive(game):
    progress = game.progress
    if not progress["bag"]:
        yield from walk(game, RIGHT, 38)
        game.hero.facing = UP
        yield from bios.wait(15)
        yield from say(game, "opening", "elder")
        yield from receive(game, "sword")
        progress["cell"] = BESIDE_THE_ELDER
        save(game)
    elif "spring" in progress["done"] and "ending" not in progress["done"]:
        yield from ending(game)


def receive(game, item):
    """The hero holds a new thing up."""
    progress = game.progress
    if item == "heart":
        progress["hearts"] = progress["most_hearts"] = progress["most_hearts"] + 1
    else:
        progress["bag"].append(item)
    game.hero.facing = DOWN
    game.sound.play(theme.FANFARE)
    x, y = game.hero.body.center
    game.prize = game.art["icons"].sprite("prize", ICONS.index(item), x=x - 4, y=y - 14, z=999)
    for _ in range(24):
        game.prize.y -= 0.3
        yield
    yield from say(game, "found", item=game.words[item].lower())
    game.prize = None


def go_through(game, place, cell):
    if place == "cave" and "lamp" not in game.progress["bag"]:
        yield from say(game, "dark")
        yield from walk(game, DOWN, 12)
    else:
        game.go_to(place, cell)


def ask_the_elder(game, cell):
    yield from say(game, "thanks" if "ending" in game.progress["done"] else "advice", "elder")


def shop(game, cell):
    progress = game.progress
    offers = [f"{game.words[item]}  {price}" for item, price in PRICES.items()]
    choice = yield from game.talk.ask(game.words["shop?"], offers, **speaker(game, "keeper"))
    if choice is None:
        return
    item = list(PRICES)[choice]
    if item in progress["bag"]:
        yield from say(game, "have one", "keeper")
    elif progress["coins"] < PRICES[item]:
        yield from say(game, "too dear", "keeper")
    else:
        progress["coins"] -= PRICES[item]
        yield from receive(game, item)


def rest(game, cell):
    if (yield from game.talk.ask(game.words["rest?"], game.words["yes or no"])) == 0:
        yield from bios.fade(game.console)
        game.progress.update(hearts=game.progress["most_hearts"], cell=cell_at(game.hero.body.center))
        save(game)
        yield from bios.wait(20)
        yield from bios.fade(game.console, to=None)
        yield from say(game, "saved")


def open_chest(game, cell):
    item = CHESTS[game.place.kind_at(cell)]
    game.place.change(cell, "C")
    game.progress["done"].append(item)
    yield from receive(game, item)


def try_the_gate(game, cell):
    if "key" not in game.progress["bag"]:
        yield from say(game, "locked")
        return
    game.progress["bag"].remove("key")
    game.progress["done"].append("gate")
    game.place.change(cell, ".")
    game.sound.play(theme.RUMBLE)
    yield from say(game, "unlocked")


def meet_the_toad(game):
    game.sound.stop_music()
    yield from walk(game, UP, 22)
    game.boss.sprite.frame = 1
    yield from say(game, "challenge", "toad")
    game.boss.sprite.frame = 0
    game.sound.play_music(theme.BATTLE)


def free_the_spring(game):
    toad = game.boss
    game.foes = [toad]
    game.hero.swing_ticks = game.hero.safe_ticks = toad.safe_ticks = 0
    game.sound.stop_music()
    yield from say(game, "surrender", "toad")
    for _ in range(40):
        toad.height_in_air += 4
        yield
    game.sound.play(theme.RUMBLE)
    game.camera.shake(pixels=2, frames=60)
    yield from bios.wait(40)
    game.place.water_flows = True
    game.place.choose_frames()
    yield from bios.wait(70)
    game.progress["done"].append("spring")
    game.progress["hearts"] = game.progress["most_hearts"]
    game.go_to("outside", BESIDE_THE_ELDER, fade=30)


def ending(game):
    game.hero.facing = UP
    yield from bios.wait(40)
    yield from say(game, "thanks", "elder")
    game.progress["done"].append("ending")
    save(game)
    game.hero.facing = DOWN
    game.sound.play(theme.FANFARE)
    game.add(bios.Text(game.words["the end"], 80, 24, align="center", scale=2, **theme.PANEL))
    yield from bios.wait(180)
    game.stack.pop(fade=40)


def faint(game):
    game.sound.stop_music()
    game.sound.play("lose")
    game.hero.swing_ticks = game.hero.safe_ticks = 0
    game.hero.sprite.angle = 90
    yield from bios.wait(40)
    yield from say(game, "fainted")
    game.start_again(bios.Save(game.console).snapshot(game.slot), fade=20)


# What pressing A does in front of each kind of cell.
ENCOUNTERS = {"E": ask_the_elder, "c": shop, "W": rest, "h": open_chest, "k": open_chest, "L": try_the_gate}
