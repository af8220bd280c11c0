"""A benchmark's summary as tables for the terminal."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from rich.table import Column, Table
from rich.text import Text

from mspacbot.bench.account import FIGURES, FRAMES_WITH_NO_MOVE, NO_STATE
from mspacbot.bench.match import Ending
from mspacbot.core.arrays import Plain
from mspacbot.core.text import printable
from mspacbot.core.versions import versions_line
from mspacbot.devices.terminal import plain_console
from mspacbot.editions.registry import EDITIONS

_MOST_STATES = 20
"""An agent may put a number into a state's name, and so have thousands."""
_LIMITS = {
    Ending.MAX_LEVEL: "Games that cleared --max-level",
    Ending.STALLED: "Games cut as they stalled",
    Ending.MAX_FRAMES: "Games cut by --max-frames",
}
_LEGEND = """\
A level's row is its mean over the N times that it was finished. The last rows
are a game's: its finished levels, the one that it Ended in, and their Total.
"of" is the most to be had. Eaten is out of the ghosts that four power pills
offer, and the fruit that came. Least is the pills at her speed and fixed waits."""


def span(interval: Sequence[float] | None) -> str:
    return "-" if interval is None else "{:,.0f} to {:,.0f}".format(*interval)


def _text(figure: float | None, form: str = "{:,.0f}") -> str:
    return "-" if figure is None else form.format(figure)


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
    limits = [limit for limit in _LIMITS if any(side["endings"][limit] for side in sides)]
    columns = [_figures(side, limits) for side in sides]
    for title in columns[0]:
        table.add_row(title, *(column[title] for column in columns))
    console.print(table)
    for side in sides:
        if side["states"].keys() - {NO_STATE}:
            console.print("", _states(side, EDITIONS[summary["edition"]].frames_per_second))
    if "death_causes" in summary:
        console.print("", _deaths(sides))
    for comparison in comparisons_of(summary) if with_difference else ():
        console.print(f"\n{describe_difference(summary, comparison)}{mark}.", soft_wrap=True)
    for side in sides:
        if side["hardly_differ"]:
            console.print(f"\n{_alike(side, summary['protocol']['noops'])}", soft_wrap=True)
    console.print(f"\n{versions_line(summary['versions'])}")


def _figures(side: Plain, limits: list[Ending]) -> dict[str, str]:
    """One entrant's column of the summary, by the title of each row."""
    games, account, decide_ms = len(side["games"]), side["account"], side["decide_ms"] or {}
    scores = {
        "Mean score": _text(side["mean_score"]),
        "95% interval": span(side["interval"]),
        "Median": _text(side["median_score"]),
        "Best": _text(side["best_score"]),
        "Level, mean": _text(side["mean_level"], "{:.1f}"),
        "Level, best": _text(side["best_level"], "{}"),
        "Games that ended in game over": f"{side['endings'][Ending.GAME_OVER]} of {games}",
        **{_LIMITS[limit]: f"{side['endings'][limit]} of {games}" for limit in limits},
    }
    if sight := side.get("sight"):
        details = {
            "Games in which a maze was found": f"{sight['mazes_found']} of {games}",
            "Games with the floor exactly right": f"{sight['floors_right']} of {games}",
            "Sprites right within half a tile": _text(sight["sprite_share"], "{:.1%}"),
        }
    else:
        details = {
            "Ghosts' points taken": _text(account["ghost_share"], "{:.1%}"),
            "Fruit's points taken": _text(account["fruit_share"], "{:.1%}"),
            "Frames a finished level": _text(account["frames_a_level"]),
            "Frames that it needs at least": _text(account["least_frames_a_level"]),
        }
    times = {
        "Time to decide, mean": _text(decide_ms.get("mean"), "{:.3f} ms"),
        "Time to decide, 99th percentile": _text(decide_ms.get("p99"), "{:.3f} ms"),
        "Time a frame, in all": _text(side["frame_ms"], "{:.3f} ms"),
        "Frames a second a core": _text(side["frames_per_core_second"]),
    }
    return scores | details | times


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


def print_accounts(sides: list[Plain], mark: str) -> None:
    console = plain_console()
    for side in sides:
        for title, cells_of in (("Points", _points_cells), ("Frames", _frames_cells)):
            table = Table("Level", box=None, pad_edge=False, padding=(0, 0, 0, 1))
            for heading, _ in cells_of(side["account"]["finished"]):
                table.add_column(heading, justify="right", overflow="fold")
            for name, row in _account_rows(side["account"]):
                table.add_row(name, *(text for _, text in cells_of(row)))
            console.print(f"{title} of {side['label']}{mark}", soft_wrap=True)
            console.print(table, "")
    console.print(_LEGEND + "\n", soft_wrap=True)


def _points_cells(row: Plain) -> list[tuple[str, str]]:
    return [
        ("Pills", _text(row["pill_points"])),
        ("of", _text(row.get("most_pill_points"))),
        ("Ghosts", _text(row["ghost_points"])),
        ("of", _text(row.get("most_ghost_points"))),
        ("Eaten", _counts(row["ghosts_eaten"], row.get("most_ghosts"))),
        ("Fruit", _text(row["fruit_points"])),
        ("of", _text(row.get("most_fruit_points"))),
        ("Eaten", _counts(row["fruit_eaten"], row["fruit_came"])),
        ("All", _text(row["points"])),
    ]


def _frames_cells(row: Plain) -> list[tuple[str, str]]:
    return [
        ("N", _text(row.get("count"))),
        ("Eating", _text(row["eating_frames"])),
        ("Walking", _text(row["walking_frames"])),
        ("Waiting", _text(row["waiting_frames"])),
        ("Chasing", _text(row["chasing_frames"])),
        ("No move", _text(sum(row[name] for name in FRAMES_WITH_NO_MOVE.values()))),
        ("All", _text(row["frames"])),
        ("Least", _text(row.get("least_frames"))),
        ("Deaths", _counts(row["deaths"])),
    ]


def _counts(*means: float | None) -> str:
    """Small means, as in "2.5/4"."""
    known = (mean for mean in means if mean is not None)
    return "/".join(f"{mean:.{int(mean < 100)}f}".removesuffix(".0") for mean in known)


def _account_rows(account: Plain) -> Iterator[tuple[str, Plain]]:
    for row in account["levels"]:
        yield "-".join(map(str, sorted({row["first"], row["last"]}))), row
    finished, unfinished = account["finished"], account["unfinished"]
    if finished["count"]:
        yield "Finished", finished
    if unfinished["count"]:  # A part of a level has no most or least.
        taken = [name for name in FIGURES if not name.startswith(("most_", "least_"))]
        yield "Ended", {name: unfinished[name] for name in ("count", *taken)}
        if finished["count"]:
            yield "Total", {name: finished[name] + unfinished[name] for name in taken}
