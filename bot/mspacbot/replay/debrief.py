"""A few lines on a game that a person has played: what went wrong, and what was left behind."""

import shlex
import subprocess
import sys
from collections.abc import Iterator

from mspacbot.core.state import GameState, GhostState, Phase
from mspacbot.editions.scoring import (
    FIRST_GHOST_POINTS,
    MOST_DOUBLINGS,
    PILL_POINTS,
    POWER_PILL_POINTS,
)
from mspacbot.recording.reader import Recording
from mspacbot.replay.rescue import find_rescues
from mspacbot.replay.timeline import Timeline

_RUN_UP_FRAMES, _STANDING_FRAMES = 45, 10
_FRUIT_GAP_SECONDS = 2.0
"""A fruit that has been out of sight for longer is another one."""


def debrief(recording: Recording) -> list[str]:
    timeline, lines = Timeline(recording), []
    causes = {event.frame: event.text for event in timeline.deaths}
    for number, rescue in enumerate(find_rescues(timeline), 1):
        frames = range(max(rescue.death - _RUN_UP_FRAMES, 0), rescue.death + 1)
        states = [step.state for step in recording.steps(frames)]
        minutes, seconds = divmod(int(states[-1].time - recording.start_time), 60)
        when = f"Death {number}, at {minutes}:{seconds:02}"
        lines.append(f"{when}: {causes[rescue.death]}{_how(states)}. {rescue.text}.")
    if left := [f"{points:,} {what}" for points, what in _left_behind(timeline) if points > 0]:
        lines.append(f"Points left behind: {'; '.join(left)}.")
    join = subprocess.list2cmdline if sys.platform == "win32" else shlex.join
    return [*lines, f"To see it again: {join(['mspacbot', 'replay', str(recording.path)])}"]


def _how(states: list[GameState]) -> str:
    """How she was caught at the end of these states, as a clause such as " from behind"."""
    her = states[-1].player
    hunters = [ghost for ghost in states[-1].ghosts if ghost.state is GhostState.NORMAL]
    if her is None or her.direction is None or not hunters:
        return ""
    if states[0].fright_frames and not states[-1].fright_frames:
        return " just after the power pill wore off"
    if all(state.player == her for state in states[-_STANDING_FRAMES:]):
        return " as she stood still"
    ghost = min(hunters, key=lambda each: abs(each.x - her.x) + abs(each.y - her.y))
    ahead = (ghost.x - her.x) * her.direction.dx + (ghost.y - her.y) * her.direction.dy
    return " as she ran into it" if ahead > 0 else " from behind" if ahead < 0 else " from the side"


def _left_behind(timeline: Timeline) -> Iterator[tuple[int, str]]:
    """The points that were missed, by the usual scoring. Another program's may differ."""
    fruits: list[int] = []
    ghosts, pills, fruit_seen_at = 0, 0, -_FRUIT_GAP_SECONDS
    for state in (step.state for step in timeline.recording):
        if state.phase is Phase.PLAY:
            ghosts = max(ghosts, sum(ghost.name is not None for ghost in state.ghosts))
            pills = PILL_POINTS * state.pills.sum() + POWER_PILL_POINTS * state.power_pills.sum()
        if state.fruit:
            if state.time - fruit_seen_at >= _FRUIT_GAP_SECONDS:
                fruits.append(timeline.recording.edition.fruit_points.get(state.fruit.kind, 0))
            fruit_seen_at = state.time
    chains = sum(event.kind == "power_pill" for event in timeline.events)
    chain = sum(FIRST_GHOST_POINTS << min(link, MOST_DOUBLINGS) for link in range(ghosts))
    yield chains * chain - _points(timeline, "ghost"), "in blue ghosts that got away"
    yield sum(fruits) - _points(timeline, "fruit"), "in fruit"
    yield int(pills), "in the last maze's pills"


def _points(timeline: Timeline, kind: str) -> int:
    """The points of all events of a kind. Each one's text ends with them: "Ghost, 1,600"."""
    texts = (event.text for event in timeline.events if event.kind == kind)
    return sum(int(text.split()[-1].replace(",", "")) for text in texts)
