"""What a user's agent depends on, so that no stale game is taken as new."""

import hashlib
import json
import os
import re
import sys
from contextlib import suppress
from importlib.util import source_from_cache
from pathlib import Path
from typing import Any

from mspacbot.agents.own import agent_file, helpers_of
from mspacbot.core.arrays import Plain
from mspacbot.core.jit.cache import cache_folder

_QUOTED = re.compile(r"""(?=["']([^"'\n\0]+)["'])""")
_NOT_DATA = re.compile(r"^/(proc|sys|dev)/|\.nb[ic]$")
"""Files that change by themselves, and so are no input. The last pattern is numba's cache."""
_LIBRARY_MODULE = re.compile(r"(.*-packages[\\/][^\\/]+[\\/]).*\.py$")
"""One stamp stands for all modules of a library, since installing it again rewrites them all."""


def stamp_of(path: str | Path) -> str:
    """A stamp that changes with a file or a folder's list. Empty if the path does not exist."""
    try:
        status = Path(path).stat()
    except (OSError, ValueError):
        return ""
    return f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"


def helpers_digest(name: str, params: Plain) -> str:
    """A digest of an agent's modules, and of the files and environment variables they name.

    `FilesRead` sees neither variables nor the files that a library opens from C.
    """
    if (file := agent_file(name)) is None:
        return ""
    code = b"".join(each.read_bytes() for each in (file.path, *helpers_of(file.path)))
    words = sorted(set(_QUOTED.findall(code.decode(errors="replace") + json.dumps(params))))
    paths = [folder / word for word in words for folder in (Path(), file.path.parent)]
    named = [*map(stamp_of, filter(os.path.isfile, paths)), *map(os.environ.get, words)]
    return hashlib.sha256(code + repr(named).encode()).hexdigest()[:16]


class FilesRead:
    """Every file that this process reads from now on, and every folder that it lists."""

    def __init__(self) -> None:
        self.stamps: dict[str, str] = {}
        """Each path's stamp from just before it was first read."""
        self._ours = str(Path(__file__).parents[1]) + os.sep, str(cache_folder().absolute())
        sys.addaudithook(self._hear)

    def _hear(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event == "open":
            is_read = not arguments[2] & (os.O_WRONLY | os.O_CREAT)
        elif event in ("os.listdir", "os.scandir"):
            # The import system lists the working folder, where results are written too.
            is_read = not sys._getframe(1).f_globals.get("__name__", "").startswith("importlib")
        else:
            return
        if is_read and not isinstance(arguments[0], int):
            path = str(Path(os.fsdecode(arguments[0] or ".")).absolute())
            with suppress(ValueError):
                path = source_from_cache(path)
            path = _LIBRARY_MODULE.sub(r"\1__init__.py", path)
            if not (_NOT_DATA.search(path) or path.startswith(self._ours)):
                self.stamps.setdefault(path, stamp_of(path))
