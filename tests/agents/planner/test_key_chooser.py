import numpy as np
import pytest

from mspacbot.agents.planner.key_chooser import KeyChooser
from mspacbot.core.joystick import Direction, Joystick
from mspacbot.core.state import GameState, Phase, Player
from mspacbot.editions.arcade.layouts import known_maze

UP, RIGHT, DOWN, LEFT = Joystick.UP, Joystick.RIGHT, Joystick.DOWN, Joystick.LEFT


def keys_while_she_stands(x, y, wanted, frames):
    return keys_along([(x, y)] * frames, wanted, wanted)


def keys_along(places, held, wanted):
    """Each key that is pressed in turn, and the frame on which it goes down."""
    maze, chooser, keys = known_maze(1), KeyChooser(), []
    nothing = np.zeros(len(maze), np.bool_)
    fields = {"maze": maze, "pills": nothing, "power_pills": nothing, "phase": Phase.PLAY}
    for frame, (x, y) in enumerate(places):
        her = Player(x, y, Direction.DOWN)
        state = GameState(frame, "arcade", player=her, held=held, elapsed_frames=1, **fields)
        if (key := chooser.key_for(state, wanted)) is not held:
            keys.append((held := key, frame))
    return keys


@pytest.mark.parametrize(("x", "first", "second"), [(24, RIGHT, LEFT), (30, LEFT, RIGHT)])
def test_held_by_a_corner_she_tries_each_other_way_and_the_one_to_the_middle_first(
    x, first, second
):
    keys, frames = zip(*keys_while_she_stands(x, 60, DOWN, 40), strict=True)
    assert keys[:3] == (first, DOWN, second)
    assert frames[0] >= 8


@pytest.mark.parametrize("late", [6, 10])
def test_a_reversal_is_held_until_she_is_seen_to_make_it(late):
    places = [(60 + 2 * min(frame, 2 * late - frame), 60) for frame in range(14)]
    assert keys_along(places, LEFT, DOWN)[0] == (DOWN, late + 1)


def test_she_may_stand_at_a_wall():
    assert keys_while_she_stands(43, 60, DOWN, 40) == []
