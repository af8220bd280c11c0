import json
from dataclasses import replace

import numpy as np
import pytest

from mspacbot.agents.registry import create_agent
from mspacbot.core.joystick import Direction, Joystick
from mspacbot.core.state import GameState, Ghost, GhostName, GhostState, Phase, Player
from tests.search.mazes import CELL, cells_of, maze_of

HEADINGS = dict(zip("^>v<", Direction, strict=True))
GHOSTS = {"G": GhostState.NORMAL, "e": GhostState.EDIBLE, "8": GhostState.EYES}
PARAMS = {"depth": 6, "near_edible_ghost": 5, "near_power_pill": 3, "near_ghost": 8, "slack": 2}


def scene(*rows, shift=0.0, **fields):
    """She is `^>v<`; `.` and `o` are pills; `G` is a ghost, `e` an edible one and `8` its eyes."""
    maze = maze_of(rows)
    marks = np.array([rows[y][x] for x, y in cells_of(rows)])
    things = list(zip(marks, maze.points, strict=True))
    [player] = [Player(x + shift * CELL, y, HEADINGS[m]) for m, (x, y) in things if m in HEADINGS]
    ghosts = [(mark, point) for mark, point in things if mark in GHOSTS]
    return GameState(
        frame=0,
        edition="atari",
        phase=Phase.PLAY,
        maze=maze,
        player=player,
        ghosts=tuple(
            Ghost(name, *at, GHOSTS[m]) for name, (m, at) in zip(GhostName, ghosts, strict=False)
        ),
        pills=marks == ".",
        power_pills=marks == "o",
        **{"fright_frames": 400, **fields},
    )


def classic():
    return create_agent("classic", {**PARAMS, "lead_frames": 0})


@pytest.mark.parametrize(
    ("row", "state", "move"),
    [
        ("#  ... >      #", "Eat Pills", "LEFT"),
        ("#.          > #", "Go To Nearest Pill", "LEFT"),
        ("#  e  >....   #", "Chase Ghost", "LEFT"),
        ("#e      >.... #", "Eat Pills", "RIGHT"),
        ("#.o >    GGG  #", "Eat Power Pill", "LEFT"),
        ("#.o.>    GG8  #", "Eat Pills", "LEFT"),
        ("#.o >e   GGG  #", "Chase Ghost", "RIGHT"),
        ("#       >.G...#", "Eat Pills", "LEFT"),
        ("#       >.8...#", "Eat Pills", "RIGHT"),
        ("#.    >o      #", "Eat Pills", "LEFT"),
        ("#   o >       #", "Eat Pills", "LEFT"),
        ("  >           .", "Eat Pills", "LEFT"),
    ],
)
def test_the_highest_state_that_applies_decides(row, state, move):
    decision = classic().decide(scene(row))
    assert (decision.state, decision.move.name) == (state, move)


def test_a_ghost_that_is_about_to_recover_is_fled_not_chased():
    decision = classic().decide(scene("#..      >  e #", fright_frames=5))
    assert (decision.state, decision.move) == ("Go To Nearest Pill", Joystick.LEFT)


def test_a_distance_that_wavers_about_its_limit_does_not_flip_the_state():
    agent = classic()
    near, beyond, far = (scene("#..>" + " " * gap + "e#") for gap in (4, 5, 8))
    states = [agent.decide(each).state for each in (beyond, near, beyond, near, beyond, far)]
    assert states == ["Eat Pills", *["Chase Ghost"] * 4, "Eat Pills"]


def test_a_higher_state_pre_empts_at_once():
    agent = classic()
    states = [agent.decide(scene(row)).state for row in ("#.       >  #", "#.       > e#")]
    assert states == ["Go To Nearest Pill", "Chase Ghost"]


def test_a_turn_is_pressed_before_its_junction_and_sooner_with_lag():
    rows = "# >   #", "###.###", "###.###"
    assert classic().decide(scene(*rows, shift=0.2)).move is Joystick.RIGHT
    assert classic().decide(scene(*rows, shift=0.5)).move is Joystick.DOWN
    assert classic().decide(scene(*rows, shift=0.2, lag_frames=3)).move is Joystick.DOWN


def test_a_decision_carries_its_reasons():
    state = scene("#.o >    GGG  #")
    decision = classic().decide(state)
    points = state.maze.points
    assert decision.why == "a power pill is 2 links away and 3 ghosts are near"
    assert decision.behaviours == ("Avoid Ghosts",)
    assert (decision.target, decision.path) == (points[1], (points[2], points[1]))
    assert decision.values[Direction.LEFT] > decision.values[Direction.RIGHT]
    assert decision.ghost_paths["red"] == points[8:3:-1]
    assert decision.weights.shape == (PARAMS["depth"] + 1, len(points))


def test_a_restored_agent_remembers_its_state_and_the_keys_on_their_way():
    agent, restored = classic(), classic()
    near, beyond = (scene("#..>" + " " * gap + "e#", lag_frames=6) for gap in (4, 5))
    for _ in range(6):
        agent.decide(replace(near, held=Joystick.RIGHT))
    agent.decide(replace(near, held=Joystick.LEFT, elapsed_frames=2))
    restored.restore(json.loads(json.dumps(agent.save())))
    ours, theirs, fresh = (each.decide(beyond) for each in (agent, restored, classic()))
    assert (ours.state, ours.path) == (theirs.state, theirs.path) != (fresh.state, fresh.path)


@pytest.mark.parametrize("row", ["#>#", "#  >  #", "#> #.#", "#>#e#"])
def test_a_maze_with_nothing_in_reach_still_gives_a_move(row):
    assert classic().decide(scene(row)).move in (Joystick.NOOP, Joystick.LEFT, Joystick.RIGHT)
