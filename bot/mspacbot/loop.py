"""The one loop that live play, benchmarks, replays and the Python API share."""

import math
import os
import reprlib
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from pkgutil import resolve_name
from typing import Any, cast

import numpy as np

from mspacbot.agents.registry import DEFAULT_AGENT, create_agent
from mspacbot.calibrate.lens import Lens
from mspacbot.core.agent import Agent, AgentParams
from mspacbot.core.arrays import Picture, Plain, Rgb
from mspacbot.core.chance import seed_for
from mspacbot.core.decision import Decision
from mspacbot.core.edition import Edition
from mspacbot.core.errors import InputError
from mspacbot.core.frame import Controls, Frame
from mspacbot.core.joystick import Direction, Joystick
from mspacbot.core.state import GameState, Phase
from mspacbot.core.step import Step
from mspacbot.editions import EDITIONS
from mspacbot.editions.atari.edition import ATARI
from mspacbot.editions.worlds import WAY_OF_STICK
from mspacbot.vision.tracker import BaseTracker

WAIT = Decision(Joystick.NOOP)
_PHASES_WITH_A_MOVE = (Phase.READY, Phase.PLAY, Phase.PAUSE)


def new_tracker(edition: Edition) -> BaseTracker:
    """Imported only now, so that no edition pays for another's kernels."""
    tracker: BaseTracker = resolve_name(f"mspacbot.vision.{edition.name}.tracker:Tracker")()
    return tracker


def sample_frames(edition: Edition) -> Iterator[Frame]:
    """A made-up moment of play, to run every kernel on before a real game begins."""
    paint = resolve_name(f"mspacbot.vision.{edition.name}.sample:sample_picture")
    return (Frame(paint(index), index / edition.frames_per_second) for index in range(4))


def edition_of(picture: Picture) -> Edition:
    """No two editions are of one size."""
    return next(each for each in EDITIONS.values() if picture.shape == (each.height, each.width))


class Onlooker(Agent):
    """For when only the reading matters."""

    name = "onlooker"

    def decide(self, state: GameState) -> Decision:
        return WAIT


class Pipeline:
    """From a picture to a decision, with no I/O and no clock: equal input gives equal output.

    Without an `edition`, each game's first picture tells it.
    """

    def __init__(self, agent: Agent, seed: int = 0, edition: Edition | None = None) -> None:
        self.edition = edition
        self.agent = agent
        self.seed = seed
        self._is_edition_fixed = edition is not None
        self.reset()

    def reset(self) -> None:
        """Forget everything, for a new game."""
        self._tracker: BaseTracker | None = None
        self.unanswered: Step | None = None
        """The step on which the agent raised, if it has."""
        # The same seed runs the game in a benchmark, whose dice the agent must not have.
        self.agent.reset(seed_for("agent", self.seed))

    @property
    def tracker(self) -> BaseTracker:
        if self._tracker is None:
            assert self.edition is not None, "No picture has told the edition yet."
            self._tracker = new_tracker(self.edition)
        return self._tracker

    def step(self, frame: Frame, held: Joystick) -> Step:
        self._take_edition(edition_of(frame.picture))
        state, self.unanswered = self.tracker.update(frame, held), None
        try:
            return Step(frame.picture, state, self.decide(state))
        except BaseException:
            self.unanswered = Step(frame.picture, state, WAIT)
            raise

    def decide(self, state: GameState) -> Decision:
        """The agent is asked only while she has a move."""
        if state.phase not in _PHASES_WITH_A_MOVE or state.player is None:
            return WAIT
        decision = _checked(self.agent.decide(state), self.agent)
        if len(decision.move.directions) < 2 or EDITIONS[state.edition].has_diagonals:
            return decision
        way = WAY_OF_STICK[decision.move.value, state.player.direction or Direction.UP]
        return replace(decision, move=Joystick.toward(way))

    def warm_up(self, edition: Edition | None = None) -> None:
        """Compile or load every kernel now, so that the game's first frames do not wait."""
        self.edition = edition or self.edition or ATARI
        tracker = new_tracker(self.edition)
        for frame in sample_frames(self.edition):
            self.decide(replace(tracker.update(frame, Joystick.NOOP), phase=Phase.PLAY))
        self.reset()

    def save(self) -> Plain:
        tracker = None if self._tracker is None else self._tracker.save()
        return {"tracker": tracker, "agent": self.agent.save()}

    def restore(self, saved: Plain) -> None:
        """A snapshot does not name its edition, so the pipeline must know it."""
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
    for frame in frames:
        step = pipeline.step(frame, controls.held)
        controls.hold(step.decision.move)
        yield step


class Bot:
    """A player for programs that bring their own emulator: images in, joystick out."""

    def __init__(
        self,
        agent: str | Agent = DEFAULT_AGENT,
        seed: int = 0,
        profile: str | os.PathLike[str] | None = None,
        params: AgentParams | Mapping[str, Any] | str | os.PathLike[str] | None = None,
        frames_per_call: int = 1,
    ) -> None:
        if frames_per_call < 1:
            raise InputError(f"frames_per_call is {frames_per_call}. Give 1 or more.")
        if isinstance(agent, Agent) and params is not None:
            raise InputError("An Agent object has its parameters already. Leave out params=.")
        player = agent if isinstance(agent, Agent) else create_agent(agent, params)
        self._lens = Lens(profile)
        self._pipeline = Pipeline(player, seed)
        self._frames_per_call = frames_per_call
        self.reset()

    def reset(self) -> None:
        """A new game begins."""
        self._pipeline.reset()
        self.state = GameState(frame=0, edition=(self._pipeline.edition or ATARI).name)
        self.decision = WAIT
        self._time: float | None = None

    def act(self, frame: Rgb, time: float | None = None) -> Joystick:
        """The move for an RGB image taken at `time` seconds."""
        is_rgb = isinstance(frame, np.ndarray) and frame.ndim == 3 and frame.shape[2] == 3
        if not is_rgb or frame.dtype != np.uint8:
            raise InputError("Bot.act takes an RGB image: a uint8 array of (height, width, 3).")
        if time is None:
            seconds = self._frames_per_call / EDITIONS[self.state.edition].frames_per_second
            time = 0.0 if self._time is None else self._time + seconds
        elif not math.isfinite(time) or (self._time is not None and time < self._time):
            raise InputError(f"time is {time}, after {self._time}. Give seconds that only rise.")
        self._time = time
        step = self._pipeline.step(Frame(self._lens.look(frame), time), self.decision.move)
        self.state, self.decision = step.state, step.decision
        return step.decision.move
