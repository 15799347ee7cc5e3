"""The player's progress, which lasts from one level to the next, and the part of it that is saved."""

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
        """Count a berry, and return whether it earned a life."""
        self.score += 10
        self.berries = (self.berries + 1) % BERRIES_FOR_A_LIFE
        earned_life = self.berries == 0
        if earned_life:
            self.lives += 1
        return earned_life

    def save_records(self, console):
        save = open_save(console)
        furthest = min(self.level, len(LEVELS) - 1)
        save.update(best=max(save["best"], self.score), furthest=max(save["furthest"], furthest))


def open_save(console):
    return bios.Save(console, defaults={"best": 0, "furthest": 0, "wins": 0})
