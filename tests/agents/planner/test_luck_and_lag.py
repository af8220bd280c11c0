"""What a plan may not count on: random turns, and the very frame on which a key lands."""

import json
from dataclasses import replace
from itertools import islice

import numpy as np
import pytest

from mspacbot.agents.planner import follow
from mspacbot.agents.planner.agent import STALL_MEMORY_PICTURES
from mspacbot.agents.planner.maze_tables import tables_of
from mspacbot.agents.planner.terms import prices_for
from mspacbot.agents.registry import create_agent
from mspacbot.bench.match import Protocol
from mspacbot.bench.rig import SimulatedRig
from mspacbot.core.joystick import Joystick
from mspacbot.core.state import Phase
from mspacbot.editions import forward
from mspacbot.editions.arcade.edition import ARCADE
from mspacbot.editions.arcade.forward_model import MODEL
from mspacbot.editions.arcade.game import SimulatedGame
from mspacbot.editions.arcade.ghosts import BAD_LUCK, choose_turn, frighten
from mspacbot.editions.arcade.levels import FIRST_CHASE_FRAMES, SCATTER_FRAMES
from mspacbot.editions.arcade.world import RED, from_screen
from mspacbot.editions.worlds import DOWN, LEFT, RIGHT, UP
from mspacbot.loop import Pipeline


def first_frame():
    game = SimulatedGame(0)
    return game, game.world, tables_of(game.maze, MODEL).exits


@pytest.mark.parametrize(("her_x", "toward", "away"), [(11, LEFT, RIGHT), (211, RIGHT, LEFT)])
def test_with_bad_luck_a_ghost_hunts_her_or_flees(her_x, toward, away):
    _, world, exits = first_frame()
    world.chance, (world.x, world.y) = BAD_LUCK, from_screen(her_x, 260)
    world.ghost_x[RED], world.ghost_y[RED] = from_screen(75, 253)  # Above a fork.
    world.ghost_heading[RED], turns = DOWN, []
    for world.edible[RED] in (False, True):
        choose_turn(world, exits, RED)
        turns.append((world.gaze[RED], forward.guesses(world)))
    assert turns == [(toward, 0), (away, 1)]


def test_a_new_fright_begins_with_no_guesses():
    _, world, _ = first_frame()
    world.chance = BAD_LUCK - 3
    assert forward.guesses(world) == 3
    frighten(world)
    assert forward.guesses(world) == 0


@pytest.mark.parametrize("change", [SCATTER_FRAMES[1], SCATTER_FRAMES[1] + FIRST_CHASE_FRAMES])
def test_in_a_sampled_world_a_change_of_mode_comes_late_but_never_twice(change):
    for mode_frames, expected in ((change - 10, change - 14), (change + 1, change + 1)):
        _, world, _ = first_frame()
        world.mode_frames = mode_frames
        forward.draw_sample(world, 0)
        assert world.mode_frames == expected


@pytest.mark.parametrize(("pause_frames", "frames_played"), [(40, 0), (3, 0), (1, 2), (0, 3)])
def test_keys_that_land_in_a_pause_move_nothing(pause_frames, frames_played):
    game, world, exits = first_frame()
    world.pause_frames = pause_frames
    follow.move_to_landing(game.worlds, exits, np.full(3, Joystick.LEFT.value, np.int8), 1.0)
    assert (world.clock, world.pause_frames) == (frames_played, 0)


def test_an_early_key_does_not_cost_her_the_power_pill_if_it_lands_a_frame_sooner():
    game, world, exits = first_frame()
    world.x, world.y = world.power_x[0], world.power_y[0] + 12
    world.heading, course = UP, MODEL.new_worlds(20)
    follow.foresee(game.worlds, np.array([UP, UP]), exits, course)
    bite = int(np.argmax(course["fright_frames"] > 0))
    for frame in range(bite + 1, len(course)):
        course[frame] = course[frame - 1]
        forward.advance(course[frame], exits, Joystick.DOWN.value)
    keys = [follow.way_to_press(course, now, exits, 1, 8, True) for now in range(bite + 2)]
    assert bite > 5
    assert keys == [UP] * (bite + 1) + [DOWN]


@pytest.mark.parametrize(("elapsed_frames", "margin"), [(1, 10), (4, 13), (40, 16)])
def test_a_stall_widens_the_margin_for_a_while(elapsed_frames, margin):
    planner, twin = create_agent(), create_agent()
    rig = SimulatedRig(Protocol(edition="arcade", from_pixels=False), 1000)
    state = next(islice(rig.steps(Pipeline(planner, edition=ARCADE)), 200, None)).state

    def margin_of(agent):
        plan, tables = agent.think(state)
        return prices_for(
            agent.params, state, plan.roots, tables, agent._counts, 8, 8
        ).margin_pixels

    planner.decide(replace(state, elapsed_frames=elapsed_frames))
    planner.decide(replace(state, phase=Phase.READY))
    twin.restore(json.loads(json.dumps(planner.save())))
    assert (margin_of(planner), margin_of(twin)) == (margin, margin)
    for frame in range(6 * STALL_MEMORY_PICTURES):
        twin.decide(replace(state, frame=frame, elapsed_frames=0))
    planner.reset(0)
    assert (margin_of(planner), margin_of(twin)) == (10, 10)


@pytest.mark.parametrize(("pixels", "holds"), [(0, True), (1, True), (12, False)])
def test_a_plan_outlasts_a_slight_drift(pixels, holds):
    game, world, exits = first_frame()
    ways, course = np.array([LEFT] * 4), MODEL.new_worlds(32)
    world.chance = BAD_LUCK
    follow.foresee(game.worlds, ways, exits, course)
    world.ghost_x[RED] += pixels
    assert follow.holds(game.worlds, course, ways, exits) == holds
