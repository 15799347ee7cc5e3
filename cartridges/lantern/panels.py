"""The status bar and the dialogue box. They take turns on the hardware's window layer."""

import bios

CREAM, GOLD, INK = "#f8e0b0", "#f8c838", "#181020"
BLANK, HEART, LOST_HEART, LIT_LAMP, COLD_LAMP = range(5)
HEARTS = 3
SPEAKERS = ["wick", "moth", "baron"]
BAR_TOP = 136
BOX_TOP = 96


class Panels:
    def __init__(self, console, video):
        self.bar = video.load("icons.png", frame_size=(8, 8)).layer("bar", z=3, window=(0, BAR_TOP))
        self.box = video.load("box.png").layer("box", z=3, window=(0, BOX_TOP))
        self.faces = video.load("faces.png", frame_size=(24, 24))
        style = {"x": 38, "y": 106, "width": 118, "padding": 0, "color": CREAM}
        self.dialogue = bios.Dialogue(console, background=None, border=None, **style)
        self.speaker = 0
        self.waiting = []

    @property
    def talking(self):
        return bool(self.waiting) or not self.dialogue.done

    def say(self, lines):
        """Each line is `speaker: words`."""
        self.waiting += [line.split(": ", 1) for line in lines.splitlines()]
        self.update()

    def update(self):
        self.dialogue.update()
        if self.dialogue.done and self.waiting:
            speaker, words = self.waiting.pop(0)
            self.speaker = SPEAKERS.index(speaker)
            self.dialogue.say(words)

    def layers(self, room, hearts):
        if self.talking:
            face = self.faces.sprite("face", self.speaker, x=8, y=BOX_TOP + 12)
            return [self.box, bios.SpriteLayer("face", [face], z=4), *self.dialogue.view()]
        left = [BLANK] + [HEART] * hearts + [LOST_HEART] * (HEARTS - hearts)
        right = [LIT_LAMP] * len(room.lit_lamps) + [COLD_LAMP] * len(room.unlit_lamps) + [BLANK]
        self.bar.tiles = [left + [BLANK] * (20 - len(left) - len(right)) + right]
        return [self.bar]
