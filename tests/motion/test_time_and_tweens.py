import dataclasses
import math
import subprocess
import sys
from fractions import Fraction
from types import SimpleNamespace

import numpy as np
import pytest

from bios.geometry.primitives import Vec2
from bios.motion import (
    Easing,
    PlaybackMode,
    Tween,
    TweenPlayer,
    TweenSegment,
    ease,
    lround,
    ticks_for_duration,
)
from tests.support.motion import LOOP, ONCE, SLOW, laps, lasting, ramp
from vconsole.hardware import GBC, NES


@pytest.mark.parametrize(("seconds", "ticks"), [(0, 0), (0.008, 0), (0.1, 6), (1, 60), (2, 119)])
def test_ticks_on_the_gbc(seconds, ticks):
    assert ticks_for_duration(seconds) == ticks


def test_half_a_tick_rounds_up_and_anything_less_down():
    half = GBC.frame_period * Fraction(5, 2)
    assert ticks_for_duration(half) == ticks_for_duration(float(half)) == 3
    assert ticks_for_duration(half - Fraction(1, 10**30)) == 2
    assert ticks_for_duration(2, NES) == 120
    assert ticks_for_duration(np.float32(2), SimpleNamespace(frame_period=0.25)) == 8


@pytest.mark.parametrize(
    ("x", "nearest"),
    [(2.5, 3), (-0.5, -1), (0.5, 1), (-2.4, -2), (0.49999999999999994, 0), (7, 7), (np.float32(1.5), 2)],
)
def test_lround(x, nearest):
    assert (lround(x), type(lround(x))) == (nearest, int)


@pytest.mark.parametrize(
    ("mode", "values", "finished_from"),
    [
        (LOOP, [0, 1, 2, 0, 1, 2, 0, 1], 99),
        (ONCE, [0, 1, 2, 3, 3, 3, 3, 3], 3),
        (laps(2), [0, 1, 2, 0, 1, 2, 3, 3], 6),
        (laps(0), [0, 0, 0, 0, 0, 0, 0, 0], 0),
        (lasting(5), [0, 1, 2, 0, 1, 1, 1, 1], 5),
        (lasting(3), [0, 1, 2, 2, 2, 2, 2, 2], 3),
        (lasting(0), [0, 0, 0, 0, 0, 0, 0, 0], 0),
    ],
)
def test_modes(mode, values, finished_from):
    samples = [ramp(0, 3, 3).sample(tick, mode, SLOW) for tick in range(8)]
    assert samples == [(value, tick >= finished_from) for tick, value in enumerate(values)]


def test_content_that_takes_no_time():
    modes = (LOOP, ONCE, laps(0), lasting(2))
    assert [ramp(1, 5, 0).sample(0, mode, SLOW) for mode in modes] == [
        (5, False),
        (5, True),
        (1, True),
        (5, False),
    ]
    assert [Tween(4).sample(0, mode, SLOW) for mode in modes] == [(4, True)] * 4


@pytest.mark.parametrize(
    ("family", "rise", "fall", "both"),
    [
        ("QUAD", 0.09, 0.51, 0.18),
        ("CUBIC", 0.027, 0.657, 0.108),
        ("QUART", 0.0081, 0.7599, 0.0648),
        ("QUINT", 0.00243, 0.83193, 0.03888),
        ("SINE", 0.108993, 0.453990, 0.206107),
        ("EXPO", 0.0078125, 0.875, 0.03125),
        ("CIRC", 0.046061, 0.714143, 0.1),
        ("BACK", -0.080200, 0.907132, -0.078833),
        ("ELASTIC", -0.00390625, 0.875, 0.023939),
        ("BOUNCE", 0.069375, 0.680625, 0.045),
    ],
)
def test_each_family_at_three_tenths(family, rise, fall, both):
    found = [ease(Easing[f"{direction}_{family}"], 0.3) for direction in ("IN", "OUT", "IN_OUT")]
    assert found == pytest.approx([rise, fall, both], abs=1e-6)
    assert ease(Easing[f"IN_OUT_{family}"], 0.7) == pytest.approx(1 - both, abs=1e-6)


def test_easings_are_exact_at_the_ends_and_clamp():
    assert len(Easing) == 31
    assert {tuple(ease(easing, t) for t in (-1, 0, 1, 2)) for easing in Easing} == {(0, 0, 1, 1)}
    assert ease(Easing.OUT_BOUNCE, 2.625 / 2.75) == pytest.approx(0.984375)


def test_segments_round_alone_and_an_instant_one_supplies_the_next_start():
    assert Tween.of(0, 1, 2).then(0, 2).total_ticks() == 238 != ticks_for_duration(4)
    tween = ramp(0, 2, 2).then(10, 0).then(20, 4).then(-1, 0)
    assert [tween.sample(tick, ONCE, SLOW).value for tick in range(7)] == [0, 1, 10, 11.25, 15, 18.75, -1]


def test_tuples_keep_their_shape():
    pair = ramp([0, 4], np.array([2, 0]), 2).sample(1, profile=SLOW).value
    assert (pair, type(pair)) == ((1, 2), Vec2)
    assert type(Tween((1, 2)).sample(0).value) is Vec2
    assert ramp((0, 0, 0), (2, 4, 6), 2).sample(1, profile=SLOW).value == (1, 2, 3)


def test_content_is_frozen_and_equal_by_value():
    assert {Tween(0, [TweenSegment(1, 2)]), Tween.of(0.0, 1.0, 2.0)} == {
        Tween.of(0, 1, 2, Easing.IN_OUT_QUAD)
    }
    assert laps(1) == ONCE != LOOP
    with pytest.raises(dataclasses.FrozenInstanceError):
        Tween(0).start = 1


def test_controls():
    player = TweenPlayer(ramp(0, 4, 4), profile=SLOW)
    assert (player.value, player.playing, player.finished, player.profile) == (0, True, False, SLOW)
    player.seek(5)
    assert player.value == 1
    player.pause()
    player.advance(ONCE, 2)
    assert (player.elapsed_ticks, player.value, player.finished) == (5, 4, True)
    player.seek(6)
    assert (player.value, player.playing) == (4, False)
    player.restart()
    player.advance()
    assert (player.value, player.playing) == (1, True)
    player.advance(laps(0))
    player.stop()
    assert (player.elapsed_ticks, player.playing, player.finished) == (0, False, True)
    player.play()
    player.advance(delta_ticks=np.int64(10**9 + 2))
    assert player.value == 2


def test_a_player_takes_new_content_or_a_new_profile_at_once():
    player = TweenPlayer(ramp(0, 4, 4))
    player.advance()
    player.profile = SLOW
    assert player.value == 1
    player.tween = ramp(0, 8, 4)
    assert player.value == 2


@pytest.mark.parametrize(
    ("error", "words", "call"),
    [
        (TypeError, "delta_ticks=", lambda: TweenPlayer(Tween(0)).advance(5)),
        (TypeError, "whole", lambda: TweenPlayer(Tween(0)).advance(delta_ticks=1.5)),
        (TypeError, "PlaybackMode.single()", lambda: TweenPlayer(Tween(0)).advance(PlaybackMode.single)),
        (TypeError, "vconsole.NES", lambda: TweenPlayer(Tween(0), profile="nes")),
        (TypeError, "whole", lambda: laps(2.0)),
        (TypeError, "whole", lambda: laps(None)),
        (TypeError, "number", lambda: lasting("1")),
        (TypeError, "Easing", lambda: Tween.of(0, 1, 1, "linear")),
        (TypeError, "number", lambda: Tween("ab")),
        (ValueError, "negative", lambda: TweenPlayer(Tween(0)).advance(delta_ticks=-1)),
        (ValueError, "negative", lambda: TweenPlayer(Tween(0)).seek(-1)),
        (ValueError, "negative", lambda: laps(-1)),
        (ValueError, "negative", lambda: Tween(0).sample(-1)),
        (ValueError, "negative", lambda: Tween.of(0, 1, -1)),
        (ValueError, "finite", lambda: Tween((0, math.nan))),
        (ValueError, "finite", lambda: ticks_for_duration(math.inf)),
        (ValueError, "finite", lambda: lround(math.inf)),
        (ValueError, "finite", lambda: ease(Easing.LINEAR, math.nan)),
        (ValueError, "one length", lambda: Tween.of(0, (1, 1), 1)),
        (ValueError, "one length", lambda: Tween.of((0, 0), (1, 1, 1), 1)),
    ],
)
def test_bad_input(error, words, call):
    with pytest.raises(error) as caught:
        call()
    assert words in str(caught.value)


def test_motion_needs_no_window_or_image_library():
    script = "import sys, bios; bios.SpritePath().advance(); print({'pygame', 'PIL'} & set(sys.modules))"
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout == "set()\n"
