"""How one program draws the game. Any sprite that an `Art` lacks is taken from our own art."""

import base64
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Self

import numpy as np

from mspacbot.core.arrays import Picture, Plain
from mspacbot.core.errors import InputError
from mspacbot.core.profile import ArtSettings
from mspacbot.core.records import checked, require
from mspacbot.editions.arcade.palette import COLOURS
from mspacbot.editions.scoring import FRUITS
from mspacbot.vision.profiles import TEMPLATE_ADVICE

SIZE = 16
CENTRE_X, CENTRE_Y = 7, 8
"""The column and row of the template's pixel that lies on the sprite's place."""
MOST_POSES = 4

_WAYS = "(up|right|down|left)"
_SPRITE_NAME = re.compile(
    f"((player|ghost|eyes)_{_WAYS}|edible|flashing|{'|'.join(FRUITS)})_[0-{MOST_POSES - 1}]"
)


@dataclass(frozen=True, eq=False)
class Art:
    settings: ArtSettings = field(default_factory=ArtSettings)
    sprites: Mapping[str, Picture] = field(default_factory=dict)
    """The program's templates, named by subject and pose: `player_left_0`, `cherry_1`."""

    def __post_init__(self) -> None:
        for name, template in self.sprites.items():
            if not _SPRITE_NAME.fullmatch(name) or template.shape != (SIZE, SIZE):
                raise InputError(
                    f"The template {name} has a name or a size that the arcade edition does not "
                    f"use. {TEMPLATE_ADVICE}"
                )

    def poses(self, subject: str) -> list[Picture]:
        names = (f"{subject}_{pose}" for pose in range(MOST_POSES))
        return [self.sprites[name] for name in names if name in self.sprites]

    def to_plain(self) -> Plain:
        texts = {name: template_text(each) for name, each in self.sprites.items()}
        return {"settings": self.settings.model_dump(mode="json"), "sprites": texts}

    @classmethod
    def from_plain(cls, plain: Plain) -> Self:
        sprites = {name: template_from(text) for name, text in plain["sprites"].items()}
        return cls(checked(ArtSettings, plain["settings"]), sprites)


def template_text(template: Picture) -> str:
    return base64.b64encode(template.tobytes()).decode()


def template_from(text: str, size: int = SIZE) -> Picture:
    template = np.frombuffer(base64.b64decode(text), np.uint8).reshape(size, size)
    require(template.max() < COLOURS, "a template's colour")
    return template
