"""Slopes, ladders and planks, from a Tiled map. Gather all the gems.

The pad walks and climbs, and A jumps. Down and A drop through a plank. Start begins again.
"""

import bios
from vconsole import Button, Console

TITLE = "Quarry"

WALK_SPEED = 1.25
CLIMB_SPEED = 0.9
JUMP_SPEED = 3.4
GRAVITY = 0.2
# The frames of miner.png.
STAND, JUMP, WALK, CLIMB = 0, 1, (1, 0, 2, 0), (3, 4)


class Miner:
    def __init__(self, art: bios.Art, start: bios.MapObject) -> None:
        # A box rests on a slope by its corner, so a narrow one keeps the feet close to the ground.
        self.body = bios.Body(start.x - 2, start.y - 14, 4, 14)
        self.art = art
        self.faces_left = False

    def update(self, console: Console, walls: bios.Walls) -> None:
        pad, body = console.pad, self.body
        jumps = Button.A in pad.pressed and (body.on_ground or body.climbing)
        drops = Button.A in pad.held and Button.DOWN in pad.held
        body.vx = WALK_SPEED * pad.dx
        body.vy = -JUMP_SPEED if jumps and not drops else body.vy + GRAVITY
        walls.move(body, climb=CLIMB_SPEED * pad.dy, drop=drops)
        if pad.dx:
            self.faces_left = pad.dx < 0

    def sprite(self) -> bios.Sprite:
        body = self.body
        if body.climbing:
            frame = CLIMB[int(body.y // 6) % len(CLIMB)]
        elif not body.on_ground:
            frame = JUMP
        else:
            frame = WALK[int(body.x // 6) % len(WALK)] if body.vx else STAND
        return self.art.sprite(
            "miner", frame, x=body.center.x - 8, y=body.bottom - 16, flip_x=self.faces_left
        )


def play(console: Console, video: bios.Video, art: bios.Art):
    level = video.load_map("quarry.tmx")
    walls = level.walls()
    gems = level.grid("gem")
    total = gems.sum()
    miner = Miner(art, level.object("start"))
    camera = bios.Camera(console, level.bounds, dead_zone=(24, 32))
    while True:
        miner.update(console, walls)
        for column, row in level.touching(miner.body, "gem"):
            level.set_tile(column, row, None)
        camera.follow(miner.body.center)
        score = f"GEMS {total - gems.sum()}/{total}" if gems.any() else "ALL FOUND! PRESS START"
        actors = bios.SpriteLayer("actors", [miner.sprite()], scroll=camera.scroll)
        layers = [*level.view(*camera.scroll), actors, bios.Text(score, 4, 4, "#282038")]
        video.submit(bios.Frame(layers, backdrop=level.backdrop))
        yield
        if Button.START in console.pad.pressed:
            return


def main(console: Console):
    video = bios.Video(console)
    art = video.load("miner.png", frame_size=(16, 16))
    while True:
        yield from play(console, video, art)
