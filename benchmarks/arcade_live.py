"""Live games of any arcade program, each from a fresh start on a display of its own.

python benchmarks/arcade_live.py --window Swing --keys 5 1 --games 5 --first-maze -- ./clone
python benchmarks/arcade_live.py --window Ghosts --screen 1600x1000 -- ./game -seed {seed}

In the command, {seed} is the game's seed and {home} an empty folder. With no --keys the program is
taken to begin by itself, and is held still until the bot watches. Every figure is the bot's own
reading, so each game leaves its recording, the program's output, and a picture of the last screen.
"""

import argparse
import json
import os
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from argparse import Namespace
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from functools import partial
from itertools import accumulate
from multiprocessing import Pool
from operator import or_
from pathlib import Path
from statistics import fmean
from threading import Event

import mss
from psutil import NoSuchProcess, Popen
from virtual_desktop import stop

from mspacbot.agents.registry import create_agent
from mspacbot.core.arrays import Plain
from mspacbot.core.errors import InputError
from mspacbot.core.state import Phase
from mspacbot.devices.desktop.system import open_desktop
from mspacbot.devices.private_display import PrivateDisplay
from mspacbot.devices.started_program import StartedProgram
from mspacbot.devices.windows import find_window
from mspacbot.editions.arcade.edition import ARCADE
from mspacbot.live.window.camera import warm_up_lens
from mspacbot.loop import Pipeline
from mspacbot.recording.reader import Segment, open_recording
from mspacbot.replay.timeline import Timeline

COLUMNS = (
    *("seed", "cleared", "score", "level", "lives_lost"),
    *("finished", "frames_per_second", "lag_frames"),
)
_DRAW_SECONDS = 0.5
_OPENING_SECONDS = 90
_LOOK_SECONDS = 2
"""Longer than any halt in play. The key that resumes a program may also be the one that pauses."""


def press(keys: list[str]) -> None:
    subprocess.run(["xdotool", "key", "--delay", "400", *keys], capture_output=True, check=False)


def open_program(stack: ExitStack, arguments: Namespace, seed: int, log: Path) -> Popen:
    home = stack.enter_context(tempfile.TemporaryDirectory())
    command = [
        word.replace("{seed}", str(seed)).replace("{home}", home) for word in arguments.command
    ]
    launcher = stack.enter_context(StartedProgram(command))
    program = launcher.start()
    stack.callback(shutil.copy, launcher.log, log)
    stack.callback(resume, program)
    with open_desktop() as desktop:
        find_window(desktop, arguments.window, _OPENING_SECONDS)
    time.sleep(arguments.load if arguments.keys else _DRAW_SECONDS)
    if not arguments.keys:
        program.suspend()
    return program


def resume(program: Popen) -> None:
    with suppress(NoSuchProcess):
        program.resume()


def is_past_first_maze(segment: Segment) -> bool:
    """Not every program flashes its maze, or has a second one."""
    return any(map(is_clear, accumulate(segment.rows(), or_)))


def is_clear(row: Plain) -> bool:
    has_pills = int(f"0{row['pills']}{row['power_pills']}", 16) > 0
    is_bare = row["phase"] == Phase.PLAY and row["maze"] is not None and not has_pills
    is_next = row["phase"] == Phase.READY and (row["level"] or 0) > 1
    return is_bare or is_next or row["phase"] == Phase.LEVEL_CLEAR


def attend(arguments: Namespace, recording: Path, ended: Event) -> None:
    """Press the keys that a program waits for, until the game has ended or is to be cut short."""
    before, seen = None, 0
    with mss.MSS() as screen:
        while not ended.wait(_LOOK_SECONDS):
            if arguments.after_death:
                picture = screen.grab(screen.monitors[0]).raw
                if picture == before:
                    press(arguments.after_death)
                before = picture
            if arguments.first_maze:
                with suppress(InputError):  # Nothing is recorded yet.
                    segments = open_recording(recording).segments
                    if any(map(is_past_first_maze, segments[seen:])):
                        return
                    seen = len(segments)


def play(arguments: Namespace, seed: int, tries: int = 3) -> Plain:
    """What `play --json` reports of one game, and what its recording adds."""
    recording = arguments.keep / f"game_{seed}.mcap"
    command = [sys.executable, "-m", "mspacbot", "play", "--window", arguments.window, "--json"]
    command += ["--agent", arguments.agent, "--seconds", arguments.seconds, "--record", recording]
    command += ["--params", arguments.params] if arguments.params else []
    with ThreadPoolExecutor(1) as attendant, PrivateDisplay(arguments.screen) as stack:
        program = open_program(stack, arguments, seed, recording.with_suffix(".log"))
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        env = os.environ | {"XDG_DATA_HOME": stack.enter_context(tempfile.TemporaryDirectory())}
        bot = subprocess.Popen(command, env=env, **pipes)
        stack.callback(stop, bot)
        ended, attending, has_played = Event(), None, False
        stack.callback(ended.set)
        for line in bot.stderr:
            print(f"{seed}: {line}", end="", file=sys.stderr)
            has_played |= line.startswith("Playing.")
            if line.startswith("Waiting") and not attending:  # It has compiled, and is watching.
                resume(program)
                press(arguments.keys)
                attending = attendant.submit(attend, arguments, recording, ended)
                attending.add_done_callback(lambda _: bot.send_signal(signal.SIGINT))
        with mss.MSS() as screen:
            screen.shot(output=str(recording.with_suffix(".png")))
        games = json.loads(bot.communicate()[0] or "{}").get("games")
        ended.set()
        if attending:
            attending.result()
    if not games:  # A program may hang as it starts. A game that began is never played again.
        return play(arguments, seed, tries - 1) if tries > 1 and not has_played else {"seed": seed}
    timeline = Timeline(open_recording(recording))
    return games[-1] | {
        "seed": seed,
        "cleared": any(map(is_past_first_maze, timeline.recording.segments)),
        "lives_lost": sum(event.kind == "death" for event in timeline.events),
    }


def report(games: list[Plain], folder: Path) -> None:
    print("".join(f"{name:>{len(name) + 4}}" for name in COLUMNS))
    for game in games:
        print("".join(f"{game.get(name)!s:>{len(name) + 4}}" for name in COLUMNS))
    print(f"First maze cleared in {sum(game.get('cleared', 0) for game in games)} of {len(games)}")
    print(f"Mean score {fmean(game.get('score') or 0 for game in games):,.0f}; None counts as 0")
    print(f"Recordings and last screens: {folder}")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--window", required=True, metavar="TITLE", help="as for `mspacbot play`")
    parser.add_argument("--keys", nargs="*", default=[], help="start a game; in xdotool's names")
    parser.add_argument("--load", type=float, default=3, help="seconds until it takes those keys")
    parser.add_argument(
        "--after-death", nargs="+", metavar="KEY", help="pressed whenever the screen stands still"
    )
    parser.add_argument("--screen", default="800x800", metavar="WIDTHxHEIGHT")
    parser.add_argument("--games", type=int, default=1)
    parser.add_argument("--seed", type=int, default=1, help="the first game's")
    parser.add_argument("--seconds", default="600", help="the most for each game")
    parser.add_argument("--first-maze", action="store_true", help="stop once that is cleared")
    parser.add_argument("--agent", default="planner")
    parser.add_argument("--params", help="as for `mspacbot play`")
    parser.add_argument("--jobs", type=int, default=1, help="games to play side by side")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="else a new temporary folder")
    parser.add_argument("--json", action="store_true")
    parser.add_argument("command", nargs="+", help="starts the program; give it after --")
    arguments = parser.parse_args()
    arguments.keep = arguments.keep or Path(tempfile.mkdtemp(prefix="arcade_live_"))
    arguments.keep.mkdir(parents=True, exist_ok=True)
    if any(arguments.keep.glob("game_*.mcap")):
        parser.error(f"{arguments.keep} holds earlier games. Choose another folder.")
    # A game does not wait for the compiler.
    Pipeline(create_agent(arguments.agent, None)).warm_up(ARCADE)
    warm_up_lens(ARCADE)
    with Pool(arguments.jobs) as pool:  # A process is on one display at a time.
        seeds = range(arguments.seed, arguments.seed + arguments.games)
        games = pool.map(partial(play, arguments), seeds, chunksize=1)
    print(json.dumps(games)) if arguments.json else report(games, arguments.keep)
    sys.exit(not all("frames" in game for game in games))


if __name__ == "__main__":
    main()
