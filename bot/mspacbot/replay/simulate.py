"""Plays on from a moment in the forward model, for a game that cannot be run again."""

import random
from collections.abc import Iterator
from dataclasses import replace

from mspacbot.core.agent import Agent
from mspacbot.core.state import GameState, Phase
from mspacbot.core.step import Step
from mspacbot.editions.forecast import next_state
from mspacbot.editions.registry import EDITIONS
from mspacbot.loop import Pipeline
from mspacbot.vision.readers import vision_of


def simulate(state: GameState, pipeline: Pipeline, frames: int) -> Iterator[Step]:
    """The steps from `state` on. They end early where she is caught or the maze is cleared.

    `state` must come from a tracker, whose belief is then taken for the truth.
    """
    edition, dice = EDITIONS[state.edition], random.Random(pipeline.seed)
    paint = vision_of(edition).paint
    for _ in range(frames):
        picture = paint(state)
        yield (step := pipeline.answer(picture, replace(state, draw=edition.drawing(picture))))
        if state.phase in (Phase.DYING, Phase.LEVEL_CLEAR):
            return
        state = next_state(state, step.decision.move, dice.getrandbits(31))
        state = replace(state, time=step.state.time + 1 / edition.frames_per_second)


def survives(state: GameState, agent: Agent, frames: int) -> bool:
    """Whether `agent`, starting afresh at `state`, keeps her alive for so many frames."""
    steps = simulate(state, Pipeline(agent), frames)
    return all(step.state.phase is not Phase.DYING for step in steps)
