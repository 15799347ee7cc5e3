import random

import pytest

from vconsole.hardware import PROFILES
from vconsole.host.session.pacing import Pacer


def steps_due(pacer, now, period):
    count = 0
    while pacer.due(now):
        pacer.spend(period)
        count += 1
    return count


@pytest.mark.parametrize(("name", "frames"), [("gbc", 35837), ("nes", 36060), ("genesis", 35954)])
@pytest.mark.parametrize("turn_s", [1 / 30, 1 / 60, 1 / 144])
def test_ten_minutes_hold_the_exact_count_however_the_turns_fall(name, frames, turn_s):
    rng, period = random.Random(1), float(PROFILES[name].frame_period)
    pacer, now, steps = Pacer(0.0), 0.0, 0
    while now < 600:
        now = min(now + turn_s * rng.uniform(0.5, 1.5), 600)
        steps += steps_due(pacer, now, period)
    assert steps == frames


def test_a_stall_is_not_made_up():
    pacer = Pacer(0.0)
    assert [steps_due(pacer, now, 0.02) for now in (0, 2, 2.01, 2.021)] == [1, 1, 0, 1]


def test_the_phase_runs_through_each_step():
    pacer = Pacer(0.0)
    pacer.spend(0.02)
    assert [pacer.phase(now) for now in (0, 0.005, 0.03)] == pytest.approx([0, 0.25, 1])
