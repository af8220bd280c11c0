"""Loading an agent that a user has written, from a file or from an installed package."""

import ast
import hashlib
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from functools import cache
from importlib.metadata import EntryPoint, entry_points
from inspect import isabstract
from pathlib import Path
from types import ModuleType
from typing import NamedTuple, TypeGuard

from mspacbot.agents.own_reasons import with_plain_reasons
from mspacbot.core.agent import Agent, AgentParams
from mspacbot.core.decision import Decision
from mspacbot.core.errors import InputError
from mspacbot.core.state import GameState

ENTRY_POINT_GROUP = "mspacbot.agents"
MAX_FILE_BYTES = 10_000_000
_helpers_by_name: dict[Path, Path] = {}


class AgentFile(NamedTuple):
    """A user's agent in a file. Its `str` is the `FILE.py:CLASS` that loads it."""

    path: Path
    class_name: str

    def __str__(self) -> str:
        return f"{self.path}:{self.class_name}"

    def read(self) -> bytes:
        try:
            with self.path.open("rb") as file:
                source = file.read(MAX_FILE_BYTES + 1)
        except OSError as error:
            raise InputError(
                f"Cannot read {self.path}: {error.strerror}. Check the path in FILE.py:CLASS."
            ) from error
        if len(source) > MAX_FILE_BYTES:
            raise InputError(f"{self.path} is over {MAX_FILE_BYTES:,} bytes. Give a smaller file.")
        return source


def agent_file(name: str) -> AgentFile | None:
    """What `FILE.py:CLASS` names, or `None` for any other name. Nothing is read or run."""
    path, _, class_name = (name + ":" * name.lower().endswith(".py")).rpartition(":")
    if not path.strip().lower().endswith(".py") or "\0" in path:
        return None
    return AgentFile(Path(path.strip()).expanduser().absolute(), class_name.strip())


@cache
def installed_agents() -> dict[str, EntryPoint]:
    return {entry.name: entry for entry in entry_points(group=ENTRY_POINT_GROUP)}


def load_installed(name: str) -> type[Agent]:
    entry = installed_agents()[name]
    with _showing_faults(entry.value):
        found = entry.load()
    return _named(_as_agent(found, entry.value), name, name)


def load_file(file: AgentFile) -> type[Agent]:
    names = vars(_run(file.path, file.read()))
    if file.class_name not in names:
        agents = [
            f"{file.path.name}:{name}"
            for name, value in names.items()
            if _is_agent(value) and value.__module__ == names["__name__"]
        ]
        fault = f"has no class {file.class_name!r}" if file.class_name else "needs a class's name"
        advice = f"Give {' or '.join(agents)}" if agents else "Write a subclass of mspacbot.Agent"
        raise InputError(f"{file.path} {fault}. {advice}.")
    agent = _as_agent(names[file.class_name], str(file))
    # A name that is only inherited would pass the agent off as its parent.
    return _named(agent, vars(agent).get("name", file.class_name), str(file))


@cache
def _run(path: Path, source: bytes) -> ModuleType:
    """Run a file once for each text. Modules beside it can be imported, after installed ones."""
    _refuse_clashing_helpers(path)
    module = ModuleType(f"mspacbot_agent_{hashlib.sha256(bytes(path)).hexdigest()[:12]}")
    module.__file__ = str(path)
    sys.modules[module.__name__] = module
    sys.path.append(str(path.parent))
    with _showing_faults(str(path)):
        exec(compile(source, path, "exec"), vars(module))
    return module


def _refuse_clashing_helpers(path: Path) -> None:
    """Python has one module of each name, so one agent would play with the other's."""
    for helper in helpers_of(path):
        name = helper.relative_to(path.parent)
        taken = _helpers_by_name.setdefault(name, helper)
        if taken.is_file() and taken.read_bytes() != helper.read_bytes():
            raise InputError(
                f"{helper} and {taken} cannot both be imported in one run. Rename one of them."
            )


@contextmanager
def _showing_faults(what: str) -> Iterator[None]:
    try:
        with redirect_stdout(sys.stderr):  # What it prints must not spoil a command's results.
            yield
    except (Exception, SystemExit) as error:
        report = traceback.TracebackException.from_exception(error)
        report.stack[:] = [frame for frame in report.stack if frame.filename != __file__]
        text = "".join(report.format()).rstrip()
        raise InputError(f"{what} fails to load. Mend it and try again.\n{text}") from error


def _is_agent(value: object) -> TypeGuard[type[Agent]]:
    return isinstance(value, type) and issubclass(value, Agent)


def _as_agent(found: object, what: str) -> type[Agent]:
    if not _is_agent(found):
        raise InputError(f"{what} is not an agent. Make it a subclass of mspacbot.Agent.")
    if isabstract(found):
        missing = " and ".join(f"`{name}`" for name in sorted(found.__abstractmethods__))
        raise InputError(f"{what} lacks the method {missing}. Add it.")
    if AgentParams not in getattr(found.Params, "__mro__", ()):
        raise InputError(f"{what}: make `Params` a subclass of mspacbot.AgentParams.")
    return found


@cache
def _named(agent: type[Agent], name: str, loaded_as: str) -> type[Agent]:
    """Make a named subclass, so that the user's own class stays as it was written."""

    def decide(self: Agent, state: GameState) -> object:
        answer: object = agent.decide(self, state)
        return with_plain_reasons(answer, name) if isinstance(answer, Decision) else answer

    fields = {"name": name, "loaded_as": loaded_as, "decide": decide}
    fields |= {"__module__": agent.__module__, "__doc__": agent.__doc__ or ""}
    return type(agent.__name__, (agent,), fields)


def helpers_of(path: Path) -> list[Path]:
    """The modules beside an agent that it imports. Parsing also finds imports in functions."""
    files = [path]
    for file in files:  # The list grows as it is read.
        for name in sorted(_imported_by(file)):
            package = path.parent / name
            is_package = (package / "__init__.py").is_file()
            found = sorted(package.rglob("*.py")) if is_package else [package.with_suffix(".py")]
            files += [each for each in found if each.is_file() and each not in files]
    return files[1:]


def _imported_by(file: Path) -> set[str]:
    try:
        nodes = list(ast.walk(ast.parse(file.read_bytes())))
    except (SyntaxError, ValueError, OSError):  # Importing it will say what is wrong.
        return set()
    names = [alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names]
    names += [node.module for node in nodes if isinstance(node, ast.ImportFrom) and node.module]
    return {name.partition(".")[0] for name in names}
