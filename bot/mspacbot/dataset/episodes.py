"""A recording in reinforcement learning's terms: episodes of pictures, actions and rewards."""

from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from mspacbot.core.arrays import Picture
from mspacbot.core.joystick import Joystick
from mspacbot.core.state import GameState, Phase
from mspacbot.core.step import Step
from mspacbot.recording.reader import Recording
from mspacbot.replay.timeline import timeline_of
from mspacbot.vision.scorekeeper import JUMPED

_GAP_SECONDS = 0.7
"""If two pictures are further apart than this, the keys held between them are not known."""


class Transition(NamedTuple):
    before: Picture
    action: Joystick
    reward: int
    after: Picture
    just_before: Picture
    """The picture one frame before `after`, for taking the brighter of two frames."""
    player: str
    terminated: bool = False
    truncated: bool = False


def transitions(recording: Recording, frame_skip: int) -> Iterator[Transition]:
    """The transitions of each episode in turn. An episode's last is terminated or truncated.

    An episode has one player, and no frame whose move was not seen.
    """
    timeline = timeline_of(recording)
    breaks = {event.frame for event in timeline.events if event.text == JUMPED}
    breaks |= {game.first_frame for game in timeline.games}
    scores = _sure_scores(timeline.scores, breaks)
    episode: _Episode | None = None
    score = None
    for step in recording:
        state = step.state
        score = scores.get(state.frame, None if state.frame in breaks else score)
        stretch = timeline.players.at(state.frame)
        is_break = state.frame in breaks or state.frame == stretch.first_frame
        if episode and (is_break or episode.is_broken_by(state)):
            yield from episode.finish()
            episode = None
        if episode:
            yield from episode.add(step, score)
            if state.phase is Phase.GAME_OVER:
                yield from episode.finish()
                episode = None
        elif stretch.moves_seen and state.phase not in (None, Phase.GAME_OVER):
            episode = _Episode(step, score, frame_skip, stretch.player)
    if episode:
        yield from episode.finish()


def _sure_scores(changes: list[tuple[int, int]], breaks: set[int]) -> dict[int, int]:
    """Each score by the frame on which it appears. A rise that is taken back was a misreading."""
    kept: list[tuple[int, int]] = []
    starts = sorted(breaks)
    for start, stop in pairwise([*starts, 2**62]):
        first = len(kept)
        for frame, score in changes:
            if start <= frame < stop:
                while len(kept) > first + 1 and kept[-1][1] > score:
                    kept.pop()
                kept.append((frame, score))
    return dict(kept)


class _Episode:
    """Holds each transition back until it is known whether it is the last."""

    def __init__(self, first: Step, score: int | None, frame_skip: int, player: str) -> None:
        self._frame_skip, self._player = frame_skip, player
        self._start = self._previous = self._latest = first
        self._score, self._reward, self._frames = score, 0, 0
        self._held: Counter[Joystick] = Counter()
        self._pending: Transition | None = None
        self._spare_lives: int | None = None
        """The spare lives during play. One leaves the panel before her death is over."""

    def is_broken_by(self, state: GameState) -> bool:
        latest = self._latest.state
        is_long = state.time - latest.time > _GAP_SECONDS
        # A screen that holds still between lives or levels may be recorded only once.
        return state.frame != latest.frame + 1 or (is_long and latest.phase is Phase.PLAY)

    def add(self, step: Step, score: int | None) -> Iterator[Transition]:
        if score is not None:
            known = score if self._score is None else self._score
            self._score = max(score, known)
            self._reward += self._score - known
        self._previous, self._latest = self._latest, step
        if step.state.phase is Phase.PLAY:
            self._spare_lives = step.state.lives
        self._held[step.state.held] += step.state.elapsed_frames
        self._frames += step.state.elapsed_frames
        if self._frames >= self._frame_skip:
            self._frames %= self._frame_skip
            yield from self._end_step()

    def finish(self) -> Iterator[Transition]:
        if self._held:
            yield from self._end_step()
        if self._pending:
            phase = self._latest.state.phase  # A recording may stop as her last life ends.
            is_over = phase is Phase.GAME_OVER or (phase, self._spare_lives) == (Phase.DYING, 0)
            yield self._pending._replace(terminated=is_over, truncated=not is_over)

    def _end_step(self) -> Iterator[Transition]:
        if self._pending:
            yield self._pending
        action = max(reversed(self._held), key=self._held.__getitem__)
        before, after, previous = self._start.frame, self._latest.frame, self._previous.frame
        self._pending = Transition(before, action, self._reward, after, previous, self._player)
        self._start, self._reward, self._held = self._latest, 0, Counter()
