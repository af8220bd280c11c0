"""One calibration, from a file or a window to a finding."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from mspacbot.calibrate.store import save_picture
from mspacbot.calibrate.survey import Finding, Survey
from mspacbot.calibrate.window import LiveWindow
from mspacbot.core.arrays import Box, Rgb
from mspacbot.core.errors import MspacbotError, NoGameError
from mspacbot.devices.desktop import open_desktop
from mspacbot.devices.files import read_images
from mspacbot.devices.screen import Screen
from mspacbot.devices.windows import bring_forward, find_window, window_under

_OPENING_SECONDS = 3.0


class Source(NamedTuple):
    """A region is in the file's pixels if there is a file, and otherwise in the screen's."""

    file: Path | None
    title: str | None
    region: Box | None
    by_dragging: bool
    save_failed: Path | None
    """Where the user wants the picture in which no game is found. It may show anything."""


def survey_file(source: Source) -> Finding:
    assert source.file is not None
    images = read_images(source.file)
    first = next(images)
    survey = Survey(_dragged(first[0]) if source.by_dragging else source.region)
    survey.see_all(chain([first], images))
    return _result(survey, f"{source.file}: ", source.save_failed)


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
        yield live, _result(survey, f"{window.title!r}: ", source.save_failed)


def _result(survey: Survey, prefix: str, save_as: Path | None) -> Finding:
    try:
        return survey.result()
    except NoGameError as refusal:
        image = survey.failed_on
        saved = "" if image is None or save_as is None else f" {save_picture(image, save_as)}"
        raise NoGameError(f"{prefix}{refusal}{saved}") from None


def _dragged(image: Rgb) -> Box:
    from mspacbot.calibrate.drag import drag_box  # pygame is slow to import.

    return drag_box(image)


def _moved(box: Box, right: int, down: int) -> Box:
    return box._replace(left=box.left + right, top=box.top + down)
