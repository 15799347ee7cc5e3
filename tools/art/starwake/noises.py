"""Sampled effects. They play on the chip's voices, so constant gunfire takes no channel from the music."""

import wave

import numpy as np

from tools.art.starwake.metal import FOLDER

RATE = 16_000


def sweep(seconds, first_hz, last_hz):
    return np.sin(np.cumsum(np.geomspace(first_hz, last_hz, int(seconds * RATE))) * 2 * np.pi / RATE)


def rumble(seconds, first_hz, last_hz):
    """Noise that holds each value for longer as it goes on."""
    steps = np.cumsum(np.geomspace(first_hz, last_hz, int(seconds * RATE)) / RATE).astype(int)
    return np.random.default_rng(1).uniform(-1, 1, steps[-1] + 1)[steps]


def main():
    sounds = {
        "shot": 0.05 * np.tanh(3 * sweep(0.07, 1900, 420)),
        "pop": 0.13 * rumble(0.25, 7000, 700) + 0.09 * sweep(0.25, 260, 60),
        "boom": 0.15 * rumble(0.8, 4000, 150) + 0.11 * sweep(0.8, 130, 30),
        "nova": 0.15 * rumble(1.3, 300, 9000) + 0.13 * sweep(1.3, 900, 40),
        "star": 0.06 * (sweep(0.09, 2093, 2093) + sweep(0.09, 3136, 3136)),
    }
    folder = FOLDER.parent / "sound"
    folder.mkdir(exist_ok=True)
    for name, samples in sounds.items():
        faded = samples * np.linspace(1, 0, len(samples)) ** 1.6
        with wave.open(str(folder / f"{name}.wav"), "wb") as file:
            file.setparams((1, 2, RATE, 0, "NONE", ""))
            file.writeframes((faded * 32767).astype("<i2").tobytes())
