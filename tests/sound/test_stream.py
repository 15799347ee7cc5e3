"""The stream to the sound card, against a simulated one. tools/sound_drift.py runs the full ten minutes."""

import numpy as np
import pytest

from tools.sound_drift import SimulatedCard, play, tone
from vconsole.hardware.profiles.machines import GBC
from vconsole.host.session import audio_stream
from vconsole.host.session.audio_stream import AudioStream

PERIOD = float(GBC.frame_period)


@pytest.mark.parametrize("clock_error", [-0.005, 0.005])
def test_another_clock_brings_no_gaps_clicks_or_delay(clock_error):
    result = play(40, clock_error)
    assert (result.gaps, result.clicks, result.dropped) == (0, 0, 0)
    assert result.late_delay_ms == pytest.approx(45, abs=2)
    assert result.waver_cents < 3


def test_without_stretching_the_same_card_runs_dry_and_clicks(monkeypatch):
    monkeypatch.setattr(audio_stream, "_MAX_STRETCH", 0)
    result = play(15, 0.005)
    assert result.gaps and result.clicks


class Player:
    def __init__(self):
        self.card = SimulatedCard()
        self.stream = AudioStream(self.card)
        self.frame = self.seconds = 0

    def play(self, frames, gain=1.0, pace=1.0):
        for _ in range(frames):
            self.stream.push(tone(self.frame), gain)
            self.frame += 1
            self.wait(PERIOD * pace)

    def wait(self, seconds):
        self.seconds += seconds
        self.card.run_to(self.seconds)


@pytest.mark.parametrize("pause", [0, 0.02, 1])
def test_pausing_and_muting_do_not_click(pause):
    player = Player()
    for frames in (31, 32, 33):
        player.play(frames)
        player.stream.pause()
        player.wait(pause)
    player.play(20, gain=0)
    assert player.card.loudest == 0
    player.play(20, gain=0.5)
    assert player.card.loudest == pytest.approx(5000, abs=10)
    assert player.card.clicks == player.stream.gaps == 0


def test_a_burst_of_frames_leaves_no_delay_and_no_click():
    player = Player()
    player.play(30)
    player.play(60, pace=0.05)
    player.play(15)
    assert player.stream.drops > 40 and player.card.clicks == 0
    assert player.card.queued() < 48 * 70


def test_a_stall_costs_one_gap_and_not_a_stutter():
    player = Player()
    player.play(30)
    player.wait(0.068)
    player.play(4, pace=0)
    player.play(120)
    assert player.stream.ratio == pytest.approx(1, abs=0.004)
    assert player.stream.gaps == player.card.starved == 1


def test_stretching_keeps_the_treble_even():
    card = SimulatedCard()
    stream = AudioStream(card)
    wave = (10000 * np.sin(2 * np.pi * 15000 / 48000 * np.arange(4000))).astype(np.int16)
    stream.ratio = 1.004
    stream.push(np.column_stack([wave, -wave]))
    left, right = card._waiting[-3200:].astype(float).T
    assert np.array_equal(left, -right)
    assert np.sqrt(2 * (left.reshape(-1, 80) ** 2).mean(axis=1)) == pytest.approx(10000, rel=0.01)
