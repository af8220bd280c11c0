import random

import numpy as np
import pytest
from ale_py import Action

from mspacbot import Bot, InputError, Joystick, NoGameError
from mspacbot.bench.match import Protocol
from mspacbot.bench.rig import SimulatedRig
from mspacbot.bench.simulation import reading_of
from mspacbot.core.decision import Decision
from mspacbot.core.joystick import Direction
from mspacbot.core.state import GameState, Phase, Player
from mspacbot.devices.console import Console
from mspacbot.loop import Onlooker, Pipeline
from mspacbot.vision.arcade.paint import paint
from tests.manual import examples


def test_the_gymnasium_example_plays_well(capsys):
    exec(examples("python.md#bot")[0], {})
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


def play(bot, skip, frames, runs=lambda move: move, says_so=False):
    console, held, states = Console(1, sticky=0.25), None, []
    while console.frames < frames:
        held = runs(bot.act(console.screen(), held=held if says_so else None))
        states.append(bot.state)
        for _ in range(skip):
            console.advance(held)
    return states


def in_the_full_set(move):
    return Joystick[Action(move.value).name.replace("FIRE", "NOOP")]


def at_random():
    dice = random.Random(0)
    return lambda _: dice.choice(list(Joystick))


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("skip", [1, 2, 4, 8])
def test_the_frame_skip_is_worked_out_from_the_pictures(skip):
    states = play(Bot("classic"), skip, 700)[400 // skip :]
    assert np.mean([state.elapsed_frames == skip for state in states]) > 0.9


@pytest.mark.filterwarnings("error")
def test_the_frame_skip_of_the_arcade_edition_is_worked_out_too():
    bot, rig = Bot("classic"), SimulatedRig(Protocol(edition="arcade"), 0)
    counts = []
    for _ in range(70):
        move = bot.act(rig.edition.to_rgb(paint(reading_of(rig.console))))
        counts.append(bot.state.elapsed_frames)
        for _ in range(6):
            rig.console.advance(move)
    assert np.median(counts[-30:]) == 6


@pytest.mark.parametrize(
    ("options", "runs", "words"),
    [
        ({"frames_per_call": 1}, lambda move: move, "about 4 frames.*frames_per_call"),
        ({}, in_the_full_set, "full_action_space=True"),
        ({}, at_random(), "other moves run in their place"),
    ],
)
def test_a_game_that_is_not_as_told_gets_one_warning_with_its_cause(options, runs, words):
    with pytest.warns(RuntimeWarning, match=words) as warned:
        play(Bot("classic", **options), 4, 1200, runs)
    assert len(warned) == 1


@pytest.mark.parametrize(
    ("skip", "frames_per_call", "words"),
    [(16, None, "16 frames or more.*frame skip"), (16, 16, "frame skip"), (4, 16, "about 4")],
)
def test_a_skip_too_long_to_play_gets_one_warning_unless_it_is_misstated(
    skip, frames_per_call, words
):
    with pytest.warns(RuntimeWarning, match=words) as warned:
        play(Bot("classic", frames_per_call=frames_per_call), skip, 1200)
    assert len(warned) == 1


@pytest.mark.filterwarnings("error")
def test_other_moves_that_are_passed_as_held_get_no_warning():
    states = play(Bot("classic"), 4, 1200, at_random(), says_so=True)
    assert {state.held for state in states} == set(Joystick)


def test_held_must_be_a_joystick():
    with pytest.raises(InputError, match="held is 3"):
        Bot().act(Console().screen(), held=3)


def test_the_image_is_at_the_editions_size_whatever_the_size_given():
    image, bot = Console().screen(), Bot("classic")
    bot.act(image.repeat(2, axis=0).repeat(4, axis=1))
    assert np.array_equal(bot.state.image, image)
