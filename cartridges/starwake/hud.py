"""What is drawn over the play: the status line, banners, the nova's wave and the pause."""

from assets import GOLD, GREY, ICE, WIDTH, art

import bios
from bios import Text, Transform
from vconsole import Button

MIDDLE = WIDTH // 2
COLORS = ["#7cdcfc", "#fcc868"]
FULL, EMPTY = 5, 6  # in the stars' sheet
BAR_WIDTH = 160


def centered(text, y, color=None, scale=1):
    return Text(text, MIDDLE, y, color, align="center", outline="#0c0820", scale=scale)


def banner(heading, text, color):
    return [centered(heading, 58, color, scale=2), centered(text, 80)]


def status(mission):
    stocks = [f"{'♥' * ship.lives} {'★' * ship.novas}" if ship.lives else "DOWN" for ship in mission.ships]
    second = (f"{stocks[1]}  2P", COLORS[1]) if stocks[1:] else ("2P: PRESS START", GREY)
    items = [
        Text(f"1P  {stocks[0]}", 4, 2, COLORS[0]),
        Text(f"{mission.score:07}", MIDDLE, 2, align="center"),
        Text(second[0], WIDTH - 4, 2, second[1], align="right"),
    ]
    if boss := mission.boss:
        sheet, bars = art(mission.video, "stars", (8, 8)), []
        for frame, share in ((EMPTY, 1), (FULL, boss.health / boss.full_health)):
            stretch = Transform.scale(share * BAR_WIDTH / 8, 1)
            bars.append(
                sheet.sprite(f"bar {frame}", frame, x=MIDDLE - BAR_WIDTH / 2, y=13, transform=stretch)
            )
        items.append(bios.SpriteLayer("health", bars, z=4))
    return items


def shock_wave(ring):
    return bios.Region("nova", ring, [bios.ColorFill(ICE)], 1 - ring.radius / 420, bios.BlendMode.ADD)


def dimmed():
    """A layer that darkens everything below it."""
    shade = bios.ColorFill("#585878", scope=bios.Scope.BELOW)
    return bios.SpriteLayer(
        "shade", z=5, regions=[bios.Region("shade", effects=[shade], blend=bios.BlendMode.MULTIPLY)]
    )


class Pause(bios.Scene):
    overlay = True

    def prepare(self):
        bios.Sound(self.console).pause_music()
        for item in (dimmed(), centered("PAUSED", 100, GOLD, scale=2), centered("START to fly on", 122)):
            self.add(item)

    def update(self):
        if any(Button.START in pad.pressed for pad in self.console.pads):
            bios.Sound(self.console).resume_music()
            self.stack.pop()
