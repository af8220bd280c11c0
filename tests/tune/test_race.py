from hypothesis import given, settings
from hypothesis import strategies as st

from mspacbot.tune.race import race
from mspacbot.tune.tuning import Plan


def race_of(strengths, games):
    """Seeds differ far more than candidates do. Returns the ranking, and every game played."""
    played = []

    def play(candidates, seeds):
        played.extend((candidate, seed) for candidate in candidates for seed in seeds)
        return [[strengths[each] + seed % 3 * 10_000 for seed in seeds] for each in candidates]

    return race(len(strengths), range(100, 100 + games), play), played


@settings(derandomize=True, max_examples=50)
@given(st.lists(st.integers(0, 99), min_size=2, max_size=40, unique=True), st.integers(1, 40))
def test_a_race_ranks_by_strength_whatever_the_luck_of_the_seeds(strengths, games):
    runners, played = race_of(strengths, games)
    assert [strengths[each.candidate] for each in runners] == sorted(strengths, reverse=True)
    assert len(runners[0].scores) == len(runners[1].scores) == games
    assert len(set(played)) == len(played) == Plan(len(strengths), 1, games, 0, 0.1, 0).most_games


def test_weak_candidates_are_dropped_early():
    runners, _ = race_of(range(12), games=8)
    assert [len(each.scores) for each in runners] == [8, 8, 4, 2, 2, 2, 1, 1, 1, 1, 1, 1]


def test_no_seed_serves_two_generations_or_a_generation_and_the_confirmation():
    plan = Plan(population=4, generations=3, games=5, confirm=7, spread=0.1, seed=1000)
    seeds = [seed for number in range(3) for seed in plan.seeds_of(number)]
    assert [*seeds, *plan.fresh_seeds] == list(range(1000, 1022))
