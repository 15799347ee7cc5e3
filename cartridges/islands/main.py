"""Islands: fly over a generated world of 512x512 tiles."""

import numpy as np

import bios
from vconsole import Button

TITLE = "Islands"
PROFILE = "snes"

SIZE = 512
TILE = 16
# Each terrain has a name, the height at which it ends, and a colour for the minimap.
TERRAINS = [
    ("Open sea", 0.50, "#184888"),
    ("Shallows", 0.545, "#3890c8"),
    ("Beach", 0.57, "#f0d898"),
    ("Meadow", 0.63, "#78b848"),
    ("Forest", 0.70, "#287040"),
    ("Mountains", 0.76, "#908078"),
    ("Snow", 1.0, "#e0e8f0"),
]
NAMES, RANGES, COLORS = zip(*TERRAINS, strict=True)
BEACH = 2
TRANSITIONS = bios.Transitions.chain(len(TERRAINS), diagonals=False, variants=4)
GOLD = "#f0d898"
NAVY = "#101840"


def main(console):
    yield from bios.SceneStack(console).run(Title())


class Planet:
    def prepare(self, scene):
        self.art = scene.video.load("planet.png", frame_size=(96, 96))
        self.ticks = 0

    def update(self, scene):
        self.ticks += 1

    def render(self, scene):
        frame = self.ticks // 6 % len(self.art.frames)
        return self.art.sprite("planet", frame, x=scene.console.profile.width // 2 - 48, y=72)


class Title(bios.Scene):
    backdrop = "#080818"

    def prepare(self):
        middle = self.console.profile.width // 2
        stars = self.video.load("stars.png")
        rng = self.console.rng
        tiles = [[rng.randrange(8) if rng.random() < 0.13 else 0 for _ in range(32)] for _ in range(32)]
        self.sky = self.add(stars.layer("sky", wrap=bios.TileWrap.REPEAT))
        self.sky.tiles = np.array(tiles)
        self.planet = self.add(Planet())
        self.add(bios.Text("ISLANDS", middle, 28, GOLD, align="center", scale=4, shadow="#2060a0"))
        self.prompt = self.add(bios.Text("", middle, 188, align="center"))

    def update(self):
        super().update()
        self.sky.scroll = (self.planet.ticks / 8, 0)
        self.prompt.text = "Press START" if self.planet.ticks % 60 < 40 else ""
        if self.console.pad.pressed & (Button.START | Button.A):
            self.stack.replace(World(), fade=16)


def make_terrain(seed):
    """Make terrain from noise that sinks towards the edges, so that the sea surrounds the land."""
    heights = bios.simplex_noise((SIZE + 1, SIZE + 1), seed, scale=130, octaves=5, roughness=0.6)
    rim = np.maximum(np.abs(np.linspace(-1, 1, SIZE + 1)) - 0.75, 0) * 4
    heights = heights - 0.45 * (rim[:, None] * rim[:, None] + rim * rim)
    return bios.Terrain.from_heights(heights, RANGES, TRANSITIONS, seed)


class World(bios.Scene):
    def __init__(self):
        self.art = self.minimap = None

    def prepare(self):
        profile = self.console.profile
        self.number = self.console.rng.randrange(1, 100_000)
        self.terrain = make_terrain(self.number)
        # The art and the minimap last from one world to the next.
        if self.art is None:
            self.art = self.video.load("terrain.png", frame_size=(TILE, TILE))
            self.minimap = bios.Minimap(
                self.video, self.terrain.corners, COLORS, size=(62, 62), marker="#f82020"
            )
            self.minimap.x = profile.width - 68
        else:
            self.minimap.show(self.terrain.corners)
        self.ground = self.terrain.layer("ground", self.art)
        self.camera = bios.Camera(self.console, (SIZE * TILE, SIZE * TILE))
        self.camera.look_at(self.central_beach())
        self.velocity = bios.Vec2(0, 0)

    def central_beach(self):
        places = np.argwhere(self.terrain.corners == BEACH)
        if not len(places):
            return SIZE * TILE // 2, SIZE * TILE // 2
        row, column = places[np.abs(places - SIZE // 2).sum(axis=1).argmin()].tolist()
        return column * TILE, row * TILE

    def center(self):
        return self.camera.to_world((self.camera.size[0] / 2, self.camera.size[1] / 2))

    def update(self):
        pad = self.console.pad
        speed = 8 if Button.B in pad.held else 3
        self.velocity += (bios.Vec2(pad.dx, pad.dy) * speed - self.velocity) * 0.2
        self.camera.follow(self.center() + self.velocity)
        if Button.A in pad.pressed:
            self.stack.replace(self, fade=12)

    def render(self):
        profile = self.console.profile
        self.ground.scroll = self.camera.scroll
        x, y = self.center() / TILE
        place = f"{NAMES[self.terrain.kind_at(x, y)]}  {x:.0f}, {y:.0f}"
        keys = "←↑↓→ fly    B faster    A new world"
        return [
            self.ground,
            self.minimap.layer(self.camera),
            bios.Text(f"World {self.number}", 6, 6, GOLD, outline=NAVY),
            bios.Text(place, 6, 17, outline=NAVY),
            bios.Text(keys, profile.width // 2, profile.height - 13, align="center", outline=NAVY),
        ]
