"""For each death of a person's game, the last moment at which they could have saved her."""

import random
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from mspacbot.agents.coach.hand import REACTION_SECONDS, Follower
from mspacbot.agents.coach.params import CoachParams
from mspacbot.agents.registry import create_agent
from mspacbot.core.arrays import Point
from mspacbot.core.state import GameState, Phase
from mspacbot.editions.forecast import Forecast, next_state
from mspacbot.editions.registry import EDITIONS
from mspacbot.loop import Onlooker
from mspacbot.recording.reader import Recording
from mspacbot.recording.schema import PERSON
from mspacbot.replay.continuation import OUTLIVE_SECONDS
from mspacbot.replay.rerun import reread
from mspacbot.replay.route import in_words, route_of
from mspacbot.replay.timeline import Timeline

_FRAMES_BACK = 240
"""A last chance is sought this far back, which is as far as the quick search looks ahead."""
_STRIDE_FRAMES = 6
"""The starting frames that are tried lie this far apart."""
_SLACK_FRAMES = 20
"""The model may have her caught this much later than the game did."""
_PATH_SECONDS, _POINT_FRAMES, _TOLD_WAYS = 1.0, 4, 3
"""The path goes on this long past the death, with a point every so many frames."""
_SLOW_REACTION, _QUICK_REACTION = 1.5, 0.5
"""Factors of the usual reaction time. Most of a person's reactions lie between the two."""
_QUICK_SEARCH = {"far_width": 24, "far_depth": 40}
"""A smaller search for the coach, since an escape needs no long plan for points."""


class Rescue(NamedTuple):
    frame: int
    """The frame of the last chance, or of the death if there was none."""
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
        # Earlier play cannot have caused this death.
        if step.state.phase in (Phase.READY, Phase.LEVEL_CLEAR):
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

    Following it must save her with a slow, a quick and the usual reaction time. The result
    describes her route with the usual one.
    """
    start, seconds = states[0], states[-1].time - states[0].time
    # To survive a death that the model does not predict proves nothing.
    if seconds < reaction or not _is_foreseen(states):
        return None
    rate = EDITIONS[start.edition].frames_per_second
    shown, whole = (round((seconds + more) * rate) for more in (_PATH_SECONDS, OUTLIVE_SECONDS))
    for share, frames in ((_SLOW_REACTION, shown), (_QUICK_REACTION, shown), (1, whole)):
        course = list(_followed(start, reaction, share * reaction, frames))
        if course[-1].phase is Phase.DYING:
            return None
    path = tuple(Point(*each.player[:2]) for each in course[:shown:_POINT_FRAMES] if each.player)
    way = in_words(route_of(path)[:_TOLD_WAYS]) or "wait"
    return Rescue(start.frame, death, f"Last chance, {seconds:.1f} s before: {way}", path)


def _followed(state: GameState, reaction: float, delay: float, frames: int) -> Iterator[GameState]:
    """Each state in the model as she follows the coach, until she is caught or clears the maze."""
    coach = create_agent("coach", _QUICK_SEARCH | {"reaction_seconds": reaction})
    follower, rng = Follower(delay, held=state.held), random.Random(0)
    for frame in range(frames):
        yield state
        if state.phase in (Phase.DYING, Phase.LEVEL_CLEAR):
            return
        advice = coach.decide(state).move
        held = follower.follow(advice, frame / EDITIONS[state.edition].frames_per_second)
        state = next_state(state, held, rng.getrandbits(31))


def _is_foreseen(states: Sequence[GameState]) -> bool:
    """Whether the recorded moves get her caught in the model too."""
    future = Forecast(states[0])
    for later in states[1:]:
        future = future.after(later.held, later.elapsed_frames)
    return future.after(states[-1].held, _SLACK_FRAMES).is_caught
