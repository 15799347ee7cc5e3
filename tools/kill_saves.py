"""Kill a process at random moments while it saves, and check that no completed save is lost.

python tools/kill_saves.py [KILLS]
"""

import random
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

from vconsole.host.desktop.saves.file import SaveFile
from vconsole.host.session.save_format import decode

SRAM_BYTES = 32768


def contents(number: int) -> bytes:
    """Save number n differs from the others all the way through, so that a mixture would show."""
    return number.to_bytes(4, "little") + random.Random(number).randbytes(SRAM_BYTES - 4)


def number_of(sram: bytes | None) -> int:
    return int.from_bytes((sram or b"")[:4], "little")


def save_for_ever(folder: Path) -> None:
    file = SaveFile(folder, lambda text: sys.exit(text))
    number = number_of(file.load())
    while True:
        print(number, flush=True)  # Every number printed is a save that has completed.
        number += 1
        file.write(contents(number))


def check(kills: int, folder: Path, seed: int = 0) -> Counter[str]:
    """Count how each kill turned out. Anything under "lost" is a failure."""
    rng = random.Random(seed)
    outcomes = Counter({"lost": 0})
    for _ in range(kills):
        command = [sys.executable, __file__, "--save-for-ever", str(folder)]
        with subprocess.Popen(command, stdout=subprocess.PIPE) as child:
            assert child.stdout is not None
            printed = child.stdout.readline() + child.stdout.readline()
            time.sleep(rng.uniform(0, 0.02))
            if child.poll() is not None:
                raise RuntimeError("the saving process ended by itself")
            child.kill()
            completed = int((printed + child.stdout.read()).split()[-1])
        outcomes["killed with a file half made"] += any(folder.glob(".*.tmp"))
        reports: list[str] = []
        sram = SaveFile(folder, reports.append).load()
        found = number_of(sram)
        backup = decode((folder / "previous.sav").read_bytes())
        intact = sram == contents(found) and backup in (contents(found - 1), contents(found))
        if reports or not intact or found - completed not in (0, 1):
            outcomes["lost"] += 1
        else:
            outcomes[
                "found the last completed save" if found == completed else "found the one under way"
            ] += 1
    return outcomes


def main(arguments: list[str]) -> int:
    if arguments[:1] == ["--save-for-ever"]:
        save_for_ever(Path(arguments[1]))
    with tempfile.TemporaryDirectory() as folder:
        outcomes = check(int(arguments[0]) if arguments else 200, Path(folder))
    for outcome, count in outcomes.items():
        print(f"{count:4} {outcome}")
    return 1 if outcomes["lost"] else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
