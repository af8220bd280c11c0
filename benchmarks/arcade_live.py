"""Live games of the arcade remake in Chromium, on a private X server.

python benchmarks/arcade_live.py --page pacman/index.htm --agent classic --games 5
"""

import argparse
import json
import os
import subprocess
import sys
import time
from pathlib import Path

from live import print_games
from virtual_desktop import VirtualDesktop, wait_until

TITLE = "Pac-Man"
SIZE = "--window-size=640,718"
"""As in docs/play.md."""
TO_THE_READY_SCREEN = ("Down", "Down", "Return", "Down", "Return")
_LOAD_SECONDS = 3.0
PASSED_ON = ("agent", "params", "games", "seconds")


def xdotool(desktop, *arguments):
    command = ["xdotool", *arguments]
    return subprocess.run(command, env=desktop.env, capture_output=True, check=False).stdout


def open_remake(desktop, page, options):
    desktop.start_window_manager()
    xdotool(desktop, "mousemove", "0", "0")  # Or it would rest on a button of the menu.
    desktop.start_chromium(page, SIZE, *options)
    wait_until(lambda: xdotool(desktop, "search", "--onlyvisible", "--name", f"^{TITLE}$"), 60)
    time.sleep(_LOAD_SECONDS)


def play(arguments):
    """What `play --json` reports, and its exit status."""
    command = [sys.executable, "-m", "mspacbot", "play", "--window", TITLE, "--json"]
    for name in PASSED_ON:
        if (value := getattr(arguments, name)) is not None:
            command += [f"--{name}", value]
    if arguments.record:
        command += ["--record", os.fspath(arguments.record / "game.mcap")]
    with VirtualDesktop("800x800") as desktop:
        open_remake(desktop, arguments.page, arguments.chromium_options)
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        bot = desktop.start(*command, env={"XDG_DATA_HOME": desktop.home}, **pipes)
        has_begun = False
        for line in bot.stderr:
            print(line, end="", file=sys.stderr)
            if line.startswith("Waiting") and not has_begun:  # It has compiled, and is watching.
                xdotool(desktop, "key", "--delay", "200", *TO_THE_READY_SCREEN)
                has_begun = True
        output, _ = bot.communicate()
    if not output:
        sys.exit(bot.returncode)
    return json.loads(output), bot.returncode


def report(result):
    print_games(result)
    if scores := [game["score"] for game in result["games"] if game["score"] is not None]:
        print(f"{result['agent']}: mean score {result['mean_score']:,.0f}, best {max(scores):,}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--page", type=Path, required=True, help="the remake's index.htm")
    for option in PASSED_ON:
        parser.add_argument(f"--{option}", help="as for `mspacbot play`")
    parser.add_argument("--record", type=Path, metavar="DIR", help="keep the recordings here")
    parser.add_argument("--json", action="store_true")
    parser.add_argument("chromium_options", nargs="*", help="after --")
    parsed = parser.parse_args()
    if not parsed.page.is_file():
        parser.error(f"{parsed.page} is no file. Give the remake's index.htm.")
    outcome, status = play(parsed)
    print(json.dumps(outcome)) if parsed.json else report(outcome)
    sys.exit(status)
