"""The arcade edition in a real window, whose title chooses the remake's keys."""

import json
import subprocess
import sys
import time
from pathlib import Path

import pytest

from mspacbot import Joystick, open_recording
from mspacbot.calibrate.save import save_profile
from mspacbot.core.profile import Emulator
from mspacbot.devices.windows import find_window
from mspacbot.vision.profiles import folder_for_name, load_profile
from tests.live.arcade_window import INTERMISSION_SECONDS

TITLE, PROGRAM = "Pac-Man", "painted"
TO_THE_READY_SCREEN = ("Down", "Down", "Return", "Down", "Return")


@pytest.fixture
def events(x_server, desktop, tmp_path):
    """Opens the window. `events(name)` gives that field of all that it has reported."""
    log = tmp_path / "events"
    with log.open("w") as file:
        script = Path(__file__).with_name("arcade_window.py")
        x_server.start(sys.executable, script, stdout=file, env={"SDL_VIDEO_X11_WMCLASS": PROGRAM})
    find_window(desktop, TITLE, 60)

    def reported(name, scene=None):
        lines = map(json.loads, log.read_text().splitlines())
        return [line[name] for line in lines if name in line and line.get("scene") == scene]

    return reported


def test_it_waits_for_a_game_sits_out_an_intermission_and_works_the_menus(events, play, person):
    # Its games ignore the keys and would fail their trial, which a known program is spared.
    known = load_profile("remake").model_copy(update={"emulator": Emulator(programs=[PROGRAM])})
    save_profile(known, folder_for_name("remake"), {})
    wait = INTERMISSION_SECONDS - 1
    bot = play("--window", TITLE, "--agent", "steady", "--games", 2, "--wait", wait)
    bot.wait_to_hear("Waiting")
    for key in TO_THE_READY_SCREEN:
        person.tap(key)
        time.sleep(0.05)  # SDL takes a quicker second press for a repeat.
    result = bot.finish()
    assert events("started") == ["Ms Pac-Man: Play"] * 2
    assert set(events("key", "game")) == {"up"}  # Whichever of up and left turns her.
    assert events("key", "intermission") == events("key", "over") == []
    assert (result["edition"], person.keys_down()) == ("arcade", set())
    assert [(game["finished"], game["level"]) for game in result["games"]] == [(True, 2), (True, 1)]
    path = result["games"][0]["recording"]
    blanks = [step for step in open_recording(path) if not step.frame.any()]
    assert any(step.decision.move is not Joystick.NOOP for step in blanks)
    assert {step.state.held for step in blanks[1:]} == {Joystick.NOOP}
    verify = [sys.executable, "-m", "mspacbot", "replay", path, "--verify", "--json"]
    steady = f"{Path(__file__).with_name('agents.py')}:Steady"
    summary = json.loads(subprocess.check_output([*verify, "--agent", steady]))
    assert "Level 2" in [event["text"] for event in summary["events"]]


def test_no_key_is_pressed_in_a_menu_before_the_first_game(events, play):
    bot = play("--window", TITLE, "--agent", "steady", "--games", 2, "--wait", 2)
    assert bot.finish(status=2) is None
    assert "No game appeared in 'Pac-Man' within 2 s" in bot.messages
    assert events("key", "menu") == []
