"""A whole tuning run: breed and race, then try the winner against the starting set.

Every choice follows from the seed and the scores. So the same run again asks for the same games,
and the saved games are all the checkpoint that it needs.
"""

import json
import statistics
from collections.abc import Sequence
from typing import NamedTuple

from mspacbot.bench.match import Entrant, Match, Protocol, matches_of
from mspacbot.bench.session import MatchRunner
from mspacbot.bench.summary import describe_protocol, summarise_run
from mspacbot.bench.table import simulated_mark
from mspacbot.core.agent import Agent
from mspacbot.core.arrays import Plain
from mspacbot.tune.evolution import Evolution
from mspacbot.tune.genes import Genome
from mspacbot.tune.race import race, rounds_of

SIDES = ("winner", "start")


class Plan(NamedTuple):
    population: int
    generations: int
    games: int
    """How many games the finalists of a generation play, over all its rounds."""
    confirm: int
    spread: float
    seed: int

    def seeds_of(self, generation: int) -> range:
        """Each generation has seeds of its own, so that no parameters are fitted to a few games."""
        return range(self.seed + generation * self.games, self.seed + (generation + 1) * self.games)

    @property
    def fresh_seeds(self) -> range:
        first = self.seeds_of(self.generations).start
        return range(first, first + self.confirm)

    @property
    def most_games(self) -> int:
        rounds = rounds_of(self.population, self.games)
        raced = sum(candidates * len(games) for candidates, games in rounds)
        return self.generations * raced + len(SIDES) * self.confirm


class Tuning:
    def __init__(
        self, start: Agent, genome: Genome, protocol: Protocol, plan: Plan, session: MatchRunner
    ) -> None:
        self._start, self._genome = Entrant.of(start), genome
        self._protocol = protocol.model_copy(update={"from_pixels": not protocol.is_simulated})
        self._plan, self._session = plan, session

    def run(self) -> Plain:
        """The report that `tune --json` prints."""
        plan, start = self._plan, self._start.params
        self._session.say(
            f"Tuning {', '.join(self._genome.genes)} of {self._start.label} "
            f"in at most {plan.most_games:,} games."
        )
        evolution = Evolution(self._genome, plan.population, plan.spread, plan.seed)
        generations = [self._generation(number, evolution) for number in range(plan.generations)]
        winner = start | generations[-1]["candidates"][0]["changes"]
        confirmation = None if winner == start else self._confirm(winner)
        is_better = confirmation is not None and confirmation["difference"]["interval"][0] > 0
        return describe_protocol(self._protocol) | {
            "agent": self._start.label,
            "plan": plan._asdict(),
            "tuned": list(self._genome.genes),
            "start": start,
            "generations": generations,
            "winner": winner,
            "confirmation": confirmation,
            "is_better": is_better,
            "params": winner if is_better else start,
        }

    def _generation(self, number: int, evolution: Evolution) -> Plain:
        candidates, seeds = evolution.ask(), self._plan.seeds_of(number)
        title = f"Generation {number + 1} of {self._plan.generations}"

        def play(indexes: Sequence[int], some_seeds: range) -> list[list[int]]:
            labels = [f"{title}, candidate {index + 1}" for index in indexes]
            matches = self._matches([candidates[i] for i in indexes], some_seeds, self._protocol)
            scores = [result.score for result in self._session.play(labels, matches)]
            return [scores[place :: len(indexes)] for place in range(len(indexes))]

        runners = race(len(candidates), seeds, play)
        evolution.tell([runner.candidate for runner in runners])
        ranked: list[Plain] = [
            {"changes": self._changes(candidates[candidate]), "scores": scores}
            for candidate, scores in runners
        ]
        if scores := runners[0].scores:
            self._session.say(
                f"{title}: the best has a mean of {statistics.fmean(scores):,.0f}"
                f"{simulated_mark(self._protocol.is_simulated)}, "
                f"with {describe_changes(ranked[0]['changes'])}."
            )
        return {"seeds": list(seeds), "candidates": ranked}

    def _confirm(self, winner: Plain) -> Plain:
        protocol = self._protocol.model_copy(update={"from_pixels": True})
        matches = self._matches([winner, self._start.params], self._plan.fresh_seeds, protocol)
        return summarise_run(SIDES, matches, self._session.play(SIDES, matches))

    def _matches(self, sets: Sequence[Plain], seeds: range, protocol: Protocol) -> list[Match]:
        entrants = [self._start.model_copy(update={"params": params}) for params in sets]
        return matches_of(entrants, seeds, protocol)

    def _changes(self, params: Plain) -> Plain:
        return {name: value for name, value in params.items() if value != self._start.params[name]}


def describe_changes(changes: Plain) -> str:
    return ", ".join(f"{name} = {json.dumps(to)}" for name, to in changes.items()) or "no change"
