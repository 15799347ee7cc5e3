"""The colours of the window's own words and panels."""

PANEL = (20, 22, 32)
CHOSEN = (58, 66, 112)
TEXT = (236, 238, 244)
QUIET = (150, 156, 176)
ALARM = (255, 122, 110)
ACCENT = (126, 214, 160)
