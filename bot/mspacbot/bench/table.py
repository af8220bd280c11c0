"""A benchmark's summary, for people."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from itertools import islice

from rich.table import Column, Table
from rich.text import Text

from mspacbot.bench.account import NO_STATE
from mspacbot.bench.account_table import print_accounts
from mspacbot.bench.match import Ending
from mspacbot.core.arrays import Plain
from mspacbot.core.text import printable
from mspacbot.core.versions import versions_line
from mspacbot.devices.terminal import plain_console
from mspacbot.editions.registry import EDITIONS

_MOST_STATES = 20
"""An agent may put a number into a state's name, and so have thousands."""


def span(interval: Sequence[float] | None) -> str:
    return "-" if interval is None else "{:,.0f} to {:,.0f}".format(*interval)


def _decide(side: Plain, figure: str) -> str:
    return "-" if side["decide_ms"] is None else f"{side['decide_ms'][figure]:.3f} ms"


def _games(side: Plain, count: int) -> str:
    return f"{count} of {len(side['games'])}"


def _ended(side: Plain, ending: Ending) -> str:
    return _games(side, side["endings"][ending])


def _figure(side: Plain, figure: str, form: str, part: str = "account") -> str:
    return "-" if side[part][figure] is None else format(side[part][figure], form)


_LIMITS = {
    Ending.MAX_LEVEL: "Games that cleared --max-level",
    Ending.STALLED: "Games cut as they stalled",
    Ending.MAX_FRAMES: "Games cut by --max-frames",
}
_SCORES: dict[str, Callable[[Plain], str]] = {
    "Mean score": lambda side: f"{side['mean_score']:,.0f}",
    "95% interval": lambda side: span(side["interval"]),
    "Median": lambda side: f"{side['median_score']:,.0f}",
    "Best": lambda side: f"{side['best_score']:,}",
    "Level, mean": lambda side: f"{side['mean_level']:.1f}" if side["mean_level"] else "-",
    "Level, best": lambda side: str(side["best_level"] or "-"),
    "Games that ended in game over": lambda side: _ended(side, Ending.GAME_OVER),
}
_SIGHT: dict[str, Callable[[Plain], str]] = {
    "Games in which a maze was found": lambda side: _games(side, side["sight"]["mazes_found"]),
    "Games with the floor exactly right": lambda side: _games(side, side["sight"]["floors_right"]),
    "Sprites right within half a tile": lambda side: _figure(side, "sprite_share", ".1%", "sight"),
}
_ACCOUNT: dict[str, Callable[[Plain], str]] = {
    "Ghosts' points taken": lambda side: _figure(side, "ghost_share", ".1%"),
    "Fruit's points taken": lambda side: _figure(side, "fruit_share", ".1%"),
    "Frames a finished level": lambda side: _figure(side, "frames_a_level", ",.0f"),
    "Frames that it needs at least": lambda side: _figure(side, "least_frames_a_level", ",.0f"),
}
_TIMES: dict[str, Callable[[Plain], str]] = {
    "Time to decide, mean": lambda side: _decide(side, "mean"),
    "Time to decide, 99th percentile": lambda side: _decide(side, "p99"),
    "Time a frame, in all": lambda side: f"{side['frame_ms']:.3f} ms",
    "Frames a second a core": lambda side: f"{side['frames_per_core_second']:,.0f}",
}


def simulated_mark(is_simulated: bool, protocol: Plain | None = None) -> str:
    """The words that mark a score or a title as simulated or generated."""
    if protocol and protocol["generated"]:
        return " (generated)" if protocol["from_pixels"] else " (generated, perfect readings)"
    return " (simulated arcade)" if is_simulated else ""


def sides_of(summary: Plain) -> list[Plain]:
    return [summary, *(each["against"] for each in comparisons_of(summary))]


def comparisons_of(summary: Plain) -> list[Plain]:
    return [summary, *summary["more_comparisons"]] if "against" in summary else []


def seeds_of(summary: Plain) -> str:
    first, last = summary["games"][0]["seed"], summary["games"][-1]["seed"]
    return f"Seed {first}" if first == last else f"Seeds {first} to {last}"


def describe_difference(summary: Plain, comparison: Plain) -> str:
    other, difference = comparison["against"], comparison["difference"]
    return (
        f"{summary['label']} less {other['label']}: {difference['mean']:+,.0f} "
        f"(95% interval {span(difference['interval'])}); "
        f"won {difference['wins']}, lost {difference['losses']}"
    )


def print_summary(summary: Plain, with_difference: bool = True, with_account: bool = False) -> None:
    console = plain_console()
    sides, mark = sides_of(summary), simulated_mark(summary["simulated"], summary["protocol"])
    if with_account:
        print_accounts(sides, mark)
    table = _table(seeds_of(summary) + mark, (side["label"] for side in sides))
    limits = {
        title: partial(_ended, ending=ending)
        for ending, title in _LIMITS.items()
        if any(side["endings"][ending] for side in sides)
    }
    figures = _SIGHT if "sight" in summary else _ACCOUNT
    for title, cell in (_SCORES | limits | figures | _TIMES).items():
        table.add_row(title, *map(cell, sides))
    console.print(table)
    for side in sides:
        if side["states"].keys() - {NO_STATE}:
            console.print("", _states(side, EDITIONS[summary["edition"]].frames_per_second))
    if "death_causes" in summary:
        console.print()
        console.print(_deaths(sides))
    for comparison in comparisons_of(summary) if with_difference else ():
        console.print(f"\n{describe_difference(summary, comparison)}{mark}.", soft_wrap=True)
    for side in sides:
        if side["hardly_differ"]:
            console.print(f"\n{_alike(side, summary['protocol']['noops'])}", soft_wrap=True)
    console.print(f"\n{versions_line(summary['versions'])}")


def _alike(side: Plain, noops: int) -> str:
    return (
        f"The games of {side['label']} hardly differ: most have the same score or length, so the "
        f"interval means little. Vary their starts with bench --noops {min(2 * noops or 30, 600)}."
    )


def _table(title: str, headings: Iterable[str]) -> Table:
    table = Table(Column(Text(title)), box=None, pad_edge=False)
    for heading in headings:
        table.add_column(Text(heading), justify="right", overflow="fold")
    return table


def _states(side: Plain, frames_per_second: float) -> Table:
    states = side["states"]
    headings = "Seconds", "Share", "Points", "Deaths"
    table = _table(f"States of {side['label']}, in all games", headings)
    all_frames = sum(state["frames"] for state in states.values()) or 1
    for name, state in islice(states.items(), _MOST_STATES):
        time = f"{state['frames'] / frames_per_second:,.1f}", f"{state['frames'] / all_frames:.1%}"
        table.add_row(Text(printable(name)), *time, f"{state['points']:,}", str(state["deaths"]))
    if len(states) > _MOST_STATES:
        table.add_row(f"{len(states) - _MOST_STATES:,} more are in --json")
    return table


def _deaths(sides: Sequence[Plain]) -> Table:
    table = _table("Deaths", (side["label"] for side in sides))
    counts = [side["death_causes"] for side in sides]
    for cause in dict.fromkeys(cause for count in counts for cause in count):
        table.add_row(cause, *(str(count.get(cause, 0)) for count in counts))
    table.add_row("All", *(str(sum(count.values())) for count in counts))
    return table
