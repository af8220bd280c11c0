"""MAME's arcade game cannot be shipped, so a generated one with its screens stands in for it."""

import time
from itertools import groupby

import pytest

from mspacbot.agents.registry import create_agent
from mspacbot.live.switches import Switches
from mspacbot.live.window.backend import WindowBackend
from mspacbot.live.window.camera import Camera
from mspacbot.live.window.game_window import GameWindow
from mspacbot.live.window.guard import Guard, NotPlayedError
from mspacbot.live.window.program import recognise
from mspacbot.live.window.starter import Starter
from mspacbot.loop import Pipeline, run
from mspacbot.vision.lens import Lens
from tests.live.cabinet import Cabinet

SEED, WAIT_SECONDS, MOST_SECONDS = 1052, 1, 60


def stage_at(cabinet, monkeypatch, say=lambda message: None):
    """The stage and its switches, as `play --window MAME` sets them up."""
    for name in ("monotonic", "perf_counter"):
        monkeypatch.setattr(time, name, cabinet.now)
    monkeypatch.setattr(time, "sleep", cabinet.sleep)
    monkeypatch.setattr("mspacbot.live.window.backend.PersonsStick", lambda *_: None)  # Needs X11.
    switches, program = Switches(), recognise(cabinet.window)
    switches.stop_after(MOST_SECONDS)
    camera = Camera(cabinet, Lens(), cabinet.window, None)
    window = GameWindow(cabinet, camera, cabinet, Guard(program.is_known), switches, say)
    return WindowBackend(window, Starter(window, program, WAIT_SECONDS, lambda _: False)), switches


def play(stage):
    for step in run(stage.frames(), Pipeline(create_agent("classic")), stage):
        stage.watch(step)
        yield step.state


def test_a_machine_is_played_from_its_title_to_its_broken_screen(monkeypatch):
    cabinet = Cabinet(SEED, joined_at=2)
    stage, switches = stage_at(cabinet, monkeypatch)
    assert stage.start_game(0)
    assert cabinet.presses == [("title", "5"), ("coin", "1")]
    states = list(play(stage))
    assert {scene for scene, _ in cabinet.presses[2:]} == {"game"}
    assert (cabinet.scene, cabinet.held) == ("broken", frozenset())
    assert "broken screen" in switches.stop_reason
    assert [level for level, _ in groupby(state.level for state in states) if level] == [1, 2]
    assert states[-1].score == cabinet.score


def test_a_demo_is_sat_out_with_no_key_pressed(monkeypatch):
    cabinet = Cabinet(1004, joined_at=1.5)
    assert stage_at(cabinet, monkeypatch)[0].start_game(0)
    assert cabinet.presses == [("title", "5"), ("coin", "1")]


@pytest.mark.parametrize("joined_at", [1.5, 3.5], ids=["keys are refused", "the title comes"])
def test_a_demo_whose_words_go_unread_is_dropped_for_a_real_game(monkeypatch, joined_at):
    cabinet = Cabinet(SEED, joined_at, demo_words="")
    stage, _ = stage_at(cabinet, monkeypatch)
    assert stage.start_game(0)
    assert cabinet.scene == "demo"
    with pytest.raises(NotPlayedError):
        list(play(stage))
    assert stage.start_game(0)
    assert cabinet.scene == "game"
    assert cabinet.presses[-2:] == [("title", "5"), ("coin", "1")]
