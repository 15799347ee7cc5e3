"""Play a tone for ten minutes into simulated sound cards whose clocks differ from the console's.

python tools/sound_drift.py [SECONDS]
"""

import random
import sys
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from vconsole.hardware.profiles.machines import GBC
from vconsole.host.session.audio_stream import AudioStream

RATE = 48000
TONE_HZ, TONE_PEAK = 440, 10000
CLICK = 60
"""The tone's slope changes by at most 34 from one sample to the next. Any more than this is a click."""


class SimulatedCard:
    """Takes 512 samples at a time by its own clock, and listens for clicks in what it plays."""

    def __init__(self, clock_error: float = 0.0, gulp: int = 512) -> None:
        self._gulp, self._gulp_seconds = gulp, gulp / RATE / (1 + clock_error)
        self._gulps = 0
        self._waiting = np.zeros((0, 2), np.int16)
        self._recent = np.zeros(2)
        self.starved = self.clicks = 0
        self.loudest = 0.0
        self.closed = False

    def queued(self) -> int:
        return len(self._waiting)

    def queue(self, samples: NDArray[np.int16]) -> None:
        self._waiting = np.concatenate([self._waiting, samples])

    def close(self) -> None:
        self.closed = True

    def run_to(self, seconds: float) -> None:
        gulps = int(seconds / self._gulp_seconds) - self._gulps
        if gulps <= 0:
            return
        self._gulps += gulps
        taken, self._waiting = np.split(self._waiting, [gulps * self._gulp])
        missing = gulps * self._gulp - len(taken)
        self.starved += missing > 0
        played = np.concatenate([self._recent, taken[:, 0], np.zeros(missing)])
        self.clicks += bool(np.abs(np.diff(played, 2)).max() > CLICK)
        self.loudest = float(np.abs(played).max())
        self._recent = played[-2:]


def tone(frame: int) -> NDArray[np.int16]:
    """That frame's share of an endless sine wave."""
    samples = np.arange(*(int(n * GBC.frame_period * RATE) for n in (frame, frame + 1)))
    wave = np.rint(TONE_PEAK * np.sin(2 * np.pi * TONE_HZ / RATE * samples)).astype(np.int16)
    return np.column_stack([wave, wave])


class Result(NamedTuple):
    gaps: int
    clicks: int
    dropped: int
    early_delay_ms: float  # the mean queue over the second quarter of the run
    late_delay_ms: float  # and over the last
    waver_cents: float  # how far the pitch moved in the second half


def play(seconds: float, clock_error: float, gulp: int = 512, seed: int = 0) -> Result:
    """Frames come up to 4 ms late, and one in two hundred a whole frame late."""
    rng, card = random.Random(seed), SimulatedCard(clock_error, gulp)
    stream, period = AudioStream(card), float(GBC.frame_period)
    depths, ratios = [], []
    for frame in range(round(seconds / period)):
        if frame:
            card.run_to(frame * period + (period if rng.random() < 0.005 else rng.uniform(0, 0.004)))
        depths.append(card.queued() / RATE * 1000)
        stream.push(tone(frame))
        ratios.append(stream.ratio)
    _, early, _, late = (float(part.mean()) for part in np.array_split(np.array(depths), 4))
    waver = float(np.ptp(1200 * np.log2(ratios[len(ratios) // 2 :])))
    return Result(card.starved, card.clicks, stream.drops, early, late, waver)


def main(arguments: list[str]) -> int:
    print("card's clock  gaps  clicks  dropped  early delay  late delay  waver")
    failed = False
    for error in (-0.005, -0.0001, 0.0001, 0.005):
        gaps, clicks, dropped, early, late, waver = play(float(arguments[0]) if arguments else 600, error)
        print(
            f"{error:+12.2%} {gaps:5} {clicks:7} {dropped:8} {early:9.1f} ms {late:8.1f} ms{waver:5.1f} cents"
        )
        failed |= bool(gaps or clicks or dropped or late > early + 2)
    return int(failed)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
