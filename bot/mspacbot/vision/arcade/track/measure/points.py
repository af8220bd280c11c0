"""What pills, power pills and ghosts are worth in this program, from how its score rises."""

from dataclasses import dataclass, field

from mspacbot.core.compiled import first
from mspacbot.core.records import Count
from mspacbot.editions.worlds import Worlds

PILL, POWER_PILL, GHOST = "pill_points", "power_pill_points", "ghost_points"
"""The names of the fields that hold these points in a world."""
AGREEING = {PILL: 4, POWER_PILL: 2, GHOST: 2}
"""This many rises in a row must agree, since a misreading or a fruit can cause any one."""
QUIET_FRAMES = 3
"""The score may change up to this many frames before or after the eating is seen."""
MOST_POINTS = 30_000


@dataclass
class Points:
    score: Count | None = None
    eaten: tuple[int, int, int] = (0, 0, 0)
    """When `score` was last settled: the pills left, the power pills left, and the chain."""
    latest: tuple[int, int, int, int] = (0, 0, 0, 0)
    """The score and the three counts of `eaten`, in the latest picture."""
    quiet_frames: Count = 0
    rises: dict[str, list[int]] = field(default_factory=dict)
    measured: list[str] = field(default_factory=list)

    def watch(self, score: int | None, worlds: Worlds, frames: int) -> None:
        """A rise is judged once nothing more has changed for a moment."""
        if score is None:
            self.score = None
            return
        power_pills = first(worlds, "power_pills").bit_count()
        now = score, first(worlds, "pills_left"), power_pills, first(worlds, "chain")
        self.quiet_frames = self.quiet_frames + frames if now == self.latest else 0
        self.latest = now
        if self.quiet_frames >= QUIET_FRAMES:
            if self.score is not None and score > self.score:
                self._judge(score - self.score, worlds)
            self.score, self.eaten = score, now[1:]

    def _judge(self, rise: int, worlds: Worlds) -> None:
        pills, power_pills = self.eaten[0] - self.latest[1], self.eaten[1] - self.latest[2]
        chain = self.eaten[2], self.latest[3]
        beyond_pills = rise - (pills - power_pills) * first(worlds, PILL)
        if chain == (0, 1) and not power_pills:
            self._take(GHOST, beyond_pills, worlds)
        elif power_pills == 1 and not chain[1]:
            self._take(POWER_PILL, beyond_pills, worlds)
        elif pills > 0 and not power_pills and chain[0] == chain[1]:
            self._take(PILL, rise // pills, worlds)

    def _take(self, kind: str, points: int, worlds: Worlds) -> None:
        rises = self.rises[kind] = [*self.rises.get(kind, []), points][-AGREEING[kind] :]
        if rises != [points] * AGREEING[kind] or not 0 < points <= MOST_POINTS:
            return
        if kind == PILL:  # Until they are measured, the others keep their ratio to it.
            for other in {POWER_PILL, GHOST} - {*self.measured}:
                scaled = first(worlds, other) * points // max(first(worlds, PILL), 1)
                worlds[other] = min(scaled, MOST_POINTS)
        worlds[kind], self.measured = points, sorted({*self.measured, kind})
