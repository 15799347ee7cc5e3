"""Make the pictures of the motion pages, and copy the files that their examples load."""

import shutil

import numpy as np
from PIL import Image, ImageDraw, ImageFont

import bios
from bios import Easing, PathPacing, ResumePolicy, SpritePathMove, SpritePathNode
from tools.folders import CARTRIDGES, DOC_ASSETS
from tools.pictures.publishing import publish, side_by_side
from vconsole import Button
from vconsole.testing import hold, play, tap, wait

PAPER, PANEL, INK, FAINT, GOLD, BLUE, PINK = (
    "#181828",
    "#242440",
    "#e8e8f8",
    "#505078",
    "#f8d048",
    "#58c0f8",
    "#f868a0",
)
ONCE = bios.PlaybackMode.single()
SMOOTH = 3  # drawn this many times too large, then reduced


class Chart:
    """A grid of captioned panels."""

    def __init__(self, columns, rows, width, height):
        self.cell = (width + 8, height + 26)
        self.size = (columns * self.cell[0] + 8, rows * self.cell[1] + 8)
        self.image = Image.new("RGB", (self.size[0] * SMOOTH, self.size[1] * SMOOTH), PAPER)
        self.pen = ImageDraw.Draw(self.image)
        self.corner = bios.Vec2(0, 0)

    def panel(self, column, row, caption):
        self.corner = bios.Vec2(8 + column * self.cell[0], 8 + row * self.cell[1])
        width, height = self.cell[0] - 8, self.cell[1] - 26
        self.pen.rectangle([self._at((0, 0)), self._at((width, height))], PANEL)
        self.text((width / 2, height + 10), caption)

    def text(self, point, text, color=INK):
        self.pen.text(self._at(point), text, color, ImageFont.load_default(11 * SMOOTH), "mm")

    def line(self, points, color, width=2):
        self.pen.line([self._at(point) for point in points], color, width * SMOOTH, "curve")

    def dot(self, point, color, radius=2):
        centre = bios.Vec2(*point)
        self.pen.ellipse([self._at(centre - (radius, radius)), self._at(centre + (radius, radius))], color)

    def save(self, name):
        publish(f"motion/{name}", np.asarray(self.image.reduce(SMOOTH).quantize(64).convert("RGB")))

    def _at(self, point):
        return tuple((self.corner + point) * SMOOTH)


def easings():
    families = [
        easing.name[3:] for easing in Easing if easing.name.startswith("IN_") and "OUT" not in easing.name
    ]
    chart = Chart(5, 2, 150, 140)
    for number, family in enumerate(families):
        chart.panel(number % 5, number // 5, family)
        for y in (30, 110):
            chart.line([(10, y), (140, y)], FAINT, 1)
        for order, (direction, color) in enumerate((("IN", BLUE), ("OUT", PINK), ("IN_OUT", GOLD))):
            easing = Easing[f"{direction}_{family}"]
            chart.line(
                [(10 + 130 * t, 110 - 80 * bios.ease(easing, t)) for t in np.linspace(0, 1, 200)], color
            )
            if number == 0:
                chart.text((30 + 42 * order, 15), direction, color)
    chart.save("easings.png")


def moves():
    loop = bios.Curve.cubic((20, 110), (260, -10), (-70, -10), (170, 110))
    shown = {
        "to, eased": (SpritePathMove.to((170, 30)), PathPacing.eased(2)),
        "through": (SpritePathMove.through([(60, 30), (120, 100), (170, 30)]), PathPacing.speed(90)),
        "hermite": (SpritePathMove.hermite((170, 110), (0, -500), (300, 0)), PathPacing.speed(90)),
        "on_curve": (SpritePathMove.on_curve(loop), PathPacing.speed(90)),
    }
    chart = Chart(4, 1, 190, 130)
    for number, (caption, (move, pacing)) in enumerate(shown.items()):
        chart.panel(number, 0, caption)
        path = bios.SpritePath([SpritePathNode(move, pacing)], (20, 110))
        points = [path.position]
        while not path.finished:
            path.advance(ONCE)
            points.append(path.position)
        chart.line(points, FAINT)
        for point in points[::6]:
            chart.dot(point, GOLD)
        chart.dot(points[0], BLUE, 4)
    chart.save("moves.png")


def resume():
    def walk(*points):
        return [SpritePathNode(SpritePathMove.to(point), PathPacing.speed(60)) for point in points]

    def trail(path, ticks, color):
        for _ in range(ticks // 5):
            path.advance(delta_ticks=5)
            chart.dot(path.position, color)

    chart = Chart(2, 1, 280, 170)
    corners = [(170, 25), (170, 105), (30, 105), (30, 25)]
    for number, policy in enumerate(ResumePolicy):
        chart.panel(number, 0, policy.name)
        chart.line([corners[-1], *corners], FAINT, 1)
        path = bios.SpritePath(walk(*corners), corners[-1])
        trail(path, 70, BLUE)
        path.interrupt(walk(path.position + (56, 42)), resume=policy)
        trail(path, 70, PINK)
        trail(path, 365, GOLD)
        for order, (name, color) in enumerate((("before", BLUE), ("detour", PINK), ("after", GOLD))):
            chart.text((252, 12 + 14 * order), name, color)
    chart.save("resume.png")


def screens(name, *pictures):
    publish(f"motion/{name}", side_by_side(*pictures, gap=2, grey=24), 2)


def copy_examples():
    for page in ("motion", "animation"):
        (DOC_ASSETS / page).mkdir(parents=True, exist_ok=True)
    shutil.copyfile(CARTRIDGES / "mascot" / "fox.png", DOC_ASSETS / "animation" / "fox.png")
    with Image.open(CARTRIDGES / "patrol" / "cast.png") as cast:
        cast.crop((16, 0, 48, 16)).save(DOC_ASSETS / "motion" / "guard.png")


def main() -> None:
    easings()
    moves()
    resume()
    copy_examples()
    patrol = play("patrol", wait(130), tap(Button.A), wait(10), tap(Button.B), wait(8))
    screens("cartridges.png", play("movers", wait(100)).screen, patrol.screen)
    screens("swarm.png", play("swarm", wait(60)).screen)
    mascot = play("mascot", hold(Button.RIGHT, 40))
    running = mascot.screen
    punching = play(mascot, tap(Button.A), wait(8)).screen
    screens("mascot.png", running, punching, play(mascot, tap(Button.B), hold(Button.LEFT, 88)).screen)


if __name__ == "__main__":
    main()
