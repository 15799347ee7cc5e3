"""Boxes, bars, menus, dialogue, and the helpers that a cut scene waits with."""

from bios.scene.panels import Bar, Box
from bios.ui.dialogue import Dialogue
from bios.ui.menu import Menu
from bios.ui.waiting import fade, wait

__all__ = ["Bar", "Box", "Dialogue", "Menu", "fade", "wait"]
