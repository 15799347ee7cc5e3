"""Fonts, `Text` and `Dialogue`."""
