"""The cartridge's frame counter, of which the picture shows only the low five bits."""

import numpy as np
import pytest

from mspacbot.agents.registry import create_agent
from mspacbot.bench.match import Protocol
from mspacbot.bench.memory import CLOCK, Memory, set_clock, skip_level
from mspacbot.bench.rig import new_rig
from mspacbot.core.compiled import records
from mspacbot.core.state import Phase
from mspacbot.editions.atari.world import new_worlds
from mspacbot.loop import Onlooker, Pipeline
from mspacbot.vision.atari.track.notes import NOTES
from mspacbot.vision.atari.track.resampling import keep_the_best


def clock_error(rig, step):
    """The picture shows the frame before the one that memory has."""
    return (int(step.state.inferred.worlds[0].clock) - Memory.of(rig.console)[CLOCK] + 1) % 256


def test_a_benchmark_starts_the_clock_anywhere():
    clocks = [Memory.of(new_rig(Protocol(), seed).console)[CLOCK] for seed in range(6)]
    assert len({clock // 64 for clock in clocks}) > 1
    assert len({clock % 8 for clock in clocks}) > 1


@pytest.mark.parametrize("clock", [33, 64, 150, 255])
def test_the_low_six_bits_are_found_from_any_start_and_kept_through_her_deaths(clock):
    rig, errors = new_rig(Protocol(max_frames=2600), 1), []
    set_clock(rig.console, clock)
    for step in rig.steps(Pipeline(Onlooker(), edition=rig.edition)):
        if step.state.phase is Phase.PLAY:
            errors.append(clock_error(rig, step) % 64)
    assert step.state.lives == 0
    assert set(errors[300:]) == {0}  # The sixth shows in the ghosts' first turns.


@pytest.mark.parametrize("clock", [97, 200])
def test_the_seventh_bit_is_found_in_the_maze_where_it_times_the_ghosts(clock):
    rig = new_rig(Protocol(max_frames=6000), 1)
    set_clock(rig.console, clock)
    for step in rig.steps(Pipeline(create_agent("planner"), edition=rig.edition)):
        memory = Memory.of(rig.console)
        if memory.maze < 4 and memory.phase is Phase.PLAY:
            skip_level(rig.console)
        elif step.state.phase is Phase.PLAY:
            error = clock_error(rig, step)
    assert error % 128 == 0


@pytest.mark.parametrize("true_clock", [0, 64, 128, 192])
def test_the_top_bits_that_once_explained_the_ghosts_outlast_any_chance(true_clock):
    worlds, notes, random = new_worlds(32), records(NOTES), np.random.default_rng(0)
    worlds["clock"] = np.arange(32) // 8 * 64
    keep_the_best(worlds, notes[0], (worlds["clock"] != true_clock).astype(np.int64))
    for _ in range(100):
        costs = random.integers(2, size=32)
        costs[7::8] = 0
        keep_the_best(worlds, notes[0], costs)
        assert worlds["clock"][::8].tolist() == [(true_clock + 64 * n) % 256 for n in range(4)]
