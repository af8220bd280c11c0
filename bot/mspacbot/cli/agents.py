"""`mspacbot agents`."""

import json

import typer

from mspacbot.cli import options


def agents(
    name: str | None = typer.Argument(
        None,
        metavar="[NAME]",
        help="Print this agent's default parameters, as a file for --params.",
    ),
    as_json: bool = options.JSON,
) -> None:
    """List the agents, or print one's parameters."""
    from mspacbot.agents.params import params_text
    from mspacbot.agents.registry import DEFAULT_AGENT, agent_class, describe_agents

    listed, faults = describe_agents(name)
    for fault in faults:
        typer.echo(fault, err=True)
    if as_json:
        print(json.dumps({"default": DEFAULT_AGENT, "agents": listed}))
    elif name is not None:
        print(params_text(agent_class(name), {}), end="")
    else:
        for agent in listed:
            label = agent["name"] + " (default)" * (agent["name"] == DEFAULT_AGENT)
            print(f"{label:<18} {agent['summary']}")
