"""The screens before the story: the title, the save slots and the hero's name."""

import math

import theme
from places import Place
from play import Play, hearts_of, new_progress
from theme import CREAM, GOLD, INK, PANEL
from words import LANGUAGES

import bios

SLOTS = ["slot 1", "slot 2", "slot 3"]
LONGEST_NAME = 7


class Valley(bios.Scene):
    """A heading over a drifting view of the valley."""

    def __init__(self, words=LANGUAGES[0], slot=None):
        self.words = words
        self.slot = slot

    def prepare(self):
        self.save = bios.Save(self.console)
        self.sound = bios.Sound(self.console)
        self.valley = Place(self.video, "outside", water_flows=True).layer
        self.style = PANEL | {"on_move": lambda: self.sound.play("select")}
        if self.sound.music is not theme.VALLEY:
            self.sound.play_music(theme.VALLEY)

    def scenery(self, heading, y=8, **style):
        self.valley.scroll = (80 - 80 * math.cos(self.console.steps / 400), 104)
        return [self.valley, bios.Text(heading, 80, y, align="center", **(PANEL | style))]


class Title(Valley):
    def prepare(self):
        super().prepare()
        names = [words["language"] for words in LANGUAGES]
        self.menu = bios.Menu(self.console, names, 80, 104, align="center", **self.style)
        self.menu.index = self.save.get("language", 0)

    def update(self):
        if (index := self.menu.update()) is not None:
            self.save["language"] = index
            self.stack.replace(Slots(LANGUAGES[index]), fade=8)

    def render(self):
        title = LANGUAGES[self.menu.index]["title"]
        look = {"color": CREAM, "outline": INK, "shadow": GOLD, "background": None, "border": None}
        return [self.scenery(title, 8, scale=2, **look), self.menu.view()]


class Slots(Valley):
    def prepare(self):
        super().prepare()
        self.menu = bios.Menu(self.console, self.labels(), 16, 40, width=128, line_height=16, **self.style)
        self.talk = bios.Dialogue(self.console, rows=2, **self.style)

    def labels(self):
        saved = [self.save.get(slot) for slot in SLOTS]
        return [
            f"{one['name']}  {hearts_of(one)}" + "  ★" * ("ending" in one["done"])
            if one
            else self.words["empty slot"]
            for one in saved
        ]

    def update(self):
        index = self.menu.update()
        if self.menu.cancelled:
            self.stack.replace(Title(), fade=8)
        elif index is not None and SLOTS[index] not in self.save:
            self.stack.replace(Naming(self.words, SLOTS[index]), fade=8)
        elif index is not None:
            yield from self.open(SLOTS[index])

    def open(self, slot):
        words = self.words
        name = self.save[slot]["name"]
        choice = yield from self.talk.ask(name, words["slot choices"])
        if choice == 0:
            self.stack.replace(Play(words, slot, self.save.snapshot(slot)), fade=16)
        elif choice == 1 and (
            yield from self.talk.ask(words["erase?"].format(name=name), words["no or yes"])
        ):
            del self.save[slot]
            self.menu.items = self.labels()

    def render(self):
        return [self.scenery(self.words["choose a slot"]), self.menu.view()]


class Naming(Valley):
    def prepare(self):
        super().prepare()
        keys = [*self.words["alphabet"], "←", self.words["done"]]
        self.grid = bios.Menu(self.console, keys, 4, 64, columns=7, width=152, line_height=14, **self.style)
        self.name = ""

    def update(self):
        index = self.grid.update()
        key = None if index is None else self.grid.items[index]
        if key == self.words["done"]:
            progress = new_progress(self.name or self.words["default name"])
            self.stack.replace(Play(self.words, self.slot, progress), fade=16)
        elif self.grid.cancelled and not self.name:
            self.stack.replace(Slots(self.words), fade=8)
        elif key == "←" or self.grid.cancelled:
            self.name = self.name[:-1]
        elif key:
            self.name = (self.name + key)[:LONGEST_NAME].capitalize()

    def render(self):
        field = bios.Text(f"{self.name}_", 40, 36, width=80, align="center", **PANEL)
        return [self.scenery(self.words["your name"]), field, self.grid.view()]
