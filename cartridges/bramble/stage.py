"""The scene in which a level is played."""

import math

import sounds
import status
from hero import HEARTS, Hero
from hero_sprite import HeroSprite
from journey import LEVELS
from things import Puff, populate

import bios
from vconsole import Button

WIDTH, HEIGHT = 256, 240
TILE = 16
# The one tile layer shows three things from top to bottom: the status bar, the sky, and from here the map.
MAP_TOP = 80
MAX_LOOK_AHEAD = 28
# Finishing a level sooner than this earns a bonus.
PAR_SECONDS = 120


class Stage(bios.Scene):
    """`make_ending(journey)` returns the scene that follows the last level or the last life."""

    sprite_z = 0  # This puts the sprites behind the status bar.

    def __init__(self, journey, make_ending):
        self.journey = journey
        self.make_ending = make_ending

    def prepare(self):
        video = self.video
        name = LEVELS[self.journey.level]
        level = video.load_map(f"levels/{name}.tmx")
        self.level = level
        self.backdrop = level.backdrop
        self.walls = bios.Walls(level.grid("solid"), TILE, one_way=level.grid("branch"), edges="sides")
        self.sky = video.load(f"levels/{name}_sky.png").layer("sky", z=-10, wrap=bios.TileWrap.REPEAT)
        self.sky.lines = (status.LINES, MAP_TOP - 1)
        self.bar = status.StatusBar(video, level)

        self.art = {sheet: video.load(f"{sheet}.png", frame_size=(16, 16)) for sheet in ("red", "gold")}
        self.art["deck"] = video.load("deck.png")
        # The NES has only four sprite palettes, so the chain shares the log's.
        self.art["link"] = video.load("link.png", palettes=self.art["deck"].palettes)
        self.enemies, self.rides, self.acorns = populate(level, self.art)
        self.puffs = []
        self.hero_sprite = HeroSprite(video)

        self.camera = bios.Camera(self.console, (0, -MAP_TOP, level.width, HEIGHT), dead_zone=(24, 0))
        self.sound = bios.Sound(self.console)
        start = level.object("start")
        self.checkpoint = (start.x, start.y)
        self.clock = 0
        self.start_at_checkpoint()

    def start_at_checkpoint(self):
        self.hero = Hero(*self.checkpoint)
        self.look_ahead = MAX_LOOK_AHEAD
        self.cut_scene = None  # While this holds a generator, it runs in place of play.
        self.message = f"{self.journey.level + 1}  {self.level.properties['title']}"
        self.camera.look_at(self.hero.body.center + (self.look_ahead, 0))
        self.hero_sprite.follow(self.hero, "stand")
        self.place_things()
        self.sound.play_music(self.sound.load_music(f"music/{LEVELS[self.journey.level]}.mml"))

    def near_screen(self, things):
        left = self.camera.x - TILE
        right = self.camera.x + WIDTH + TILE
        return [thing for thing in things if thing.right > left and thing.left < right]

    def place_things(self):
        for thing in self.near_screen(self.rides + self.enemies + self.acorns):
            thing.place(self.clock)

    def update(self):
        for puff in self.puffs:
            puff.update()
        self.puffs = [puff for puff in self.puffs if not puff.player.finished]
        if self.cut_scene:
            next(self.cut_scene, None)
        elif Button.START in self.console.pad.pressed:
            self.stack.push(Pause())
        else:
            self.play()

    def play(self):
        hero = self.hero
        self.clock += 1
        self.place_things()
        platforms = [platform for ride in self.near_screen(self.rides) for platform in ride.platforms]
        if hero.move(self.console.pad, self.walls, platforms):
            self.sound.play(sounds.JUMP)
        if hero.bounce_off_spring(self.level):
            self.sound.play(sounds.SPRING)
        self.collect()
        self.fight()
        self.hero_sprite.follow(hero)
        self.move_camera()
        if hero.hearts == 0 or hero.body.y > self.level.height:
            self.cut_scene = self.lose_a_life()
        elif hero.body.on_ground and self.level.touching(hero.body, "door"):
            self.cut_scene = self.finish_level()

    def move_camera(self):
        """The view shifts in the direction that he runs, a pixel at a time, to show what is coming."""
        hero = self.hero
        if hero.body.vx * hero.facing > 1:
            self.look_ahead = min(max(self.look_ahead + hero.facing, -MAX_LOOK_AHEAD), MAX_LOOK_AHEAD)
        # His middle is rounded as his sprite's position is, so that he does not jitter on screen.
        middle = math.floor(hero.body.center.x + 0.5)
        self.camera.follow((middle + self.look_ahead, 0))

    def collect(self):
        level = self.level
        body = self.hero.body
        for column, row in level.touching(body, "berry"):
            level.set_tile(column, row, None)
            earned_life = self.journey.pick_berry()
            self.sound.play(sounds.LIFE if earned_life else sounds.BERRY)
        # A checkpoint's post counts at any height, so that the player cannot jump over it.
        full_height = bios.Body(body.x, 0, body.width, level.height)
        for column, row in level.touching(full_height, "post"):
            level.set_tile(column, row, "flag")
            self.checkpoint = (TILE * column + TILE // 2, TILE * (row + 1))
            self.sound.play(sounds.FLAG)
        for acorn in self.near_screen(self.acorns):
            if body.overlaps(acorn.body):
                self.acorns.remove(acorn)
                self.reward(acorn, 500, sounds.ACORN)
                self.hero.hearts = HEARTS

    def fight(self):
        hero = self.hero
        touched = [enemy for enemy in self.near_screen(self.enemies) if hero.body.overlaps(enemy.body)]
        stomped = [enemy for enemy in touched if hero.stomps(enemy)]
        if stomped:
            for enemy in stomped:
                self.enemies.remove(enemy)
                self.reward(enemy, 100, sounds.STOMP)
            hero.bounce_off_enemy()
        elif not hero.invincible_ticks and (touched or hero.touches_thorns(self.level)):
            hero.hurt()
            self.sound.play(sounds.HURT)

    def reward(self, thing, points, effect):
        self.puffs.append(Puff(self.art, thing.body.center, f"puff of {thing.sprite.key}"))
        self.journey.score += points
        self.sound.play(effect)

    def lose_a_life(self):
        self.sound.play_music(sounds.FALL, loop=False)
        self.message = "OH NO!"
        self.hero.hearts = 0
        self.hero.invincible_ticks = 0
        self.journey.lives -= 1
        self.journey.save_records(self.console)
        for tick in range(100):  # He hops up, and then falls off the screen.
            self.hero_sprite.play("hurt")
            self.hero_sprite.sprite.y += tick * 0.25 - 5
            yield
        if self.journey.lives:
            self.stack.push(Retry(self), fade=12)
        else:
            self.stack.replace(self.make_ending(self.journey), fade=20)

    def finish_level(self):
        journey = self.journey
        bonus = 1000 + 20 * max(PAR_SECONDS - self.clock // 60, 0)
        self.sound.play_music(sounds.CLEAR, loop=False)
        self.message = f"WELL DONE!  BONUS {bonus}"
        self.hero.invincible_ticks = 0
        journey.score += bonus
        journey.level += 1
        journey.save_records(self.console)
        for _ in range(150):
            self.hero_sprite.play("cheer")
            yield
        if journey.level < len(LEVELS):
            self.stack.replace(Stage(journey, self.make_ending), fade=20)
        else:
            self.stack.replace(self.make_ending(journey), fade=20)

    def render(self):
        paused = self.stack.scenes[-1] is not self
        self.sky.scroll = (self.camera.scroll[0] // 4, -status.LINES)
        sprites = [sprite for ride in self.near_screen(self.rides) for sprite in ride.sprites]
        sprites += [thing.sprite for thing in self.near_screen(self.enemies + self.acorns) + self.puffs]
        sprites.append(self.hero_sprite.view(flashing=self.hero.invincible_ticks > 0))
        return [
            self.bar.view(self.journey, self.hero.hearts, "- PAUSED -" if paused else self.message),
            self.sky,
            self.level.view(*self.camera.scroll, lines=(MAP_TOP, HEIGHT - 1)),
            # A sprite beside the screen would still count against the limit for its lines.
            [sprite for sprite in sprites if self.camera.shows(sprite)],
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
    """Shows the lives that are left for a moment, and then restarts the stage at its last checkpoint."""

    def __init__(self, stage):
        self.stage = stage

    def update(self):
        yield from bios.wait(19)
        self.stage.start_at_checkpoint()
        self.stack.pop(fade=8)

    def render(self):
        return self.stage.bar.view(self.stage.journey, HEARTS, "TRY AGAIN!")
