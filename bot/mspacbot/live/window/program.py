"""Which program a window belongs to, and so which keys it takes."""

import sys
from collections.abc import Iterable
from contextlib import suppress
from fnmatch import fnmatchcase
from typing import NamedTuple

from mspacbot.core.edition import Edition
from mspacbot.core.errors import InputError
from mspacbot.core.profile import Emulator, Keys, Launch, Profile
from mspacbot.devices.desktop.interface import Window
from mspacbot.devices.windows import program_names
from mspacbot.vision.profiles import list_profiles, load_profile, shipped_folder


class Program(NamedTuple):
    name: str
    """A recording names the window only by this, since its title may be private."""
    profiles: dict[str, Profile]
    """The profiles that describe it, by name: one for each edition that it runs."""
    is_known: bool
    """Whether its process or its window's class identifies it. A title alone does not."""
    has_the_game_loaded: bool
    given_keys: Keys | None
    """The keys that the user gave."""

    def keys(self, edition: Edition) -> Keys:
        """The user's keys where given, else the program's, else the defaults."""
        usual, given = self._usual_keys(edition) or Keys(), self.given_keys or Keys()
        return usual.model_copy(update=given.model_dump(exclude_unset=True))

    def start_keys(self, edition: Edition, was_played: bool) -> tuple[str, ...]:
        """The start keys, or none if unsafe: F2 starts Stella, but saves a state in RetroArch."""
        is_given = self.given_keys is not None and "start" in self.given_keys.model_fields_set
        if self._usual_keys(edition):
            is_safe = self.is_known or was_played
        else:  # The default key suits only a console's reset switch.
            is_safe = was_played and not self.is_known and not edition.has_menus
        return self.keys(edition).start_keys if is_given or is_safe else ()

    @property
    def first_start_keys(self) -> tuple[str, ...]:
        """The start keys before the edition is known: the user's, or else its first profile's."""
        if self.given_keys is not None and "start" in self.given_keys.model_fields_set:
            return self.given_keys.start_keys
        return next((each.keys.start_keys for each in self.profiles.values()), ())

    def _usual_keys(self, edition: Edition) -> Keys | None:
        return {each.edition: each.keys for each in self.profiles.values()}.get(edition.name)


def recognise(window: Window, given: Profile | None = None) -> Program:
    """`given` is the profile that the user chose."""
    emulators, names = known_emulators(), program_names(window)
    known = {name: each for name, each in emulators.items() if _fits(names, each.programs)}
    suggested = [name for name, each in emulators.items() if _fits([window.title], each.titles)]
    keys = given.keys if given and "keys" in given.model_fields_set else None
    if known and keys and _are_defaults(keys):
        keys = None
    game_titles = [each.game_title for each in known.values() if each.game_title]
    profiles = {name: _profile_named(name) for name in known or suggested}
    # On Windows a class names the toolkit, and not the program.
    program = names[-1] if sys.platform == "win32" else window.program or names[-1]
    return Program(program, profiles, bool(known), _fits([window.title], game_titles), keys)


def _profile_named(name: str) -> Profile:
    """Load a profile. A user's copy that has only default keys takes the shipped one's keys."""
    profile, shipped = load_profile(name), shipped_folder() / name
    if _are_defaults(profile.keys) and shipped.is_dir():
        return profile.model_copy(update={"keys": load_profile(shipped).keys})
    return profile


def _are_defaults(keys: Keys) -> bool:
    """Calibration writes the defaults if it knows no better, so they say nothing of a program."""
    return keys.model_dump() == Keys().model_dump()


def known_emulators() -> dict[str, Emulator]:
    """The emulators by profile name. A user's copy that describes none keeps the shipped one."""
    found = {}
    for name, folder in list_profiles().items():
        for each in dict.fromkeys((shipped_folder() / name, folder)):
            with suppress(InputError):  # A broken profile is reported only when it is used.
                if emulator := load_profile(each).emulator:
                    found[name] = emulator
    return found


def launch_named(name: str) -> Launch:
    launches = {name: each.launch for name, each in known_emulators().items() if each.launch}
    if name not in launches:
        raise InputError(f"--emulator {name!r} is not known. Give one of {', '.join(launches)}.")
    return launches[name]


def _fits(texts: Iterable[str], patterns: Iterable[str]) -> bool:
    return any(fnmatchcase(text.lower(), pattern) for pattern in patterns for text in texts)
