"""The agents that can be asked for by name."""

import os
from collections.abc import Mapping
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

from mspacbot.agents.params import check_params, read_params_file
from mspacbot.core.agent import Agent, AgentParams
from mspacbot.core.errors import InputError

AGENTS = {
    "planner": "mspacbot.agents.planner.agent:Planner",
    "classic": "mspacbot.agents.classic.agent:Classic",
}
"""Each is imported when it is first asked for, so that none pays for another's kernels."""

DEFAULT_AGENT = "planner"


def agent_class(name: str) -> type[Agent]:
    if name not in AGENTS:
        raise InputError(f"There is no agent named {name!r}. Choose from: {', '.join(AGENTS)}.")
    agent: type[Agent] = resolve_name(AGENTS[name])
    return agent


def create_agent(
    name: str | None = None,
    params: AgentParams | Mapping[str, Any] | str | os.PathLike[str] | None = None,
) -> Agent:
    """Without a `name`: the agent that the parameter file names, or else the default one."""
    origin = "Parameters"
    if isinstance(params, str | os.PathLike):
        origin = os.fspath(params)
        named, params = read_params_file(Path(params))
        if name not in (None, named):
            raise InputError(
                f"{origin} holds parameters for {named!r}, not {name!r}. "
                f"Choose that agent, or another file."
            )
        name = named
    elif isinstance(params, AgentParams):
        params = params.model_dump()
    agent = agent_class(DEFAULT_AGENT if name is None else name)
    return agent(check_params(agent, params or {}, origin))
