"""An overlay worked as a person would: by what is written on it, with pygame's events and no display."""

from pathlib import Path

import pygame

from tools.folders import DOCS
from tools.harness.manual import examples
from vconsole.debugger.overlay import DebugOverlay
from vconsole.host.desktop.display import pixels_of
from vconsole.host.session.session import Session
from vconsole.host.session.startup import Setup


def write_faults(folder, name="faults.py"):
    """One of the manual's two cartridges with faults: cellar.py or faults.py."""
    blocks = dict(zip(("cellar.py", "faults.py"), examples(DOCS / "debugger-practice.md"), strict=True))
    path = Path(folder) / name
    path.write_text(blocks[name], encoding="utf-8")
    return path


class User:
    def __init__(self, cartridge, steps=0, panel=None, **setup):
        self.session = Session(cartridge, Setup(**setup))
        self.play(steps)
        self.overlay = DebugOverlay(self.session, panel)
        self.bench = self.overlay.bench
        self.canvas = self.overlay.canvas
        self.surface = pygame.Surface(self.overlay.size)

    def play(self, steps, buttons=0):
        for _ in range(steps):
            self.session.advance((buttons, 0))
        assert self.session.fault is None

    def look(self):
        """Draw, for as long as a panel is still finding out, and return all the text."""
        self.overlay.draw_settled(self.surface)
        return "\n".join(text for _, text in self.canvas.texts)

    def picture(self):
        self.look()
        return pixels_of(self.surface)

    def send(self, kind, **attributes):
        return self.overlay.handle(pygame.event.Event(kind, **attributes))

    def key(self, *names, mod=0):
        for name in names:
            scancode = getattr(pygame, f"KSCAN_{name}")
            kept = self.send(pygame.KEYDOWN, scancode=scancode, mod=mod)
            self.send(pygame.KEYUP, scancode=scancode, mod=mod)
        return kept

    def click_at(self, position, button=1):
        self.send(pygame.MOUSEBUTTONDOWN, pos=position, button=button)
        self.send(pygame.MOUSEBUTTONUP, pos=position, button=button)
        self.send(pygame.WINDOWLEAVE)

    def place_of(self, start):
        """The middle of the last text that starts so."""
        self.look()
        found = [rect for rect, text in self.canvas.texts if text.startswith(start)]
        assert found, f"{start!r} is not on the overlay"
        return found[-1].center

    def click(self, start):
        self.click_at(self.place_of(start))

    def place_of_pixel(self, x, y):
        self.look()
        screen = next(control.rect for control in self.canvas.controls if control.name == "game")
        scale = screen.width // self.bench.profile.width
        return screen.x + x * scale + 1, screen.y + y * scale + 1

    def click_pixel(self, x, y):
        self.click_at(self.place_of_pixel(x, y))

    def control(self, name):
        self.look()
        return next(control.rect for control in self.canvas.controls if control.name == name)

    @property
    def panel_rect(self):
        game = self.control("game")
        left = game.centerx + max(game.width, 512) // 2 + 14
        return pygame.Rect(left, 28, self.overlay.size[0] - left, 610)

    def press(self, name):
        self.click_at(self.control(name).center)

    def fill_in(self, name, text):
        self.click_at(self.control(name).center)
        self.send(pygame.TEXTINPUT, text=text)
        self.key("RETURN")
