"""The sound registers. Offsets 0x00 to 0x2F are the Game Boy Color's FF10 to FF3F."""

from vconsole.hardware.register_map.addresses import APU_BASE
from vconsole.hardware.register_map.register import Field, Register
from vconsole.hardware.register_map.sound_offsets import (
    ALL_VOICES,
    CHANNEL_STRIDE,
    FULL_BASS,
    NR50,
    NR51,
    NR52,
    VOICE_STRIDE,
    VOICES,
    WAVE_RAM,
    WAVE_RAM_BYTES,
)

_LENGTH = Field("length", 0, 6, "n: the note lasts (64 - n) / 256 s. Write only.")
_DUTY = Field("duty", 6, 2, "0 to 3: 12.5%, 25%, 50%, 75%.")
_ENVELOPE = (
    Field("pace", 0, 3, "64ths of a second between steps; 0 holds the volume."),
    Field("up", 3, 1, "1 grows louder, 0 fades."),
    Field("volume", 4, 4, "Volume at the trigger. With `up` also 0, the DAC is off."),
)
_PERIOD_HIGH = Field("period_high", 0, 3, "Top three bits of the period value. Write only.")
_CONTROL = (
    Field("length_on", 6, 1, "Stop when the length runs out."),
    Field("trigger", 7, 1, "Write 1 to start the note."),
)


def _byte(name: str, offset: int, text: str, *fields: Field) -> Register:
    return Register(name, APU_BASE + offset, 1, text, fields=fields)


def _pulse(n: int) -> tuple[Register, ...]:
    base = CHANNEL_STRIDE * (n - 1)
    return (
        _byte(f"NR{n}1", base + 1, f"Pulse {n}: duty and length.", _LENGTH, _DUTY),
        _byte(f"NR{n}2", base + 2, f"Pulse {n}: envelope.", *_ENVELOPE),
        _byte(f"NR{n}3", base + 3, f"Pulse {n}: low byte of x, for 131072 / (2048 - x) Hz. Write only."),
        _byte(f"NR{n}4", base + 4, f"Pulse {n}: trigger and top of x.", _PERIOD_HIGH, *_CONTROL),
    )


def _voice(n: int) -> tuple[Register, ...]:
    base = VOICES + n * VOICE_STRIDE
    return (
        Register(f"PCM{n}_SOURCE", APU_BASE + base, 2, f"Voice {n}: a number from `apu.samples.upload`."),
        _byte(f"PCM{n}_LEFT", base + 2, f"Voice {n}: left volume; 128 is as recorded."),
        _byte(f"PCM{n}_RIGHT", base + 3, f"Voice {n}: right volume; 128 is as recorded."),
        _byte(
            f"PCM{n}_CONTROL",
            base + 4,
            f"Voice {n}: start and stop.",
            Field("loop", 6, 1, "Start again at the end."),
            Field("play", 7, 1, "Write 1 to play from the start, 0 to stop. Reads 1 while it plays."),
        ),
    )


APU_REGISTERS: tuple[Register, ...] = (
    _byte(
        "NR10",
        0x00,
        "Pulse 1: pitch sweep.",
        Field("step", 0, 3, "Each move adds or takes x >> step."),
        Field("down", 3, 1, "1 lowers the pitch, 0 raises it."),
        Field("pace", 4, 3, "128ths of a second between moves; 0 is off."),
    ),
    *_pulse(1),
    *_pulse(2),
    _byte("NR30", 0x0A, "Wave: DAC switch.", Field("dac", 7, 1, "0 stops the channel.")),
    _byte("NR31", 0x0B, "Wave: length n, for (256 - n) / 256 s. Write only."),
    _byte("NR32", 0x0C, "Wave: volume.", Field("level", 5, 2, "0 to 3: mute, full, half, quarter.")),
    _byte("NR33", 0x0D, "Wave: low byte of x, for 65536 / (2048 - x) Hz. Write only."),
    _byte("NR34", 0x0E, "Wave: trigger and top of x.", _PERIOD_HIGH, *_CONTROL),
    _byte("NR41", 0x10, "Noise: length.", _LENGTH),
    _byte("NR42", 0x11, "Noise: envelope.", *_ENVELOPE),
    _byte(
        "NR43",
        0x12,
        "Noise: clock, at 262144 / (divider * 2 ** shift) Hz.",
        Field("divider", 0, 3, "0 counts as a half."),
        Field("short", 3, 1, "1 repeats after 127 clocks, which sounds metallic."),
        Field("shift", 4, 4, "14 and 15 halt the clock."),
    ),
    _byte("NR44", 0x13, "Noise: trigger.", *_CONTROL),
    _byte(
        "NR50",
        NR50,
        "Master volume of the four channels.",
        Field("right", 0, 3, "v: scales by (v + 1) / 8."),
        Field("left", 4, 3, "v: scales by (v + 1) / 8."),
    ),
    _byte(
        "NR51",
        NR51,
        "Panning.",
        Field("right", 0, 4, "A bit for each channel, channel 1 lowest."),
        Field("left", 4, 4, "A bit for each channel, channel 1 lowest."),
    ),
    _byte(
        "NR52",
        NR52,
        "Power and status of the four channels.",
        Field("playing", 0, 4, "A bit for each channel, channel 1 lowest. Read only."),
        Field("power", 7, 1, "0 clears NR10 to NR51 and makes them ignore writes."),
    ),
    *(
        _byte(f"WAVE{n}", WAVE_RAM + n, f"Wave samples {2 * n} (high nibble) and {2 * n + 1}.")
        for n in range(WAVE_RAM_BYTES)
    ),
    _byte("FULL_BASS", FULL_BASS, "1 takes the high-pass filter off the four channels."),
    *(register for n in range(ALL_VOICES) for register in _voice(n)),
)
