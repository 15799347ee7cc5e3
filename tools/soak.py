"""Play bundled cartridges with seeded random buttons, twice: `python -m tools.soak [NAME ...]`.

Each run has a process of its own. The two must survive, and give the same pictures, sound, clock and save.
"""

import argparse
import hashlib
import multiprocessing
import os
import sys
from concurrent.futures import ProcessPoolExecutor

from vconsole import load
from vconsole.cartridge import bundled_names
from vconsole.testing import random_play

LOOK_EVERY = 10


def run(name: str, frames: int, seed: int) -> tuple[str, int]:
    """A digest of the run, and its lag frames."""
    console, digest = load(name, seed=seed), hashlib.sha256()
    console.debug.report_drops = False
    for step, pads in enumerate(random_play(frames, seed), 1):
        console.step(buttons=pads)
        if step % LOOK_EVERY == 0:
            digest.update(console.screen.tobytes() + console.audio.tobytes() + b"%d" % console.cycle)
    digest.update(console.sram.dump())
    return digest.hexdigest(), console.lag_frames


def main() -> int:
    """Print a line for each cartridge. A fault ends it with the cartridge's own report."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME")
    parser.add_argument("--frames", type=int, default=20_000)
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    os.environ["PYTHONHASHSEED"] = "0"
    repeated = True
    with ProcessPoolExecutor(2, multiprocessing.get_context("spawn")) as pool:
        for name in arguments.names or bundled_names():
            first, second = [pool.submit(run, name, arguments.frames, arguments.seed) for _ in range(2)]
            same = first.result() == second.result()
            repeated &= same
            verdict = "repeated" if same else "DID NOT REPEAT"
            print(f"{name}: {arguments.frames} frames {verdict}, {first.result()[1]} lag frames", flush=True)
    return 0 if repeated else 1


if __name__ == "__main__":
    sys.exit(main())
