"""The chip's nearest sound to each General MIDI instrument and drum."""

from typing import NamedTuple

from bios.sound.instruments import BUILT_IN, PLAIN, Instrument

_STRUCK = Instrument(duty=50, fade=7, wave="saw")
_PLUCKED = Instrument(duty=25, fade=6, wave="saw")
_BOWED = Instrument(duty=25, vibrato=0.15, wave="saw")
_BRASSY = Instrument(duty=25, wave="saw")
_SQUARE = Instrument(duty=50, wave="square")
_SOFT = Instrument(duty=50, vibrato=0.1, wave="triangle")

# Programs come in families of eight.
_FAMILIES = {
    "piano": _STRUCK,
    "tuned percussion": BUILT_IN["bell"],
    "organ": _SQUARE,
    "guitar": _PLUCKED,
    "bass": Instrument(duty=50, wave="saw"),
    "strings": _BOWED,
    "ensemble": _BOWED,
    "brass": _BRASSY,
    "reed": Instrument(duty=12.5, wave="square"),
    "pipe": _SOFT,
    "synth lead": _BRASSY,
    "synth pad": _SOFT,
    "synth effects": _SOFT,
    "ethnic": _PLUCKED,
    "percussive": BUILT_IN["pluck"],
    "sound effects": BUILT_IN["pluck"],
}
_SQUARE_LEAD = 80


class Drum(NamedTuple):
    instrument: Instrument
    seconds: float
    weight: int
    """Of drums that are hit together, the one with the most weight is heard."""


_KICK = Drum(BUILT_IN["kick"], 0.15, weight=3)
_SNARE = Drum(BUILT_IN["snare"], 0.2, weight=4)
_TOM = Drum(Instrument(fade=1, pitch=50, slide=-80), 0.2, weight=2)
_CRASH = Drum(BUILT_IN["crash"], 1.0, weight=5)
_OPEN_HAT = Drum(Instrument(fade=2, pitch=102), 0.3, weight=1)
_TICK = Drum(BUILT_IN["hat"], 0.05, weight=0)
_DRUMS = {
    **dict.fromkeys((35, 36), _KICK),
    **dict.fromkeys((38, 39, 40), _SNARE),
    **dict.fromkeys((41, 43, 45, 47, 48, 50, *range(60, 67)), _TOM),
    **dict.fromkeys((49, 52, 55, 57), _CRASH),
    **dict.fromkeys((46, 51, 53, 59), _OPEN_HAT),
}


def instrument_for(program: int | None) -> Instrument:
    """Programs count from 0. A channel that never chose one gets a steady tone."""
    if program is None:
        return PLAIN
    return _SQUARE if program == _SQUARE_LEAD else list(_FAMILIES.values())[program // 8]


def drum_for(key: int) -> Drum:
    return _DRUMS.get(key, _TICK)
