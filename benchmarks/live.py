"""Live games on a private X server: scores, frame rate, latency, start-up and memory.

python benchmarks/live.py --agent classic --games 5
python benchmarks/live.py --emulator mame --seconds 600
python benchmarks/live.py --seconds 60 -- -tia.zoom 3    # Options after -- go to the emulator.
"""

import argparse
import json
import os
import subprocess
import sys
from tempfile import TemporaryDirectory

from virtual_desktop import emulator_in_background

from mspacbot.devices.private_display import PrivateDisplay

COLUMNS = {
    "score": lambda game: game["score"],
    "level": lambda game: game["level"],
    "finished": lambda game: game["finished"],
    "frames/s": lambda game: game["frames_per_second"],
    "key ms, median": lambda game: game["capture_to_key_ms"]["median"],
    "key ms, p99": lambda game: game["capture_to_key_ms"]["p99"],
    "lag, frames": lambda game: game["lag_frames"],
    "peak MB": lambda game: game["peak_memory_mb"],
}
PASSED_ON = ("agent", "params", "games", "seconds", "record")


def play(arguments):
    """What `play --json` reports, and the share of one core that the bot used."""
    command = [sys.executable, "-m", "mspacbot", "play", "--json", *["--show"] * arguments.show]
    for name in PASSED_ON:
        if (value := getattr(arguments, name)) is not None:
            command += [f"--{name}", value]
    command += [] if arguments.builtin else ["--window", arguments.emulator]
    # The emulator is started here, so that its start and its work are not counted as the bot's.
    emulator = emulator_in_background(arguments.emulator, arguments.emulator_options)
    with TemporaryDirectory() as home, PrivateDisplay() if arguments.builtin else emulator:
        before = os.times()
        env = os.environ | {"XDG_DATA_HOME": home}
        bot = subprocess.run(command, env=env, stdout=subprocess.PIPE, check=False)
        after = os.times()
    if not bot.stdout:
        sys.exit(bot.returncode)
    cpu_seconds = sum(after[2:4]) - sum(before[2:4])  # Children's user and system time.
    return json.loads(bot.stdout) | {"cores": cpu_seconds / (after.elapsed - before.elapsed)}


def report(result):
    print("".join(f"{name:>{len(name) + 4}}" for name in COLUMNS))
    for game in result["games"]:
        print("".join(f"{get(game)!s:>{len(name) + 4}}" for name, get in COLUMNS.items()))
    print(f"{result['agent']}: mean score {result['mean_score']:,.0f}")
    print(f"First move {result['games'][0]['first_move_seconds']} s after the process began")
    print(f"CPU: {result['cores']:.0%} of one core")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    for option in PASSED_ON:
        parser.add_argument(f"--{option}", help="as for `mspacbot play`")
    parser.add_argument("--emulator", choices=["stella", "mame"], default="stella")
    parser.add_argument("--builtin", action="store_true", help="the built-in window instead")
    parser.add_argument("--show", action="store_true", help="as for `mspacbot play`")
    parser.add_argument("--json", action="store_true")
    parser.add_argument("emulator_options", nargs="*")
    parsed = parser.parse_args()
    outcome = play(parsed)
    print(json.dumps(outcome)) if parsed.json else report(outcome)
