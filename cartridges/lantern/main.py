"""Wicklight: steal through Baron Snuff's keep, light its lamps, and carry a flame to the beacon.

The pad walks. A throws a pebble, B opens and shuts the lantern, and Start pauses.
"""

from screens import Title

import bios

TITLE = "Wicklight"
ID = "wicklight"


def main(console):
    yield from bios.SceneStack(console, bios.Video(console, flicker=True)).run(Title(), fade=16)
