"""A picture of a benchmark's scores."""

from pathlib import Path
from typing import TYPE_CHECKING

from mspacbot.bench.table import sides_of, simulated_mark
from mspacbot.core.arrays import Plain
from mspacbot.devices.output import new_file

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

PLOT_SUFFIXES = (".png", ".svg", ".pdf")


def plot_scores(summary: Plain, path: Path, force: bool) -> None:
    from matplotlib.figure import Figure  # Half a second, which only --plot should cost.

    figure = Figure(figsize=(8, 4.5), layout="constrained")
    draw_scores(figure.subplots(), summary)
    figure.legend(loc="outside lower center", ncols=2, frameon=False)
    save_figure(figure, path, force)


def draw_scores(axes: "Axes", summary: Plain) -> None:
    """A dot for each game, a line for each mean and a band for its interval."""
    for index, side in enumerate(sides_of(summary)):
        colour, marker = f"C{index}", "os^D"[index % 4]
        label = f"{side['label']}: mean {side['mean_score']:,.0f}".replace("$", r"\$")
        seeds, scores = ([game[key] for game in side["games"]] for key in ("seed", "score"))
        axes.scatter(seeds, scores, color=colour, marker=marker, label=label, zorder=2)
        axes.axhline(side["mean_score"], color=colour)
        if side["interval"]:
            axes.axhspan(*side["interval"], color=colour, alpha=0.15, linewidth=0)
    score = "Score" + simulated_mark(summary["simulated"])
    axes.set(xlabel="Seed", ylabel=score, title="Each game, the mean and its 95% interval")
    axes.set_ylim(bottom=0)
    axes.locator_params("x", integer=True, min_n_ticks=1, nbins=6)
    axes.xaxis.set_major_formatter("{x:.0f}")
    axes.yaxis.set_major_formatter("{x:,.0f}")


def save_figure(figure: "Figure", path: Path, force: bool) -> None:
    with new_file(path, force) as draft:
        figure.savefig(draft, dpi=120)
