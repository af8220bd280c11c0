"""Profiles on disk: the shipped ones, the user's own, and any folder."""

import os
import re
import tomllib
from pathlib import Path

from platformdirs import user_config_path
from pydantic import ValidationError

from mspacbot.core.errors import InputError
from mspacbot.core.profile import Profile
from mspacbot.editions.atari.palette import Ink

FILE_NAME = "profile.toml"
MAX_BYTES = 64 * 1024
_NAME = re.compile(r"\w[\w .-]{0,63}")
_PACKAGE = Path(__file__).parents[1]
_PROFILE_BY_TITLE = {"mame": "mame", "stella": "stella", "mspacbot": "builtin"}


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
        raise InputError(f"{file}: {_explain(error)}. {advice}") from None
    inks = [ink.name.lower() for ink in Ink]
    for name in profile.colours:
        if name not in inks:
            raise InputError(f"{file}: colours.{name} is unknown. The inks: {', '.join(inks)}.")
    return profile


def profile_for_title(title: str) -> Profile | None:
    """The profile of the emulator that a window's title names, for its keys."""
    for word, name in _PROFILE_BY_TITLE.items():
        if re.search(rf"\b{word}\b", title, re.IGNORECASE):
            return load_profile(name)
    return None


def _explain(error: ValidationError) -> str:
    faults = []
    for fault in error.errors():
        key = ".".join(map(str, fault["loc"]))
        if fault["type"] == "extra_forbidden":
            faults.append(f"{key} is an unknown key")
        elif fault["type"] == "missing":
            faults.append(f"{key} is missing")
        elif fault["type"] == "string_pattern_mismatch":
            wanted = 'a key such as "w", "up" or "f2"' if key.startswith("keys") else '"#rrggbb"'
            faults.append(f"{key} is {fault['input']!r}, but should be {wanted}")
        else:
            faults.append(f"{key}: {fault['msg']}")
    return "; ".join(faults)
