"""What four-channel music costs, in frames of sound made per frame of real time."""

from bios.sound import Sound
from tools.benchmarks.timing import Row, interleave
from tools.folders import ROOT
from tools.sound_drift import SimulatedCard
from vconsole.hardware import GBC, Console
from vconsole.host.session.audio_stream import TARGET_DEPTH, AudioStream

TUNE = ROOT / "tests" / "sound" / "samples" / "version1.mml"


class _SteadyCard(SimulatedCard):
    def queued(self) -> int:
        return TARGET_DEPTH

    def queue(self, samples: object) -> None:
        pass


def _playing() -> Console:
    console = Console(GBC)
    Sound(console).play_music(Sound(console).load_music(TUNE))
    console.step(100)
    return console


def run() -> list[Row]:
    silent, unheard, heard = Console(GBC), _playing(), _playing()
    stream, block = AudioStream(_SteadyCard()), heard.audio
    times = interleave(
        {
            "silent": silent.step,
            "unheard": unheard.step,
            "heard": lambda: (heard.step(), heard.audio),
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
            ("feeding the sound card, times real time", "stream", None),
        )
    ]
