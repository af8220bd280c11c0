"""The agents that can be asked for by name."""

import hashlib
import inspect
import os
import re
import sys
from collections.abc import Mapping
from contextlib import redirect_stdout
from functools import cache
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

from mspacbot.agents.own import agent_file, installed_agents, load_file, load_installed
from mspacbot.agents.params import check_params, parameters_of, read_params_file
from mspacbot.core.agent import Agent, AgentParams
from mspacbot.core.arrays import Plain
from mspacbot.core.errors import InputError

AGENTS = {
    "planner": "mspacbot.agents.planner.agent:Planner",
    "classic": "mspacbot.agents.classic.agent:Classic",
    "neural": "mspacbot.agents.neural.agent:Neural",
    "fuzzy": "mspacbot.agents.fuzzy.agent:Fuzzy",
    "field": "mspacbot.agents.field.agent:GravityField",
    "chase": "mspacbot.agents.baselines.chase:Chase",
    "pattern": "mspacbot.agents.baselines.pattern:Pattern",
    "random": "mspacbot.agents.baselines.wander:Random",
    "coach": "mspacbot.agents.coach.agent:Coach",
}
"""Each is imported when it is first asked for, so that none pays for another's kernels."""

DEFAULT_AGENT = "planner"


_OWN_NAME = re.compile(r"\w[\w .+-]{0,63}")
"""What a user's agent may be named. The name goes into file names and parameter files."""
_OWN_HINT = "For one of your own, give --agent FILE.py:CLASS."


def agent_names() -> list[str]:
    """The built-in agents, then those of installed packages. A stored file may name only these."""
    return list(dict.fromkeys([*AGENTS, *installed_agents()]))


def agent_class(name: str) -> type[Agent]:
    """`FILE.py:CLASS` runs that file, so such a name must come from the user, never from a file."""
    if name in AGENTS:
        agent: type[Agent] = resolve_name(AGENTS[name])
        return agent
    if name in installed_agents():
        return load_installed(name)
    if (file := agent_file(name)) is None:
        raise InputError(
            f"There is no agent named {name!r}. Choose from: {', '.join(agent_names())}. "
            f"{_OWN_HINT}"
        )
    agent = load_file(file)
    if agent.name in agent_names() or not _OWN_NAME.fullmatch(str(agent.name)):
        raise InputError(
            f"{file} cannot be named {agent.name!r}. Set its `name` to letters, digits and dashes "
            "that `mspacbot agents` does not list."
        )
    return agent


def describe_agents(only: str | None = None) -> tuple[list[Plain], list[InputError]]:
    """Also returns why any failed to load, since one broken package must not hide the rest."""
    listed, faults = [], []
    for name in agent_names() if only is None else [only]:
        try:
            agent = agent_class(name)
        except InputError as error:
            if only is not None:
                raise
            faults.append(error)
            continue
        summary = (agent.__doc__ or "").strip().partition("\n")[0]
        params = [parameter._asdict() for parameter in parameters_of(agent)]
        listed.append({"name": agent.name, "summary": summary, "params": params})
    return listed, faults


def loadable_name(agent: Agent | type[Agent]) -> str:
    """The name from which `create_agent` builds it again, in any process or folder."""
    return agent.loaded_as or agent.name


def source_digest(name: str) -> str:
    """A digest of the file of a user's agent. Empty for a built-in agent."""
    if name in AGENTS:
        return ""
    file = agent_file(name)
    return hashlib.sha256(file.read() if file else _source_as_loaded(name)).hexdigest()[:16]


@cache
def _source_as_loaded(name: str) -> bytes:
    """A package is imported once, so a later edit must not pass for the code that is running."""
    return Path(inspect.getfile(agent_class(name))).read_bytes()


def create_agent(
    name: str | None = None,
    params: AgentParams | Mapping[str, Any] | str | os.PathLike[str] | None = None,
) -> Agent:
    """Without a `name`, this is the agent that the parameter file names, or else the default."""
    origin = "Parameters"
    if isinstance(params, str | os.PathLike):
        origin = os.fspath(params)
        named, params = read_params_file(Path(params))
        name = _agent_for_file(name, named, origin)
    elif isinstance(params, AgentParams):
        params = params.model_dump()
    agent = agent_class(DEFAULT_AGENT if name is None else name)
    with redirect_stdout(sys.stderr):  # What it prints must not spoil a command's results.
        return agent(check_params(agent, params or {}, origin))


def coach_from(agent: Agent, reaction_seconds: float | None) -> Agent:
    """The coach, with those of `agent`'s parameters that were given."""
    if agent.name not in ("planner", "coach"):
        raise InputError(
            f"Only the planner can allow for a reaction time, and {agent.name} cannot. "
            "Leave out the agent, or the reaction time."
        )
    reaction = {} if reaction_seconds is None else {"reaction_seconds": reaction_seconds}
    return create_agent("coach", agent.params.model_dump(exclude_defaults=True) | reaction)


def _agent_for_file(name: str | None, named: str, origin: str) -> str:
    if name is None and named not in agent_names():
        raise InputError(
            f"{origin}: there is no agent named {named!r}. "
            f"Choose from: {', '.join(agent_names())}. {_OWN_HINT}"
        )
    if name is not None and name != named and not _takes_params_of(name, named):
        raise InputError(
            f"{origin} holds parameters for {named!r}, not {name!r}. "
            f"Choose that agent, or another file."
        )
    return name or named


def _takes_params_of(name: str, named: str) -> bool:
    """A user's agent accepts its own parameter files, by any path, and those of its parents."""
    if name in AGENTS:
        return False
    agent, file = agent_class(name), agent_file(named)
    if file is not None:
        return file.class_name == agent.__name__
    return any(vars(parent).get("name") == named for parent in agent.__mro__)
