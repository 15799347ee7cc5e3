"""Draw the terrain, stars and planet of `islands`. Run as `python -m tools.art.islands`."""

from __future__ import annotations

import numpy as np

from tools.art.pixels import Pixels, blank, draw, save, sheet, stamp
from tools.folders import CARTRIDGES

LEGEND = {
    ".": "#000000",
    "d": "#184888",  # deep sea
    "D": "#2060a0",
    "s": "#3890c8",  # shallows
    "S": "#88d0e8",
    "w": "#f8f8f8",  # foam and snow
    "b": "#f0d898",  # beach
    "B": "#c8a868",
    "g": "#78b848",  # grass
    "G": "#50983c",
    "f": "#287040",  # forest
    "F": "#184030",
    "r": "#908078",  # rock
    "R": "#605058",
    "l": "#c0b8b8",
}
INK = {character: index for index, character in enumerate(LEGEND)}
DEEP, SHALLOW, BEACH, GRASS, FOREST, ROCK, SNOW = range(7)
VARIANTS = 4

# For each terrain: its ground, and the marks scattered on it.
GROUNDS = [
    ("d", [".DD... D..DDD", "DDD"]),
    ("s", [".SS.. S..SS", "SS"]),
    ("b", ["B", "B.. ..B"]),
    ("g", ["G.G .G.", "G.G.G .G.G.", "G.G .G.", ".w. wbw .G."]),
    ("f", []),
    ("r", ["...l.... ..llR... .llrRR.. llrrRRR.", ".lR lRR", "..l... .llR.. llrRR."]),
    ("w", ["..S.. ...S. ....S", "SS"]),
]
TREE = draw(
    """
    ....FFFF....
    ..FFGGGfFF..
    .FGGggGGffF.
    .FGgggGGffF.
    FGGgGGGGfffF
    FGGGGGGffffF
    FfGGfGffffFF
    FffffffffFfF
    .FffffFffFF.
    .FFfFfffFFF.
    ..FFFFFFFF..
    ....FFFF....
    """,
    LEGEND,
)
# For each border: (from, to, colour) bands across it, where 0.5 is the border itself.
RIMS = {
    SHALLOW: [(0.26, 0.5, "D")],
    BEACH: [(0.2, 0.25, "S"), (0.33, 0.42, "S"), (0.42, 0.5, "w"), (0.5, 0.58, "B")],
    GRASS: [(0.44, 0.5, "B"), (0.5, 0.58, "G")],
    ROCK: [(0.3, 0.37, "F"), (0.37, 0.52, "R"), (0.52, 0.58, "l")],
    SNOW: [(0.42, 0.5, "l"), (0.5, 0.58, "S")],
}


def ground(kind: int, variant: int = 0) -> Pixels:
    base, marks = GROUNDS[kind]
    tile = blank(16, 16, INK[base])
    if kind == FOREST:
        return plant(tile, (1, 1, 1, 1))
    dice = np.random.RandomState(kind * 16 + variant)
    for half in range(variant % 3 if kind != ROCK else 2):
        mark = draw(marks[(variant + half) % len(marks)], LEGEND)
        stamp(tile, mark, dice.randint(1, 16 - mark.shape[1]), half * 8 + dice.randint(1, 8 - mark.shape[0]))
    return tile


def plant(tile: Pixels, corners: tuple[int, ...]) -> Pixels:
    """A tree on each wooded corner, which the four tiles around it share, and one between them."""
    places = [(-6, -6, corners[0]), (10, -6, corners[1]), (2, 2, sum(corners) >= 3)]
    for x, y, wooded in [*places, (-6, 10, corners[2]), (10, 10, corners[3])]:
        if wooded:
            stamp(tile, TREE, x, y)
    return tile


def border(low: int, bits: int) -> Pixels:
    corners = tuple(bits >> corner & 1 for corner in range(4))
    v, u = (np.mgrid[:16, :16] + 0.5) / 16
    # Along an edge this depends only on that edge's two corners, so neighbours always join.
    field = (corners[0] * (1 - u) + corners[1] * u) * (1 - v) + (corners[2] * (1 - u) + corners[3] * u) * v
    # Flattening the curve round a lone corner turns a staircase into a straight diagonal.
    field += {1: -1.3, 3: 1.3}.get(sum(corners), 0) * u * (1 - u) * v * (1 - v)
    field += 0.022 * (np.sin(2 * np.pi * u) + np.sin(2 * np.pi * v + 1))
    if low + 1 == FOREST:
        return plant(np.where(field > 0.66, INK["f"], INK["g"]).astype(np.uint8), corners)
    tile = np.where(field > 0.5, ground(low + 1), ground(low))
    for start, end, color in RIMS[low + 1]:
        tile[(field > start) & (field <= end)] = INK[color]
    return tile


def terrain_sheet() -> Pixels:
    borders = [border(low, bits) for low in range(SNOW) for bits in range(16)]
    plain = [ground(kind, variant + 1) for kind in range(SNOW + 1) for variant in range(VARIANTS)]
    return sheet(borders + plain, columns=16)


# Sea, sand, land and cloud, each from night to noon; then the glow of the air.
PLANET_COLORS = [
    *("#000000", "#101840", "#183878", "#2060a8", "#48a0d8"),
    *("#807868", "#e8d090"),
    *("#183038", "#286040", "#50983c", "#90c858"),
    *("#384068", "#98a8d0", "#f8f8f8", "#88d0e8"),
]
RAMPS = np.array([[1, 2, 3, 4], [7, 5, 6, 6], [7, 8, 9, 10], [11, 12, 13, 13]], np.uint8)
PLANET_SIZE, PLANET_FRAMES = 96, 48


def lumps(points: np.ndarray, seed: int, stretch: float) -> np.ndarray:
    """Smooth noise on a sphere, as a sum of waves in random directions."""
    dice = np.random.RandomState(seed)
    total = np.zeros(points.shape[:-1])
    for frequency in np.geomspace(3, 22, 36):
        direction = dice.normal(size=3)
        direction *= frequency / np.linalg.norm(direction) * np.array([1, stretch, 1])
        total += np.sin(points @ direction + dice.uniform(0, 7)) / frequency**0.8
    return total


def planet(turn: float) -> Pixels:
    rows, columns = np.mgrid[:PLANET_SIZE, :PLANET_SIZE]
    y, x = (np.array([rows, columns]) + 0.5 - PLANET_SIZE / 2) / (PLANET_SIZE / 2 - 1.5)
    radius = np.hypot(x, y)
    z = np.sqrt(np.maximum(1 - radius**2, 0))
    across, up = x * np.cos(0.3) + y * np.sin(0.3), y * np.cos(0.3) - x * np.sin(0.3)
    sine, cosine = np.sin(2 * np.pi * turn), np.cos(2 * np.pi * turn)
    points = np.stack([across * cosine - z * sine, up, across * sine + z * cosine], axis=-1)
    height = lumps(points, 5, 1)
    surface = np.digitize(height, [0.25, 0.42])
    surface[(lumps(points, 11, 2.2) > 1.15) | (abs(up) + height * 0.04 > 0.93)] = 3
    light = -0.55 * x - 0.4 * y + 0.73 * z + ((rows + columns) % 2 - 0.5) * 0.07
    picture = RAMPS[surface, np.digitize(light, [0.12, 0.45, 0.85])]
    air = np.where(x + y < -0.3, 14, np.where(x + y < 0.7, 3, 2))
    return np.where(radius <= 1, picture, np.where(radius <= 1.028, air, 0)).astype(np.uint8)


def stars() -> Pixels:
    """Eight tiles of night sky; the first is empty."""
    shapes = [".", "d", "D", "l", "w", "D", ".D. DwD .D.", "..d.. ..S.. dSwSd ..S.. ..d.."]
    return sheet([stamp(blank(8, 8), draw(s, LEGEND), n * 3 % 4, n % 4) for n, s in enumerate(shapes)])


def main() -> None:
    folder = CARTRIDGES / "islands"
    save(folder / "terrain.png", terrain_sheet(), LEGEND)
    save(folder / "stars.png", stars(), LEGEND)
    frames = [planet(frame / PLANET_FRAMES) for frame in range(PLANET_FRAMES)]
    save(folder / "planet.png", sheet(frames, columns=8), PLANET_COLORS)


if __name__ == "__main__":
    main()
