"""The genetic algorithm: who is bred from whom. It plays no game and reads no clock."""

import math
from collections.abc import Sequence
from typing import Any

from pymoo.config import Config
from pymoo.core.duplicate import ElementwiseDuplicateElimination
from pymoo.core.mixed import MixedVariableGA, MixedVariableMating
from pymoo.core.population import Population
from pymoo.core.problem import Problem
from pymoo.core.termination import NoTermination
from pymoo.core.variable import Choice, Real
from pymoo.operators.mutation.pm import PolynomialMutation
from pymoo.operators.mutation.rm import ChoiceRandomMutation

from mspacbot.core.arrays import Plain
from mspacbot.tune.genes import Genome

PARENT_SHARE = 1 / 3
NUMBERS_MUTATED = 4
"""How many numbers mutate in a child, on average. With few games, more would mask each other."""
CHOICE_MUTATION = 0.2

Config.warnings["not_compiled"] = False  # pymoo would print this warning among the results.


class Evolution:
    """The starting set is the first parent, so every candidate begins near it.

    Parents play again in each generation, beside their children, so one that was only lucky drops
    out.
    """

    def __init__(self, genome: Genome, population: int, spread: float, seed: int) -> None:
        self._genome, self._population = genome, population
        variables = {name: gene.variable for name, gene in genome.genes.items()}
        duplicates = ElementwiseDuplicateElimination(
            lambda a, b: genome.decode(a.X) == genome.decode(b.X)
        )
        share = min(1.0, NUMBERS_MUTATED / len(variables))
        mutation = {
            # This mutation's mean step is 1 / (eta + 2). pymoo's Gaussian mutation is not used,
            # since it ignores the seed near a bound.
            Real: PolynomialMutation(prob=1.0, eta=1 / spread - 2, prob_var=share),
            Choice: ChoiceRandomMutation(prob_var=CHOICE_MUTATION),
        }
        self._algorithm = MixedVariableGA(
            pop_size=math.ceil(population * PARENT_SHARE),
            sampling=Population.new(X=[genome.encode(genome.start)]),
            mating=MixedVariableMating(mutation=mutation, eliminate_duplicates=duplicates),
            eliminate_duplicates=duplicates,
        )
        self._algorithm.setup(Problem(vars=variables), seed=seed, termination=NoTermination())
        self._children = self._candidates = self._algorithm.ask()
        self.tell([0])

    def ask(self) -> list[Plain]:
        """The next generation, parents first. It is smaller where few different sets exist."""
        parents = self._algorithm.pop
        self._algorithm.n_offsprings = self._population - len(parents)
        children: Any = self._algorithm.ask()
        self._children = Population() if children is None else children
        self._candidates = Population.merge(parents, self._children)
        return [self._genome.decode(each.X) for each in self._candidates]

    def tell(self, ranking: Sequence[int]) -> None:
        """`ranking` has the indexes of the generation from `ask`, the best first."""
        for place, index in enumerate(ranking):
            self._candidates[index].set("F", [float(place)])
        self._algorithm.tell(self._children)
