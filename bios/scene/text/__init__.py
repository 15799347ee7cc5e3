"""Fonts and `Text`."""
