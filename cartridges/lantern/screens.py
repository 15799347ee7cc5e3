"""Every scene but play: the title, the instructions, the pause and the two endings."""

import play
import sounds
from cast import ALARM, LANTERN, PEBBLE, QUESTION, Cast
from panels import CREAM, GOLD, INK

import bios
from bios import Text, Vec2
from vconsole import Button

NEW_NIGHT = {"room": 0, "frames": 0, "alarms": 0}
GO = Button.A | Button.START


def open_save(console):
    return bios.Save(console, defaults={**NEW_NIGHT, "best": None})


def clock(frames):
    return f"{frames // 3600}:{frames // 60 % 60:02}"


def centered(words, y, color=CREAM, **style):
    return Text(words, 80, y, color, align="center", **style)


def notice(words):
    return centered(words, 8, background=INK, border=GOLD)


class Vista(bios.Scene):
    """Wick on his hill, before a picture of the valley."""

    picture, music, shining = "", None, True

    def prepare(self):
        self.save, self.sound = open_save(self.console), bios.Sound(self.console)
        self.valley, self.cast = self.video.load(self.picture).layer("valley"), Cast(self.video)
        self.sound.play_music(self.music, loop=self.shining)

    def scenery(self):
        wick = self.cast.wick(Vec2(24, 98), 0, self.console.steps, lantern_open=self.shining)
        if self.shining:
            wick[1].effects = [bios.Glow("#ffb040", 2 + self.console.steps // 12 % 2 * 0.4, radius=10)]
        return [self.valley, wick]


class Title(Vista):
    picture, music = "title.png", sounds.THEME

    def prepare(self):
        super().prepare()
        self.choices = ["Continue"] * (self.save["room"] > 0) + ["New game"]
        self.choice = 0

    def update(self):
        pad = self.console.pad
        if pad.pressed & (Button.UP | Button.DOWN):
            self.choice = (self.choice + 1) % len(self.choices)
            self.sound.play("select")
        elif pad.pressed & GO:
            self.sound.play(sounds.EFFECTS["open"])
            self.stack.replace(play.Play() if self.choices[self.choice] == "Continue" else Lesson(), fade=14)

    def render(self):
        lines = [
            centered(f"▶ {name} ◀", 112 + 10 * row, GOLD)
            if row == self.choice
            else centered(name, 112 + 10 * row)
            for row, name in enumerate(self.choices)
        ]
        footer = f"Best time {clock(self.save['best'])}" if self.save["best"] else "Press Start"
        return [self.scenery(), lines, centered(footer, 134, "#7888c8")]


class Lesson(bios.Scene):
    backdrop = "#283060"
    RULES = (
        (LANTERN, "B opens or shuts the lantern.\nOpen, it lights cold lamps."),
        (PEBBLE, "A throws a pebble. Guards\ngo to look at any noise."),
        (QUESTION, "They notice light, too. Shut\nit, and hide in grass or straw."),
        (ALARM, "If they give chase, run and\nget out of their sight!"),
    )

    def prepare(self):
        cast = Cast(self.video)
        self.add(centered("Light every lamp, unseen", 8, GOLD))
        for row, (icon, words) in enumerate(self.RULES):
            self.add(cast.thing(f"icon {row}", icon, Vec2(5, 31 + 26 * row)))
            self.add(Text(words, 18, 26 + 26 * row, CREAM))
        self.add(centered("Start begins, and pauses", 131, GOLD))

    def update(self):
        if self.console.pad.pressed & GO:
            open_save(self.console).update(NEW_NIGHT)
            self.stack.replace(play.Play(), fade=14)


class Pause(bios.Scene):
    overlay = True

    def __init__(self, place):
        self.add(notice(f"{place}\nPaused\nSelect quits"))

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
        self.hearts, self.frames = hearts, 0

    def update(self):
        self.frames += 1
        if self.frames == 60:
            self.stack.pop(fade=14)
            if not self.hearts:
                self.stack.replace(Snuffed())

    def render(self):
        flash = bios.Region("flash", effects=[bios.ColorFill("#c02030")], alpha=0.6 - self.frames / 120)
        return [bios.SpriteLayer("flash", regions=[flash]), notice("Caught!")]


class Snuffed(Vista):
    picture, music, shining = "night.png", sounds.LAMENT, False

    def update(self):
        if self.console.pad.pressed & GO:
            self.stack.replace(play.Play(), fade=14)
        elif Button.B in self.console.pad.pressed:
            self.stack.replace(Title(), fade=14)

    def render(self):
        words = "The valley stays dark.\nA: try again   B: give up"
        return [self.scenery(), centered("Snuffed out", 12, scale=2, shadow=True), centered(words, 118)]


class Dawn(Vista):
    picture, music = "dawn.png", sounds.DAWN

    def prepare(self):
        super().prepare()
        frames, alarms = self.save["frames"], self.save["alarms"]
        best = min(frames, self.save["best"] or frames)
        rank = "Shadow" if alarms == 0 else "Whisper" if alarms < 6 else "Clatterer"
        self.words = f"Time {clock(frames)}   Best {clock(best)}\nAlarms {alarms}   Rank: {rank}"
        self.save.update(NEW_NIGHT, best=best)

    def update(self):
        if self.console.pad.pressed & GO:
            self.stack.replace(Title(), fade=30)

    def render(self):
        heading = centered("The beacon burns!\nMorning finds its way home.", 8, shadow=True)
        return [self.scenery(), heading, centered(self.words, 118)]
