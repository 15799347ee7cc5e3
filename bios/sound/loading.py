"""Read a file as music, an effect or a sample, by what it holds and not by its name."""

import warnings
from collections.abc import Mapping
from pathlib import Path

from bios.files.reading import MAX_FILE_BYTES, AssetError, read_bytes, read_text
from bios.sound import kinds
from bios.sound.arrangement import MidiMusic
from bios.sound.instruments import Instrument
from bios.sound.midi import MAX_MIDI_BYTES, read_midi
from bios.sound.mml import MAX_TEXT
from bios.sound.recording import MAX_MUSIC_BYTES, RecordingFile
from bios.sound.sample import Sample
from bios.sound.score import Music, SoundEffect
from bios.sound.streaming import StreamedMusic

Instruments = Mapping[str, Instrument] | None

_RECORDINGS = "WAV, Ogg, FLAC, MP3 or AIFF"


def load_music(file: Path, instruments: Instruments, lossy: bool) -> Music:
    head = read_bytes(file, MAX_MUSIC_BYTES, count=kinds.HEAD_BYTES)
    kind = kinds.identify(head, file)
    if kind is None:
        text = _read_mml(file, f"MML, MIDI, {_RECORDINGS}")
        return Music(text, instruments=instruments, name=str(file))
    if kind.is_recording:
        return StreamedMusic(RecordingFile(file, head, kind))
    if kind is not kinds.MIDI:
        raise AssetError(file, f"it is {kind.name}, which the console cannot play", kind.advice)
    music = MidiMusic(read_midi(read_bytes(file, MAX_MIDI_BYTES), file), instruments or {}, str(file))
    if music.dropped and not lossy:
        warnings.warn(
            f"{file}: to fit the chip's three tones and one drum, load_music {'; '.join(music.dropped)}. "
            "Thin the music out, export it as Ogg, or pass lossy=True to accept this.",
            stacklevel=3,
        )
    return music


def load_effect(file: Path, priority: int, instruments: Instruments) -> SoundEffect:
    if kind := kinds.identify(read_bytes(file, MAX_MUSIC_BYTES, count=kinds.HEAD_BYTES), file):
        raise AssetError(file, f"it is {kind.name}, not MML", kind.advice)
    return SoundEffect(_read_mml(file, "MML"), priority=priority, instruments=instruments, name=str(file))


def load_sample(file: Path) -> Sample:
    head = read_bytes(file, MAX_FILE_BYTES, count=kinds.HEAD_BYTES)
    kind = kinds.identify(head, file)
    if kind is None:
        remedy = "export it as one of those, or if it is MML, read it with sound.load_effect"
        raise AssetError(file, f"it is not a {_RECORDINGS} file", remedy)
    if not kind.is_recording:
        raise AssetError(file, f"it is {kind.name}, not a {_RECORDINGS} file", kind.advice)
    return RecordingFile(file, head, kind).to_sample()


def _read_mml(file: Path, accepted: str) -> str:
    try:
        return read_text(file, 4 * MAX_TEXT)
    except AssetError:
        if file.suffix.lower() in (".mml", ".txt"):
            raise
        raise AssetError(file, f"it is not {accepted}", "check the path, or export the file again") from None
