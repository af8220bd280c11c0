import numpy as np
from hypothesis import example, given, settings
from hypothesis import strategies as st

from mspacbot.bench import memory
from mspacbot.core.state import Phase
from mspacbot.editions.atari.edition import next_late_fruit
from mspacbot.editions.atari.lattice import exits_of, tracks_of
from mspacbot.editions.atari.model import advance
from mspacbot.editions.atari.world import WORLD, is_penned
from mspacbot.editions.worlds import CAUGHT, GHOSTS
from tests.cartridge import first_of_maze, random_play, read_maze, undisturbed_play

NOT_IN_MEMORY = {"points", "fruit_x", "fruit_y", "full_fright_ticks"}


def test_each_frame_is_predicted_exactly():
    events = {"fright": 0, "pause": 0}
    for shot in undisturbed_play():
        if shot.drawn.fruit and not shot.now.fruit:
            continue  # The fruit's path is not modelled.
        world, truth = shot.drawn.world.copy(), shot.now.world
        world.fruit_x = 0
        advance(world, exits_of(read_maze(shot.picture)), shot.stick.value)
        wrong = [name for name in WORLD.names if not np.array_equal(world[name], truth[name])]
        assert set(wrong) <= NOT_IN_MEMORY
        assert world.points == shot.now.score - shot.drawn.score
        events["fright"] += truth.fright_ticks > 0
        events["pause"] += truth.pause_ticks > 0
    assert all(events.values())


def test_she_is_caught_when_the_cartridge_says_so():
    deaths = [s for s in random_play() if (s.drawn.phase, s.now.phase) == (Phase.PLAY, Phase.DYING)]
    assert len(deaths) > 3
    for shot in deaths:
        world = shot.drawn.world.copy()
        advance(world, exits_of(read_maze(shot.picture)), shot.stick.value)
        assert world.outcome == CAUGHT


def test_a_late_levels_fruit_follows_from_the_clock():
    shots = random_play()
    ends = [i for i, s in enumerate(shots) if s.drawn.phase != s.now.phase == Phase.LEVEL_CLEAR]
    for index in (ends[6], ends[7]):
        fruit, clock = shots[index].now[memory.FRUIT_AND_LIVES] >> 4, shots[index].now[memory.CLOCK]
        assert next_late_fruit(fruit, clock) == shots[index + 150].now[memory.FRUIT_AND_LIVES] >> 4


@settings(max_examples=25, deadline=None, derandomize=True)
@given(st.integers(1, 4), st.lists(st.integers(0, 8), min_size=40, max_size=40))
def test_no_one_ever_leaves_the_corridors(number, sticks):
    shot = first_of_maze(number)
    maze, world = read_maze(shot.picture), shot.now.world.copy()
    for stick in np.repeat(sticks, 15):
        advance(world, exits_of(maze), stick)
        assert tracks_of(maze)[world.x, world.y]
        for ghost in range(GHOSTS):
            on_track = tracks_of(maze)[world.ghost_x[ghost], world.ghost_y[ghost]]
            assert on_track or is_penned(world.mode[ghost])


@settings(max_examples=60, deadline=None, derandomize=True)
@given(st.integers(12, 171), st.integers(2, 158), st.integers(0, 3), st.integers(0, 16))
@example(12, 2, 0, 7)
def test_even_a_misread_world_stays_within_the_tables(x, y, heading, mode):
    shot = first_of_maze(1)
    exits, world = exits_of(read_maze(shot.picture)), shot.now.world.copy()
    world.x, world.y, world.heading, world.pills_left = x, y, heading, 999
    world.ghost_x[0], world.ghost_y[0] = 183 - x, 160 - y
    world.ghost_heading[0], world.mode[0] = heading, mode
    for _ in range(500):
        advance(world, exits, 0)
    assert all(2 <= y <= 158 for y in (world.y, *world.ghost_y))
    assert all(12 <= x <= 171 for x in (world.x, *world.ghost_x))
