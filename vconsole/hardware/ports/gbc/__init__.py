"""The Game Boy Color's own ports, for code that is ported from it."""
