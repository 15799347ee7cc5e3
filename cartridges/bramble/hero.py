"""How the mouse moves, and how he is drawn. Speeds are in pixels a frame."""

import bios
from vconsole import Button

WALK, RUN = 1.5, 2.4
GRIP, AIR_GRIP = 0.16, 0.12
JUMP, BOUNCE, SPRING, FASTEST_FALL = 5.3, 4.6, 7.2, 5
RISING_GRAVITY, GRAVITY = 0.24, 0.42
# A jump still counts this many frames after leaving a ledge, or before landing.
COYOTE_FRAMES, BUFFER_FRAMES = 6, 7
HEARTS, SAFE_FRAMES = 3, 100


class Hero:
    def __init__(self, x, floor):
        self.body = bios.Body(x - 5, floor - 18, 10, 18)
        self.facing, self.hearts = 1, HEARTS
        self.coyote = self.buffer = self.safe = 0
        self.sprung, self.last_bottom = False, floor

    def move(self, pad, walls, platforms):
        """Advance a frame. True if he jumped."""
        body = self.body
        self.last_bottom = body.bottom
        self.safe = max(self.safe - 1, 0)
        self.facing = pad.dx or self.facing
        grip = GRIP if body.on_ground else AIR_GRIP
        wanted = pad.dx * (RUN if Button.B in pad.held else WALK)
        body.vx += min(max(wanted - body.vx, -grip), grip)

        self.coyote = COYOTE_FRAMES if body.on_ground else self.coyote - 1
        self.buffer = BUFFER_FRAMES if Button.A in pad.pressed else self.buffer - 1
        jumps = self.coyote > 0 and self.buffer > 0
        if jumps:
            self.launch(JUMP)
        floating = body.vy < 0 and (self.sprung or Button.A in pad.held)
        body.vy = min(body.vy + (RISING_GRAVITY if floating else GRAVITY), FASTEST_FALL)
        # Down must not drop him off a log into the water.
        walls.move(body, platforms=platforms, drop=pad.dy > 0 and not pad.dx and body.riding is None)
        return jumps

    def launch(self, speed, sprung=False):
        self.body.vy, self.body.on_ground, self.sprung = -speed, False, sprung
        self.coyote = self.buffer = 0

    def spring(self, level):
        """Bounce off a toadstool, if he is coming down on one."""
        landed = self.body.bottom > self.last_bottom and level.touching(self.body, "spring")
        if landed:
            self.launch(SPRING, sprung=True)
        return landed

    def pricked(self, level):
        """Only the tips of the thorns count, and only against the middle of his feet."""
        return level.touching(bios.Body(self.body.x + 4, self.body.bottom - 8, 2, 1), "thorns")

    def stomps(self, foe):
        return foe.soft and self.body.bottom > self.last_bottom and self.last_bottom < foe.body.y + 6

    def hurt(self):
        self.hearts -= 1
        self.safe = SAFE_FRAMES
        self.launch(3.5)


class HeroPicture:
    def __init__(self, video):
        art = video.load("mouse.png", frame_size=(24, 24))
        names = ("stand", "run", "jump", "fall", "hurt", "cheer")
        self.clips = {name: bios.SheetAnimation.load(f"animations/{name}.txt") for name in names}
        self.player = bios.SheetPlayer(self.clips["stand"], art.atlas, art.atlas.width)
        self.sprite = art.sprite("hero", origin=(12, 24))
        red = video.upload_palette(["#000000", "#680900", "#ff8271", "#ffffff"])
        white = video.upload_palette(["#000000", "#b5217b", "#ffffff", "#ffffff"])
        self.flash = bios.PalettePlayer(
            bios.PaletteAnimation.load("animations/flash.txt"), {1: red, 2: white}
        )

    def play(self, clip, speed=0):
        if self.player.request(self.clips[clip]) and clip == "run":
            self.player.frame_rate = round(4 + 7 * abs(speed))  # The feet keep up with the ground.
        self.player.advance()
        self.player.apply_to(self.sprite)

    def follow(self, hero, clip=None):
        body = hero.body
        if hero.safe == SAFE_FRAMES:
            clip = "hurt"
        elif not body.on_ground:
            clip = clip or ("jump" if body.vy < 0 else "fall")
        if hero.safe:
            self.flash.advance()
        self.play(clip or ("run" if body.vx else "stand"), body.vx)
        self.sprite.x, self.sprite.y, self.sprite.flip_x = body.x + 5, body.bottom, hero.facing < 0

    def view(self, flashing):
        return self.flash.overlay(self.sprite) if flashing else self.sprite
