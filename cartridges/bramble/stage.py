"""One level in play."""

import math

import sounds
import status
from hero import BOUNCE, HEARTS, Hero, HeroPicture
from journey import LEVELS
from things import Puff, populate

import bios
from vconsole import Button

# The screen is split in three: the status bar, a sky that scrolls slowly, and the map.
HORIZON = 80
LOOK_AHEAD = 28
PAR_SECONDS = 120


class Stage(bios.Scene):
    """`ending(journey)` makes the scene that follows the last level or the last life."""

    sprite_z = 0  # Behind the status bar.

    def __init__(self, journey, ending):
        self.journey, self.ending = journey, ending

    def prepare(self):
        video, name = self.video, LEVELS[self.journey.level]
        self.level = level = video.load_map(f"levels/{name}.tmx")
        self.backdrop = level.backdrop
        self.walls = bios.Walls(level.grid("solid"), 16, one_way=level.grid("branch"), edges="sides")
        self.sky = video.load(f"levels/{name}_sky.png").layer("sky", z=-10, wrap=bios.TileWrap.REPEAT)
        self.sky.lines = (status.LINES, HORIZON - 1)
        self.bar = status.StatusBar(video, level)
        self.art = {sheet: video.load(f"{sheet}.png", frame_size=(16, 16)) for sheet in ("red", "gold")}
        self.art["deck"] = video.load("deck.png")
        self.art["link"] = video.load("link.png", palettes=self.art["deck"].palettes)
        self.foes, self.rides, self.acorns = populate(level, self.art)
        self.picture = HeroPicture(video)
        self.camera = bios.Camera(self.console, (0, -HORIZON, level.width, 240), dead_zone=(24, 0))
        self.sound = bios.Sound(self.console)
        self.checkpoint = level.object("start").x, level.object("start").y
        self.clock, self.puffs = 0, []
        self.begin()

    def begin(self):
        self.hero, self.lead, self.interlude = Hero(*self.checkpoint), LOOK_AHEAD, None
        self.message = f"{self.journey.level + 1}  {self.level.properties['title']}"
        self.camera.look_at(self.hero.body.center + (self.lead, 0))
        self.picture.follow(self.hero, "stand")
        self.place_things()
        self.sound.play_music(self.sound.load_music(f"music/{LEVELS[self.journey.level]}.mml"))

    def near(self, things):
        left = self.camera.x - 16
        return [thing for thing in things if thing.right > left and thing.left < left + 288]

    def place_things(self):
        for thing in self.near(self.rides + self.foes + self.acorns):
            thing.place(self.clock)

    def update(self):
        self.puffs = [puff for puff in self.puffs if puff.advance()]
        if self.interlude:
            next(self.interlude, None)
        elif Button.START in self.console.pad.pressed:
            self.stack.push(Pause())
        else:
            self.play()

    def play(self):
        hero, body = self.hero, self.hero.body
        self.clock += 1
        self.place_things()
        platforms = [platform for ride in self.near(self.rides) for platform in ride.platforms]
        if hero.move(self.console.pad, self.walls, platforms):
            self.sound.play(sounds.JUMP)
        if hero.spring(self.level):
            self.sound.play(sounds.SPRING)
        self.collect()
        self.fight()
        self.picture.follow(hero)
        # The view leans the way that he runs, a pixel at a time.
        if body.vx * hero.facing > 1:
            self.lead = min(max(self.lead + hero.facing, -LOOK_AHEAD), LOOK_AHEAD)
        self.camera.follow((math.floor(body.x + 5.5) + self.lead, 0))
        if hero.hearts == 0 or body.y > self.level.height:
            self.interlude = self.lose_a_life()
        elif body.on_ground and self.level.touching(body, "door"):
            self.interlude = self.clear()

    def collect(self):
        level, body = self.level, self.hero.body
        for cell in level.touching(body, "berry"):
            level.set_tile(*cell, None)
            self.sound.play(sounds.LIFE if self.journey.pick_berry() else sounds.BERRY)
        # A post counts from any height, so that nobody jumps over it.
        for column, row in level.touching(bios.Body(body.x, 0, body.width, level.height), "post"):
            level.set_tile(column, row, "flag")
            self.checkpoint = 16 * column + 8, 16 * row + 16
            self.sound.play(sounds.FLAG)
        for acorn in self.near(self.acorns):
            if body.overlaps(acorn.body):
                self.take(acorn, self.acorns, 500, sounds.ACORN)
                self.hero.hearts = HEARTS

    def fight(self):
        hero = self.hero
        touched = [foe for foe in self.near(self.foes) if hero.body.overlaps(foe.body)]
        if beaten := [foe for foe in touched if hero.stomps(foe)]:
            for foe in beaten:
                self.take(foe, self.foes, 100, sounds.STOMP)
            hero.launch(BOUNCE)
        elif not hero.safe and (touched or hero.pricked(self.level)):
            hero.hurt()
            self.sound.play(sounds.HURT)

    def take(self, thing, group, points, effect):
        group.remove(thing)
        self.puffs.append(Puff(self.art, thing.body, f"puff of {thing.sprite.key}"))
        self.journey.score += points
        self.sound.play(effect)

    def lose_a_life(self):
        self.sound.play_music(sounds.FALL, loop=False)
        self.hero.hearts, self.hero.safe, self.message = 0, 0, "OH NO!"
        self.journey.lives -= 1
        self.journey.keep(self.console)
        for frame in range(100):
            self.picture.play("hurt")
            self.picture.sprite.y += frame * 0.25 - 5
            yield
        if self.journey.lives:
            self.stack.push(Retry(self), fade=12)
        else:
            self.stack.replace(self.ending(self.journey), fade=20)

    def clear(self):
        journey = self.journey
        bonus = 1000 + 20 * max(PAR_SECONDS - self.clock // 60, 0)
        self.sound.play_music(sounds.CLEAR, loop=False)
        self.hero.safe, self.message = 0, f"WELL DONE!  BONUS {bonus}"
        journey.score += bonus
        journey.level += 1
        journey.keep(self.console)
        for _ in range(150):
            self.picture.play("cheer")
            yield
        more = journey.level < len(LEVELS)
        self.stack.replace(Stage(journey, self.ending) if more else self.ending(journey), fade=20)

    def render(self):
        message = self.message if self.stack.scenes[-1] is self else "- PAUSED -"
        self.sky.scroll = (self.camera.scroll[0] // 4, -status.LINES)
        sprites = [sprite for ride in self.near(self.rides) for sprite in ride.sprites]
        sprites += [thing.sprite for thing in self.near(self.foes + self.acorns) + self.puffs]
        sprites.append(self.picture.view(flashing=self.hero.safe > 0))
        return [
            self.bar.view(self.journey, self.hero.hearts, message),
            self.sky,
            self.level.view(*self.camera.scroll, lines=(HORIZON, 239)),
            filter(self.camera.shows, sprites),
        ]


class Pause(bios.Scene):
    overlay = True

    def prepare(self):
        self.sound = bios.Sound(self.console)
        self.sound.pause_music()
        self.sound.play(sounds.CHOOSE)

    def update(self):
        if Button.START in self.console.pad.pressed:
            self.sound.resume_music()
            self.stack.pop()


class Retry(bios.Scene):
    """A moment's rest, with the lives that are left, before going on from the last flag."""

    def __init__(self, stage):
        self.stage, self.frames_left = stage, 20

    def update(self):
        self.frames_left -= 1
        if not self.frames_left:
            self.stage.begin()
            self.stack.pop(fade=8)

    def render(self):
        return self.stage.bar.view(self.stage.journey, HEARTS, "TRY AGAIN!")
