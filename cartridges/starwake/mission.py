"""One stage in play: who is there, what hits what, and the order of events."""

import itertools
from functools import partial

import assets
import hud
import numpy as np
from assets import SCREEN, WIDTH
from boss import Boss
from raiders import Raider
from scenery import Scenery
from ship import Ship
from stages import STAGES

import bios
from bios import Particles, SpriteLayer
from vconsole import Button

ALARM = bios.SoundEffect("@siren = duty=25 slide=14\nt100 v11 o4 @siren [ a4 r8 ]3", priority=2)
MOST_POWER = 4
NOVA_SPEED, NOVA_DAMAGE = 10, 25


class Mission(bios.Scene):
    """`finished(mission)` gives the scene to show once the game is won or lost."""

    def __init__(self, number, ships, finished, score=0, power=1):
        self.number, self.stage, self.ships, self.finished = number, STAGES[number - 1], ships, finished
        self.score, self.power = score, power

    def prepare(self):
        art = partial(assets.art, self.video)
        self.sound, self.save = bios.Sound(self.console), bios.Save(self.console, {"best": 0})
        self.scenery = Scenery(self.video, self.number)
        self.bullets = Particles("bullets", 6000, art("bullets", (8, 8)), within=SCREEN)
        self.shots = Particles("shots", 120, art("shots", (16, 8)), within=SCREEN)
        self.stars = Particles("stars", 4000, art("stars", (8, 8)))
        self.sparks = Particles("sparks", 200, art("stars", (8, 8)), animate=3)
        self.blasts = Particles("blasts", 100, art("blast", (32, 32)), animate=8)
        self.raiders, self.pods, self.boss, self.nova, self.banner = [], [], None, None, None
        self.ticks, self.speed, self.serials = 0, 1, itertools.count()
        for ship in self.ships:
            ship.launch()
        self.flying = list(self.ships)
        self.script = self.direct()

    def direct(self):
        """The stage from start to end. It is resumed once a frame."""
        self.sound.play_music(assets.music(self.sound, f"stage{self.number}"))
        yield from self.announce(f"STAGE {self.number}", self.stage.name, assets.ICE)
        for wave in self.stage.waves:
            for _ in range(wave.count):
                self.raiders += [Raider(self, wave.kind, wave.route, y) for y in wave.heights]
                yield from range(wave.gap)
            yield from range(wave.rest)
        while self.raiders:
            yield
        self.sound.stop_music()
        self.sound.play(ALARM)
        yield from self.announce("WARNING", self.stage.boss, assets.PINK)
        self.sound.play_music(assets.music(self.sound, "boss"))
        self.boss, self.speed = Boss(self), 2
        while self.boss.health:
            yield
        self.sound.stop_music()
        self.cash_in(self.bullets.alive)
        yield from self.boss.die()
        self.boss, self.speed = None, 4
        self.score += (bonus := 10_000 * self.number + 2000 * sum(ship.lives for ship in self.ships))
        self.sound.play_music(assets.music(self.sound, "clear"), loop=False)
        yield from self.announce("STAGE CLEAR", f"BONUS {bonus}", assets.GOLD, 200)
        if self.number == len(STAGES):
            self.stack.replace(self.finished(self), fade=40, through="white")
        else:
            for ship in self.ships:
                ship.lives += 1  # which also brings back a fallen partner
            following = Mission(self.number + 1, self.ships, self.finished, self.score, self.power)
            self.stack.replace(following, fade=20)

    def announce(self, heading, text, color, frames=140):
        self.banner = hud.banner(heading, text, color)
        yield from range(frames)
        self.banner = None

    def lose(self):
        self.sound.stop_music()
        yield from range(80)
        self.stack.replace(self.finished(self), fade=20)

    def update(self):
        pads = self.console.pads
        if Button.START in pads[1].pressed and len(self.ships) == 1 and self.ships[0].lives:
            self.ships.append(Ship(self.video, 1))
            self.sound.play("powerup")
        elif any(Button.START in pad.pressed for pad in pads):
            self.stack.push(hud.Pause())
            return
        self.ticks += 1
        self.scenery.update(self.speed)
        for particles in (self.bullets, self.shots, self.stars, self.sparks, self.blasts):
            particles.advance()
        for ship in self.ships:
            ship.update(self)
        if self.flying and not any(ship.lives for ship in self.ships):
            self.script = self.lose()
        self.flying = [ship for ship in self.ships if ship.flying]
        next(self.script, None)
        for thing in (*self.enemies, *self.pods):
            thing.update()
        self.raiders = [raider for raider in self.raiders if not raider.gone]
        self.pods = [pod for pod in self.pods if not pod.gone]
        self.spread_nova()
        self.gather_stars()
        if self.ticks % 120 == 0:  # the window may be closed at any time
            self.keep_best()

    def finish(self):
        self.keep_best()

    def keep_best(self):
        self.save["best"] = max(self.save["best"], self.score)

    @property
    def enemies(self):
        return [*self.raiders, self.boss] if self.boss else self.raiders

    def new_key(self):
        return f"thing {next(self.serials)}"

    def toughened(self, health):
        """Enemies take half as much again from two players."""
        return health * (1 + len(self.ships)) // 2

    def aim(self, origin):
        """The degrees from a point to the nearest ship."""
        offsets = [ship.position - origin for ship in self.flying]
        return min(offsets, key=lambda offset: offset.length).angle if offsets else 180

    def play(self, name, position):
        self.sound.play(assets.sample(self.sound, name), pan=min(max(position[0] / WIDTH - 0.5, -1), 1))

    def absorb(self, hits):
        """End these shots in sparks, and return how many they were."""
        if len(hits):
            self.sparks.emit(self.shots.centers(hits), 120 + 47 * (hits + self.ticks) % 120, 1.5, life=9)
            self.shots.remove(hits)
        return len(hits)

    def explode(self, position, radius):
        puffs, stars = np.arange(1 + radius**2 // 60), np.arange(radius // 2)
        self.blasts.emit(position, 137 * puffs, np.sqrt(puffs) * 0.35, life=22 + 3 * puffs % 17)
        self.stars.emit(position, 137 * stars + self.ticks, 2 + stars % 3)
        self.play("boom" if radius > 12 else "pop", position)
        if radius > 20:
            self.camera.shake(radius // 8, radius)

    def power_up(self):
        self.score += 5000 if self.power == MOST_POWER else 500
        self.power = min(self.power + 1, MOST_POWER)
        self.sound.play("powerup")

    def cash_in(self, bullets):
        """Turn these bullets into stars."""
        self.stars.emit(self.bullets.centers(bullets), 137 * bullets, 1, frame=bullets % 3)
        self.bullets.remove(bullets)

    def gather_stars(self):
        """Stars drift for a moment, and then home in on the ships."""
        stars, alive = self.stars, self.stars.alive
        if not len(alive):
            return
        stars.vx[alive] *= 0.9
        stars.vy[alive] *= 0.9
        alive = alive[stars.age[alive] > 18]
        for turn, ship in enumerate(self.flying):
            mine = alive[alive % len(self.flying) == turn]
            x, y = stars.centers(mine)
            dx, dy = ship.position.x - x, ship.position.y - y
            distance = np.hypot(dx, dy) + 0.01
            stars.vx[mine] += 0.8 * dx / distance
            stars.vy[mine] += 0.8 * dy / distance
            if len(caught := mine[distance < 14]):
                stars.remove(caught)
                self.score += 10 * len(caught)
                if self.ticks % 4 == 0:
                    self.play("star", ship.position)

    def start_nova(self, center):
        self.nova = center, 0
        self.play("nova", center)
        for enemy in self.enemies:
            if enemy.position.x < WIDTH:
                enemy.hurt(NOVA_DAMAGE)

    def spread_nova(self):
        if self.nova:
            center, radius = self.nova
            self.cash_in(self.bullets.near(center, radius))
            self.nova = (center, radius + NOVA_SPEED) if radius < 380 else None

    def render(self):
        actors = [thing.sprite for thing in (*self.raiders, *self.pods)]
        actors += self.boss.parts if self.boss else []
        ships = [ship.sprite(self.ticks) for ship in self.flying]
        # Bullets go over everything but the ships' cores, so that no threat is ever hidden.
        threats = [self.bullets, *(ship.core for ship in self.flying)]
        layers = [
            *self.scenery.layers,
            SpriteLayer("enemies", actors, z=1, scroll=self.camera.scroll),
            SpriteLayer("ships", [self.shots, self.blasts, self.sparks, self.stars, *ships], z=2),
            SpriteLayer("bullets", threats, z=3),
            *hud.status(self),
            *(self.banner or ()),
        ]
        return [*layers, hud.shock_wave(*self.nova)] if self.nova else layers
