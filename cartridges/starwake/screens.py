"""The title, the instructions and the two endings."""

import math

from assets import CORE, GOLD, GREY, ICE, PINK, art, music
from hud import INK, MIDDLE, centered, dimmed
from mission import Mission
from scenery import Scenery
from ship import Ship

import bios
from bios import Text

MENU_STYLE = {"align": "center", "background": None, "border": None, "outline": INK, "line_height": 13}


class MenuScreen(bios.Scene):
    """Scenery, a tune and a list of choices, each a label and the function that it calls."""

    sky = 1
    tune = "title"
    top = 160
    ignore_input_ticks = 0

    def prepare(self):
        self.sound = bios.Sound(self.console)
        self.save = bios.Save(self.console, {"best": 0, "wins": 0})
        if self.sound.music is not (tune := music(self.sound, self.tune)):
            self.sound.play_music(tune, loop=self.tune != "over")
        self.scenery = Scenery(self.video, self.sky)
        style = MENU_STYLE | {"highlight": GOLD, "on_move": lambda: self.sound.play("select")}
        self.menu = bios.Menu(self.console, self.choices(), MIDDLE, self.top, players=2, **style)
        self.ticks = 0

    def update(self):
        self.ticks += 1
        self.scenery.update()
        index = self.menu.update()
        if index is not None and self.ticks > self.ignore_input_ticks:
            self.sound.play("coin")
            self.choices()[self.menu.items[index]]()

    def render(self):
        return [self.scenery.layers, self.picture(), self.menu.view()]

    def start(self, players, stage=1):
        ships = [Ship(self.video, player) for player in range(players)]
        self.stack.replace(Mission(stage, ships, ending, power=stage), fade=16)

    def to_title(self):
        self.stack.replace(Title(), fade=10)

    def escort(self, player, x, y):
        sheet = art(self.video, f"ship{player + 1}", (32, 24))
        bob = 4 * math.sin(self.ticks / 30 + 2 * player)
        return sheet.sprite(f"escort {player}", 2 + self.ticks // 3 % 2, x=x, y=y + bob)


class Title(MenuScreen):
    def choices(self):
        return {
            "ONE PLAYER": lambda: self.start(1),
            "TWO PLAYERS": lambda: self.start(2),
            "HOW TO PLAY": lambda: self.stack.replace(Instructions(), fade=10),
        }

    def picture(self):
        effects = [bios.Glow("#2040b0", radius=8, intensity=110)]
        if (sweep := self.ticks % 240 / 40) < 1.5:
            effects.insert(0, bios.Gleam(sweep, gain=1.5))
        logo = art(self.video, "logo").sprite("logo", x=28, y=30, effects=effects)
        record = f"BEST {self.save['best']:07}" + " ★" * min(self.save["wins"], 5)
        return [logo, self.escort(0, 84, 104), self.escort(1, 48, 124), centered(record, 208, ICE)]


class Instructions(MenuScreen):
    top = 206

    def choices(self):
        return {"BACK": self.to_title}

    def picture(self):
        items = [
            dimmed(),
            centered("HOW TO PLAY", 10, ICE, scale=2),
            centered("Something is eating the sun. Go and stop it.", 34),
            Text("PAD\nD-pad\nHold A\nB\nHold C\nStart", 24, 54, GOLD, line_height=12),
            Text(
                "\nFly\nFire\nNova: bullets to stars\nFocus: slow and narrow\nPause, or join in",
                68,
                54,
                line_height=12,
            ),
            Text("1P KEYS\nArrows\nZ\nX\nC\nEnter", 198, 54, GREY, line_height=12),
            Text("2P KEYS\nI J K L\nN\nM\nComma\nO", 254, 54, GREY, line_height=12),
        ]
        stars = art(self.video, "stars", (8, 8))
        return [
            *items,
            art(self.video, "ship1", (32, 24)).sprite("ship", 2, x=24, y=130),
            stars.sprite("core", CORE, x=36, y=137),
            Text("Only your core can be hit. ♥ ships, ★ novas.", 68, 138),
            art(self.video, "pod", (16, 16)).sprite("pod", self.ticks // 5 % 4, x=32, y=156),
            Text("Carriers drop pods. Each adds a gun.", 68, 160),
            stars.sprite("star", self.ticks // 12 % 2, x=36, y=182),
            Text("Stars are points. A nova in a storm pays well.", 68, 182),
        ]


class Ending(MenuScreen):
    ignore_input_ticks = 30  # The player may still be firing, which must not choose anything.

    def __init__(self, mission):
        self.mission = mission

    def scores(self):
        score = self.mission.score
        best = self.save["best"]
        verdict = "A NEW BEST!" if score == best > 0 else f"BEST {best:07}"
        return [centered(f"SCORE {score:07}", 100), centered(verdict, 113, ICE)]


class GameOver(Ending):
    tune = "over"

    def prepare(self):
        self.sky = self.mission.number
        super().prepare()

    def choices(self):
        stage = self.mission.number
        players = len(self.mission.ships)
        return {f"TRY STAGE {stage} AGAIN": lambda: self.start(players, stage), "TITLE": self.to_title}

    def picture(self):
        return [dimmed(), centered("GAME OVER", 56, PINK, scale=3), self.scores()]


class Victory(Ending):
    sky = 4
    top = 196

    def prepare(self):
        super().prepare()
        self.save["wins"] += 1

    def choices(self):
        return {"TITLE": self.to_title}

    def picture(self):
        ships = [
            self.escort(ship.player, 84 - 36 * ship.player, 136 + 20 * ship.player)
            for ship in self.mission.ships
        ]
        words = [centered("DAYBREAK", 48, GOLD, scale=3), centered("The sun is free. Fly home.", 80)]
        return [ships, words, self.scores()]


def ending(mission):
    return Victory(mission) if any(ship.lives for ship in mission.ships) else GameOver(mission)
