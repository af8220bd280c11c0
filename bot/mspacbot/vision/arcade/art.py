"""How one program draws the game. Whatever an art leaves open is as in the remake's."""

import base64
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache
from typing import Self

import cv2
import numpy as np

from mspacbot.core.arrays import Plain, Rgb
from mspacbot.core.errors import InputError
from mspacbot.core.profile import ArtSettings
from mspacbot.core.records import checked
from mspacbot.editions.arcade.palette import PALETTE, nearest_colours
from mspacbot.vision.profiles import load_profile, shipped_folder


@dataclass(frozen=True, eq=False)
class Art:
    settings: ArtSettings
    own: Mapping[str, Rgb] = field(default_factory=dict)
    """Templates of sprites and digits, by name."""

    def __post_init__(self) -> None:
        for name, template in self.own.items():
            if name not in remake_templates() or template.shape != remake_templates()[name].shape:
                raise InputError(
                    f"The template {name} is of no name or size that the arcade edition uses. "
                    "To make the templates anew, calibrate again."
                )

    def template(self, name: str) -> Rgb:
        return self.own.get(name, remake_templates()[name])

    def to_plain(self) -> Plain:
        texts = {
            name: base64.b64encode(nearest_colours(template).tobytes()).decode()
            for name, template in self.own.items()
        }
        return {"settings": self.settings.model_dump(mode="json"), "templates": texts}

    @classmethod
    def from_plain(cls, plain: Plain) -> Self:
        own = {}
        for name, text in plain["templates"].items():
            inks = np.frombuffer(base64.b64decode(text), np.uint8)
            own[name] = PALETTE[inks].reshape(remake_templates()[name].shape)
        return cls(checked(ArtSettings, plain["settings"]), own)


@cache
def remake_art() -> Art:
    return Art(checked(ArtSettings, load_profile(shipped_folder() / "remake").art))


@cache
def remake_templates() -> dict[str, Rgb]:
    # From bytes, because OpenCV cannot open paths with accents on Windows.
    files = (shipped_folder() / "remake" / "templates").glob("*.png")
    images = {
        file.stem: cv2.imdecode(np.fromfile(file, np.uint8), cv2.IMREAD_COLOR) for file in files
    }
    return {name: np.asarray(image, np.uint8)[..., ::-1] for name, image in images.items()}
