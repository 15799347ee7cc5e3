"""How a note is played: its timbre, and how its volume and pitch move."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

DUTIES = (12.5, 25, 50, 75)

_SHAPES = {
    "triangle": (*range(16), *range(15, -1, -1)),
    "saw": tuple(n // 2 for n in range(32)),
    "square": (15,) * 16 + (0,) * 16,
    "sine": tuple(round(7.5 + 7.5 * math.sin((n + 0.5) * math.tau / 32)) for n in range(32)),
}


def check_number(name: str, value: object, low: float, high: float, *, whole: bool = False) -> None:
    if not isinstance(value, int | float) or not low <= value <= high or (whole and value != int(value)):
        raise ValueError(f"{name} must be a {'whole ' * whole}number from {low} to {high}, not {value!r}")


@dataclass(frozen=True, kw_only=True)
class Instrument:
    """A way to play notes. Each channel uses the fields that apply to it."""

    duty: float = 50
    """Pulse channels: 12.5, 25, 50 or 75 percent."""
    wave: str | Sequence[int] = "triangle"
    """Wave channel: triangle, saw, square, sine, or 32 samples from 0 to 15."""
    metallic: bool = False
    """Noise channel: repeat after 127 clocks, which gives the noise a pitch."""
    fade: int = 0
    """Lose one of the 15 steps of volume every so many 64ths of a second."""
    swell: int = 0
    """Gain a step every so many 64ths of a second."""
    slide: float = 0
    """Semitones a second."""
    vibrato: float = 0
    """Semitones either way."""
    vibrato_hz: float = 6
    arpeggio: Sequence[float] = ()
    """Semitones added to the note, a frame each, round and round."""
    pitch: float | None = None
    """For drums: the MIDI note to play, whatever note is written."""

    def __post_init__(self) -> None:
        if self.duty not in DUTIES:
            raise ValueError(f"duty must be 12.5, 25, 50 or 75, not {self.duty!r}")
        if self.metallic not in (False, True):
            raise ValueError(f"metallic must be 0 or 1, not {self.metallic!r}")
        check_number("fade", self.fade, 0, 7, whole=True)
        check_number("swell", self.swell, 0, 7, whole=True)
        if self.fade and self.swell:
            raise ValueError("the envelope runs one way: give fade or swell, not both")
        check_number("slide", self.slide, -2000, 2000)
        check_number("vibrato", self.vibrato, 0, 12)
        check_number("vibrato_hz", self.vibrato_hz, 0, 30)
        if self.pitch is not None:
            check_number("pitch", self.pitch, 0, 127)
        object.__setattr__(self, "arpeggio", tuple(self.arpeggio))
        for offset in self.arpeggio:
            check_number("each step of arpeggio", offset, -48, 48)
        if not isinstance(self.wave, str):
            object.__setattr__(self, "wave", tuple(self.wave))
        if len(self.samples) != 32 or not all(sample in range(16) for sample in self.samples):
            raise ValueError(f"wave must be one of {', '.join(_SHAPES)}, or 32 whole numbers from 0 to 15")

    @property
    def samples(self) -> Sequence[int]:
        """The 32 samples that `wave` stands for."""
        return _SHAPES.get(self.wave, ()) if isinstance(self.wave, str) else self.wave


PLAIN = Instrument()

BUILT_IN = {
    **{str(number): Instrument(duty=duty) for number, duty in enumerate(DUTIES)},
    **{shape: Instrument(wave=shape) for shape in _SHAPES},
    "lead": Instrument(duty=25, fade=7, vibrato=0.15, wave="saw"),
    "pluck": Instrument(duty=12.5, fade=2, wave="saw"),
    "bell": Instrument(fade=4, wave="sine"),
    "kick": Instrument(fade=1, pitch=38, slide=-240),
    "snare": Instrument(fade=1, pitch=62),
    "hat": Instrument(fade=1, pitch=108),
    "crash": Instrument(fade=4, pitch=84),
}
