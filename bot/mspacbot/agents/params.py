"""Parameter files, and messages that name a mistaken key and what it allows."""

import difflib
import json
import reprlib
import textwrap
import tomllib
from collections.abc import Callable, Collection, Iterable, Mapping
from pathlib import Path
from typing import Annotated, Any, NamedTuple, TypeVar

import numpy as np
import tomli_w
from pydantic import StringConstraints, ValidationError
from pydantic_core import ErrorDetails

from mspacbot.core.agent import Agent, AgentParams
from mspacbot.core.arrays import Plain
from mspacbot.core.errors import InputError

FORMAT_VERSION = 1
MAX_FILE_BYTES = 1_000_000
MAX_MISTAKES_SHOWN = 8
SHIPPED = {"paper": Path(__file__).with_name("classic") / "paper.toml"}
"""Parameter files that come with the package, by name. A user's file of that name comes first."""
_COMMENT_COLUMNS = 100
_BRIEF = reprlib.Repr()
_BRIEF.maxstring = 120
_HINT = "`mspacbot agents NAME` prints a file to start from."
_KINDS = {"integer": "a whole number", "number": "a number", "string": "text", "array": "a list"}
_BOUNDS = {
    "minimum": "at least",
    "exclusiveMinimum": "above",
    "maximum": "at most",
    "exclusiveMaximum": "below",
}

Parsed = TypeVar("Parsed")
Line = Annotated[str, StringConstraints(max_length=500)]
"""One item of a list that `parse_lines` reads."""


class ParamsFile(NamedTuple):
    agent: str
    values: Mapping[str, Any]


class Parameter(NamedTuple):
    name: str
    default: Any
    allowed: str
    description: str


def read_params_file(path: Path) -> ParamsFile:
    is_shipped = str(path) in SHIPPED and not path.is_file()
    document = _read_toml(SHIPPED[path.name] if is_shipped else path)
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
    """Validate `values` as the agent's parameters. One error names `origin` and the mistakes."""
    try:
        # Validate strictly, so that `true` is not 1, but as JSON, so that a list can fill a tuple.
        return agent.Params.model_validate_json(
            json.dumps(dict(values), default=_plain), strict=True
        )
    except ValidationError as error:
        errors = list({each["loc"][:1]: each for each in error.errors()}.values())
        mistakes = [_explain(agent, each, values) for each in errors[:MAX_MISTAKES_SHOWN]]
        if len(errors) > len(mistakes):
            mistakes.append(f"And {len(errors) - len(mistakes):,} more.")
        raise InputError(f"{origin}: {' '.join(mistakes)}") from error


def _plain(value: object) -> object:
    return value.tolist() if isinstance(value, np.generic | np.ndarray) else str(value)


def _explain(agent: type[Agent], error: ErrorDetails, values: Mapping[str, Any]) -> str:
    """A validator's own message is passed on. Pydantic's is replaced by what the key allows."""
    words = error["msg"].removeprefix("Value error, ").removesuffix(".") + "."
    if not error["loc"]:
        return words
    key = str(error["loc"][0])
    if error["type"] == "value_error":
        return f"`{key}`: {words}"
    allowed = {parameter.name: parameter.allowed for parameter in parameters_of(agent)}
    if key in allowed:
        return f"`{key}` is {_BRIEF.repr(values.get(key))}, but must be {allowed[key]}."
    return (
        f"{agent.name} has no parameter `{key}`.{did_you_mean(key, allowed)} "
        f"It has: {', '.join(allowed) or 'none'}."
    )


def did_you_mean(word: str, known: Iterable[str]) -> str:
    return "".join(f" Did you mean `{k}`?" for k in difflib.get_close_matches(word, [*known], n=1))


def one_of(word: str, known: Collection[str], kind: str) -> str:
    """Return `word` if it is known, or raise a `ValueError` for a validator."""
    if word not in known:
        raise ValueError(
            f"there is no {kind} `{word}`.{did_you_mean(word, known)} "
            f"Choose from: {', '.join(known) or 'none'}."
        )
    return word


def parse_lines(key: str, lines: Iterable[str], parse: Callable[[str], Parsed]) -> list[Parsed]:
    """Parse a list of text for a validator. The first mistake is named with its item."""
    parsed = []
    for number, line in enumerate(lines, 1):
        try:
            parsed.append(parse(" ".join(line.split())))
        except ValueError as error:
            raise ValueError(f"`{key}`, item {number}, {_BRIEF.repr(line)}: {error}") from error
    return parsed


def schemas_of(agent: type[Agent]) -> dict[str, Plain]:
    """Each parameter's JSON schema, with that of its own type, such as an Enum, filled in."""
    schema = agent.Params.model_json_schema()
    types = {f"#/$defs/{name}": each for name, each in schema.get("$defs", {}).items()}
    return {
        name: types.get(each.get("$ref"), {}) | each for name, each in schema["properties"].items()
    }


def parameters_of(agent: type[Agent]) -> list[Parameter]:
    return [
        Parameter(name, schema.get("default"), _allowed(schema), schema.get("description", ""))
        for name, schema in schemas_of(agent).items()
    ]


def _allowed(schema: Mapping[str, Any]) -> str:
    if "enum" in schema:
        return "one of " + ", ".join(map(json.dumps, schema["enum"]))
    if schema.get("type") == "boolean":
        return "true or false"
    if "maxItems" in schema and "items" in schema:
        least, most = schema.get("minItems", 0), schema["maxItems"]
        return f"a list of {least} to {most} items, each {_allowed(schema['items'])}"
    if "maxLength" in schema:
        return f"text of at most {schema['maxLength']:,} characters"
    kind = _KINDS.get(schema.get("type", ""), "a value of its declared type")
    if "minimum" in schema and "maximum" in schema:
        return f"{kind} from {schema['minimum']:g} to {schema['maximum']:g}"
    bounds = [f"{words} {schema[key]:g}" for key, words in _BOUNDS.items() if key in schema]
    return ", ".join([kind, *bounds])


def params_text(agent: type[Agent], values: Mapping[str, Any]) -> str:
    """A parameter file of `values` and the other defaults, each under its meaning and range."""
    lines = [f"version = {FORMAT_VERSION}", f'agent = "{agent.name}"', "", "[params]"]
    for name, default, allowed, description in parameters_of(agent):
        comment = f"{description} {allowed[0].upper()}{allowed[1:]}.".strip()
        lines += textwrap.wrap(
            comment, _COMMENT_COLUMNS, initial_indent="# ", subsequent_indent="# "
        )
        value = values.get(name, default)
        lines.append(f"# {name} =" if value is None else _toml_line(name, value))
    return "\n".join(lines) + "\n"


def _toml_line(name: str, value: Any) -> str:
    if isinstance(value, dict):  # tomli-w would open a table, which the keys after it would join.
        return "\n".join(_toml_line(f"{name}.{json.dumps(k)}", v) for k, v in value.items())
    return name + tomli_w.dumps({"_": value}).removeprefix("_").rstrip()
