"""Every scene but play: the title, the pause and the two endings."""

import play
import sounds
from panels import CREAM, GOLD, INK
from sprites import RoomSprites

import bios
from bios import Text, Vec2
from vconsole import Button

NEW_GAME = {"room": 0, "frames": 0, "alarms": 0}
CONFIRM = Button.A | Button.START


def open_save(console):
    return bios.Save(console, defaults={**NEW_GAME, "best": None})


def clock(frames):
    return f"{frames // 3600}:{frames // 60 % 60:02}"


def centered(words, y, color=CREAM, **style):
    return Text(words, 80, y, color, align="center", **style)


def notice(words):
    return centered(words, 8, background=INK, border=GOLD)


class Hilltop(bios.Scene):
    """A screen that shows Wick on a hill, in front of a picture of the valley."""

    picture = ""
    music = None
    shining = True

    def prepare(self):
        self.save = open_save(self.console)
        self.sound = bios.Sound(self.console)
        self.valley = self.video.load(self.picture).layer("valley")
        self.sprites = RoomSprites(self.video)
        self.sound.play_music(self.music, loop=self.shining)

    def scenery(self):
        wick = self.sprites.wick(Vec2(24, 98), 0, self.console.steps, lantern_open=self.shining)
        if self.shining:
            wick[1].effects = [bios.Glow("#ffb040", 2 + self.console.steps // 12 % 2 * 0.4, radius=10)]
        return [self.valley, wick]


class Title(Hilltop):
    picture = "title.png"
    music = sounds.THEME

    def prepare(self):
        super().prepare()
        choices = ["Continue"] * (self.save["room"] > 0) + ["New game"]
        style = {"color": CREAM, "highlight": GOLD, "align": "center", "background": None, "border": None}
        self.menu = bios.Menu(
            self.console, choices, 80, 112, on_move=lambda: self.sound.play("select"), **style
        )

    def update(self):
        index = self.menu.update()
        if index is not None:
            if self.menu.items[index] == "New game":
                self.save.update(NEW_GAME)
            self.sound.play(sounds.EFFECTS["open"])
            self.stack.replace(play.Play(), fade=14)

    def render(self):
        footer = f"Best time {clock(self.save['best'])}" if self.save["best"] else "Press Start"
        return [self.scenery(), self.menu.view(), centered(footer, 134, "#7888c8")]


class Pause(bios.Scene):
    overlay = True

    def __init__(self, place):
        self.add(notice(f"{place}\nPaused\nA throws, B is the lantern\nSelect quits"))

    def prepare(self):
        bios.Sound(self.console).pause_music()

    def update(self):
        if Button.START in self.console.pad.pressed:
            bios.Sound(self.console).resume_music()
            self.stack.pop()
        elif Button.SELECT in self.console.pad.pressed:
            self.stack.pop()
            self.stack.replace(Title(), fade=14)


class Caught(bios.Scene):
    overlay = True

    def __init__(self, hearts):
        self.hearts = hearts
        self.frames = 0

    def update(self):
        self.frames += 1
        if self.frames == 60:
            self.stack.pop(fade=14)
            if not self.hearts:
                self.stack.replace(GameOver())

    def render(self):
        flash = bios.Region("flash", effects=[bios.ColorFill("#c02030")], alpha=0.6 - self.frames / 120)
        return [bios.SpriteLayer("flash", regions=[flash]), notice("Caught!")]


class GameOver(Hilltop):
    picture = "night.png"
    music = sounds.LAMENT
    shining = False

    def update(self):
        if self.console.pad.pressed & CONFIRM:
            self.stack.replace(play.Play(), fade=14)
        elif Button.B in self.console.pad.pressed:
            self.stack.replace(Title(), fade=14)

    def render(self):
        words = "The valley stays dark.\nA: try again   B: give up"
        return [self.scenery(), centered("Snuffed out", 12, scale=2, shadow=True), centered(words, 118)]


class Dawn(Hilltop):
    picture = "dawn.png"
    music = sounds.DAWN

    def prepare(self):
        super().prepare()
        frames, alarms = self.save["frames"], self.save["alarms"]
        best = min(frames, self.save["best"] or frames)
        rank = "Shadow" if alarms == 0 else "Whisper" if alarms < 6 else "Clatterer"
        self.words = f"Time {clock(frames)}   Best {clock(best)}\nAlarms {alarms}   Rank: {rank}"
        self.save.update(NEW_GAME, best=best)

    def update(self):
        if self.console.pad.pressed & CONFIRM:
            self.stack.replace(Title(), fade=30)

    def render(self):
        heading = centered("The beacon burns!\nMorning finds its way home.", 8, shadow=True)
        return [self.scenery(), heading, centered(self.words, 118)]
