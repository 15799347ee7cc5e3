"""Random programs that race the beam."""

import random

import numpy as np
import pytest

from tests.support.hardware import Script, lit
from vconsole import GBC, GENESIS, NES, SNES

SEEDS = 6


def racer(seed):
    """A program of random writes, transfers, handlers and waits."""

    def main(console):
        rng, handles, height = random.Random(seed), [], console.profile.height

        def small_job():
            console.reg.BACKDROP = console.cycle & 0x3F

        jobs = [
            small_job,
            lambda: console.reg.set("BG0_X", rng.randrange(99)),
            lambda: console.reg.set("BG0_CONTROL", enabled=1),
            lambda: console.reg.set("DISPLAY", on=rng.random() < 0.8),
            lambda: console.reg.update({"LYC": rng.randrange(height), "STAT": rng.randrange(128)}),
            lambda: console.vram.write(0, rng.randbytes(rng.choice([3, 64, 900]))),
            lambda: console.palette_ram.write(0, [tuple(rng.randbytes(3))] * 2),
            lambda: (
                console.oam.set(rng.randrange(9), x=rng.randrange(99), y=rng.randrange(99)),
                console.oam.dma(),
            ),
            lambda: handles.append(console.on_line(rng.randrange(height), rng.choice(jobs[:8]))),
            lambda: handles.append(
                rng.choice([console.on_stat, console.on_vblank, console.on_hblank])(small_job)
            ),
            lambda: handles.append(console.hdma("BG0_Y", [rng.randrange(9)] * 20, rng.randrange(99))),
            lambda: handles and handles.pop(rng.randrange(len(handles))).remove(),
        ]
        while True:
            for line in sorted(rng.sample(range(height), 2)):
                rng.choice(jobs)()
                yield console.line(line)
            rng.choice(jobs)()
            yield

    return main


@pytest.mark.parametrize("profile", [GBC, NES, SNES, GENESIS], ids=repr)
def test_time_only_goes_forward_and_every_frame_has_its_length(profile):
    for seed in range(SEEDS):
        console = lit(profile)
        Script(console, racer(seed))
        for _ in range(6):
            console.step()
            record = console.record
            cycles = [record.clock.start, *(event.cycle for event in record.events), record.clock.end]
            assert cycles == sorted(cycles)
            assert console.previous_record.clock.end == record.clock.start or record.frame == 1
            lines = [latch.line for latch in record.latches]
            assert lines == sorted({0, *lines})
        assert console.frame >= console.steps + console.lag_frames


@pytest.mark.parametrize("profile", [GBC, NES, SNES, GENESIS], ids=repr)
def test_stopping_the_beam_to_look_changes_nothing(profile):
    for seed in range(SEEDS):
        straight, stopped = lit(profile), lit(profile)
        for console in (straight, stopped):
            Script(console, racer(seed))
        for step in range(6):
            straight.step()
            frame = stopped.frame
            for line in range(step, profile.height, 37):
                if stopped.frame == frame and (not stopped.drawing or stopped.position < (line, 9)):
                    stopped.run_to(line, 9)
                    stopped.record_so_far()
            stopped.step()
            assert (stopped.cycle, stopped.lag_frames) == (straight.cycle, straight.lag_frames), (seed, step)
            assert np.array_equal(stopped.screen, straight.screen)
