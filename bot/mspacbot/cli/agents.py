"""`mspacbot agents`."""

import json
from typing import Annotated

import typer

from mspacbot.cli.options import JsonOption
from mspacbot.core.errors import InputError


def agents(
    name: Annotated[
        str | None,
        typer.Argument(
            metavar="[NAME]",
            help="Print this agent's defaults, as a --params file.",
        ),
    ] = None,
    as_json: JsonOption = False,
) -> None:
    """List the agents, or print one's parameters."""
    from mspacbot.agents.params import default_params_text, parameters_of
    from mspacbot.agents.registry import DEFAULT_AGENT, agent_class, agent_names

    classes = [] if name is None else [agent_class(name)]
    for each in agent_names() if name is None else ():
        try:
            classes.append(agent_class(each))
        except InputError as error:  # One broken package must not hide the other agents.
            typer.echo(error, err=True)
    summaries = {agent: (agent.__doc__ or "").strip().partition("\n")[0] for agent in classes}
    if as_json:
        listed = [
            {
                "name": agent.name,
                "summary": summary,
                "params": [parameter._asdict() for parameter in parameters_of(agent)],
            }
            for agent, summary in summaries.items()
        ]
        print(json.dumps({"default": DEFAULT_AGENT, "agents": listed}))
    elif name is not None:
        print(default_params_text(classes[0]), end="")
    else:
        for agent, summary in summaries.items():
            print(f"{agent.name + ' (default)' * (agent.name == DEFAULT_AGENT):<18} {summary}")
