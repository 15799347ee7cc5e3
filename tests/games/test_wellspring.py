import runpy
from pathlib import Path

import pytest

import bios
from tools.bots.scenes import scene_of
from tools.bots.wellspring import read, use
from tools.folders import CARTRIDGES
from vconsole import Button, Console
from vconsole.testing import assert_picture, hold, play, replay, tap, wait

HERE = Path(__file__).parent
GOLDEN = HERE.parent / "golden" / "wellspring"
SAVED = {"name": "Robin", "hearts": 3, "most_hearts": 3, "coins": 0, "bag": ["sword"], "done": []}


def at_the_slots(**progress):
    blank = Console()
    bios.Save(blank)["slot 1"] = SAVED | progress
    return play("wellspring", wait(20), tap(Button.A), wait(18), sram=blank.sram.dump())


def continued(place, cell, **progress):
    console = play(
        at_the_slots(place=place, cell=cell, **progress), tap(Button.A), wait(8), tap(Button.A), wait(34)
    )
    return console, scene_of(console)


def test_the_story_is_finished_in_russian_without_lag():
    moments = {20: "title", 110: "name", 235: "elder", 2081: "shop", 3333: "bag", 3453: "toad", 4199: "end"}
    heard = []

    def watch(console):
        if console.steps in moments:
            assert_picture(console, GOLDEN / f"{moments.pop(console.steps)}.png")
            heard.append(console.audio.any())

    console = replay("wellspring", HERE / "recordings" / "wellspring_win.vrec", watch, every=60)
    slot = bios.Save(console)["slot 2"]
    assert (slot["name"], slot["done"]) == ("Леня", ["key", "gate", "spring", "ending"])
    assert console.lag_frames == 0 and not moments and any(heard)


def test_fainting_leaves_the_slot_as_it_was_saved():
    console, game = continued("cave", [4, 11], hearts=1, coins=5)
    game.progress["coins"] = 50
    game.foes[0].body.x, game.foes[0].body.y = game.hero.body.x, game.hero.body.y
    play(console, wait(45), tap(Button.A) * 2, wait(25))
    assert scene_of(console) is not game and scene_of(console).progress == bios.Save(console)["slot 1"]
    assert (scene_of(console).progress["hearts"], scene_of(console).progress["coins"]) == (1, 5)


@pytest.mark.parametrize(("coins", "left", "bag"), [(11, 11, ["sword"]), (13, 1, ["sword", "lamp"])])
def test_the_lamp_costs_twelve(coins, left, bag):
    console, game = continued("shop", [4, 4], coins=coins)
    play(console, use(console, Button.UP))
    assert (game.progress["coins"], game.progress["bag"]) == (left, bag)


def test_the_cave_needs_the_lamp_and_the_gate_its_key():
    console, game = continued("outside", [14, 2])
    play(console, hold(Button.UP, 12), read(console))
    assert scene_of(console) is game and not game.in_cut_scene
    console, game = continued("cave", [4, 9])
    play(console, use(console, Button.UP))
    assert game.place.kind_at((4, 8)) == "L"


def test_a_chest_gives_its_heart_once():
    console, game = continued("outside", [1, 2], hearts=1)
    play(console, use(console, Button.UP), use(console, Button.UP))
    assert (game.progress["hearts"], game.progress["most_hearts"]) == (4, 4)
    _, game = continued("outside", [1, 2], done=["heart"])
    assert game.place.kind_at((1, 1)) == "C"


@pytest.mark.parametrize(("answer", "is_kept"), [(wait(1), True), (tap(Button.DOWN), False)])
def test_erasing_a_slot_asks_first(answer, is_kept):
    console = play(at_the_slots(), tap(Button.A), wait(8), tap(Button.DOWN), tap(Button.A), wait(30))
    assert_picture(console, GOLDEN / "erase.png")
    play(console, answer, tap(Button.A))
    assert ("slot 1" in bios.Save(console)) == is_kept and console.lag_frames == 0


def test_each_language_has_every_line_in_letters_that_the_font_has():
    english, russian = runpy.run_path(str(CARTRIDGES / "wellspring" / "words.py"))["LANGUAGES"]
    assert english.keys() == russian.keys()
    letters = {letter for words in (english, russian) for line in words.values() for letter in "".join(line)}
    assert [letter for letter in letters if letter not in bios.Font.builtin()] == []
