"""The status bar, the hints, and the colours that all the game's text shares with them."""

import bios

CREAM, GOLD, INK = "#f8e0b0", "#f8c838", "#181020"
PANEL = {"color": CREAM, "background": INK, "border": GOLD}
BLANK, HEART, LOST_HEART, LIT_LAMP, COLD_LAMP = range(5)
HEARTS = 3
BAR_TOP = 136
BOX_TOP = 106


def status_bar(icons, room, hearts):
    left = [BLANK] + [HEART] * hearts + [LOST_HEART] * (HEARTS - hearts)
    right = [LIT_LAMP] * len(room.lit_lamps) + [COLD_LAMP] * len(room.unlit_lamps) + [BLANK]
    return icons.tilemap([left + [BLANK] * (20 - len(left) - len(right)) + right], z=3, window=(0, BAR_TOP))


def hint(room):
    """What a new player most needs to know just now, if anything."""
    if any(guard.state == "chase" for guard in room.guards):
        words = "Run! Get out of sight."
    elif room.near_wick(room.unlit_lamps, 30):
        words = "Stay by the lamp." if room.wick.lantern_open else "B opens the lantern."
    elif room.wick.lantern_open and room.near_wick([guard.position for guard in room.guards], 64):
        words = "B shuts the lantern."
    elif not room.unlit_lamps:
        words = "The gate is open!"
    else:
        return None
    return bios.Text(words, 80, 0, CREAM, align="center", background=INK)
