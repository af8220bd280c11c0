"""Training in rounds: gather more moves, then fit a new network to all so far."""

from collections.abc import Callable, Iterator
from typing import NamedTuple, Protocol

from mspacbot.agents.neural.network import LABELS, Network
from mspacbot.agents.neural.weights import Weights
from mspacbot.core.errors import InputError
from mspacbot.tune.train.examples import Examples
from mspacbot.tune.train.fit import fit_classifier, network_of

GROWTH = 10
FEWEST_MOVES = 100


class ExampleSource(Protocol):
    def positions(self, player: Network | None) -> Iterator[Examples]:
        """The labelled moves of one position after another."""


class TrainingRound(NamedTuple):
    moves: int
    """Of this round and those before it."""
    label_counts: dict[int, int]
    weights: Weights


def round_sizes(moves: int) -> list[int]:
    smaller = moves // GROWTH
    return [*(round_sizes(smaller) if smaller >= FEWEST_MOVES else []), moves]


def train(
    source: ExampleSource, moves: int, seed: int, command: str, report: Callable[[int], None]
) -> Iterator[TrainingRound]:
    """Each round is played by the last one's network. `report` is told the moves gathered."""
    examples, player, fitted = Examples.join([]), None, 0
    for size in round_sizes(moves):
        examples = _gather(examples, source.positions(player), size, report)
        used = examples.first(size)
        if len(used.labels) < FEWEST_MOVES:
            raise InputError(
                f"The recordings hold {len(used.labels)} moves to learn from, "
                f"but training needs {FEWEST_MOVES}. Record more play."
            )
        if len(used.labels) == fitted:
            return
        fitted = len(used.labels)
        weights = Weights.of(network_of(fit_classifier(used, seed)), command)
        player = weights.network()
        yield TrainingRound(
            fitted, {label: int((used.labels == label).sum()) for label in LABELS}, weights
        )


def _gather(
    examples: Examples, positions: Iterator[Examples], size: int, report: Callable[[int], None]
) -> Examples:
    """`examples`, and more until there are `size` or the source runs dry."""
    parts, moves = [examples], len(examples.labels)
    while moves < size and (position := next(positions, None)):
        parts.append(position)
        moves += len(position.labels)
        report(moves)
    return Examples.join(parts)
