"""Print a kept cartridge's digests: `python -m tools.release.playback ARCHIVE NAME`.

Each line has a frame, the CRC-32 of its picture, and the CRC-32 of all the sound since the line before.
"""

import sys
import tempfile
import zipfile
import zlib
from pathlib import Path

from vconsole import Button, load

# Drawing every picture of a long game would be slow. An odd interval sees both phases of a flicker.
LONG_RUN_FRAMES = 1000
LONG_RUN_INTERVAL = 5


def print_digests(cartridge: Path) -> None:
    steps = cartridge.with_suffix(".pads").read_text("ascii").splitlines()
    interval = LONG_RUN_INTERVAL if len(steps) > LONG_RUN_FRAMES else 1
    # A full path cannot be mistaken for today's bundled cartridge of the same name.
    console = load(cartridge.resolve())
    sound = 0
    for frame, pads in enumerate(steps, start=1):
        console.step(buttons=tuple(Button(int(pad, 16)) for pad in pads.split()))
        sound = zlib.crc32(console.audio.tobytes(), sound)
        if frame % interval == 0:
            picture = zlib.crc32(console.screen.tobytes())
            print(f"{frame} {picture:08x} {sound:08x}")
            sound = 0


if __name__ == "__main__":
    with zipfile.ZipFile(sys.argv[1]) as archive, tempfile.TemporaryDirectory() as folder:
        archive.extractall(folder)
        print_digests(Path(folder, sys.argv[2]))
