"""Ranking candidates in few games, by successive halving."""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

Play = Callable[[Sequence[int], range], list[list[int]]]
"""Takes some candidates' indexes and some seeds, and returns each candidate's scores."""


class Round(NamedTuple):
    candidates: int
    games: range
    """Which of the race's games each of them plays."""


class Runner(NamedTuple):
    candidate: int
    scores: list[int]


def rounds_of(candidates: int, games: int) -> list[Round]:
    """Half the candidates drop out after each round, and the rest double their games."""
    count = min((candidates - 1).bit_length(), games.bit_length())
    played = [0] + [games >> left for left in reversed(range(count))]
    return [
        Round(math.ceil(candidates / 2**index), range(played[index], played[index + 1]))
        for index in range(count)
    ]


def race(candidates: int, seeds: range, play: Play) -> list[Runner]:
    """Rank the candidates, the best first. All that are compared have played the same seeds."""
    runners = [Runner(candidate, []) for candidate in range(candidates)]
    for left, games in rounds_of(candidates, len(seeds)):
        alive = runners[:left]
        scores = play([runner.candidate for runner in alive], seeds[games.start : games.stop])
        for runner, more in zip(alive, scores, strict=True):
            runner.scores.extend(more)
        runners[:left] = sorted(alive, key=lambda runner: -sum(runner.scores))
    return runners
