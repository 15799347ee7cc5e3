"""How the mouse moves. Speeds are in pixels a tick."""

import bios
from vconsole import Button

WIDTH, HEIGHT = 10, 18
HEARTS = 3
INVINCIBLE_TICKS = 100

WALK_SPEED = 1.5
RUN_SPEED = 2.4
GROUND_ACCELERATION = 0.16
AIR_ACCELERATION = 0.12

JUMP_SPEED = 5.3
STOMP_BOUNCE_SPEED = 4.6
HURT_BOUNCE_SPEED = 3.5
SPRING_SPEED = 7.2
MAX_FALL_SPEED = 5
GRAVITY = 0.42
# Gravity is weaker while he rises with A held, so a longer press makes a higher jump.
RISING_GRAVITY = 0.24
# A jump still works this long after he leaves a ledge.
COYOTE_TICKS = 6
# A press of A is remembered this long, so one made just before he lands still works.
JUMP_BUFFER_TICKS = 7


class Hero:
    def __init__(self, x, floor):
        self.body = bios.Body(x - WIDTH // 2, floor - HEIGHT, WIDTH, HEIGHT)
        self.previous_bottom = floor
        self.facing = 1
        self.hearts = HEARTS
        self.launched_by_spring = False
        # These three count down.
        self.coyote_ticks = 0
        self.jump_buffer_ticks = 0
        self.invincible_ticks = 0

    @property
    def is_falling(self):
        return self.body.bottom > self.previous_bottom

    def move(self, pad, walls, platforms):
        """Advance by one tick, and return whether he jumped."""
        body = self.body
        self.previous_bottom = body.bottom
        self.invincible_ticks = max(self.invincible_ticks - 1, 0)
        self.facing = pad.dx or self.facing
        acceleration = GROUND_ACCELERATION if body.on_ground else AIR_ACCELERATION
        wanted_speed = pad.dx * (RUN_SPEED if Button.B in pad.held else WALK_SPEED)
        body.vx += min(max(wanted_speed - body.vx, -acceleration), acceleration)

        self.coyote_ticks = COYOTE_TICKS if body.on_ground else self.coyote_ticks - 1
        self.jump_buffer_ticks = JUMP_BUFFER_TICKS if Button.A in pad.pressed else self.jump_buffer_ticks - 1
        jumped = self.coyote_ticks > 0 and self.jump_buffer_ticks > 0
        if jumped:
            self.launch(JUMP_SPEED)
        floating = body.vy < 0 and (self.launched_by_spring or Button.A in pad.held)
        body.vy = min(body.vy + (RISING_GRAVITY if floating else GRAVITY), MAX_FALL_SPEED)

        # Down drops him through a branch, but never off a log into the water.
        dropping = pad.dy > 0 and not pad.dx and body.riding is None
        walls.move(body, platforms=platforms, drop=dropping)
        return jumped

    def launch(self, speed, by_spring=False):
        self.body.vy = -speed
        self.body.on_ground = False
        self.launched_by_spring = by_spring
        self.coyote_ticks = 0
        self.jump_buffer_ticks = 0

    def bounce_off_spring(self, level):
        """Bounce if he is falling onto a toadstool, and return whether he did."""
        if self.is_falling and level.touching(self.body, "spring"):
            self.launch(SPRING_SPEED, by_spring=True)
            return True
        return False

    def bounce_off_enemy(self):
        self.launch(STOMP_BOUNCE_SPEED)

    def touches_thorns(self, level):
        """Only a small box above the middle of his feet is tested, so that grazing a thorn is harmless."""
        return level.touching(bios.Body(self.body.x + 4, self.body.bottom - 8, 2, 1), "thorns")

    def stomps(self, enemy):
        came_from_above = self.previous_bottom < enemy.body.y + 6
        return enemy.stompable and self.is_falling and came_from_above

    def hurt(self):
        self.hearts -= 1
        self.invincible_ticks = INVINCIBLE_TICKS
        self.launch(HURT_BOUNCE_SPEED)
