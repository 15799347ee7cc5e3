"""Play recordings as a page plays its game. The desktop and Pyodide both run this, so it needs only NumPy."""

import json
import sys
import zlib
from pathlib import Path

from vconsole.cartridge.recording import read_recording
from vconsole.host.session.session import Session
from vconsole.host.session.startup import Setup
from vconsole.host.web.game import open_game, preload


def play_back(cartridge, path):
    """Returns what went wrong, if anything, and the checksum of all the sound."""
    recording = read_recording(path)
    session = Session(cartridge, Setup(replay=recording), history_bytes=0)
    sound = 0
    while session.replay_left and not session.failed:
        session.advance()
        sound = zlib.crc32(session.console.audio.tobytes(), sound)
    frames = len(recording.inputs)
    if session.failed or session.replay_matched != frames:
        return f"only {session.replay_matched:,} of its {frames:,} pictures matched", sound
    return "", sound


def main(arguments):
    """The argument is a file of jobs, which tools/check_pyodide.py writes."""
    import vconsole

    plan = json.loads(Path(arguments[0]).read_bytes())
    failed = vconsole.BACKEND != "native"
    for number, job in enumerate(plan["jobs"]):
        cartridge = open_game(Path("/work/games", job["name"]), job["name"], "main.py")
        preload(cartridge, job["preload"] + (plan["preload"] if number == 0 else []))
        imported = set(sys.modules)
        problem, sound = play_back(cartridge, Path(job["recording"]))
        late = [
            name
            for name in sorted(set(sys.modules) - imported)
            if str(cartridge.root) not in str(getattr(sys.modules[name], "__spec__", ""))
        ]
        if not problem and job["sound"] not in (None, sound):
            problem = "its sound differs"
        if not problem and late:
            problem = f"it imported {', '.join(late)} during play"
        print(f"{Path(job['recording']).name:22}{problem or 'matched'}", flush=True)
        failed |= bool(problem)
    return failed
