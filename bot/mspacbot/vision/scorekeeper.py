"""Where a game begins and ends, and its true score and level, in any edition.

The screen shows six digits of the score, and the level only early on. The rest is counted from
picture to picture, for as long as play could have led from each to the next. When it could not, for
several pictures in a row, the game was restarted or it jumped: a state was loaded, or it rewound.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from operator import itemgetter
from typing import NamedTuple

from mspacbot.core.records import Count, Seconds
from mspacbot.core.state import Change, Phase
from mspacbot.editions.scoring import FIRST_GHOST_POINTS, FRUITS, PILL_POINTS, ROLLOVER

JUMPED = "The game jumped: a state was loaded, or it was rewound"

RESTARTED = "the game may have been restarted, or a state saved at its start may have been loaded"
PAUSED = "during a pause the game may have been restarted, or a state may have been loaded"
JOINED_LATE = "the game was not seen from its start, so the score may lack whole millions"
STRANGE_DIGITS = "the score has a digit that is not plain, and may be misread"
NO_GAME_OVER_SHOWN = (
    "the game was taken to be over because it stood still, but it may only be paused"
)
BREAK_DOUBTS = RESTARTED, PAUSED
"""Doubts about a break in the game. Only the picture that confirms the break carries them."""
RESULT_DOUBTS = (*BREAK_DOUBTS, JOINED_LATE, STRANGE_DIGITS, NO_GAME_OVER_SHOWN)
"""Doubts about a game's result, and not only about one picture."""

GAME_OVER_SECONDS = 0.5
"""A game has ended once it has looked over for this long."""
STEADY_PICTURES = 4
"""This many pictures in a row must show a break in the game, so that one misread makes none."""
MOST_MISREAD_PICTURES = 30
"""An impossible score in an unchanged maze counts as a misread until this many pictures show it."""
GAP_SECONDS = 1.0
"""If two pictures are further apart than this, the game was paused between them."""

MOST_POINTS_AT_ONCE = 10_000
"""The most that the score may rise in an instant. Bananas and four ghosts make 8,000."""
MOST_POINTS_A_SECOND = 1000
"""A bound on the rate of scoring. The best level gives about 25,000 points, in over 30 seconds."""
FIRST_MILLION_LEVEL = 30
"""No game reaches a million points before this level."""
MOST_BONUS_POINTS = 20_000
"""Some programs give points for the end of a level, or for the time that it took."""
MOST_PILLS_A_SECOND = 12
"""She eats 9 a second on the arcade's fastest levels."""
FEWEST_PILLS = 150
"""The fewest pills that any of the editions' eight mazes begins with."""
HIDDEN_PILLS = 20
"""The largest error in the count of pills that sprites or a blurred picture can cause."""
SHORT_ROLLOVER = 100_000
"""A counter of five digits rolls over here."""
NEAR_POINTS = 100_000
"""Two readings of the counter that lie closer than this are taken to share their millions."""
OPENING_SECONDS, OPENING_POINTS_A_SECOND = 4, 200
"""At best, a new game plays its tune this long and then scores at about the planner's rate."""


class Shown(NamedTuple):
    """What one picture shows of how the game stands."""

    time: float
    phase: Phase | None
    score: int | None = None
    level: int | None = None
    """The level, only if the picture itself shows it."""
    maze: int | None = None
    pills: int | None = None
    """How many pills are left. `None` if the picture has no maze."""
    has_strange_digits: bool = False


class Standing(NamedTuple):
    """The true score and level after a picture."""

    score: int | None
    level: int | None
    change: Change | None = None
    doubts: tuple[str, ...] = ()


@dataclass
class Scorekeeper:
    """Counts the score and level over time. Every field is plain data, so `asdict` saves it."""

    score: Count | None = None
    level: Count | None = None
    level_began_at: Count | None = None
    """The score at which this level began, if that was seen."""
    recent: list[tuple[Seconds, Count]] = field(default_factory=list)
    """The time and the score of the last few pictures that were believed."""
    maze: int | None = None
    pills: Count = 0
    is_cleared: bool = False
    """Stays set until a fresh maze or more points show, as blurred flashing may pass for play."""
    over_since: float | None = None
    has_ended: bool = False
    odd_pictures: int = 0
    """How many pictures in a row could not have followed from play."""
    has_maze_changed: bool = False
    """Whether the first of the `odd_pictures` had other pills too, and not only another score."""
    other_level_pictures: int = 0
    has_short_counter: bool = False
    is_wiped: bool = False
    """Whether the counter went to 0 with no fresh maze, which is how some programs end a game."""
    may_lack_millions: bool = False
    has_strange_digits: bool = False

    def read(self, shown: Shown) -> Standing:
        standing = self._read(shown)
        lasting = (JOINED_LATE,) * self.may_lack_millions
        lasting += (STRANGE_DIGITS,) * self.has_strange_digits
        return standing._replace(doubts=standing.doubts + lasting) if lasting else standing

    def _read(self, shown: Shown) -> Standing:
        if shown.score is not None and shown.pills is not None:
            self.is_wiped = self._shows_wiped_counter(shown)
        is_running = shown.phase in (Phase.PLAY, Phase.PAUSE)
        if shown.phase is Phase.GAME_OVER or (self.is_wiped and not is_running):
            return self._read_game_over(shown)
        self.over_since = None
        if self.is_wiped:
            return Standing(self.score, self.level, Change.UNSURE)
        if shown.pills is None or (shown.score is None and self.odd_pictures):
            return Standing(self.score, self.level)
        if not self.recent or (self.score is None and shown.score is not None):
            level = self.level or _first_level(shown)
            self.may_lack_millions = _may_be_past_a_million(shown, level)
            return self._start_from(shown, shown.score, level)
        score = self._score_by_play(shown)
        ended = [] if score is None else self._levels_ended(shown, score)
        # A level's end that was not seen may be a misread, unless there was a pause to hide it.
        is_plain = ended == [0] or self.is_cleared or self._seconds_to(shown) > GAP_SECONDS
        if score is not None and ended and is_plain:
            return self._play_on(shown, score, ended)
        return self._read_odd(shown, score, ended)

    def _shows_wiped_counter(self, shown: Shown) -> bool:
        if shown.score or not self.score or self._is_fresh(shown):
            return False
        return self.is_wiped or (not self.has_ended and self._score_by_play(shown) is None)

    def _read_game_over(self, shown: Shown) -> Standing:
        """The demo that follows a game has a score and a level of its own, which do not count."""
        self.over_since = shown.time if self.over_since is None else self.over_since
        ends_now = not self.has_ended and shown.time - self.over_since >= GAME_OVER_SECONDS
        self.has_ended |= ends_now
        score, level = (self.score, self.level) if self.recent else (shown.score, shown.level)
        return Standing(score, level, Change.END if ends_now else None)

    def _seconds_to(self, shown: Shown) -> float:
        return max(shown.time - self.recent[-1][0], 0.0)

    def _most_new_game_points(self, shown: Shown) -> float:
        """The most that a new game can have scored since the last picture."""
        return max(self._seconds_to(shown) - OPENING_SECONDS, 0.0) * OPENING_POINTS_A_SECOND

    def _score_by_play(self, shown: Shown) -> int | None:
        """The total that the counter stands for, if she can have earned it."""
        if shown.score is None:
            return self.score or 0
        # Count from the lowest recent score, so that a briefly misread digit is taken back.
        time, settled = min(self.recent, key=itemgetter(1))
        if shown.score == settled % ROLLOVER:
            return settled
        most = MOST_POINTS_AT_ONCE + MOST_POINTS_A_SECOND * max(shown.time - time, 0.0)
        gain = (shown.score - settled) % ROLLOVER
        short_gain = (shown.score - settled) % SHORT_ROLLOVER
        wraps_early = shown.score < settled < SHORT_ROLLOVER and short_gain <= MOST_POINTS_AT_ONCE
        if wraps_early or self.has_short_counter:
            gain, most = short_gain, min(most, SHORT_ROLLOVER / 2)
        elif shown.score % ROLLOVER < settled % ROLLOVER:
            most = min(most, NEAR_POINTS)
        elif Phase.LEVEL_CLEAR is shown.phase or self.is_cleared:
            most += MOST_BONUS_POINTS
        is_restart = shown.score == 0 and self._is_fresh(shown)
        return None if gain > (0 if is_restart or self.has_ended else most) else settled + gain

    def _is_fresh(self, shown: Shown) -> bool:
        return shown.phase is Phase.READY or (shown.pills or 0) > self.pills + HIDDEN_PILLS

    def _levels_ended(self, shown: Shown, score: int) -> list[int]:
        """Each number of ended levels, 0 to 2, whose pills she had the time and points to eat."""
        is_same = score == self.score and shown.pills == self.pills and shown.maze == self.maze
        if is_same and not self.is_cleared:
            return [0]
        is_next = self.is_cleared and (self._is_fresh(shown) or shown.maze != self.maze)
        is_flashing = shown.phase is Phase.LEVEL_CLEAR or (self.is_cleared and not is_next)
        if is_flashing and self._seconds_to(shown) <= GAP_SECONDS:
            return [0]  # The flashing maze may be read with any pills.
        pills, gain = shown.pills or 0, max(score - (self.score or 0), 0)
        most = min(gain / PILL_POINTS, self._seconds_to(shown) * MOST_PILLS_A_SECOND)
        of_next = max(FEWEST_PILLS - pills, 0)
        if is_next:
            was_played = shown.score is None or score != self.level_began_at
            eaten = {int(was_played): 0, 2: FEWEST_PILLS + of_next}
        else:
            eaten = {0: self.pills - pills} if shown.maze == self.maze else {}
            of_this = (FEWEST_PILLS - HIDDEN_PILLS) * PILL_POINTS
            if self.level_began_at is None or score - self.level_began_at >= of_this:
                eaten |= {1: self.pills + of_next, 2: self.pills + FEWEST_PILLS + of_next}
        return [n for n, count in eaten.items() if -HIDDEN_PILLS <= count <= most + HIDDEN_PILLS]

    def _play_on(self, shown: Shown, score: int, ended: list[int]) -> Standing:
        # A restart would take away the millions that are carried on here.
        may_be_new = score >= ROLLOVER and score % ROLLOVER < self._most_new_game_points(shown)
        if ended != [0]:
            self.level = self.level + 1 if self.level and ended == [1] else None
            self.level_began_at, self.is_cleared, self.recent = score, False, []
        if shown.score is not None and (self.score or 0) < SHORT_ROLLOVER:
            self.has_short_counter = shown.score < SHORT_ROLLOVER <= score
        self._believe(shown, self.score if shown.score is None else score)
        if not self.is_cleared:
            self._check_level(shown.level)
        return Standing(self.score, self.level, doubts=(PAUSED,) * may_be_new)

    def _check_level(self, shown: int | None) -> None:
        """Correct the level by the one shown. Fruits show it only until there is one of each. After
        that the count is trusted over the fruits, but not over a level that is written out."""
        is_told = (self.level or 0) < len(FRUITS) or (shown or 0) >= len(FRUITS)
        # A program may show the present level's fruit alone.
        is_lone = shown == 1 and (self.level_began_at or 0) >= FEWEST_PILLS * PILL_POINTS
        is_other = shown not in (None, self.level) and is_told and not is_lone
        self.other_level_pictures = self.other_level_pictures + 1 if is_other else 0
        if self.level is None or self.other_level_pictures >= STEADY_PICTURES:
            self.level = shown

    def _read_odd(self, shown: Shown, score: int | None, ended: list[int]) -> Standing:
        """Handle a picture that play cannot explain. A break in the game changes both the score and
        the maze, so a change in only one is taken for a misread."""
        if not self.odd_pictures:
            # The score and the pills may be drawn a frame apart.
            self.has_maze_changed = (
                shown.maze != self.maze or abs((shown.pills or 0) - self.pills) > 2
            )
        self.has_maze_changed |= self.has_ended or (shown.score == 0 and self._is_fresh(shown))
        self.odd_pictures += 1
        is_leap = score is None or (score - (self.score or 0) >= FIRST_GHOST_POINTS and not ended)
        if score is not None and not is_leap:
            if self.odd_pictures < STEADY_PICTURES:
                return Standing(self.score if shown.score is None else score, self.level)
            return self._play_on(shown, score, ended or [0])
        if not self.has_maze_changed:
            if self.odd_pictures < MOST_MISREAD_PICTURES:
                return Standing(self.score, self.level, Change.UNSURE)
            millions = (self.score or 0) // ROLLOVER * ROLLOVER
            return self._start_from(shown, millions + (shown.score or 0) % ROLLOVER, self.level)
        if self.odd_pictures < STEADY_PICTURES:  # Report it as shown: it may be a separate still.
            return Standing(shown.score, shown.level, Change.UNSURE)
        return self._break(shown)

    def _break(self, shown: Shown) -> Standing:
        before, counter = self.score or 0, shown.score or 0
        doubts = (PAUSED,) if self._most_new_game_points(shown) else ()
        # After a pause, a lower score that a new game had the time to reach is taken for one.
        if self.has_ended or counter <= min(self._most_new_game_points(shown), before):
            change = Change.NEW_GAME if before else None  # With no score, it was only a demo.
            reasons = (doubts or (RESTARTED,)) if change and not self.has_ended else ()
            level, self.level_began_at = shown.level or _level_by(counter), None
            self.may_lack_millions = _may_be_past_a_million(shown, level)
            return self._start_from(shown, counter, level, change)._replace(doubts=reasons)
        step = (counter - before + NEAR_POINTS) % ROLLOVER - NEAR_POINTS
        is_near = step <= NEAR_POINTS and before + step >= 0 and shown.level in (None, self.level)
        score = before + step if is_near else counter
        if self._is_earlier_in_level(shown, score):
            level = shown.level or self.level
        else:
            level, self.level_began_at = shown.level or _level_by(score), None
        if not is_near:
            self.may_lack_millions = _may_be_past_a_million(shown, level)
        return self._start_from(shown, score, level, Change.JUMP)._replace(doubts=doubts)

    def _is_earlier_in_level(self, shown: Shown, score: int) -> bool:
        began_at, back = self.level_began_at, (shown.pills or 0) - self.pills
        is_within = began_at is not None and began_at <= score <= (self.score or 0)
        return is_within and shown.maze == self.maze and back >= 0

    def _start_from(
        self, shown: Shown, score: int | None, level: int | None, change: Change | None = None
    ) -> Standing:
        self.recent, self.level, self.is_cleared = [], level, False
        self._believe(shown, score)
        return Standing(score, level, change)

    def _believe(self, shown: Shown, score: int | None) -> None:
        self.recent = [*self.recent[1 - STEADY_PICTURES :], (shown.time, score or 0)]
        stays_cleared = self.is_cleared and score == self.score
        stays_cleared &= score is None or score != self.level_began_at
        self.is_cleared = shown.phase is Phase.LEVEL_CLEAR or stays_cleared
        self.score, self.odd_pictures, self.has_ended = score, 0, False
        if shown.score is not None:
            self.has_strange_digits = shown.has_strange_digits
        if not self.is_cleared or len(self.recent) == 1:
            self.maze, self.pills = shown.maze, shown.pills or 0


def result_doubts(so_far: Sequence[str], latest: Sequence[str]) -> list[str]:
    """A game's doubts, brought up to date with those of its latest picture."""
    kept = [doubt for doubt in so_far if doubt in BREAK_DOUBTS]
    return kept + [doubt for doubt in latest if doubt in RESULT_DOUBTS and doubt not in kept]


def _may_be_past_a_million(shown: Shown, level: int | None) -> bool:
    """Mazes 1 and 2 come only at the start. A strange maze may come at any time."""
    if shown.score is None or shown.maze in (1, 2):
        return False
    level = level if shown.maze else level or _level_by(shown.score)
    return level is None or level >= FIRST_MILLION_LEVEL


def _first_level(shown: Shown) -> int | None:
    """The level when a game is first seen. In an unknown maze, only a score of 0 shows level 1."""
    is_early = shown.score is not None if shown.maze == 1 else not shown.maze and shown.score == 0
    return shown.level or (_level_by(shown.score or 0) if is_early else None)


def _level_by(score: int) -> int | None:
    """Level 1 if the score is less than any maze's pills give, and otherwise unknown."""
    return 1 if score < FEWEST_PILLS * PILL_POINTS else None
