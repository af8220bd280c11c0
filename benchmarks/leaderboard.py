"""Every agent in both editions. It rewrites the tables of docs/leaderboard.md.

    python benchmarks/leaderboard.py [--jobs N | --scheduler ADDRESS] [--fresh | --reuse]

An interrupted run is resumed. --reuse takes the games of finished runs too, and --fresh none.
"""

import argparse
import re
import sys
from pathlib import Path

from mspacbot import MspacbotError
from mspacbot.agents.registry import AGENTS, create_agent
from mspacbot.bench.match import Entrant, Match, Protocol
from mspacbot.bench.session import open_session
from mspacbot.bench.summary import summarise
from mspacbot.bench.table import span
from mspacbot.devices.output import new_file

PAGE = Path(__file__).parents[1] / "docs" / "leaderboard.md"
PROTOCOLS = {
    "atari": Protocol(),
    "arcade": Protocol(edition="arcade", from_pixels=False, delay=3),
}
GAMES = {"atari": 30, "arcade": 10}
PLAYERS = [name for name in AGENTS if name != "coach"]
HEADINGS = ("95% interval", "Median", "Best", "Mean level", "Time a decision", "99th percentile")


def entrants_of(names):
    agents = {f"`{name}`": create_agent(name) for name in names}
    if "classic" in names:
        agents["`classic`, untuned"] = create_agent("classic", "paper")
    return {label: Entrant.of(agent) for label, agent in agents.items()}


def row(label, summary):
    return (
        label,
        f"{summary['mean_score']:,.0f}",
        span(summary["interval"]),
        f"{summary['median_score']:,.0f}",
        f"{summary['best_score']:,}",
        f"{summary['mean_level']:.1f}",
        *(f"{summary['decide_ms'][figure]:.2f} ms" for figure in ("mean", "p99")),
    )


def table(protocol, seeds, summaries):
    ranked = sorted(summaries.items(), key=lambda each: -each[1]["mean_score"])
    headings = ("Agent", "Mean, simulated" if protocol.is_simulated else "Mean", *HEADINGS)
    rows = [headings, ["---"] * len(headings), *(row(*each) for each in ranked)]
    caption = f"Seeds {seeds[0]} to {seeds[-1]}, at most {protocol.max_frames:,} frames a game."
    return "\n".join([caption, "", *(f"| {' | '.join(cells)} |" for cells in rows)])


def with_table(page, edition, text):
    marks = re.compile(f"(?<=<!-- {edition} -->\n).*?(?=<!-- end -->)", re.DOTALL)
    page, count = marks.subn(lambda _: text + "\n", page, count=1)
    assert count == 1, f"{PAGE} has lost the marks round its {edition} table."
    return page


def parse_options():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--agents", nargs="+", choices=AGENTS, default=PLAYERS)
    parser.add_argument("--editions", nargs="+", choices=PROTOCOLS, default=list(PROTOCOLS))
    parser.add_argument("--games", type=int, help=f"For each agent. By default {GAMES}.")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--max-frames", type=int, default=Protocol().max_frames)
    parser.add_argument("--jobs", type=int)
    parser.add_argument("--scheduler")
    parser.add_argument("--reuse", action="store_true", default=None)
    parser.add_argument("--fresh", action="store_false", default=None, dest="reuse")
    parser.add_argument("--out", type=Path, default=PAGE, help="Replace this file instead.")
    return parser.parse_args()


def main():
    options = parse_options()
    entrants, tables = entrants_of(options.agents), {}
    counts = {edition: options.games or GAMES[edition] for edition in options.editions}
    games = len(entrants) * sum(counts.values())
    with open_session(games, options.jobs, options.reuse, options.scheduler) as session:
        for edition, count in counts.items():
            seeds = range(options.seed, options.seed + count)
            protocol = PROTOCOLS[edition].model_copy(update={"max_frames": options.max_frames})
            matches = [
                Match(entrant=entrant, seed=seed, protocol=protocol)
                for seed in seeds
                for entrant in entrants.values()
            ]
            results = session.play(list(entrants), matches)
            summaries = {
                label: summarise(entrant, results[index :: len(entrants)])
                for index, (label, entrant) in enumerate(entrants.items())
            }
            tables[edition] = table(protocol, seeds, summaries)
    page = PAGE.read_text(encoding="utf-8")
    for edition, text in tables.items():
        page = with_table(page, edition, text)
    with new_file(options.out, force=True) as draft:
        draft.write_text(page, encoding="utf-8")


if __name__ == "__main__":
    try:
        main()
    except MspacbotError as error:
        sys.exit(str(error))
