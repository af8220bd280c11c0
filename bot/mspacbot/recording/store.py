"""The folder where played games are kept."""

import os
from contextlib import suppress
from datetime import datetime
from itertools import count
from pathlib import Path

from platformdirs import user_data_path

from mspacbot.recording.reader import SUFFIX

LARGE_BYTES = 2 * 10**9


def recordings_folder() -> Path:
    return user_data_path("mspacbot", appauthor=False) / "recordings"


def new_recording_path() -> Path:
    """A name for the next game. The process id keeps two bots that start together apart."""
    stem = f"{datetime.now():%Y-%m-%d_%H-%M-%S}_{os.getpid()}"
    names = (f"{stem}{f'_{number}' if number > 1 else ''}{SUFFIX}" for number in count(1))
    return next(path for name in names if not (path := recordings_folder() / name).exists())


def stored_recordings() -> list[Path]:
    """The stored recordings, the latest last."""
    files = filter(Path.is_file, recordings_folder().glob(f"*{SUFFIX}"))
    return sorted(files, key=lambda path: (path.stat().st_mtime, path.name))


def size_warning() -> str | None:
    """A warning if the recordings take much space. Only the user may delete them."""
    total = 0
    for path in recordings_folder().glob(f"*{SUFFIX}"):
        with suppress(OSError):  # It is being deleted just now.
            total += path.stat().st_size
    if total <= LARGE_BYTES:
        return None
    return (
        f"Your recordings take {total / 1e9:.1f} GB. To free the space, delete old ones from "
        f"{recordings_folder()}: `mspacbot replay --list` shows them. --no-record stores no more."
    )
