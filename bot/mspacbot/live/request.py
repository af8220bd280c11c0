"""What the user asked `play` to do. Light to import, so that mistakes are answered at once."""

import os
import re
from dataclasses import dataclass
from pathlib import Path

from mspacbot.core.arrays import Box
from mspacbot.core.errors import InputError
from mspacbot.devices.output import check_free


@dataclass(frozen=True)
class Request:
    agent: str | None
    params: Path | None
    profile: str | None
    seed: int
    games: int
    seconds: float
    title: str | None
    region: Box | None
    headless: bool
    show: bool
    record: Path | None
    no_record: bool
    save_failed: Path | None
    wait_seconds: float
    pause_key: str
    stop_key: str

    def __post_init__(self) -> None:
        _at_most_one(window=self.title, region=self.region, headless=self.headless)
        _at_most_one(show=self.show, headless=self.headless)
        _at_most_one(record=self.record, no_record=self.no_record)
        for option, seconds in (("--seconds", self.seconds), ("--wait", self.wait_seconds)):
            if not seconds > 0:
                raise InputError(f"{option} is {seconds:g}. Give a number above 0.")
        if self.pause_key == self.stop_key:
            raise InputError("--pause-key and --stop-key are the same. Give two different keys.")
        if self.save_failed:
            check_free(self.save_failed, force=False)
        if taken := self._existing_recording():
            raise InputError(f"{taken} exists. Choose another name for --record, or delete it.")

    @property
    def is_for_another_emulator(self) -> bool:
        return self.title is not None or self.region is not None

    def named_recording(self, game: int) -> Path | None:
        """game.mcap, then game-2.mcap, and so on."""
        if self.record is None or game == 1:
            return self.record
        return self.record.with_stem(f"{self.record.stem}-{game}")

    def _existing_recording(self) -> Path | None:
        if self.record is None or os.path.lexists(self.record):
            return self.record
        later = re.compile(rf"{re.escape(self.record.stem)}-(\d+){re.escape(self.record.suffix)}")
        for path in self.record.parent.glob("*") if self.games > 1 else ():
            if (match := later.fullmatch(path.name)) and 2 <= int(match[1]) <= self.games:
                return path
        return None


def _at_most_one(**options: object) -> None:
    given = [
        f"--{name.replace('_', '-')}"
        for name, value in options.items()
        if value not in (None, False)
    ]
    if len(given) > 1:
        raise InputError(f"{' and '.join(given)} do not go together. Give one of them.")
