"""How many of the game's frames pass between pictures that come with no time.

The distance that she moves gives a rough count, from which the tracker finds the exact one.
"""

from collections import deque
from statistics import median_low
from typing import NamedTuple

from mspacbot.core.state import GameState, Phase, Player
from mspacbot.editions.registry import EDITIONS
from mspacbot.vision.tracker import MOST_ELAPSED_FRAMES

_INEXACT = 0.001
"""This is added to a guess, as a tracker trusts a whole number of frames but checks any other."""
_COUNTS, _STRIDES_TO_GUESS, _STRIDES_TO_JUDGE = 7, 4, 40
_RESTING_PICTURES = 3
"""She does not move on every frame. If a move takes more pictures than this, she had stopped."""
_TRUE_SHARE = 0.4, 1.7
"""The least and most for her strides' frames over the stated frames. Pills and walls slow her."""
_LONGEST_JUDGED_FRAMES = 20
"""Longer strides are not judged, since in them she often meets a wall."""
_PICTURES_TO_JUDGE = 15
_UNPLAYABLE_FRAMES = 12
"""With this many frames between pictures, she passes a turn before a move can be made for it."""
_UNPLAYABLE_SPEED = 2.0
"""A game that runs at over this multiple of its proper speed cannot be played."""


class _Stride(NamedTuple):
    frames: float
    """How many frames she needs for this stride at her usual speed."""
    pictures: int
    stated_frames: float


class Pace:
    """Counts the frames between pictures. A stride is her move from one place seen to the next."""

    def __init__(self) -> None:
        self._counts = deque([1] * _COUNTS, maxlen=_COUNTS)
        self._strides: deque[_Stride] = deque(maxlen=_STRIDES_TO_JUDGE)
        self._start: tuple[Player, GameState] | None = None
        self._gaps: deque[tuple[int, float]] = deque(maxlen=_PICTURES_TO_JUDGE)
        """For each gap between pictures of play: its frames as counted, and by their times."""
        self._time: float | None = None

    @property
    def frames(self) -> float:
        """The best guess at the frames that will pass before the next picture."""
        return median_low(self._counts) + _INEXACT

    def watch(self, state: GameState) -> None:
        if state.phase is not Phase.PLAY or state.player is None:
            self._start = self._time = None
            return
        if self._time is not None:
            stated = (state.time - self._time) * EDITIONS[state.edition].frames_per_second
            self._gaps.append((state.elapsed_frames, stated))
        self._time = state.time
        self._counts.append(max(state.elapsed_frames, 1))
        if self._start and self._start[0][:2] == state.player[:2]:
            return
        if self._start:
            self._add_stride(*self._start, state.player, state)
        self._start = state.player, state

    def unplayable_skip(self) -> int | None:
        """The frames between pictures, if they are too many to steer her by."""
        frames, _ = self._usual_gap()
        if frames < _UNPLAYABLE_FRAMES:
            return None
        # The count follows the pictures' times, which may be misstated. Her strides do not.
        return frames if self._frames_by_strides() >= _UNPLAYABLE_FRAMES / 2 else None

    def unplayable_speed(self) -> float | None:
        """The game's speed as a multiple of its proper one, if that is too fast to play."""
        frames, stated = self._usual_gap()
        if not stated or frames <= _UNPLAYABLE_SPEED * max(stated, 1):
            return None
        # In a program that draws unevenly, a long gap's frames may be counted in the short one.
        all_frames, all_stated = map(sum, zip(*self._gaps, strict=True))
        return frames / stated if all_frames > _UNPLAYABLE_SPEED * all_stated else None

    def _usual_gap(self) -> tuple[int, float]:
        if len(self._gaps) < _PICTURES_TO_JUDGE:
            return 0, 0.0
        frames, stated = zip(*self._gaps, strict=True)
        return median_low(frames), median_low(stated)

    def misstated(self) -> tuple[float, float] | None:
        """The frames a picture as the times state and as her strides show, if the two disagree."""
        if len(self._strides) < _STRIDES_TO_JUDGE:
            return None
        frames, pictures, stated = map(sum, zip(*self._strides, strict=True))
        least, most = _TRUE_SHARE
        is_short = frames < least * stated and stated <= _LONGEST_JUDGED_FRAMES * pictures
        is_wrong = is_short or frames > most * stated
        return (stated / pictures, frames / pictures) if is_wrong else None

    def _frames_by_strides(self) -> float:
        strides = self._strides
        return sum(each.frames for each in strides) / max(sum(each.pictures for each in strides), 1)

    def _add_stride(self, start: Player, before: GameState, end: Player, now: GameState) -> None:
        edition, pictures = EDITIONS[now.edition], now.frame - before.frame
        across, down = edition.sizes.cell
        links = abs(end.x - start.x) / across + abs(end.y - start.y) / down
        frames = links * edition.frames_per_link
        if pictures > _RESTING_PICTURES or frames > MOST_ELAPSED_FRAMES:  # Stopped, or a tunnel.
            return
        stated = (now.time - before.time) * edition.frames_per_second
        self._strides.append(_Stride(frames, pictures, stated))
        if len(self._strides) >= _STRIDES_TO_GUESS:
            rough = self._frames_by_strides()
            # The tracker searches only two frames either way, so a worse guess must be reset.
            if not rough - 1.5 < self.frames < 1.5 * rough + 1:
                self._counts.extend([max(round(rough), 1)] * _COUNTS)
