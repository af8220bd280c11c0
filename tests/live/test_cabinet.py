"""MAME's arcade game cannot be shipped, so a generated one with its screens stands in for it."""

import json
import sys
from pathlib import Path

from mspacbot.devices.windows import find_window
from tests.live.cabinet import TITLE


def test_a_machine_on_its_side_is_given_a_coin_at_its_title_and_played(
    x_server, desktop, play, tmp_path
):
    with (log := tmp_path / "events").open("w") as file:
        env, root = {"SDL_VIDEO_X11_WMCLASS": "mame"}, Path(__file__).parents[2]
        command = sys.executable, "-m", "tests.live.cabinet", "--no-demo"
        x_server.start(*command, stdout=file, env=env, cwd=root)
    find_window(desktop, TITLE, 60)
    play("--window", TITLE, "--agent", "classic").wait_for(lambda: "game" in log.read_text())
    presses = [json.loads(line) for line in log.read_text().splitlines()]
    assert [(each["scene"], each["key"]) for each in presses[:2]] == [("title", "5"), ("coin", "1")]
    assert presses[2]["scene"] == "game"
