import json

from mspacbot.agents.planner.agent import Planner
from mspacbot.bench.deaths import DeathWatch, RecentSteps
from mspacbot.bench.match import Protocol
from mspacbot.bench.rig import SimulatedRig
from mspacbot.core.frame import Frame
from mspacbot.core.state import Phase
from mspacbot.editions.arcade.edition import ARCADE
from mspacbot.loop import Pipeline
from tests.machine_games import machine_game, play


def rig_for(frames, level=1, from_pixels=False):
    protocol = Protocol(edition="arcade", from_pixels=from_pixels, max_frames=frames, delay=3)
    return SimulatedRig(protocol, 1000, level)


def test_she_harvests_the_first_maze_without_a_death():
    rig, states = rig_for(8000), set()
    for step in rig.steps(Pipeline(Planner(), edition=ARCADE)):
        assert step.state.phase is not Phase.DYING
        states.add(step.decision.state)
        if step.state.level == 2:
            break
    assert rig.console.level == 2
    assert rig.console.score > 8000
    assert {"Lure Ghosts", "Eat Power Pill", "Chase Ghosts"} <= states


def test_a_restored_planner_decides_alike_from_painted_pictures():
    pipeline, twin = Pipeline(Planner(), edition=ARCADE), Pipeline(Planner(), edition=ARCADE)
    for count, step in enumerate(rig_for(450, from_pixels=True).steps(pipeline)):
        if count == 300:
            twin.restore(json.loads(json.dumps(pipeline.save())))
        elif count > 300:
            again = twin.step(Frame(step.frame, step.state.time, ARCADE), step.state.held).decision
            assert (again.move, again.path) == (step.decision.move, step.decision.path)
    assert step.state.score > 200


def test_one_who_stands_still_dies_trapped():
    rig = rig_for(2000)
    rig.hold = lambda stick: None
    pipeline = Pipeline(Planner(), edition=ARCADE)
    watch = DeathWatch(rig.judge(), RecentSteps(pipeline.save), lambda *clip: None)
    for step in rig.steps(pipeline):
        watch.observe(step)
        if watch.deaths:
            break
    assert watch.deaths[0]["cause"] == "trapped"


def test_she_clears_a_maze_among_slow_ticks_and_unforeseen_ghosts():
    habits = ("hunting", "random", "reversing", "random")
    game = machine_game(
        1000, ticks_per_second=30, her_factor=1.1, cuts_corners=False, habits=habits
    )
    for _ in play(game, Pipeline(Planner(), edition=ARCADE), 7000):
        if game.level == 2:
            break
    assert game.level == 2
