import json
from dataclasses import replace

import pytest

from mspacbot.agents.planner.agent import Planner
from mspacbot.agents.registry import create_agent
from mspacbot.bench import memory
from mspacbot.bench.cartridge_judge import CartridgeJudge
from mspacbot.bench.deaths import DeathWatch, RecentSteps
from mspacbot.bench.memory import Memory
from mspacbot.core.frame import Frame
from mspacbot.core.joystick import Joystick
from mspacbot.core.state import Phase
from mspacbot.devices.console import Console
from mspacbot.editions.atari.edition import ATARI
from mspacbot.loop import Pipeline


def play(console, pipeline, frames, delay=0):
    sticks = [Joystick.NOOP] * (delay + 1)
    for _ in range(frames):
        console.advance(sticks[-1 - delay])
        step = pipeline.step(Frame(console.ale.getScreen(), console.frames / 60, ATARI), sticks[-1])
        sticks.append(step.decision.move)
        yield step


@pytest.mark.parametrize("delay", [0, 3])
def test_she_clears_the_first_maze_with_ghosts_and_fruit_and_no_death(delay):
    console = Console(1000, sticky=0.25)
    steps = list(play(console, Pipeline(Planner()), 4800, delay))
    assert steps[-1].state.level == 2
    assert all(step.state.phase is not Phase.DYING for step in steps)
    assert console.score > 6000
    assert {"Eat Pills", "Eat Power Pill", "Chase Ghosts"} <= {s.decision.state for s in steps}


def test_she_ends_a_late_level_when_that_brings_bananas():
    console, pipeline = Console(1000, sticky=0.25), Pipeline(Planner())
    console.ale.setRAM(memory.MAZE, 3)
    console.ale.setRAM(memory.FRUIT_AND_LIVES, 0x62)
    list(play(console, pipeline, 300))
    memory.skip_level(console)
    list(play(console, pipeline, 400))
    assert Memory.of(console).fruit_kind != "banana"
    list(play(console, pipeline, 3900))
    assert (Memory.of(console).maze, Memory.of(console).fruit_kind) == (3, "banana")


def test_a_decision_carries_its_reasons():
    *_, step = play(Console(), Pipeline(Planner()), 400)
    decision, maze = step.decision, step.state.maze
    assert decision.why
    assert decision.behaviours[0] in ("Escape Proved", "Escape Estimated")
    assert decision.weights.shape == (len(decision.ghost_paths["red"]), len(maze))
    assert decision.weights[0, maze.nearest_node(*decision.ghost_paths["red"][0])] > 999
    assert abs(decision.path[0].x - step.state.player.x) <= 10
    assert len(decision.values) >= 2


@pytest.mark.parametrize("cut", [100, 333, 700])
def test_a_restored_planner_decides_alike(cut):
    steps = []
    pipeline, twin = Pipeline(Planner()), Pipeline(Planner(), edition=ATARI)
    for step in play(Console(3, sticky=0.25), pipeline, cut + 150):
        steps.append(step)
        if len(steps) == cut:
            twin.restore(json.loads(json.dumps(pipeline.save())))
    for step in steps[cut:]:
        again = twin.step(Frame(step.frame, step.state.time, ATARI), step.state.held).decision
        for field in ("move", "state", "path", "values", "behaviours"):
            assert getattr(again, field) == getattr(step.decision, field)


def test_with_no_belief_she_keeps_on_and_says_so():
    *_, step = play(Console(), Pipeline(Planner()), 300)
    decision = Planner().decide(replace(step.state, inferred=None, held=Joystick.UP))
    assert decision.move is Joystick.UP
    assert decision.notes


@pytest.mark.parametrize(
    ("name", "value", "messages"),
    [("method", "beam", 0), ("method", "rollouts", 1), ("pill", 140.0, 0), ("stranding", 9, 1)],
)
def test_a_retired_parameter_is_dropped_with_a_word_if_it_was_changed(
    name, value, messages, caplog
):
    for _ in range(2):
        assert create_agent("planner", {name: value, "width": 9}).params.width == 9
    assert caplog.text.count(f"no longer has `{name}`") == messages


@pytest.mark.parametrize(("shift", "cause"), [(0, "trapped"), (9, "misread")])
def test_a_death_is_classed_by_its_cause(shift, cause):
    console, pipeline, kept = Console(), Pipeline(Planner()), []
    recent = RecentSteps(pipeline.save)
    watch = DeathWatch(CartridgeJudge(console), recent, lambda clip, name: kept.append(clip))
    while not watch.deaths:
        console.advance(Joystick.NOOP)
        step = pipeline.step(
            Frame(console.ale.getScreen(), console.frames / 60, ATARI), Joystick.NOOP
        )
        ghosts = tuple(ghost._replace(y=ghost.y + shift) for ghost in step.state.ghosts)
        state, idle = replace(step.state, ghosts=ghosts), replace(step.decision, move=Joystick.NOOP)
        recent.observe(step)
        watch.observe(replace(step, state=state, decision=idle))
    assert [death["cause"] for death in watch.deaths] == [cause]
    watch.finish()
    ((steps, snapshot),) = kept
    pipeline.restore(snapshot)
    assert len(steps) >= 180
    assert pipeline.step(
        Frame(steps[0].frame, steps[0].state.time, ATARI), Joystick.NOOP
    ).state.frame == (steps[0].state.frame)
