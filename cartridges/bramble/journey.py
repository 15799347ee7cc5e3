"""What lasts from one level to the next, and what is saved."""

from dataclasses import dataclass

import bios

LEVELS = ["meadow", "pond", "hollow", "ridge"]
BERRIES_FOR_A_LIFE = 40


@dataclass
class Journey:
    level: int = 0
    lives: int = 4
    berries: int = 0
    score: int = 0

    def pick_berry(self):
        """True if it earned a life."""
        self.score += 10
        self.berries = (self.berries + 1) % BERRIES_FOR_A_LIFE
        self.lives += self.berries == 0
        return self.berries == 0

    def keep(self, console):
        save = open_save(console)
        furthest = min(self.level, len(LEVELS) - 1)
        save.update(best=max(save["best"], self.score), furthest=max(save["furthest"], furthest))


def open_save(console):
    return bios.Save(console, defaults={"best": 0, "furthest": 0, "wins": 0})
