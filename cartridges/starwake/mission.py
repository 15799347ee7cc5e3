"""The scene in which a stage is played. It owns the ships, enemies and particles, and runs the script."""

import itertools
from dataclasses import dataclass

import assets
import hud
import numpy as np
from assets import SCREEN, WIDTH, art
from boss import Boss
from guns import SCATTER_DEGREES
from raiders import Raider
from scenery import Scenery
from ship import Ship
from stages import STAGES
from timing import wait

import bios
from bios import Particles, SpriteLayer
from vconsole import Button

ALARM = bios.SoundEffect("@siren = duty=25 slide=14\nt100 v11 o4 @siren [ a4 r8 ]3", priority=2)
MAX_POWER = 4
NOVA_SPEED = 10
NOVA_DAMAGE = 25
NOVA_FINAL_RADIUS = 380
STAR_DRIFT_TICKS = 18
STAR_PICKUP_DISTANCE = 14


@dataclass
class Nova:
    """A ring that spreads from a ship and turns the bullets that it reaches into stars."""

    center: bios.Vec2
    radius: int = 0


class Mission(bios.Scene):
    """`number` counts stages from 1. `make_ending(mission)` returns the scene that follows a win or loss."""

    def __init__(self, number, ships, make_ending, score=0, power=1):
        self.number = number
        self.stage = STAGES[number - 1]
        self.ships = ships
        self.make_ending = make_ending
        self.score = score
        self.power = power

    def prepare(self):
        video = self.video
        self.sound = bios.Sound(self.console)
        self.save = bios.Save(self.console, defaults={"best": 0})
        self.scenery = Scenery(video, self.number)
        self.scroll_speed = 1
        # Enemies fire bullets, and the players fire shots.
        self.bullets = Particles("bullets", 6000, art(video, "bullets", (8, 8)), within=SCREEN)
        self.shots = Particles("shots", 120, art(video, "shots", (16, 8)), within=SCREEN)
        self.stars = Particles("stars", 4000, art(video, "stars", (8, 8)))
        self.sparks = Particles("sparks", 200, art(video, "stars", (8, 8)), animate=3)
        self.blasts = Particles("blasts", 100, art(video, "blast", (32, 32)), animate=8)
        self.raiders = []
        self.pods = []
        self.boss = None
        self.nova = None
        self.banner = []
        self.ticks = 0
        self.key_numbers = itertools.count()
        for ship in self.ships:
            ship.launch()
        self.flying_ships = list(self.ships)
        self.script = self.run_stage()

    def run_stage(self):
        """This script is the whole stage, from its first banner to the next scene."""
        self.sound.play_music(assets.music(self.sound, f"stage{self.number}"))
        yield from self.announce(f"STAGE {self.number}", self.stage.name, assets.ICE)
        yield from self.send_waves()
        yield from self.fight_boss()
        yield from self.celebrate()
        if self.number == len(STAGES):
            self.stack.replace(self.make_ending(self), fade=40, through="white")
        else:
            for ship in self.ships:
                ship.lives += 1  # This also brings back a partner who had no lives left.
            next_mission = Mission(self.number + 1, self.ships, self.make_ending, self.score, self.power)
            self.stack.replace(next_mission, fade=20)

    def send_waves(self):
        for wave in self.stage.waves:
            for _ in range(wave.count):
                self.raiders += [Raider(self, wave.kind, wave.route, y) for y in wave.heights]
                yield from wait(wave.gap)
            yield from wait(wave.rest)
        while self.raiders:
            yield

    def fight_boss(self):
        self.sound.stop_music()
        self.sound.play(ALARM)
        yield from self.announce("WARNING", self.stage.boss_name, assets.PINK)
        self.sound.play_music(assets.music(self.sound, "boss"))
        self.boss = Boss(self)
        self.scroll_speed = 2
        while self.boss.health:
            yield
        self.sound.stop_music()
        self.turn_into_stars(self.bullets.alive)
        yield from self.boss.die()
        self.boss = None

    def celebrate(self):
        self.scroll_speed = 4
        bonus = 10_000 * self.number + 2000 * sum(ship.lives for ship in self.ships)
        self.score += bonus
        self.sound.play_music(assets.music(self.sound, "clear"), loop=False)
        yield from self.announce("STAGE CLEAR", f"BONUS {bonus}", assets.GOLD, ticks=200)

    def announce(self, heading, text, color, ticks=140):
        self.banner = hud.banner(heading, text, color)
        yield from wait(ticks)
        self.banner = []

    def lose(self):
        self.sound.stop_music()
        yield from wait(80)
        self.stack.replace(self.make_ending(self), fade=20)

    def update(self):
        pads = self.console.pads
        second_player_may_join = len(self.ships) == 1 and self.ships[0].lives
        if Button.START in pads[1].pressed and second_player_may_join:
            self.ships.append(Ship(self.video, player=1))
            self.sound.play("powerup")
        elif any(Button.START in pad.pressed for pad in pads):
            self.stack.push(hud.Pause())
            return
        self.ticks += 1
        self.scenery.update(self.scroll_speed)
        for particles in (self.bullets, self.shots, self.stars, self.sparks, self.blasts):
            particles.advance()
        self.update_ships()
        next(self.script, None)
        for thing in (*self.enemies, *self.pods):
            thing.update()
        self.raiders = [raider for raider in self.raiders if not raider.gone]
        self.pods = [pod for pod in self.pods if not pod.gone]
        self.spread_nova()
        self.gather_stars()
        if self.ticks % 120 == 0:  # The player may close the window at any time.
            self.save_best_score()

    def update_ships(self):
        for ship in self.ships:
            ship.update(self)
        # `flying_ships` is still that of the last tick, so this is true only once, at the final crash.
        if self.flying_ships and not any(ship.lives for ship in self.ships):
            self.script = self.lose()
        self.flying_ships = [ship for ship in self.ships if ship.flying]

    def finish(self):
        self.save_best_score()

    def save_best_score(self):
        self.save["best"] = max(self.save["best"], self.score)

    @property
    def enemies(self):
        return [*self.raiders, self.boss] if self.boss else self.raiders

    def new_key(self):
        """Return a sprite key that this mission has not used."""
        return f"thing {next(self.key_numbers)}"

    def scale_health(self, health):
        """Enemies have 50% more health against two players."""
        return health * (1 + len(self.ships)) // 2

    def aim(self, origin):
        """Return the angle in degrees from a point to the nearest ship."""
        offsets = [ship.position - origin for ship in self.flying_ships]
        if not offsets:
            return 180
        return min(offsets, key=lambda offset: offset.length).angle

    def play_sample(self, name, position):
        pan = min(max(position[0] / WIDTH - 0.5, -1), 1)
        self.sound.play(assets.sample(self.sound, name), pan=pan)

    def absorb_shots(self, indices):
        """Replace these shots with sparks, and return how many there were."""
        if len(indices):
            degrees = 120 + 47 * (indices + self.ticks) % 120  # The sparks scatter back to the left.
            self.sparks.emit(self.shots.centers(indices), degrees, speed=1.5, life=9)
            self.shots.remove(indices)
        return len(indices)

    def explode(self, position, radius):
        # Each particle's number gives it a different direction, speed and life.
        puffs = np.arange(1 + radius**2 // 60)
        self.blasts.emit(position, SCATTER_DEGREES * puffs, np.sqrt(puffs) * 0.35, life=22 + 3 * puffs % 17)
        stars = np.arange(radius // 2)
        self.stars.emit(position, SCATTER_DEGREES * stars + self.ticks, 2 + stars % 3)
        self.play_sample("boom" if radius > 12 else "pop", position)
        if radius > 20:
            self.camera.shake(pixels=radius // 8, frames=radius)

    def power_up(self):
        self.score += 5000 if self.power == MAX_POWER else 500
        self.power = min(self.power + 1, MAX_POWER)
        self.sound.play("powerup")

    def turn_into_stars(self, indices):
        """Replace these bullets with stars."""
        self.stars.emit(self.bullets.centers(indices), SCATTER_DEGREES * indices, speed=1, frame=indices % 3)
        self.bullets.remove(indices)

    def gather_stars(self):
        """Stars drift for a moment, and are then shared out among the ships, which pull them in."""
        stars = self.stars
        alive = stars.alive
        if not len(alive):
            return
        stars.vx[alive] *= 0.9
        stars.vy[alive] *= 0.9
        homing = alive[stars.age[alive] > STAR_DRIFT_TICKS]
        for number, ship in enumerate(self.flying_ships):
            self.pull_stars(homing[homing % len(self.flying_ships) == number], ship)

    def pull_stars(self, indices, ship):
        xs, ys = self.stars.centers(indices)
        dx = ship.position.x - xs
        dy = ship.position.y - ys
        distances = np.hypot(dx, dy) + 0.01  # The extra prevents a division by zero.
        self.stars.vx[indices] += 0.8 * dx / distances
        self.stars.vy[indices] += 0.8 * dy / distances
        caught = indices[distances < STAR_PICKUP_DISTANCE]
        if len(caught):
            self.stars.remove(caught)
            self.score += 10 * len(caught)
            if self.ticks % 4 == 0:
                self.play_sample("star", ship.position)

    def start_nova(self, center):
        self.nova = Nova(center)
        self.play_sample("nova", center)
        for enemy in self.enemies:
            if enemy.position.x < WIDTH:
                enemy.hurt(NOVA_DAMAGE)

    def spread_nova(self):
        if self.nova is None:
            return
        self.turn_into_stars(self.bullets.near(self.nova.center, self.nova.radius))
        self.nova.radius += NOVA_SPEED
        if self.nova.radius > NOVA_FINAL_RADIUS:
            self.nova = None

    def render(self):
        enemies = [thing.sprite for thing in (*self.raiders, *self.pods)]
        if self.boss:
            enemies += self.boss.parts
        hulls = [ship.hull_sprite(self.ticks) for ship in self.flying_ships]
        cores = [ship.core_sprite() for ship in self.flying_ships]
        layers = [
            *self.scenery.layers,
            SpriteLayer("enemies", enemies, z=1, scroll=self.camera.scroll),
            SpriteLayer("ships", [self.shots, self.blasts, self.sparks, self.stars, *hulls], z=2),
            # Bullets are drawn over everything but the ships' cores, so that no threat is hidden.
            SpriteLayer("bullets", [self.bullets, *cores], z=3),
            *hud.status(self),
            *self.banner,
        ]
        if self.nova:
            layers.append(hud.shock_wave(self.nova.center, self.nova.radius))
        return layers
