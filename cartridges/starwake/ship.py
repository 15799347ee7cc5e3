"""A player's ship. Only its core, at `position`, can be hit."""

import guns
import numpy as np
from assets import HEIGHT, WIDTH, art

import bios
from bios import Vec2
from vconsole import Button

SPEED, FOCUSED_SPEED = 2.3, 1.15
CORE_RADIUS = 3  # to a bullet's centre
CORE = 3  # in the stars' sheet
NOVAS = 2
GRACE = 8  # frames after a hit in which a nova still saves the ship
HALOS = ["#2464d8", "#dc5820"]


class Ship:
    def __init__(self, video, player):
        self.player, self.pad = player, video.console.pads[player]
        self.sheet = art(video, f"ship{player + 1}", (32, 24))
        self.glow = bios.Glow(HALOS[player], radius=4, intensity=130)
        self.core = art(video, "stars", (8, 8)).sprite(f"core {player}", CORE, z=1, origin=(4, 4))
        self.lives, self.novas = 4, NOVAS
        self.launch()

    def launch(self):
        self.position = Vec2(48, 100 + 36 * self.player)
        self.bank = 0
        self.shield = 170  # these four count frames down
        self.absent = self.struck = self.reload = 0

    @property
    def flying(self):
        return self.lives > 0 and not self.absent

    def update(self, mission):
        if not self.flying:
            self.absent = max(self.absent - 1, 0)
            return
        self.shield, self.reload = max(self.shield - 1, 0), max(self.reload - 1, 0)
        self.bank = self.pad.dy
        focused = Button.C in self.pad.held
        x, y = self.position + Vec2(self.pad.dx, self.pad.dy).unit * (FOCUSED_SPEED if focused else SPEED)
        self.position = Vec2(min(max(x, 12), WIDTH - 16), min(max(y, 22), HEIGHT - 8))
        if Button.A in self.pad.held and not self.reload:
            self.fire(mission, focused)
        if Button.B in self.pad.pressed and self.novas and not mission.nova:
            self.novas -= 1
            self.shield, self.struck = 120, 0
            mission.start_nova(self.position)
        if self.struck:
            self.struck -= 1
            if not self.struck:
                self.crash(mission)
        elif not self.shield and self.is_hit(mission):
            self.struck = GRACE
            mission.sound.play("hit")

    def fire(self, mission, focused):
        self.reload = 6
        barrels = guns.fan(1 + mission.power, 1)
        degrees = barrels * (0.4 if focused else 0.6 + mission.power)
        muzzles = self.position.x + 14 - 3 * np.abs(barrels), self.position.y + 4 * barrels
        mission.shots.emit(muzzles, degrees, 7, frame=self.player)
        mission.play("shot", self.position)

    def is_hit(self, mission):
        shot = len(mission.bullets.near(self.position, CORE_RADIUS))
        return shot or any(enemy.touches(self.position) for enemy in mission.enemies)

    def crash(self, mission):
        mission.explode(self.position, 24)
        mission.bullets.remove(mission.bullets.alive)
        self.launch()
        self.lives, self.novas, self.absent = self.lives - 1, NOVAS, 60

    def sprite(self, ticks):
        frame = 2 * (1 + self.bank) + ticks // 3 % 2
        self.core.x, self.core.y = x, y = self.position
        alpha = 0.4 if self.shield // 4 % 2 else 1
        effects = [bios.ColorFill("#ff4060")] if self.struck else [self.glow]
        key = f"ship {self.player}"
        return self.sheet.sprite(key, frame, x=x, y=y, origin=(16, 11), alpha=alpha, effects=effects)
