"""Compiled code on disk: a file for each key, shared by all of a user's installs.

A file that is missing, damaged or cannot be written costs a compile and nothing else.
"""

import hashlib
import os
import uuid
from contextlib import suppress
from functools import cache
from pathlib import Path

from platformdirs import user_cache_path

MOST_BYTES = 300_000_000
"""Room for several versions. Beyond it, the files that were used longest ago are deleted."""
_SUFFIX = ".kernel"
_CHECKSUM_BYTES = hashlib.sha256().digest_size


@cache
def cache_folder() -> Path:
    return Path(os.environ.get("NUMBA_CACHE_DIR") or user_cache_path("mspacbot"), "kernels")


def load(key: str) -> bytes | None:
    path = cache_folder() / (key + _SUFFIX)
    try:
        stored = path.read_bytes()
    except OSError:
        return None
    with suppress(OSError):
        os.utime(path)
    checksum, content = stored[:_CHECKSUM_BYTES], stored[_CHECKSUM_BYTES:]
    return content if checksum == _checksum(key, content) else None


def save(key: str, content: bytes) -> None:
    folder = cache_folder()
    draft = folder / (uuid.uuid4().hex + _SUFFIX)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        _make_room(folder)
        draft.write_bytes(_checksum(key, content) + content)
        draft.replace(folder / (key + _SUFFIX))
    except OSError:
        with suppress(OSError):
            draft.unlink()


def _checksum(key: str, content: bytes) -> bytes:
    return hashlib.sha256(key.encode() + content).digest()


@cache
def _make_room(folder: Path) -> None:
    """Delete the oldest files beyond `MOST_BYTES`. This runs once in each process that compiles."""
    files = []
    for path in folder.glob("*" + _SUFFIX):
        with suppress(OSError):  # Another process may be deleting too.
            status = path.stat()
            files.append((status.st_mtime, status.st_size, path))
    total = 0
    for _, size, path in sorted(files, reverse=True):
        total += size
        if total > MOST_BYTES:
            with suppress(OSError):
                path.unlink()
