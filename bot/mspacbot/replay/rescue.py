"""For each death of a person's game, the last moment at which they could have saved her."""

import random
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import groupby
from typing import NamedTuple

from mspacbot.agents.coach.hand import REACTION_SECONDS, Follower
from mspacbot.agents.coach.params import CoachParams
from mspacbot.agents.registry import create_agent
from mspacbot.core.arrays import Point
from mspacbot.core.joystick import Joystick
from mspacbot.core.state import GameState, Phase
from mspacbot.editions.forecast import Forecast, next_state
from mspacbot.editions.registry import EDITIONS
from mspacbot.loop import Onlooker
from mspacbot.recording.reader import Recording
from mspacbot.recording.schema import PERSON
from mspacbot.replay.continuation import OUTLIVE_SECONDS
from mspacbot.replay.rerun import reread
from mspacbot.replay.route import in_words
from mspacbot.replay.timeline import Timeline

_FRAMES_BACK = 240
"""As far as the planner's quick search looks ahead."""
_STRIDE_FRAMES = 6
"""Moments are tried this far apart."""
_SLACK_FRAMES = 20
"""The model may have her caught this much later than the game did."""
_PATH_SECONDS, _POINT_FRAMES, _TOLD_WAYS = 1.0, 4, 3
"""The path goes on this long past the death, with a point every so many frames."""
_SLOW_HAND, _QUICK_HAND = 1.5, 0.5
"""As shares of the usual delay. Most of a person's reactions lie between them."""
_QUICK_SEARCH = {"far_width": 24, "far_depth": 40}
"""A way out needs no long plan for points."""


class Rescue(NamedTuple):
    frame: int
    """The death's own if no moment was found."""
    death: int
    text: str
    path: tuple[Point, ...] = ()


def find_rescues(timeline: Timeline) -> Iterator[Rescue]:
    for event in timeline.events:
        if event.kind == "death" and event.played_by == PERSON:
            yield _rescue(timeline.recording, event.frame)


def _rescue(recording: Recording, death: int) -> Rescue:
    states: list[GameState] = []
    for step in reread(recording, range(max(death - _FRAMES_BACK, 0), death + 1), Onlooker()):
        if step.state.phase in (Phase.READY, Phase.LEVEL_CLEAR):  # What lies before is no cause.
            states.clear()
        elif step.state.phase is Phase.PLAY and step.state.player and step.state.inferred:
            states.append(step.state)
    reaction = REACTION_SECONDS
    with suppress(KeyError, ValueError):  # Another agent advised, or the header is damaged.
        given = recording.header.params["reaction_seconds"]
        reaction = CoachParams.model_validate({"reaction_seconds": given}).reaction_seconds
    moments = (states[index:] for index in range(len(states) - 1, -1, -_STRIDE_FRAMES))
    rescues = (_try(each, death, reaction) for each in moments)
    none = Rescue(death, death, "No last chance was found before this death")
    return next(filter(None, rescues), none)


def _try(states: Sequence[GameState], death: int, reaction: float) -> Rescue | None:
    """The coach advises from the first of the states that led to the death.

    A slow, a quick and a usual hand must each save her, and the usual one's way is told.
    """
    start, seconds = states[0], states[-1].time - states[0].time
    if seconds < reaction or not _is_foreseen(states):  # Then to live in the model proves nothing.
        return None
    rate = EDITIONS[start.edition].frames_per_second
    shown, whole = (round((seconds + more) * rate) for more in (_PATH_SECONDS, OUTLIVE_SECONDS))
    for share, frames in ((_SLOW_HAND, shown), (_QUICK_HAND, shown), (1, whole)):
        course = list(_followed(start, reaction, share * reaction, frames))
        if course[-1][0].phase is Phase.DYING:
            return None
    places = [Point(*state.player[:2]) for state, _ in course[:shown] if state.player]
    # A key is called early, so the last one may be for a turn beyond the path's end.
    taken = {state.player.direction for state, _ in course[:shown] if state.player}
    keys = groupby(way for _, move in course[:shown] for way in move.directions if way in taken)
    way = in_words([key for key, _ in keys][:_TOLD_WAYS]) or "wait"
    text = f"Last chance, {seconds:.1f} s before: {way}"
    return Rescue(start.frame, death, text, tuple(places[::_POINT_FRAMES]))


def _followed(
    state: GameState, reaction: float, delay: float, frames: int
) -> Iterator[tuple[GameState, Joystick]]:
    """Each state in the model with its advice, until she is caught or the maze is cleared."""
    coach = create_agent("coach", _QUICK_SEARCH | {"reaction_seconds": reaction})
    follower, dice = Follower(delay, held=state.held), random.Random(0)
    for frame in range(frames):
        if state.phase in (Phase.DYING, Phase.LEVEL_CLEAR):
            yield state, Joystick.NOOP
            return
        yield state, (advice := coach.decide(state).move)
        held = follower.follow(advice, frame / EDITIONS[state.edition].frames_per_second)
        state = next_state(state, held, dice.getrandbits(31))


def _is_foreseen(states: Sequence[GameState]) -> bool:
    """Whether the recorded moves get her caught in the model too."""
    future = Forecast(states[0])
    for later in states[1:]:
        future = future.after(later.held, later.elapsed_frames)
    return future.after(states[-1].held, _SLACK_FRAMES).is_caught
