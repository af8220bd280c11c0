"""Profiles on disk: the shipped ones, the user's own, and any folder."""

import os
import re
import tomllib
from enum import IntEnum
from pathlib import Path
from typing import TypeVar
from warnings import catch_warnings

import numpy as np
from PIL import Image
from platformdirs import user_config_path
from pydantic import ValidationError

from mspacbot.core.arrays import Rgb
from mspacbot.core.errors import InputError
from mspacbot.core.profile import Keys, Profile
from mspacbot.devices.files import IMAGE_FORMATS
from mspacbot.editions.registry import EDITIONS

FILE_NAME = "profile.toml"
MAX_BYTES = 64 * 1024
MAX_TEMPLATE_PIXELS = 64
TEMPLATE_ADVICE = "To make it anew, delete it and calibrate again."
_WAYS, _KEY_SETS = ("up", "down", "left", "right"), {"wasd": "w,s,a,d"}
_NAME = re.compile(r"\w[\w .-]{0,63}")
_PACKAGE = Path(__file__).parents[1]
_WANTED = {"colours": '"#rrggbb"', "seen_templates": 'a name such as "red_ghost_0"'}

AnyColour = TypeVar("AnyColour", bound=IntEnum)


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
    advice = "Correct it, or calibrate a new profile under another --name or --out."
    try:
        if file.stat().st_size > MAX_BYTES:
            raise InputError(f"{file} is over {MAX_BYTES // 1024} KB: it is no profile. {advice}")
        profile = Profile.model_validate(tomllib.loads(file.read_text(encoding="utf-8-sig")))
    except OSError as error:
        raise InputError(f"{file} cannot be read: {error.strerror}. {advice}") from None
    except UnicodeDecodeError:
        raise InputError(f"{file} is not UTF-8 text. Save it again as UTF-8.") from None
    except ValidationError as error:
        raise InputError(f"{file}: {explain(error)}. {advice}") from None
    except (ValueError, RecursionError) as error:
        raise InputError(f"{file} is not valid TOML: {error}. {advice}") from None
    if profile.edition not in EDITIONS:
        raise InputError(f"{file}: edition is {profile.edition!r}. Give {' or '.join(EDITIONS)}.")
    names = [index.name.lower() for index in EDITIONS[profile.edition].named_colours]
    for name in profile.colours:
        if name not in names:
            raise InputError(f"{file}: colours.{name} is unknown. The colours: {', '.join(names)}.")
    return profile


def load_templates(name_or_path: str | os.PathLike[str], strict: bool = False) -> dict[str, Rgb]:
    """The templates that were cut from images. Unless `strict`, a missing file is left out."""
    folder = find_profile(name_or_path).parent
    names = load_profile(name_or_path).seen_templates
    files = {each: folder / template_file(each) for each in names}
    return {name: _read_template(file) for name, file in files.items() if strict or file.exists()}


def _read_template(file: Path) -> Rgb:
    """Check the size before decoding, since a small file can hold a huge image."""
    fault = f"is over {MAX_TEMPLATE_PIXELS} pixels wide or high"
    try:
        with catch_warnings(action="ignore"), Image.open(file, formats=IMAGE_FORMATS) as image:
            if max(image.size) <= MAX_TEMPLATE_PIXELS:
                return np.array(image.convert("RGBA").convert("RGB"))
    except Image.DecompressionBombError:
        pass
    except (OSError, SyntaxError, ValueError):
        fault = "cannot be read as an image" if file.exists() else "does not exist"
    raise InputError(f"The template {file} {fault}. {TEMPLATE_ADVICE}")


def parse_keys(text: str) -> Keys:
    """Parse the text of `--keys`. If it has no start key, the program's own is kept."""
    names = [name.strip() for name in _KEY_SETS.get(text.strip().lower(), text).split(",")]
    if len(names) < len(_WAYS):
        raise InputError(
            f"--keys {text!r} is not four keys or more. Give wasd, or UP,DOWN,LEFT,RIGHT,START."
        )
    table: dict[str, object] = dict(zip(_WAYS, names, strict=False))
    if start := names[len(_WAYS) :]:
        table["start"] = start if start[1:] else start[0]
    try:
        return Keys.model_validate(table)
    except ValidationError as error:
        raise InputError(f"--keys: {explain(error)}.") from None


def template_file(name: str) -> str:
    return f"templates/{name}.png"


def seen_colours(
    profile: Profile, indices: type[AnyColour]
) -> dict[AnyColour, tuple[int, int, int]]:
    return {
        indices[name.upper()]: (int(text[1:3], 16), int(text[3:5], 16), int(text[5:], 16))
        for name, text in profile.colours.items()
    }


def explain(error: ValidationError) -> str:
    """Describe each fault in words, naming the key at fault."""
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
        elif fault["type"] == "literal_error":
            faults.append(f"{key} is {fault['input']!r}, but should be {fault['ctx']['expected']}")
        else:
            faults.append(f"{key or 'keys'}: {fault['msg'].removeprefix('Value error, ')}")
    return "; ".join(faults)
