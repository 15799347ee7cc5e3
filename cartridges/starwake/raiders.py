"""The small enemies, which follow paths, and the power-up pods that carriers drop."""

import math

import guns
from assets import WIDTH, art
from stages import CARRIER, DART, SCOUT

import bios
from bios import FacingPolicy, Vec2

HIT_FLASH = [bios.Region("hurt", effects=[bios.ColorFill("#ffffff")], alpha=0.35)]
ONCE = bios.PlaybackMode.single()
# A raider holds its fire left of this x, and this close to a ship, because the player could not dodge.
CEASEFIRE_X = 110
CEASEFIRE_DISTANCE = 56
POD_PICKUP_DISTANCE = 22


class Raider:
    def __init__(self, mission, kind, route, y):
        self.mission = mission
        self.kind = kind
        self.health = mission.scale_health(kind.health)
        self.position = Vec2(WIDTH + kind.size[0] / 2, y)
        self.gone = False

        sheet = art(mission.video, kind.sheet, kind.size)
        animation = sheet.animation(duration=0.06)
        # The art faces right. Darts turn to face along their paths, and the others are mirrored to face left.
        turns = kind in (SCOUT, DART)
        facing = FacingPolicy.ROTATE_TO_FACING if turns else FacingPolicy.NONE
        self.sprite = sheet.sprite(mission.new_key(), origin=Vec2(*kind.size) / 2, flip_x=not turns)
        nodes = [
            bios.SpritePathNode(move, pacing, facing=facing, animation=animation) for move, pacing in route(y)
        ]
        self.path = bios.SpritePath(nodes, self.position)
        self.gun = guns.forever(kind.gun, mission, self)

    def update(self):
        self.path.advance(ONCE)
        self.path.apply_to(self.sprite)
        self.position = self.path.position
        self.gone = self.path.finished
        if self.position.x > WIDTH - 16:  # It can neither fire nor be hit until it is on screen.
            return
        hits = self.mission.shots.near(self.position, self.kind.radius + 3)
        self.sprite.regions = HIT_FLASH if len(hits) else ()
        if len(hits):
            self.hurt(self.mission.absorb_shots(hits))
        if self.may_fire():
            next(self.gun)

    def may_fire(self):
        distances = [(ship.position - self.position).length for ship in self.mission.flying_ships]
        return self.position.x > CEASEFIRE_X and min(distances, default=0) > CEASEFIRE_DISTANCE

    def touches(self, point):
        return (point - self.position).length < self.kind.radius

    def hurt(self, damage):
        mission = self.mission
        self.health -= damage
        if self.health <= 0 and not self.gone:
            self.gone = True
            mission.score += self.kind.points
            mission.explode(self.position, self.kind.radius)
            if self.kind is CARRIER:
                mission.turn_into_stars(mission.bullets.alive)
                mission.pods.append(Pod(mission, self.position))


class Pod:
    def __init__(self, mission, position):
        self.mission = mission
        self.position = position
        self.gone = False
        sheet = art(mission.video, "pod", (16, 16))
        self.spin = bios.AnimationPlayer(sheet.animation(duration=0.08))
        self.sprite = sheet.sprite(mission.new_key(), origin=(8, 8), effects=[bios.Glow("#38b470", radius=6)])

    def update(self):
        self.position += (-0.7, 0.5 * math.sin(self.position.x / 16))
        self.sprite.x, self.sprite.y = self.position
        self.spin.advance()
        self.spin.apply_to(self.sprite)
        ships = self.mission.flying_ships
        caught = any((ship.position - self.position).length < POD_PICKUP_DISTANCE for ship in ships)
        if caught:
            self.mission.power_up()
        self.gone = caught or self.position.x < -8
