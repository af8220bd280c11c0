"""The source of chance for each part of a generated game."""

import random


class Dice(random.Random):
    """Seed it with the part's name too, so that a change to one part leaves the others alone."""

    def toss(self, chance: float = 0.5) -> bool:
        return self.random() < chance
