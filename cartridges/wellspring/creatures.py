"""The hero and his foes. A foe's `behave` is a generator that takes one step in each frame."""

import theme
from places import ROOM_HEIGHT, ROOM_WIDTH

import bios
from bios import Vec2

RIGHT, DOWN, LEFT, UP = Vec2(1, 0), Vec2(0, 1), Vec2(-1, 0), Vec2(0, -1)
STANDING_FRAMES = {DOWN: 0, UP: 2, RIGHT: 4, LEFT: 4}
ICONS = ["sword", "lamp", "tonic", "key", "coin", "heart", "mud"]
WALKING_SPEED = 1.25
SWING_TICKS = 12
RECOIL_TICKS = 8


class Creature:
    """A body with a sprite that stands on it. A blow throws it back, and it blinks while it is safe."""

    size = (12, 10)
    safe_ticks_after_blow = 20

    def __init__(self, game, sprite, center):
        self.game = game
        self.sprite = sprite
        width, height = self.size
        self.body = bios.Body(center[0] - width / 2, center[1] - height / 2, width, height)
        self.safe_ticks = 0
        self.recoil = Vec2(0, 0)
        self.height_in_air = 0

    @property
    def is_reeling(self):
        return self.safe_ticks > self.safe_ticks_after_blow - RECOIL_TICKS

    def move(self, velocity):
        self.body.vx, self.body.vy = velocity
        self.game.place.walls.move(self.body, slip=6)

    def take_blow(self, origin):
        self.safe_ticks = self.safe_ticks_after_blow
        self.recoil = (self.body.center - origin).unit * 2.5

    def recover(self):
        if self.is_reeling:
            self.move(self.recoil)
        self.safe_ticks = max(self.safe_ticks - 1, 0)

    def view(self):
        sprite = self.sprite
        sprite.x = self.body.center.x - sprite.size[0] / 2
        sprite.y = self.body.bottom - sprite.size[1] - self.height_in_air
        sprite.z = self.body.bottom
        sprite.visible = not self.safe_ticks or self.game.console.steps % 6 < 4
        return [sprite]


class Hero(Creature):
    size = (10, 10)
    safe_ticks_after_blow = 70

    def __init__(self, game, center):
        super().__init__(game, game.art["hero"].sprite("hero"), center)
        self.sword = game.art["sword"].sprite("sword", origin=(-4, 4), pivot=(-4, 4))
        self.facing = DOWN
        self.stride = 0
        self.swing_ticks = 0

    def update(self, pad):
        self.recover()
        self.swing_ticks = max(self.swing_ticks - 1, 0)
        if not self.swing_ticks and not self.is_reeling:
            self.walk(Vec2(pad.dx, pad.dy))

    def walk(self, direction):
        if direction == (0, 0):
            self.stride = 0
            return
        # On a diagonal he keeps facing the way that he was, if that is one of its two.
        if self.facing not in (Vec2(direction.x, 0), Vec2(0, direction.y)):
            self.facing = Vec2(direction.x, 0) if direction.x else direction
        self.stride += 1
        self.move(direction.unit * WALKING_SPEED)

    def swing(self):
        self.swing_ticks = SWING_TICKS
        self.game.sound.play(theme.SWING)

    def blade(self):
        """The box that the sword sweeps."""
        x, y = self.body.center + self.facing * 13
        return bios.Body(x - 10, y - 10, 20, 20)

    def view(self):
        self.sprite.frame = STANDING_FRAMES[self.facing] + (self.stride + 5) // 6 % 2
        # Walking up or down, he changes feet by being mirrored.
        self.sprite.flip_x = self.facing == LEFT if self.facing.x else self.stride // 12 % 2 == 1
        self.sword.visible = self.swing_ticks > 0
        self.sword.x, self.sword.y = self.body.center - (0, 2)
        self.sword.z = self.body.bottom + self.facing.y
        self.sword.angle = self.facing.angle + 45 - 45 * (self.swing_ticks // 4)
        return [*super().view(), self.sword]


class Foe(Creature):
    art = ""
    health = 1
    loot = "coin"

    def __init__(self, game, center):
        super().__init__(game, game.art[self.art].sprite(game.new_key()), center)
        self.steps = self.behave()

    def update(self):
        self.recover()
        if not self.is_reeling:
            next(self.steps)
        # No foe leaves its room.
        body = self.body
        left, top = self.game.room
        body.x = min(max(body.x, left + 8), left + ROOM_WIDTH - 8 - body.width)
        body.y = min(max(body.y, top + 8), top + ROOM_HEIGHT - 8 - body.height)

    def toward_hero(self):
        return (self.game.hero.body.center - self.body.center).unit

    def hop(self, velocity, ticks, height):
        for tick in range(1, ticks + 1):
            self.height_in_air = 4 * height * tick * (ticks - tick) / ticks**2
            self.move(velocity)
            yield


class Slime(Foe):
    art = "slime"
    health = 2

    def behave(self):
        rng = self.game.console.rng
        while True:
            self.sprite.frame = 1
            yield from bios.wait(20 + int(40 * rng.random()))
            self.sprite.frame = 0
            heading = self.toward_hero().angle + 180 * (rng.random() - 0.5)
            yield from self.hop(Vec2.from_angle(heading, 0.8), 20, 5)


class Bat(Foe):
    art = "bat"
    loot = "heart"

    def behave(self):
        yield from bios.wait(30 + int(60 * self.game.console.rng.random()))
        while True:
            heading = self.toward_hero().angle
            for tick in range(70):
                self.sprite.frame = tick // 6 % 2
                self.move(Vec2.from_angle(heading + 2 * (tick - 35), 0.9))
                yield
            yield from bios.wait(25)


class Mud(Foe):
    """What the toad spits. The sword can knock it down."""

    art = "icons"
    size = (6, 6)
    loot = None

    def __init__(self, game, center, heading):
        super().__init__(game, center)
        self.sprite.frame = ICONS.index("mud")
        self.heading = heading

    def behave(self):
        yield from self.hop(Vec2.from_angle(self.heading, 1.3), 55, 4)
        self.health = 0
        yield


class Toad(Foe):
    art = "toad"
    size = (26, 18)
    health = full_health = 10
    safe_ticks_after_blow = 40
    loot = None

    def behave(self):
        while True:
            yield from bios.wait(40)
            self.sprite.frame = 1
            yield from bios.wait(25)
            self.game.sound.play(theme.SPIT)
            for spread in (-35, 0, 35):
                self.game.foes.append(Mud(self.game, self.body.center, self.toward_hero().angle + spread))
            yield from bios.wait(20)
            self.sprite.frame = 0
            for _ in range(1 if self.health > self.full_health / 2 else 2):
                yield from bios.wait(20)
                yield from self.hop(self.toward_hero() * 0.9, 36, 14)
                self.game.camera.shake(pixels=2, frames=8)


FOES = {"s": Slime, "b": Bat, "Q": Toad}
