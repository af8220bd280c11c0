"""The guard on keys, on the real cartridge's pictures but with no window."""

from collections import deque
from copy import copy
from dataclasses import replace

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from mspacbot import Joystick
from mspacbot.agents.registry import create_agent
from mspacbot.bench.match import Protocol
from mspacbot.bench.rig import new_rig
from mspacbot.core.joystick import Direction
from mspacbot.core.state import Phase, Player
from mspacbot.live.window.guard import Guard
from mspacbot.loop import Pipeline
from mspacbot.vision.key_check import Course, KeyCheck

IN_PLAY = 330


class Watched:
    """An agent behind the guard. `held` has what was held after each frame."""

    def __init__(self, agent="classic", guard=None):
        self.guard, self.held = guard or Guard(), [Joystick.NOOP]
        self._pipeline = Pipeline(create_agent(agent))

    def see(self, frame):
        frame = frame._replace(time=len(self.held) / 60)
        self.step = step = self._pipeline.step(frame, self.held[-1])
        self.held.append(self.guard.allow(step.decision.move, frame.time))
        self.guard.watch(step)
        return self.held[-1]

    def seconds_to_last_key(self, since):
        return (max(i for i, way in enumerate(self.held) if way is not Joystick.NOOP) - since) / 60


@pytest.fixture(scope="module", params=["atari", "arcade"])
def game(request):
    """The pictures of a game that was played behind the guard, and whether that ever objected."""
    rig = new_rig(Protocol(edition=request.param, delay=3, max_frames=900), 1000)
    watched, pictures, objections = Watched(), [], []
    for frame in rig.frames():
        pictures.append(frame)
        rig.hold(watched.see(frame))
        objections.append(watched.guard.ignores_keys or watched.guard.motion.is_frozen)
    return pictures, any(objections), watched.guard


def test_a_real_game_passes_its_trial_and_is_never_stopped(game):
    _, was_stopped, guard = game
    assert (was_stopped, guard.key_check.is_proven) == (False, True)


def test_a_game_on_a_busy_machine_passes_its_trial_too():
    rig = new_rig(Protocol(edition="arcade", delay=3, drop=0.75, max_frames=600), 1000)
    guard, pipeline = Guard(), Pipeline(create_agent("planner"))
    for frame in rig.frames():
        step = pipeline.step(frame, rig.held)
        rig.hold(guard.allow(step.decision.move, frame.time))
        guard.watch(step)
        assert not guard.ignores_keys
    assert guard.key_check.is_proven


@pytest.mark.parametrize("edition", ["atari", "arcade"])
def test_trial_after_trial_keeps_clear_of_ghosts_and_costs_no_life(edition):
    rig = new_rig(Protocol(edition=edition, delay=3, max_frames=1500), 1000)
    guard, pipeline, proofs = Guard(), Pipeline(create_agent("planner")), 0
    for frame in rig.frames():
        step = pipeline.step(frame, rig.held)
        rig.hold(guard.allow(step.decision.move, frame.time))
        guard.watch(step)
        state, her = step.state, step.state.player
        assert state.phase is not Phase.DYING
        if guard.key_check.trial is not None:
            deadly = [ghost for ghost in state.ghosts if ghost.state == "normal"]
            assert all(abs(ghost.x - her.x) + abs(ghost.y - her.y) > 16 for ghost in deadly)
        if guard.key_check.is_proven:
            guard.key_check, proofs = KeyCheck(is_proven=False), proofs + 1
    assert proofs >= 3


def test_a_place_that_slips_back_is_no_turn():
    rig = new_rig(Protocol(max_frames=900), 1000)
    guard, pipeline = Guard(is_known=True), Pipeline(create_agent("classic"))
    places = deque(maxlen=5)
    for index, frame in enumerate(rig.frames()):
        step = pipeline.step(frame, rig.held)
        rig.hold(step.decision.move)
        places.append(step.state.player)
        late = replace(step.state, player=places[0 if index % 15 == 0 else -1])
        guard.watch(replace(step, state=late))
        assert not guard.ignores_keys


@pytest.mark.parametrize("frame", [20, IN_PLAY], ids=["ready", "play"])
def test_a_still_picture_gets_no_key(game, frame):
    watched = Watched()
    assert {watched.see(game[0][frame]) for _ in range(500)} == {Joystick.NOOP}
    assert watched.guard.motion.is_frozen


def test_a_slide_show_gets_no_key(game):
    watched = Watched()
    slides = [picture for picture in game[0][IN_PLAY::150] for _ in range(120)]
    assert {watched.see(picture) for picture in slides} == {Joystick.NOOP}


def test_keys_come_up_within_two_seconds_of_a_freeze_and_go_on_with_the_game(game):
    watched, before = Watched(guard=Guard(is_known=True)), game[0][IN_PLAY : IN_PLAY + 30]
    for picture in before + before[-1:] * 300:
        watched.see(picture)
    assert 0 < watched.seconds_to_last_key(since=30) < 2
    assert watched.guard.motion.is_frozen
    after = [watched.see(picture) for picture in game[0][IN_PLAY + 30 : IN_PLAY + 45]]
    assert set(after) != {Joystick.NOOP}


@pytest.fixture(scope="module", params=[20, IN_PLAY], ids=["ready", "play"])
def frozen(request, game):
    """The motion of a game that has been paused for long, and its last step."""
    watched, played = Watched(guard=Guard(is_known=True)), game[0][: request.param]
    watched.guard.motion.expects_ready = True
    for picture in played:
        watched.see(picture)
    assert watched.guard.motion.is_running(watched.step.state.time)
    for _ in range(500):
        watched.see(played[-1])
    assert watched.guard.motion.is_frozen
    return watched.guard.motion, watched.step, request.param < IN_PLAY


@given(st.lists(st.tuples(st.sampled_from([*Phase, None]), st.integers(0, 1), st.booleans())))
@example([(Phase.PLAY, 0, False), (Phase.DYING, 0, False)])
@example([(Phase.PLAY, 0, True), (Phase.READY, 0, False)])
def test_a_freeze_lasts_however_the_picture_is_misread(frozen, readings):
    """Stella dims a paused game, and now and then lays a message over it."""
    motion, step, is_at_start = copy(frozen[0]), *frozen[1:]
    with_message = step.frame.copy()
    with_message[100:110, 60:100] = 0
    for index, (phase, score, has_message) in enumerate(readings, 1):
        if phase is Phase.READY and not is_at_start:
            continue  # That would be a new game.
        state = replace(step.state, phase=phase, score=score, time=step.state.time + index / 20)
        motion.watch(replace(step, frame=with_message if has_message else step.frame, state=state))
        assert motion.is_frozen
        assert not motion.is_running(state.time)


@pytest.mark.parametrize("agent", ["classic", "planner", "random"])
def test_a_video_gets_keys_for_under_four_seconds_and_none_when_it_loops(game, agent):
    watched = Watched(agent)
    for picture in game[0][IN_PLAY:]:
        watched.see(picture)
    assert watched.guard.ignores_keys
    assert watched.seconds_to_last_key(since=0) < 4
    assert {watched.see(picture) for picture in game[0][: IN_PLAY + 60]} == {Joystick.NOOP}


@pytest.mark.parametrize("is_known", [False, True])
def test_a_new_game_ends_a_refusal_if_we_started_it_or_know_the_program(game, is_known):
    watched = Watched("planner", Guard(is_known))
    watched.guard.key_check.is_proven = False  # The trial brings the refusal on soonest.
    for picture in game[0][IN_PLAY:]:
        if not watched.guard.ignores_keys:
            watched.see(picture)
    assert watched.guard.ignores_keys
    if not is_known:
        watched.guard.expect_game()
    for picture in game[0][:30]:
        watched.see(picture)
    assert not watched.guard.ignores_keys


@pytest.mark.parametrize(("asked", "is_unasked"), [([Direction.UP], False), ([], True)])
def test_being_pulled_back_to_a_junction_is_no_unasked_turn(asked, is_unasked):
    onward = [(x, 260) for x in range(40, 57)]
    pulled_back = [(51, 259)] * 9 + [(51, y) for y in range(258, 250, -1)]
    course, unasked = Course(), []
    for frame, place in enumerate(onward + pulled_back):
        keys = [Direction.RIGHT] + asked * (frame >= len(onward))
        course.follow(Player(*place, None), frame / 60, keys, may_snap=True)
        unasked.append(course.has_turned_unasked)
    assert any(unasked) == is_unasked
