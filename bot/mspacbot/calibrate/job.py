"""`mspacbot calibrate`: from a file or a window to a saved profile, or to a check of one."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain
from pathlib import Path
from typing import NamedTuple

import numpy as np
from platformdirs import user_data_path

from mspacbot.calibrate.calibration import Calibration, Finding, Marks
from mspacbot.calibrate.check import find_misfits, misfit_picture, preview
from mspacbot.calibrate.keytest import try_keys
from mspacbot.calibrate.live_window import LiveWindow
from mspacbot.calibrate.save import ELSEWHERE, PREVIEW, former_profile, save_profile
from mspacbot.core.arrays import Box, Plain, Rgb
from mspacbot.core.errors import InputError, NoGameError
from mspacbot.core.profile import Keys, Profile
from mspacbot.core.step import Step
from mspacbot.devices.desktop.interface import Desktop, Window, is_wayland
from mspacbot.devices.desktop.system import open_desktop
from mspacbot.devices.files import read_images, save_picture
from mspacbot.devices.output import check_free, check_outputs
from mspacbot.devices.screen import view_as_rgb
from mspacbot.devices.windows import OPENING_SECONDS, bring_forward, find_window, window_under
from mspacbot.live.window.program import recognise
from mspacbot.loop import WAIT
from mspacbot.replay.draw import draw_layers
from mspacbot.vision.profiles import (
    FILE_NAME,
    folder_for_name,
    load_profile,
    load_templates,
    parse_keys,
)
from mspacbot.vision.refusal import save_failure


class Subject(NamedTuple):
    """A region is in the file's pixels if there is a file, and otherwise in the screen's."""

    file: Path | None
    title: str | None
    region: Box | None
    by_dragging: bool
    save_failed: Path | None
    """Where the user wants the picture in which no game is found. It may show anything."""


class Printout(NamedTuple):
    fields: Plain
    text: str
    next_step: str = ""
    exit_status: int = 0


def calibrate(
    subject: Subject, place: Path | str, keys: str | None, like: str | None, tests_keys: bool
) -> Printout:
    """`place` is a folder or a name. The keys are those given, or those of the profile `like`."""
    folder = place if isinstance(place, Path) else folder_for_name(place)
    chosen = _chosen_keys(keys, like)
    if former := former_profile(folder):
        check_outputs([folder / PREVIEW], [subject.file], force=True)
        chosen = chosen or (former.keys if "keys" in former.model_fields_set else None)
    with _look(subject) as (live, finding):
        edition, tried = finding.calibrator.edition, "not tried"
        if former and former.edition != edition.name:
            raise InputError(
                f"{folder} holds a profile for the {former.edition} edition, and this game is the "
                f"{edition.name} edition. {ELSEWHERE}"
            )
        if live is None:
            return _save(finding.to_profile(chosen), finding, tried, folder, str(place))
        program = recognise(live.window, Profile(version=1, keys=chosen) if chosen else None)
        profile = finding.to_profile(program.keys(edition))
        if tests_keys:
            profile, has_started = try_keys(live, profile, program)
            which = "all" if has_started else "the first four"
            tried = f"{which} arrive, lag {profile.lag_ms:.0f} ms"
    return _save(profile, finding, tried, folder, str(place))


def check(subject: Subject, name_or_path: str | Path) -> Printout:
    profile, templates = load_profile(name_or_path), load_templates(name_or_path, strict=True)
    with _look(subject) as (_, finding):
        misfits = find_misfits(profile, templates, finding)
    fields: Plain = {"fits": not misfits.sentences, "misfits": misfits.sentences}
    fields["confidence"] = round(finding.examination.confidence, 3)
    if not misfits.sentences:
        is_partial = templates and not finding.calibrator.seen_templates()
        note = " Its sprites could not be compared." if is_partial else ""
        return Printout(fields, f"The profile fits.{note}")
    file = user_data_path("mspacbot", appauthor=False) / "calibration" / "misfit.png"
    saved = save_picture(misfit_picture(finding, misfits), file)
    advice = f"The profile no longer fits. Calibrate again. What differs is marked in red.\n{saved}"
    return Printout(fields, "\n".join(misfits.sentences), advice, exit_status=1)


@contextmanager
def _look(subject: Subject) -> Iterator[tuple[LiveWindow | None, Finding]]:
    if subject.save_failed:
        check_free(subject.save_failed, force=False)
    if subject.file is not None:
        images = read_images(subject.file)
        first = next(images)
        marks = _asked(first[0]) if subject.by_dragging else Marks(subject.region)
        calibration = Calibration(marks)
        calibration.see_all(chain([first], images))
        yield None, _result(calibration, f"{subject.file}: ", subject.save_failed)
        return
    with open_desktop() as desktop:
        desktop.require_permissions()
        window = None
        if subject.title is not None:
            window = find_window(desktop, subject.title, OPENING_SECONDS)
            bring_forward(desktop, window)
        marks = _asked_on(desktop, window) if subject.by_dragging else Marks(subject.region)
        if window is None:
            assert marks.box is not None
            window = window_under(desktop, marks.box)
        bring_forward(desktop, window)
        live = LiveWindow(desktop, window)
        calibration = Calibration(marks.moved(-live.box.left, -live.box.top))
        live.show_to(calibration)
        yield live, _result(calibration, f"{window.title!r}: ", subject.save_failed)


def _asked_on(desktop: Desktop, window: Window | None) -> Marks:
    if window is not None:
        live = LiveWindow(desktop, window)
        return _asked(live.grab()).moved(live.box.left, live.box.top)
    if is_wayland():
        raise InputError("Wayland does not show the whole screen to a program. Add --window TITLE.")
    whole = desktop.screen.bounds
    return _asked(view_as_rgb(desktop.screen.grab(whole), whole)).moved(whole.left, whole.top)


def _result(calibration: Calibration, prefix: str, save_as: Path | None) -> Finding:
    try:
        return calibration.result()
    except NoGameError as refusal:
        image, saved = calibration.failed_on, ""
        if image is not None and save_as is not None:
            saved = f" {save_failure(image, refusal, save_as)}"
        raise NoGameError(f"{prefix}{refusal}{saved}") from None


def _asked(image: Rgb) -> Marks:
    from mspacbot.calibrate.ask import ask_for_marks  # pygame is slow to import.

    return ask_for_marks(image)


def _chosen_keys(keys: str | None, like: str | None) -> Keys | None:
    if keys is None:
        return load_profile(like).keys if like else None
    if keys.strip().lower() != "ask":
        return parse_keys(keys)
    from mspacbot.calibrate.ask import ask_for_keys

    return ask_for_keys()


def _save(profile: Profile, finding: Finding, tried: str, folder: Path, name: str) -> Printout:
    picture, state, _, confidence = finding.examination
    reading = draw_layers(Step(picture, state, WAIT), layers=("read",))
    templates = finding.calibrator.files()
    kept = save_profile(profile, folder, {PREVIEW: preview(finding, reading), **templates})
    profile = load_profile(folder)
    paths = {"profile": str(folder / FILE_NAME), "preview": str(folder / PREVIEW)}
    guess = finding.guess
    (left, top), (scale_x, scale_y) = guess.to_image(np.zeros(2)), guess.place[2:]
    keys, maze = profile.keys, state.maze and state.maze.number
    names = f"{keys.up} {keys.down} {keys.left} {keys.right}"
    if "start" in keys.model_fields_set or not finding.calibrator.edition.has_menus:
        names += f" {','.join(keys.start_keys)}"
    seen = "seen, the rest inferred" if len(templates) > len(profile.seen_templates) else "seen"
    sprites = f"Templates:  {len(profile.seen_templates)} {seen}\n"
    rules = f"Rules:      {profile.rules}\n"
    text = (
        f"Edition:    {profile.edition}\n"
        f"Found:      {f'maze {maze}' if maze else 'an unknown maze'} at {left:z.1f},{top:z.1f}, "
        f"scale {scale_x:.3f}×{scale_y:.3f}\n"
        f"View:       {guess.describe_view()}\n"
        f"Colours:    {len(profile.colours)} {seen}\n"
        f"{sprites if templates else ''}"
        f"{rules if profile.rules else ''}"
        f"Keys:       {names} ({tried})\n"
        f"Confidence: {confidence:.1%}\n"
        f"Profile:    {paths['profile']}\n"
        f"Preview:    {paths['preview']}"
    )
    fields = profile.model_dump() | {"read": state.to_dict(), "kept": kept} | paths
    note = f"Kept as yours: {', '.join(kept)}. Delete any that calibration should make anew.\n"
    return Printout(fields, text, f"{note if kept else ''}Use it with --profile {name!r}.")
