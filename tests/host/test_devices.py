"""The pointer, typing and seeds, through a session and its recording."""

import json
import shutil
from pathlib import Path

import pytest

from tools.harness.command import TALLY, write_cartridge
from vconsole import Button, CartridgeError, Key, load
from vconsole.cartridge.recording import read_recording
from vconsole.host.session.device_latch import DeviceLatch
from vconsole.host.session.session import Session
from vconsole.host.session.startup import Setup
from vconsole.testing import click, drag, play, point, record, replay, tap, type_text, wait

SAMPLES = Path(__file__).parents[1] / "cartridge" / "samples"
GAME = SAMPLES / "devices.py"
SCRIPT = [
    *tap(Button.A),
    *point(-3, 200, 2, wheel=-1),
    *drag((1, 2), (3, 4)),
    *click(5, 6, "right"),
    *click(7, 8, "middle"),
    *type_text('a "é\\語🙂' + "".join(Key)),
]


def version_of(path):
    return json.loads(path.read_text().splitlines()[0])["version"]


def test_the_kept_version_2_recording_plays_and_is_what_we_still_write(tmp_path):
    assert replay(GAME, SAMPLES / "version2.vrec").steps == len(SCRIPT) == 28
    record(GAME, tmp_path / "new.vrec", SCRIPT)
    kept, new = (
        path.read_text().splitlines()[1:] for path in (SAMPLES / "version2.vrec", tmp_path / "new.vrec")
    )
    assert new == kept
    assert kept[2].startswith("0000 0000 [-3,200,0,-1] ") and kept[17].startswith(
        '0000 0000 "\\ud83d\\ude42" '
    )


def test_a_recording_cut_at_any_byte_of_its_last_line_gives_no_wrong_input(tmp_path):
    path = tmp_path / "cut.vrec"
    whole = (SAMPLES / "version2.vrec").read_text()
    last = '\n0000 0000 [12,34,1,0] "ab\\u00e9" 0123abcd'
    for length in range(len(last) + 1):
        path.write_text(whole + last[:length])
        inputs = read_recording(path).inputs
        if len(inputs) > len(SCRIPT):
            given = inputs.step_input(len(SCRIPT))
            assert given.pointer in (None, (12, 34, 1, 0)) and given.text in ("", "abé")
    assert given.text == "abé"


def test_a_recording_is_version_2_only_from_its_first_pointer_or_text(tmp_path):
    path = tmp_path / "r.vrec"
    session = Session(GAME, Setup(record_to=path))
    for _ in range(3):
        session.advance((Button.A, 0))
    assert version_of(path) == 1
    session.devices.type("hi")
    session.advance()
    session.devices.point(4, 5, 1)
    session.run_to(20)
    session.advance()
    assert version_of(path) == 2
    assert (replay(GAME, path).screen == session.picture()).all()
    session.seek(2)
    session.play_on()
    session.continue_rerun()
    session.close()
    assert version_of(path) == 1


def test_a_reload_and_a_replay_feed_the_pointer_and_the_text_again(tmp_path):
    game = shutil.copy(GAME, tmp_path)
    session = Session(game, Setup(replay=read_recording(SAMPLES / "version2.vrec")))
    while session.replay_left:
        session.devices.type("ignored")
        session.advance()
    session.reload()
    session.continue_rerun()
    assert not session.failed
    assert (session.picture() == play(GAME, SCRIPT).screen).all()


def test_a_game_without_devices_records_none(tmp_path):
    session = Session(write_cartridge(tmp_path, TALLY), Setup(record_to=tmp_path / "r.vrec"))
    session.devices.point(1, 2, 1)
    session.devices.type("a")
    session.advance()
    session.close()
    assert version_of(tmp_path / "r.vrec") == 1


@pytest.mark.parametrize("declared", ["", "DEVICES = ['mouse', {}]", "DEVICES = 7"])
def test_a_device_that_was_not_asked_for_says_how_to_ask(tmp_path, declared):
    console = load(write_cartridge(tmp_path, f"{declared}\ndef main(console):\n    yield console.pointer.x"))
    with pytest.raises(CartridgeError, match=r'DEVICES = \["pointer"\]'):
        console.step()


def test_clicks_between_two_steps_are_each_seen_at_their_own_place():
    latch = DeviceLatch()
    for event in [(1, 1, 0), (2, 2, 1), (3, 3, 0), (4, 4, 1), (5, 5, 1), (6, 6, 0), (7, 7, 0)]:
        latch.point(*event)
    latch.turn_wheel(0.6)
    assert latch.sample_pointer() == (2, 2, 1, 0)
    latch.turn_wheel(0.6)
    assert [latch.sample_pointer() for _ in range(4)] == [
        (3, 3, 0, 1),
        (4, 4, 1, 0),
        (6, 6, 0, 0),
        (7, 7, 0, 0),
    ]
    latch.leave()
    assert latch.sample_pointer() is None


def test_a_fresh_seed_is_recorded_and_survives_a_reload(tmp_path):
    game = write_cartridge(tmp_path / "game", TALLY)
    session = Session(game, Setup(seed=None, record_to=tmp_path / "r.vrec"))
    assert session.seed != Session(game, Setup(seed=None)).seed
    session.advance()
    session.reload()
    session.continue_rerun()
    session.close()
    assert read_recording(tmp_path / "r.vrec").start.seed == session.seed
    assert (session.picture() == play(game, wait(1), seed=session.seed).screen).all()


def test_a_cartridges_seed_replaces_a_fresh_one_even_for_its_top_level(tmp_path):
    source = (
        TALLY.replace("random.randrange(1000)", "FIRST") + "FIRST = random.randrange(30000)\nSEED = 40 + 2\n"
    )
    game = write_cartridge(tmp_path, source)
    session = Session(game, Setup(seed=None))
    session.advance()
    assert (session.picture() == play(game, wait(1), seed=42).screen).all()
    assert [session.seed, Session(game, Setup(seed=5)).seed, Session(game).seed] == [42, 5, 0]
