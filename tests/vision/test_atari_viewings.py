"""The Atari's variations, and its game as other programs show it."""

import random
from itertools import groupby

import numpy as np
import pytest

from benchmarks.atari import Viewing, game_by_bot, judge, measure, tour
from mspacbot.bench import memory
from mspacbot.bench.memory import Memory
from mspacbot.core.frame import Frame
from mspacbot.core.joystick import Joystick
from mspacbot.core.state import Phase
from mspacbot.devices.console import Console
from mspacbot.editions.atari.edition import ATARI
from mspacbot.editions.atari.lattice import exits_of
from mspacbot.editions.atari.model import advance
from mspacbot.editions.atari.palette import Colour
from mspacbot.editions.atari.shapes import GHOST_COLOURS
from mspacbot.vision.atari.track.tracker import Tracker
from mspacbot.vision.tracker import HIDDEN
from tests.cartridge import random_play, read_maze


def watch(pictures, frames_apart=1):
    tracker = Tracker()
    return [
        tracker.update(Frame(picture, index * frames_apart / 60, ATARI), Joystick.NOOP)
        for index, picture in enumerate(pictures)
    ]


@pytest.mark.parametrize("ghosts", [1, 2, 3])
def test_a_variation_is_read_with_its_own_ghosts_levels_and_fright(ghosts):
    steps = list(tour(2600, 1000, Viewing(ghosts=ghosts), level_frames=800))
    ready = [state for state, drawn, _ in steps[1:] if drawn.phase is Phase.READY]
    assert np.mean([state.phase is Phase.READY for state in ready]) > 0.98
    assert max(len(state.ghosts) for state, *_ in steps) == ghosts
    assert [level for level, _ in groupby(state.level for state, *_ in steps)] == [1, 2, 3]
    for state, drawn, now in steps:
        if drawn.phase is now.phase is Phase.PLAY:
            assert len(state.ghosts) == ghosts
            believed = state.inferred.worlds[0]
            assert believed.full_fright_ticks == drawn.world.full_fright_ticks


def test_absent_ghosts_move_in_the_model_as_in_memory_and_touch_no_one():
    console, chance, passes = Console(ghosts=1), random.Random(3), 0
    while not console.is_over and console.frames < 3000:
        if console.frames % 12 == 0:
            stick = chance.choice(list(Joystick))
        before = Memory.of(console)
        console.advance(stick)
        truth, world = Memory.of(console), before.world.copy()
        if before.phase is truth.phase is Phase.PLAY:
            advance(world, exits_of(read_maze(console.ale.getScreen())), stick.value)
            assert (world.outcome, world.pause_ticks) == (0, 0)
            assert np.array_equal(world.ghost_x, truth.world.ghost_x)
            passes += (abs(world.ghost_x - world.x) + abs(world.ghost_y - world.y))[1:].min() <= 4
    assert passes


@pytest.mark.parametrize(
    "viewing",
    [
        Viewing(4, 0, "max"),
        Viewing(4, 1, "max", ghosts=2),
        Viewing(4, 0, "mean"),
        Viewing(4, 1, "mean"),
        Viewing(2, 1, shows_keys=False),
    ],
    ids=str,
)
def test_ghosts_are_tracked_in_pooled_frames_and_in_odd_ones(viewing):
    accuracy = measure(1600, 1000, viewing)
    assert accuracy.tried["ghosts"] > 300
    assert accuracy.share_right("ghosts") >= 0.97
    assert accuracy.share_right("phase") >= 0.95
    assert accuracy.wrong["none invented"] == 0


def test_a_video_of_every_fourth_frame_at_full_rate_is_counted_in_the_games_frames():
    states = watch([shot.picture for shot in random_play()[:1000:4]])
    counts = [state.elapsed_frames for state in states[-80:] if state.phase is Phase.PLAY]
    assert np.median(counts) == 4


def test_a_blank_panel_is_no_game_over():
    picture = random_play()[5].picture.copy()
    picture[173:] = Colour.BLACK
    (state,) = watch([picture])
    assert (state.phase, state.lives, state.score) == (Phase.READY, None, None)


def test_a_ghost_that_should_be_drawn_and_is_not_brings_a_doubt():
    pictures = [shot.picture for shot in random_play()[:410]]
    without_red = [
        np.where(each == GHOST_COLOURS[-1], Colour.FLOOR, each) for each in pictures[360:]
    ]
    assert HIDDEN not in watch(pictures)[-1].doubts
    assert HIDDEN in watch(pictures[:360] + [p.astype(np.uint8) for p in without_red])[-1].doubts


def test_a_ghost_that_only_waits_for_its_turn_to_be_drawn_brings_no_doubt():
    # After 150 pictures the skip is worked out.
    games = [list(game_by_bot(2400, seed, every=4))[150:] for seed in (1000, 1001, 1002)]
    states = [state for game in games for state, *_ in game]
    assert np.mean([any(each.unseen_frames > 24 for each in it.ghosts) for it in states]) > 0.2
    assert np.mean([judge(game).share_doubted() for game in games]) < 0.02


def test_a_variation_does_not_take_the_last_levels_fruit_for_the_next_ones():
    console, pictures = Console(ghosts=1), []
    for frame in range(600):
        console.advance(Joystick.NOOP)
        pictures.append(console.ale.getScreen())
        if frame == 280:
            console.ale.setRAM(memory.PILLS_EATEN, 50)  # Calls the fruit.
        if frame == 420:
            assert Memory.of(console).fruit
            memory.skip_level(console)
    truth = Memory.of(console)
    assert (truth.phase, truth.fruit_kind) == (Phase.READY, "strawberry")
    assert watch(pictures)[-1].inferred.level_fruit != 0
