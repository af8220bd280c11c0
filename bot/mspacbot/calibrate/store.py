"""Profiles on disk: the shipped ones, the user's own, and any folder."""

import math
import os
import re
import tomllib
from collections.abc import Iterable, Mapping
from enum import IntEnum
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TypeVar

import numpy as np
import tomli_w
from platformdirs import user_config_path, user_data_path
from pydantic import ValidationError

from mspacbot.core.arrays import Rgb
from mspacbot.core.errors import InputError, MspacbotError
from mspacbot.core.profile import Profile
from mspacbot.devices.output import new_file
from mspacbot.editions.arcade import palette as arcade
from mspacbot.editions.atari.palette import Ink
from mspacbot.vision.atari.normalise.palette import Colours, Palette, Reference

FILE_NAME = "profile.toml"
MAX_BYTES = 64 * 1024
_HEADING = "# Made by `mspacbot calibrate`. Edit freely: only `version` is required.\n"
_NAME = re.compile(r"\w[\w .-]{0,63}")
_PACKAGE = Path(__file__).parents[1]
_WANTED = {"colours": '"#rrggbb"', "seen_templates": 'a name such as "red_ghost_0"'}
_INKS: dict[str, type[IntEnum]] = {"atari": Ink, "arcade": arcade.Ink}

AnyInk = TypeVar("AnyInk", bound=IntEnum)


def shipped_folder() -> Path:
    """A wheel carries the profiles inside the package; a checkout keeps them beside it."""
    packaged = _PACKAGE / "calibration"
    return packaged if packaged.is_dir() else _PACKAGE.parents[1] / "calibration"


def user_folder() -> Path:
    return user_config_path("mspacbot", appauthor=False) / "profiles"


def list_profiles() -> dict[str, Path]:
    """Each profile's folder by name. The user's own take the place of shipped ones."""
    return {
        file.parent.name: file.parent
        for folder in (shipped_folder(), user_folder())
        for file in sorted(folder.glob(f"*/{FILE_NAME}"))
    }


def folder_for_name(name: str) -> Path:
    """Where the user's profile of this name is kept."""
    if not _NAME.fullmatch(name) or name.endswith((".", " ")):
        raise InputError(
            f"{name!r} cannot name a profile. Use up to 64 letters, digits, spaces, dots and "
            "dashes, or give a folder with --out."
        )
    return user_folder() / name


def find_profile(name_or_path: str | os.PathLike[str]) -> Path:
    """The file of a profile that is given by its name, its folder or its file."""
    known = list_profiles()
    path = known.get(name_or_path) if isinstance(name_or_path, str) else None
    path = path or Path(name_or_path)
    for file in (path / FILE_NAME, path):
        if os.path.isfile(file):  # noqa: PTH113 - Path.is_file raises on a name that is too long.
            return file
    raise InputError(
        f"There is no profile {os.fspath(name_or_path)!r}. Give one of {', '.join(known)}, or a "
        f"folder that holds a {FILE_NAME}, or make one with `mspacbot calibrate`."
    )


def load_profile(name_or_path: str | os.PathLike[str]) -> Profile:
    file = find_profile(name_or_path)
    advice = "Correct it, or make a new profile with `mspacbot calibrate`."
    try:
        if file.stat().st_size > MAX_BYTES:
            raise InputError(f"{file} is over {MAX_BYTES // 1024} KB: it is no profile. {advice}")
        profile = Profile.model_validate(tomllib.loads(file.read_text(encoding="utf-8-sig")))
    except OSError as error:
        raise InputError(f"{file} cannot be read: {error.strerror}. {advice}") from None
    except UnicodeDecodeError:
        raise InputError(f"{file} is not UTF-8 text. Save it again as UTF-8.") from None
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"{file} is not valid TOML: {error}. {advice}") from None
    except ValidationError as error:
        raise InputError(f"{file}: {explain(error)}. {advice}") from None
    inks = [ink.name.lower() for ink in _INKS[profile.edition]]
    for name in profile.colours:
        if name not in inks:
            raise InputError(f"{file}: colours.{name} is unknown. The inks: {', '.join(inks)}.")
    return profile


def save_profile(profile: Profile, folder: Path, pictures: Mapping[str, Rgb]) -> Path:
    """Nothing is replaced until every file has been written, and the profile's file last."""
    table = profile.model_dump(exclude_none=True)
    if "start" not in profile.keys.model_fields_set:  # Written down, it would count as given.
        del table["keys"]["start"]
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(prefix=".mspacbot-", dir=folder) as drafts:
            draft = Path(drafts) / FILE_NAME
            draft.write_text(_HEADING + tomli_w.dumps(table), encoding="utf-8")
            for name, picture in pictures.items():
                write_png(picture, Path(drafts) / name)
                (folder / name).parent.mkdir(exist_ok=True)
            for name in pictures:
                (Path(drafts) / name).replace(folder / name)
            return draft.replace(folder / FILE_NAME)
    except OSError as error:
        raise InputError(
            f"Cannot write in {folder}: {error.strerror}. Give another folder with --out."
        ) from None


def load_templates(folder: Path, names: Iterable[str]) -> dict[str, Rgb]:
    from mspacbot.devices.files import read_images  # Playing has no need of it.

    try:
        return {name: next(read_images(folder / template_file(name)))[0] for name in names}
    except InputError as error:
        raise InputError(f"{error} To make the templates anew, calibrate again.") from None


def template_file(name: str) -> str:
    return f"templates/{name}.png"


def save_picture(image: Rgb, file: Path) -> str:
    """Save one that explains a failure, over any earlier one. Returns a sentence."""
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        with new_file(file, force=True) as draft:
            write_png(image, draft)
    except (OSError, MspacbotError) as error:
        return f"The picture could not be saved: {error}"
    return f"The picture is saved as {file}"


def misfit_file() -> Path:
    return user_data_path("mspacbot", appauthor=False) / "calibration" / "misfit.png"


def write_png(image: Rgb, file: Path) -> None:
    from PIL import Image  # Playing has no need of it.

    file.parent.mkdir(parents=True, exist_ok=True)
    Image.fromarray(image).save(file, "PNG", compress_level=2)


def profile_for_colours(colours: Colours) -> Profile | None:
    """The shipped profile of the emulator that draws in just these colours."""
    for profile in _atari_profiles():
        if all(math.dist(colours[ink], own) < 10 for ink, own in colours_of(profile).items()):
            return profile
    return None


@cache
def _atari_profiles() -> tuple[Profile, ...]:
    profiles = map(load_profile, sorted(shipped_folder().glob(f"*/{FILE_NAME}")))
    return tuple(profile for profile in profiles if profile.edition == "atari" and profile.colours)


def reference_palettes(profile: Profile) -> list[Reference]:
    """Whole palettes to start from: the profile's own, with its gaps filled, then those shipped."""
    shipped = [Reference(colours_of(each), each.blends_frames) for each in _atari_profiles()]
    if "blends_frames" in profile.model_fields_set:
        shipped = [each._replace(blends_frames=profile.blends_frames) for each in shipped]
    own = colours_of(profile)
    if not own:
        return shipped
    inferred = Palette(shipped)
    for ink, colour in own.items():
        inferred.fix(ink, np.array(colour))
    return [inferred.nearest._replace(colours={**inferred.colours, **own}), *shipped]


def colours_of(profile: Profile) -> Colours:
    return seen_colours(profile, Ink)


def seen_colours(profile: Profile, inks: type[AnyInk]) -> dict[AnyInk, tuple[int, int, int]]:
    return {
        inks[name.upper()]: (int(text[1:3], 16), int(text[3:5], 16), int(text[5:], 16))
        for name, text in profile.colours.items()
    }


def explain(error: ValidationError) -> str:
    """Each fault, with the key at fault."""
    faults = []
    for fault in error.errors():
        key = ".".join(map(str, fault["loc"]))
        if fault["type"] == "extra_forbidden":
            faults.append(f"{key} is an unknown key")
        elif fault["type"] == "missing":
            faults.append(f"{key} is missing")
        elif fault["type"] == "string_pattern_mismatch":
            wanted = _WANTED.get(str(fault["loc"][0]), 'a key such as "w", "up" or "f2"')
            faults.append(f"{key} is {fault['input']!r}, but should be {wanted}")
        else:
            faults.append(f"{key or 'keys'}: {fault['msg'].removeprefix('Value error, ')}")
    return "; ".join(faults)
