"""How bots and tests look into a running game."""

import bios


def scene_of(console):
    """The scene on top."""
    return bios.SceneStack.of(console).scenes[-1]
