"""What a benchmark game is, and what comes of it."""

from collections.abc import Sequence
from enum import StrEnum
from itertools import product
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator

from mspacbot.agents.registry import loadable_name, source_digest
from mspacbot.bench.account import LevelAccount
from mspacbot.bench.own_code import helpers_digest
from mspacbot.core.agent import Agent
from mspacbot.core.arrays import Plain
from mspacbot.core.errors import InputError
from mspacbot.editions.registry import BUILT_IN, EDITIONS
from mspacbot.editions.worlds import GHOSTS

STALL_FRAMES = 36_000
"""With `max_level`, a level that takes this long ends the game. It is ten times a usual level."""
HIGHEST_LEVEL = 1000


class Record(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")


class Protocol(Record):
    """The conditions of play. A game runs until the last life is lost, or to a limit."""

    edition: str = BUILT_IN.name
    """The Atari edition runs on the cartridge, and any other in its forward model."""
    ghosts: int = Field(default=GHOSTS, ge=1, le=GHOSTS)
    """Fewer than four are the cartridge's easier variations."""
    generated: bool = False
    """Each seed draws its own maze, art and rules, in place of the forward model's."""
    from_pixels: bool = True
    """If false, a simulated game hands its readings straight to the tracker."""
    sticky: float = Field(default=0.25, ge=0, le=1)
    """The chance that a frame repeats the last one's move. In a simulated game the default is 0."""
    max_frames: int = 108_000
    """With `max_level` the default is so high that only a stall cuts a game."""
    from_level: int = Field(default=1, ge=1, le=HIGHEST_LEVEL)
    """The level on which a simulated game begins."""
    max_level: int | None = Field(default=None, ge=1, le=HIGHEST_LEVEL)
    """The game ends once this level is cleared."""
    delay: int = Field(default=0, ge=0, le=60)
    """Frames by which every move arrives late."""
    jitter: int = Field(default=0, ge=0, le=60)
    """The most frames by which a move is later still, by chance. The bot also stalls at times."""
    drop: float = Field(default=0.0, ge=0, le=0.9)
    """The chance that the bot is not shown a frame."""
    act_every: int = Field(default=1, ge=1, le=60)
    """Every frame is read, but the stick moves only on each Nth."""
    noops: int = Field(default=0, ge=0)
    """No move is made for a random number of frames at the start of play, up to this many."""
    any_clock: bool = True
    """The cartridge's frame counter starts at a value drawn from the seed, not at ale-py's own."""

    @model_validator(mode="before")
    @classmethod
    def _fit_to_the_edition(cls, fields: Any) -> Any:
        name = (fields.get("edition") or BUILT_IN.name).strip().lower()
        if name not in EDITIONS:
            raise InputError(f"There is no edition {name!r}. Give {' or '.join(EDITIONS)}.")
        if name != BUILT_IN.name and fields.get("ghosts", GHOSTS) != GHOSTS:
            fixed = f"The {name} edition always has {GHOSTS} ghosts."
            drawn = "A generated game's seed draws its ghosts."
            raise InputError(f"{drawn if fields.get('generated') else fixed} Leave out --ghosts.")
        if name == BUILT_IN.name and fields.get("generated"):
            raise InputError("Only the arcade's games are generated. Add --edition arcade.")
        if name == BUILT_IN.name and fields.get("from_level", 1) != 1:
            raise InputError(
                "The cartridge always begins on level 1. "
                "Leave out --from-level, or add --edition arcade."
            )
        return ({} if name == BUILT_IN.name else {"sticky": 0.0}) | fields | {"edition": name}

    @model_validator(mode="before")
    @classmethod
    def _fit_to_the_levels(cls, fields: Any) -> Any:
        if fields.get("max_level") is None:
            return fields
        first, last = fields.get("from_level", 1), fields["max_level"]
        if last < first:
            raise InputError(
                f"--max-level {last} comes before --from-level {first}. "
                f"For that one level, give --max-level {first}."
            )
        return {"max_frames": (last - first + 1) * STALL_FRAMES} | fields

    @staticmethod
    def of(**options: object) -> "Protocol":
        """Takes a command's options. Those that are None, or no part of a protocol, are ignored."""
        fields = Protocol.model_fields
        given = {name: it for name, it in options.items() if it is not None and name in fields}
        try:
            return Protocol.model_validate(given)
        except ValidationError as error:
            fault = error.errors()[0]
            raise InputError(f"{fault['loc'][0]} is {fault['input']!r}. {fault['msg']}.") from None

    @property
    def most_delay(self) -> int:
        """The most frames by which a move may be held back."""
        return self.delay + self.jitter + self.act_every - 1

    @property
    def is_simulated(self) -> bool:
        return self.edition != BUILT_IN.name


class Entrant(Record):
    """An agent and its parameters, in a form that can be sent to a worker."""

    agent: str
    """The name or `FILE.py:CLASS` from which `create_agent` builds it."""
    params: Plain
    name: str | None = None
    source: str = ""
    """A digest of a user's agent."""
    helpers: str = ""
    """A digest of the modules and files that such an agent uses."""

    @staticmethod
    def of(agent: Agent) -> "Entrant":
        loadable, params = loadable_name(agent), agent.params.model_dump(mode="json")
        return Entrant(
            agent=loadable,
            params=params,
            name=agent.name,
            source=source_digest(loadable),
            helpers=helpers_digest(loadable, params),
        )

    @property
    def label(self) -> str:
        return self.name or self.agent


class Match(Record):
    """One game to play. Equal matches give equal scores."""

    entrant: Entrant
    seed: int
    protocol: Protocol = Protocol()
    profile: str | None = None
    record_dir: Path | None = None
    deaths_dir: Path | None = None


def matches_of(
    entrants: Sequence[Entrant], seeds: range, protocol: Protocol, **options: Any
) -> list[Match]:
    """Seed by seed, a match for each entrant in turn."""
    return [
        Match(entrant=entrant, seed=seed, protocol=protocol, **options)
        for seed, entrant in product(seeds, entrants)
    ]


class Ending(StrEnum):
    GAME_OVER = "game over"
    MAX_LEVEL = "max level"
    STALLED = "stalled"
    MAX_FRAMES = "max frames"


class Sight(BaseModel):
    """How much of a generated game the bot saw."""

    found_maze: bool = False
    is_floor_right: bool = False
    """Whether the last maze that it believed in had exactly the true floor."""
    sprites: int = 0
    """The sprites in view, summed over the pictures of play that the bot was shown."""
    sprites_right: int = 0


class Result(Record):
    seed: int
    score: int
    level: int | None
    frames: int
    is_over: bool
    """False if a limit ended the game."""
    ending: Ending
    cpu_seconds: float
    """The CPU time of the whole loop: emulator, reader and agent."""
    decide_microseconds: dict[int, int]
    """How many decisions took each time, to three digits."""
    recording: Path | None = None
    deaths: list[Plain] | None = None
    clips: list[Path] = []
    account: list[LevelAccount] = []
    states: dict[str, dict[str, int]] = {}
    """By the name of each of the agent's states: its frames of play, points and deaths."""
    sight: Sight | None = None
    files_read: dict[str, str] | None = None
    """The files that a user's agent read, each with its stamp. None if it ran on a cluster."""

    @property
    def files(self) -> list[Path]:
        return [file for file in (self.recording, *self.clips) if file]
