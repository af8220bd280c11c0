"""`play -- COMMAND`, and `--keys`."""

import sys
from pathlib import Path

import psutil
import pytest

from mspacbot import Joystick

GAME = "--", sys.executable, Path(__file__).with_name("wasd_game.py")


def test_a_program_is_started_played_with_its_keys_and_closed(person, play, presses):
    bot = play("--keys", "wasd", "--agent", "classic", *GAME)
    bot.wait_to_record(lambda step: step.state.player and step.state.player.y != 212)
    bot.wait_to_record(lambda step: step.state.held is not Joystick.NOOP)
    children = psutil.Process(bot.process.pid).children()
    [program] = [each for each in children if str(GAME[-1]) in each.cmdline()]
    person.tap("End")
    assert bot.finish()["games"][0]["score"] > 0
    assert not program.is_running()
    assert {name for _, name in presses} <= {"w", "a", "s", "d", "end"}


def test_a_maze_in_which_she_is_not_found_is_no_success(person, play):
    bot = play(*GAME, "hidden")
    bot.wait_to_hear("Ms. Pac-Man is not found")
    person.tap("End")
    bot.finish(status=2)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("--", "no-such-program"), "no-such-program does not start"),
        (("--keys", "w,a", "--", "true"), "not four keys"),
    ],
)
def test_a_mistake_gets_a_message(person, play, arguments, message):
    bot = play(*arguments)
    bot.finish(status=2)
    assert message in bot.messages
