"""Wellspring: find out why the village's stream has run dry.

The pad walks. A talks, opens and swings the sword, and Start opens the bag.
"""

from screens import Title

import bios
from vconsole import Console

TITLE = "Wellspring"
ID = "wellspring"


def main(console: Console):
    video = bios.Video(console, flicker=True)
    scenes = bios.SceneStack(console, video)
    while True:
        # The stack empties when the story ends.
        yield from scenes.run(Title(), fade=16)
