"""Games that were played, kept to resume an interrupted run or for `--reuse`."""

import hashlib
import os
import re
import secrets
from contextlib import suppress
from functools import cache
from importlib.metadata import version
from pathlib import Path

import platformdirs
from pydantic import ValidationError

from mspacbot.agents.registry import AGENTS
from mspacbot.bench.match import Match, Result
from mspacbot.bench.own_code import stamp_of
from mspacbot.core.errors import InputError
from mspacbot.vision.profiles import find_profile

FORMAT_VERSION = 2
_FINISHED = ".finished"
"""The suffix of a game whose run came to its end."""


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
    except (InputError, OSError):  # Only the workers have this profile, so trust no saved game.
        return secrets.token_hex()


class SavedGames:
    """`reuse` is True to take any saved game, False for none, and None to resume a run."""

    def __init__(
        self, folder: Path | None = None, source: str | None = None, reuse: bool | None = None
    ) -> None:
        root = folder or platformdirs.user_cache_path("mspacbot") / "bench"
        self.folder = root / f"v{FORMAT_VERSION}" / (source or package_digest())[:16]
        self.reuse = reuse
        self._of_this_run: set[Path] = set()
        # The digest is taken once a run, so that games from before an edit keep the old one.
        self._profile_digest = cache(_profile_digest)

    def load(self, match: Match) -> Result | None:
        """None unless the game was saved whole, with the same inputs and with its recordings."""
        self._of_this_run.add(path := self._path(match))
        try:
            if self.reuse is False:
                path.unlink()  # Otherwise an interrupted run would resume from this old game.
            if self.reuse and not path.exists():
                path = path.with_suffix(_FINISHED)
            result = Result.model_validate_json(path.read_bytes())
        except (OSError, ValidationError):
            return None
        if result.files_read is None:
            is_current = match.entrant.agent in AGENTS or self.reuse
        else:
            is_current = all(stamp_of(file) == was for file, was in result.files_read.items())
        return result if is_current and all(file.is_file() for file in result.files) else None

    def finish(self) -> None:
        """Mark this run's games as finished, so that the same command does not resume from them."""
        for path in self._of_this_run:
            with suppress(OSError):
                path.replace(path.with_suffix(_FINISHED))

    def save(self, match: Match, result: Result) -> None:
        self.folder.mkdir(parents=True, exist_ok=True)
        unfinished = self._path(match).with_suffix(f".{os.getpid()}")
        unfinished.write_text(result.model_dump_json(), encoding="utf-8")
        unfinished.replace(self._path(match))

    def _path(self, match: Match) -> Path:
        key = match.model_dump_json() + self._profile_digest(match.profile)
        return self.folder / f"{hashlib.sha256(key.encode()).hexdigest()}.json"
