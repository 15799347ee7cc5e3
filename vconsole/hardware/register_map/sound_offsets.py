"""Where things lie in the APU's register space."""

CHANNEL_STRIDE = 5
"""The four tone channels come first, each with this many registers."""
NR50 = 0x14
NR51 = 0x15
NR52 = 0x16
WAVE_RAM = 0x20
WAVE_RAM_BYTES = 16
FULL_BASS = 0x30
VOICES = 0x40
VOICE_STRIDE = 8
SAMPLE_VOICES = 4
MUSIC_VOICE = SAMPLE_VOICES
"""One more voice follows those for samples. It is the same, but `bios` keeps it for recorded music."""
ALL_VOICES = SAMPLE_VOICES + 1

READS_AS_ONE = bytes.fromhex("803F00FFBF FF3F00FFBF 7FFF9FFFBF FFFF0000BF")
"""For each channel register, the bits that are unused or write-only."""
