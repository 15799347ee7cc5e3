"""A reload or "play on" skips to the latest checkpoint, and comes to the same place as a full re-run."""

import pytest

from tools.harness.command import write_cartridge
from vconsole.host.session.session import Session
from vconsole.host.session.startup import Setup
from vconsole.testing import random_play

# The backdrop depends on all that a checkpoint restores: values, counters, pads, random numbers and the save.
GAME = """
import random
from dataclasses import dataclass
import numpy as np
import bios

@dataclass
class Hero:
    total: int = 0

    def tint(self):
        return 0

def play(console, save, hero, steps):
    for _ in range(steps):
        console.system["played"] += 1
        hero.total += console.rng.randrange(9) + random.randrange(9) + int(np.random.randint(9))
        hero.total += console.pad.repeated + console.pad.released + console.frame + console.steps
        if console.steps % 50 == 0:
            save["count"] += 1
            console.wait_vblank()
        console.reg.BACKDROP = (hero.total + save["count"] + hero.tint()) % 32768
        yield

def main(console):
    console.reg.DISPLAY = 1
    console.system["played"] = 0
    save = bios.Save(console, defaults={"count": 0})
    hero = Hero()
    yield from play(console, save, hero, 10)
    room = 0
    while room < 5:
        hero, room = console.debug.checkpoint(hero, room)
        yield from play(console, save, hero, 70)
        room += 1
    while True:
        hero = console.debug.checkpoint(hero)
        yield from play(console, save, hero, 1)
"""


def played(path, steps=600, **setup):
    session = Session(path, Setup(**setup))
    for pads in random_play(steps):
        session.advance(pads)
    assert session.fault is None
    return session


def outcome(session):
    console = session.console
    return console.counters, session.position, console.reg.get("BACKDROP", timed=False), console.sram.dump()


def reload_with(session, old, new):
    path = session.cartridge.main
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))
    session.reload()
    session.continue_rerun()
    assert session.fault is None


@pytest.fixture
def game(tmp_path):
    return write_cartridge(tmp_path, GAME)


def test_a_reload_skips_from_one_checkpoint_to_the_next_and_runs_the_edited_class(game):
    session = played(game)
    reload_with(session, "        return 0", "\n\n        return 77")
    assert outcome(session) == outcome(played(game))
    assert session.console.system["played"] == 10 + 70 + 60
    assert (session.history.first, session.history.last) == (541, 600)


@pytest.mark.parametrize("step", [5, 11, 200, 360, 361, 599])
def test_playing_on_comes_to_the_same_place(game, step):
    session = played(game)
    session.seek(step)
    session.play_on()
    session.continue_rerun()
    assert session.notice.text == "" and session.console.system["played"] <= 140
    for pads in list(random_play(700))[step:]:
        session.advance(pads)
    assert outcome(session) == outcome(played(game, 700))


def test_a_rewound_frame_is_still_there_after_a_reload(game):
    session = played(game)
    session.seek(100)
    reload_with(session, "return 0", "return 1")
    assert session.position == 100 and session.history.last == 600


def test_a_default_that_the_edit_adds_is_in_the_save(game):
    session = played(game)
    game_file = session.cartridge.main
    game_file.write_text(game_file.read_text().replace('"count": 0}', '"count": 0, "new": 1}'))
    reload_with(session, 'save["count"] + hero', 'save["new"] + hero')


def test_values_that_no_longer_load_fall_back_to_the_whole_input(game):
    session = played(game)
    reload_with(session, "Hero", "Heroine")
    assert "no longer fits" in session.notice.text
    assert outcome(session) == outcome(played(game)) and session.console.system["played"] == 600


def test_a_recording_never_rests_on_a_checkpoint(game, tmp_path):
    session = played(game, 200, record_to=tmp_path / "run.vrec")
    reload_with(session, "return 0", "return 1")
    session.close()
    assert session.console.system["played"] == 200


def test_state_that_a_checkpoint_leaves_out_is_reported(tmp_path):
    source = GAME.replace(
        "hero, room = console.debug.checkpoint(hero, room)", "console.debug.checkpoint(room)"
    )
    session = played(write_cartridge(tmp_path, source), 200)
    session.seek(190)
    session.play_on()
    session.continue_rerun()
    assert "checkpoint may leave out" in session.notice.text


def test_a_part_of_the_console_is_refused_once_and_play_goes_on(tmp_path, capsys):
    played(
        write_cartridge(tmp_path, GAME.replace("hero = Hero()", "hero = Hero(); hero.pad = console.pad")), 200
    )
    assert capsys.readouterr().err.count("it holds a Pad, which belongs to the console") == 1


def test_a_restart_ends_a_rerun_and_keeps_the_seed(game):
    session = played(game, 30, seed=None)
    seed = session.seed
    session.reload()
    session.restart()
    assert session.playing and session.position == len(session.inputs) == 0 and session.seed == seed
