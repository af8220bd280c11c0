"""The one loop that live play, benchmarks, replays and the Python API share.

    1. capture    an image, from a window, the built-in emulator or a file    devices/
    2. normalise  it to a `Frame`: the game at its edition's size and colours vision/lens.py
    3. read       the maze, pills, sprites and score that the picture shows   vision/NAME/reader.py
    4. track      them into a `GameState`, with what no one picture shows     vision/NAME/tracker.py
    5. decide     on a move                                                   agents/
    6. act        by holding keys, or the stick of a console                  `Controls`

Whoever supplies the frames does 1 and 2. `Pipeline` does 3 to 5, and `run` joins them to 6.
"""

import reprlib
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import cast

from mspacbot.core.agent import Agent
from mspacbot.core.arrays import Picture, Plain
from mspacbot.core.chance import seed_for
from mspacbot.core.decision import Decision
from mspacbot.core.edition import Edition
from mspacbot.core.errors import InputError
from mspacbot.core.frame import Controls, Frame
from mspacbot.core.joystick import Direction, Joystick
from mspacbot.core.records import checked
from mspacbot.core.rules import MeasuredRules
from mspacbot.core.state import GameState, Phase
from mspacbot.core.step import Step
from mspacbot.editions.registry import BUILT_IN, EDITIONS
from mspacbot.editions.worlds import WAY_OF_STICK
from mspacbot.vision.readers import vision_of
from mspacbot.vision.tracker import BaseTracker

WAIT = Decision(Joystick.NOOP)
PHASES_WITH_A_MOVE = (Phase.READY, Phase.PLAY, Phase.PAUSE)


def sample_frames(edition: Edition) -> Iterator[Frame]:
    """A few frames of made-up play, on which to run every kernel before a real game begins."""
    paint, rate = vision_of(edition).sample_picture, edition.frames_per_second
    return (Frame(paint(index), index / rate, edition) for index in range(4))


class Onlooker(Agent):
    """An agent that never moves, for jobs that need only the reading."""

    name = "onlooker"

    def decide(self, state: GameState) -> Decision:
        return WAIT


class Pipeline:
    """From a picture to a decision, with no I/O and no clock: equal input gives equal output.

    Without an `edition`, it takes that of each game's first frame. `art` comes from the lens, and
    `rules` from the lens's profile.
    """

    def __init__(
        self,
        agent: Agent,
        seed: int = 0,
        edition: Edition | None = None,
        art: Plain | None = None,
        rules: MeasuredRules | None = None,
    ) -> None:
        self.edition, self.art, self.rules = edition, art, rules
        self.agent = agent
        self.seed = seed
        self._is_edition_fixed = edition is not None
        self.reset()

    def reset(self) -> None:
        """Forget everything, for a new game."""
        self._tracker: BaseTracker | None = None
        self.unanswered: Step | None = None
        """The step on which the agent raised an exception, if it has done so."""
        # The agent gets a derived seed, so that it shares no random numbers with a benchmark game.
        self.agent.reset(seed_for("agent", self.seed))

    @property
    def tracker(self) -> BaseTracker:
        if self._tracker is None:
            assert self.edition is not None, "No picture has told the edition yet."
            self._tracker = vision_of(self.edition).tracker()
            if self.art:
                self._tracker.use_art(self.art)
            if self.rules:
                self._tracker.use_rules(self.rules)
        return self._tracker

    def step(self, frame: Frame, held: Joystick) -> Step:
        self._take_edition(frame.edition)
        return self.answer(frame.picture, _read(self.tracker, frame, held))

    def answer(self, picture: Picture, state: GameState) -> Step:
        self.unanswered = None
        try:
            return Step(picture, state, self.decide(state))
        except BaseException:
            self.unanswered = Step(picture, state, WAIT)
            raise

    def decide(self, state: GameState) -> Decision:
        """The agent is asked only while Ms. Pac-Man can be steered."""
        if state.phase not in PHASES_WITH_A_MOVE or state.player is None:
            return WAIT
        decision = _checked(self.agent.decide(state), self.agent)
        if len(decision.move.directions) < 2 or EDITIONS[state.edition].has_diagonals:
            return decision
        way = WAY_OF_STICK[decision.move.value, state.player.direction or Direction.UP]
        return replace(decision, move=Joystick.toward(way))

    def warm_up(self, edition: Edition | None = None) -> None:
        """Compile or load every kernel now, so that the game's first frames do not wait."""
        self.edition = edition or self.edition or BUILT_IN
        tracker = vision_of(self.edition).tracker()
        for frame in sample_frames(self.edition):
            self.decide(replace(_read(tracker, frame, Joystick.NOOP), phase=Phase.PLAY))
        self.reset()

    def save(self) -> Plain:
        tracker = None if self._tracker is None else self._tracker.save()
        return {
            "tracker": tracker,
            "art": None if tracker else self.art,
            "rules": None if tracker or not self.rules else self.rules.model_dump(mode="json"),
            "agent": self.agent.save(),
        }

    def restore(self, saved: Plain) -> None:
        """A snapshot does not name its edition, so the pipeline must know it."""
        self._tracker, self.art = None, saved.get("art")
        self.rules = checked(MeasuredRules | None, saved.get("rules"))
        if self.art:  # Damaged art must raise now, not at the first picture.
            self.tracker.use_art(self.art)
            self._tracker = None
        if saved["tracker"] is not None:
            self.tracker.restore(saved["tracker"])
        self.agent.restore(saved["agent"])

    def _take_edition(self, edition: Edition) -> None:
        if self.edition not in (None, edition) and (self._is_edition_fixed or self._tracker):
            raise InputError(
                f"The picture has changed to the {edition.name} edition in mid-game. "
                "Begin a new game for it."
            )
        self.edition = edition


def _read(tracker: BaseTracker, frame: Frame, held: Joystick) -> GameState:
    state = tracker.update(frame, held)
    # The state is frozen, but nobody else holds it yet, and `replace` is slow.
    object.__setattr__(state, "draw", frame.edition.drawing(frame.picture))
    return state


def _checked(decision: object, agent: Agent) -> Decision:
    if not isinstance(decision, Decision):
        fault = f"{reprlib.repr(decision)}, not a Decision"
    elif isinstance(move := cast(object, decision.move), Joystick):
        return decision
    else:
        fault = f"a Decision whose move is {reprlib.repr(move)}, not a Joystick"
    raise InputError(
        f"The `decide` of {agent.name} returned {fault}. "
        "Return Decision(Joystick.LEFT), or Decision(Joystick.toward(direction))."
    )


def run(frames: Iterable[Frame], pipeline: Pipeline, controls: Controls) -> Iterator[Step]:
    """Play `frames`. Each step is yielded after its move is made, to be recorded or shown."""
    for frame in frames:  # Capture, normalise.
        step = pipeline.step(frame, controls.held)  # Read, track, decide.
        controls.hold(step.decision.move)  # Act.
        yield step
