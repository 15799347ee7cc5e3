"""Driving a bare APU, and measuring sound."""

import math

import numpy as np

from vconsole.hardware.apu import APU_REGISTERS, Apu
from vconsole.hardware.profiles.machines import GBC
from vconsole.hardware.register_map.addresses import APU_BASE

RATE = 48000
OFFSETS = {register.name: register.address - APU_BASE for register in APU_REGISTERS}


class Rig:
    """An APU with a clock and nothing else."""

    def __init__(self, profile=GBC):
        self.apu = Apu(profile)
        self.frame_cycles = int(profile.frame_period * profile.master_hz)
        self.hz = float(profile.master_hz)
        self.cycle = 0

    def set(self, after=0, **registers):
        for name, value in registers.items():
            self.apu.write(OFFSETS[name], value, self.cycle + after)
        return self

    def get(self, name, after=0):
        return self.apu.read(OFFSETS[name], self.cycle + after)

    def load_wave(self, samples):
        return self.set(**{f"WAVE{n}": samples[2 * n] << 4 | samples[2 * n + 1] for n in range(16)})

    def step(self, frames=1):
        self.apu.begin_step()
        for _ in range(frames):
            self.cycle += self.frame_cycles
            self.apu.end_frame(self.cycle)
        return self

    def listen(self, seconds):
        steps = math.ceil(seconds * self.hz / self.frame_cycles)
        return np.concatenate([self.step().apu.audio() for _ in range(steps)])


def listen(console, steps):
    heard = []
    for _ in range(steps):
        console.step()
        heard.append(console.audio)
    return np.concatenate(heard)


def spectrum(sound):
    """Frequencies and magnitudes of the left side."""
    signal = np.asarray(sound, float).reshape(len(sound), -1)[:, 0]
    size = 1 << (4 * len(signal)).bit_length()
    window = np.kaiser(len(signal), 12)
    return np.fft.rfftfreq(size, 1 / RATE), np.abs(np.fft.rfft(signal * window, size)) / window.sum() * 2


def pitch(sound):
    """The lowest strong line of the spectrum, in Hz."""
    hz, size = spectrum(sound)
    peaks = (size[1:-1] > size[:-2]) & (size[1:-1] >= size[2:]) & (size[1:-1] > 0.1 * size.max())
    at = 1 + np.flatnonzero(peaks)[0]
    below, middle, above = np.log(size[at - 1 : at + 2])
    return (at + (below - above) / (below - 2 * middle + above) / 2) * hz[1]


def strays_db(sound, fundamental):
    """The strongest line that is no harmonic of the note, against the strongest of all."""
    hz, size = spectrum(sound)
    distance = np.abs((hz + fundamental / 2) % fundamental - fundamental / 2)
    return 20 * np.log10(size[distance > 40].max() / size.max())


def loudness(sound):
    return float(np.sqrt(np.mean(np.square(sound, dtype=float))))
