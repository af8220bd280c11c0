"""Finished games, kept so that an interrupted run can resume."""

import hashlib
import os
import re
import secrets
from functools import cache
from importlib.metadata import version
from pathlib import Path

import platformdirs
from pydantic import ValidationError

from mspacbot.bench.match import Match, Result
from mspacbot.core.errors import InputError
from mspacbot.vision.profiles import find_profile

FORMAT_VERSION = 1


@cache
def package_digest(package: Path = Path(__file__).parents[1]) -> str:
    """Changes with any file of the package, so that old code's games are never taken as new."""
    digest = hashlib.sha256(version("ale-py").encode())
    for name in sorted(path.relative_to(package).as_posix() for path in package.rglob("*")):
        # Only a wheel has the profiles in the package, and it must agree with a checkout.
        if (package / name).is_file() and not re.search("__pycache__|^calibration/", name):
            digest.update(name.encode() + (package / name).read_bytes())
    return digest.hexdigest()


def _profile_digest(profile: str | None) -> str:
    """Changes with the profile's file and its templates."""
    if profile is None:
        return ""
    try:
        file = find_profile(profile)
        files = [file, *sorted(file.parent.glob("templates/*.png"))]
        return hashlib.sha256(b"".join(each.read_bytes() for each in files)).hexdigest()
    except (InputError, OSError):  # Only a cluster's workers have it, so no saved game is trusted.
        return secrets.token_hex()


class SavedGames:
    def __init__(self, folder: Path | None = None, source: str | None = None) -> None:
        root = folder or platformdirs.user_cache_path("mspacbot") / "bench"
        self.folder = root / f"v{FORMAT_VERSION}" / (source or package_digest())[:16]
        # Once a run, so that an edit meanwhile does not claim the games played before it.
        self._profile_digest = cache(_profile_digest)

    def load(self, match: Match) -> Result | None:
        """None unless the game was saved whole and the recordings asked for are still there."""
        try:
            result = Result.model_validate_json(self._path(match).read_bytes())
        except (OSError, ValidationError):
            return None
        return result if all(file.is_file() for file in result.files) else None

    def save(self, match: Match, result: Result) -> None:
        self.folder.mkdir(parents=True, exist_ok=True)
        unfinished = self._path(match).with_suffix(f".{os.getpid()}")
        unfinished.write_text(result.model_dump_json(), encoding="utf-8")
        unfinished.replace(self._path(match))

    def _path(self, match: Match) -> Path:
        key = match.model_dump_json() + self._profile_digest(match.profile)
        return self.folder / f"{hashlib.sha256(key.encode()).hexdigest()}.json"
