"""The scene in which one place is played."""

import itertools

import story
import theme
from creatures import FOES, ICONS, Hero, Toad
from places import DOORS, Place, cell_at, center_of, room_at
from theme import CREAM, GOLD, INK, PANEL, RED

import bios
from vconsole import Button

STATUS_HEIGHT = 16
ROOM_LINES = (STATUS_HEIGHT, 143)
FRAME_SIZES = {"toad": (32, 32), "faces": (24, 24), "icons": (8, 8), "sword": (16, 8)}
SHEETS = ["hero", "elder", "keeper", "slime", "bat", "puff", *FRAME_SIZES]
PEOPLE = {"E": "elder", "K": "keeper"}
COINS_IN_A_DROP = 3
SLIDE_TICKS = 24


def new_progress(name):
    """What a save slot holds. `done` lists the things that happen only once."""
    start = {"place": "outside", "cell": [2, 12]}
    return {"name": name, "hearts": 3, "most_hearts": 3, "coins": 0, "bag": [], "done": [], **start}


def hearts_of(progress):
    return "♥" * progress["hearts"] + "♡" * (progress["most_hearts"] - progress["hearts"])


class Play(bios.Scene):
    backdrop = INK

    def __init__(self, words, slot, progress):
        self.words = words
        self.slot = slot
        self.progress = progress

    def prepare(self):
        progress = self.progress
        self.sound = bios.Sound(self.console)
        self.art = {
            name: self.video.load(f"art/{name}.png", FRAME_SIZES.get(name, (16, 16))) for name in SHEETS
        }
        self.talk = bios.Dialogue(self.console, on_type=self.murmur, on_move=self.tick, **PANEL)
        self.keys = itertools.count()
        self.place = Place(self.video, progress["place"], water_flows="spring" in progress["done"])
        story.restore(self)
        self.hero = Hero(self, center_of(progress["cell"]))
        self.people = [
            self.art[name].sprite(name, x=16 * column, y=16 * row, z=16 * row + 16)
            for kind, name in PEOPLE.items()
            for column, row in self.place.cells_of(kind)
        ]
        self.prize = None
        self.enter_room()
        self.camera.x, self.camera.y = self.room - (0, STATUS_HEIGHT)
        self.start_cut_scene(story.arrive(self))

    def murmur(self):
        if self.console.steps % 4 == 0:
            self.sound.play(theme.VOICE)

    def tick(self):
        self.sound.play("select")

    def new_key(self):
        return f"thing {next(self.keys)}"

    def go_to(self, place, cell, fade=10, through="black"):
        self.progress.update(place=place, cell=list(cell))
        self.start_again(self.progress, fade, through)

    def start_again(self, progress, fade, through="black"):
        self.stack.replace(Play(self.words, self.slot, progress), fade, through)

    def enter_room(self):
        self.room = room_at(self.hero.body.center)
        self.drops = []
        self.puffs = []
        self.foes = [
            foe(self, center_of(cell))
            for kind, foe in FOES.items()
            for cell in self.place.cells_of(kind)
            if room_at(center_of(cell)) == self.room
        ]
        self.boss = next((foe for foe in self.foes if isinstance(foe, Toad)), None)
        if self.sound.music is not theme.MUSIC[self.place.name]:
            self.sound.play_music(theme.MUSIC[self.place.name])

    def update(self):
        hero = self.hero
        hero.update(self.console.pad)
        self.fight()
        self.pick_up()
        self.during_cut_scene()
        pressed = self.console.pad.pressed
        door = (self.place.name, self.place.kind_at(cell_at(hero.body.center)))
        ahead = cell_at(hero.body.center + hero.facing * 12)
        if not self.progress["hearts"]:
            yield from story.faint(self)
        elif self.boss and self.boss.health <= 0:
            yield from story.free_the_spring(self)
        elif door in DOORS:
            yield from story.go_through(self, *DOORS[door])
        elif room_at(hero.body.center) != self.room:
            yield from self.slide_to_next_room()
        elif Button.START in pressed:
            self.stack.push(Bag(self))
        elif Button.A in pressed and self.place.kind_at(ahead) in story.ENCOUNTERS:
            hero.stride = hero.swing_ticks = hero.safe_ticks = 0
            yield from story.ENCOUNTERS[self.place.kind_at(ahead)](self, ahead)
        elif pressed & (Button.A | Button.B) and not hero.swing_ticks:
            hero.swing()

    def during_cut_scene(self):
        self.puffs = [(sprite, age + 1) for sprite, age in self.puffs if age < 12]
        for sprite, age in self.puffs:
            sprite.frame = age // 7

    def slide_to_next_room(self):
        start = self.room
        self.hero.swing_ticks = 0
        self.enter_room()
        for tick in range(1, SLIDE_TICKS + 1):
            corner = start + (self.room - start) * tick / SLIDE_TICKS
            self.camera.x, self.camera.y = corner - (0, STATUS_HEIGHT)
            yield
        if self.boss:
            yield from story.meet_the_toad(self)

    def fight(self):
        hero = self.hero
        blade = hero.blade() if hero.swing_ticks else None
        if blade and self.place.kind_at(cell_at(blade.center)) == "B":
            self.place.change(cell_at(blade.center), ".")
            self.burst(center_of(cell_at(blade.center)))
        for foe in self.foes.copy():
            foe.update()
            if blade and not foe.safe_ticks and blade.overlaps(foe.body):
                foe.health -= 1
                foe.take_blow(hero.body.center)
                self.sound.play("hit")
            elif not hero.safe_ticks and not foe.is_reeling and hero.body.overlaps(foe.body):
                self.progress["hearts"] -= 1
                hero.take_blow(foe.body.center)
                self.sound.play(theme.HURT)
            if foe.health <= 0 and foe is not self.boss:
                self.foes.remove(foe)
                self.burst(foe.body.center, foe.loot)

    def burst(self, center, loot=None):
        x, y = center
        self.sound.play(theme.CUT)
        self.puffs.append((self.art["puff"].sprite(self.new_key(), x=x - 8, y=y - 8, z=y + 16), 0))
        if loot:
            self.drops.append(self.art["icons"].sprite(self.new_key(), ICONS.index(loot), x=x - 4, y=y - 4))

    def pick_up(self):
        progress = self.progress
        for drop in self.drops.copy():
            if self.hero.body.overlaps(bios.Body(drop.x, drop.y, 8, 8)):
                self.drops.remove(drop)
                self.sound.play("coin")
                if ICONS[drop.frame] == "coin":
                    progress["coins"] = min(progress["coins"] + COINS_IN_A_DROP, 99)
                else:
                    progress["hearts"] = min(progress["hearts"] + 1, progress["most_hearts"])

    def render(self):
        sprites = [sprite for creature in (self.hero, *self.foes) for sprite in creature.view()]
        sprites += [*self.people, *self.drops, *(sprite for sprite, _ in self.puffs)]
        sprites += [self.prize] if self.prize else []
        self.place.layer.scroll = self.camera.scroll
        self.place.layer.lines = ROOM_LINES
        shown = list(filter(self.camera.shows, sprites))
        actors = bios.SpriteLayer("actors", shown, z=1, scroll=self.camera.scroll, lines=ROOM_LINES)
        return [self.place.layer, actors, self.status_bar(), self.objects]

    def status_bar(self):
        progress = self.progress
        items = [
            bios.Box(0, 0, 160, STATUS_HEIGHT, INK, z=2),
            bios.Text(hearts_of(progress), 4, 4, RED),
            bios.Text(progress["name"], 76, 4, CREAM, align="center"),
        ]
        if self.boss:
            share = self.boss.health / self.boss.full_health
            return [items, bios.Bar(112, 5, 44, 6, share, RED, background=CREAM)]
        coin = self.art["icons"].sprite("coin", ICONS.index("coin"), x=134, y=4)
        return [
            items,
            bios.SpriteLayer("coin", [coin], z=3),
            bios.Text(f"{progress['coins']:02}", 145, 4, GOLD),
        ]


class Bag(bios.Scene):
    overlay = True

    def __init__(self, game):
        self.game = game
        self.items = game.progress["bag"]

    def prepare(self):
        labels = [f"    {self.game.words[item]}" for item in self.items]
        style = PANEL | {"width": 88, "padding": 8, "line_height": 16, "z": 0}
        self.menu = bios.Menu(self.console, labels, 72, 16, button=Button.A, on_move=self.game.tick, **style)
        # The note waits for the first update. With the menu, it is more tiles than one VBlank can send.
        self.note = None

    def update(self):
        index = self.menu.update()
        about = self.game.words[f"about {self.items[self.menu.index]}"]
        self.note = bios.Text(about, 0, 115, width=160, height=29, z=0, **PANEL)
        progress = self.game.progress
        if index is not None and self.items[index] == "tonic":
            del self.items[index]
            progress["hearts"] = progress["most_hearts"]
            self.game.sound.play("powerup")
            self.stack.pop()
        elif self.menu.cancelled or Button.START in self.console.pad.pressed:
            self.stack.pop()

    def render(self):
        icons = [
            self.game.art["icons"].sprite(f"bag {row}", ICONS.index(item), x=89, y=24 + 16 * row)
            for row, item in enumerate(self.items)
        ]
        return [self.menu.view(), self.note, bios.SpriteLayer("bag", icons, z=1)]
