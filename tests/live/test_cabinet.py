"""MAME's arcade game cannot be shipped, so a generated one with its screens stands in for it."""

import json
import sys
from pathlib import Path

from mspacbot.devices.windows import find_window
from tests.live.cabinet import TITLE


def test_a_machine_on_its_side_is_started_steered_and_left_at_its_broken_screen(
    x_server, desktop, play, tmp_path
):
    with (log := tmp_path / "events").open("w") as file:
        env, root = {"SDL_VIDEO_X11_WMCLASS": "mame"}, Path(__file__).parents[2]
        x_server.start(sys.executable, "-m", "tests.live.cabinet", stdout=file, env=env, cwd=root)
    find_window(desktop, TITLE, 60)
    result = play("--window", TITLE, "--agent", "classic", "--wait", 3).finish()
    *presses, last = map(json.loads, log.read_text().splitlines())
    outside = [(each["scene"], each["key"]) for each in presses if each["scene"] != "game"]
    assert outside == [("title", "5"), ("coin", "1")]
    assert "broken screen" in result["stopped"]
    assert [game["score"] for game in result["games"]] == [last["score"]]
