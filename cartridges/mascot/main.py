"""A fox in a hat, and a tank on a viaduct. Left and Right run, A punches and B flashes.

The fox shows how to play animation files. The tank uses `AnimationPlayer`, as most games should.
"""

import numpy as np

import bios
from bios import Actor, SheetAnimation
from vconsole import Button

TITLE = "Mascot"

WORLD = 256  # The land repeats after this many pixels.
# Speeds are in pixels a second, and they change by these amounts on each tick.
TOP_SPEED = 120
ACCELERATION = 2
DRAG = 3
PIXELS_PER_FRAME = 7
FLASH_SECONDS = 2.5
#: Dark, middle and light colours for palette numbers 1 to 3 of flash.txt.
FLASHES = [
    ("#502800", "#f8d820", "#f8f8f8"),
    ("#082858", "#38c8f8", "#e0f8f8"),
    ("#480848", "#f858c8", "#f8e0f8"),
]
#: The top of the head in each frame of each animation.
HEADS = {
    "stand.txt": [(12, 5), (12, 6)],
    "run.txt": [(14, 4), (14, 6), (14, 5), (14, 3), (14, 6), (14, 5)],
    "attack.bin": [(11, 6), (14, 6), (14, 6), (13, 5)],
}
#: How fast each screen line scrolls: sky, peaks, the viaduct, the hedge, the ground, and the status bar.
PARALLAX = np.repeat([0.125, 0.25, 0.5, 0.75, 1, 0], [32, 32, 28, 20, 16, 16])


def recolor(video, palette, ramp):
    """Return a copy of a palette whose opaque colours, from dark to light, are those of `ramp`."""
    shades = sorted({color for color in palette.colors if color[3]}, key=sum)
    swaps = dict(zip(reversed(shades), reversed(ramp), strict=False))
    return video.upload_palette([swaps.get(color, color) for color in palette.colors])


class Fox:
    def __init__(self, video):
        art = video.load("fox.png", frame_size=(24, 24))
        self.stand, self.run, self.attack = sheets = [SheetAnimation.load(name) for name in HEADS]
        self.player = bios.SheetPlayer(self.stand, art.atlas, art.atlas.width)
        palettes = [None, *(recolor(video, art.palette, ramp) for ramp in FLASHES)]
        self.flash = bios.PalettePlayer(bios.PaletteAnimation.load("flash.txt"), palettes)
        self.flash_ticks = 0
        # Pivots belong to an Animation, so each sheet has a second player that is kept on the same frame.
        self.pivot_players = {
            sheet: bios.AnimationPlayer(
                bios.Animation([bios.AnimationFrame(1)] * len(heads), {"head": heads})
            )
            for sheet, heads in zip(sheets, HEADS.values(), strict=True)
        }
        self.body = Actor(80, 101, (24, 24), player=self.pivot_players[self.stand])
        self.hat = Actor(size=(16, 8))
        self.hat.parent = self.body
        self.hat.pivot = "head"
        self.hat.relative_x, self.hat.relative_y = 0, -4
        self.sprite = art.sprite("fox")
        self.hat_sprite = video.load("hat.png").sprite("hat", z=1)

    def update(self, pad):
        speed = self.body.velocity_x
        if pad.dx and speed * pad.dx >= 0:
            speed = pad.dx * min(abs(speed) + ACCELERATION, TOP_SPEED)
            self.body.flip_x = pad.dx < 0
        else:
            speed -= min(max(speed, -DRAG), DRAG)
        self.body.velocity_x = speed
        self.body.advance()

        self.player.advance()
        if Button.A in pad.pressed and not self.player.finished:
            self.player.request(self.attack)
        else:
            # The player refuses this until a punch has played to its end.
            self.player.request(self.run if speed else self.stand)
        if self.player.animation == self.run:
            self.player.frame_rate = abs(speed) / PIXELS_PER_FRAME
        self.body.player = self.pivot_players[self.player.animation]
        self.body.player.seek_frame(self.player.frame_index)

        self.flash_ticks = max(self.flash_ticks - 1, 0)
        if Button.B in pad.pressed:
            self.flash_ticks = bios.ticks_for_duration(FLASH_SECONDS)
        self.flash.advance()

    def sprites(self):
        self.player.apply_to(self.sprite)
        self.body.apply_to(self.sprite)
        self.hat.apply_to(self.hat_sprite)
        return [self.flash.overlay(self.sprite) if self.flash_ticks else self.sprite, self.hat_sprite]


class Tank:
    """Only the hull is driven. The turret rides on it, and the shell's velocity is relative to the turret."""

    def __init__(self, video):
        art = video.load("tank.png", frame_size=(24, 16))
        rumble = bios.Animation(art.animation([0, 1], 0.12).frames, {"mount": [(10, 7), (10, 8)]})
        self.hull = Actor(40, 56, (24, 16), solid=(0, 7, 24, 9), player=bios.AnimationPlayer(rumble))
        self.hull.velocity_x = 14
        self.turret = Actor(size=(24, 16))
        self.shell = Actor(size=(24, 16))
        self.turret.parent = self.hull
        self.turret.pivot = "mount"
        self.turret.relative_x, self.turret.relative_y = 4, -2
        self.hull_sprite = art.sprite("hull", 0)
        self.turret_sprite = art.sprite("turret", 2, z=1)
        self.shell_sprite = art.sprite("shell", 3)
        self.ticks = 0

    def update(self):
        if self.ticks % 120 == 0:
            self.shell.parent = self.turret
            self.shell.flip_x = self.turret.flip_x
            self.shell.relative_x = 10
            self.shell.relative_y = 0
            self.shell.velocity_x = 60
        self.ticks += 1
        if self.ticks % 360 == 0:
            self.hull.flip_x = not self.hull.flip_x
            self.hull.velocity_x = -self.hull.velocity_x
        self.hull.player.advance()
        self.hull.advance()
        self.shell.advance()

    def sprites(self):
        self.hull.player.apply_to(self.hull_sprite)
        self.hull.apply_to(self.hull_sprite)
        self.turret.apply_to(self.turret_sprite)
        self.shell.apply_to(self.shell_sprite)
        sprites = [self.hull_sprite, self.turret_sprite]
        if self.shell.relative_x < 70:
            sprites.append(self.shell_sprite)
        return sprites


def main(console):
    video = bios.Video(console)
    land = video.load("land.png").layer("land", wrap=bios.TileWrap.REPEAT)
    fox = Fox(video)
    tank = Tank(video)
    parallax = np.resize(PARALLAX, console.profile.height)  # On a taller screen the land repeats.
    while True:
        fox.update(console.pad)
        tank.update()
        camera = bios.lround(fox.body.x) - 80
        land.line_scroll = (camera * parallax // 1).astype(int)
        # The viaduct repeats, so show the tank on whichever repeat is nearest.
        tank_scroll = camera // 2 - WORLD * round((camera // 2 + 80 - tank.hull.x) / WORLD)
        layers = [
            land,
            bios.SpriteLayer("tank", tank.sprites(), z=1, scroll=(tank_scroll, 0)),
            bios.SpriteLayer("fox", fox.sprites(), z=2, scroll=(camera, 0)),
            bios.Text("◀▶ run  A punch  B flash", 80, 133, "#f8f8f8", align="center"),
            bios.Text(f"{fox.player.frame_rate:.0f} frames/s", 4, 3, "#183058"),
        ]
        video.submit(bios.Frame(layers))
        yield
