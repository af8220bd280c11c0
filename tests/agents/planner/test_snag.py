import numpy as np
import pytest

from mspacbot.agents.planner.snag import way_off_a_snag
from mspacbot.agents.planner.terms import Counts
from mspacbot.core.joystick import Direction, Joystick
from mspacbot.core.state import GameState, Phase, Player
from mspacbot.editions.arcade.layouts import known_maze


@pytest.mark.parametrize(
    ("x", "held", "nudge"),
    [
        (24, Joystick.DOWN, Direction.RIGHT),
        (30, Joystick.DOWN, Direction.LEFT),
        (27, Joystick.DOWN, None),  # On the middle line, something else holds her.
        (40, Joystick.DOWN, None),  # A wall.
    ],
)
def test_she_steps_aside_only_once_a_corner_has_held_her(x, held, nudge):
    maze, counts = known_maze(1), Counts()
    nothing, her = np.zeros(len(maze), np.bool_), Player(x, 60, Direction.DOWN)
    fields = {"phase": Phase.PLAY, "held": held, "elapsed_frames": 1}
    state = GameState(
        frame=0,
        edition="arcade",
        maze=maze,
        player=her,
        pills=nothing,
        power_pills=nothing,
        **fields,
    )
    ways = [way_off_a_snag(state, held, counts) for _ in range(12)]
    assert ways[:8] == [None] * 8
    assert ways[-1] is nudge
