"""Finding or opening the window to play in, before anything slow is loaded."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

from mspacbot.core.errors import MspacbotError
from mspacbot.devices.desktop import Desktop, NoDisplayError, Window, open_desktop
from mspacbot.devices.emulator import Emulator
from mspacbot.devices.windows import find_window, window_under
from mspacbot.live.request import Request

_OPENING_SECONDS = 3.0
"""For a user who starts the emulator and the bot in one line."""


class Venue(NamedTuple):
    desktop: Desktop
    open_window: Callable[[], Window]
    """The built-in emulator's game begins with this call, so make it when ready to play."""


@contextmanager
def open_venue(request: Request, say: Callable[[str], None]) -> Iterator[Venue | None]:
    """`None` if the game is to be played in this process."""
    desktop = _desktop_for(request, say)
    if desktop is None:
        yield None
        return
    with desktop:
        if missing := desktop.missing_permissions():
            raise MspacbotError("\n".join(missing))
        if request.title is not None:
            window = find_window(desktop, request.title, _OPENING_SECONDS)
            yield Venue(desktop, lambda: window)
        elif request.region is not None:
            window = window_under(desktop, request.region)
            yield Venue(desktop, lambda: window)
        else:
            with Emulator(request.seed) as emulator:
                yield Venue(desktop, lambda: emulator.open(desktop))


def _desktop_for(request: Request, say: Callable[[str], None]) -> Desktop | None:
    if not request.headless:
        try:
            return open_desktop()
        except NoDisplayError as error:
            if request.is_for_another_emulator or request.show:
                raise
            say(str(error))
    say("Playing headless: the built-in emulator runs in this process, with no window.")
    return None
