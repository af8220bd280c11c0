"""What a clip demands of every later reader and agent."""

import json
import re
from collections import Counter, deque
from collections.abc import Mapping
from typing import Any, NamedTuple

from mspacbot.core.agent import Agent
from mspacbot.core.errors import InputError
from mspacbot.core.joystick import Direction
from mspacbot.core.state import GhostName, GhostState, Phase
from mspacbot.core.step import Step
from mspacbot.editions.scoring import FRUITS
from mspacbot.recording.reader import Recording
from mspacbot.recording.schema import Expectation
from mspacbot.replay.continuation import Continuation
from mspacbot.replay.rerun import Rerun

PLACE_TOLERANCE = 2.0
"""In pixels. A place that was judged by eye is no more exact than this."""

_DIRECTIONS = tuple(direction.label for direction in Direction)
_NUMBER = ()
_MOVER = {"x": _NUMBER, "y": _NUMBER, "direction": _DIRECTIONS}
_GHOST = {**_MOVER, "state": tuple(GhostState)}
FIELDS: Mapping[str, tuple[str, ...]] = {
    "phase": tuple(Phase),
    **dict.fromkeys(("maze", "level", "score", "lives", "pills", "power_pills", "ghosts"), _NUMBER),
    **{f"player.{key}": words for key, words in _MOVER.items()},
    **{f"{name}.{key}": words for name in GhostName for key, words in _GHOST.items()},
    **{"fruit.kind": FRUITS, "fruit.x": _NUMBER, "fruit.y": _NUMBER},
}
"""What can be expected of a reading, with the words that each field takes."""


class Outcome(NamedTuple):
    expectation: Expectation
    failure: str | None
    simulated: bool

    @property
    def was_played(self) -> bool:
        return self.expectation.tests_the_agent and not str(self.failure).startswith("not checked")

    def __str__(self) -> str:
        if self.failure:
            return f"Fails: {self.expectation}; {self.failure}."
        return f"Holds{' in a simulation' * self.simulated}: {self.expectation}."


def parse_frames(text: str, within: range) -> range:
    """Parse `A:B` as a Python slice, where either end may be left out, or a single frame."""
    match = re.fullmatch(r"\s*([0-9]{0,12})(:?)([0-9]{0,12})\s*", text)
    if match is None or not text.strip():
        raise InputError(f"{text!r} names no frames. Write A:B, as in 1200:1500.")
    start = int(match[1] or within.start)
    stop = int(match[3] or within.stop) if match[2] else start + 1
    frames = range(max(start, within.start), min(stop, within.stop))
    if not frames:
        raise InputError(
            f"There are no frames in {text}. Choose within {within.start}:{within.stop}."
        )
    return frames


def parse_forbidden(text: str, clip: range) -> Expectation:
    """Parse `left`, `left@1490` or `left@1480:1490`."""
    direction, frames = _split_frames(text, clip)
    return _check_claim(
        Expectation(kind="forbid", start=frames.start, stop=frames.stop, value=direction)
    )


def parse_expected(text: str, clip: range) -> Expectation:
    """Parse `score=120`, `red.state=edible@1490`, `move=left@1490` or `survives@1400`."""
    claim, frames = _split_frames(text, clip)
    if claim == "survives":
        start = frames.start if "@" in text else clip.start
        return Expectation(kind="survives", start=start, stop=start + 1, value="")
    field, _, value = (part.strip() for part in claim.partition("="))
    kind: Any = "move" if field == "move" else "reading"
    return _check_claim(
        Expectation(kind=kind, start=frames.start, stop=frames.stop, field=field, value=value)
    )


def _check_claim(expectation: Expectation) -> Expectation:
    """Refuse a claim that means nothing, since it would always hold."""
    field, value = expectation.field, expectation.value
    if expectation.tests_the_agent:
        if expectation.kind != "survives" and value not in _DIRECTIONS:
            raise InputError(f"{value!r} is no move. Choose from: {', '.join(_DIRECTIONS)}.")
        return expectation
    if field not in FIELDS:
        raise InputError(
            f"{field!r} is not read. Write survives, move=DIRECTION, or FIELD=VALUE with: "
            f"{', '.join(FIELDS)}."
        )
    words = FIELDS[field]
    if not (value in (*words, "null") or (not words and re.fullmatch(r"[0-9]+(\.[0-9]+)?", value))):
        raise InputError(f"{field} cannot be {value!r}. Give {', '.join(words) or 'a number'}.")
    return expectation


def _split_frames(text: str, clip: range) -> tuple[str, range]:
    claim, at, frames = text.partition("@")
    return claim.strip().lower(), parse_frames(frames, clip) if at else clip[-1:]


def check(recording: Recording, agent: Agent | None = None) -> tuple[list[Outcome], list[str]]:
    """Test each expectation with today's code. Returns the outcomes, and remarks on the rerun."""
    rerun = Rerun(recording, agent)
    expectations = recording.header.expectations
    for each in expectations:
        _check_claim(each)
    failures: dict[Expectation, str] = {}
    simulated = set()
    frames_seen: Counter[Expectation] = Counter()
    for each in expectations:
        if each.tests_the_agent and rerun.has_substitute:
            failures[each] = "not checked, since the recorded agent could not be run"
        elif each.kind == "survives":
            try:
                future = Continuation(rerun, each.start)
            except InputError as error:
                failures[each] = f"not checked. {error}".rstrip(".")
                continue
            deque(future.steps(), maxlen=0)
            if future.is_simulated:
                simulated.add(each)
                rerun.remark(f"Her survival is simulated, since {future.why_simulated}.")
            if not future.survived:
                failures[each] = future.describe()
    for _, step, _ in rerun.pairs():
        for each in dict.fromkeys(expectations):
            if each.start <= step.state.frame < each.stop:
                frames_seen[each] += 1
                if found := _violation(each, step):
                    failures.setdefault(each, f"frame {step.state.frame} gives {found}")
    for each in expectations:
        if frames_seen[each] < max(each.stop - each.start, 1):
            failures.setdefault(each, "its frames are missing")
    outcomes = [Outcome(each, failures.get(each), each in simulated) for each in expectations]
    return outcomes, rerun.remarks


def _violation(expectation: Expectation, step: Step) -> str | None:
    """What was found instead, if the expectation fails on this step."""
    if expectation.tests_the_agent:
        move = step.decision.move
        goes = any(way.label == expectation.value for way in move.directions)
        return move.name if expectation.kind == ("forbid" if goes else "move") else None
    found = _read_field(step, expectation.field)
    if isinstance(found, int | float) and expectation.value != "null":
        tolerance = PLACE_TOLERANCE if expectation.field.endswith((".x", ".y")) else 0
        holds = abs(found - float(expectation.value)) <= tolerance
    else:
        holds = expectation.value == ("null" if found is None else found)
    return None if holds else json.dumps(found)


def _read_field(step: Step, field: str) -> Any:
    line = step.state.to_dict()
    line |= {ghost["name"]: ghost for ghost in line["ghosts"]}
    name, _, key = field.partition(".")
    value = line.get(name)
    if isinstance(value, list):
        return len(value)
    return value[key] if key and value else value
