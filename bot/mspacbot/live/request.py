"""What the user asked `play` to do, and the window that it names.

This module imports quickly, so mistakes are reported at once and the emulator starts early.
"""

import os
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import NamedTuple

from mspacbot.agents.coach.hand import MOST_REACTION_SECONDS
from mspacbot.core.arrays import Box
from mspacbot.core.errors import InputError
from mspacbot.devices.desktop.interface import Desktop, NoDisplayError, Window
from mspacbot.devices.desktop.system import open_desktop
from mspacbot.devices.emulator import BuiltInEmulator
from mspacbot.devices.output import check_free
from mspacbot.devices.private_display import PrivateDisplay
from mspacbot.devices.started_program import StartedProgram
from mspacbot.devices.windows import OPENING_SECONDS, find_window, window_under
from mspacbot.editions.worlds import GHOSTS

ENDLESS = sys.maxsize
"""The number of games that stands for playing until stopped."""


@dataclass(frozen=True)
class Request:
    agent: str | None
    params: Path | None
    profile: str | None
    seed: int
    games: int
    ghosts: int
    seconds: float
    title: str | None
    region: Box | None
    emulator: str | None
    command: tuple[str, ...]
    keys: str | None
    headless: bool
    background: bool
    watch: bool
    """Whether a person plays while the bot presses no key."""
    reaction_seconds: float | None
    """The value of --reaction, if it was given."""
    sound: bool
    show: bool
    layers: str | None
    record: Path | None
    no_record: bool
    save_failed: Path | None
    wait_seconds: float
    pause_key: str
    stop_key: str

    def __post_init__(self) -> None:
        _at_most_one(
            window=self.title, region=self.region, emulator=self.emulator, headless=self.headless
        )
        if self.command and (
            self.headless or (self.title, self.region, self.emulator) != (None,) * 3
        ):
            raise InputError(
                "The command after -- is the game to play. "
                "Leave out --window, --region, --emulator and --headless."
            )
        if self.keys is not None and not self.is_for_another_emulator:
            raise InputError("The built-in emulator's keys are the arrows. Leave out --keys.")
        _at_most_one(watch=self.watch, headless=self.headless)
        _at_most_one(show=self.show, headless=self.headless)
        _at_most_one(sound=self.sound, headless=self.headless, background=self.background)
        _at_most_one(watch=self.watch, background=self.background)
        if self.background and (self.title, self.region) != (None, None):
            raise InputError(
                "--background cannot take over a window of your desktop. "
                "Have it start the game, with --emulator NAME or -- COMMAND."
            )
        if self.layers is not None and not self.show:
            raise InputError("--layers chooses what --show draws. Add --show.")
        _at_most_one(record=self.record, no_record=self.no_record)
        for option, seconds in (("--seconds", self.seconds), ("--wait", self.wait_seconds)):
            if not seconds > 0:
                raise InputError(f"{option} is {seconds:g}. Give a number above 0.")
        if not 0 <= (self.reaction_seconds or 0) <= MOST_REACTION_SECONDS:
            raise InputError(
                f"--reaction is {self.reaction_seconds:g} s. Give up to "
                f"{MOST_REACTION_SECONDS:g} s, as in 0.3 or 300ms."
            )
        if self.ghosts != GHOSTS and self.is_for_another_emulator:
            raise InputError(
                "--ghosts sets up the built-in emulator. In another, choose the variation with the "
                "console's Select switch and leave out --ghosts: the bot reads it from the screen."
            )
        if self.pause_key == self.stop_key:
            raise InputError("--pause-key and --stop-key are the same. Give two different keys.")
        if self.save_failed:
            check_free(self.save_failed, force=False)
        if taken := self._existing_recording():
            raise InputError(f"{taken} exists. Choose another name for --record, or delete it.")

    @property
    def is_for_another_emulator(self) -> bool:
        return bool(self.command) or (self.title, self.region, self.emulator) != (None, None, None)

    def named_recording(self, game: int) -> Path | None:
        """The file for a game under --record: game.mcap, then game-2.mcap, and so on."""
        if self.record is None or game == 1:
            return self.record
        return self.record.with_stem(f"{self.record.stem}-{game}")

    def _existing_recording(self) -> Path | None:
        if self.record is None or os.path.lexists(self.record):
            return self.record
        later = re.compile(rf"{re.escape(self.record.stem)}-(\d+){re.escape(self.record.suffix)}")
        games = ENDLESS if self.watch else self.games  # A person may restart any number of times.
        for path in self.record.parent.glob("*") if games > 1 else ():
            if (match := later.fullmatch(path.name)) and 2 <= int(match[1]) <= games:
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


class Target(NamedTuple):
    desktop: Desktop
    open_window: Callable[[], Window]
    """The first call may start the game, so make it only when ready to play."""


@contextmanager
def open_target(request: Request, say: Callable[[str], None]) -> Iterator[Target | None]:
    """Yields `None` if the game is to be played headless, in this process."""
    if request.background and request.show:
        open_desktop().close()  # The user's own display must be there for that window.
    with ExitStack() as stack:
        if request.background:
            stack.enter_context(PrivateDisplay())
        if (desktop := _desktop_for(request, say)) is None:
            yield None
            return
        stack.enter_context(desktop).require_permissions()
        if request.title is not None:
            window = find_window(desktop, request.title, OPENING_SECONDS)
            yield Target(desktop, lambda: window)
        elif request.region is not None:
            window = window_under(desktop, request.region)
            yield Target(desktop, lambda: window)
        else:
            program = stack.enter_context(closing(_program_for(request)))
            yield Target(desktop, cache(lambda: program.open(desktop)))


def _program_for(request: Request) -> StartedProgram | BuiltInEmulator:
    if request.command:
        return StartedProgram(request.command)
    if request.emulator is None:
        return BuiltInEmulator(request.seed, request.ghosts)
    from mspacbot.devices.installed_emulator import InstalledEmulator
    from mspacbot.live.window.program import launch_named

    return InstalledEmulator(launch_named(request.emulator))


def _desktop_for(request: Request, say: Callable[[str], None]) -> Desktop | None:
    if not request.headless:
        try:
            return open_desktop()
        except NoDisplayError as error:
            needs_one = request.show or request.watch or request.background
            if needs_one or request.is_for_another_emulator:
                raise
            say(str(error))
    say("Playing headless: the built-in emulator runs in this process, with no window.")
    return None
