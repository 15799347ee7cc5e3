"""How bots and tests look into a running game."""

import bios


def scene_of(console):
    """Return the scene that is on top of the stack."""
    return bios.SceneStack.of(console).scenes[-1]
