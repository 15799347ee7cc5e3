import random
import shutil
import subprocess
import sys

import numpy as np
import pytest
from PIL import Image, ImageOps

from tools.harness.command import TALLY, environment, write_cartridge
from vconsole import SNES, Button, Console
from vconsole.cartridge.locate import find
from vconsole.cartridge.recording import read_recording
from vconsole.host.session import history
from vconsole.host.session.history import History
from vconsole.host.session.listener import Listener
from vconsole.host.session.session import Session
from vconsole.host.session.startup import Setup
from vconsole.testing import play, random_play, replay

SCRIPT = random_play(30, seed=3)


def colour(source):
    picture = source.picture() if isinstance(source, Session) else source.screen
    return tuple(picture[0, 0])


def played(session, script=SCRIPT):
    colours = []
    for pads in script:
        session.advance(pads)
        colours.append(colour(session))
    return colours


def edit(game, old, new):
    (game / "main.py").write_text(TALLY.replace(old, new))


def reload(session):
    session.reload()
    session.continue_rerun()


@pytest.fixture
def game(tmp_path):
    return write_cartridge(tmp_path / "game", TALLY)


class Saves(Listener):
    def __init__(self):
        self.calls = []

    def started(self, session):
        session.console.sram[0] = 9
        self.calls.append("started")

    def stepped(self, session):
        self.calls.append("stepped")

    def resumed(self, session):
        self.calls.append("resumed")


def test_rewinding_shows_each_past_frame_and_loses_nothing(game):
    session = Session(game)
    colours = played(session)
    for step in (1, 17, 29):
        session.seek(step)
        assert (session.position, colour(session), session.playing) == (step, colours[step - 1], False)
    session.step_once()
    assert (session.position, session.rewound) == (30, False)
    session.play_on()
    assert session.playing and session.rerun is None


def test_playing_on_is_as_if_the_rest_had_never_happened(game, tmp_path):
    saves = Saves()
    session = Session(game, Setup(seed=4, record_to=tmp_path / "r.vrec"), listeners=[saves])
    played(session)
    session.seek(10)
    session.play_on()
    session.continue_rerun(0)
    assert session.rerun.progress == 0.1
    session.continue_rerun()
    other = random_play(5, seed=8)
    played(session, other)
    session.close()
    expected = colour(play(game, SCRIPT[:10], other, seed=4, sram=b"\x09"))
    assert colour(session) == expected == colour(replay(game, tmp_path / "r.vrec"))
    assert session.history.last == len(session.inputs) == 15
    assert saves.calls == ["started", *["stepped"] * 30, "resumed", *["stepped"] * 5]


def test_a_reload_comes_back_to_the_same_step_with_the_new_code(game, tmp_path):
    session = Session(game, Setup(record_to=tmp_path / "r.vrec"))
    before = played(session)
    edit(game, "* 5", "* 7")
    reload(session)
    assert (session.position, session.playing) == (30, True)
    assert (
        colour(session)
        == colour(play(game, SCRIPT))
        == colour(replay(game, tmp_path / "r.vrec"))
        != before[-1]
    )
    session.seek(12)
    edit(game, "* 5", "* 9")
    reload(session)
    assert (session.position, colour(session)) == (12, colour(play(game, SCRIPT[:12])))
    session.close()


@pytest.mark.parametrize("broken", ["yield (", "yield; 1 / (console.steps - 20)"])
def test_a_broken_edit_keeps_the_input_for_the_next_one(game, broken, capsys):
    session = Session(game)
    colours = played(session)
    edit(game, "yield", broken)
    reload(session)
    assert session.fault.line == 10 and not session.playing
    assert "line 10" in capsys.readouterr().err
    session.advance()
    edit(game, "", "")
    reload(session)
    assert (session.fault, session.position, colour(session)) == (None, 30, colours[-1])


def test_playing_on_says_when_it_leads_elsewhere_and_keeps_the_recording_good(game, tmp_path, capsys):
    session = Session(game, Setup(record_to=tmp_path / "r.vrec"))
    played(session)
    for step, diverges in ((25, False), (20, True)):
        if diverges:
            edit(game, "* 5", "* 7")
        session.seek(step)
        session.play_on()
        session.continue_rerun()
        assert (f"a different picture at frame {step}" in capsys.readouterr().err) == diverges
        assert (session.position, session.playing, session.history.first) == (
            step,
            True,
            step if diverges else 1,
        )
    session.advance()
    session.close()
    assert colour(replay(game, tmp_path / "r.vrec")) == colour(session)


def test_a_reload_reads_the_art_again(tmp_path):
    game = shutil.copytree(find("hello").root, tmp_path / "hello")
    session = Session(game)
    played(session)
    before = session.picture()
    with Image.open(game / "hero.png") as hero:
        ImageOps.flip(hero.convert("RGBA")).save(game / "hero.png")
    reload(session)
    assert np.array_equal(session.picture(), play(game, SCRIPT).screen)
    assert not np.array_equal(session.picture(), before)


def test_a_cartridge_that_never_loaded_starts_once_it_is_fixed(game):
    edit(game, "def main", "def")
    session = Session(game, listeners=[Saves()])
    assert session.fault
    edit(game, "", "")
    reload(session)
    assert played(session)[-1] == colour(play(game, SCRIPT, sram=b"\x09"))


def test_after_a_crash_the_recording_reproduces_it_and_play_can_go_on(game, tmp_path):
    edit(game, "yield", "assert not console.pad.dy; yield")
    session = Session(game, Setup(record_to=tmp_path / "r.vrec"))
    played(session, [(0, 0)] * 4 + [(Button.UP, 0)])
    again = Session(game, Setup(replay=read_recording(tmp_path / "r.vrec")))
    played(again, [(0, 0)] * 5)
    assert str(again.fault) == str(session.fault) != "None"
    session.play_on()
    session.continue_rerun()
    session.advance()
    assert (session.fault, session.position) == (None, 5)
    session.close()


def test_a_replay_restores_the_start_and_says_where_it_stops_matching(game, tmp_path):
    session = Session(game, Setup(SNES, seed=2, record_to=tmp_path / "r.vrec"), listeners=[Saves()])
    colours = played(session)
    session.close()
    setup = Setup(replay=read_recording(tmp_path / "r.vrec"))
    again = Session(game, setup)
    assert played(again, [(Button.B, 0)] * 30) == colours
    assert (again.failed, again.console.profile) == (False, SNES)

    edit(game, "= total\n", "= total ^ (console.steps >= 11)\n")
    changed = Session(game, setup)
    played(changed)
    assert "from frame 12." in str(changed.desync) and "main.py has changed" in str(changed.desync)
    with pytest.raises(AssertionError, match="from frame 12"):
        replay(game, tmp_path / "r.vrec")
    assert "of the cartridge 'game'" in str(Session(game.rename(tmp_path / "other"), setup).fault)


def test_a_step_taken_line_by_line_is_one_step_of_the_input(game):
    session = Session(game, Setup(seed=6))
    for pads in SCRIPT[:8]:
        session.run_to(10, pads)
        session.run_to(90, (Button.B, 0))
        assert session.mid_step and session.console.position == (90, 0)
        session.advance((Button.A, 0))
    assert list(session.inputs) == SCRIPT[:8]
    assert colour(session) == colour(play(session.new_twin(8).program.console, SCRIPT[:8]))
    session.run_to(10)
    session.seek(3)
    assert (session.mid_step, session.position, session.history.last) == (False, 3, 9)


def test_switching_starts_afresh(game, tmp_path):
    saves = Saves()
    session = Session(game, listeners=[saves])
    played(session)
    session.switch(write_cartridge(tmp_path / "next", "TITLE = 'Next'\nPROFILE = 'snes'\n" + TALLY))
    assert (session.header.title, session.console.profile, session.position) == ("Next", SNES, 0)
    assert (len(session.inputs), saves.calls[-1]) == (0, "started")


def test_a_reload_and_the_history_that_it_replaces_share_one_budget(game):
    session = Session(game)
    played(session)
    budget = session.history.size_bytes
    session = Session(game, history_bytes=budget)
    played(session)
    session.reload()
    while session.rerun.done < 20:
        session.continue_rerun(0)
    assert session.history.size_bytes + session.rerun.history.size_bytes <= budget
    assert session.position == 30


def test_the_history_keeps_to_its_budget(monkeypatch):
    console, kept = Console(SNES), History(1 / 60, budget_bytes=1 << 20)
    rng = np.random.default_rng(0)
    for _ in range(80):
        console.vram[:32768] = rng.bytes(32768)
        console.reg.DISPLAY = 1
        console.step()
        kept.append(console.record)
        assert kept.size_bytes <= 1 << 20
    records = list(kept)
    assert kept.size_bytes == sum(map(type(console.record).footprint, records, [None, *records]))
    assert kept.last == 80 and kept[80] is console.record and 1 < len(kept) < 32
    monkeypatch.setattr(history, "MAX_STEPS", 5)
    kept.append(console.record)
    assert (kept.first, kept.last) == (77, 81)


@pytest.mark.parametrize("seed", range(8))
def test_after_any_commands_the_picture_is_that_of_the_input_so_far(game, seed):
    rng = random.Random(seed)
    session = Session(game)
    played(session, SCRIPT[:3])
    commands = [
        lambda: session.advance(rng.choice(SCRIPT)),
        lambda: session.step_once(rng.choice(SCRIPT)),
        lambda: session.run_to(20, rng.choice(SCRIPT)),
        lambda: session.seek(rng.randrange(session.history.last + 2)),
        lambda: session.continue_rerun(0),
        session.continue_rerun,
        session.pause,
        session.play_on,
        session.reload,
    ]
    for _ in range(60):
        rng.choice(commands)()
        assert session.fault is None
        assert session.playing == (not session.paused and session.rerun is None)
        if not (session.mid_step or session.rerun):
            assert len(session.inputs) == session.history.last
            assert colour(session) == colour(play(game, list(session.inputs)[: session.position]))


@pytest.mark.parametrize("paused", [False, True])
def test_a_pause_outlasts_a_fault_and_a_reload(game, paused):
    session = Session(game)
    played(session)
    if paused:
        session.pause()
    for text in ("yield (", "yield"):
        edit(game, "yield", text)
        reload(session)
        assert session.paused == paused
    assert session.playing != paused


def test_pausing_during_a_rerun_takes_effect_at_its_end(game):
    session = Session(game)
    played(session)
    session.seek(10)
    session.play_on()
    session.pause()
    assert session.position == 10
    session.continue_rerun()
    assert (session.position, session.paused, session.rewound) == (10, True, False)


BROKEN_EFFECT = """
import bios

def shade(sample, x, y):
    return sample(x, y) + 0 // 0

def main(console):
    video = bios.Video(console)
    while True:
        video.submit(bios.Frame([], effects=[bios.Custom(shade)]))
        yield
"""


def test_a_mended_effect_clears_its_fault_though_the_old_console_is_drawn_meanwhile(tmp_path):
    session = Session(write_cartridge(tmp_path, BROKEN_EFFECT))
    for _ in range(3):
        session.advance()
    assert session.picture() is None and "ZeroDivisionError" in session.fault.cause
    write_cartridge(tmp_path, BROKEN_EFFECT.replace(" + 0 // 0", ""))
    session.reload()
    assert session.picture() is None
    session.continue_rerun()
    assert session.playing and session.picture() is not None


IN_A_BROWSER = """
import importlib, pkgutil, sys, threading, time

for name in "pygame PIL filelock platformdirs watchfiles zstandard defusedxml anyascii".split():
    sys.modules[name] = None
del time.sleep, threading.Thread.start

import vconsole.host.session as package
for module in pkgutil.iter_modules(package.__path__):
    importlib.import_module(f"{package.__name__}.{module.name}")
from vconsole.host.session.saves import SaveKeeper
from vconsole.host.session.session import Session

class MemoryStore:
    def __init__(self, game_id, report): pass
    def load(self): return bytes([40]).ljust(32768, b"\\0")
    def store(self, sram): print(sram[0])
    def close(self): return True

session = Session(sys.argv[1], listeners=[SaveKeeper(MemoryStore)])
for _ in range(3):
    session.advance()
session.seek(1)
session.play_on()
session.continue_rerun()
session.advance()
session.close()
print(session.picture().shape)
"""


def test_a_session_plays_saves_and_rewinds_with_numpy_alone_and_no_thread_or_sleep(tmp_path):
    write_cartridge(
        tmp_path, "def main(console):\n    while True:\n        console.sram[0] += 1\n        yield"
    )
    command = [sys.executable, "-c", IN_A_BROWSER, str(tmp_path)]
    done = subprocess.run(command, env=environment(), capture_output=True, text=True)
    assert (done.stderr, done.stdout.splitlines()) == ("", ["41", "42", "43", "42", "(144, 160, 3)"])
