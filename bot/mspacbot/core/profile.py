"""How one emulator draws the game and which keys it listens to."""

from typing import Annotated, Literal, Self

import numpy as np
from pydantic import (
    BaseModel,
    ConfigDict,
    Field,
    StringConstraints,
    TypeAdapter,
    field_validator,
    model_validator,
)

from mspacbot.core.rules import MeasuredRules

KeyName = Annotated[
    str,
    StringConstraints(
        to_lower=True,
        pattern=r"(?i)^([!-~]|f([1-9]|1[0-2])|up|down|left|right|space|enter|esc|tab|home|end)$",
    ),
]
"""One character, or the name of a special key as pynput spells it."""

KeySequence = Annotated[tuple[KeyName, ...], Field(min_length=1, max_length=32)]

HexColour = Annotated[str, StringConstraints(to_lower=True, pattern=r"^#[0-9a-fA-F]{6}$")]

TemplateName = Annotated[str, StringConstraints(pattern=r"^[a-z0-9_]{1,32}$")]


class _Table(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)


class Keys(_Table):
    up: KeyName = "up"
    down: KeyName = "down"
    left: KeyName = "left"
    right: KeyName = "right"
    start: KeyName | KeySequence = "f2"
    """One key, or the keys that lead through the menus to a new game."""

    @property
    def start_keys(self) -> tuple[str, ...]:
        return (self.start,) if isinstance(self.start, str) else self.start

    @property
    def names(self) -> frozenset[str]:
        return frozenset((self.up, self.down, self.left, self.right, *self.start_keys))

    @field_validator("start", mode="before")
    @classmethod
    def _check_the_form_given(cls, value: object) -> object:
        """Validate only the form given, since a union reports a mistake once for each form."""
        form = KeySequence if isinstance(value, list | tuple) else KeyName
        return TypeAdapter(form).validate_python(value)

    @model_validator(mode="after")
    def _are_distinct(self) -> Self:
        names = [self.up, self.down, self.left, self.right, self.start]  # Menus may use the arrows.
        for name in names:
            if names.count(name) > 1:
                raise ValueError(f"{name!r} is given two jobs")
        return self


Pattern = Annotated[str, StringConstraints(to_lower=True, min_length=1, max_length=200)]
"""A pattern that ignores case, with `*` for any text."""


class Launch(_Table):
    """How `play --emulator` starts a program."""

    program: str = Field(min_length=1)
    folders: tuple[str, ...] = ()
    """Folders in which to look for the program, besides PATH."""
    arguments: tuple[str, ...] = ("{cartridge}",)
    """`{cartridge}`, `{core}` and `{folder}`, a scratch folder, stand for their paths."""
    windows_options: tuple[str, ...] = ()
    settings: str = ""
    """Written to `{folder}/settings`."""
    install: str = "Install it."
    cores: tuple[str, ...] = ()
    """The libretro cores that can run the game, best first. The program needs one of them."""
    core_folders: tuple[str, ...] = ()
    install_core: str = "Install one."


class Emulator(_Table):
    """How to recognise the program that a profile is for, and how to start it."""

    programs: tuple[Pattern, ...] = Field(default=(), max_length=16)
    """Names of the program's process or window class. Only these identify it for certain."""
    titles: tuple[Pattern, ...] = Field(default=(), max_length=16)
    """Window titles that suggest the program, and so its keys. A web page may match too."""
    game_title: Pattern | None = None
    """The window's title with Ms. Pac-Man loaded. A dark window is then the game's title screen."""
    command: tuple[str, ...] = ()
    """The command that `doctor` prints, for a program that the user has to start."""
    launch: Launch | None = None


class Placement(_Table):
    """Where the edition's picture lies in an image, to a fraction of the image's pixels."""

    left: float = Field(ge=-100_000, le=100_000)
    top: float = Field(ge=-100_000, le=100_000)
    scale_x: float = Field(gt=0, le=100)
    scale_y: float = Field(gt=0, le=100)


MOST_SIDE = 32_000
"""OpenCV cannot remap an image that is more than this many pixels wide or high."""
Side = Annotated[int, Field(ge=1, le=MOST_SIDE)]
Term = Annotated[float, Field(ge=-1e6, le=1e6)]
Pair = tuple[Term, Term]
Triple = tuple[Term, Term, Term]
Quadruple = tuple[Term, Term, Term, Term]


class ViewSettings(_Table):
    """How a screen turns, bends and tints the game. `vision/view.py` explains the fields."""

    source: tuple[Side, Side]
    size: tuple[Side, Side]
    perspective: tuple[Triple, Triple, Triple]
    curvature: tuple[Pair, Pair]
    frame: tuple[Triple, Triple, Triple]
    colours: tuple[Quadruple, Quadruple, Quadruple] | None = None

    @model_validator(mode="after")
    def _can_be_undone(self) -> Self:
        if not (np.linalg.det(self.perspective) and np.linalg.det(self.frame)):
            raise ValueError("its perspective or its frame flattens the picture to a line")
        if self.size[0] * self.size[1] > 16 * self.source[0] * self.source[1]:
            raise ValueError("its size is over 16 times the area of its source")
        return self


Spread = Annotated[float, Field(ge=0.1, le=3)]


class Blur(_Table):
    """A Gaussian blur's standard deviations, across and down, in the edition's pixels."""

    brightness: tuple[Spread, Spread]
    colour: tuple[Spread, Spread]


MOST_SHIFT = 4
Shift = Annotated[int, Field(ge=-MOST_SHIFT, le=MOST_SHIFT)]
Column = Annotated[int, Field(ge=0, le=224)]
Row = Annotated[int, Field(ge=0, le=288)]
GlyphText = Annotated[str, Field(pattern="^[0-9a-f]{120}$")]
"""12 rows of 10 pixels, each a hexadecimal digit of brightness."""


class ArtSettings(_Table):
    """Where an arcade program draws its panel and sprites, in the picture's pixels."""

    score: tuple[Annotated[int, Field(ge=8, le=214)], Annotated[int, Field(ge=2, le=278)]] = (48, 8)
    """The top left of the last digit, for a score that has no label and has not yet risen."""
    lives: tuple[Column, Column] = (8, 96)
    fruits: tuple[Column, Column] = (96, 208)
    """`lives` and `fruits` are the left and right ends of their strips below the maze."""
    score_places: tuple[tuple[Column, Row], ...] = ()
    """A point inside each on-screen number that was seen to rise as she ate."""
    digits: tuple[()] | Annotated[tuple[GlyphText, ...], Field(min_length=10, max_length=10)] = ()
    """The program's own glyphs for 0 to 9, if they differ from the usual ones."""
    player_shift: tuple[Shift, Shift] = (0, 0)
    ghost_shift: tuple[Shift, Shift] = (0, 0)
    """How far right and down each sprite is drawn from its place in the maze."""


class Profile(_Table):
    version: Literal[1]
    edition: str = "atari"
    """The default serves old profiles, which named no edition and were all for the Atari."""
    confidence: float | None = Field(default=None, ge=0, le=1)
    lag_ms: float | None = Field(default=None, ge=0, le=2000)
    """The time from a key to the turn that it causes on screen."""
    blends_frames: bool = False
    """Whether each image is the mean of two frames, as in MAME."""
    seen_templates: tuple[TemplateName, ...] = ()
    """The names of the templates that were cut from images. The folder's others are inferred."""
    emulator: Emulator | None = None
    keys: Keys = Keys()
    view: ViewSettings | None = None
    """Set if the screen turns, bends or tints the game. `placement` is then in the flat image."""
    placement: Placement | None = None
    """Where the game was last seen. It is tried first, and the game is sought if it has moved."""
    blur: Blur | None = None
    """The blur at `placement`. If the game is elsewhere, the blur is measured again."""
    art: ArtSettings | None = None
    rules: MeasuredRules | None = None
    """The rules that the tracker starts from. It goes on measuring them."""
    colours: dict[str, HexColour] = Field(default_factory=dict)
    """The palette's colours that were seen, by name. The others are inferred from these."""

    @field_validator("edition", mode="before")
    @classmethod
    def _in_any_case(cls, name: object) -> object:
        return name.strip().lower() if isinstance(name, str) else name
