"""An emulator that the user has installed, started as its profile says."""

import os
import shutil
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

from mspacbot.core.errors import InputError
from mspacbot.core.profile import Launch
from mspacbot.devices.console import cartridge_path
from mspacbot.devices.started_program import StartedProgram

_CORE_SUFFIX = {"win32": ".dll", "darwin": ".dylib"}.get(sys.platform, ".so")


class InstalledEmulator(StartedProgram):
    """The emulator's settings and saves go to the scratch folder."""

    def __init__(self, launch: Launch) -> None:
        """Raises InputError if the program or its core is missing. Nothing is started yet."""
        program = _find_program(launch)
        options = launch.windows_options if sys.platform == "win32" else ()
        super().__init__([str(program), *options, *launch.arguments], launch.install)
        self._settings = launch.settings
        self._core = _find_core(launch, program) if launch.cores else ""

    def _set_up(self, folder: Path) -> tuple[list[str], Path]:
        def fill(text: str) -> str:
            paths = {"cartridge": cartridge_path(), "core": self._core, "folder": folder}
            for name, path in paths.items():
                text = text.replace(f"{{{name}}}", str(path))
            return text

        (folder / "settings").write_text(fill(self._settings), encoding="utf-8")
        return [*map(fill, self._arguments)], folder


def _find_program(launch: Launch) -> Path:
    folders = os.pathsep.join([*os.get_exec_path(), *_existing(launch.folders)])
    if found := shutil.which(launch.program, path=folders):
        return Path(found).absolute()
    raise InputError(f"{launch.program} is not installed, or not on PATH. {launch.install}")


def _find_core(launch: Launch, program: Path) -> str:
    for folder in (*_existing(launch.core_folders), str(program.with_name("cores"))):
        for core in launch.cores:
            if (path := Path(folder, core + _CORE_SUFFIX)).is_file():
                return str(path.absolute())
    raise InputError(
        f"{launch.program} has no core for the Atari 2600, such as {launch.cores[0]}"
        f"{_CORE_SUFFIX}. {launch.install_core}"
    )


def _existing(patterns: Iterable[str]) -> Iterator[str]:
    for pattern in patterns:
        path = Path(os.path.expandvars(pattern)).expanduser()
        # A relative path means that the pattern is for another system, or its variable is unset.
        if path.is_absolute():
            matches = Path(path.anchor).glob(str(path.relative_to(path.anchor)))
            yield from sorted(map(str, matches), reverse=True)  # The latest version first.
