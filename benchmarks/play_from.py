"""`replay --play-from`: is it exact, how quick is it, and how often does `planner` save her?

python -m benchmarks.play_from [--deaths 30] [--only-deaths]
"""

import argparse
import json
import os
import subprocess
import sys
import time
from collections.abc import Iterator
from itertools import count, islice
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import Any

from mspacbot import open_recording
from mspacbot.agents.registry import create_agent
from mspacbot.bench.game import play_match
from mspacbot.bench.match import Entrant, Match
from mspacbot.replay.timeline import Timeline

FIRST_SEED = 1000
LEAD_FRAMES = 120
TAKE_OVER_FRAME = 600


def command(*arguments: object) -> tuple[Any, float, float]:
    """Its JSON, and its seconds on the wall clock and of CPU, start-up included."""
    wall, cpu = time.perf_counter(), sum(os.times()[2:4])
    words = [sys.executable, "-m", "mspacbot", *map(str, arguments), "--json"]
    printed = subprocess.run(words, check=True, capture_output=True).stdout
    return json.loads(printed), time.perf_counter() - wall, sum(os.times()[2:4]) - cpu


def play_again(folder: Path, agent: str, seconds: int) -> None:
    recorded, again = folder / f"{agent}.mcap", folder / f"{agent}-again.mcap"
    command("play", "--headless", "--agent", agent, "--seconds", seconds, "--record", recorded)
    options = "--play-from", TAKE_OVER_FRAME, "--seconds", seconds - TAKE_OVER_FRAME // 60
    command("replay", recorded, *options, "--out", again)
    game = open_recording(recorded)
    frames = range(TAKE_OVER_FRAME, game.frames.stop)
    same = sum(
        one.decision.move is other.decision.move and (one.frame == other.frame).all()
        for one, other in zip(game.steps(frames), open_recording(again), strict=False)
    )
    print(f"{agent}: the same picture and move on {same:,} of {len(frames):,} frames", flush=True)


def deaths_of_classic(folder: Path) -> Iterator[tuple[Path, int]]:
    entrant = Entrant.of(create_agent("classic"))
    for seed in count(FIRST_SEED):
        path = play_match(Match(entrant=entrant, seed=seed, record_dir=folder)).recording
        assert path is not None
        events = Timeline(open_recording(path)).events
        yield from ((path, event.frame) for event in events if event.kind == "death")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--deaths", type=int, default=30)
    parser.add_argument("--only-deaths", action="store_true")
    arguments = parser.parse_args()
    deaths = arguments.deaths
    saved, walls, cpus = 0, [], []
    with TemporaryDirectory() as name:
        if not arguments.only_deaths:
            play_again(Path(name), "planner", 60)
            play_again(Path(name), "classic", 600)
        for path, frame in islice(deaths_of_classic(Path(name)), deaths):
            options = "--play-from", frame - LEAD_FRAMES, "--agent", "planner"
            result, wall, cpu = command("replay", path, *options)
            assert not result["simulated"]
            saved += result["survived"]
            walls.append(wall)
            cpus.append(cpu)
            verdict = "survives" if result["survived"] else "is caught"
            took = f"{wall:.1f} s, {cpu:.1f} s of CPU"
            print(f"seed {result['seed']}, death at {frame}: {verdict}; {took}", flush=True)
    print(f"She survives {saved} of {deaths} deaths.")
    for clock, times in (("Wall clock", walls), ("CPU", cpus)):
        print(f"{clock}: median {median(times):.1f} s, slowest {max(times):.1f} s")


if __name__ == "__main__":
    main()
