"""A picture of a benchmark's scores."""

import textwrap
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from mspacbot.bench.match import Protocol
from mspacbot.bench.table import (
    comparisons_of,
    describe_difference,
    seeds_of,
    sides_of,
    simulated_mark,
)
from mspacbot.core.arrays import Plain
from mspacbot.core.versions import versions_line
from mspacbot.devices.output import new_file

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

PLOT_SUFFIXES = (".png", ".svg", ".pdf")


def plot_scores(summary: Plain, path: Path, force: bool) -> None:
    from matplotlib.figure import Figure  # It takes half a second to import.

    rows = 1 + bool(comparisons_of(summary))
    figure = Figure(figsize=(8, 1.5 + 3.2 * rows), layout="constrained")
    figure.suptitle(_protocol_in_words(summary), fontsize="small")
    panels = figure.subplots(rows, squeeze=False)[:, 0]
    for axes, draw in zip(panels, (draw_scores, _draw_differences), strict=False):
        draw(axes, summary)
        axes.legend(loc="upper center", bbox_to_anchor=(0.5, -0.17), frameon=False)
    save_figure(figure, path, force)


def draw_scores(axes: "Axes", summary: Plain) -> None:
    for index, side in enumerate(sides_of(summary)):
        label = f"{side['label']}: mean {side['mean_score']:,.0f}"
        scores = {game["seed"]: game["score"] for game in side["games"]}
        _draw_series(axes, index, label, scores, side["mean_score"], side["interval"])
    score = "Score" + simulated_mark(summary["simulated"], summary["protocol"])
    axes.set(ylabel=score, title="Each game, the mean and its 95% interval")
    axes.set_ylim(bottom=0)


def _draw_differences(axes: "Axes", summary: Plain) -> None:
    for index, comparison in enumerate(comparisons_of(summary), 1):
        pairs = zip(summary["games"], comparison["against"]["games"], strict=True)
        gaps = {ours["seed"]: ours["score"] - theirs["score"] for ours, theirs in pairs}
        label, difference = describe_difference(summary, comparison), comparison["difference"]
        _draw_series(axes, index, label, gaps, difference["mean"], difference["interval"])
    axes.axhline(0, color="black", linewidth=0.8)
    axes.set(ylabel="Difference in score", title="The paired difference, seed by seed")


def _draw_series(
    axes: "Axes",
    index: int,
    label: str,
    by_seed: dict[int, int],
    mean: float,
    interval: Sequence[float] | None,
) -> None:
    """A dot for each seed, a line for the mean and a band for its interval."""
    colour, marker, label = f"C{index}", "os^D"[index % 4], label.replace("$", r"\$")
    axes.scatter([*by_seed], [*by_seed.values()], c=colour, marker=marker, label=label, zorder=2)
    axes.axhline(mean, color=colour)
    if interval:
        axes.axhspan(interval[0], interval[1], color=colour, alpha=0.15, linewidth=0)
    axes.set_xlabel("Seed")
    axes.locator_params("x", integer=True, min_n_ticks=1, nbins=6)
    axes.xaxis.set_major_formatter("{x:.0f}")
    axes.yaxis.set_major_formatter("{x:,.0f}")


def _protocol_in_words(summary: Plain) -> str:
    """The main conditions of play, and any other that is not at its default."""
    protocol, usual = summary["protocol"], Protocol().model_dump()
    always, marked = ("edition", "sticky", "delay", "max_frames"), ("generated", "from_pixels")
    conditions = ", ".join(
        f"{name.replace('_', ' ')} {value}"
        for name, value in protocol.items()
        if name in always or (value != usual[name] and name not in marked)
    )
    title = seeds_of(summary) + simulated_mark(summary["simulated"], protocol)
    return textwrap.fill(f"{title}: {conditions}", 110) + "\n" + versions_line(summary["versions"])


def save_figure(figure: "Figure", path: Path, force: bool) -> None:
    with new_file(path, force) as draft:
        figure.savefig(draft, dpi=120)
