"""Which code made a recording."""

import hashlib
from functools import cache
from importlib.metadata import version
from pathlib import Path

_PACKAGE = Path(__file__).parent.parent
_DECIDING_SOURCE = ("core", "editions", "search", "vision", "agents")


@cache
def code_version() -> str:
    """The package's version, then a hash of the source that lies between picture and decision."""
    files = [file for folder in _DECIDING_SOURCE for file in (_PACKAGE / folder).rglob("*.py")]
    digest = hashlib.sha256()
    for file in sorted([*files, _PACKAGE / "loop.py"], key=Path.as_posix):
        # As text, so that a checkout with other line endings is the same version.
        digest.update(file.read_text(encoding="utf-8").encode())
    return f"{version('mspacbot')}+{digest.hexdigest()[:10]}"
