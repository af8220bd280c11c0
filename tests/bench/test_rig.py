import random
from itertools import cycle, pairwise

import numpy as np
import pytest

from mspacbot.bench.match import Protocol
from mspacbot.bench.rig import CartridgeRig, Latency, SimulatedRig, new_rig
from mspacbot.core.joystick import Direction, Joystick
from mspacbot.loop import Onlooker, Pipeline

UP, LEFT, RIGHT, NOOP = Joystick.UP, Joystick.LEFT, Joystick.RIGHT, Joystick.NOOP


def frames_shown(seed):
    rig = CartridgeRig(Protocol(max_frames=400, drop=0.25), seed)
    return [round(frame.time * 60) for frame in rig.frames()]


def picture_after_a_turn(frame_of_turn, delay):
    rig = CartridgeRig(Protocol(max_frames=330, delay=delay, sticky=0), 0)
    for index, frame in enumerate(rig.frames()):
        rig.hold(RIGHT if index >= frame_of_turn else LEFT)
        last = frame.picture
    return last


def test_dropped_frames_do_not_follow_the_simulated_games_dice():
    rig, dice = (
        SimulatedRig(Protocol(edition="arcade", max_frames=60, drop=0.5), 3),
        random.Random(3),
    )
    shown = [round(frame.time * 60) for frame in rig.frames()]
    assert 15 < len(shown) < 45
    assert shown != [frame for frame in range(60) if dice.random() >= 0.5]


def test_a_delayed_move_is_the_same_as_one_made_later():
    delayed = picture_after_a_turn(290, delay=6)
    assert np.array_equal(delayed, picture_after_a_turn(296, delay=0))
    assert not np.array_equal(delayed, picture_after_a_turn(290, delay=0))


def test_dropped_frames_follow_the_seed_and_leave_gaps_in_time():
    shown = frames_shown(1)
    assert 270 < len(shown) < 330
    assert shown[-1] > 390
    assert shown == frames_shown(1) != frames_shown(2)


@pytest.mark.parametrize("seed", range(3))
def test_jittered_keys_land_in_order_and_up_to_the_jitter_late(seed):
    latency, sent = Latency(3, 2, seed), [UP] * 9 + [LEFT] * 2 + [RIGHT] * 9
    landed = [latency.deliver(stick) for stick in sent * 50]

    def changes(sticks):
        return [(at, now) for at, (was, now) in enumerate(pairwise([NOOP, *sticks])) if now != was]

    pairs = list(zip(changes(sent * 50), changes(landed), strict=True))
    assert all(sending[1] is landing[1] for sending, landing in pairs)
    assert {landing[0] - sending[0] for sending, landing in pairs} == {3, 4, 5}


@pytest.mark.parametrize(("jitter", "stalls"), [(0, False), (2, True)])
def test_with_jitter_the_bot_stalls_now_and_then(jitter, stalls):
    rig = SimulatedRig(Protocol(edition="arcade", max_frames=1500, jitter=jitter), 1)
    assert 1450 < (shown := len(list(rig.frames()))) <= 1500
    assert (shown < 1500) == stalls


@pytest.mark.parametrize(("sticky", "frames_late"), [(None, {0}), (0.5, {0, 1, 2})])
def test_a_simulated_game_has_sticky_actions_only_if_asked(sticky, frames_late):
    def frames_to_turn_back(seed):
        rig = new_rig(Protocol.of(edition="arcade", sticky=sticky), seed)
        for _ in range(rig.opening_frames + 9):
            rig.advance(LEFT)
        for frames in range(20):
            rig.advance(RIGHT)
            if rig.console.world.heading == Direction.RIGHT:
                return frames
        return None

    found = {min(frames_to_turn_back(seed), 2) for seed in range(12)}
    assert found == frames_late


def test_held_is_what_was_sent_on_every_nth_frame_before_any_delay():
    rig = CartridgeRig(Protocol(max_frames=7, act_every=2, delay=3), 0)
    held = []
    for _, stick in zip(rig.frames(), cycle([UP, LEFT, RIGHT])):
        held.append(rig.held)
        rig.hold(stick)
    assert held == [NOOP, UP, UP, RIGHT, RIGHT, LEFT, LEFT]


@pytest.mark.parametrize("edition", ["atari", "arcade"])
def test_noops_follow_the_seed_and_count_from_when_she_can_move(edition):
    def first_move(seed):
        rig, pipeline = new_rig(Protocol(edition=edition, noops=30), seed), Pipeline(Onlooker())
        for frame in rig.frames():
            state = pipeline.step(frame, rig.held).state
            if rig.held is RIGHT:
                return state.frame, state.player.x
            rig.hold(RIGHT)
        return None

    starts = [first_move(seed) for seed in (0, 0, 1, 2)]
    assert starts[0] == starts[1]
    assert len({x for _, x in starts}) == 3


def test_a_simulated_game_that_is_not_painted_still_gives_its_image():
    def image(from_pixels):
        rig = SimulatedRig(Protocol(edition="arcade", from_pixels=from_pixels, max_frames=140), 0)
        return list(rig.steps(Pipeline(Onlooker(), edition=rig.edition)))[130].state.image

    assert image(False).shape == (288, 224, 3)
    assert np.array_equal(image(False), image(True))
