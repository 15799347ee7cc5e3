"""Both back ends make the same samples, and the extension refuses runs that it cannot read."""

import random

import numpy as np
import pytest

from tests.support.needs import require_backend
from vconsole import GBC, Console
from vconsole.hardware.ppu import kernels
from vconsole.hardware.ppu.kernels.interface import SoundFilter, Steps


def noise_of(seed, backend):
    console, rng = Console(GBC), random.Random(seed)
    console.poke(0xFF26, 0x80)
    console.reg.FULL_BASS = seed % 2
    recording = np.random.default_rng(seed).integers(-32768, 32768, (5000, 1 + seed % 2), np.int16)
    console.reg.update(
        {"PCM0_SOURCE": console.apu.samples.upload(recording), "PCM0_LEFT": 201, "PCM0_CONTROL": 0x80}
    )
    frames = []
    with kernels.use(backend):
        for _ in range(12):
            for _ in range(20):
                console.poke(rng.choice([*range(0xFF10, 0xFF26), *range(0xFF30, 0xFF34)]), rng.randrange(256))
            console.step()
            frames.append(console.audio)
    return np.concatenate(frames)


@pytest.mark.parametrize("seed", range(6))
def test_random_writes_sound_alike(seed):
    require_backend("native")
    expected = noise_of(seed, "numpy")
    assert expected.std() > 1000
    for backend in ("native", "portable"):
        assert np.array_equal(noise_of(seed, backend), expected)


@pytest.mark.parametrize("run", [Steps(b"", 0, 1, 0, 1, 1, 1), Steps(b"ab", 2, 1, 0, 1, 1, 1), "steps"])
def test_the_extension_refuses_a_run_that_it_cannot_read(run):
    require_backend("native")
    with kernels.use("native"), pytest.raises((TypeError, ValueError)):
        kernels.active.synthesize(np.zeros((8, 2)), [], [run], 0, False, SoundFilter(np.zeros((32, 8)), 0, 1))
