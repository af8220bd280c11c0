"""Where another agent would have sent her another way."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby

from mspacbot.core.joystick import Joystick
from mspacbot.core.state import GameState, Phase
from mspacbot.editions.forecast import Forecast
from mspacbot.replay.rerun import Pair

_STRETCHES_SHOWN = 20
_TURN_FRAMES = 2
"""In either edition, a key that can turn her has done so within this many frames."""
_TIMING_FRAMES = 4
"""Two agents agree if they take the same turn within this many frames."""


@dataclass
class Disagreement:
    """A stretch of play, `range(start, stop)`, in which two agents choose different moves."""

    start: int
    stop: int
    recorded: str
    other: str
    state: str | None
    frames: int = 1
    """How many of the frames differ. A stretch continues over a brief agreement."""


def find_disagreements(pairs: Iterable[Pair]) -> tuple[list[Disagreement], int]:
    """The stretches of play with another move, and how many frames of play there were.

    A different move counts only from the frame on which it would change her course. So a turn that
    is pressed early, or taken a moment sooner, is no disagreement.
    """
    stretches: list[Disagreement] = []
    played = 0
    for (is_play, was, other), run in groupby(pairs, _moves):
        matters = False
        for recorded, again, _ in run:
            frame, played = recorded.state.frame, played + is_play
            if stretches and _is_only_sooner(stretches[-1], frame, was):
                stretches.pop()
            matters = matters or (
                is_play and was is not other and _matters(again.state, was, other)
            )
            if matters:
                _add(
                    stretches,
                    Disagreement(frame, frame + 1, was.name, other.name, again.decision.state),
                )
    return stretches, played


def _add(stretches: list[Disagreement], new: Disagreement) -> None:
    last = stretches[-1] if stretches else None
    is_near = last is not None and new.start - last.stop <= _TIMING_FRAMES
    if last and is_near and (last.recorded, last.other) == (new.recorded, new.other):
        last.stop, last.frames = new.stop, last.frames + 1
    else:
        stretches.append(new)


def _moves(pair: Pair) -> tuple[bool, Joystick, Joystick]:
    recorded, again, _ = pair
    played = recorded.state.held if recorded.by_person else recorded.decision.move
    return recorded.state.phase is Phase.PLAY, played, again.decision.move


def _matters(state: GameState, one: Joystick, other: Joystick) -> bool:
    if state.inferred is None:
        return True
    now = Forecast(state)
    return now.after(one, _TURN_FRAMES).player != now.after(other, _TURN_FRAMES).player


def _is_only_sooner(stretch: Disagreement, frame: int, recorded: Joystick) -> bool:
    return stretch.other == recorded.name and frame - stretch.start <= _TIMING_FRAMES


def describe_disagreements(stretches: list[Disagreement]) -> Iterator[str]:
    longest = sorted(stretches, key=lambda each: each.start - each.stop)[:_STRETCHES_SHOWN]
    for each in sorted(longest, key=lambda each: each.start):
        frames, reason = f"{each.start}:{each.stop}", f" ({each.state})" if each.state else ""
        yield f"  frames {frames:<14} {each.other} instead of {each.recorded}{reason}"
    if len(stretches) > len(longest):
        yield f"Those are the longest of {len(stretches)}; the viewer and --json have all."
