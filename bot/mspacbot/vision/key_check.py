"""Telling a game that answers the keys from a video, a demo, or one that the keys do not reach.

In a game she reverses as soon as she is asked to, and never turns unasked.
"""

import math
from collections.abc import Collection

from mspacbot.core.arrays import Point
from mspacbot.core.joystick import Direction, Joystick
from mspacbot.core.maze import NO_NODE
from mspacbot.core.state import GameState, GhostState, Phase, Player
from mspacbot.editions.forecast import Forecast

LONGEST_LAG_SECONDS = 0.5
_STRIDE_PIXELS = 2, 12
"""The shortest and longest real move. Less is jitter; more is a tunnel or a new life."""
_SURE_PIXELS, _SURE_SECONDS = 6, 0.12
"""A new heading counts once she has kept it for `_SURE_PIXELS` or `_SURE_SECONDS`. When blended
pictures come late, she may seem to slip back for an instant."""
_SNAP_PIXELS = 9
"""Some programs pull her back this far to a junction, if she is asked to turn just past it."""
_STANDING_SECONDS = 0.3

# The next four are in seconds of ignored keys. `benchmarks/guards.py` tests them.
_UNASKED_TURN, _FAILED_TRIAL = 0.6, 0.9
_MOST_IGNORED_SECONDS = 1.4
_DECAY_A_SECOND = 0.1

_TRIAL_AFTER_SECONDS = 0.3
"""The trial of the keys begins after this much steering. A video of the bot's own play agrees with
its keys, so only reversals that the agent would not make can expose it."""
_TRIAL_REVERSALS = 6
"""She must obey this many reversals. They come in pairs, each of which puts her back on her way."""
_TRIAL_SPREAD_SECONDS, _TRIAL_REST_SECONDS = 0.1, 0.2
"""Her delays in answering may differ by `_TRIAL_SPREAD_SECONDS`. A game answers every reversal
equally soon, whatever the rest between pairs, but a video does not."""
_TRIAL_SPREAD_PICTURES = 4
"""In a slow program or on a busy machine, the delays may differ by this many pictures instead."""
_PICTURES_AVERAGED = 8
_TRIAL_CLEAR_PIXELS, _UNKNOWN_RULES_CLEAR_PIXELS = 24, 72
"""How far off every deadly ghost must be for a trial, since it gains about 16 pixels in a pair.
Under unknown rules it may catch her from afar, or come through a tunnel sooner than expected."""
_TRIAL_FRAMES, _ESCAPE_TICKS = 16, 12
"""She must survive `_TRIAL_FRAMES` of the trial, then `_ESCAPE_TICKS` of 8 frames each: 1.6 s."""
_MOST_FORECASTS = 60
"""An escape that takes more forecasts than this to find is too narrow to risk."""


class Course:
    """Her heading, judged by her places, since her sprite can be misread or face a wall."""

    def __init__(self) -> None:
        self.heading: Direction | None = None
        self.turned_at = self.moved_at = -math.inf
        """When she was first seen on this heading, and when she last changed her place."""
        self.pixels = 0.0
        """How far she has gone on this heading."""
        self.has_turned_unasked = False
        """True for the one picture that confirms a turn for which no key was held."""
        self._sure_heading: Direction | None = None
        self._was_turn_asked = True
        self._corner: Player | None = None
        self._last: Player | None = None
        self._left_corner_at = -math.inf

    def follow(
        self, her: Player, time: float, asked: Collection[Direction] = (), may_snap: bool = False
    ) -> None:
        """`asked` holds the directions whose keys she may be answering by now."""
        before, sure = self.heading, self._sure_heading
        self._move(her, time)
        heading = self.heading
        if heading is not before:
            self._was_turn_asked = heading in asked
        may_be_a_slip = time - self.turned_at < _SURE_SECONDS and self.pixels < _SURE_PIXELS
        is_reversal = heading is not None and sure is heading.opposite
        if may_snap and is_reversal and self.pixels < _SNAP_PIXELS:
            may_be_a_slip |= any(way not in (heading, sure) for way in asked)
        if None in (heading, sure) or not may_be_a_slip:
            self._sure_heading = heading
        has_turned = sure is not None and self._sure_heading not in (sure, None)
        self.has_turned_unasked = has_turned and not self._was_turn_asked

    def _move(self, her: Player, time: float) -> None:
        corner, last, self._last = self._corner or her, self._last, her
        if last is None:
            self.moved_at = time
        elif her[:2] != last[:2]:
            self.moved_at = time
            self._left_corner_at = time if last[:2] == corner[:2] else self._left_corner_at
        gone = {d: (her.x - corner.x) * d.dx + (her.y - corner.y) * d.dy for d in Direction}
        heading, second = sorted(gone, key=gone.__getitem__, reverse=True)[:2]
        shortest, longest = _STRIDE_PIXELS
        if gone[heading] > longest:
            self.heading = None
        elif gone[heading] < shortest:
            self._corner = corner
            return
        elif heading is not self.heading and gone[heading] - gone[second] >= shortest:
            self.heading, self.turned_at, self.pixels = heading, self._left_corner_at, 0.0
        self.pixels += gone[heading] * (heading is self.heading)
        self._corner = her


class KeyCheck:
    """Adds up evidence that she ignores the keys, and tests them until they are known to work."""

    def __init__(self, is_proven: bool, lag_seconds: float = LONGEST_LAG_SECONDS) -> None:
        self._lag_seconds = lag_seconds
        self.is_proven = is_proven
        """Whether this window is known to take the keys."""
        self.course = Course()
        self.trial: Direction | None = None
        """A way to hold in place of the agent's, to see whether she takes it."""
        self._asked_at = dict.fromkeys(Direction, -math.inf)
        self.ignored_seconds = 0.0
        self.ignores_keys = False
        """Whether she has ignored the keys for too long. It is never cleared."""
        self._steered_seconds = self._trial_changed_at = self._time = 0.0
        self._answer_seconds: list[float] = []
        self._picture_seconds = 0.0
        """The usual time between pictures."""

    def watch(self, state: GameState, ghosts_move: bool) -> None:
        seconds, self._time = state.time - self._time, state.time
        self._asked_at |= dict.fromkeys(state.held.directions, state.time)
        is_in_play = state.phase is Phase.PLAY and ghosts_move and seconds < _STANDING_SECONDS
        if not is_in_play or state.player is None:
            self.course, self.trial = Course(), None
            return
        self.course.follow(
            state.player, state.time, self._asked, may_snap=_has_unknown_rules(state)
        )
        self.ignored_seconds = max(0.0, self.ignored_seconds - _DECAY_A_SECOND * seconds)
        if state.held is Joystick.NOOP:
            self.trial = None  # The trial's key was not sent.
            return
        self._steered_seconds += seconds
        self._picture_seconds += (seconds - self._picture_seconds) / _PICTURES_AVERAGED
        self.ignored_seconds += _UNASKED_TURN * self.course.has_turned_unasked
        if self._refuses(state, state.player):
            self.ignored_seconds += seconds
        if (
            not (self.is_proven or self.ignores_keys)
            and self._steered_seconds > _TRIAL_AFTER_SECONDS
        ):
            self._try(state, state.player)
        self.ignores_keys |= self.ignored_seconds > _MOST_IGNORED_SECONDS

    @property
    def _asked(self) -> list[Direction]:
        return [way for way, at in self._asked_at.items() if self._time - at < self._lag_seconds]

    def _refuses(self, state: GameState, her: Player) -> bool:
        held, heading = state.held.directions, self.course.heading
        if self._time - self.course.moved_at < _STANDING_SECONDS:
            return heading is not None and heading.opposite in held and heading not in self._asked
        if state.maze is None:
            return False
        ways = state.maze.neighbours[state.maze.nearest_node(her.x, her.y)]
        return all(ways[way] != NO_NODE for way in held)

    def _try(self, state: GameState, her: Player) -> None:
        heading, answers = self.course.heading, self._answer_seconds
        waited = self._time - self._trial_changed_at
        if self.trial is not None and heading not in (self.trial, self.trial.opposite):
            self.trial = None  # A key that was on its way has taken her round a corner.
        if self.trial is not None:
            if heading is not self.trial and waited < LONGEST_LAG_SECONDS:
                self.trial = self.trial if _is_safe(state, her, self.trial) else None
                return
            answers.append(waited)
            if heading is not self.trial:
                self.ignored_seconds += _FAILED_TRIAL
            spread = max(_TRIAL_SPREAD_SECONDS, _TRIAL_SPREAD_PICTURES * self._picture_seconds)
            if heading is not self.trial or max(answers) - min(answers) > spread:
                answers.clear()
            self.trial, self._trial_changed_at, waited = None, self._time, 0.0
            self.is_proven = len(answers) >= _TRIAL_REVERSALS
        is_due = len(answers) % 2 or not answers or waited > _TRIAL_REST_SECONDS
        if _has_unknown_rules(
            state
        ):  # Stuck on a corner, she cannot go back the way that she came.
            is_sure = len(answers) % 2 or self.course.pixels >= _SURE_PIXELS
            is_due = is_due and is_sure and self._time - self.course.moved_at < _SURE_SECONDS
        if heading is not None and is_due and _is_safe(state, her, heading.opposite):
            self.trial, self._trial_changed_at = heading.opposite, self._time


def _has_unknown_rules(state: GameState) -> bool:
    """Whether the rules have to be measured. Only the cartridge's are known beforehand."""
    return state.rules is not None


def _is_safe(state: GameState, her: Player, way: Direction) -> bool:
    """Whether no ghost is near, and the model finds her an escape after she has gone that way."""
    harmless = GhostState.EDIBLE, GhostState.EYES
    clear_pixels = _UNKNOWN_RULES_CLEAR_PIXELS if _has_unknown_rules(state) else _TRIAL_CLEAR_PIXELS
    if (
        state.inferred is None
        or state.maze is None
        or any(
            sum(map(abs, state.maze.offset(Point(her.x, her.y), ghost.x, ghost.y))) <= clear_pixels
            for ghost in state.ghosts
            if ghost.state not in harmless
        )
    ):
        return False
    futures = [(Forecast(state), way, _TRIAL_FRAMES, 0)]
    for _ in range(_MOST_FORECASTS):
        if not futures:
            break
        future, way, frames, ticks = futures.pop()
        future = future.after(way, frames)
        if not future.is_caught and (future.is_cleared or ticks == _ESCAPE_TICKS):
            return True
        onward = sorted(future.ways, key=lambda each: each is not way.opposite)
        futures += [(future, each, 8, ticks + 1) for each in onward]
    return False
