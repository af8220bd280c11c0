"""The arcade edition through `Bot`, a recording, `read` and `replay`."""

import json
from dataclasses import replace
from functools import cache
from itertools import islice

import numpy as np
import pytest
from PIL import Image

from mspacbot import Agent, Bot, Decision, InputError, Joystick, open_recording
from mspacbot.agents.registry import create_agent
from mspacbot.bench.match import Protocol
from mspacbot.bench.rig import new_rig
from mspacbot.core.state import Phase
from mspacbot.devices.console import Console
from mspacbot.devices.files import read_images
from mspacbot.editions.arcade.edition import ARCADE
from mspacbot.editions.arcade.game import SimulatedGame
from mspacbot.editions.registry import EDITIONS
from mspacbot.loop import Pipeline
from mspacbot.recording.writer import write_clip
from mspacbot.replay.draw import COLOURS, draw_layers
from mspacbot.replay.export import SCALE
from tests.editions.boards import LOPSIDED, play, random_board
from tests.recording.games import run_fixture, same_steps  # noqa: F401


@cache
def steps():
    rig = new_rig(Protocol(edition="arcade"), 1000)
    return list(islice(rig.steps(Pipeline(create_agent("classic"))), 500))


def recorded(folder):
    write_clip(folder / "game.mcap", steps(), create_agent("classic"), 0, "test", None)
    return folder / "game.mcap"


def recorded_on_two_boards(folder):
    """20 frames on a small board, and then 20 on one whose picture has over 65,536 pixels."""
    played = [
        step
        for board in (LOPSIDED, random_board(1, 63))
        for _, step in play(SimulatedGame(0, board=board, ghosts=7), create_agent("planner"), 140)
        if step.state.frame >= 120
    ]
    played = [replace(step, state=replace(step.state, frame=at)) for at, step in enumerate(played)]
    assert played[-1].frame.size > 2**16
    write_clip(folder / "boards.mcap", played, create_agent("planner"), 0, "test", None)
    return folder / "boards.mcap", played


def test_a_recording_holds_boards_of_any_size(tmp_path, run):
    path, played = recorded_on_two_boards(tmp_path)
    assert same_steps(open_recording(path), played)
    assert draw_layers(played[0], 2).shape == (288, 240, 3)
    assert run("replay", path, "--video", tmp_path / "boards.mp4").status == 0


def image(step):
    large = ARCADE.to_rgb(step.frame).repeat(2, axis=0).repeat(2, axis=1)
    return np.pad(large, ((30, 9), (17, 40), (0, 0)))


def test_a_recording_names_its_edition_verifies_and_can_be_cut(run, tmp_path):
    recording = open_recording(recorded(tmp_path))
    assert recording.edition is ARCADE
    assert same_steps(recording, steps())
    assert run("replay", "game.mcap", "--cut", "400:430", "--out", "clip.mcap").status == 0
    assert run("replay", "clip.mcap", "--verify").out.startswith("Identical on 30 of 30 frames.\n")
    assert "decides otherwise" in run("replay", "clip.mcap", "--agent", "random").out
    assert run("replay", "clip.mcap", "--video", "clip.gif").status == 0
    picture, _ = next(iter(read_images(tmp_path / "clip.gif")))
    assert picture.shape == (SCALE * ARCADE.height, SCALE * ARCADE.width, 3)


def test_images_that_begin_with_no_game_are_read_and_drawn(run, tmp_path):
    (tmp_path / "in").mkdir()
    shown = image(steps()[-1])
    for number, each in enumerate((np.zeros_like(shown), shown)):
        Image.fromarray(each).save(tmp_path / "in" / f"{number}.png")
    dark, line = map(json.loads, run("read", "in", "--overlay", "out.png").out.splitlines())
    assert (dark["edition"], dark["maze"]) == ("arcade", None)
    assert (line["maze"], line["score"]) == (1, steps()[-1].state.score)
    assert Image.open(tmp_path / "out.png").size == shown.shape[1::-1]


def test_a_bot_changes_edition_between_games_only():
    bot = Bot("classic")
    bot.act(image(steps()[0]))
    assert (bot.state.edition, bot.state.phase) == ("arcade", Phase.READY)
    with pytest.raises(InputError, match="changed to the atari edition"):
        bot.act(Console().screen())
    bot.reset()
    bot.act(Console().screen())
    assert bot.state.edition == "atari"


@pytest.mark.parametrize("edition", EDITIONS)
def test_warming_up_makes_the_agent_decide_in_that_edition(edition):
    seen = []

    class Witness(Agent):
        def decide(self, state):
            seen.append((state.edition, state.phase))
            return Decision(Joystick.NOOP)

    Pipeline(Witness(), edition=EDITIONS[edition]).warm_up()
    assert set(seen) == {(edition, Phase.PLAY)}


def test_a_path_through_a_tunnel_leaves_by_both_sides_and_crosses_nothing():
    step = steps()[-1]
    tunnel = step.state.maze.tunnels[0]
    y = step.state.maze.points[tunnel.start].y
    path = tuple((x, y) for x in (211, 219, 227, 235, -13, -5, 3, 11))
    drawn = draw_layers(replace(step, decision=Decision(Joystick.RIGHT, path=path)), 1, ["path"])
    columns = np.flatnonzero((drawn[int(y)] == COLOURS["path"]).all(axis=1))
    assert columns.tolist() == [*range(12), *range(211, 224)]
