"""The folder where played games are kept."""

import os
from datetime import datetime
from itertools import count
from pathlib import Path

from platformdirs import user_data_path

from mspacbot.recording.reader import SUFFIX


def recordings_folder() -> Path:
    return user_data_path("mspacbot", appauthor=False) / "recordings"


def new_recording_path() -> Path:
    """A name for the next game. The process id keeps two bots that start together apart."""
    stem = f"{datetime.now():%Y-%m-%d_%H-%M-%S}_{os.getpid()}"
    names = (f"{stem}{f'_{number}' if number > 1 else ''}{SUFFIX}" for number in count(1))
    return next(path for name in names if not (path := recordings_folder() / name).exists())


def stored_recordings() -> list[Path]:
    """The latest comes last."""
    files = filter(Path.is_file, recordings_folder().glob(f"*{SUFFIX}"))
    return sorted(files, key=lambda path: (path.stat().st_mtime, path.name))
