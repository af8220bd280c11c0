"""For each death of a person's game, the last moment at which the planner could have saved her."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from mspacbot.agents.registry import create_agent
from mspacbot.core.arrays import Point
from mspacbot.core.state import GameState, Phase
from mspacbot.editions.forecast import Forecast
from mspacbot.editions.registry import EDITIONS
from mspacbot.loop import Onlooker, Pipeline
from mspacbot.recording.reader import Recording
from mspacbot.recording.schema import PERSON
from mspacbot.replay.continuation import OUTLIVE_SECONDS
from mspacbot.replay.rerun import reread
from mspacbot.replay.route import in_words, route_of
from mspacbot.replay.simulate import simulate
from mspacbot.replay.timeline import Timeline

_FRAMES_BACK = 240
"""As far as the planner's quick search looks ahead."""
_STRIDE_FRAMES = 6
"""Moments are tried this far apart, and then those just after the first that succeeds."""
_SLACK_FRAMES = 20
"""The model may have her caught this much later than the game did."""
_PATH_SECONDS, _POINT_FRAMES, _TOLD_WAYS = 1.0, 4, 3
"""The path goes on this long past the death, with a point every so many frames."""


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
    for coarse in range(len(states) - 1, -1, -_STRIDE_FRAMES):
        if found := _try(states[coarse:], death):
            later = range(min(coarse + _STRIDE_FRAMES, len(states)) - 1, coarse, -1)
            return next(filter(None, (_try(states[index:], death) for index in later)), found)
    return Rescue(death, death, "No last chance was found before this death")


def _try(states: Sequence[GameState], death: int) -> Rescue | None:
    """The planner takes over at the first of the states that led to the death."""
    start = states[0]
    if not _is_foreseen(states):  # Then to live on in the model proves nothing.
        return None
    rate, seconds = EDITIONS[start.edition].frames_per_second, states[-1].time - start.time
    pipeline, places = Pipeline(create_agent("planner")), []
    for step in simulate(start, pipeline, round((seconds + OUTLIVE_SECONDS) * rate)):
        if step.state.phase is Phase.DYING or step.state.player is None:
            return None
        places.append(Point(step.state.player.x, step.state.player.y))
    # Until its first key lands she goes on as she was.
    landing = Forecast(start).frames
    path = places[landing : round((seconds + _PATH_SECONDS) * rate) : _POINT_FRAMES]
    way = in_words(route_of(path)[:_TOLD_WAYS]) or "wait"
    return Rescue(start.frame, death, f"Last chance, {seconds:.2f} s before: {way}", tuple(path))


def _is_foreseen(states: Sequence[GameState]) -> bool:
    """Whether the recorded moves get her caught in the model too."""
    future = Forecast(states[0])
    for later in states[1:]:
        future = future.after(later.held, later.elapsed_frames)
    return future.after(states[-1].held, _SLACK_FRAMES).is_caught
