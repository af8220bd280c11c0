"""A seeded family of rules that another Ms. Pac-Man program might have.

Seeds below 1000 are set aside for the published figure. Tune on those from 1000.
"""

import random
from dataclasses import dataclass

FULL_SPEED = 75.0
"""Pixels a second. The machine's speeds are shares of it."""
FRIGHT_SECONDS = (6, 5, 4, 3, 2, 5, 2, 2, 1, 5, 2, 1, 1, 3, 1, 1)
HABITS = ("arcade", "random", "hunting", "reversing")
"""A reversing ghost hunts at half of its junctions, and turns back every few seconds."""


@dataclass(frozen=True)
class CloneRules:
    ticks_per_second: int = 60
    her_factor: float = 1.0
    ghost_factor: float = 1.0
    """Both are of the machine's speeds."""
    speeds_rise: bool = True
    edible_share: float = 0.65
    tunnel_share: float = 0.55
    hidden_tunnel_pixels: int = 32
    cuts_corners: bool = True
    chews: bool = True
    eats_at_middle: bool = False
    catch_pixels: int | None = None
    """Without it, she and a ghost meet when they share a tile."""
    fright_factor: float = 1.0
    fright_fades: bool = False
    """By a tenth on each level, in place of the machine's table."""
    warning_seconds: float = 2.0
    pause_seconds: float = 1.0
    habits: tuple[str, ...] = ("arcade",) * 4
    edible_ghosts_flee: bool = False
    eyes_lead: bool = True
    pen_seconds: float = 3.0
    """Between one ghost's leaving and the next's."""
    ghosts_leap: bool = False
    """Into the pen when eaten, and out of it when due."""

    @staticmethod
    def drawn(seed):
        """Ghosts are never over a tenth faster, against her, than on the machine."""
        dice = random.Random(f"rules {seed}")

        def toss(chance=0.5):
            return dice.random() < chance

        her_factor, cuts_corners = dice.uniform(0.8, 1.2), toss(0.3)
        return CloneRules(
            ticks_per_second=dice.choice((25, 30, 40, 50, 60)),
            her_factor=her_factor,
            ghost_factor=dice.uniform(0.8, min(1.2, 1.1 * her_factor)),
            speeds_rise=toss(0.7),
            edible_share=dice.uniform(0.5, 0.7),
            tunnel_share=dice.choice((0.55, 1.0)),
            hidden_tunnel_pixels=dice.choice((0, 16, 32)),
            cuts_corners=cuts_corners,
            chews=toss(),
            eats_at_middle=not cuts_corners and toss(),
            catch_pixels=dice.choice((None, None, 4, 6, 8)),
            fright_factor=dice.uniform(0.6, 1.4),
            fright_fades=toss(0.3),
            warning_seconds=dice.uniform(1.0, 2.3),
            pause_seconds=dice.choice((0.0, 0.5, 1.0)),
            habits=tuple(dice.choices(HABITS, k=4)) if toss(0.6) else (dice.choice(HABITS),) * 4,
            edible_ghosts_flee=toss(0.3),
            eyes_lead=toss(),
            pen_seconds=dice.uniform(0.8, 5.0),
            ghosts_leap=toss(0.3),
        )

    def speeds(self, level):
        """Hers and a ghost's, in pixels a second."""
        step = 0 if level == 1 or not self.speeds_rise else 1 if level < 5 else 2
        share = 0.8 + 0.1 * step
        return FULL_SPEED * share * self.her_factor, FULL_SPEED * (share - 0.05) * self.ghost_factor

    def fright_seconds(self, level):
        usual = 6 * 0.9 ** (level - 1) if self.fright_fades else FRIGHT_SECONDS[min(level, 16) - 1]
        return usual * self.fright_factor
