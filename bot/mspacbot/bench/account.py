"""Where a game's points and frames went, level by level, by its ground truth."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Sequence
from typing import NamedTuple

from pydantic import BaseModel

from mspacbot.core.arrays import Plain
from mspacbot.core.state import Phase
from mspacbot.editions.scoring import (
    FIRST_GHOST_POINTS,
    FRUITS_A_LEVEL,
    PILL_POINTS,
    POWER_PILL_POINTS,
)

POWER_PILLS = 4
NO_STATE = "(no state)"
_STATE_FIGURES = {"frames": 0, "points": 0, "deaths": 0}
SLOWEST_LINK = 1.5
"""In units of `pill_frames`, a time that is longer than any one link, and shorter than two."""
FRAMES_WITH_NO_MOVE = {
    Phase.READY: "ready_frames",
    Phase.PAUSE: "pause_frames",
    Phase.DYING: "dying_frames",
    Phase.LEVEL_CLEAR: "level_change_frames",
}


class Truth(NamedTuple):
    """The true state of a game after a frame."""

    phase: Phase
    score: int
    cell: Hashable
    """The node of the maze that she is on."""
    pills_eaten: int
    """The pills eaten in this level, power pills included."""
    power_pills_left: int
    is_fright: bool
    """Whether some ghost is edible."""
    eyes: bytes
    """For each ghost, 1 if it has been eaten."""
    fruit_points: int
    """The worth of the fruit that is in the maze, or 0."""


class LevelRules(NamedTuple):
    pills: int
    """The number of pills, power pills included."""
    edible_ghosts: int
    """How many ghosts each power pill makes edible."""
    fruit_points: int
    """What one fruit is worth at best; or on average, if `is_fruit_random`."""
    is_fruit_random: bool
    pill_frames: float
    """The frames that she takes from one pill to the next."""
    fixed_frames: int
    """The frames of waiting before and after the level."""
    is_late: bool
    """Whether all later levels have these rules too, but for their maze."""


class LevelAccount(BaseModel, frozen=True, extra="forbid"):
    """docs/bench.md defines each figure. Those named `most` and `least` are for a whole level."""

    level: int
    is_finished: bool
    is_late: bool

    pill_points: int = 0
    ghost_points: int = 0
    fruit_points: int = 0
    other_points: int = 0
    most_pill_points: int
    most_ghost_points: int
    most_fruit_points: int
    ghosts_eaten: int = 0
    most_ghosts: int
    fruit_eaten: int = 0
    fruit_came: int = 0
    fruit_came_points: int = 0
    deaths: int = 0

    eating_frames: int = 0
    walking_frames: int = 0
    waiting_frames: int = 0
    chasing_frames: int = 0
    ready_frames: int = 0
    pause_frames: int = 0
    dying_frames: int = 0
    level_change_frames: int = 0
    least_frames: int

    points: int = 0
    frames: int = 0


class Ledger:
    """Call `observe` after every frame of a game."""

    def __init__(self, first: Truth, level: int, rules_of: Callable[[int], LevelRules]) -> None:
        self._last, self._rules_of = first, rules_of
        self.state = NO_STATE
        """The agent's latest state. The next frames, points and deaths are counted under it."""
        self.states = defaultdict[str, dict[str, int]](_STATE_FIGURES.copy)
        self._finished: list[LevelAccount] = []
        self._chain = 0
        self._route: dict[Hashable, int] = {}
        """The frames on each cell of her way since she last ate, less any loops in it."""
        self._begin(level)

    def observe(self, now: Truth) -> None:
        last, self._last = self._last, now
        self.level_frames += 1
        if last.phase is Phase.PLAY:
            self._move(now.cell, last.is_fright)
            self.states[self.state]["frames"] += 1
        else:
            self._counts[FRAMES_WITH_NO_MOVE[last.phase]] += 1
        ate_fruit = now.score != last.score and self._score(last, now)
        if now.score != last.score or now.is_fright != last.is_fright or now.phase != last.phase:
            self._counts.update(self._route_frames(last, now.pills_eaten > last.pills_eaten))
            self._route.clear()
            if now.phase is Phase.DYING and last.phase is not Phase.DYING:
                self._counts["deaths"] += 1
                self.states[self.state]["deaths"] += 1
        if now.fruit_points and (ate_fruit or not last.fruit_points):
            self._counts.update(fruit_came=1, fruit_came_points=now.fruit_points)
        if now.pills_eaten < last.pills_eaten:
            self._finished.append(self._account(is_finished=True))
            self._begin(self.level + 1)

    @property
    def levels(self) -> list[LevelAccount]:
        return self._finished + [self._account(is_finished=False)] * (self.level_frames > 0)

    def _begin(self, level: int) -> None:
        self.level, self.level_frames = level, 0
        self._rules, self._counts = self._rules_of(level), Counter[str]()
        self._link_frames = round(SLOWEST_LINK * self._rules.pill_frames)

    def _move(self, cell: Hashable, is_fright: bool) -> None:
        """She has waited if she is back on a cell of her route, or lingers on one."""
        route, waited = self._route, 0
        if cell in route:
            while next(reversed(route)) != cell:
                waited += route.popitem()[1]
        if route.setdefault(cell, 0) < self._link_frames:
            route[cell] += 1
        else:
            waited += 1
        if waited:
            self._counts["chasing_frames" if is_fright else "waiting_frames"] += waited

    def _route_frames(self, during: Truth, ends_on_a_pill: bool) -> dict[str, int]:
        frames, eating = sum(self._route.values()), 0
        if ends_on_a_pill:
            eating = frames if frames <= self._link_frames else round(self._rules.pill_frames)
        rest = "chasing_frames" if during.is_fright else "walking_frames"
        return {"eating_frames": eating, rest: frames - eating}

    def _score(self, last: Truth, now: Truth) -> bool:
        """Split a rise in the score by its sources. Returns whether she ate a fruit."""
        counts, gain = self._counts, now.score - last.score
        pills = _pill_points(
            now.pills_eaten - last.pills_eaten, last.power_pills_left - now.power_pills_left
        )
        if now.power_pills_left < last.power_pills_left:
            self._chain = 0
        eaten = sum(after > before for before, after in zip(last.eyes, now.eyes, strict=True))
        ghosts = _chain_points(self._chain + eaten) - _chain_points(self._chain)
        self._chain += eaten
        rest = gain - pills - ghosts
        fruit = last.fruit_points if rest >= last.fruit_points else 0
        self.states[self.state]["points"] += gain
        counts.update(points=gain, pill_points=pills, other_points=rest - fruit)
        counts.update(ghost_points=ghosts, ghosts_eaten=eaten)
        counts.update(fruit_points=fruit, fruit_eaten=int(fruit > 0))
        return fruit > 0

    def _account(self, is_finished: bool) -> LevelAccount:
        rules, counts = self._rules, self._counts.copy()
        counts.update(self._route_frames(self._last, ends_on_a_pill=False))
        to_come = max(FRUITS_A_LEVEL - counts["fruit_came"], 0)
        best = counts["fruit_came"] * rules.fruit_points
        of_those_that_came = counts["fruit_came_points"] if rules.is_fruit_random else best
        return LevelAccount(
            level=self.level,
            is_finished=is_finished,
            is_late=rules.is_late,
            most_pill_points=_pill_points(rules.pills, POWER_PILLS),
            most_ghost_points=POWER_PILLS * _chain_points(rules.edible_ghosts),
            most_fruit_points=of_those_that_came + to_come * rules.fruit_points,
            most_ghosts=POWER_PILLS * rules.edible_ghosts,
            least_frames=round(rules.pills * rules.pill_frames) + rules.fixed_frames,
            frames=self.level_frames,
            **counts,
        )


def _pill_points(pills: int, power_pills: int) -> int:
    return (pills - power_pills) * PILL_POINTS + power_pills * POWER_PILL_POINTS


def _chain_points(ghosts: int) -> int:
    """Each ghost is worth twice the one before."""
    return FIRST_GHOST_POINTS * ((1 << ghosts) - 1)


FIGURES = [
    name for name in LevelAccount.model_fields if name not in ("level", "is_finished", "is_late")
]


def summarise_accounts(games: Sequence[Sequence[LevelAccount]]) -> Plain:
    """The means of several games. Shares count only finished levels, so a cut one lowers none."""
    played = [level for game in games for level in game]
    finished = [level for level in played if level.is_finished]
    unfinished = [level for level in played if not level.is_finished]
    rows = defaultdict(list)
    for level in sorted(finished, key=lambda level: level.level):
        rows[None if level.is_late else level.level].append(level)
    total = _means(finished, 1)
    return {
        "ghost_share": _ratio(total["ghost_points"], total["most_ghost_points"]),
        "fruit_share": _ratio(total["fruit_points"], total["most_fruit_points"]),
        "frames_a_level": _ratio(total["frames"], len(finished)),
        "least_frames_a_level": _ratio(total["least_frames"], len(finished)),
        "levels": [
            {"first": row[0].level, "last": row[-1].level, "count": len(row)}
            | _means(row, len(row))
            for row in rows.values()
        ],
        "finished": {"count": len(finished)} | _means(finished, len(games)),
        "unfinished": {"count": len(unfinished)} | _means(unfinished, len(games)),
    }


def _means(levels: Sequence[LevelAccount], over: int) -> Plain:
    return {name: sum(getattr(level, name) for level in levels) / over for name in FIGURES}


def _ratio(part: float, whole: float) -> float | None:
    return part / whole if whole else None
