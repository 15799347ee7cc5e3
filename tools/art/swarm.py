"""Draw the art of cartridges/swarm: two kinds of small fish, and a reef."""

import random

import numpy as np

from tools.art.pixels import blank, draw, save, sheet, stamp
from tools.folders import CARTRIDGES

FISH = [
    "........ ........ x..xxx.. xxxxxkx. x.owww.. ........ ........ ........",
    "........ ........ ...xxx.. oxxxxkx. ..owww.. ........ ........ ........",
]
SCHOOLS = {"gold": ("#c05818", "#f8a830", "#f8f0b0"), "silver": ("#4878b8", "#90d0f0", "#f0f8ff")}
WATER = ["#1c6898", "#185888", "#144878", "#103864", "#0c2c54", "#0a2244", "#081a36"]
ROCK, ROCK_EDGE, WEED, CORAL = range(len(WATER) + 1, len(WATER) + 5)
COLORS = ["#000000", *WATER, "#061226", "#143858", "#18705c", "#b04868"]


def reef():
    y, x = np.mgrid[:224, :320]
    dither = np.array([[0, 2], [3, 1]])[y % 2, x % 2] / 4
    shafts = 0.7 * (np.sin((x + y / 2) / 19) + np.sin((x + y / 2) / 47) > 0.9) * (1 - y / 224)
    picture = (1 + np.clip(y / 34 + dither - shafts, 0, len(WATER) - 1)).astype(np.uint8)
    floor = (200 + 6 * np.sin(x / 37) + 3 * np.sin(x / 11) - 26 * np.exp(-(((x - 290) / 40) ** 2))).astype(
        int
    )
    rng = random.Random(2)
    for root in rng.sample(range(6, 314), 22):
        color, height = rng.choice([(WEED, 44), (WEED, 28), (CORAL, 12)])
        for step in range(rng.randint(height // 2, height)):
            sway = round(2 * np.sin(step / 4 + root))
            stamp(picture, blank(2 + (step % 6 < 2), 1, color), root + sway, floor[0, root] - step)
    picture[y >= floor] = ROCK_EDGE
    picture[y >= floor + 2 + 4 * dither] = ROCK
    return picture


def main() -> None:
    folder = CARTRIDGES / "swarm"
    for name, colors in SCHOOLS.items():
        save(
            folder / f"{name}.png",
            sheet([draw(fish, ".oxwk") for fish in FISH]),
            ["#000000", *colors, "#101020"],
        )
    save(folder / "reef.png", reef(), COLORS, transparent=False)


if __name__ == "__main__":
    main()
