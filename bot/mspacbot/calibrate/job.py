"""One calibration, from a file or a window to a finding."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from mspacbot.calibrate.keytest import KeyTest
from mspacbot.calibrate.store import keep_evidence
from mspacbot.calibrate.study import Study
from mspacbot.calibrate.survey import Finding, Survey
from mspacbot.calibrate.window import LiveWindow
from mspacbot.core.arrays import Box, Rgb
from mspacbot.core.errors import MspacbotError, NoGameError
from mspacbot.core.profile import Profile
from mspacbot.devices.desktop import open_desktop
from mspacbot.devices.files import read_images
from mspacbot.devices.keyboard import Keyboard, exiting_on_signals
from mspacbot.devices.screen import Screen
from mspacbot.devices.windows import bring_forward, find_window, window_under

_OPENING_SECONDS = 3.0


class Source(NamedTuple):
    """A region is in the file's pixels if there is a file, and otherwise in the screen's."""

    file: Path | None
    title: str | None
    region: Box | None
    by_dragging: bool

    @property
    def is_named(self) -> bool:
        """A window that no one named as the game's may show anything, so it is never saved."""
        return self.file is not None or self.title is not None


def survey_file(source: Source) -> Finding:
    assert source.file is not None
    images = read_images(source.file)
    first = next(images)
    survey = Survey(_dragged(first[0]) if source.by_dragging else source.region)
    survey.see_all(chain([first], images))
    return _result(survey, f"{source.file}: ", source.is_named)


@contextmanager
def open_window(source: Source) -> Iterator[tuple[LiveWindow, Finding]]:
    with open_desktop() as desktop, Screen() as screen:
        if missing := desktop.missing_permissions():
            raise MspacbotError("\n".join(missing))
        window = None
        if source.title is not None:
            window = find_window(desktop, source.title, _OPENING_SECONDS)
            bring_forward(desktop, window)
        region = source.region
        if source.by_dragging:
            whole = LiveWindow(desktop, screen, window).box if window else screen.bounds
            region = _moved(_dragged(screen.grab(whole)), whole.left, whole.top)
        if window is None:
            assert region is not None
            window = window_under(desktop, region)
        bring_forward(desktop, window)
        live = LiveWindow(desktop, screen, window)
        survey = Survey(region and _moved(region, -live.box.left, -live.box.top))
        live.show_to(survey)
        yield live, _result(survey, f"{window.title!r}: ", source.is_named)


def measure_lag(
    live: LiveWindow, profile: Profile, study: Study, say: Callable[[str], None]
) -> Profile:
    """The profile with its lag, once each of its keys has been seen to arrive."""
    doing = "Starting a game to try the keys" if study.can_restart else "Trying the arrow keys"
    say(f"{doing}. Leave its window in front.")
    with exiting_on_signals(), Keyboard(live.desktop, live.window) as keyboard:
        seconds = KeyTest(live.frames(profile), keyboard, profile.keys, study).run()
    return profile.model_copy(update={"lag_ms": round(1000 * seconds, 1)})


def _result(survey: Survey, prefix: str, may_keep_picture: bool) -> Finding:
    try:
        return survey.result()
    except NoGameError as refusal:
        image = survey.failed_on if may_keep_picture else None
        saved = "" if image is None else f" {keep_evidence(image, 'failed')}"
        raise NoGameError(f"{prefix}{refusal}{saved}") from None


def _dragged(image: Rgb) -> Box:
    from mspacbot.calibrate.drag import drag_box  # pygame is slow to import.

    return drag_box(image)


def _moved(box: Box, right: int, down: int) -> Box:
    return box._replace(left=box.left + right, top=box.top + down)
