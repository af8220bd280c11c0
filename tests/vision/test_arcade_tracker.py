import json
import random

import numpy as np
import pytest

from mspacbot.agents.registry import create_agent
from mspacbot.bench.match import Protocol
from mspacbot.bench.rig import SimulatedRig
from mspacbot.bench.simulation import reading_of
from mspacbot.core.joystick import Joystick
from mspacbot.core.maze import NO_NODE
from mspacbot.core.state import Fruit, Ghost, GhostName, GhostState, Phase
from mspacbot.editions.arcade.edition import ARCADE
from mspacbot.editions.arcade.game import SimulatedGame
from mspacbot.editions.arcade.lattice import TILE
from mspacbot.editions.arcade.layouts import WALL, layout_cells, maze_of
from mspacbot.editions.arcade.tiles import exits_of
from mspacbot.editions.arcade.world import GHOST_NAMES, to_screen
from mspacbot.editions.worlds import DOWN, LEFT, UP
from mspacbot.loop import Pipeline
from mspacbot.vision.arcade.reading import Banner
from mspacbot.vision.arcade.track.matching import HER, SPRITE
from mspacbot.vision.arcade.track.measure.tallies import UNKNOWN
from mspacbot.vision.arcade.track.repair import repair_her
from mspacbot.vision.arcade.track.tracker import Tracker


def play(frames, level=1, seed=1000, **handicaps):
    """Each state of a game by `classic`, with the game as it then stands."""
    protocol = Protocol(edition="arcade", from_pixels=False, max_frames=frames, **handicaps)
    rig = SimulatedRig(protocol, seed, level)
    for step in rig.steps(Pipeline(create_agent("classic"), edition=ARCADE)):
        yield step.state, rig.console


@pytest.mark.parametrize(("delay", "drop"), [(0, 0.0), (5, 0.2)])
def test_it_infers_the_lag_the_timers_and_the_names_of_blue_ghosts(delay, drop):
    timers_off, named_right = [], []
    for state, game in play(2500, delay=delay, drop=drop):
        if game.phase is Phase.PLAY:
            believed, true = state.inferred.worlds[0], game.world
            timers_off += [abs(believed[t] - true[t]) for t in ("mode_frames", "fright_frames")]
            places = dict(
                zip(GHOST_NAMES, map(to_screen, true.ghost_x, true.ghost_y), strict=False)
            )
            blue = [ghost for ghost in state.ghosts if ghost.is_edible and ghost.name]
            named_right += [places[ghost.name] == (ghost.x, ghost.y) for ghost in blue]
    assert state.lag_frames == delay
    assert np.percentile(timers_off, 99) <= 4
    assert len(named_right) > 500
    assert np.mean(named_right) > 0.97


def test_through_pauses_and_a_levels_end_the_timers_and_the_known_rules_hold():
    protocol = Protocol(edition="arcade", from_pixels=False, delay=3, from_level=4, max_level=4)
    rig, pipeline = SimulatedRig(protocol, 1000), Pipeline(create_agent(), edition=ARCADE)
    timers_off, misses = [], []
    for step in rig.steps(pipeline):
        believed, true = step.state.inferred.worlds[0], rig.console.world
        assert believed.rules.fright_frames == true.rules.fright_frames
        misses.append(pipeline.tracker._measures["her_misses"][0])
        if true.fright_frames and rig.console.phase is Phase.PLAY:
            timers_off.append(abs(believed.fright_frames - true.fright_frames))
    assert len(timers_off) > 600
    assert max(timers_off) <= 1
    assert max(misses) < 5


def test_a_pause_ends_on_time_though_a_tunnel_hides_her():
    game, tracker = SimulatedGame(0), Tracker()
    for frame in range(170):
        if frame == 140:
            for world in (game.world, tracker._world):
                world.x, world.y, world.pause_frames, world.fright_frames = 8, 92, 20, 100
        state = tracker.follow(reading_of(game), frame / 60, Joystick.NOOP)
        truth = int(game.world.fright_frames)
        game.advance(Joystick.NOOP)
    assert truth < 95
    assert abs(state.fright_frames - truth) <= 1


def test_a_board_that_is_mended_in_play_costs_neither_the_level_nor_the_pills():
    cells, game, tracker = layout_cells(4), SimulatedGame(0, 11), tracker_at_level(11)
    floor = cells != WALL
    floor[np.flatnonzero(floor[:, 0])[0], [0, -1]] = False
    walled = maze_of(floor)
    assert (game.maze.number, walled.number) == (4, None)
    for frame in range(240):
        reading = true = reading_of(game)
        if frame < 150:
            nodes = [game.maze.nearest_node(*centre) for centre in walled.centres]
            pills, power_pills = true.pills[nodes], true.power_pills[nodes]
            reading = true._replace(maze=walled, pills=pills, power_pills=power_pills)
        state = tracker.follow(reading, frame / 60, Joystick.NOOP)
        game.advance(Joystick.NOOP)
    assert (state.maze, state.level, state.phase) == (game.maze, 11, Phase.PLAY)
    assert np.array_equal(state.pills, true.pills)


def test_a_power_pill_that_she_stops_short_of_starts_no_fright():
    game, tracker = SimulatedGame(0), Tracker()
    for frame in range(142):
        if frame == 140:
            x, y = game.world.power_x[0], game.world.power_y[0] // TILE * TILE + TILE
            for world, heading in ((game.world, DOWN), (tracker._world, UP)):
                world.x, world.y, world.heading = x, y, heading
            game.advance(Joystick.NOOP)
        state = tracker.follow(reading_of(game), frame / 60, Joystick.NOOP)
        game.advance(Joystick.NOOP)
    assert (state.power_pills.sum(), state.fright_frames) == (4, 0)
    assert tracker._measures["fright_age"] == UNKNOWN


@pytest.mark.parametrize("is_rough", [False, True])
def test_a_rough_reading_does_not_make_a_ghost_leap(is_rough):
    game, tracker = SimulatedGame(0), Tracker()
    for frame in range(140):
        reading = reading_of(game)
        true = misread = next(ghost for ghost in reading.ghosts if ghost.name is GhostName.RED)
        if frame == 139:
            misread = Ghost(None, 27, 60)
            ghosts = tuple(misread if ghost is true else ghost for ghost in reading.ghosts)
            reading = reading._replace(ghosts=ghosts, rough=frozenset([misread] * is_rough))
        state = tracker.follow(reading, frame / 60, Joystick.NOOP)
        game.advance(Joystick.NOOP)
    assert state.ghosts[0].x == (true.x if is_rough else misread.x)


def test_phases_follow_a_whole_game():
    shown, true = [], []
    for state, game in play(108_000, level=5, delay=12):
        is_paused = game.phase is Phase.PLAY and game.world.pause_frames
        true.append(Phase.PAUSE if is_paused else game.phase)
        shown.append(state.phase)
    assert {Phase.READY, Phase.PLAY, Phase.DYING} <= set(shown)
    assert np.mean(np.array(shown) == np.array(true)) > 0.98


def test_jittery_times_do_not_shake_the_count_of_frames():
    game, tracker, jitter, elapsed = SimulatedGame(3, level=3), Tracker(), random.Random(0), []
    while game.frames < 400:
        time = (game.frames + jitter.uniform(-0.4, 0.4)) / 60
        elapsed.append(tracker.follow(reading_of(game), time, Joystick.NOOP).elapsed_frames)
        game.advance(Joystick.NOOP)
    assert game.phase is Phase.PLAY
    assert np.mean(np.array(elapsed[130:]) == 1) > 0.97


def test_a_game_joined_part_way_finds_the_beat_and_does_not_guess_a_late_level():
    late = Tracker()
    for state, game in play(420, level=10):
        if game.frames > 300:
            joined = late.follow(reading_of(game), state.time, state.held)
            clock = game.world.clock
    assert (joined.phase, joined.level) == (Phase.PLAY, None)
    assert joined.inferred.worlds[0].clock % 16 == clock % 16
    assert np.array_equal(joined.pills, state.pills)


def test_blue_ghosts_that_were_never_seen_in_colour_have_no_names():
    for _, game in play(3000):
        if game.world.edible.sum() == 4:
            break
    state = Tracker().follow(reading_of(game), 0.0, Joystick.NOOP)
    assert {(ghost.name, ghost.state) for ghost in state.ghosts} == {(None, GhostState.EDIBLE)}


def test_a_blinking_power_pill_and_a_covered_pill_are_still_there():
    game, tracker = SimulatedGame(0), Tracker()
    for frame in range(260):
        reading = reading_of(game)
        pills = reading.pills.copy()
        for ghost in reading.ghosts:
            pills[game.maze.nearest_node(ghost.x, ghost.y)] = False
        lit = reading.power_pills & (frame // 10 % 2 == 1)
        seen = reading._replace(pills=pills, power_pills=lit)
        state = tracker.follow(seen, frame / 60, Joystick.NOOP)
        game.advance(Joystick.NOOP)
        if frame >= 10:
            assert np.array_equal(state.pills, reading.pills)
            assert state.power_pills.sum() == 4


def test_a_power_pill_that_throbs_down_to_a_plain_ones_size_stays_a_power_pill():
    game, tracker = SimulatedGame(0), Tracker()
    for frame in range(220):
        reading = reading_of(game)
        if frame > 150:
            pills = reading.pills | reading.power_pills
            reading = reading._replace(pills=pills, power_pills=pills & False)
        state = tracker.follow(reading, frame / 60, Joystick.NOOP)
        game.advance(Joystick.NOOP)
    assert state.power_pills.sum() == 4


@pytest.mark.parametrize("is_stacked", [False, True])
def test_a_jumble_neither_adds_a_fifth_ghost_nor_takes_a_hidden_one_away(is_stacked):
    game, tracker = SimulatedGame(0), Tracker()
    for frame in range(200):
        reading = reading_of(game)
        ghosts = {ghost.name: ghost for ghost in reading.ghosts}
        if frame == 199 and is_stacked:
            del ghosts[GhostName.CYAN]
            for field in ("ghost_x", "ghost_y", "ghost_heading", "gaze", "mode"):
                tracker._world[field][2] = tracker._world[field][0]
            tracker._history["unseen_frames"][2] = 100
        jumble = [Ghost(None, 51, 60)] * (frame == 199)
        seen = reading._replace(ghosts=(*ghosts.values(), *jumble), rough=frozenset(jumble))
        state = tracker.follow(seen, frame / 60, Joystick.NOOP)
        game.advance(Joystick.NOOP)
    assert sorted(ghost.name or "" for ghost in state.ghosts) == sorted(GhostName)


def test_an_intermission_is_waited_out_and_the_next_level_is_counted():
    game, tracker = SimulatedGame(0, level=6), Tracker()
    ready = reading_of(game)
    readings = [ready, ready._replace(banner=None, has_white_walls=True), *[None] * 900]
    states = [tracker.follow(each, at / 60, Joystick.NOOP) for at, each in enumerate(readings)]
    assert {state.phase for state in states[1:]} == {Phase.LEVEL_CLEAR}
    assert states[-1].player is None
    state = tracker.follow(ready._replace(level_fruits=7), 16.0, Joystick.NOOP)
    assert (state.phase, state.level) == (Phase.READY, 7)


def test_the_machines_own_demonstration_is_no_game():
    tracker = Tracker()
    for state, game in play(200):
        demo = tracker.follow(
            reading_of(game)._replace(banner=Banner.GAME_OVER), state.time, Joystick.NOOP
        )
        assert demo.phase is Phase.GAME_OVER


def test_a_restored_tracker_reads_alike():
    tracker, twin = Tracker(), None
    for state, game in play(1200, delay=2):
        reading = reading_of(game)
        ours = tracker.follow(reading, state.time, state.held)
        if twin:
            theirs = twin.follow(reading, state.time, state.held)
            assert theirs.to_dict() == ours.to_dict()
            assert theirs.inferred.worlds.tobytes() == ours.inferred.worlds.tobytes()
        elif game.world.fruit_x and ours.fruit:
            twin = Tracker()
            twin.restore(json.loads(json.dumps(tracker.save())))
    assert twin


def test_a_simulated_reading_hides_what_a_picture_would():
    for _, game in play(3000):
        if game.world.edible.sum() == 4:
            break
    ghosts = reading_of(game).ghosts
    assert {(g.name, g.state, g.direction) for g in ghosts} == {(None, GhostState.EDIBLE, None)}


def tracker_at_level(level):
    tracker = Tracker()
    saved = tracker.save()
    saved["scorekeeper"]["level"] = level
    tracker.restore(saved)
    return tracker


def test_a_late_level_outlasts_a_miscount_and_an_end_that_was_not_seen():
    tracker, fresh = tracker_at_level(11), reading_of(SimulatedGame(0, 11))._replace(score=90_000)
    nearly_clear = fresh._replace(banner=None, pills=fresh.pills & (np.cumsum(fresh.pills) < 9))
    assert tracker.follow(nearly_clear._replace(level_fruits=6), 0.0, Joystick.NOOP).level == 11
    assert tracker.follow(fresh._replace(banner=None), 30.0, Joystick.NOOP).level == 12


def test_a_pause_of_any_length_at_a_levels_end_does_not_end_the_game():
    tracker, ready = Tracker(), reading_of(SimulatedGame(0))._replace(lives=0)
    flash = ready._replace(banner=None, ghosts=())
    readings = [ready, flash._replace(has_white_walls=True), *[flash] * 20]
    for frame, reading in enumerate(readings):
        tracker.follow(reading, frame / 60, Joystick.NOOP)
    assert tracker.follow(None, 3600.0, Joystick.NOOP).phase is Phase.LEVEL_CLEAR


@pytest.mark.parametrize("place", ["behind a ghost", "on the fruit's way"])
def test_no_power_pill_is_invented(place):
    protocol = Protocol(edition="arcade", from_pixels=False, max_frames=1800)
    rig, tracker, invented = SimulatedRig(protocol, 1000), Tracker(), []
    for step in rig.steps(Pipeline(create_agent("planner", {"far_width": 4}), edition=ARCADE)):
        reading, maze = reading_of(rig.console), step.state.maze
        seen = reading.power_pills.copy()
        if place == "behind a ghost" and step.state.time > 3 and reading.ghosts:
            seen[maze.nearest_node(*reading.ghosts[0][1:3])] = True
        elif place != "behind a ghost" and reading.fruit and 40 < reading.fruit.x < 180:
            seen[maze.nearest_node(reading.fruit.x, reading.fruit.y)] = True
            reading = reading._replace(fruit=None)
        state = tracker.follow(reading._replace(power_pills=seen), step.state.time, rig.held)
        if (seen != reading.power_pills).any():
            invented.append((state.power_pills & ~reading.power_pills).any())
    assert len(invented) > 50
    assert not any(invented)


@pytest.mark.parametrize(("is_rough", "pixels_off"), [(False, 1), (True, 0)])
def test_exact_rules_outweigh_a_rough_reading_that_is_a_pixel_off(is_rough, pixels_off):
    game, tracker = SimulatedGame(0), Tracker()
    for _ in range(140):
        tracker.follow(reading_of(game), game.frames / 60, Joystick.LEFT)
        game.advance(Joystick.LEFT)
    reading = reading_of(game)
    red, *others = reading.ghosts
    off = red._replace(x=red.x + 1)
    reading = reading._replace(ghosts=(off, *others), rough=frozenset([off] * is_rough))
    state = tracker.follow(reading, game.frames / 60, Joystick.LEFT)
    assert state.ghosts[0].x - red.x == pixels_off


def test_a_fruit_is_worth_what_its_level_says_whatever_it_looks_like():
    game, tracker = SimulatedGame(0, level=5), Tracker()
    for _ in range(140):
        reading = reading_of(game)._replace(fruit=Fruit("cherry", 51.0, 36.0))
        state = tracker.follow(reading, game.frames / 60, Joystick.LEFT)
        game.advance(Joystick.LEFT)
    assert state.inferred.worlds[0].fruit_points == 1000


def test_she_can_still_turn_where_a_program_has_its_corner_beyond_the_tiles_middle():
    game, tracker = SimulatedGame(0), Tracker()
    for _ in range(400):
        tracker.follow(reading_of(game), game.frames / 60, Joystick.LEFT)
        game.advance(Joystick.LEFT)
    reading = reading_of(game)
    corner = reading.player
    assert game.maze.neighbours[game.maze.nearest_node(corner.x, corner.y), LEFT] == NO_NODE
    reading = reading._replace(player=corner._replace(x=corner.x - 3))
    assert tracker.follow(reading, game.frames / 60, Joystick.LEFT).player == corner


@pytest.mark.parametrize(("ghost_gap", "believed"), [(10, 0), (30, 4)])
def test_she_is_not_believed_to_slip_back_into_a_ghost_that_overlaps_her(ghost_gap, believed):
    game = SimulatedGame(0)
    world, before = game.world, game.world.copy()
    world.rules.slack, world.ghost_x[0], world.ghost_y[0] = 2, world.x + ghost_gap, world.y
    her = np.array([(world.x + 4, world.y, HER, LEFT, -1, 0)], SPRITE)[0]
    repair_her(world, before, exits_of(game.maze), her, Joystick.LEFT.value)
    assert world.x - before.x == believed
