"""How the mouse is drawn."""

import copy

from hero import INVINCIBLE_TICKS

import bios
from vconsole import NES

# Each pose is a list of frames of mouse.png.
POSES = {
    "stand": [0, 0, 1, 1, 0, 0, 1, 1, 0, 0, 1, 2],
    "run": [3, 4, 5, 6, 7, 8],
    "jump": [9],
    "fall": [10],
    "hurt": [11],
    "cheer": [12, 2],
}
FLASH_COLORS_PER_SECOND = 15


def frames_per_second(pose, speed):
    if pose == "run":
        return round(4 + 7 * abs(speed))  # His feet keep up with the ground.
    return 5 if pose == "stand" else 4


class HeroSprite:
    def __init__(self, video):
        art = video.load("mouse.png", frame_size=(24, 24))
        self.sprite = art.sprite("hero", origin=(12, 24))
        self.players = {pose: bios.AnimationPlayer(art.animation(frames)) for pose, frames in POSES.items()}
        self.pose = "stand"
        self.frames_played = 0

        red = video.upload_palette(["#000000", "#680900", "#ff8271", "#ffffff"])
        white = video.upload_palette(["#000000", "#b5217b", "#ffffff", "#ffffff"])
        self.flash_palettes = [red, art.palette, white, art.palette]
        self.flash_seconds = 0

    def play(self, pose, speed=0):
        """Animate for one tick. The rate varies, so this counts frames itself instead of using `advance`."""
        # The hurt pose lasts for one whole frame of animation, so that the player notices it.
        flinching = self.pose == "hurt" and self.frames_played < 1
        if pose != self.pose and not flinching:
            self.pose = pose
            self.frames_played = 0
        self.frames_played += frames_per_second(self.pose, speed) * NES.frame_period
        player = self.players[self.pose]
        player.seek_frame(int(self.frames_played) % len(player.animation))
        player.apply_to(self.sprite)

    def follow(self, hero, pose=None):
        """Move the sprite to the hero. Unless a pose is given, choose one from what he is doing."""
        body = hero.body
        self.play(pose or pose_of(hero), body.vx)
        self.sprite.x = body.x + body.width / 2
        self.sprite.y = body.bottom
        self.sprite.flip_x = hero.facing < 0
        if hero.invincible_ticks:
            self.flash_seconds += NES.frame_period

    def view(self, flashing):
        if not flashing:
            return self.sprite
        tinted = copy.copy(self.sprite)
        colors_shown = int(self.flash_seconds * FLASH_COLORS_PER_SECOND)
        tinted.palette = self.flash_palettes[colors_shown % len(self.flash_palettes)]
        return tinted


def pose_of(hero):
    if hero.invincible_ticks == INVINCIBLE_TICKS:
        return "hurt"
    if not hero.body.on_ground:
        return "jump" if hero.body.vy < 0 else "fall"
    return "run" if hero.body.vx else "stand"
