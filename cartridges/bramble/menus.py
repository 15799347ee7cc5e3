"""The screens around the game: the title, the instructions and the two endings."""

import sounds
from hero_sprite import HeroSprite
from journey import BERRIES_FOR_A_LIFE, LEVELS, Journey, open_save
from stage import Stage

import bios
from vconsole import Button

GROUND = 208


class Page(bios.Scene):
    """Lines of text over a strip of ground, on which the mouse plays the animation named by `pose`."""

    backdrop = "#002a84"
    pose = "run"
    speed = 1

    def prepare(self):
        self.font = bios.Font.load("font.png", (8, 8), "".join(map(chr, range(32, 96))))
        self.verge = self.video.load("verge.png")
        self.ground = self.verge.layer("verge", wrap=bios.TileWrap.REPEAT, lines=(GROUND - 32, 239))
        self.mouse = HeroSprite(self.video)
        self.mouse.sprite.x, self.mouse.sprite.y = 128, GROUND
        self.sound = bios.Sound(self.console)
        self.save = open_save(self.console)
        self.clock = 0
        self.mouse.play(self.pose)

    def update(self):
        self.clock += 1
        self.mouse.play(self.pose, 1.5)
        if self.console.pad.pressed & (Button.START | Button.A):
            self.sound.play(sounds.CHOOSE)
            self.stack.replace(self.next_scene(), fade=12)

    def page(self, top, lines, *sprites):
        """Letters sit on the 8-pixel grid, so that each takes one tile however often it appears."""
        self.ground.scroll = (self.clock * self.speed, 32 - GROUND)
        words = "\n".join(line.center(32) for line in lines)
        text = bios.Text(words, 0, top, font=self.font, line_height=16, using="tiles")
        return [self.ground, self.mouse.sprite, *sprites, text]

    def prompt(self):
        return "PRESS  START" if self.clock % 60 < 40 else ""


class Title(Page):
    def prepare(self):
        super().prepare()
        self.logo = self.video.load("title.png").layer("logo", z=1, lines=(0, 87))
        levels = range(self.save["furthest"] + 1)
        self.levels = bios.Menu(self.console, levels, columns=len(levels))
        self.sound.play_music(self.sound.load_music("music/title.mml"))

    def update(self):
        self.levels.update()
        super().update()

    def next_scene(self):
        return Instructions(Journey(self.levels.index))

    def render(self):
        choice = f"< LEVEL {self.levels.index + 1} >" if self.save["furthest"] else ""
        lines = ["- THE WAY HOME -", "", self.prompt(), choice, f"BEST  {self.save['best']:06}"]
        return [self.logo, self.page(88, lines)]


class Instructions(Page):
    def __init__(self, journey):
        self.journey = journey

    def prepare(self):
        super().prepare()
        red, gold = (self.video.load(name, frame_size=(16, 16)) for name in ("red.png", "gold.png"))
        shown = enumerate([(red, 0), (red, 4), (gold, 2)])
        self.icons = [art.sprite(f"icon {row}", frame, x=28, y=106 + 16 * row) for row, (art, frame) in shown]

    def next_scene(self):
        return Stage(self.journey, Ending)

    def render(self):
        keys = ["<> WALK     B     RUN", "A  JUMP     START PAUSE", "            DOWN  DROP"]
        hints = ["   JUMP ON THESE", "   NEVER ON THESE", "   MENDS YOUR HEARTS"]
        hints.append(f"%  {BERRIES_FOR_A_LIFE} EARN A LIFE")
        lines = ["GET HOME BEFORE THE FROST!", "", *(line.ljust(24) for line in [*keys, "", *hints])]
        return self.page(16, lines, *self.icons)


class Ending(Page):
    speed = 0

    def __init__(self, journey):
        self.journey = journey
        self.won = journey.level == len(LEVELS)
        self.pose = "cheer" if self.won else "stand"

    def prepare(self):
        super().prepare()
        self.sky = self.video.load("levels/ridge_sky.png").layer("sky", z=1, lines=(0, 47))
        self.home = [self.video.load("home.png").sprite("home", x=140, y=GROUND - 32)] if self.won else []
        self.save["wins"] += self.won
        tune = self.sound.load_music("music/title.mml" if self.won else "music/frost.mml")
        self.sound.play_music(tune, loop=self.won)

    def next_scene(self):
        return Title()

    def render(self):
        won = ["# HOME AT LAST! #", "BRAMBLE SLEEPS UNTIL SPRING."]
        lost = ["$ GAME OVER $", "THE FROST CAME FIRST."]
        scores = [f"SCORE {self.journey.score:06}", f" BEST {self.save['best']:06}"]
        return [
            self.sky,
            self.page(56, [*(won if self.won else lost), "", *scores, "", self.prompt()], *self.home),
        ]
