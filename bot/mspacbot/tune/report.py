"""The outcome of a tuning run: for people, as a parameter file and as a picture."""

import json
import statistics
import textwrap
from pathlib import Path

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from rich.table import Table

from mspacbot.agents.params import params_text
from mspacbot.bench.plot import draw_scores, save_figure
from mspacbot.bench.table import print_summary, simulated_mark, span
from mspacbot.core.agent import Agent
from mspacbot.core.arrays import Plain
from mspacbot.devices.output import new_file
from mspacbot.devices.terminal import plain_console
from mspacbot.tune.tuning import describe_changes


def verdict(report: Plain) -> str:
    if (confirmation := report["confirmation"]) is None:
        return "No candidate beat the starting set."
    difference = confirmation["difference"]
    return (
        f"The winner is {'better' if report['is_better'] else 'not shown to be better'}: "
        f"{difference['mean']:+,.0f} points{simulated_mark(report['simulated'])} over the starting "
        f"set in {len(confirmation['games'])} fresh games "
        f"(95% interval {span(difference['interval'])})."
    )


def write_tuned_params(agent: type[Agent], report: Plain, force: bool) -> None:
    comment = f"Written by `mspacbot tune`. {verdict(report)}"
    if report["confirmation"] and not report["is_better"]:
        changes = describe_changes(_winning_changes(report))
        comment += f" So this is the starting set. The winner had {changes}."
    lines = textwrap.wrap(comment, 100, initial_indent="# ", subsequent_indent="# ")
    with new_file(Path(report["file"]), force) as draft:
        draft.write_text("\n".join([*lines, params_text(agent, report["params"])]), "utf-8")


def print_report(report: Plain) -> None:
    console = plain_console()
    if report["confirmation"]:
        table = Table("Parameter", "winner", "start", box=None, pad_edge=False)
        for name, value in _winning_changes(report).items():
            table.add_row(name, json.dumps(value), json.dumps(report["start"][name]))
        console.print(table, "")
        print_summary(report["confirmation"], with_difference=False)
        console.print()
    held = "the winner" if report["is_better"] else "the starting set"
    console.print(f"{verdict(report)}\n{report['file']} holds {held}.", soft_wrap=True)


def plot_tuning(report: Plain, path: Path, force: bool) -> None:
    figure = Figure(figsize=(11, 4.8), layout="constrained")
    figure.suptitle(verdict(report), fontsize="medium")
    if report["confirmation"]:
        left, right = figure.subplots(1, 2, sharey=True)
        _draw_generations(left, report)
        draw_scores(right, report["confirmation"])
        right.set(title="Fresh seeds: each game, the mean and its 95% interval", ylabel=None)
    else:
        _draw_generations(figure.subplots(), report)
    figure.legend(loc="outside lower center", ncols=4, frameon=False)
    save_figure(figure, path, force)


def _winning_changes(report: Plain) -> Plain:
    changes: Plain = report["generations"][-1]["candidates"][0]["changes"]
    return changes


def _draw_generations(axes: Axes, report: Plain) -> None:
    dots = [
        (number, place, statistics.fmean(each["scores"]), len(each["scores"]))
        for number, generation in enumerate(report["generations"], 1)
        for place, each in enumerate(generation["candidates"])
        if each["scores"]
    ]
    axes.scatter(
        [number for number, *_ in dots],
        [mean for _, _, mean, _ in dots],
        [90 * games / report["plan"]["games"] for *_, games in dots],
        color="grey",
        alpha=0.5,
        label="a candidate's mean; larger for more games",
    )
    best = {number: mean for number, place, mean, _ in dots if place == 0}
    axes.plot(list(best), list(best.values()), color="C2", marker=".", label="the best")
    score = "Score" + simulated_mark(report["simulated"])
    axes.set(xlabel="Generation", ylabel=score, title="Each generation, on seeds of its own")
    axes.locator_params("x", integer=True, min_n_ticks=1)
    axes.yaxis.set_major_formatter("{x:,.0f}")
