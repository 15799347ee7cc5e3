"""Write small sound files for the tests and the fuzzer."""

import struct
from pathlib import Path
from typing import Any

import numpy as np
import soundfile


def write_recording(path: Path, frames: Any, rate: int = 48000, **format: str) -> Path:
    """Write floats from -1 to 1 in the format that the name or `format` gives."""
    channels = 1 if np.ndim(frames) == 1 else np.shape(frames)[1]
    with soundfile.SoundFile(path, "w", rate, channels, **format) as file:
        for start in range(0, len(frames), 8192):  # One long write overflows the Vorbis encoder's stack.
            file.write(frames[start : start + 8192])
    return path


def add_wav_loop(path: Path, first: int, last: int) -> Path:
    """Append a `smpl` chunk, whose loop includes its last frame."""
    body = path.read_bytes()[8:] + b"smpl" + struct.pack("<I28xI12xII8x", 60, 1, first, last)
    path.write_bytes(b"RIFF" + struct.pack("<I", len(body)) + body)
    return path


def write_midi(path: Path, *tracks: list[tuple[float, bytes]], kind: int = 1, division: int = 480) -> Path:
    """Each event is its time in beats of 480 ticks, and its bytes."""
    data = b"MThd" + struct.pack(">IHHh", 6, kind, len(tracks), division)
    for events in tracks:
        body = b""
        tick = 0
        for beat, event in sorted(events, key=lambda timed: timed[0]):
            delta = round(beat * 480) - tick
            tick += delta
            body += bytes(delta >> shift & 127 | 128 for shift in (21, 14, 7) if delta >> shift)
            body += bytes([delta & 127]) + event
        data += b"MTrk" + struct.pack(">I", len(body) + 4) + body + b"\0\xff\x2f\0"
    path.write_bytes(data)
    return path


def midi_notes(*keys: Any, channel: int = 0, start: float = 0, beats: float = 1) -> list[tuple[float, bytes]]:
    """The events of one key, or one tuple of keys, after another."""
    events = []
    for index, chord in enumerate(keys):
        for key in chord if isinstance(chord, tuple) else (chord,):
            events.append((start + index * beats, bytes([0x90 | channel, key, 100])))
            events.append((start + (index + 1) * beats, bytes([0x80 | channel, key, 0])))
    return events


def midi_meta(kind: int, body: bytes, beat: float = 0) -> list[tuple[float, bytes]]:
    return [(beat, bytes([0xFF, kind, len(body)]) + body)]


def write_one_of_each(folder: Path) -> None:
    sound = 0.5 * np.sin(np.arange(3000)[:, None] * [0.2, 0.3])
    for name in "tone.ogg", "tone.flac", "tone.mp3", "tone.aiff":
        write_recording(folder / name, sound, 22050)
    write_recording(folder / "tone.opus", sound, 16000, format="OGG", subtype="OPUS")
    for subtype in "PCM_16", "FLOAT", "IMA_ADPCM", "MS_ADPCM":
        add_wav_loop(write_recording(folder / f"{subtype}.wav", sound[:600], 8000, subtype=subtype), 100, 499)
    conductor = midi_meta(0x51, b"\7\0\0") + midi_meta(0x59, b"\2\0") + midi_meta(6, b"loopStart", 0.25)
    controls = [(0, b"\xc0\x18"), (0.1, b"\xe0\0\x50"), (0.2, b"\xb0\x40\x7f"), (0.3, b"\xb0\7\x30")]
    tune = midi_meta(3, b"pulse1") + controls + midi_notes((60, 64, 67, 72), 20, 125, beats=0.25)
    write_midi(folder / "song.mid", conductor, tune, midi_notes((36, 42), 38, channel=9, beats=0.25))
