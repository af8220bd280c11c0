"""Parameter files, and messages that name a mistaken key and what it allows."""

import difflib
import json
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from pydantic import ValidationError

from mspacbot.core.agent import Agent, AgentParams
from mspacbot.core.errors import InputError

FORMAT_VERSION = 1
MAX_FILE_BYTES = 1_000_000
_HINT = "`mspacbot agents NAME` prints a file to start from."
_KINDS = {"integer": "a whole number", "number": "a number", "string": "text", "array": "a list"}
_BOUNDS = {
    "minimum": "at least",
    "exclusiveMinimum": "above",
    "maximum": "at most",
    "exclusiveMaximum": "below",
}


class ParamsFile(NamedTuple):
    agent: str
    values: Mapping[str, Any]


class Parameter(NamedTuple):
    name: str
    default: Any
    allowed: str
    description: str


def read_params_file(path: Path) -> ParamsFile:
    document = _read_toml(path)
    version, agent = document.pop("version", None), document.pop("agent", None)
    values = document.pop("params", {})
    if version is None:
        raise InputError(f"{path}: `version` is missing. Begin with `version = {FORMAT_VERSION}`.")
    if version != FORMAT_VERSION:
        raise InputError(
            f"{path}: `version` is {version!r}, but this mspacbot reads {FORMAT_VERSION}. {_HINT}"
        )
    if not isinstance(agent, str):
        raise InputError(f'{path}: `agent` must name an agent, as in `agent = "classic"`.')
    if document or not isinstance(values, dict):
        raise InputError(
            f"{path}: `{next(iter(document), 'params')}` is out of place. The file holds "
            f"`version` and `agent`, then the parameters under a `[params]` line."
        )
    return ParamsFile(agent, values)


def _read_toml(path: Path) -> dict[str, Any]:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_FILE_BYTES + 1)
        if len(data) > MAX_FILE_BYTES:
            raise InputError(f"{path} is over {MAX_FILE_BYTES:,} bytes: too large. {_HINT}")
        return tomllib.loads(data.decode("utf-8-sig"))
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}. {_HINT}") from error
    except UnicodeDecodeError as error:
        raise InputError(f"{path} is not UTF-8 text. Save it as UTF-8.") from error
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path} is not TOML: {error}. {_HINT}") from error


def check_params(agent: type[Agent], values: Mapping[str, Any], origin: str) -> AgentParams:
    """`values` as the agent's parameters. One error lists every mistake, after `origin`."""
    try:
        # Strictly, so that `true` is not 1; but as JSON, so that a list can fill a tuple.
        return agent.Params.model_validate_json(
            json.dumps(dict(values), default=_plain), strict=True
        )
    except ValidationError as error:
        mistakes = [
            _explain(agent, str(each["loc"][0]), values) if each["loc"] else f"{each['msg']}."
            for each in error.errors()
        ]
        raise InputError(f"{origin}: {' '.join(dict.fromkeys(mistakes))}") from error


def _plain(value: object) -> object:
    return value.tolist() if isinstance(value, np.generic | np.ndarray) else str(value)


def _explain(agent: type[Agent], key: str, values: Mapping[str, Any]) -> str:
    allowed = {parameter.name: parameter.allowed for parameter in parameters_of(agent)}
    if key in allowed:
        return f"`{key}` is {values.get(key)!r}, but must be {allowed[key]}."
    guess = "".join(f" Did you mean `{k}`?" for k in difflib.get_close_matches(key, allowed, n=1))
    return f"{agent.name} has no parameter `{key}`.{guess} It has: {', '.join(allowed) or 'none'}."


def parameters_of(agent: type[Agent]) -> list[Parameter]:
    properties = agent.Params.model_json_schema()["properties"]
    return [
        Parameter(name, schema.get("default"), _allowed(schema), schema.get("description", ""))
        for name, schema in properties.items()
    ]


def _allowed(schema: Mapping[str, Any]) -> str:
    if "enum" in schema:
        return "one of " + ", ".join(map(json.dumps, schema["enum"]))
    if schema.get("type") == "boolean":
        return "true or false"
    kind = _KINDS.get(schema.get("type", ""), "a value of its declared type")
    if "minimum" in schema and "maximum" in schema:
        return f"{kind} from {schema['minimum']:g} to {schema['maximum']:g}"
    bounds = [f"{words} {schema[key]:g}" for key, words in _BOUNDS.items() if key in schema]
    return ", ".join([kind, *bounds])


def default_params_text(agent: type[Agent]) -> str:
    """A parameter file with every default, and each parameter's meaning and range above it."""
    lines = [f"version = {FORMAT_VERSION}", f'agent = "{agent.name}"', "", "[params]"]
    for name, default, allowed, description in parameters_of(agent):
        lines.append(f"# {description} {allowed[0].upper()}{allowed[1:]}.".replace("#  ", "# "))
        lines.append(f"{name} = {json.dumps(default)}")
    return "\n".join(lines) + "\n"
