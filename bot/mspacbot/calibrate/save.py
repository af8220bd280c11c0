"""Writing a profile's folder."""

from collections.abc import Mapping
from pathlib import Path
from tempfile import TemporaryDirectory

import tomli_w

from mspacbot.core.arrays import Rgb
from mspacbot.core.errors import InputError
from mspacbot.core.profile import Profile
from mspacbot.devices.files import write_png
from mspacbot.vision.profiles import FILE_NAME

_HEADING = "# Made by `mspacbot calibrate`. Edit freely: only `version` is required.\n"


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
