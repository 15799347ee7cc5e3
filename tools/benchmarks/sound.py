"""What music costs, in frames of sound made per frame of real time."""

import tempfile
from pathlib import Path

import numpy as np

from bios.sound import Sound
from tools.benchmarks.timing import Row, interleave
from tools.folders import ROOT
from tools.sound_drift import SimulatedCard
from tools.sound_samples import write_recording
from vconsole.hardware import GBC, Console
from vconsole.host.session.audio_stream import TARGET_DEPTH, AudioStream

TUNE = ROOT / "tests" / "sound" / "samples" / "version1.mml"


class _SteadyCard(SimulatedCard):
    def queued(self) -> int:
        return TARGET_DEPTH

    def queue(self, samples: object) -> None:
        pass


def _playing(file: Path = TUNE) -> Console:
    console = Console(GBC)
    Sound(console).play_music(Sound(console).load_music(file))
    console.step(100)
    return console


def run() -> list[Row]:
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        noise = np.random.default_rng(0).uniform(-0.3, 0.3, (300 * 44100, 2))
        return _measure(write_recording(Path(folder, "five minutes.ogg"), noise, 44100))


def _start(console: Console, file: Path) -> object:
    Sound(console).play_music(Sound(console).load_music(file))
    console.step()
    return console.audio


def _measure(track: Path) -> list[Row]:
    recorded = _playing(track)
    starting = Console(GBC)
    silent, unheard, heard = Console(GBC), _playing(), _playing()
    stream, block = AudioStream(_SteadyCard()), heard.audio
    times = interleave(
        {
            "silent": silent.step,
            "unheard": unheard.step,
            "heard": lambda: (heard.step(), heard.audio),
            "recorded": lambda: (recorded.step(), recorded.audio),
            "start": lambda: _start(starting, track),
            "stream": lambda: stream.push(block),
        },
        round_seconds=0.1,
    )
    frame = float(GBC.frame_period)
    return [
        Row(name, frame / times[case].median, target, detail=f"{times[case]} a frame")
        for name, case, target in (
            ("no sound, times real time", "silent", None),
            ("four-channel music, nobody listening, times real time", "unheard", None),
            ("four-channel music with its samples, times real time", "heard", 40),
            ("a streamed Ogg track, times real time", "recorded", None),
            ("the frame that loads and starts a five-minute track, times real time", "start", 1),
            ("feeding the sound card, times real time", "stream", None),
        )
    ]
