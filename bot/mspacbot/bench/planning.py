"""From the options of `mspacbot bench` to the games that it is to play."""

from collections.abc import Sequence
from itertools import zip_longest
from pathlib import Path

from mspacbot.agents.own import agent_file
from mspacbot.agents.params import read_params_file
from mspacbot.agents.registry import agent_names, create_agent
from mspacbot.bench.match import Entrant, Match, Protocol, matches_of
from mspacbot.core.errors import InputError


def choose_entrants(
    agent: str | None, params: Path | None, against: list[str], against_params: list[Path]
) -> tuple[list[Entrant], list[str]]:
    """The main agent and those that it is compared with, and a label for each."""
    if len(against) > 1 and len(against_params) not in (0, len(against)):
        raise InputError(
            "Give one --against-params for each --against, in the same order, or none."
        )
    chosen = [(agent, params)]
    for name, file in zip_longest(against, against_params):
        name = name or (against[0] if against else None)
        if not name and file and agent and agent_file(agent):
            # The user's own agent may be set against its own parameters.
            name = agent if read_params_file(file)[0] not in agent_names() else None
        chosen.append((name, file))
    entrants = [Entrant.of(create_agent(name, file)) for name, file in chosen]
    return entrants, [
        f"{entrant.label} ({file.name})" if file else entrant.label
        for entrant, (_, file) in zip(entrants, chosen, strict=True)
    ]


def plan_matches(
    entrants: Sequence[Entrant],
    seeds: range,
    protocol: Protocol,
    profile: str | None,
    record: Path | None,
    deaths: Path | None,
) -> list[Match]:
    """The matches of a run. A simulated game is painted only if it is to be recorded."""
    if protocol.is_simulated:
        if profile:
            raise InputError("A simulated game has no emulator to read. Leave out --profile.")
        if protocol.generated and deaths:
            raise InputError("No cause of death is known in a generated game. Leave out --deaths.")
        if protocol.generated and record and not protocol.from_pixels:
            raise InputError("Perfect readings have no pictures. Leave out --record or --perfect.")
        if not protocol.generated:
            protocol = protocol.model_copy(update={"from_pixels": bool(record or deaths)})
    folders = {"record_dir": _folder(record), "deaths_dir": _folder(deaths)}
    return matches_of(entrants, seeds, protocol, profile=profile, **folders)


def _folder(path: Path | None) -> Path | None:
    if path is None:
        return None
    try:
        path.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"Cannot make a folder {path}: {error.strerror}. Name another.") from error
    return path.resolve()
