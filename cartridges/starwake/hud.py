"""What is drawn over the action: the status line, banners, the nova's wave and the pause screen."""

from assets import GOLD, GREY, PINK, WIDTH

import bios
from bios import BlendMode, Text
from vconsole import Button

MIDDLE = WIDTH // 2
PLAYER_COLORS = ["#7cdcfc", "#fcc868"]
BAR_WIDTH = 160
INK = "#0c0820"
BELOW = bios.Scope.BELOW


def centered(text, y, color=None, scale=1):
    return Text(text, MIDDLE, y, color, align="center", outline=INK, scale=scale)


def banner(heading, text, color):
    return [centered(heading, 58, color, scale=2), centered(text, 80)]


def supplies(ship):
    return f"{'♥' * ship.lives} {'★' * ship.novas}" if ship.lives else "DOWN"


def status(mission):
    first_player = Text(f"1P  {supplies(mission.ships[0])}", 4, 2, PLAYER_COLORS[0], outline=INK)
    second_player = Text("2P: PRESS START", WIDTH - 4, 2, GREY, align="right", outline=INK)
    if len(mission.ships) > 1:
        second_player.text = f"{supplies(mission.ships[1])}  2P"
        second_player.color = PLAYER_COLORS[1]
    items = [first_player, centered(f"{mission.score:07}", 2), second_player]
    if mission.boss:
        health = mission.boss.health / mission.boss.full_health
        items.append(bios.Bar(MIDDLE - BAR_WIDTH / 2, 14, BAR_WIDTH, 4, health, PINK, background=INK, z=5))
    return items


def shock_wave(center, radius):
    """A layer of rings, brightest at the front, that light and bend what lies below them."""
    bend = bios.Ripple(5, 6, center=center, edge=bios.Edge.STRETCH, scope=BELOW)
    rings = [(44, bend, BlendMode.NORMAL)]
    for width, color in ((44, "#101848"), (20, "#184870"), (8, "#308090"), (2, "#ffffff")):
        rings.append((width, bios.ColorFill(color, scope=BELOW), BlendMode.ADD))
    regions = []
    for width, effect, blend in rings:
        shape = bios.ShapePoints([center], max(radius - width / 2, 1), stroke_width=width)
        regions.append(bios.Region("ring", shape, [effect], blend=blend))
    return bios.SpriteLayer("nova", z=4, regions=regions)


def dimmed():
    """A layer that darkens everything below it."""
    shade = bios.Region("shade", effects=[bios.ColorFill("#585878", scope=BELOW)], blend=BlendMode.MULTIPLY)
    return bios.SpriteLayer("shade", z=6, regions=[shade])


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
