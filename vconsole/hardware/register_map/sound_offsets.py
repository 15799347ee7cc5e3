"""Where things lie in the APU's register space. Channel n (from 0) has offsets 5n to 5n + 4."""

NR50, NR51, NR52 = 0x14, 0x15, 0x16
WAVE_RAM = 0x20
VOICES, VOICE_STRIDE, SAMPLE_VOICES = 0x40, 8, 4

READS_AS_ONE = bytes.fromhex("803F00FFBF FF3F00FFBF 7FFF9FFFBF FFFF0000BF")
"""For each channel register, the bits that are unused or write-only."""
