"""The native addresses, which are the same on every profile. They leave room for each machine's own ports."""

REGISTER_BASE = 0x1_0000
APU_BASE = 0x1_8000
SRAM_BASE = 0x2_0000
PALETTE_BASE = 0x10_0000
PALETTE_ALPHA_BASE = 0x18_0000
VRAM_BASE = 0x100_0000
OAM_BASE = 0x200_0000
SHADOW_OAM_BASE = 0x300_0000
ATLAS_STRIDE = 1 << 32
"""Sheet n of the atlas store starts at n times this. There is no sheet 0."""
ATLAS_BASE = ATLAS_STRIDE

APU_BYTES = 0x100
SRAM_BYTES = 0x8000
