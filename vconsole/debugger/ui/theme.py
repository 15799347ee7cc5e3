"""The overlay's colours."""

Color = tuple[int, int, int]

WINDOW = (15, 17, 24)
PANEL = (24, 27, 38)
WELL = (11, 12, 18)
RAISED = (40, 45, 62)
HOVER = (56, 63, 86)
CHOSEN = (38, 72, 116)
RULE = (52, 58, 79)
CHECKS = (34, 36, 46), (46, 49, 62)

TEXT = (228, 232, 242)
QUIET = (176, 184, 206)
FAINT = (138, 147, 174)
BLUE = (116, 186, 255)
GREEN = (124, 220, 156)
YELLOW = (255, 214, 102)
ORANGE = (255, 160, 90)
RED = (255, 108, 108)
PINK = (255, 132, 214)
VIOLET = (182, 156, 255)
TEAL = (92, 218, 218)

SERIES = (BLUE, GREEN, VIOLET, TEAL, PINK, (200, 210, 120), (214, 170, 140), (150, 170, 230))


def ink_on(color: tuple[int, ...]) -> Color:
    """Black or white, whichever can be read on a colour."""
    return (0, 0, 0) if 3 * color[0] + 6 * color[1] + color[2] > 1200 else (255, 255, 255)
