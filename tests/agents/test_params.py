from typing import Annotated

import pytest
from pydantic import AfterValidator

from mspacbot.agents.params import check_params, params_text, read_params_file
from mspacbot.agents.registry import create_agent
from mspacbot.core.agent import Agent, AgentParams
from mspacbot.core.errors import InputError
from tests.agents.scenes import scene
from tests.manual import examples


def even(number):
    if number % 2:
        raise ValueError("must be even")
    return number


class Mine(Agent):
    class Params(AgentParams):
        costs: dict[str, float] = {"a b": 1.0}  # noqa: RUF012
        limit: int | None = None
        words: tuple[str, ...] = ("one",)
        pairs: Annotated[int, AfterValidator(even)] = 2


def test_a_written_file_reads_back_whatever_its_text(tmp_path):
    values = {"words": ['"quoted" \\ \n 🍒'], "pairs": 4}
    path = tmp_path / "mine.toml"
    path.write_text(params_text(Mine, values), encoding="utf-8")
    assert check_params(Mine, read_params_file(path).values, "") == Mine.Params(**values)


def test_a_validators_own_words_reach_the_user():
    with pytest.raises(InputError, match=r"^mine: `pairs`: must be even\.$"):
        check_params(Mine, {"pairs": 3}, "mine")


def test_a_flood_of_mistakes_is_cut_short():
    with pytest.raises(InputError, match=r"no parameter `key7`[^`]*And 4,992 more\.$"):
        check_params(Mine, {f"key{number}": 1 for number in range(5000)}, "mine")


@pytest.mark.parametrize(("agent", "state"), [("fuzzy", "Eat"), ("pattern", "Opening")])
def test_the_file_in_the_docs_plays(agent, state, tmp_path):
    path = tmp_path / "mine.toml"
    path.write_text(examples(f"agents.md#{agent}", "toml")[0], encoding="utf-8")
    decision = create_agent(None, path).decide(scene(f"#{' ' * 30}..  >{' ' * 30}#"))
    assert (decision.state, decision.move.name) == (state, "LEFT")
