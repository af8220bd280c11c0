"""The statistics of a set of games, as `bench --json` prints them."""

import math
import statistics
from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np

from mspacbot.bench.account import summarise_accounts
from mspacbot.bench.match import Ending, Entrant, Match, Protocol, Result
from mspacbot.core.arrays import Plain
from mspacbot.core.versions import versions

_ALIKE_LENGTHS = 0.005
"""Games whose lengths differ by less than this share ended in the same way."""
_NOT_PRINTED = {"cpu_seconds", "decide_microseconds", "files_read"}


def summarise_run(
    labels: Sequence[str], matches: Sequence[Match], results: Sequence[Result]
) -> Plain:
    """`labels` has one for each entrant, in the order in which their matches take turns."""
    games = [results[side :: len(labels)] for side in range(len(labels))]
    sides = [
        {"label": label, **summarise(matches[side].entrant, games[side])}
        for side, label in enumerate(labels)
    ]
    summary = describe_protocol(matches[0].protocol) | sides[0]
    comparisons = [
        {"against": side, "difference": paired_difference(games[0], theirs)}
        for side, theirs in zip(sides[1:], games[1:], strict=True)
    ]
    if comparisons:
        summary |= comparisons[0] | {"more_comparisons": comparisons[1:]}
    return summary


def describe_protocol(protocol: Protocol) -> Plain:
    return {
        "edition": protocol.edition,
        "simulated": protocol.is_simulated,
        "protocol": protocol.model_dump(),
        "versions": versions(),
    }


def interval(values: Sequence[float]) -> list[float] | None:
    """Student's 95% interval of the mean. One value gives none."""
    if len(values) < 2:
        return None
    mean, error = statistics.fmean(values), statistics.stdev(values) / len(values) ** 0.5
    margin = student_bound(0.95, len(values) - 1) * error
    return [mean - margin, mean + margin]


def student_bound(share: float, degrees: int) -> float:
    """The t such that `share` of Student's distribution lies between -t and t.

    With t = sqrt(degrees) tan(angle), the density is a power of the angle's cosine.
    """
    edges = np.linspace(0, math.pi / 2, 100_001)
    mass = np.cumsum(np.cos((edges[:-1] + edges[1:]) / 2) ** (degrees - 1))
    return math.sqrt(degrees) * math.tan(np.interp(share * mass[-1], mass, edges[1:]))


def summarise(entrant: Entrant, results: Sequence[Result]) -> Plain:
    scores = [result.score for result in results]
    levels = [result.level for result in results if result.level is not None]
    frames = sum(result.frames for result in results)
    cpu_seconds = max(sum(result.cpu_seconds for result in results), 1e-9)
    summary = {
        "agent": entrant.label,
        "params": entrant.params,
        "mean_score": statistics.fmean(scores),
        "interval": interval(scores),
        "hardly_differ": hardly_differ(results),
        "median_score": statistics.median(scores),
        "best_score": max(scores),
        "mean_level": statistics.fmean(levels) if levels else None,
        "best_level": max(levels, default=None),
        "endings": {end.value: sum(game.ending is end for game in results) for end in Ending},
        "account": summarise_accounts([result.account for result in results]),
        "states": _states(results),
        "decide_ms": _decide_ms(results),
        "frame_ms": 1000 * cpu_seconds / frames,
        "frames_per_core_second": frames / cpu_seconds,
        "games": [result.model_dump(mode="json", exclude=_NOT_PRINTED) for result in results],
    }
    if sights := [result.sight for result in results if result.sight]:
        sprites = sum(each.sprites for each in sights)
        right = sum(each.sprites_right for each in sights)
        summary["sight"] = {
            "mazes_found": sum(each.found_maze for each in sights),
            "floors_right": sum(each.is_floor_right for each in sights),
            "sprite_share": right / sprites if sprites else None,
        }
    if any(result.deaths is not None for result in results):
        causes = Counter(death["cause"] for result in results for death in result.deaths or ())
        summary["death_causes"] = dict(causes.most_common())
    return summary


def hardly_differ(results: Sequence[Result]) -> bool:
    """Whether two thirds of the games, and at least 3, share a score or the moment of their end."""
    same_score = max(Counter(result.score for result in results).values())
    lengths = np.sort([result.frames for result in results if result.is_over])
    alike = np.searchsorted(lengths, lengths * (1 + _ALIKE_LENGTHS), side="right")
    same_end = (alike - np.arange(len(lengths))).max(initial=0)
    return bool(max(same_score, same_end) >= max(3, len(results) * 2 / 3))


def _states(results: Sequence[Result]) -> Plain:
    """Totals over the games, the state with most frames first."""
    totals = defaultdict[str, Counter[str]](Counter)
    for result in results:
        for name, figures in result.states.items():
            totals[name].update(figures)
    return {name: dict(totals[name]) for name in sorted(totals, key=lambda n: -totals[n]["frames"])}


def _decide_ms(results: Sequence[Result]) -> Plain | None:
    counts = sum((Counter(result.decide_microseconds) for result in results), Counter[int]())
    if not counts:
        return None
    times, weights = np.array(list(counts)) / 1000, list(counts.values())
    return {
        "mean": float(np.average(times, weights=weights)),
        "p99": float(np.percentile(times, 99, weights=weights, method="inverted_cdf")),
    }


def paired_difference(ours: Sequence[Result], theirs: Sequence[Result]) -> Plain:
    """Our score minus theirs, seed by seed."""
    differences = [a.score - b.score for a, b in zip(ours, theirs, strict=True)]
    return {
        "mean": statistics.fmean(differences),
        "interval": interval(differences),
        "wins": sum(difference > 0 for difference in differences),
        "losses": sum(difference < 0 for difference in differences),
    }
