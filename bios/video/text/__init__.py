"""Fonts, `Text` and `Dialogue`, and putting them on screen."""
