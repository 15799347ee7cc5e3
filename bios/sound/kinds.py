"""Tell what a sound file is from its content, and what to do with a kind that cannot be played."""

import re
from pathlib import Path
from typing import NamedTuple

HEAD_BYTES = 2**18
"""How much of a file is needed to tell its kind and find its tags."""


class SoundKind(NamedTuple):
    name: str
    advice: str
    """What to do when this kind turns up where it is not read."""
    is_recording: bool = False


def _recording(name: str) -> SoundKind:
    return SoundKind(name, "read it with sound.load_sample or sound.load_music", is_recording=True)


WAV = _recording("a WAV file")
OGG = _recording("an Ogg file")
FLAC = _recording("a FLAC file")
MP3 = _recording("an MP3 file")
MIDI = SoundKind("a MIDI file", "read it with sound.load_music")

_CONVERT = "convert it to Ogg Vorbis, FLAC or WAV, as `ffmpeg -i FILE out.ogg` does"
_EXPORT = "open it there, and export it as WAV or Ogg"


def _module(name: str) -> SoundKind:
    return SoundKind(f"a tracker module ({name})", "open it in OpenMPT, and export it as Ogg, FLAC or WAV")


def _project(program: str) -> SoundKind:
    return SoundKind(f"a project of {program}", _EXPORT)


def _rip(name: str) -> SoundKind:
    return SoundKind(
        f"music for a real console's chip ({name})", "record it to WAV in a player for that format"
    )


_MOD = _module("MOD")
_FAMITRACKER = _project("FamiTracker")
_FURNACE = _project("Furnace")
_VGM = _rip("VGM")

# The first match counts. Each pattern is matched at the start of the file.
_SIGNATURES = {
    rb"(RIFF|RIFX|RF64)....WAVE": WAV,
    rb"OggS.{24}\x80theora|OggS.{24}fishead": SoundKind("an Ogg video", _CONVERT),
    rb"OggS.{24}Speex": SoundKind("Speex in an Ogg file", _CONVERT),
    rb"OggS.{24}\x7fFLAC": SoundKind("FLAC in an Ogg file", _CONVERT),
    rb"OggS": OGG,
    rb"fLaC": FLAC,
    rb"FORM....AIF[FC]": _recording("an AIFF file"),
    rb"MThd|RIFF....RMID": MIDI,
    rb"Extended Module: ": _module("XM"),
    rb"IMPM": _module("IT"),
    rb".{44}SCRM": _module("S3M"),
    rb"(?=.{0,1079}\0).{1080}(M[.!]K[.!]|FLT[48]|\dCHN|\d\dCH)": _MOD,
    rb"(Dn-)?FamiTracker Module": _FAMITRACKER,
    rb"-Furnace module-": _FURNACE,
    rb"NESM\x1a|NSFE": _rip("NSF"),
    rb"GBS\x01": _rip("GBS"),
    rb"SNES-SPC700": _rip("SPC"),
    rb"Vgm ": _VGM,
    rb"[PR]SID\0": _rip("SID"),
    rb"RIFF....sfbk": SoundKind(
        "a SoundFont", "export the music that uses it from your sequencer as Ogg or WAV"
    ),
    rb"\0...ftyp": SoundKind("an MP4 or M4A file", _CONVERT),
    rb"\xff[\xf0\xf1\xf8\xf9]": SoundKind("an AAC file", _CONVERT),
    rb"\x30\x26\xb2\x75": SoundKind("a WMA file", _CONVERT),
    rb"\x1a\x45\xdf\xa3": SoundKind("a WebM or Matroska file", _CONVERT),
    rb"caff\0": SoundKind("a CAF file", _CONVERT),
    rb"\.snd": SoundKind("an AU file", _CONVERT),
    rb"wvpk": SoundKind("a WavPack file", _CONVERT),
    # FF FE would be layer I, which nobody uses, and it is also how UTF-16 text begins.
    rb"ID3[\2-\4]|\xff[\xe2\xe3\xf2-\xf5\xfa-\xfd]": MP3,
}

# These kinds are compressed or have no signature, so only the file's name tells them.
_BY_SUFFIX = {
    ".mod": _MOD,
    ".fur": _FURNACE,
    ".vgz": _VGM,
    ".dmf": _project("DefleMask"),
    ".fms": _project("FamiStudio"),
    ".uge": _project("hUGETracker"),
    ".mmp": _project("LMMS"),
    ".mmpz": _project("LMMS"),
    ".flp": _project("FL Studio"),
    ".aup3": _project("Audacity"),
    ".sfs": _project("sfxr"),
    ".bfxrsound": _project("Bfxr"),
    # Some encoders put padding before the first frame.
    ".mp3": MP3,
}


def identify(head: bytes, file: Path) -> SoundKind | None:
    """The kind of the file that begins with `head`. MML has no signature, so it gives None."""
    for signature, kind in _SIGNATURES.items():
        if re.match(signature, head, re.DOTALL):
            return kind
    return _BY_SUFFIX.get(file.suffix.lower())
