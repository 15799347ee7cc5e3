"""Starwake: three stages of bullets, for one or two players.

D-pad  fly
A      fire (hold it)
B      nova: turns every bullet into a star
C      focus (hold it): fly slowly and fire narrowly
Start  pause; on the second pad, join in
"""

from screens import Title

import bios

TITLE = "Starwake"
ID = "starwake"
PROFILE = "genesis"
EXPANDED = True


def main(console):
    bios.Sound(console).full_bass = True
    yield from bios.SceneStack(console).run(Title())
