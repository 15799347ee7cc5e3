"""A player's ship. Only its core, a few pixels around `position`, can be hit."""

import guns
import numpy as np
from assets import CORE, HEIGHT, WIDTH, art

import bios
from bios import Vec2
from vconsole import Button

LIVES = 4
NOVAS = 2
SPEED = 2.3
FOCUSED_SPEED = 1.15
CORE_RADIUS = 3  # A bullet hits when its centre is this close.
GLOW_COLORS = ["#2464d8", "#dc5820"]
# For each value of the pad's dy, these frames show the ship tilted that way with its flame flickering.
TILT_FRAMES = {-1: [0, 1], 0: [2, 3], 1: [4, 5]}

RELOAD_TICKS = 6
RESPAWN_TICKS = 60
LAUNCH_SHIELD_TICKS = 170
NOVA_SHIELD_TICKS = 120
# The ship crashes this long after a hit. Until then, a nova saves it.
GRACE_TICKS = 8


class Ship:
    def __init__(self, video, player):
        self.player = player
        self.pad = video.console.pads[player]
        self.sheet = art(video, f"ship{player + 1}", (32, 24))
        self.flames = {
            tilt: bios.AnimationPlayer(self.sheet.animation(frames, 0.05))
            for tilt, frames in TILT_FRAMES.items()
        }
        self.glow = bios.Glow(GLOW_COLORS[player], radius=4, intensity=130)
        self.core = art(video, "stars", (8, 8)).sprite(f"core {player}", CORE, z=1, origin=(4, 4))
        self.lives = LIVES
        self.novas = NOVAS
        self.launch()

    def launch(self):
        self.position = Vec2(48, 100 + 36 * self.player)
        self.tilt = 0
        # These four count down.
        self.shield_ticks = LAUNCH_SHIELD_TICKS
        self.respawn_ticks = 0
        self.grace_ticks = 0
        self.reload_ticks = 0

    @property
    def flying(self):
        return self.lives > 0 and not self.respawn_ticks

    def update(self, mission):
        if not self.flying:
            self.respawn_ticks = max(self.respawn_ticks - 1, 0)
            return
        self.shield_ticks = max(self.shield_ticks - 1, 0)
        self.reload_ticks = max(self.reload_ticks - 1, 0)
        focused = Button.C in self.pad.held
        self.steer(FOCUSED_SPEED if focused else SPEED)
        if Button.A in self.pad.held and not self.reload_ticks:
            self.fire(mission, focused)
        if Button.B in self.pad.pressed and self.novas and not mission.nova:
            self.novas -= 1
            self.shield_ticks = NOVA_SHIELD_TICKS
            self.grace_ticks = 0
            mission.start_nova(self.position)
        if self.grace_ticks:
            self.grace_ticks -= 1
            if not self.grace_ticks:
                self.crash(mission)
        elif not self.shield_ticks and self.is_hit(mission):
            self.grace_ticks = GRACE_TICKS
            mission.sound.play("hit")

    def steer(self, speed):
        self.tilt = self.pad.dy
        x, y = self.position + Vec2(self.pad.dx, self.pad.dy).unit * speed
        self.position = Vec2(min(max(x, 12), WIDTH - 16), min(max(y, 22), HEIGHT - 8))

    def fire(self, mission, focused):
        self.reload_ticks = RELOAD_TICKS
        # The barrels are numbered from the middle, as in -1, 0, 1.
        barrels = guns.fan(1 + mission.power, 1)
        degrees = barrels * (0.4 if focused else 0.6 + mission.power)
        xs = self.position.x + 14 - 3 * np.abs(barrels)
        ys = self.position.y + 4 * barrels
        mission.shots.emit((xs, ys), degrees, speed=7, frame=self.player)
        mission.play_sample("shot", self.position)

    def is_hit(self, mission):
        bullets = mission.bullets.near(self.position, CORE_RADIUS)
        return len(bullets) > 0 or any(enemy.touches(self.position) for enemy in mission.enemies)

    def crash(self, mission):
        mission.explode(self.position, 24)
        mission.bullets.remove(mission.bullets.alive)
        self.launch()
        self.lives -= 1
        self.novas = NOVAS
        self.respawn_ticks = RESPAWN_TICKS

    def hull_sprite(self, ticks):
        x, y = self.position
        sprite = self.sheet.sprite(f"ship {self.player}", x=x, y=y, origin=(16, 11))
        sprite.alpha = 0.4 if self.shield_ticks // 4 % 2 else 1  # It blinks while it is shielded.
        sprite.effects = [bios.ColorFill("#ff4060")] if self.grace_ticks else [self.glow]
        flame = self.flames[self.tilt]
        flame.elapsed_ticks = ticks
        flame.apply_to(sprite)
        return sprite

    def core_sprite(self):
        self.core.x, self.core.y = self.position
        return self.core
