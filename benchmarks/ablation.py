"""The planner with one part taken out at a time, on the same seeds, as a Markdown table.

    python benchmarks/ablation.py [--games N] [--max-frames N] [--seed N]

The games have lag and dropped frames, or the parts that deal with those would show nothing.
"""

import argparse
import statistics
import tempfile
from pathlib import Path

from mspacbot.agents.registry import create_agent
from mspacbot.bench.match import Entrant, Match, Protocol
from mspacbot.bench.session import run_matches
from mspacbot.bench.summary import paired_difference
from mspacbot.bench.workers import usable_cores

VARIANTS = {
    "The whole planner": {},
    "No far search": {"far_depth": 32, "far_width": 24},
    "No margin": {"closeness": 0},
    "No sampled worlds": {"hedge": 0},
    "No allowance for lag": {"use_lag": False},
    "No lure": {"lure_early": 0},
    "No reserve": {"reserve_early": 0},
    "No chain of ghosts": {"chase": 0},
    "No fruit": {"fruit": 0, "next_fruit": 0},
    "No timing of a level's end": {"next_fruit": 0},
}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=4)
    parser.add_argument("--max-frames", type=int, default=40_000)
    parser.add_argument("--seed", type=int, default=1000)
    options = parser.parse_args()
    protocol = Protocol(max_frames=options.max_frames, delay=2, drop=0.05)
    entrants = [Entrant.of(create_agent("planner", params)) for params in VARIANTS.values()]
    with tempfile.TemporaryDirectory() as folder:
        matches = [
            Match(entrant=entrant, seed=seed, protocol=protocol, deaths_dir=Path(folder))
            for seed in range(options.seed, options.seed + options.games)
            for entrant in entrants
        ]
        results = run_matches(list(VARIANTS), matches, usable_cores(), reuse=False)
    print("| Planner | Mean score | Difference, 95% interval | Deaths |\n| --- | --- | --- | --- |")
    for index, name in enumerate(VARIANTS):
        games = results[index :: len(VARIANTS)]
        low, high = paired_difference(games, results[:: len(VARIANTS)])["interval"]
        difference = f"{low:+,.0f} to {high:+,.0f}" if index else ""
        mean, deaths = statistics.fmean(g.score for g in games), sum(len(g.deaths) for g in games)
        print(f"| {name} | {mean:,.0f} | {difference} | {deaths} |")


if __name__ == "__main__":
    main()
