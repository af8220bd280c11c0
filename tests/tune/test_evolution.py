import statistics
from enum import StrEnum
from typing import Literal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pydantic import Field, model_validator

from mspacbot import Agent, AgentParams, Decision, InputError, Joystick
from mspacbot.agents.registry import AGENTS, create_agent
from mspacbot.tune.evolution import Evolution
from mspacbot.tune.genes import Genome


class Mood(StrEnum):
    CALM = "calm"
    WILD = "wild"


class Knobs(AgentParams):
    weight: float = Field(15.4321, gt=0, le=500)
    depth: int = Field(2, ge=1, le=9)
    is_bold: bool = False
    method: Literal["a", "b", "c"] = "a"
    mood: Mood = Mood.CALM
    rules: tuple[str, ...] = ("if near then flee",)
    unbounded: float = 3.0

    @model_validator(mode="after")
    def _wild_needs_depth(self):
        if self.mood is Mood.WILD and self.depth < 2:
            raise ValueError("too shallow")
        return self


class Idle(Agent):
    def decide(self, state):
        return Decision(Joystick.NOOP)


class Knobbed(Idle):
    Params = Knobs


def evolve(genome, worth, generations, population=12, seed=1):
    """Every generation, ranked."""
    evolution, history = Evolution(genome, population, 0.15, seed), []
    for _ in range(generations):
        candidates = evolution.ask()
        ranking = sorted(range(len(candidates)), key=lambda index: -worth(candidates[index]))
        evolution.tell(ranking)
        history.append([candidates[index] for index in ranking])
    return history


def test_numbers_switches_and_choices_all_find_their_best_values():
    def worth(each):
        choices = each["is_bold"] + (each["method"] == "c") + (each["mood"] == "wild")
        return choices - abs(each["weight"] - 120) / 20 - abs(each["depth"] - 7)

    best = evolve(Genome(Knobbed()), worth, 25)[-1][0]
    assert best["weight"] == pytest.approx(120, abs=10)
    assert best.items() >= {"depth": 7, "is_bold": True, "method": "c", "mood": "wild"}.items()


@settings(derandomize=True, max_examples=10, deadline=None)
@given(st.integers(0, 2**30), st.integers(2, 12))
def test_candidates_are_valid_and_different_and_carry_what_is_not_tuned(seed, population):
    genome = Genome(Knobbed(Knobs(rules=("mine",), method="b")), fixed=["method"])
    for generation in evolve(genome, lambda each: -each["depth"], 3, population, seed):
        assert len({Knobs(**each) for each in generation}) == population
        assert {(*each["rules"], each["method"], each["unbounded"]) for each in generation} == {
            ("mine", "b", 3.0)
        }


def test_the_first_generation_is_the_starting_set_and_sets_near_it():
    genome = Genome(Knobbed(), only=["weight"])
    start, *others = Evolution(genome, 30, 0.15, 1).ask()
    assert start == genome.start
    assert statistics.median(abs(each["weight"] - start["weight"]) for each in others) < 15


def test_the_best_of_a_generation_stand_in_the_next():
    first, second = evolve(Genome(Knobbed()), lambda each: each["weight"], 2)
    assert [each in second for each in first[:4]] == [True] * 4


def test_a_seed_decides_the_whole_run():
    runs = [evolve(Genome(Knobbed()), lambda each: each["weight"], 3, seed=s) for s in (1, 1, 2)]
    assert runs[0] == runs[1] != runs[2]


def test_a_population_shrinks_to_the_sets_that_exist():
    history = evolve(Genome(Knobbed(), only=["is_bold"]), lambda each: each["is_bold"], 3, 6)
    assert [[each["is_bold"] for each in ranked] for ranked in history] == [[True, False]] * 3


@pytest.mark.parametrize("name", AGENTS)
def test_every_built_in_agent_can_be_bred(name):
    genome = Genome(create_agent(name))
    assert [each == genome.start for each in Evolution(genome, 3, 0.15, 1).ask()] == [1, 0, 0]


@pytest.mark.parametrize(
    ("agent", "choice", "message"),
    [
        (Knobbed, {"only": ["dept"]}, "Did you mean `depth`.*weight, depth, is_bold, method, mood"),
        (Knobbed, {"only": ["rules"]}, "no `rules` that can be tuned"),
        (Knobbed, {"fixed": ["wieght"]}, "Did you mean `weight`"),
        (Knobbed, {"only": ["depth"], "fixed": ["depth"]}, "leaves nothing"),
        (Idle, {}, "nothing to tune"),
    ],
)
def test_a_choice_that_cannot_be_tuned_is_refused(agent, choice, message):
    with pytest.raises(InputError, match=message):
        Genome(agent(), **choice)
