"""Bramble: get a dormouse across four lands before the frost.

Left and right walk, and B runs. A jumps, higher the longer it is held. Down drops through a branch.
START pauses.
"""

from menus import Title

import bios

TITLE = "Bramble: The Way Home"
ID = "bramble"
PROFILE = "nes"


def main(console):
    bios.Sound(console).full_bass = True
    # A swarm of bees is more than one line of the NES can draw, so its sprites take turns.
    video = bios.Video(console, flicker=True)
    yield from bios.SceneStack(console, video).run(Title(), fade=12)
