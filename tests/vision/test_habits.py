"""What the tracker learns of each sprite: a ghost's habit, and the beat of its strides."""

import numpy as np

from mspacbot.agents.registry import create_agent
from mspacbot.bench.simulation import reading_of
from mspacbot.core.joystick import Joystick
from mspacbot.editions.arcade.edition import ARCADE
from mspacbot.editions.arcade.game import SimulatedGame
from mspacbot.editions.arcade.habits import BOTTOM_LEFT, SHORTEST, TOP_LEFT, TOP_RIGHT
from mspacbot.editions.arcade.strides import BEAT_FRAMES
from mspacbot.editions.arcade.world import OUTSIDE
from mspacbot.loop import Pipeline
from tests.machine_games import machine_game, play


def watch(seed, frames, change):
    """Yields the true world and the believed one, while the planner plays."""
    game, held = SimulatedGame(seed), Joystick.NOOP
    pipeline = Pipeline(create_agent("planner", {"depth": 16, "width": 8}), edition=ARCADE)
    while game.frames < frames and not game.is_over:
        change(game.world)
        state = pipeline.tracker.follow(reading_of(game), game.frames / 60, held)
        held = pipeline.decide(state).move
        if state.inferred is not None:
            yield game.world, state.inferred.worlds[0]
        game.advance(held)


def test_a_ghost_is_known_by_its_habit_and_not_by_its_colour():
    habits = [TOP_RIGHT, BOTTOM_LEFT, TOP_LEFT, SHORTEST]

    def change(world):
        world.rules.habit[:4] = habits

    believed = np.array([belief.rules.habit[:4].copy() for _, belief in watch(3, 4500, change)])
    assert [np.bincount(each).argmax() for each in believed[-200:].T] == habits


def test_sprites_that_keep_their_own_beats_are_still_foreseen_exactly():
    phases = np.random.default_rng(0).integers(1, BEAT_FRAMES, 9)

    def change(world):
        world.phase[:] = phases

    pairs = watch(0, 1500, change)
    slacks = [int(belief.rules.slack) for world, belief in pairs if world.mode[1] == OUTSIDE]
    assert len(slacks) > 300
    assert np.mean(slacks) < 0.1


def test_a_ghost_that_turns_back_is_told_from_one_that_turns_at_random():
    habits = ("reversing", "random", "random", "random")
    states = []
    for seed in range(1000, 1003):  # In one short game it may happen to turn back only twice.
        game = machine_game(seed, habits=habits, cuts_corners=False, fright_factor=0.01)
        states += play(game, Pipeline(create_agent("planner", {"depth": 8}), edition=ARCADE), 2400)
    fickle, *others = np.mean([state.rules.turns_back for state in states if state.rules], axis=0)
    assert fickle > 5 + 2 * max(others)
