"""From a frame's tile layers to what VRAM and palette RAM should hold."""
