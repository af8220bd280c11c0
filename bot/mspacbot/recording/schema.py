"""The messages of a recording, as docs/recording-format.md describes them."""

import hashlib
import re
from collections.abc import Iterable
from enum import IntEnum
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Annotated, Literal

from pydantic import AfterValidator, BaseModel, Field

from mspacbot.core.arrays import Plain
from mspacbot.core.joystick import Joystick
from mspacbot.core.records import Count, Seconds
from mspacbot.core.text import printable

FORMAT = 2
PERSON, UNKNOWN = "person", "unknown"
"""The players that are not agents."""
_OWN_SOURCE = re.compile(r"bench(, simulated)?|built-in emulator(, headless)?|played on from .*")

_PACKAGE = Path(__file__).parent.parent
_DECIDING_SOURCE = ("core", "editions", "search", "vision", "agents")

Text = Annotated[str, AfterValidator(printable)]


class Topic(IntEnum):
    """The value is the MCAP channel's id."""

    HEADER = 1
    SEGMENT = 2
    SNAPSHOT = 3
    STEPS = 4
    PICTURES = 5
    NOTE = 6
    END = 7


class Expectation(BaseModel, frozen=True):
    """What every later version must do on each frame in `range(start, stop)`."""

    kind: Literal["reading", "forbid", "move", "survives"]
    start: int
    stop: int
    field: Text = "move"
    value: Text

    def __str__(self) -> str:
        frames = f"frame {self.start}"
        if self.stop > self.start + 1:
            frames = f"frames {self.start}:{self.stop}"
        if self.kind == "survives":
            return f"survives from {frames}"
        claims = {"forbid": "does not go", "move": "goes", "reading": f"reads {self.field} as"}
        return f"{claims[self.kind]} {self.value} on {frames}"

    @property
    def tests_the_agent(self) -> bool:
        return self.kind != "reading"


class Origin(BaseModel, frozen=True):
    """How to run the game again, together with the header's seed and the moves in the rows."""

    protocol: Plain
    """The fields of bench's `Protocol`."""
    earlier_held: str = Field("", pattern="^[0-8]*$")
    """For a clip: on each frame before its first, the value of the `Joystick` that was held."""

    @staticmethod
    def of(protocol: Plain, earlier_held: Iterable[Joystick] = ()) -> "Origin":
        return Origin(protocol=protocol, earlier_held="".join(str(it.value) for it in earlier_held))


class Header(BaseModel, frozen=True):
    format: int = FORMAT
    code: Text
    edition: str = "atari"
    agent: Text
    params: Plain
    changed_params: tuple[str, ...] = ()
    """The names of the parameters that were not at their defaults."""
    seed: int
    source: Text
    untitled: bool = False
    """Whether `source` is known not to be a window's title, as it could be up to 0.3.0."""
    created: Text = ""
    true_totals: bool = False
    """Whether scores and levels stay right after a rollover or a loaded state, unlike 0.2.0's."""
    is_footage: bool = False
    """Whether it was read from a video or from images."""
    origin: Origin | None = None
    expectations: tuple[Expectation, ...] = ()

    @property
    def public_source(self) -> str:
        """The source with no private title in it, for a file that is made to be shared."""
        is_safe = self.untitled or self.is_footage or _OWN_SOURCE.fullmatch(self.source)
        return self.source if is_safe else "a window"

    def without_folders(self, note: str) -> str:
        """Remove the user's folders from a note on broken footage, which begins with its path."""
        folders = rf"^.*[/\\](?={re.escape(self.source)})"
        return re.sub(folders, "", note) if self.is_footage else note

    def player(self, by_person: bool) -> str:
        return UNKNOWN if self.is_footage else PERSON if by_person else self.agent


class SegmentHead(BaseModel, frozen=True):
    """Which frames a segment holds, and how the game stood at its end."""

    first: int = Field(ge=0, le=2**40)
    count: int = Field(ge=1, le=1000)
    seconds: Seconds
    """The time since the recording's first frame."""
    score: Count | None
    level: Count | None
    players: tuple[Text, ...] = ()
    """All who have played since the recording's first frame. Empty up to 0.3.0."""

    @property
    def stop(self) -> int:
        return self.first + self.count


class Note(BaseModel, frozen=True):
    frame: int
    text: str


class End(BaseModel, frozen=True):
    """The last message. A recording that was cut off lacks it."""

    first: int
    stop: int


@cache
def code_version() -> str:
    """The package's version, then a hash of the source that lies between picture and decision."""
    files = [file for folder in _DECIDING_SOURCE for file in (_PACKAGE / folder).rglob("*.py")]
    digest = hashlib.sha256()
    for file in sorted([*files, _PACKAGE / "loop.py"], key=Path.as_posix):
        # As text, so that a checkout with other line endings is the same version.
        digest.update(file.read_text(encoding="utf-8").encode())
    return f"{version('mspacbot')}+{digest.hexdigest()[:10]}"
