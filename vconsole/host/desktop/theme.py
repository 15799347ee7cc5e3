"""The colours of the window's own messages and panels."""

PANEL = (20, 22, 32)
SELECTION = (58, 66, 112)
TEXT = (236, 238, 244)
MUTED_TEXT = (150, 156, 176)
ERROR = (255, 122, 110)
ACCENT = (126, 214, 160)
