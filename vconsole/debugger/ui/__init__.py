"""The overlay's own lettering and controls. Nothing here knows the console."""
