import pytest

from mspacbot.agents.params import params_text
from mspacbot.agents.registry import AGENTS, DEFAULT_AGENT, agent_class, create_agent
from mspacbot.core.errors import InputError

HEAD = 'version = 1\nagent = "classic"\n'


@pytest.mark.parametrize("name", AGENTS)
def test_an_agents_printed_defaults_read_back_as_its_defaults(name, tmp_path):
    path = tmp_path / "params.toml"
    path.write_text(params_text(agent_class(name), {}), encoding="utf-8")
    agent = create_agent(None, path)
    assert (agent.name, agent.params) == (name, agent.Params())


def test_no_name_gives_the_default_agent():
    assert create_agent().name == DEFAULT_AGENT


def test_an_unknown_agent_lists_the_known_ones():
    with pytest.raises(InputError, match=r"'clasic'.*classic"):
        create_agent("clasic")


def test_a_file_saved_by_notepad_reads_like_any_other(tmp_path):
    path = tmp_path / "params.toml"
    path.write_text(HEAD + "[params]\ndepth = 7\n", encoding="utf-8-sig", newline="\r\n")
    assert create_agent("classic", path).params.depth == 7


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (HEAD + "[params]\ndepth = 99", "`depth` is 99, but must be a whole number from 2 to 40"),
        (HEAD + "[params]\nslack = nan", "`slack` is nan, but must be a number from 0 to 10"),
        (HEAD + "[params]\nslack = true", "`slack` is True, but must be a number"),
        (HEAD + "[params]\ndepht = 9", "no parameter `depht`. Did you mean `depth`"),
        (HEAD + "[params]\ndepth = 0\nslack = -1", "`depth` is 0.*`slack` is -1"),
        (HEAD + "depth = 9", "`depth` is out of place"),
        ('version = 2\nagent = "classic"', "`version` is 2, but this mspacbot reads 1"),
        ('version = 1\nagent = "planner"', "for 'planner', not 'classic'"),
        ("version = 1", "`agent` must name an agent"),
        ("", "`version` is missing"),
        ("version = = 1", "not TOML.*line 1"),
        pytest.param("#" * 1_000_001, "too large", id="huge"),
    ],
)
def test_a_mistake_names_the_file_the_key_and_what_is_allowed(text, message, tmp_path):
    path = tmp_path / "mine.toml"
    path.write_text(text, encoding="utf-8")
    with pytest.raises(InputError, match=f"mine.toml.*{message}"):
        create_agent("classic", path)


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(InputError, match=r"Cannot read .*gone\.toml"):
        create_agent("classic", tmp_path / "gone.toml")
