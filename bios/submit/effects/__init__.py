"""From effects and regions to programs for the PPU's FX unit."""
