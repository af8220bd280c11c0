"""Live games of any arcade Ms. Pac-Man program, with no profile, each on a private X server.

python benchmarks/programs.py --window Swing --keys 5 1 --games 5 -- ./clone -variant MS_PACMAN
python benchmarks/programs.py --window Ghosts --screen 1600x1000 --keep games -- ./game -seed {seed}

The program starts afresh for each game, with {seed} filled in. With no --keys it is taken to begin
by itself, and is held still until the bot watches. With --keep, each game leaves its recording, the
program's output, and a picture of the screen at its end, against which to check score and level.
"""

import argparse
import json
import re
import signal
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from statistics import fmean

import mss
from arcade_live import xdotool
from virtual_desktop import VirtualDesktop, wait_until

from mspacbot.agents.registry import create_agent
from mspacbot.editions.arcade.edition import ARCADE
from mspacbot.live.window.camera import warm_up_lens
from mspacbot.loop import Pipeline
from mspacbot.recording.reader import open_recording
from mspacbot.replay.timeline import Timeline

COLUMNS = ("seed", "score", "level", "deaths", "finished", "frames_per_second", "lag_frames")
_DRAW_SECONDS = 0.5
_OPENING_SECONDS = 90


def open_program(desktop, arguments, seed, log):
    desktop.start_window_manager()
    xdotool(desktop, "mousemove", "0", "0")
    command = [word.replace("{seed}", str(seed)) for word in arguments.command]
    program = desktop.start(*command, stdout=log, stderr=log)
    search = ("search", "--onlyvisible", "--name", re.escape(arguments.window))
    wait_until(lambda: xdotool(desktop, *search), _OPENING_SECONDS)
    time.sleep(arguments.load if arguments.keys else _DRAW_SECONDS)
    return program


def play(arguments, folder, seed, tries=3):
    """What `play --json` reports of one game, with its deaths."""
    recording = folder / f"game_{seed}.mcap"
    command = [sys.executable, "-m", "mspacbot", "play", "--window", arguments.window, "--json"]
    command += ["--agent", arguments.agent, "--seconds", arguments.seconds, "--record", recording]
    command += ["--params", arguments.params] if arguments.params else []
    with VirtualDesktop(arguments.screen) as desktop:
        log = desktop.enter_context(recording.with_suffix(".log").open("w"))
        program = open_program(desktop, arguments, seed, log)
        desktop.callback(program.send_signal, signal.SIGCONT)
        if not arguments.keys:
            program.send_signal(signal.SIGSTOP)
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        bot = desktop.start(*command, env={"XDG_DATA_HOME": desktop.home}, **pipes)
        has_begun = has_played = False
        for line in bot.stderr:
            print(f"{seed}: {line}", end="", file=sys.stderr)
            has_played |= line.startswith("Playing.")
            if line.startswith("Waiting") and not has_begun:
                program.send_signal(signal.SIGCONT)
                xdotool(desktop, "key", "--delay", "400", *arguments.keys)
                has_begun = True
        with mss.MSS(display=desktop.name) as screen:
            screen.shot(output=str(recording.with_suffix(".png")))
        games = json.loads(bot.communicate()[0] or "{}").get("games")
    if not games:  # A program may hang as it starts. A game that began is never played again.
        may_retry = tries > 1 and not has_played
        return play(arguments, folder, seed, tries - 1) if may_retry else {"seed": seed}
    events = Timeline(open_recording(recording)).events
    return games[-1] | {"seed": seed, "deaths": sum(event.kind == "death" for event in events)}


def report(games):
    print("".join(f"{name:>{len(name) + 4}}" for name in COLUMNS))
    for game in games:
        print("".join(f"{game.get(name)!s:>{len(name) + 4}}" for name in COLUMNS))
    print(f"Mean score {fmean(game.get('score') or 0 for game in games):,.0f}; None counts as 0")


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--window", required=True, metavar="TITLE", help="a part of its title")
    parser.add_argument("--keys", nargs="*", default=[], help="start a game; in xdotool's names")
    parser.add_argument("--load", type=float, default=3, help="seconds until it takes those keys")
    parser.add_argument("--screen", default="800x800", metavar="WIDTHxHEIGHT")
    parser.add_argument("--games", type=int, default=1)
    parser.add_argument("--seed", type=int, default=1, help="the first game's")
    parser.add_argument("--seconds", default="600", help="the most for each game")
    parser.add_argument("--agent", default="planner")
    parser.add_argument("--params", help="as for `mspacbot play`")
    parser.add_argument("--jobs", type=int, default=1, help="games to play side by side")
    parser.add_argument("--keep", type=Path, metavar="DIR")
    parser.add_argument("--json", action="store_true")
    parser.add_argument("command", nargs="+", help="starts the program; give it after --")
    arguments = parser.parse_args()
    # A game does not wait for the compiler.
    Pipeline(create_agent(arguments.agent, None)).warm_up(ARCADE)
    warm_up_lens(ARCADE)
    with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor(arguments.jobs) as pool:
        folder = arguments.keep or Path(scratch)
        folder.mkdir(parents=True, exist_ok=True)
        seeds = range(arguments.seed, arguments.seed + arguments.games)
        games = list(pool.map(partial(play, arguments, folder), seeds))
    print(json.dumps(games)) if arguments.json else report(games)
    sys.exit(not all("frames" in game for game in games))


if __name__ == "__main__":
    main()
