"""The small enemies, which follow paths, and the pods that carriers leave."""

import math

import guns
from assets import WIDTH, art
from stages import CARRIER, DART, SCOUT

import bios
from bios import FacingPolicy, Vec2

HURT = [bios.Region("hurt", effects=[bios.ColorFill("#ffffff")], alpha=0.35)]
ONCE = bios.PlaybackMode.single()


class Raider:
    def __init__(self, mission, kind, route, y):
        self.mission, self.kind, self.health = mission, kind, mission.toughened(kind.health)
        sheet, turns = art(mission.video, kind.name, kind.size), kind in (SCOUT, DART)
        facing = FacingPolicy.ROTATE_TO_FACING if turns else FacingPolicy.NONE
        look = {"facing": facing, "animation": sheet.animation(duration=0.06)}
        self.position = Vec2(WIDTH + kind.size[0] / 2, y)
        self.path = bios.SpritePath([bios.SpritePathNode(*leg, **look) for leg in route(y)], self.position)
        self.sprite = sheet.sprite(mission.new_key(), origin=Vec2(*kind.size) / 2, flip_x=not turns)
        self.gun = guns.forever(kind.gun, mission, self)
        self.gone = False

    def update(self):
        mission = self.mission
        self.path.advance(ONCE)
        self.path.apply_to(self.sprite)
        self.position, self.gone = self.path.position, self.path.finished
        if self.position.x > WIDTH - 16:  # out of the fight until it can be seen
            return
        hits = mission.shots.near(self.position, self.kind.radius + 3)
        self.sprite.regions = HURT if len(hits) else ()
        if len(hits):
            self.hurt(mission.absorb(hits))
        # It holds its fire on the ships' side of the screen, and when too close to dodge.
        distances = ((ship.position - self.position).length for ship in mission.flying)
        if self.position.x > 110 and min(distances, default=0) > 56:
            next(self.gun)

    def touches(self, point):
        return (point - self.position).length < self.kind.radius

    def hurt(self, damage):
        self.health -= damage
        if self.health <= 0 and not self.gone:
            self.gone = True
            self.mission.score += self.kind.points
            self.mission.explode(self.position, self.kind.radius)
            if self.kind is CARRIER:
                self.mission.cash_in(self.mission.bullets.alive)
                self.mission.pods.append(Pod(self.mission, self.position))


class Pod:
    def __init__(self, mission, position):
        self.mission, self.position, self.gone = mission, position, False
        sheet = art(mission.video, "pod", (16, 16))
        self.spin = bios.AnimationPlayer(sheet.animation(duration=0.08))
        self.sprite = sheet.sprite(mission.new_key(), origin=(8, 8), effects=[bios.Glow("#38b470", radius=6)])

    def update(self):
        self.position += (-0.7, 0.5 * math.sin(self.position.x / 16))
        self.sprite.x, self.sprite.y = self.position
        self.spin.advance()
        self.spin.apply_to(self.sprite)
        caught = any((ship.position - self.position).length < 22 for ship in self.mission.flying)
        if caught:
            self.mission.power_up()
        self.gone = caught or self.position.x < -8
