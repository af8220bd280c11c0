"""Deaths, levels and ends of games in programs that do not announce them."""

from itertools import groupby

import numpy as np
import pytest

from mspacbot.core.joystick import Direction, Joystick
from mspacbot.core.state import Change, Fruit, Ghost, GhostName, GhostState, Phase, Player
from mspacbot.editions.forecast import Forecast
from mspacbot.vision.arcade.reading import Banner
from mspacbot.vision.arcade.track.tracker import Tracker
from mspacbot.vision.scorekeeper import NO_GAME_OVER_SHOWN, Scorekeeper, Shown
from tests.vision.arcade_art import full_maze

HOMES = (111, 116), (111, 140), (95, 140), (127, 140)


def scene(her=(111, 212), red=HOMES[0], eaten=0, maze=1, **rest):
    places = zip(GhostName, (red, *HOMES[1:]), strict=True)
    ghosts = tuple(Ghost(name, *at, GhostState.NORMAL, Direction.LEFT) for name, at in places)
    reading = full_maze(maze, **{"level_fruits": 0} | rest)
    pills = reading.pills & (np.cumsum(reading.pills) > eaten)
    return reading._replace(player=Player(*her, Direction.LEFT), ghosts=ghosts, pills=pills)


def opening(**rest):
    return [scene((111 - n, 212), (111 - n, 116), **rest) for n in [0, 0, 0, *range(1, 20)]]


def chase(gap=0, **rest):
    """Along the bottom corridor, until the red ghost is so near."""
    return [scene((40, 260), (40 + gap + n, 260), **rest) for n in range(30, -1, -1)]


def watch(readings):
    tracker = Tracker()
    return [tracker.follow(each, n / 60, Joystick.NOOP) for n, each in enumerate(readings)]


def phases(states):
    return [phase for phase, _ in groupby(state.phase for state in states)]


def test_sprites_put_back_at_their_start_tell_a_death():
    states = watch([*chase(score=500, eaten=50), *opening(score=500, eaten=50, lives=1)])
    assert phases(states) == [Phase.PLAY, Phase.DYING, Phase.READY, Phase.PLAY]
    assert {(state.score, state.level, state.change) for state in states} == {(500, 1, None)}


@pytest.mark.parametrize("maze", [1, 2])
def test_a_level_that_ends_on_time_with_a_bonus_is_counted(maze):
    states = watch([*chase(60, score=500, eaten=50), *opening(score=15_505, maze=maze)])
    assert phases(states) == [Phase.PLAY, Phase.LEVEL_CLEAR, Phase.READY, Phase.PLAY]
    assert (states[-1].score, states[-1].level) == (15_505, 2)
    assert not any(state.change for state in states)


def test_a_last_pill_that_is_never_seen_to_go_ends_the_level():
    """The sprites are put back at once, and the new pills are drawn a picture later."""
    half_drawn = opening(score=510, eaten=210)[0]
    last_pill = [
        each._replace(power_pills=each.power_pills & False) for each in chase(60, eaten=219)
    ]
    states = watch([*last_pill, half_drawn, *opening(score=510)])
    assert phases(states) == [Phase.PLAY, Phase.LEVEL_CLEAR, Phase.READY, Phase.PLAY]


def test_a_maze_that_goes_with_its_last_pill_was_cleared():
    maze = scene().maze
    last, none = (maze.centres == (59, 260)).all(axis=1), np.zeros(len(maze), np.bool_)
    run = [scene((70 - n, 260), (111 - n, 116)) for n in range(6)]
    run = [each._replace(pills=last, power_pills=none) for each in run]
    assert phases(watch(run + [None] * 40)) == [Phase.PLAY, Phase.LEVEL_CLEAR]


def test_the_points_for_a_fruit_are_no_second_fruit():
    cherry = Fruit("cherry", 83, 260)
    states = watch([scene((100 - n, 260), (111 - n, 116), fruit=cherry) for n in range(40)])
    assert (states[5].fruit, states[-1].fruit) == (cherry, None)


def test_a_fruit_that_lies_still_is_expected_to_stay():
    cherry = Fruit("cherry", 107, 164)
    *_, state = watch([scene((100 - n, 260), (111 - n, 116), fruit=cherry) for n in range(60)])
    assert Forecast(state).after(Direction.LEFT, 20).state.fruit == cherry


@pytest.mark.parametrize(("lives", "last"), [(2, Phase.PLAY), (0, Phase.GAME_OVER)])
def test_a_life_that_goes_in_mid_play_is_a_death_though_the_ghosts_run_on(lives, last):
    after = [scene((111 - n, 164), (40 - n, 260), lives=lives) for n in range(10 * lives + 1)]
    states = watch([*chase(lives=lives + 1), *after, *[None] * 40 * (not lives)])
    assert phases(states) == [Phase.PLAY, Phase.DYING, last]


def test_a_row_of_the_fruits_that_she_has_eaten_does_not_tell_the_level():
    fruit = [{"fruit": Fruit("cherry", 83, 260), "level_fruits": 1}] * 15
    rests = enumerate(fruit + [{"level_fruits": 2}] * 15)
    states = watch([scene((100 - n, 260), (111 - n, 116), **rest) for n, rest in rests])
    assert {state.level for state in states} == {1}


def test_passing_her_start_while_the_ghosts_are_home_is_play():
    states = watch([scene((140 - n, 212), (130 - n, 116)) for n in range(40)])
    assert phases(states) == [Phase.PLAY]


@pytest.mark.parametrize("after", ["stillness", "no maze"])
@pytest.mark.parametrize(
    ("lives", "gap", "ends"), [(0, 0, True), (None, 0, True), (1, 0, False), (0, 40, False)]
)
def test_a_game_with_no_last_words_ends_only_if_she_was_caught_on_her_last_life(
    lives, gap, ends, after
):
    run = chase(gap, score=500, lives=lives)
    states = watch([*run, *[run[-1] if after == "stillness" else None] * 540])
    assert [state.score for state in states if state.change is Change.END] == [500] * ends
    assert (NO_GAME_OVER_SHOWN in states[-1].doubts) == (ends and after == "stillness")


def test_last_words_that_blink_leave_no_doubt():
    run = chase(score=500, lives=0)
    states = watch([*run, run[-1]._replace(banner=Banner.GAME_OVER), *run[-1:] * 540])
    assert (states[-1].phase, states[-1].doubts) == (Phase.GAME_OVER, ())


def test_a_counter_that_is_wiped_at_the_last_death_does_not_take_the_score():
    run = chase(score=500, eaten=50, lives=0)
    states = watch([*run, *run[-1:] * 20, *[run[-1]._replace(score=0)] * 60])
    assert [state.score for state in states if state.change is Change.END] == [500]


def test_a_slow_death_that_takes_the_last_spare_life_is_no_end():
    run = chase(lives=1)
    states = watch([*run, *run[-1:] * 300, *[run[-1]._replace(lives=0)] * 300])
    assert phases(states) == [Phase.PLAY, Phase.DYING]


def test_a_halt_for_which_she_gets_a_ghosts_points_is_no_death():
    run = chase(score=500)
    states = watch([*run, *[run[-1]._replace(score=700)] * 30, *chase(score=700)[-2::-1]])
    assert phases(states) == [Phase.PLAY, Phase.PAUSE, Phase.PLAY]


def test_walls_that_are_always_white_do_not_stop_play():
    ready = scene(banner=Banner.READY, has_white_walls=True)
    assert phases(watch([ready, *opening(has_white_walls=True)])) == [Phase.READY, Phase.PLAY]


def test_a_counter_of_five_digits_goes_on_past_its_end():
    keeper, totals = Scorekeeper(), range(99_000, 320_000, 500)
    shown = (Shown(n / 2, Phase.PLAY, t % 100_000, None, 1, 100) for n, t in enumerate(totals))
    assert [keeper.read(each) for each in shown] == [(total, None, None, ()) for total in totals]


def test_levels_are_counted_in_a_program_with_no_score():
    keeper = Scorekeeper()
    level = [(Phase.PLAY, pills) for pills in range(220, 0, -10)] + [(Phase.LEVEL_CLEAR, 0)] * 5
    for n, (phase, pills) in enumerate(level * 3 + level[:5]):
        standing = keeper.read(Shown(n / 60, phase, None, 1 if n < 5 else None, 1, pills))
    assert standing == (None, 4, None, ())
