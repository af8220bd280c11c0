import re
from pathlib import Path

import numpy as np
import pytest

from mspacbot import Bot, InputError, Joystick, NoGameError
from mspacbot.core.decision import Decision
from mspacbot.core.joystick import Direction
from mspacbot.core.state import GameState, Phase, Player
from mspacbot.devices.console import Console
from mspacbot.loop import Onlooker, Pipeline

EXAMPLES = re.findall(
    r"```python\n(.*?)```", (Path(__file__).parents[1] / "docs/python.md").read_text("utf-8"), re.S
)


def test_the_gymnasium_example_plays_well(capsys):
    exec(EXAMPLES[0], {})
    assert int(capsys.readouterr().out) > 3000


def test_the_state_is_a_read_line_and_reset_forgets_it():
    console, bot = Console(), Bot()
    console.advance(Joystick.NOOP)
    assert bot.act(console.screen()).name == "LEFT"
    line = bot.state.to_dict()
    assert (line["phase"], line["maze"], line["score"], line["lives"]) == ("ready", 1, 0, 2)
    assert line["player"] == {"x": 80.0, "y": 104.0, "direction": "left"}
    assert [10.0, 8.0] in line["pills"]
    assert [10.0, 18.5] in line["power_pills"]
    bot.reset()
    assert bot.state.to_dict()["player"] is None


@pytest.mark.parametrize("image", [np.zeros((210, 160), np.uint8), np.zeros((210, 160, 3)), None])
def test_an_image_of_the_wrong_kind_is_named(image):
    with pytest.raises(InputError, match="RGB"):
        Bot().act(image)


def test_an_image_with_no_game_is_refused():
    with pytest.raises(NoGameError):
        Bot().act(np.full((480, 640, 3), 200, np.uint8))


@pytest.mark.parametrize("time", [float("nan"), float("inf"), 4.0])
def test_a_time_that_does_not_rise_is_refused(time):
    image, bot = Console().screen(), Bot()
    bot.act(image, time=5.0)
    with pytest.raises(InputError, match="time is"):
        bot.act(image, time=time)


@pytest.mark.parametrize(
    ("heading", "held"), [("UP", "RIGHT"), ("RIGHT", "UP"), ("DOWN", "RIGHT"), ("LEFT", "RIGHT")]
)
def test_a_stick_with_no_diagonals_holds_the_half_that_the_cartridge_would(heading, held):
    class Diagonal(Onlooker):
        def decide(self, state):
            return Decision(Joystick.UPRIGHT)

    state = GameState(0, "arcade", Phase.PLAY, player=Player(0, 0, Direction[heading]))
    assert Pipeline(Diagonal()).decide(state).move.name == held
