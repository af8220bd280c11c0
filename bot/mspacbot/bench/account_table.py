"""The account of a benchmark, for people."""

from collections.abc import Callable, Iterator

from rich.table import Table

from mspacbot.bench.account import FIGURES
from mspacbot.core.arrays import Plain
from mspacbot.devices.terminal import plain_console

Column = tuple[str, Callable[[Plain], str]]

_LEGEND = """\
A level's row is its mean over the N times that it was finished. The last rows
are a game's: its finished levels, the one that it Ended in, and their Total.
"of" is the most to be had. Eaten is out of the ghosts that four power pills
offer, and the fruit that came. Least is the pills at her speed and fixed waits."""


def _sum(*names: str) -> Callable[[Plain], str]:
    return lambda row: "-" if names[0] not in row else f"{sum(row[name] for name in names):,.0f}"


def _few(count: float) -> str:
    return f"{count:.1f}".removesuffix(".0") if count < 100 else f"{count:.0f}"


def _out_of(part: str, whole: str) -> Callable[[Plain], str]:
    return lambda row: "/".join(_few(row[name]) for name in (part, whole) if name in row)


_POINTS: list[Column] = [
    ("Pills", _sum("pill_points")),
    ("of", _sum("most_pill_points")),
    ("Ghosts", _sum("ghost_points")),
    ("of", _sum("most_ghost_points")),
    ("Eaten", _out_of("ghosts_eaten", "most_ghosts")),
    ("Fruit", _sum("fruit_points")),
    ("of", _sum("most_fruit_points")),
    ("Eaten", _out_of("fruit_eaten", "fruit_came")),
    ("All", _sum("points")),
]
_FRAMES: list[Column] = [
    ("N", _sum("count")),
    ("Eating", _sum("eating_frames")),
    ("Walking", _sum("walking_frames")),
    ("Waiting", _sum("waiting_frames")),
    ("Chasing", _sum("chasing_frames")),
    ("No move", _sum("ready_frames", "pause_frames", "dying_frames", "level_change_frames")),
    ("All", _sum("frames")),
    ("Least", _sum("least_frames")),
    ("Deaths", lambda row: _few(row["deaths"])),
]


def print_accounts(sides: list[Plain], mark: str) -> None:
    console = plain_console()
    for side in sides:
        for title, columns in (("Points", _POINTS), ("Frames", _FRAMES)):
            table = Table("Level", box=None, pad_edge=False, padding=(0, 0, 0, 1))
            for heading, _ in columns:
                table.add_column(heading, justify="right", overflow="fold")
            for name, row in _rows(side["account"]):
                table.add_row(name, *(cell(row) for _, cell in columns))
            console.print(f"{title} of {side['label']}{mark}", soft_wrap=True)
            console.print(table, "")
    console.print(_LEGEND + "\n", soft_wrap=True)


def _rows(account: Plain) -> Iterator[tuple[str, Plain]]:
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
