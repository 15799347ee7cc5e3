"""Wicklight: sneak through Baron Snuff's keep, light its lamps, and carry a flame to the beacon.

The pad walks. A throws a pebble, B opens and shuts the lantern, and Start pauses.
"""

from screens import Title

import bios

TITLE = "Wicklight"
ID = "wicklight"


def main(console):
    # With flicker, the sprites on a crowded line take turns, so no guard stays invisible.
    video = bios.Video(console, flicker=True)
    yield from bios.SceneStack(console, video).run(Title(), fade=16)
