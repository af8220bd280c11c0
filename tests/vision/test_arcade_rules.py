import json
import random
from collections import deque
from functools import partial

import numpy as np
import pytest

from mspacbot.agents.registry import create_agent
from mspacbot.bench.match import Protocol
from mspacbot.bench.rig import SimulatedRig
from mspacbot.bench.simulation import reading_of
from mspacbot.core.joystick import Joystick
from mspacbot.core.records import DamageError, records_to_text
from mspacbot.core.rules import MeasuredRules
from mspacbot.editions.arcade.edition import ARCADE
from mspacbot.editions.arcade.rules import KNOWN_RULES
from mspacbot.editions.arcade.world import new_worlds
from mspacbot.loop import Pipeline
from mspacbot.vision.arcade.track.matching import BLUE, NORMAL, SPRITE, WHITE
from mspacbot.vision.arcade.track.measure.fright import watch_fright
from mspacbot.vision.arcade.track.measure.tallies import UNKNOWN, new_measures
from mspacbot.vision.arcade.track.tracker import Tracker
from tests.machine_games import machine_game, play
from tests.machine_games import reading_of as perfect_reading

slow_and_strange = partial(
    machine_game,
    ticks_per_second=25,
    her_factor=0.9,
    ghost_factor=0.8,
    hidden_tiles=0,
    cuts_corners=False,
    chews=False,
    fright_factor=0.7,
    pause_seconds=0.0,
    habits=("hunting", "random", "reversing", "arcade"),
    eyes_lead=False,
)


def drawn_ahead(game):
    reading = perfect_reading(game)
    her = reading.player
    return reading._replace(player=her and her._replace(x=her.x + her.direction.dx))


def pipeline(**options):
    return Pipeline(create_agent("planner", {"depth": 16, "width": 8}), edition=ARCADE, **options)


@pytest.mark.parametrize(("level", "drop"), [(1, 0.0), (6, 0.1)])
def test_the_known_rules_are_measured_at_once_and_stay(level, drop):
    protocol = Protocol(edition="arcade", from_pixels=False, max_frames=2500, delay=3, drop=drop)
    fields = [name for name in KNOWN_RULES.dtype.names if name != "obedience"]
    for step in SimulatedRig(protocol, 1000, level).steps(pipeline()):
        world, rules = step.state.inferred.worlds[0], step.state.rules
        assert world.rules[fields] == KNOWN_RULES[world.level][fields]
        assert rules or step.state.time < 2.6
        assert not rules or (rules.is_exact and min(rules.obedience) >= 85)
    assert (rules.ticks_per_second, rules.cuts_corners, rules.lag_frames) == (60, True, 3)


@pytest.mark.parametrize("shows_repeats", [False, True])
def test_other_rules_are_measured_while_she_plays_by_them(shows_repeats):
    game = slow_and_strange(1002)
    [state] = deque(play(game, pipeline(), 3600, shows_repeats=shows_repeats), maxlen=1)
    rules, (hers, ghosts) = state.rules, game.rules.speeds(game.level)
    assert (rules.cuts_corners, rules.is_exact) == (False, False)
    measured = rules.ticks_per_second, rules.her_speed, rules.ghost_speed
    assert measured == pytest.approx((25, 8 * hers, 8 * ghosts), rel=0.07)
    assert rules.fright_seconds == pytest.approx(4.2, rel=0.2)
    assert 1 <= rules.lag_frames <= 4
    assert rules.obedience[1] < 70 < rules.obedience[0]
    assert game.score > 2000


def test_a_game_that_runs_slow_as_a_whole_is_still_exact():
    protocol = Protocol(edition="arcade", from_pixels=False, max_frames=900)
    rig, tracker = SimulatedRig(protocol, 1000), Tracker()
    for step in rig.steps(pipeline()):
        rules = tracker.follow(reading_of(rig.console), step.state.time * 1.25, rig.held).rules
    assert rules.is_exact
    assert (rules.ticks_per_second, rules.ghost_speed) == pytest.approx((48, 45), abs=1)


def test_a_ghost_read_a_pixel_off_is_not_taken_to_have_turned_back():
    game, tracker, dice, wrong = slow_and_strange(1), Tracker(), random.Random(0), []
    game.rules.ticks_per_second, game.rules.habits = 60, ["random"] * 4
    while game.frames < 600:
        reading, red = perfect_reading(game), game.ghosts[0]
        off = dice.choice((-1, 0)) * (abs(red.to_middle) > 1 / 8)
        ghosts = tuple(
            each._replace(x=each.x + off * red.way.dx, y=each.y + off * red.way.dy, direction=None)
            for each in reading.ghosts
            if each.name == "red"
        )
        state = tracker.follow(reading._replace(ghosts=ghosts), game.frames / 60, Joystick.NOOP)
        if game.frames > 240 and ghosts:
            wrong.append(state.ghosts[0].direction is red.way.opposite)
        game.advance(Joystick.NOOP)
    assert len(wrong) > 100
    assert sum(wrong) < 0.02 * len(wrong)


def test_a_profiles_rules_are_the_starting_point_and_a_snapshot_keeps_them():
    start = MeasuredRules(
        ticks_per_second=25, her_speed=54, ghost_speed=45, cuts_corners=False, fright_seconds=4.0
    )
    twin = pipeline()
    twin.restore(json.loads(json.dumps(pipeline(rules=start).save())))
    first = next(play(slow_and_strange(0), twin, 1)).rules
    assert first.model_dump(exclude={"obedience"}) == start.model_dump(exclude={"obedience"})


def test_a_restored_pipeline_measures_and_decides_alike():
    game, ours, twin = slow_and_strange(1001), pipeline(), None
    for state in play(game, ours, 1200):
        if twin:
            again = twin.tracker.follow(perfect_reading(game), state.time, state.held)
            twin.decide(again)
            assert (again.rules, twin.save()) == (state.rules, ours.save())
        elif game.frames > 700:
            twin = pipeline()
            twin.restore(json.loads(json.dumps(ours.save())))
    assert twin


def test_stored_rules_are_checked():
    worlds = new_worlds(1)
    worlds["rules"]["ghost_speed"] = 3000
    with pytest.raises(DamageError, match="ghost_speed"):
        Tracker().restore(Tracker().save() | {"world": records_to_text(worlds)})


@pytest.mark.parametrize("delay", [1, 3])
def test_the_lag_is_steady_though_she_is_drawn_a_pixel_ahead(delay):
    states = list(
        play(machine_game(1000, cuts_corners=False), pipeline(), 2400, drawn_ahead, delay)
    )
    assert {state.lag_frames for state in states[1500:]} <= {delay - 1, delay, delay + 1}


def test_a_turn_is_not_taken_for_missed_because_she_is_drawn_a_pixel_ahead():
    game, tracker, stick = machine_game(0, cuts_corners=False), Tracker(), Joystick.LEFT
    tracker.use_rules(MeasuredRules(her_speed=60, ghost_speed=56, cuts_corners=False))
    while game.her.y == 23:  # From the start, left to the first way up.
        state = tracker.follow(drawn_ahead(game), game.frames / 60, stick)
        stick = Joystick.UP if 8 * game.her.x + 3 < 106 else Joystick.LEFT
        game.advance(stick)
    assert state.player.x == 8 * game.her.x + 3 == 75


def test_a_turn_that_only_the_model_makes_is_no_cut_corner():
    def with_her_mouth_often_shut(game):
        reading = perfect_reading(game)
        her, is_shut = reading.player, game.frames // 4 % 2
        return reading._replace(player=her._replace(direction=None) if her and is_shut else her)

    game = machine_game(1000, cuts_corners=False)
    states = list(play(game, pipeline(), 1500, with_her_mouth_often_shut))
    assert {state.rules.cuts_corners for state in states[-500:]} == {False}


@pytest.mark.parametrize(("catch_tiles", "may_catch_afar"), [(0.5, False), (1.9, True)])
def test_the_ghosts_that_she_eats_show_how_far_a_catch_reaches(catch_tiles, may_catch_afar):
    game, prizes = machine_game(1000, cuts_corners=False, catch_tiles=catch_tiles), set()
    for state in play(game, pipeline(), 6000):
        rules = state.inferred.worlds[0].rules
        prizes |= {(game.power_pills.sum(), game.ghosts_eaten)} if game.pause > 0 else set()
        if len(prizes) == 4:
            break
    assert len(prizes) == 4
    assert rules.may_catch_afar == may_catch_afar


def test_she_alone_can_show_that_the_rules_are_not_exact():
    game = machine_game(1000, ticks_per_second=25, stride_tiles=1 / 8, chews=False)
    [state] = deque(play(game, pipeline(), 900), maxlen=1)
    assert not state.rules.is_exact


def test_the_last_flashes_of_one_fright_do_not_count_as_the_first_of_the_next():
    measures, (before, after) = new_measures()[0], new_worlds(2)
    measures.fright_age, measures.age_at_warning, measures.power_pills = 240, 210, 1
    before.fright_frames, after.fright_frames = 80, 320  # The model is ahead of the picture.
    after.power_pills, after.power_x[0], after.power_y[0] = 0, after.x, after.y
    watch_fright(measures, before, after, np.array([(99, 99, WHITE, 0, 0, 0)], SPRITE), 1)
    assert measures.age_at_warning == UNKNOWN


def test_a_ghost_misread_as_blue_long_after_all_were_eaten_does_not_lengthen_the_fright():
    measures, (before, after) = new_measures()[0], new_worlds(2)
    measures.fright_age, measures.fright_frames, measures.has_seen_blue = 50, 60, True
    for state in [NORMAL] * 150 + [BLUE]:
        watch_fright(measures, before, after, np.array([(99, 99, state, 0, 0, 0)], SPRITE), 1)
    assert measures.fright_frames == 60
