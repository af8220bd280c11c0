import json
import random
from collections import deque
from itertools import groupby

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.atari import Viewing, measure
from mspacbot.bench.memory import Memory
from mspacbot.core.frame import Frame
from mspacbot.core.joystick import Joystick
from mspacbot.core.state import GhostState, Phase
from mspacbot.devices.console import Console
from mspacbot.editions.atari.edition import ATARI
from mspacbot.editions.atari.palette import Colour
from mspacbot.editions.atari.shapes import template
from mspacbot.vision.atari.paint import sample_picture
from mspacbot.vision.atari.track.tracker import Tracker
from tests.cartridge import random_play, undisturbed_play


def watch(shots, tracker=None, first=0):
    tracker = tracker or Tracker()
    return [
        tracker.update(Frame(shot.picture, index / 60, ATARI), shot.stick)
        for index, shot in enumerate(shots, first)
    ]


@pytest.mark.parametrize(("every", "least"), [(1, 0.999), (2, 0.99), (4, 0.99)])
def test_all_four_mazes_are_tracked_through_flicker_and_dropped_frames(every, least):
    accuracy = measure(frames=11_000, seed=1000, viewing=Viewing(every), level_frames=1400)
    assert all(accuracy.mazes[number] for number in (1, 2, 3, 4))
    assert accuracy.share_right("ghosts") >= least
    assert accuracy.share_right("player") >= least
    assert accuracy.share_right("pills") >= least
    assert accuracy.wrong["score"] == accuracy.wrong["lives"] == accuracy.wrong["maze"] == 0


def test_phases_follow_a_whole_game_and_it_is_over_only_after_the_last_life():
    console, tracker, phases = Console(), Tracker(), []
    while not console.is_over:
        console.advance(Joystick.NOOP)
        frame = Frame(console.ale.getScreen(), console.frames / 60, ATARI)
        phases.append(tracker.update(frame, Joystick.NOOP).phase.value)
    assert [phase for phase, _ in groupby(phases)] == ["ready", "play", "dying"] * 3 + ["game_over"]


def test_levels_are_counted():
    levels = [state.level for state in watch(random_play())]
    assert [level for level, _ in groupby(levels)] == list(range(1, 10))


@pytest.mark.parametrize("delay", [0, 2, 5])
def test_lag_is_measured(delay):
    console, tracker, chance = Console(), Tracker(), random.Random(0)
    pending_moves, stick = deque([Joystick.NOOP] * delay), Joystick.LEFT
    while console.frames < 560:
        if chance.random() < 0.12:
            stick = Joystick.LEFT if stick is Joystick.RIGHT else Joystick.RIGHT
        pending_moves.append(stick)
        console.advance(pending_moves.popleft())
        state = tracker.update(Frame(console.ale.getScreen(), console.frames / 60, ATARI), stick)
    assert state.lag_frames == delay


def test_frames_are_counted_right_when_capture_times_jitter():
    tracker, chance, miscounted = Tracker(), random.Random(0), 0
    for index, shot in enumerate(random_play()[:600]):
        time = (index + chance.uniform(-0.4, 0.4)) / 60
        state = tracker.update(Frame(shot.picture, time, ATARI), shot.stick)
        miscounted += index > 280 and state.phase is Phase.PLAY and state.elapsed_frames != 1
    assert miscounted < 0.02 * 320  # Rounding the time alone gets 14% wrong.


def test_an_edible_ghost_in_a_still_gets_no_guessed_name():
    shot = next(s for s in undisturbed_play() if s.drawn.world.edible.all())
    (state,) = watch([shot])
    assert state.ghosts
    assert all(ghost.name is None and ghost.is_edible for ghost in state.ghosts)
    assert all(ghost.direction is None for ghost in state.ghosts)


def test_eaten_and_flashing_ghosts_are_told_apart():
    states = watch(random_play())
    assert {ghost.state for state in states for ghost in state.ghosts} == set(GhostState)


def test_an_unreadable_picture_is_bridged_by_the_last_belief():
    shots, tracker = random_play(), Tracker()
    watch(shots[:300], tracker)
    blank = [shot._replace(picture=np.zeros_like(shot.picture)) for shot in shots[300:400]]
    states = watch(blank, tracker, 300)
    assert (states[9].phase, states[9].player[:2]) == (Phase.PLAY, shots[309].drawn.player)
    assert states[9].doubts
    assert (states[-1].phase, states[-1].player) == (None, None)


def test_the_demo_is_no_game():
    console, tracker = Console(), Tracker()
    console.ale.setRAM(20, 0x40)  # The cartridge steers, and scores nothing.
    console.ale.setRAM(123, 0)
    while console.frames < 450:
        console.advance(Joystick.NOOP)
        state = tracker.update(
            Frame(console.ale.getScreen(), console.frames / 60, ATARI), Joystick.NOOP
        )
    assert Memory.of(console).world.pills_eaten > 4
    assert state.phase is Phase.GAME_OVER


@settings(max_examples=8, deadline=None, derandomize=True)
@given(st.integers(1, 2500))
def test_a_restored_tracker_goes_on_alike(cut):
    shots, tracker, twin = random_play(), Tracker(), Tracker()
    watch(shots[:cut], tracker)
    twin.restore(json.loads(json.dumps(tracker.save())))
    rest = shots[cut : cut + 200]
    assert [s.to_dict() for s in watch(rest, twin, cut)] == [
        s.to_dict() for s in watch(rest, tracker, cut)
    ]
    assert twin.save() == tracker.save()


@settings(max_examples=15, deadline=None, derandomize=True)
@given(st.integers(0, 2**32 - 1))
def test_pictures_in_any_order_and_with_any_noise_keep_everyone_in_the_picture(seed):
    chance, tracker, shots, time = np.random.default_rng(seed), Tracker(), random_play(), 0.0
    for _ in range(60):
        picture = shots[chance.integers(len(shots))].picture.copy()
        spots = chance.integers(0, picture.size, chance.integers(0, 600))
        picture.flat[spots] = chance.choice(list(Colour), len(spots))
        time += chance.choice([0, 1, 1.3, 4, 39.9, 500, -3]) / 60
        state = tracker.update(Frame(picture, time, ATARI), Joystick(chance.integers(9)))
        for sprite in filter(None, (state.player, *state.ghosts)):
            assert 0 <= sprite.x < 160
            assert 8 <= sprite.y <= 164


def test_a_misread_heading_never_points_her_into_a_wall():
    picture = sample_picture(0)  # She is in a level corridor, between two columns.
    picture[99:109, 70:78] = np.where(template("player_down_0"), Colour.PLAYER, Colour.FLOOR)
    state = Tracker().update(Frame(picture, 0.0, ATARI), Joystick.NOOP)
    assert state.player[:2] == (74, 104)
    assert state.player.direction.dx


def test_a_still_gives_each_ghost_the_state_that_it_shows():
    looks = {True: 0, False: 0}
    for shot in [shot for shot in undisturbed_play() if shot.drawn.world.fright_ticks][::9]:
        (state,) = watch([shot])
        assert state.phase in (Phase.PLAY, None)
        for ghost in state.ghosts:
            there = [i for i in range(4) if shot.drawn.ghost(i) == (ghost.x, ghost.y)]
            true = {shot.drawn.ghost_state(index) for index in there}
            is_blue_between_flashes = (
                ghost.state is GhostState.EDIBLE and GhostState.FLASHING in true
            )
            assert ghost.state in true or is_blue_between_flashes
            looks[ghost.is_edible] += 1
    assert all(looks.values())
