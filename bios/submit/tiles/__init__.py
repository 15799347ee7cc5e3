"""From tile layers to what VRAM and palette RAM should hold."""
