"""A session's sound on its way to the speaker or a file."""

import contextlib
import os
import subprocess
import sys
import wave

import numpy as np
import pytest

from tests.support.sound import listen, pitch
from tools.sound_drift import SimulatedCard
from vconsole import load
from vconsole.host.desktop.capture.wav import WavRecorder
from vconsole.host.session.audio_stream import NoSoundError
from vconsole.host.session.session import Session
from vconsole.host.session.speaker import RETRY_STEPS, Speaker

GAME = """
from bios.sound import Music, Sound
def main(console):
    Sound(console).play_music(Music("t20 [a1&]9 a1"))
    while True:
        yield
"""


@pytest.fixture
def game(tmp_path):
    (tmp_path / "tone.py").write_text(GAME)
    return tmp_path / "tone.py"


def run(game, *options, **environment):
    command = [sys.executable, "-m", "vconsole", "run", str(game), *options]
    environment = os.environ | {"SDL_VIDEODRIVER": "dummy"} | environment
    return subprocess.run(command, env=environment, capture_output=True, text=True, timeout=60, check=True)


def test_the_wav_option_writes_exactly_what_the_console_played(game, tmp_path):
    run(game, "--headless", "--frames", "20", "--wav", str(tmp_path / "out.wav"))
    with wave.open(str(tmp_path / "out.wav")) as file:
        assert file.getparams()[:4] == (2, 2, 48000, 16073)
        assert file.readframes(10**6) == listen(load(game), 20).astype("<i2").tobytes()


def test_a_wav_file_that_cannot_be_written_is_reported_and_play_goes_on(game, capsys):
    session = Session(game, listeners=[WavRecorder(game / "out.wav")])
    for _ in range(3):
        session.advance()
    assert session.position == 3 and capsys.readouterr().err.count("Cannot write") == 1
    with pytest.raises(OSError):
        session.close()


def test_the_window_plays_through_sdl(game, tmp_path):
    raw = tmp_path / "card.raw"
    run(game, "--frames", "60", SDL_AUDIODRIVER="disk", SDL_DISKAUDIOFILE=str(raw))
    played = np.fromfile(raw, np.int16).reshape(-1, 2)
    sounding = played[played[:, 0] != 0]
    assert len(sounding) > 20000
    assert pitch(sounding) == pytest.approx(440, rel=0.03)


def test_without_a_device_the_game_runs_on_and_says_so_once(game):
    result = run(game, "--frames", "10", SDL_AUDIODRIVER="none-such")
    assert result.stderr.count("No sound device") == 1


def test_a_device_that_is_unplugged_is_closed(game, capsys):
    class Unplugged(SimulatedCard):
        def queued(self):
            raise NoSoundError("the device has gone")

    card = Unplugged()
    session = Session(game, listeners=[Speaker(lambda: card)])
    for _ in range(5):
        session.advance()
    assert session.position == 5 and card.closed
    assert capsys.readouterr().err.count("No sound device") == 1


def test_a_device_that_arrives_leaves_and_returns_is_used_each_time(game, capsys):
    cards = []
    plugged_in = False

    class Headphones(SimulatedCard):
        def queued(self):
            if not plugged_in:
                raise NoSoundError("the device has gone")
            return 0

    def open_card():
        if not plugged_in:
            raise NoSoundError("there is none")
        cards.append(Headphones())
        return cards[-1]

    speaker = Speaker(open_card)
    session = Session(game, listeners=[speaker])
    for plugged_in in (False, False, True, False, True):
        for _ in range(RETRY_STEPS + 2):
            session.advance()
        assert (speaker.stream is not None) == plugged_in
    assert [card.closed for card in cards] == [True, False]
    assert capsys.readouterr().err.count("No sound device") == 2


def test_mute_and_volume_keys(game):
    card = SimulatedCard()
    speaker = Speaker(lambda: card)
    keys = speaker.actions()
    with contextlib.closing(Session(game, listeners=[speaker])) as session:

        def loudest():
            for _ in range(10):
                session.advance()
                card.run_to(session.position / 59.7275)
            return card.loudest

        full = loudest()
        assert full > 3000
        assert keys["volume_up"]() == "Volume 100%"
        assert (keys["mute"](), loudest()) == ("Sound off", 0)
        assert [keys["volume_down"]() for _ in range(5)][-1] == "Volume 50%"
        assert loudest() == pytest.approx(full / 4, rel=0.05)
    assert card.closed


def test_the_mute_key_in_a_real_window(desktop, game, tmp_path):
    raw = tmp_path / "card.raw"
    app = desktop.launch("run", game, SDL_AUDIODRIVER="disk", SDL_DISKAUDIOFILE=str(raw))

    def lately():
        return np.frombuffer(raw.read_bytes()[-40000:] if raw.exists() else b"", np.uint8)

    app.wait_for(lambda: lately().any())
    app.key("0")
    app.wait_for(lambda: not lately().any())
    app.key("equal")
    app.wait_for(lambda: lately().any())
    assert app.finish() == 0
